"""The parts of GHC's text reports that people paste, and what editors and web pages do to them."""
import random
import re

from formats.ghc_reports import METRICS, Node, random_tree, text_report, view
from support import TestCase, report

TREE = Node("MAIN", 0, 0, 0, module="MAIN", span="<built-in>", children=[
    Node("main", 10, 800, 1, [
        Node("parse", 200, 1600, 5, [Node("token", 300, 2400, 70), Node("skip", 40, 80, 9)]),
        Node("check", 100, 320, 2, [Node("lookup", 345, 4720, 300), Node("insert", 5, 80, 8)])])])
EXACT, ROUNDED = text_report(TREE), text_report(TREE, exact=False)


def line_of(data, words):
    return data.rfind(b"\n", 0, data.rindex(words)) + 1


def since(data, words):
    """From the start of the last line that has the words."""
    return data[line_of(data, words):]


def until(data, words):
    return data[:line_of(data, words)]


class WholeTrees(TestCase):
    def test_the_tree_is_exact_whatever_is_missing_above_it(self):
        for words in (b"+RTS", b"total time", b"total alloc", b"individual", b"COST CENTRE", b"<built-in>"):
            for metric in METRICS:
                pasted = b"Why is this slow?\n```\n" + since(EXACT, words) + b"```\n"
                self.assertEqual(view("tree", pasted, metric, "--strict").costs(), TREE.costs(metric), words)

    def test_percentages_become_ticks_only_with_the_totals(self):
        self.assertEqual(view("tree", since(ROUNDED, b"total time"), "time", "--strict").costs(), TREE.costs("time"))

        flat = view("flat", since(ROUNDED, b"individual"), "time", "--strict")
        self.assertEqual((flat["unit"], flat["total"], flat["exact"]), ("percent", 100, False))
        self.assertAlmostEqual(flat.row("M.token")["self"], 30, delta=0.05)

    def test_the_columns_give_back_indentation_that_was_trimmed(self):
        for seed in range(5):
            root = random_tree(random.Random(seed), 200)
            trimmed = re.sub(rb"(?m)^[ \t]+", b"", text_report(root))
            self.assertEqual(view("tree", trimmed, "alloc", "--strict").costs(), root.costs("alloc"))


class Parts(TestCase):
    def test_the_summary_alone(self):
        for data in (EXACT, ROUNDED):
            flat = view("flat", until(data, b"individual"))
            self.assertEqual({row["name"]: row["self"] for row in flat["rows"]},
                             {"M.main": 10, "M.parse": 200, "M.token": 300, "M.skip": 40, "M.check": 100,
                              "M.lookup": 345, "(not listed)": 5})
            self.assertFalse(flat["exact"])
            self.assertIn("only the summary table", flat.messages)

    def test_a_summary_has_no_entries(self):
        info = report("info", stdin=until(EXACT, b"individual"))
        self.assertEqual([metric["name"] for metric in info["metrics"]], ["time", "alloc"])

    def test_a_summary_row_that_lost_digits_is_left_out(self):
        cut = until(EXACT, b"individual").rstrip()[:-1]
        self.assertEqual(view("flat", cut, "alloc").row("(not listed)")["self"], 4720 + 80)

    def test_rows_from_the_middle_get_no_false_caller(self):
        rows = until(since(EXACT, b" token"), b" insert")
        for pasted in (rows, rows.lstrip()):
            tree = view("tree", pasted)
            self.assertFalse(tree["exact"])
            self.assertEqual(tree.costs(), {
                "(lost rows)": (0, 785), "(lost rows) > M.token": (300, 300), "(lost rows) > M.skip": (40, 40),
                "(lost rows) > M.check": (100, 445), "(lost rows) > M.check > M.lookup": (345, 345)})

    def test_the_top_of_a_tree_with_no_totals_is_incomplete(self):
        for data in (EXACT, ROUNDED):
            tree = view("tree", until(since(data, b"individual"), b" check"))
            self.assertIn("cut off", tree.messages)
            self.assertFalse(tree["exact"])


class Mangled(TestCase):
    def refuses(self, message, data):
        self.assert_refused(message, "--report", "tree", stdin=data)

    def test_squeezed_spaces(self):
        for data in (EXACT, ROUNDED):
            self.refuses("squeezed", re.sub(rb" +", b" ", data))
            self.refuses("squeezed", b"\n".join(b" ".join(line.split()) for line in data.splitlines()))

    def test_a_row_under_a_caller_that_cannot_hold_it(self):
        self.refuses("more than its caller", EXACT.replace(b"\n  check ", b"\n   check"))

    def test_no_break_spaces(self):
        self.refuses("no-break spaces", EXACT.replace(b"  ", "\xa0 ".encode()))
