"""Folded stacks: reading, comparisons, damage and export."""
import gzip
import random
import re
from collections import Counter

from support import DATA, TestCase, report, run

EVERYTHING = ("--limit", 0, "--min", 0)


def tree(text, *args):
    return report("tree", *EVERYTHING, *args, stdin=text.encode())


def naive_costs(stacks):
    own, total = Counter(), Counter()
    for frames, weight in stacks:
        own[" > ".join(frames)] += weight
        for depth in range(len(frames)):
            total[" > ".join(frames[:depth + 1])] += weight
    return {path: (own[path], total[path]) for path in total}


class Reading(TestCase):
    def test_names_comments_repeats_and_an_empty_stack(self):
        found = tree("# interval: 100\nmain;f (a.py:3) 2\n 4\n\nmain 1\nmain;f (a.py:3)\t3 \n"
                     "#<Class:A>;new 6\n", "--strict")
        self.assertEqual(found["total"], 16)
        self.assertEqual(found.costs(), {"main": (1, 6), "main > f (a.py:3)": (5, 5),
                                         "#<Class:A>": (0, 6), "#<Class:A> > new": (6, 6)})

    def test_fractions_add_exactly(self):
        found = tree("a;b 2\na;c 0.1\na;c .2\na;d 1.5e2\na;e 25e-3\n")
        self.assertEqual((found["total"], found.row("c")["self"]), (152.325, 0.3))

    def test_long_fractions_give_way_to_large_weights(self):
        found = tree("a;b 0.123456789123456789123\na;c 4000000000000\na;d 0.123456789\n")
        self.assertEqual(found.row("c")["self"], 4000000000000)
        self.assertEqual(found.row("b")["self"], 0.123457)

    def test_negative_and_64_bit_weights(self):
        self.assertEqual(tree("a;b -5\na;c 9007199254740993\n")["total"], 9007199254740988)

    def test_overflow_is_refused(self):
        for text in (b"a;b 9223372036854775807\na;c 1\n", b"a;b 99999999999999999999\n"):
            self.assert_refused("overflow", stdin=text)

    def test_first_line_longer_than_the_detection_window(self):
        text = ";".join(f"frame{i}" for i in range(60000)) + " 7\n"
        self.assertEqual(report("info", stdin=text.encode())["total"], 7)

    def test_resaved_forms(self):
        text = "a;b 1\na;c 22\n"
        for form in (text.replace("\n", "\r\n"), text.rstrip(), "\ufeff" + text,
                     "$ py-spy record --pid 77\n" + text, "me@box:~$ head -n 50\n" + text,
                     "Profile\n\n" + text):
            with self.subTest(form):
                self.assertEqual(tree(form, "--strict").costs(), tree(text).costs())

    def test_other_text_is_not_claimed(self):
        for text in ("Meet me at 5\n", "It ran; it took 5\nThen it took 7\n", "1 2\n3 4\n",
                     "x = 1\ny = 2\n", "Dear all,\nsee page 3\nThanks.\n", "size: 3\ncount: 4\n",
                     "name,count\na,1\nb,2\n", "a, b, 1\nc, d, 2\n", "a\tb\tc\t1\n", "a 1 2 3\n",
                     "2027-01-02 started worker 3\n", "Sat Jan  2 12:48 2027"):
            with self.subTest(text):
                self.assert_refused("not a profile", stdin=text.encode())

    def test_single_frames_are_claimed(self):
        self.assertEqual(tree("main 3\nadd 4\nf (a.py:1) 5\n")["total"], 12)

    def test_tiny_files_with_any_names(self):
        names = [b"a", b"name with spaces", b"Signal Dispatcher", b"=cmd|x\ty", b"=cmd()", b"\x1b[31mred",
                 b"bad\xff\xfe", b"<script>alert(1)</script>", "関数 名前".encode(), b"0x4005d0", b"Main$",
                 b"$", b"PS Scavenge", b"map<int, int> f"]
        for name in names:
            for text, total in ((b"%s 1\n", 1), (b"%s;f 1\nb 2", 3), (b"%s 1\nb 2\nmain;c 4\n", 7)):
                with self.subTest(text % name):
                    found = report("flat", "--strict", stdin=text % name)
                    self.assertEqual((found["format"], found["total"]), ("folded", total))

    def test_one_bad_line_among_a_few(self):
        for text, total in (("a 1\nb 2\nno weight\nc 3\n", 6), ("a 1\nbad\nc 3\n", 4), ("a;b 1\na 2\nbad\n", 3)):
            found = tree(text)
            self.assertEqual(found["total"], total)
            self.assertIn("skipped 1 line with no weight", found.messages)

    def test_a_terminal_above_the_data_adds_no_weight(self):
        for above in ("Last login: Sat Jan  2 12:00:00 2027", "root@box:~# head -n 50", "[me@box src]$ sleep 5",
                      "me@box src % cd out; head -n 9", r"PS C:\src> sleep 5"):
            with self.subTest(above):
                self.assertEqual(tree(above + "\na 1\n", "--strict").costs(), {"a": (1, 1)})

    def test_against_a_naive_reader(self):
        names = ["a", "ab", "abc", "b c"] + [f"wide{i}" for i in range(12)]
        for seed in range(12):
            rng = random.Random(seed)
            pool = names[:rng.choice((2, 4, 16))]
            stacks = [(rng.choices(pool, k=rng.randint(1, 7)), rng.randint(1, 9))
                      for _ in range(600)]
            if seed % 3 == 0:
                stacks.sort()
            text = "".join(f"{';'.join(frames)} {weight}\n" for frames, weight in stacks)
            found, expected = tree(text), naive_costs(stacks)
            self.assertEqual((found.costs(), len(found["rows"])), (expected, len(expected)), seed)


