/* For the heap profilers: each order leaks a label, and one large buffer makes the peak. */
#include <stdlib.h>
#include <unistd.h>

static void *volatile kept;

static void *xmalloc(size_t size)
{
    return malloc(size);
}

static void label_jar(void)
{
    kept = xmalloc(1000);
}

static void weigh(void)
{
    free(kept = xmalloc(48));
}

static void take_stock(void)
{
    void *shelf = xmalloc(50000);
    weigh();
    free(shelf);
}

int main(void)
{
    for (int order = 0; order < 20; order++) {
        label_jar();
        weigh();
        if (order == 9)
            take_stock();
        usleep(12000);
    }
    return 0;
}
