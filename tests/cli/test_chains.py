"""A tree in text folds the frames that only pass their cost on; other formats have them all."""
import re

from support import TestCase, report, run

CHAIN = b"a 1\na;b 2\na;b;c;aside 4\na;b;c;d;e 3\na;b;c;d;e;hot 690\na;b;c;d;e;warm 300\n"
EVERY_FRAME = ["a", "b", "c", "d", "e", "hot", "warm", "aside"]


def rows(*arguments, stdin=CHAIN):
    text = run("--report", "tree", *arguments, stdin=stdin).stdout.decode()
    found = re.findall(r"(?m)^ +\S+% +(\d+) +\S+% +(\d+) +(.*)$", text)
    return [(name, int(total), int(own)) for total, own, name in found]


class Chains(TestCase):
    def test_a_chain_has_the_first_total_and_every_self_cost(self):
        self.assertEqual(rows(), [("a > 3 more > e", 1000, 6), ("hot", 690, 690), ("warm", 300, 300)])
        self.assertIn(b"--all-frames", run("--report", "tree", stdin=CHAIN).stdout)

    def test_every_frame_is_there_on_request(self):
        for arguments in (["--all-frames"], ["--min", "0"]):
            self.assertEqual([name for name, _, _ in rows(*arguments)], EVERY_FRAME)

    def test_data_and_exports_stay_whole(self):
        self.assertEqual([row["name"] for row in report("tree", "--min", "0.1", stdin=CHAIN)["rows"]], EVERY_FRAME)
        self.assertNotIn(b"more >", run("--report", "tree", "--format", "tsv", "--min", "0.1", stdin=CHAIN).stdout)
        self.assertNotIn(b"more >", run("--export", "-", "--to", "text", stdin=CHAIN).stdout)

    def test_a_frame_with_a_cost_of_its_own_keeps_its_row(self):
        self.assertEqual([name for name, _, _ in rows(stdin=CHAIN + b"a;b;c 50\n")], EVERY_FRAME)

    def test_small_costs_do_not_add_up_to_a_large_one_unseen(self):
        names = [f"f{i}" for i in range(40)]
        stacks = "".join(f"{';'.join(names[:i + 1])} 10\n" for i in range(40)) + ";".join(names) + ";leaf 600\n"
        found = rows(stdin=stacks.encode())
        self.assertEqual(sum(own for _, _, own in found), 1000)
        self.assertEqual(found[0], ("f0 > 9 more > f10", 1000, 110))
