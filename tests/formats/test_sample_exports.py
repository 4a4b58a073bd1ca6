"""The exports that keep samples: speedscope's order and threads, and pprof's labels and lines."""
import json
import random
import shutil
import subprocess
import unittest

from formats.test_cpuprofile import flat_profile, frame
from formats.test_recorded import Located, lines, own_costs, shop
from formats.test_trace import whole
from support import DATA, TestCase, report, run

FILTERS = ([], ["--hide", "b"], ["--focus", "b"], ["--keep", "c"], ["--drop", "c"], ["--fold-recursion"],
           ["--subtree", "a"], ["--thread", "2"], ["--time", "2s..9s", "--hide", "a"], ["--split", "thread"])


def export(to, data, *args):
    result = run("--export", "-", "--to", to, *args, "-", stdin=data)
    assert (result.returncode, result.stderr) == (0, b""), (args, result.stderr)
    return result.stdout


def perf_text(samples):
    """Each sample is a time in seconds, a thread, a period, and (function, line) for each frame from the root."""
    return "".join(f"app {thread} {time}.000000: {period} cycles:\n" +
                   "".join(f"\t{line:x} {name} (/app)\n  {name}{line % 2}.c:{line}\n"
                           for name, line in stack[::-1]) + "\n"
                   for time, thread, period, stack in samples).encode()


def random_samples(seed):
    chance = random.Random(seed)
    samples = [(time, chance.choice((1, 2)), chance.randint(1, 99),
                [(chance.choice("abc"), chance.randint(1, 4)) for _ in range(chance.randint(1, 4))])
               for time in range(100, 160)]
    chance.shuffle(samples)
    return samples


def tree(data, *args):
    found = report("tree", "--limit", 0, "--min", 0, *args, stdin=data)
    return found["total"], {path: costs for path, costs in found.costs().items() if costs[1]}


def listed(written):
    """{profile: [(stack, weight)]}"""
    names = [each["name"] for each in written["shared"]["frames"]]
    return {profile["name"]: [([names[index] for index in stack], weight)
                              for stack, weight in zip(profile["samples"], profile["weights"])]
            for profile in written["profiles"]}


class Speedscope(TestCase):
    def test_each_thread_has_its_samples_in_order(self):
        samples = random_samples(1)
        for args, first, last, hidden in ([], 100, 160, ""), (["--time", "5s..30s", "--hide", "b"], 105, 130, "b"):
            written = json.loads(export("speedscope", perf_text(samples), *args))
            for thread in 1, 2:
                self.assertEqual(listed(written)[f"app {thread}"],
                                 [([name for name, _ in stack if name != hidden], period)
                                  for time, each, period, stack in sorted(samples)
                                  if each == thread and first <= time < last])
            self.assertEqual(written["profiles"][written["activeProfileIndex"]]["endValue"],
                             max(profile["endValue"] for profile in written["profiles"]))

    def test_times_and_threads_come_back_under_any_filter(self):
        data = perf_text(random_samples(2))
        for args in FILTERS:
            with self.subTest(args):
                written = export("speedscope", data, *args)
                for more in [], ["--time", "3s..8s"], ["--label", "thread=app 2"]:
                    self.assertEqual(tree(written, *more), tree(data, *args, *more))
                self.assertEqual(listed(json.loads(export("speedscope", written))), listed(json.loads(written)))

    def test_durations_are_clipped_and_stay_durations(self):
        data = json.dumps([whole("a", 0, 100), whole("b", 20, 60)]).encode()
        written = export("speedscope", data, "--time", "10us..50us")
        self.assertEqual(listed(json.loads(written)), {"1": [(["a"], 10000), (["a", "b"], 30000)]})
        self.assertEqual(own_costs(written, "--time", "15us..25us"), {"a": 5000, "b": 5000})

    def test_labels_come_back(self):
        written = export("speedscope", shop())
        self.assertEqual(own_costs(written, "--label", "tenant=acme"), {"work": 301})
        self.assertEqual(own_costs(export("pprof", written), "--label", "wait=^5 ms$"), {"work": 20})


class Pprof(TestCase):
    def test_labels_and_lines_come_back_under_any_filter(self):
        data = perf_text(random_samples(3))
        for args in FILTERS:
            with self.subTest(args):
                written = export("pprof", data, *args)
                for more in [], ["--label", "thread=app 2"]:
                    self.assertEqual(tree(written, *more), tree(data, *args, *more))
                    # A level that folding has made of several frames can keep only one's line.
                    keys = ["self"] if "--fold-recursion" in args else ["self", "total"]
                    after, before = (lines(*each, *more, stdin=file, keys=keys)
                                     for file, each in ((written, []), (data, args)))
                    self.assertEqual({line: costs for line, costs in after.items() if any(costs) and ".c:" in line},
                                     {line: costs for line, costs in before.items() if any(costs) and ".c:" in line})

    def test_lines_that_v8_has_added_up(self):
        profile = flat_profile(frame("f", "file:///a.js", 0, 0), frame("g"), timeDeltas=[0, 80])
        profile["nodes"][1]["positionTicks"] = [{"line": 3, "ticks": 3}, {"line": 1, "ticks": 1}]
        written = export("pprof", json.dumps(profile).encode())
        self.assertEqual(own_costs(written), {"f": 80000, "g": 20000})
        self.assertEqual([lines(stdin=written)[f"f /a.js:{line}"] for line in (1, 3)], [(20000, 20000), (60000, 60000)])

    def test_a_comparison_keeps_the_labels_and_lines_of_each_side(self):
        old = Located()
        old.labelled([21, 11], 7, tenant="acme")
        written = export("pprof", shop(), "--diff", self.write("old", old.encode()))
        self.assertEqual(lines("--label", "tenant=acme", stdin=written, keys=("base_total", "total")),
                         {"main m.c:10": (0, 1), "main m.c:11": (7, 300),
                          "work w.c:20": (0, 301), "work w.c:21": (7, 0)})

    def test_means_of_several_runs(self):
        runs = [self.write(f"run{number}", shop()) for number in range(3)]
        written = run("--export", "-", "--to", "pprof", *runs[:2], "--vs", *runs).stdout
        found = report("flat", "--strict", stdin=written)
        self.assertEqual((found["base_total"], found["total"]), (4321, 4321))

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_go_sees_labels_lines_and_differences(self):
        def pprof(*args):
            result = subprocess.run(["go", "tool", "pprof", *args],
                                    capture_output=True, text=True, timeout=300, check=False)
            if "no such tool" in result.stderr:
                self.skipTest("this Go has no pprof")
            return result.stdout

        path = self.write("out", export("pprof", shop()))
        self.assertRegex(pprof("-top", "-lines", "-tagfocus", "tenant=acme", path), r"\b301 .* work w\.c:20\n")
        self.assertRegex(pprof("-top", "-nodefraction", "0", "-tagfocus", "wait=4ms:6ms", path), r"\b20 .* work\n")

        cpu = DATA / "pprof" / "go-cpu.pb"
        path = self.write("out", export("pprof", export("pprof", cpu.read_bytes(), "--drop", "fib"), "--diff", cpu))
        self.assertRegex(pprof("-top", path), r"-370ms .* main\.fib\n")
