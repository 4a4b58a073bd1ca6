"""Selections and costs by line against a naive list of samples."""
import random
import re
from collections import Counter, namedtuple

from formats.test_pprof import Profile, field, varint
from property import naive
from support import TestCase, report

# A frame is a function and the line that it was on. Times are in microseconds.
Sample = namedtuple("Sample", "time thread frames cost")
FUNCTIONS = ["a.f", "a.g", "b.f", "b.h", "c.k"]
THREADS = ["io 11", "work 1", "work 12"]
SEEDS = range(40)
FIRST_TIME = 7_000_000


def random_samples(rng):
    """Out of order, with equal times, recursion, repeated lines and empty stacks."""
    def frames():
        return tuple((rng.choice(FUNCTIONS), rng.randint(1, 3)) for _ in range(rng.randint(0, 6)))
    stacks = [frames() for _ in range(12)]
    samples = [Sample(rng.randrange(50), rng.choice(THREADS), rng.choice(stacks), rng.choice([1, 10, 2 ** 40]))
               for _ in range(rng.randint(1, 50))]
    samples += [Sample(time, thread, (("a.f", 1),), 1) for time, thread in zip((0, 25, 49), THREADS)]
    rng.shuffle(samples)
    return samples


def perf_text(samples):
    text = ""
    for sample in samples:
        text += f"{sample.thread} {(FIRST_TIME + sample.time) / 1e6:.6f}: {sample.cost} cycles:\n"
        for function, line in reversed(sample.frames):
            module, start = naive.module_of(function), 4096 * (FUNCTIONS.index(function) + 1)
            text += f"\t{start + line:x} {function}+0x{line:x} (/lib/{module})\n  {module}.c:{line}\n"
        text += "\n"
    return text


def pprof(samples, unit="nanoseconds"):
    profile, locations = Profile(("cpu", unit)), {}
    for key, function in enumerate(FUNCTIONS, 1):
        profile.add(5, key, function, function, naive.module_of(function) + ".c")
    for sample in samples:
        keys = [locations.setdefault(frame, len(locations) + 1) for frame in reversed(sample.frames)]
        label = field(1, profile.index("thread")) + field(2, profile.index(sample.thread))
        profile.set(2, field(1, b"".join(map(varint, keys))) + field(2, sample.cost) + field(3, label))
    for (function, line), key in locations.items():
        profile.set(4, field(1, key) + field(4, field(1, FUNCTIONS.index(function) + 1) + field(2, line)))
    return profile.encode()


def random_selection(rng, has_times, time_option="--time"):
    """The arguments, and a test of a sample."""
    arguments, tests = [], []
    if has_times and (time_option != "--time" or rng.random() < 0.7):
        start = rng.randrange(49)
        end = rng.randint(start + 1, 60)
        arguments += [time_option, f"{start}us..{end * 1000}ns"]
        tests.append(lambda sample: start <= sample.time < end)
    if time_option == "--time" and rng.random() < 0.5:
        option, pattern, threads = rng.choice([("--thread", "work", THREADS[1:]), ("--thread", "^io", THREADS[:1]),
                                               ("--label", "thread=1", ["work 1"]),
                                               ("--label", "thread=io|12", THREADS[::2])])
        arguments += [option, pattern]
        tests.append(lambda sample: sample.thread in threads)
    return arguments, lambda sample: all(test(sample) for test in tests)


# A sample under filters: its stack, and for each frame that is left its own stack, file and line.
Filtered = namedtuple("Filtered", "path frames cost")


def unfiltered(samples, split=False):
    result = []
    for sample in samples:
        top = (sample.thread,) if split else ()
        path = top + tuple(function for function, _ in sample.frames)
        frames = [(path[:len(top) + level + 1], f"{naive.module_of(function)}.c:{line}")
                  for level, (function, line) in enumerate(sample.frames)]
        result.append(Filtered(path, frames, sample.cost))
    return result


def path_after(path, option, names):
    stacks = naive.apply_filter([naive.Stack(path, 0, 0, 0)], option, names)
    return stacks[0].frames if stacks else None


def apply_filter(samples, option, names):
    result = []
    for sample in samples:
        path = path_after(sample.path, option, names)
        frames = sample.frames
        if option == "--hide":
            frames = [(own, line) for own, line in frames if own[-1] not in names]
        if option not in ("--keep", "--drop"):
            frames = [(path_after(own, option, names), line) for own, line in frames]
        if path is not None:
            result.append(Filtered(path, [frame for frame in frames if frame[0]], sample.cost))
    return result


