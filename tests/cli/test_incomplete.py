"""A file that has lost something is never called exact, nor is anything made from it."""
from support import DATA, TestCase, report, run

WHOLE = b"main;parse 3\nmain;draw 1\nmain;draw;line 2\nmain;draw;box 2\n"
DAMAGED = WHOLE + b"main;lost;weight\nmain;draw 1\n"
LEDGER = DATA / "ghc-text" / "ledger.prof"


class Incomplete(TestCase):
    def test_every_report_says_so(self):
        for name in ("info", "flat", "tree", "inverted", "callers", "callees"):
            with self.subTest(name):
                self.assertTrue(report(name, "--function", "draw", stdin=WHOLE)["exact"])
                result = report(name, "--function", "draw", "--hide", "box", stdin=DAMAGED)
                self.assertEqual((result["exact"], result["incomplete"]), (False, True))
        self.assertIn(b"(incomplete)", run(stdin=DAMAGED).stdout)

    def test_a_heap_report_says_so(self):
        whole = max(DATA.glob("ghc-heap/*.hp"), key=lambda path: path.stat().st_size).read_bytes()
        self.assertFalse(report("heap", stdin=whole[:len(whole) // 2])["exact"])

    def test_one_damaged_file_marks_a_sum_or_a_comparison(self):
        whole, damaged = self.write("whole", WHOLE), self.write("damaged", DAMAGED)
        for arguments in ([whole, damaged], [damaged, whole], [whole, "--diff", damaged], [damaged, "--diff", whole]):
            self.assertFalse(report("flat", *arguments)["exact"], arguments)

    def test_an_export_says_so_when_it_is_opened_again(self):
        lines = LEDGER.read_bytes().splitlines(keepends=True)
        for form in ("ghc-json", "ghc-text", "pprof", "speedscope", "folded"):
            for source, exact in ((lines, True), (lines[:len(lines) * 3 // 4], False)):
                with self.subTest(form, exact=exact):
                    exported = run("--export", "-", "--to", form, stdin=b"".join(source)).stdout
                    self.assertEqual(report("flat", stdin=exported)["exact"], exact)

    def test_a_warning_that_loses_nothing_leaves_it_exact(self):
        result = report("flat", "--hide", "typo", stdin=WHOLE)
        self.assertEqual((result["exact"], "nothing matches" in result.messages), (True, True))


class Info(TestCase):
    def test_a_comparison_has_both_totals(self):
        arguments = ("--diff", self.write("old", "main;parse 5\nmain;draw 1\n"), self.write("new", WHOLE))
        self.assertRegex(run("--report", "info", *arguments).stdout, rb"metric \w+ +6 .* -> 8 ")
        self.assertRegex(run("--report", "info", "--format", "tsv", *arguments).stdout, rb"\nbase_\w+\t6\t")
        self.assertEqual(report("info", *arguments)["metrics"][0]["base_total"], 6)
