"""Means, scaling and noise against each run's own figures, and the power of the gate."""
import random
from fractions import Fraction
from statistics import mean

from property import naive, welch
from property.test_graphs import Run, whole
from property.test_stacks import LINE, VIEWS, random_filters, selector
from support import TestCase, report, run

NOTHING = (0, 0)
ROUNDING = 0.00051  # a mean has three decimals


def rows_by_path(result, key):
    rows, path = {}, []
    for row in result["rows"]:
        path[row.get("depth", 0):] = [key(row)]
        rows[" > ".join(path)] = row
    return rows


def part_of_risk(figures, family, index):
    """For a row with these figures in the runs of each side. `family` has {path: (self, total)} in the same way."""
    count = max(len({path for side in family for costs in side for path, cost in costs.items() if cost[1]}), 1)
    sizes = sum(mean(sum(cost[index] for cost in costs.values()) for costs in side) for side in family)
    return (1 / count + sum(map(mean, figures)) / sizes) / 2 if sizes else 1 / count


def rerun(rng, stacks):
    """Most of the same stacks, with other costs."""
    return [stack._replace(ticks=rng.randint(0, 40), alloc=rng.randint(0, 999), entries=rng.randint(0, 9))
            for stack in stacks if stack is stacks[0] or rng.random() < 0.8]