class TwoColumns(TestCase):
    def test_opens_as_a_comparison(self):
        found = report("flat", *EVERYTHING, DATA / "folded" / "two-columns.folded")
        self.assertEqual((found["base_total"], found["total"]), (10.5, 13.25))
        self.assertEqual({row["name"]: (row["base_self"], row["self"]) for row in found["rows"]},
                         {"main": (0, 0), "parse": (10, 4), "worker 1": (0.5, 2.25),
                          "emit": (0, 7)})

    def test_one_late_line_decides_for_the_whole_pipe(self):
        found = tree("main;worker 1 2\n" * 40000 + "main;worker 1;f 3\n")
        self.assertNotIn("base_total", found)
        self.assertEqual(found.costs()["main > worker 1"], (80000, 80003))

    def test_a_cut_line_does_not_change_the_reading(self):
        found = tree("a;b 1 2\na;c 3 4\na;d 5")
        self.assertEqual((found["base_total"], found["total"]), (4, 6))
        self.assertRegex(found.messages, ":3: .*cut off")


class Damage(TestCase):
    def test_lines_with_no_weight_give_one_warning(self):
        found = tree("a;b 1\na;c\na;d 2\na;e 1x\na;f 3\n")
        self.assertEqual(found["total"], 6)
        self.assertRegex(found.messages, r"\A[^\n]*:2: skipped 2 lines[^\n]*\n\Z")

    def test_a_number_cut_by_the_end_of_compressed_data_is_dropped(self):
        packed = gzip.compress(b"a;b 5\na;c 1234\n", compresslevel=0)
        self.assertEqual(report("info", stdin=packed[:-11])["total"], 5)


class Export(TestCase):
    def export(self, *args, stdin=b""):
        path = self.folder / "out.folded"
        self.assertEqual(run("--force", "--export", path, *args, stdin=stdin).returncode, 0)
        return path

    def test_weights_are_self_costs_and_comments_are_no_stacks(self):
        lines = self.export(stdin=b"a;b;c 2\n 1\na 0.5\na;d -3\n").read_text().splitlines()
        self.assertEqual([line for line in lines if re.search(r"\s-?[\d.]+$", line)],
                         [" 1", "a 0.5", "a;b;c 2", "a;d -3"])

    def test_names_that_would_be_misread(self):
        script = b"app 1 1.0: 3 cycles:\n\t1 worker 1 (/a)\n\t2 #La;b (/a)\n"
        self.assertEqual(report("tree", self.export(stdin=script)).costs(),
                         {"_#La:b": (0, 3), "_#La:b > worker_1": (3, 3)})

    def test_the_metric_and_its_estimate_come_back(self):
        note = (b'# proftui metric {"name": "time", "unit": "ticks", "nanoseconds": 1000, '
                b'"estimated": "all", "reason": "Rounded."}\n')
        path = self.export(stdin=note + b"a;b 3\n")
        self.assertTrue(path.read_bytes().startswith(note))
        found = report("flat", "--strict", path)
        self.assertEqual((found["metric"], found["unit"], found["exact"]), ("time", "ticks", False))

    def test_a_cut_export_is_noticed(self):
        text = self.export(stdin=b"a;b 3\na;c 45\n").read_text()
        self.assertIn("add up to 7, but the file states a total of 48", tree(text[:-2]).messages)
        self.assertEqual(tree(text * 2, "--strict")["total"], 96)

    def test_an_empty_profile_comes_back(self):
        self.assertEqual(report("info", self.export(stdin=b"a;b 0\n"))["total"], 0)
