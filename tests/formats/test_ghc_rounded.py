"""GHC's -p reports, whose costs are worked out from rounded percentages."""
import os
import random

from formats.ghc_reports import METRICS, Node, percent, random_tree, summary, text_report, view
from support import TestCase, report

SEEDS = int(os.environ.get("SEEDS", 40))


def tree_for(seed):
    generator = random.Random(seed)
    return random_tree(generator, generator.choice([3, 30, 300, 2500]))


class Reconciliation(TestCase):
    def assert_prints_as(self, cost, truth, total):
        """A cost exactly between two figures may stand for either."""
        tenths = int(percent(truth, total).replace(".", ""))
        self.assertLessEqual(abs(2000 * cost - 2 * tenths * total), total, (cost, truth, total))
        self.assertGreaterEqual(cost, 0)

    def check(self, root):
        data = text_report(root, exact=False)
        for column, metric in enumerate(METRICS):
            total, tree = root.total(metric), view("tree", data, metric, "--strict")
            self.assertEqual((tree["total"], tree["exact"]), (total, False))
            costs = tree.costs()
            for path, truths in root.costs(metric).items():
                for cost, truth in zip(costs[path], truths):
                    self.assert_prints_as(cost, truth, total)
            flat = {row["name"]: row["self"] for row in view("flat", data, metric)["rows"]}
            for (label, module, _), truths in summary(root).items():
                self.assert_prints_as(flat.pop(f"{module}.{label}"), truths[column], total)
            self.assertLessEqual(max(flat.values(), default=0), total // 100)

    def test_rows_summary_and_totals_agree_with_the_file(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                self.check(tree_for(seed))

    def test_totals_that_put_costs_exactly_between_figures(self):
        for seed, total in enumerate([400, 2000, 2000, 4000, 4000, 6000, 10000, 20000]):
            with self.subTest(seed=seed):
                generator = random.Random(seed)
                root = random_tree(generator, 300)
                nodes = [node for _, node in root.walk()]
                for node in nodes:
                    node.time = 0
                for node in generator.choices(nodes, [n.alloc + 1 for n in nodes], k=total):
                    node.time += 1
                self.check(root)

    def test_the_summary_holds_under_wide_rows_where_entries_mislead(self):
        generator = random.Random(1)

        def row(caller, n):
            is_hot = n % (2 + caller % 9) == 0
            return Node(f"hot{n % 7}" if is_hot else f"f{n % 300}", entries=generator.randrange(50),
                        alloc=generator.randrange(99) * (240 * (caller % 3) if is_hot else 8))

        root = Node("main", children=[Node(f"g{caller}", children=[row(caller, n) for n in range(3000)])
                                      for caller in range(12)])
        flat = view("flat", text_report(root, exact=False), "alloc", "--strict")
        for (label, _, _), (_, truth) in summary(root).items():
            self.assert_prints_as(flat.row("M." + label)["self"], truth, flat["total"])

    def test_totals_beyond_doubles(self):
        self.check(Node("main", 1, 2**62, 1, [Node("a", 2**61 + 1, 2**61 + 3), Node("b", 2**62, 5)]))

    def test_few_ticks_come_back_exactly(self):
        root = Node("main", 1, 8, 1, [Node(f"f{n}", n, 8) for n in range(40)])
        self.assertEqual(view("tree", text_report(root, exact=False)).costs(), root.costs("time"))

    def test_rows_that_print_zero_share_by_entries(self):
        dust = [Node(f"f{n}", entries + 1, entries=entries)
                for n, entries in enumerate([99, 299] * 500)]
        root = Node("main", children=[Node("hot", 800000), Node("rules", children=dust)])
        costs = view("tree", text_report(root, exact=False)).costs()
        self.assertAlmostEqual(costs["M.main > M.rules > M.f0"][0], 100, delta=2)
        self.assertAlmostEqual(costs["M.main > M.rules > M.f1"][0], 300, delta=2)

    def test_only_costs_are_estimates(self):
        data = text_report(tree_for(1), exact=False)
        self.assertTrue(report("flat", "--metric", "entries", stdin=data)["exact"])


class LostRows(TestCase):
    def assert_nothing_invented(self, root, data):
        for metric in METRICS:
            total, truth, tree = root.total(metric), root.costs(metric), view("tree", data, metric)
            self.assertRegex(tree.messages, r":\d+: ")
            self.assertLessEqual(tree["total"], total)
            for path, costs in tree.costs().items():
                for cost, true_cost in zip(costs, truth.get(path, ())):
                    self.assertLessEqual(cost, true_cost + total / 1000 + 1, path)
                if path in truth:
                    self.assertGreaterEqual(costs[0], truth[path][0] - total / 1000 - 1, path)

    def test_cut_files(self):
        for seed in range(SEEDS // 2):
            with self.subTest(seed=seed):
                root = tree_for(seed)
                root.children.append(Node("last", root.total("time") + 1, root.total("alloc")))
                data = text_report(root, exact=False)
                first_row_end = data.index(b"\n", data.rindex(b"\nMAIN") + 1) + 1
                length = random.Random(seed).randrange(first_row_end, len(data) - 1)
                self.assert_nothing_invented(root, data[:length])
                self.assert_nothing_invented(root, data[:data.rindex(b"\n", 0, length) + 1])

    def test_rows_that_print_zero_do_not_soak_up_lost_cost(self):
        dust = [Node(f"f{n}", entries=1000) for n in range(900)]
        root = Node("main", children=[Node("hot", 700000), *dust, Node("lost", 300000)])
        data = text_report(root, exact=False)
        for cut in (data[:-20], data[:data.rindex(b" lost")]):
            tree = view("tree", cut)
            self.assertEqual(tree["total"], 700000)
            self.assertIn("about 300,000 ticks less", tree.messages)

    def test_a_damaged_caller(self):
        root = Node("main", 10, children=[Node("first", 40000, children=[Node("a", 10000)]),
                                          Node("broken", 19990, children=[Node("b", 30000)])])
        data = text_report(root, exact=False).replace(b"\n broken", b"\n")
        self.assert_nothing_invented(root, data)
        self.assertEqual(view("tree", data).costs()["M.main > (lost rows) > M.b"], (30000, 30000))
