"""Choosing samples on the command line: what is refused, what is said, and what shares are of."""
from property.test_samples import Sample, perf_text
from support import TestCase, report, run

SAMPLES = [Sample(0, "io 11", (("a.f", 1),), 10), Sample(1000, "work 12", (("a.f", 1), ("a.g", 2)), 30),
           Sample(4000, "work 12", (("b.h", 3),), 60)]


class Selections(TestCase):
    def setUp(self):
        super().setUp()
        self.path = self.write("p", perf_text(SAMPLES))

    def total(self, *arguments):
        return report("flat", *arguments, self.path)["total"]

    def test_every_way_to_write_a_range(self):
        for text, total in (("1ms..", 90), ("..1ms", 10), ("0..1001us", 40), ("0.001s..4000000ns", 30),
                            ("25%..100%", 90), ("..", 100), ("-1s..9s", 100), (" 1 ms .. 2 ms", 30)):
            self.assertEqual(self.total("--time", text), total, text)

    def test_a_range_that_is_badly_written(self):
        self.assert_refused("written A..B", "--time", "1s", self.path, status=2)
        self.assert_refused("'2' is not a number with ns", "--time", "1s..2", self.path, status=2)
        self.assert_refused("'101%' is not a number", "--base-time", "..101%", self.path, status=2)

    def test_a_range_outside_the_run_says_what_the_run_is(self):
        for text in ("5ms..6ms", "2ms..1ms"):
            self.assert_refused(r"the run is 0s\.\.4\.000001ms", "--time", text, self.path)

    def test_an_unknown_key_lists_the_keys(self):
        self.assert_refused("no label has that key; this profile has thread", "--label", "tenant=a", self.path)
        self.assert_refused("no label has that key; this profile has thread", "--split", "tenant", self.path)
        self.assert_refused("takes KEY=PATTERN", "--label", "thread", self.path, status=2)

    def test_a_file_without_them_names_the_way_to_record_them(self):
        folded = self.write("folded", "a;b 1\na;c 2\n")
        self.assert_refused("does not say when.*perf record", "--time", "..1s", folded)
        self.assert_refused("no threads or labels.*perf record", "--label", "a=b", folded)
        self.assert_refused("no spans.*traceMarkerIO", "--during", "load", self.path)

    def test_all_labels_must_hold(self):
        self.assertEqual(self.total("--label", "thread=o", "--label", "thread=k"), 90)

    def test_percentages_in_text_are_those_of_the_screen(self):
        text = run("--report", "flat", "--focus", "a.g", self.path).stdout.decode()
        self.assertRegex(text, r"30\.0% of all\n(.|\n)* 30\.0% .* a\.g")
        text = run("--report", "flat", "--time", "..2ms", "--thread", "work", self.path).stdout.decode()
        self.assertRegex(text, r"75\.0% of all\n(.|\n)* 75\.0% .* a\.g")


class OneSideOnly(TestCase):
    def assert_warned(self, message, *arguments):
        self.assertRegex(report("flat", *arguments).messages, message)
        self.assert_refused(message, "--strict", "--report", "flat", *arguments)

    def test_a_filter(self):
        old, new = self.write("old", "a;b 1\na;c 2\n"), self.write("new", "a;b 1\na;d 2\n")
        self.assert_warned("--focus 'd': nothing matches in the baseline", "--focus", "d", "--diff", old, new)
        self.assert_warned("--drop 'c': only the baseline has a match", "--drop", "c", "--diff", old, new)
        self.assertEqual(report("flat", "--focus", "b", "--diff", old, new).messages, "")

    def test_a_thread(self):
        old, new = self.write("old", perf_text(SAMPLES[:1])), self.write("new", perf_text(SAMPLES))
        self.assert_warned("--thread 'work': nothing matches in the baseline", "--thread", "work", "--diff", old, new)

    def test_a_census(self):
        def heap(censuses):
            return ('JOB "p"\nDATE "d"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n' +
                    "".join(f"BEGIN_SAMPLE {n}\nTHUNK\t{n}\nEND_SAMPLE {n}\n" for n in range(1, censuses + 1)))
        self.assert_warned("--census 3: the baseline has fewer censuses", "--census", 3,
                           "--diff", self.write("old.hp", heap(2)), self.write("new.hp", heap(3)))
