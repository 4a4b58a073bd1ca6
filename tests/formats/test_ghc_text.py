"""GHC's text reports with exact costs: layouts, odd names, re-saved forms and damage."""
import random

from formats.ghc_reports import METRICS, Node, random_tree, text_report, view
from support import DATA, TestCase, report, run

SAMPLES = DATA / "ghc-text"
TREE = Node("main", 1, 800, 1, [
    Node("parse", 20, 1600, 5, [Node("token", 30, 2400, 70), Node("skip", 4, 80, 9)]),
    Node("check", 10, 320, 2, [Node("lookup", 25, 4000, 300), Node("insert", 6, 160, 8)]),
    Node("print", 4, 12345, 1)])
REPORT = text_report(TREE)


def without_row(data, label, replacement=b""):
    lines = data.splitlines(keepends=True)
    row = max(i for i, line in enumerate(lines) if line.lstrip().startswith(label + b" "))
    return b"".join([*lines[:row], replacement, *lines[row + 1:]]), row + 1


class Layouts(TestCase):
    def assert_reads(self, data, root):
        for metric in METRICS:
            self.assertEqual(view("tree", data, metric, "--strict").costs(), root.costs(metric))

    def test_random_trees(self):
        for seed in range(8):
            root = random_tree(random.Random(seed), 900)
            self.assert_reads(text_report(root), root)
            self.assertEqual(view("flat", text_report(root), "entries")["total"],
                             root.total("entries"))

    def test_counts_of_every_width_in_rows_that_print_zero(self):
        rows = [Node(f"f{n}", 10**n - 1, 10**n, 10**n + 7) for n in range(14)]
        root = Node("main", 10**18, 10**18, 0, rows)
        self.assert_reads(text_report(root), root)
        self.assertEqual(view("flat", text_report(root), "entries")["total"], root.total("entries"))

    def test_facts(self):
        info = report("info", SAMPLES / "args-bigP.prof")
        self.assertEqual((info["program"], info["date"], info["tick_nanoseconds"], info["exact"]),
                         ("basic", "Sat Jan  2 12:48 2027", 10**6, True))
        self.assertIn("two\nlines tab\there", info["command"])

    def test_a_report_holds_no_elapsed_time(self):
        info = report("info", stdin=REPORT.replace(b"1 processor", b"20 processors"))
        self.assertEqual((info["processors"], info.get("elapsed_nanoseconds")), (20, None))
        self.assertNotIn("elapsed_nanoseconds", report("info", DATA / "ghc-json/ledger-json.prof"))

    def test_allocation_comes_first_without_ticks(self):
        self.assertEqual(report("flat", SAMPLES / "zero-p.prof")["metric"], "alloc")

    def test_odd_names(self):
        labels = ["変換する", "12345", "a\tb", "new\nline", "two\nmore\nlines", "end\n", "\nstart",
                  "f.\\", "0.0", "COST", "x" * 300]
        root = Node("main", children=[
            Node(label, n + 1, 8, children=[Node("leaf", 1)], span="My  Dir 2/A.hs:1:1 7")
            for n, label in enumerate(labels)])
        self.assert_reads(text_report(root), root)

    def test_one_place_with_many_labels(self):
        root = Node("go", 1, children=[Node("go1", 2, children=[Node("g", 3)]), Node("go", 4)])
        self.assert_reads(text_report(root), root)

    def test_a_blank_label_finds_its_parent_by_the_inherited_costs(self):
        for label in (b"token", b"skip", b"check", b"print"):
            costs = view("tree", REPORT.replace(label, b" " * len(label)), "time", "--strict").costs()
            self.assertEqual(costs, {path.replace(label.decode(), ""): cost
                                     for path, cost in TREE.costs("time").items()})

    def test_fused_numbers(self):
        wide = view("flat", SAMPLES / "ghc82-wide-bigP.prof", "entries")
        self.assertEqual(wide.row("Main.hot")["self"], 1234567890124)
        self.assertEqual(wide.row("Main.warm")["self"], 10**11)
        fused = view("flat", SAMPLES / "ledger-fused.prof")
        self.assertEqual(fused.row("Ledger.Output.Html5.escape")["self"], 43)

    def test_fixed_columns_of_ghc_7_0(self):
        rows = [("MAIN", 0, 100), (" a_label_that_is_far_too_wide", 25, 100)]
        rows += [(" " * depth + "f", 0, 75) for depth in range(2, 27)] + [(" " * 27 + "g", 75, 75)]
        text = ("\tThu Mar  3 00:29 2011 Time and Allocation Profiling Report  (Final)\n\n\t   Main\n"
                "\n\ttotal time  =        0.24 secs   (12 ticks @ 20 ms)\n\ttotal alloc = 0 bytes\n"
                f"{'COST CENTRE':24} {'MODULE':50}   no.    entries  %time %alloc   %time %alloc\n\n")
        for label, own, inherited in rows:
            text += f"{label:24} {'M':50} {1:5} {0:11} {own:5.1f}    0.0   {inherited:5.1f}    0.0\n"
        tree = view("tree", text.encode(), "time", "--strict")
        self.assertEqual([(row["name"], row["depth"], row["self"]) for row in tree["rows"]],
                         [("M." + label.strip(), depth, own * 12 // 100)
                          for depth, (label, own, _) in enumerate(rows)])
        self.assertEqual(report("info", stdin=text.encode())["tick_nanoseconds"], 20 * 10**6)

    def test_resaved_forms(self):
        for data in (REPORT.replace(b"\n", b"\r\n"), REPORT.replace(b"\n", b"\n\n"), REPORT[:-1],
                     REPORT.replace(b"\n", b"  \n"), REPORT.replace(b"\n", b"\t\n"),
                     b"    " + REPORT.replace(b"\n", b"\n    "),
                     REPORT.expandtabs(), b"$ cat demo.prof\n" + REPORT + b"$ ",
                     REPORT + b"\n   1,234 bytes allocated in the heap\n"):
            self.assert_reads(data, TREE)

    def test_words_after_the_title(self):
        self.assert_reads(REPORT.replace(b"(Final)", b"(Final) -- nightly run 3"), TREE)

    def test_retainer_notes_alone_are_no_readable_format(self):
        notes = b"Retainer Profiling: 7, at 0.031645 seconds\n" * 9000
        self.assert_refused("only GHC's retainer notes", stdin=notes)
        self.assertNotIn(b"ghc-retainer", run("--help").stdout)

    def test_retainer_notes_longer_than_detection_sees(self):
        note = (b"Retainer Profiling: 7, at 0.031645 seconds\n\tMax auxiliary stack size = 188\n"
                b"\tAverage number of visits per object = 3.104876\n")
        for name, format_name in (("ghc-text/ledger.prof", "ghc-text"),
                                  ("ghc-json/ledger-json.prof", "ghc-json")):
            for count in (1, 2083, 9000):
                flat = view("flat", note * count + (DATA / name).read_bytes()
                            + b"\nRetainer sets created during profiling:\nSET 4 = {<>}\n",
                            "time", "--strict")
                self.assertEqual((flat["format"], flat["total"]), (format_name, 354))


class Damage(TestCase):
    def test_a_cut_anywhere_keeps_whole_rows_and_warns(self):
        truth = TREE.costs("alloc")
        for length in [*range(REPORT.rindex(b" parse "), len(REPORT), 23), len(REPORT) - 2]:
            tree = view("tree", REPORT[:length], "alloc")
            self.assertRegex(tree.messages, rf":\d+: .* {21705 - tree['total']:,} bytes less")
            for path, (own, _) in tree.costs().items():
                self.assertEqual(own, truth[path][0])

    def test_children_of_a_damaged_row_do_not_go_to_its_sibling(self):
        data, line = without_row(REPORT, b"check", b"M.hs:1:1-9 4 2 10.0\n")
        tree = view("tree", data)
        self.assertRegex(tree.messages, f":{line}: skipped a damaged row; .* 10 ticks less")
        self.assertEqual(tree.costs()["M.main > M.parse"], (20, 54))
        self.assertEqual(tree.costs()["M.main > (lost rows)"], (0, 31))

    def test_a_whole_last_row_needs_no_newline_after_damage(self):
        data = (SAMPLES / "ledger.prof").read_bytes()
        damaged, _ = without_row(data, b"lookup", b"   lookup ?\n")
        self.assertEqual(view("tree", damaged.rstrip(), "alloc").costs(), view("tree", damaged, "alloc").costs())

    def test_a_missing_level(self):
        data, line = without_row(REPORT, b"parse")
        tree = view("tree", data)
        self.assertIn(f":{line}: rows are missing", tree.messages)
        self.assertEqual(tree.costs()["M.main > (lost rows) > M.skip"], (4, 4))

    def test_a_row_that_lost_some_indentation(self):
        tree = view("tree", REPORT.replace(b"\n  skip", b"\n skip"))
        self.assertIn("skipped a damaged row", tree.messages)
        self.assertNotIn("M.main > M.skip", tree.costs())

    def test_a_second_report(self):
        tree = view("tree", REPORT * 2)
        self.assertEqual(tree.costs(), TREE.costs("time"))
        self.assertIn("a second report follows", tree.messages)

    def test_overflow(self):
        data = REPORT.replace(b" 1600\n", b" 9223372036854775807\n")
        self.assert_refused("overflow", "--report", "flat", stdin=data)

    def test_refusals(self):
        self.assert_refused("cut off", "--report", "flat", stdin=REPORT[:90])
        self.assert_refused("no call tree", "--report", "flat", stdin=REPORT[:REPORT.index(b"main ")])
        self.assert_refused("retainer notes.*-p", "--report", "flat", DATA / "other/heap-hr.prof")
