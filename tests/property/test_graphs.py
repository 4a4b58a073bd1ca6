"""Call graphs made from random runs, whose true stacks are known, keep their laws in every view."""
import marshal
import os
import random
from collections import Counter

from support import TestCase, report, run

SEEDS = range(int(os.environ.get("GRAPH_SEEDS", "8")))


class Run:
    """A random execution. Each stack in `stacks` is one call, with its self cost."""

    def __init__(self, seed, recursive):
        self.random = random.Random(seed)
        self.names = [f"f{i}" for i in range(self.random.randint(4, 9))]
        self.stacks = []
        pending = [("main",)] + [(name,) for name in self.random.sample(self.names, seed % 2)]
        while pending:
            stack = pending.pop()
            self.stacks.append((stack, self.random.choice([0, 1, 1, 1]) * self.random.randint(1, 9000)))
            callees = [name for name in self.names
                       if recursive or len(stack) == 1 and stack[0] == "main" or name > stack[-1]]
            calls = 3 if len(stack) == 1 else self.random.randint(0, 3)
            if callees and len(stack) < 6:
                pending += [stack + (self.random.choice(callees),) for _ in range(calls)]
        self.total = sum(cost for _, cost in self.stacks)
        self.own, self.inclusive, self.calls = Counter(), Counter(), Counter()
        self.arc_cost, self.arc_calls = Counter(), Counter()
        for stack, cost in self.stacks:
            self.own[stack[-1]] += cost
            self.calls[stack[-1]] += 1
            self.inclusive.update({name: cost for name in set(stack)})
            for arc in zip(stack, stack[1:]):
                self.arc_cost[arc] += cost
            if len(stack) > 1:
                self.arc_calls[stack[-2:]] += 1

    def some_name(self):
        return self.random.choice(sorted(set(self.own) - {"main"}))

    @staticmethod
    def file_of(name):
        return f"{ord(name[-1]) % 3}.c"

    def disguised(self, name):
        """Another symbol and file for a function: a namesake of others, or a clone with a new number."""
        clone = f"{name}.constprop.{self.random.randrange(99)}"
        return "helper" if ord(name[-1]) % 2 else clone, f"{name}.c"

    def callgrind(self, disguise=False):
        spelled = {name: self.disguised(name) if disguise else (name, self.file_of(name)) for name in self.own}
        lines = ["events: Ir"]
        for name, cost in self.own.items():
            lines += [f"fl={spelled[name][1]}", f"fn={spelled[name][0]}", f"1 {cost}"]
            for (caller, callee), count in self.arc_calls.items():
                if caller == name:
                    lines += [f"cfi={spelled[callee][1]}", f"cfn={spelled[callee][0]}", f"calls={count} 1",
                              f"1 {self.arc_cost[caller, callee]}"]
        return "\n".join(lines + [""]).encode()

    def counted_pstats(self):
        """As Python's `profile` writes it: the callers have counts but no times, as in gprof."""
        def key(name):
            return (self.file_of(name), 1, name)
        return marshal.dumps({
            key(name): (self.calls[name], self.calls[name], cost / 1e9, self.inclusive[name] / 1e9,
                        {key(caller): count for (caller, callee), count in self.arc_calls.items()
                         if callee == name})
            for name, cost in self.own.items()})


def whole(name, *args, stdin=b""):
    return report(name, "--limit", 0, "--min", 0, *args, stdin=stdin)


def families(outline):
    """Yields (row, children), starting with (None, top rows)."""
    children, path = {None: []}, []
    for index, row in enumerate(outline["rows"]):
        path[row["depth"]:] = [index]
        children[index] = []
        children[path[-2] if row["depth"] else None].append(row)
    for index, rows in children.items():
        yield None if index is None else outline["rows"][index], rows


def for_runs(*recursive):
    """Repeats a test for each seed, with or without recursion or both."""
    def decorate(test):
        def repeated(self):
            for seed in SEEDS:
                for cyclic in recursive:
                    with self.subTest(seed=seed, recursive=cyclic):
                        test(self, Run(seed, cyclic))
        return repeated
    return decorate