class Spread(TestCase):
    def assert_level(self, margin, before, after, part_of_risk, least_variance=0):
        level = welch.level_of(margin, before, after, least_variance)
        if level is None:
            self.assertEqual(margin, 0)
        else:
            self.assertAlmostEqual(level / part_of_risk / 0.05, 1, delta=0.01, msg=(margin, before, after))

    def assert_rows(self, rng, rows, before, after, field, family_of, least_variance=0):
        """`before` and `after` have {path: (self, total)} for each run. `family_of` gives those of a row's family."""
        self.assertLessEqual({path for costs in before + after for path in costs}, set(rows))
        for path, row in rows.items():
            for prefix, runs in (("base_", before), ("", after)):
                for index, key in enumerate(("self", "total")):
                    expected = mean(costs.get(path, NOTHING)[index] for costs in runs)
                    self.assertAlmostEqual(row[prefix + key], expected, delta=ROUNDING, msg=path)

        index = ("self", "total").index(field)
        for path in rng.sample(sorted(rows), min(len(rows), 6)):
            row = rows[path]
            sides = [[costs.get(path, NOTHING)[index] for costs in runs] for runs in (before, after)]
            self.assert_level(row["margin"], *sides, part_of_risk(sides, family_of(path), index), least_variance)
            self.assertEqual(row["noise"], 0 < abs(row[field] - row["base_" + field]) <= row["margin"])

    def sides_of_stacks(self, seed):
        """The arguments that compare some runs through some filters, and the stacks that should be left of each."""
        rng = random.Random(seed)
        program = naive.random_stacks(rng)
        before, after = ([rerun(rng, program) for _ in range(rng.randint(2, 5))] for _ in range(2))
        old, new = ([self.write(f"{name}{i}", naive.ghc_json(stacks, rng, line=LINE)) for i, stacks in enumerate(side)]
                    for name, side in (("old", before), ("new", after)))

        filters, *left = random_filters(rng, *map(naive.by_origin, after + before))
        return rng, [*filters, *old, "--vs", *new], left[len(after):], left[:len(after)]

    def test_every_view_of_stacks_after_filters(self):
        for seed in range(20):
            rng, arguments, before, after = self.sides_of_stacks(seed)
            metric = rng.choice(["time", "alloc"])
            least_variance = 0.25 if metric == "time" else 0
            nodes = [[naive.tree(stacks, metric) for stacks in side] for side in (before, after)]

            views = [(view, [], costs) for view, costs in VIEWS.items()]
            for name in sorted({frame for stack in after[0] for frame in stack.frames})[:1]:
                views += [(side, ["--function", selector(name)],
                           lambda stacks, metric, name=name, side=side: naive.neighbours(stacks, metric, name, side))
                          for side in ("callers", "callees")]

            for view, function, costs_of in views:
                with self.subTest(seed=seed, view=view):
                    result = report(view, "--metric", metric, *function, *arguments)
                    self.assertEqual((result["base_runs"], result["runs"]), (len(before), len(after)))
                    sides = [[costs_of(stacks, metric) for stacks in side] for side in (before, after)]
                    top_rows = [[{path: cost for path, cost in costs.items() if " > " not in path} for costs in side]
                                for side in sides]

                    def family_of(path, view=view, top_rows=top_rows, nodes=nodes):
                        return nodes if view == "tree" or " > " in path else top_rows

                    self.assert_rows(rng, rows_by_path(result, naive.frame_of), *sides,
                                     "self" if view == "flat" else "total", family_of, least_variance)
                    totals = [[naive.total(stacks, metric) for stacks in side] for side in (before, after)]
                    self.assert_level(result["margin"], *totals, 1, least_variance)

    def test_call_graphs(self):
        for seed in range(5):
            rng, program, paths = random.Random(seed), Run(seed, recursive=seed % 2), []
            for index in range(7):
                # Each function's own cost is drawn afresh, and the calls stay as they are.
                program.own.update({name: rng.randint(1, 500) for name in program.own})
                paths.append(self.write(f"run{index}", program.callgrind()))

            name = program.some_name()
            for view, *options in (["flat"], ["flat", "--hide", f"^{name}$"], ["callers", "--function", name]):
                with self.subTest(seed=seed, view=view, options=options):
                    runs = [whole(view, *options, path).costs() for path in paths]
                    result = whole(view, *options, *paths[:3], "--vs", *paths[3:])
                    rows = rows_by_path(result, lambda row: row["name"])

                    # What a filter leaves of a graph is an estimate, which is made from the sum.
                    index = 0 if view == "flat" else 1
                    means = [[{path: (row[side + "self"], row[side + "total"]) for path, row in rows.items()}]
                             for side in ("base_", "")]
                    for path, row in rows.items():
                        costs = [costs.get(path, NOTHING)[index] for costs in runs]
                        part = part_of_risk([[side[0][path][index]] for side in means], means, index)
                        self.assert_level(row["margin"], costs[:3], costs[3:], part)
                        if result["exact"] and view == "flat":
                            self.assertAlmostEqual(row["base_self"], mean(costs[:3]), delta=ROUNDING)

    def test_the_tree_of_a_call_graph(self):
        def graph(in_a, in_b):
            return ("events: Ir\nfn=main\n1 0\n"
                    f"cfn=a\ncalls=1 1\n1 {in_a}\ncfn=b\ncalls=1 1\n1 {in_b}\nfn=a\n1 {in_a}\nfn=b\n1 {in_b}\n")
        costs = [(100, 50), (110, 50), (120, 50), (300, 50), (305, 50)]
        paths = [self.write(f"run{index}", graph(*pair)) for index, pair in enumerate(costs)]
        rows = rows_by_path(whole("tree", *paths[:3], "--vs", *paths[3:]), lambda row: row["name"])

        self.assert_level(rows["main > a"]["margin"], [100, 110, 120], [300, 305], (1 / 5 + 412.5 / 1025) / 2)
        self.assertEqual(rows["main > b"]["margin"], 0)

    def test_shapes_leave_out_the_length_of_each_run(self):
        rng = random.Random(1)
        runs = [{name: length * rng.randint(90, 110) for name in "abc"} for length in (1, 7, 3, 20, 45, 2, 9)]
        paths = [self.write(f"run{index}", "".join(f"main;{name} {cost}\n" for name, cost in costs.items()))
                 for index, costs in enumerate(runs)]
        result = report("flat", "--scale", "--drop", "^c$", *paths[:3], "--vs", *paths[3:])

        target = Fraction(sum(sum(costs.values()) for costs in runs[3:]), 4)
        residuals = []
        for key, side in (("base_self", runs[:3]), ("self", runs[3:])):
            wholes = [sum(costs.values()) for costs in side]
            share = Fraction(sum(costs["a"] for costs in side), sum(wholes))
            self.assertAlmostEqual(result.row("a")[key], share * target, delta=ROUNDING)
            residuals.append([(costs["a"] - share * all_) * target * len(side) / sum(wholes)
                              for costs, all_ in zip(side, wholes)])
        size = result.row("a")["base_self"] + result.row("a")["self"]
        part = (1 / 3 + size / (result["base_total"] + result["total"])) / 2
        self.assert_level(result.row("a")["margin"], *residuals, part)


class Power(TestCase):
    """Five runs a side that scatter by 3%, under --fail-above 1%."""

    PAIRS = 200

    def failures(self, slowdown, seed):
        rng, failed = random.Random(seed), 0
        for _ in range(self.PAIRS):
            paths = []
            for index in range(10):
                total = 1e6 * rng.gauss(1, 0.03) * (slowdown if index >= 5 else 1)
                paths.append(self.write(f"run{index}", f"main;parse {total * 0.7:.0f}\nmain;draw {total * 0.3:.0f}\n"))

            status = run("--fail-above", "1%", *paths[:5], "--vs", *paths[5:]).returncode
            self.assertIn(status, (0, 3))
            failed += status == 3
        return failed

    def test_it_seldom_fails_what_has_not_changed(self):
        self.assertLessEqual(self.failures(1, seed=1), self.PAIRS * 0.05)

    def test_it_nearly_always_fails_what_is_12_percent_slower(self):
        self.assertGreaterEqual(self.failures(1.12, seed=2), self.PAIRS * 0.95)