def random_filters(rng, sides, options):
    arguments = []
    for option in rng.sample(options, rng.randint(0, 3)):
        paths = [sample.path for sample in sides[0] if sample.path]
        if not paths:
            break
        path = rng.choice(paths)
        names = path[:rng.randint(1, len(path))] if option == "--subtree" else [rng.choice(path)]
        argument = " > ".join(names) if option == "--subtree" else f"^{re.escape(names[0])}$"
        arguments += {"--fold-recursion": [option], "--group": [option, "module"]}.get(option, [option, argument])
        sides = [apply_filter(side, option, names) for side in sides]
    return arguments, sides


def tree(samples):
    return naive.tree([naive.Stack(sample.path, sample.cost, 0, 0) for sample in samples], "time")


def lines(samples):
    own, total = Counter(), Counter()
    for sample in samples:
        # Folding recursion can cut a frame out of the middle of a stack.
        keys = [(path[-1], line) for path, line in sample.frames if sample.path[:len(path)] == path]
        for key in keys[-1:]:
            own[key] += sample.cost
        for key in set(keys):
            total[key] += sample.cost
    return {key: (own[key], cost) for key, cost in total.items()}


def reported_lines(result, side=""):
    return {(row["name"], row["location"]): (row[side + "self"], row[side + "total"])
            for row in result["rows"] if row[side + "total"] and ":" in row["location"]}


def reported_tree(result):
    return {path: cost for path, cost in result.costs().items() if cost[1]}


FILTERS = ["--focus", "--keep", "--drop", "--hide", "--subtree", "--fold-recursion"]


class SampleProperties(TestCase):
    def assert_analysis(self, samples, *arguments):
        self.assertEqual(reported_tree(report("tree", *arguments)), tree(samples), arguments)
        result = report("lines", *arguments)
        self.assertEqual(reported_lines(result), lines(samples), arguments)
        self.assertEqual(sum(row["self"] for row in result["rows"]),
                         sum(sample.cost for sample in samples if sample.path), arguments)
        self.assertEqual((result["total"], result["exact"]), (sum(sample.cost for sample in samples), True))

    def check_selections_and_filters(self, encode, has_times, options, split=False):
        for seed in SEEDS:
            rng = random.Random(seed)
            samples = random_samples(rng)
            choice, is_chosen = random_selection(rng, has_times)
            filters, [left] = random_filters(rng, [unfiltered(filter(is_chosen, samples), split)], options)
            # A selection comes first wherever it stands on the command line.
            self.assert_analysis(left, *filters, *choice, *["--split", "thread"] * split,
                                 self.write("p", encode(samples)))

    def test_perf(self):
        self.check_selections_and_filters(perf_text, True, FILTERS + ["--group"])

    def test_pprof(self):
        self.check_selections_and_filters(pprof, False, FILTERS)

    def test_split(self):
        self.check_selections_and_filters(perf_text, True, FILTERS, split=True)

    def test_sums_of_different_units(self):
        for seed in SEEDS:
            rng = random.Random(seed)
            fine, coarse = random_samples(rng), random_samples(rng)
            both = fine + [sample._replace(cost=sample.cost * 1000) for sample in coarse]
            paths = [self.write("fine", pprof(fine)), self.write("coarse", pprof(coarse, "microseconds"))]
            rng.shuffle(paths)

            choice, is_chosen = random_selection(rng, False)
            filters, [left] = random_filters(rng, [unfiltered(filter(is_chosen, both))], FILTERS)
            self.assert_analysis(left, *choice, *filters, *paths)

    def assert_comparison(self, rng, after, before, *arguments):
        filters, sides = random_filters(rng, [unfiltered(after), unfiltered(before)], FILTERS)
        result = report("lines", *filters, *arguments)
        self.assertEqual([reported_lines(result), reported_lines(result, "base_")], list(map(lines, sides)),
                         (filters, arguments))

    def test_two_ranges_of_one_run(self):
        for seed in SEEDS:
            rng = random.Random(seed)
            samples = random_samples(rng)
            choice, is_new = random_selection(rng, True, "--base-time")
            base_choice, is_old = random_selection(rng, True, "--base-time")
            self.assert_comparison(rng, filter(is_new, samples), filter(is_old, samples), "--time", choice[1],
                                   *base_choice, self.write("p", perf_text(samples)))

    def test_two_runs_of_different_units(self):
        for seed in SEEDS:
            rng = random.Random(seed)
            new, old = random_samples(rng), random_samples(rng)
            choice, is_chosen = random_selection(rng, False)
            converted = [sample._replace(cost=sample.cost * 1000) for sample in old]
            self.assert_comparison(rng, filter(is_chosen, new), filter(is_chosen, converted), *choice,
                                   "--diff", self.write("old", pprof(old, "microseconds")),
                                   self.write("new", pprof(new)))
