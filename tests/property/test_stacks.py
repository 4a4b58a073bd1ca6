"""Views, filters, sums, comparisons and exports against the naive list of stacks."""
import random
import re

from property import naive
from support import TestCase, report, run

VIEWS = {"tree": naive.tree, "inverted": naive.inverted, "flat": naive.flat}
SEEDS = range(60)
LINE = 7


def costly(result, key=naive.frame_of):
    return {name: cost for name, cost in result.costs_apart(key).items() if cost[1]}


def selector(frame):
    return f"{naive.name_of(frame)} @ {naive.location_of(frame, LINE)}" if " @ " in frame else frame


def without_files(stacks):
    return [stack._replace(frames=tuple(map(naive.name_of, stack.frames))) for stack in stacks]


def random_filters(rng, *sides):
    """Up to four filters: the arguments, and each side's stacks after them."""
    arguments, options = [], ["--focus", "--keep", "--drop", "--hide", "--subtree", "--fold-recursion", "--group"]
    for option in rng.sample(options, rng.randint(0, 4)):
        paths = [stack.frames for stack in sides[0] if stack.frames]
        if not paths:
            break
        path = rng.choice(paths)
        if option == "--subtree":
            frames = path[:rng.randint(1, len(path))]
            arguments += [option, " > ".join(map(selector, frames))]
        elif rng.random() < 0.5:
            frames = [rng.choice(path)]
            argument = "fn:" + selector(frames[0])
        else:
            names = {naive.name_of(frame) for frame in (rng.choice(path), rng.choice(rng.choice(paths)))}
            frames = [frame for frame in {*naive.NAMES, *names} if naive.name_of(frame) in names]
            argument = "^(" + "|".join(map(re.escape, sorted(names))) + ")$"
        if option != "--subtree":
            arguments += {"--fold-recursion": [option], "--group": [option, "module"]}.get(option, [option, argument])
        sides = [naive.apply_filter(side, option, frames) for side in sides]
    return arguments, *sides


class StackProperties(TestCase):
    def cases(self):
        for seed in SEEDS:
            rng = random.Random(seed)
            yield rng, naive.random_stacks(rng), rng.choice(list(naive.FIELDS))

    def assert_views(self, stacks, metric, *arguments):
        for view, expected in VIEWS.items():
            result = report(view, "--metric", metric, *arguments)
            self.assertEqual(costly(result), expected(stacks, metric), (view, arguments))
            self.assertEqual(result["total"], naive.total(stacks, metric), arguments)

    def test_views(self):
        for rng, stacks, metric in self.cases():
            self.assert_views(stacks, metric, self.write("p", naive.ghc_json(stacks, rng, line=LINE)))

    def test_filters(self):
        for rng, stacks, metric in self.cases():
            path = self.write("p", naive.ghc_json(stacks, rng, line=LINE))
            for _ in range(3):
                arguments, filtered = random_filters(rng, stacks)
                self.assert_views(filtered, metric, *arguments, path)

    def test_grouping_by_origin(self):
        for rng, stacks, metric in self.cases():
            self.assert_views(naive.by_origin(stacks), metric, "--group", "origin", self.write("p", naive.ghc_json(stacks, rng)))

    def test_callers_and_callees(self):
        for rng, stacks, metric in self.cases():
            path, name = self.write("p", naive.ghc_json(stacks, rng, line=LINE)), rng.choice(rng.choice(stacks).frames)
            for side in ("callers", "callees"):
                result = report(side, "--metric", metric, "--function", selector(name), path)
                self.assertEqual(costly(result), naive.neighbours(stacks, metric, name, side))

    def test_files_add_up(self):
        for rng, stacks, metric in self.cases():
            more = naive.random_stacks(rng)
            paths = [self.write(name, naive.ghc_json(side, random.Random(0))) for name, side in (("a", stacks), ("b", more))]
            self.assert_views(stacks + more, metric, *paths)

    def test_comparison_filters_both_sides(self):
        for rng, after, metric in self.cases():
            before = naive.random_stacks(rng)
            paths = self.write("old", naive.ghc_json(before, rng)), self.write("new", naive.ghc_json(after, rng, line=LINE))
            arguments, after, before = random_filters(rng, naive.by_origin(after), naive.by_origin(before))
            for view, expected in VIEWS.items():
                result = report(view, "--metric", metric, *arguments, "--diff", *paths)
                self.assertEqual(costly(result), expected(after, metric))
                self.assertEqual(result["base_total"], naive.total(before, metric))
                for row in result["rows"]:
                    row.update(self=row["base_self"], total=row["base_total"])
                self.assertEqual(costly(result), expected(before, metric))

    def test_rows_are_sorted_and_cut(self):
        for rng, stacks, _ in self.cases():
            path = self.write("p", naive.ghc_json(stacks, rng, line=LINE))
            whole, expected = naive.total(stacks, "time"), naive.flat(stacks, "time")
            rows = report("flat", "--metric", "time", "--sort", "total", "--min", "20", path)["rows"]
            self.assertEqual([row["total"] for row in rows if row["total"]],
                             sorted((total for _, total in expected.values() if total * 5 >= whole), reverse=True))

    def test_exports_reload_with_the_same_numbers(self):
        for rng, stacks, _ in self.cases():
            # Some formats hold their numbers as doubles.
            stacks = [stack._replace(alloc=stack.alloc % 1000) for stack in stacks]
            path = self.write("p", naive.ghc_json(stacks, rng, line=LINE))
            arguments, filtered = random_filters(rng, stacks)
            if not any(stack.frames and stack.alloc for stack in filtered):
                continue
            for ending, metrics in ((".json", naive.FIELDS), (".pb.gz", naive.FIELDS), (".prof", naive.FIELDS),
                                    (".speedscope.json", ["alloc"]), (".folded", ["alloc"])):
                out = self.folder / f"out{ending}"
                out.unlink(missing_ok=True)
                self.assertEqual(run("--metric", "alloc", *arguments, "--export", out, path).returncode, 0)
                # Folded stacks have nowhere to put a location.
                kept, key = (without_files(filtered), lambda row: row["name"]) if ending == ".folded" else (filtered, naive.frame_of)
                for metric in metrics:
                    result = report("tree", "--strict", "--metric", metric, out)
                    self.assertEqual(costly(result, key), naive.tree(kept, metric), (ending, arguments))
                    self.assertEqual(result["total"], naive.total(filtered, metric), (ending, arguments))
