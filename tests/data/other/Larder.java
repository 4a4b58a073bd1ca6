package pantry;

/** For Java's profilers: two threads compute, allocate and queue for one lock. */
public class Larder {
    static final Object door = new Object();
    static volatile Object kept;

    static long weigh(int grams) {
        long sum = 0;
        for (int i = 0; i < grams; i++)
            sum = sum * 31 + i % 7;
        return sum;
    }

    static long weigh(String[] jars) {
        return weigh(jars.length * 1000000);
    }

    static void enter() {
        synchronized (door) {
            kept = weigh(new String[8]);
        }
    }

    static void work(long end) {
        while (System.nanoTime() < end) {
            enter();
            kept = new byte[200000];
        }
    }

    public static void main(String[] arguments) throws Exception {
        long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1000000;
        Thread cook = new Thread(() -> work(end), "cook 1");
        cook.start();
        work(end);
        cook.join();
    }
}