class GraphTest(TestCase):
    def assert_lawful(self, *args, stdin=b"", unowned=False):
        """Checks the flat view against both trees, and returns it."""
        flat, tree, inverted = (whole(view, *args, stdin=stdin)
                                for view in ("flat", "tree", "inverted"))
        own = sum(row["self"] for row in flat["rows"])
        if unowned:
            self.assertLessEqual(own, flat["total"] + 1)
        else:
            self.assertEqual(own, flat["total"])
        for row in flat["rows"]:
            self.assertTrue(0 <= row["self"] <= row["total"] <= flat["total"] + unowned, row)
        for row, children in families(tree):
            below = sum(child["total"] for child in children)
            if row is None:
                self.assertEqual(below, own)
            elif children or row["total"] > flat["total"] / 10000:
                self.assertEqual(row["self"] + below, row["total"], row)
        for function in flat["rows"]:
            parts = [row["self"] for row in tree["rows"] if row["name"] == function["name"]]
            self.assertAlmostEqual(sum(parts), function["self"], delta=len(parts) + own / 1000)
        for row, children in families(inverted):
            below = sum(child["total"] for child in children)
            self.assertTrue(below == own if row is None else 0 <= below <= row["total"], row)
        return flat

    @for_runs(False)
    def test_without_recursion_totals_and_neighbours_are_exact(self, sample):
        flat = self.assert_lawful(stdin=sample.callgrind())
        self.assertEqual(flat.costs(), {name: (cost, sample.inclusive[name])
                                        for name, cost in sample.own.items()})
        name = sample.some_name()
        for view, side in ("callers", 1), ("callees", 0):
            rows = whole(view, "--function", name, stdin=sample.callgrind())["rows"]
            self.assertEqual({row["name"]: (row["total"], row["calls"]) for row in rows},
                             {arc[1 - side]: (sample.arc_cost[arc], count)
                              for arc, count in sample.arc_calls.items() if arc[side] == name})

    @for_runs(True)
    def test_cycles_are_the_functions_that_reach_each_other(self, sample):
        reach = set(sample.arc_calls)
        for via in sample.own:
            reach |= {(a, b) for a in sample.own for b in sample.own
                      if (a, via) in reach and (via, b) in reach}
        rows = self.assert_lawful(stdin=sample.callgrind())["rows"]
        for a in rows:
            self.assertEqual(a["self"], sample.own[a["name"]])
            self.assertGreaterEqual(a["total"], sample.inclusive[a["name"]])
            for b in rows:
                pair = a["name"], b["name"]
                if a is not b:
                    self.assertEqual(bool(a.get("cycle")) and a["cycle"] == b.get("cycle"),
                                     pair in reach and pair[::-1] in reach)

    @for_runs(False, True)
    def test_apportioned_graphs(self, sample):
        flat = self.assert_lawful(stdin=sample.counted_pstats())
        self.assertEqual(flat["total"], sample.total)
        self.assertFalse(flat["exact"])
        self.assert_lawful("--keep", sample.some_name(), stdin=sample.counted_pstats())

    @for_runs(False)
    def test_the_top_rows_are_where_the_run_began(self, sample):
        starts = Counter()
        for stack, cost in sample.stacks:
            starts[stack[0]] += cost
        rows = whole("tree", stdin=sample.callgrind())["rows"]
        self.assertEqual({row["name"]: row["total"] for row in rows if row["depth"] == 0},
                         dict(+starts))

    @for_runs(False, True)
    def test_keep_and_drop_split_every_self_cost(self, sample):
        name = sample.some_name()
        kept, dropped = (self.assert_lawful(option, name, stdin=sample.callgrind()).costs()
                         for option in ("--keep", "--drop"))
        self.assertNotIn(name, dropped)
        for function, cost in sample.own.items():
            self.assertEqual(kept.get(function, [0])[0] + dropped.get(function, [0])[0], cost)

    @for_runs(False)
    def test_without_recursion_a_filter_moves_a_function_s_true_total(self, sample):
        name = sample.some_name()
        for option in "--focus", "--keep":
            self.assertAlmostEqual(whole("flat", option, name, stdin=sample.callgrind())["total"],
                                   sample.inclusive[name], delta=len(sample.own))
        under_main = sum(cost for stack, cost in sample.stacks if stack[0] == "main")
        dropped = whole("flat", "--drop", name, stdin=sample.callgrind())
        if under_main == sample.total:
            self.assertAlmostEqual(dropped.costs().get("main", (0, 0))[1], dropped["total"],
                                   delta=len(sample.own))

    @for_runs(False, True)
    def test_focus_has_one_top_row(self, sample):
        name = sample.some_name()
        self.assert_lawful("--focus", name, stdin=sample.callgrind())
        rows = whole("tree", "--focus", name, stdin=sample.callgrind())["rows"]
        self.assertLessEqual({row["name"] for row in rows if row["depth"] == 0}, {name})

    @for_runs(False, True)
    def test_a_subtree_costs_what_its_row_did(self, sample):
        costs = whole("tree", stdin=sample.callgrind()).costs()
        path = sample.random.choice([path for path in costs if costs[path][1] > 100])
        flat = self.assert_lawful("--subtree", path, stdin=sample.callgrind())
        self.assertAlmostEqual(flat["total"], costs[path][1], delta=len(sample.own))

    @for_runs(False, True)
    def test_hiding_keeps_the_total_and_removes_the_function(self, sample):
        hidden = {sample.some_name(), sample.some_name()}
        all_under_main = all(stack[0] == "main" for stack, _ in sample.stacks)
        for profile in sample.callgrind(), sample.counted_pstats():
            flat = self.assert_lawful("--hide", "|".join(hidden), stdin=profile, unowned=True)
            self.assertEqual(flat["total"], sample.total)
            self.assertEqual(set(flat.costs()), set(sample.own) - hidden)
            if all_under_main:
                self.assertAlmostEqual(sum(row["self"] for row in flat["rows"]), sample.total,
                                       delta=2)

    @for_runs(False, True)
    def test_groups_add_up_their_members(self, sample):
        expected = Counter()
        for name, cost in sample.own.items():
            expected[sample.file_of(name)] += cost
        flat = self.assert_lawful("--group", "file", stdin=sample.callgrind())
        self.assertEqual({row["name"]: row["self"] for row in flat["rows"]}, expected)

    @for_runs(False, True)
    def test_sums_and_comparisons_keep_each_side(self, old):
        new = Run(old.random.randrange(1000), False)
        paths = self.write("old", old.callgrind()), self.write("new", new.callgrind())
        added = self.assert_lawful(*paths)
        self.assertEqual({row["name"]: row["self"] for row in added["rows"]},
                         {name: old.own[name] + new.own[name] for name in {*old.own, *new.own}})
        before = whole("flat", paths[0]).costs()
        for row in self.assert_lawful("--diff", *paths)["rows"]:
            self.assertEqual((row["base_self"], row["base_total"]), before.get(row["name"], (0, 0)))
            self.assertEqual(row["total"], new.inclusive[row["name"]])
        rows = whole("tree", "--diff", *paths)["rows"]
        self.assertEqual(sum(row["base_total"] for row in rows if row["depth"] == 0), old.total)

    @for_runs(False, True)
    def test_namesakes_and_renumbered_clones_change_no_figure(self, sample):
        def by_file(found, *keys):
            return sorted((row["location"].removesuffix(".c"), *(row[key] for key in keys)) for row in found["rows"])

        plain = whole("flat", stdin=sample.callgrind())
        expected = sorted((row["name"], row["self"], row["total"]) for row in plain["rows"])
        old, new = (self.write(side, sample.callgrind(disguise=True)) for side in ("old", "new"))
        self.assertEqual(by_file(whole("flat", new), "self", "total"), expected)

        compared = whole("flat", "--diff", old, new)
        self.assertEqual(by_file(compared, "self", "total"), expected)
        self.assertEqual(by_file(compared, "base_self", "base_total"), expected)

        for name in (name for name in sample.own if ord(name[-1]) % 2):
            callers = whole("callers", "--function", f"helper @ {name}.c", new)
            plain = whole("callers", "--function", name, stdin=sample.callgrind())
            self.assertEqual(by_file(callers, "total"), sorted((row["name"], row["total"]) for row in plain["rows"]))

    def test_a_text_export_is_marked_as_an_estimate(self):
        path = self.folder / "tree.txt"
        self.assertEqual(run("--export", path, stdin=Run(0, True).callgrind()).returncode, 0)
        self.assertRegex(path.read_text(), r"100\.0% +~.* main")

    def test_a_complete_graph_is_not_unfolded_into_all_its_paths(self):
        count = 60
        text = "events: Ir\n" + "".join(
            f"fn=f{i}\n1 100000\n" + "".join(f"cfn=f{j}\ncalls=1 1\n1 7\n" for j in range(count))
            for i in range(count))
        self.assertEqual(len(whole("tree", stdin=text.encode())["rows"]), count)
        result = run("--report", "inverted", "--format", "tsv", "--min", 0, stdin=text.encode())
        self.assertLess(result.stdout.count(b"\n"), 10000 * count)

    def test_calls_that_claim_too_much_are_cut_to_the_whole(self):
        text = b"events: T\nfn=main\n1 10\ncfn=f\ncalls=1 1\n1 95\nfn=f\n1 90\n"
        self.assertEqual(self.assert_lawful(stdin=text).costs()["main"], (10, 100))
