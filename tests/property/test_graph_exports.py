"""The export of a call graph keeps every function's self cost and count, whatever its shape."""
import random
from collections import Counter

from property.test_graphs import Run, whole
from support import TestCase, run


def callgrind(costs, arcs):
    """`costs` has each function's self cost, and `arcs` the count and the cost of each (caller, callee)."""
    calls = {name: [] for name in costs}
    for (caller, callee), (count, cost) in arcs.items():
        calls[caller].append(f"cfn={callee}\ncalls={count} 1\n1 {cost}\n")
    return ("events: Ir\n" +
            "".join(f"fn={name}\n1 {cost}\n" + "".join(calls[name]) for name, cost in costs.items())).encode()


def tangle(seed):
    """Up to 2,000 functions with far more paths than could be listed. The arcs' costs need not add up."""
    chance = random.Random(seed)
    size = chance.choice([5, 60, 400, 2000])
    lowest = chance.choice([0, 0, -50])
    costs = {f"f{i}": chance.choice([0, 1, 1, chance.randint(lowest, 100), chance.randint(0, 10 ** 15)])
             for i in range(size)}
    backwards = chance.choice([0, 1, 3])
    arcs = {(f"f{i}", f"f{min(max(i + chance.randint(-backwards, 12), 0), size - 1)}"):
            (chance.randint(0, 9), chance.choice([0, chance.randint(1, 10 ** 6)]))
            for i in range(size) for _ in range(chance.randint(0, 6))}
    return callgrind(costs, arcs)


def self_costs(*args, stdin):
    costs = Counter()
    for row in whole("flat", *args, stdin=stdin)["rows"]:
        costs[row["name"], row["location"]] += row["self"]
    return {function: cost for function, cost in costs.items() if cost}


class GraphExports(TestCase):
    def export(self, form, profile, *args):
        result = run("--export", "-", "--to", form, *args, stdin=profile)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_kept(self, profile, *filters):
        exported = self.export("pprof", profile, *filters)
        info = whole("info", *filters, stdin=profile)
        for metric in info["metrics"]:
            choice = ("--metric", metric["name"])
            self.assertEqual(self_costs(*choice, stdin=exported), self_costs(*choice, *filters, stdin=profile))
            self.assertEqual(whole("info", *choice, stdin=exported)["total"], metric["total"])
        return exported

    def test_real_runs(self):
        for seed in range(8):
            sample = Run(seed, recursive=seed % 4 > 1)
            with self.subTest(seed=seed):
                self.assert_kept(sample.callgrind())
                self.assert_kept(sample.counted_pstats())
                self.assert_kept(sample.callgrind(), "--hide", "main|" + sample.some_name())

    def test_a_small_graph_keeps_its_totals_too(self):
        for seed in range(8):
            sample = Run(seed, recursive=False)
            for name, (_, total) in whole("flat", stdin=self.export("pprof", sample.callgrind())).costs().items():
                self.assertAlmostEqual(total, sample.inclusive[name], delta=len(sample.stacks))

    def test_tangles(self):
        for seed in range(16):
            with self.subTest(seed=seed):
                self.assert_kept(tangle(seed))

    def test_joined_calls_go_to_no_other_caller(self):
        """A ladder of 2 ** 40 paths hangs under `wide`, and `narrow` makes one cheap call into it."""
        rungs = [(f"l{i}", f"r{i}") for i in range(40)]
        costs = {"main": 0, "wide": 0, "narrow": 5, **{name: 10 ** 6 for rung in rungs for name in rung}}
        arcs = {(caller, callee): (1, (39 - i) * 10 ** 6 // 2)
                for i in range(39) for caller in rungs[i] for callee in rungs[i + 1]}
        arcs.update({("main", "wide"): (1, 8 * 10 ** 7), ("main", "narrow"): (1, 6), ("narrow", "l39"): (1, 1),
                     ("wide", "l0"): (1, 4 * 10 ** 7), ("wide", "r0"): (1, 4 * 10 ** 7)})
        totals = whole("flat", stdin=self.assert_kept(callgrind(costs, arcs))).costs()
        self.assertEqual(totals["main"][1], 8 * 10 ** 7 + 5)
        self.assertLessEqual(totals["narrow"][1], 7)
        self.assertEqual(totals["(other callers)"][0], 0)

    def test_the_size_of_a_long_chain_is_linear(self):
        count = 20000
        chain = callgrind({f"f{i}": 1 for i in range(count)},
                          {(f"f{i}", f"f{i + 1}"): (1, count - i - 1) for i in range(count - 1)})
        self.assertEqual(whole("flat", stdin=self.assert_kept(chain)).costs()["f0"], (1, count))
        self.assertLess(len(self.export("folded", chain)), 600 * count)

    def test_the_text_tree_has_the_smallest_function(self):
        profile = callgrind({"main": 10 ** 9, "tiny": 1, "tinier": 1},
                            {("main", "tiny"): (1, 2), ("tiny", "tinier"): (1, 1)})
        self.assertIn(b"tinier", self.export("text", profile, "--metric", "Ir"))
