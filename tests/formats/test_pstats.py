"""What Python's cProfile and profile dump."""
import marshal
import pstats
import subprocess
import sys

from support import TestCase, report

SCRIPT = """
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
constants = ..., 2j, 10**15 * 10**15, 1 in {1, 2}, sorted(range(9), key=fib)[1:3]
"""
MAIN, WORK = ("app.py", 1, "main"), ("/usr/lib/python3.11/json/decoder.py", 9, "größe")
STATS = {MAIN: (1, 2, 0.25, 1.0, {WORK: (1, 1, 0.125, 0.125)}),
         WORK: (1, 2**40, 0.75, 0.875, {MAIN: (2**40, 1, 0.75, 0.875)})}


def view(*args, name="flat", **options):
    return report(name, "--limit", 0, "--min", 0, *args, **options)


class PstatsTest(TestCase):
    def test_agrees_with_python(self):
        script = self.write("job.py", SCRIPT)
        for profiler in "cProfile", "profile":
            path = self.folder / profiler
            subprocess.run([sys.executable, "-m", profiler, "-o", path, script], check=True)
            profile = view("--strict", path)
            stats = pstats.Stats(str(path)).stats
            self.assertEqual(len(profile["rows"]), len(stats))
            for (_, _, name), (outermost, calls, own, total, _) in stats.items():
                row = profile.row(name if isinstance(name, str) else "<script>")
                self.assertEqual((row["calls"], row.get("recursive_calls", 0)), (calls, calls - outermost))
                self.assertAlmostEqual(row["self"], own * 1e9, delta=1)
                self.assertAlmostEqual(row["total"], max(total, own) * 1e9, delta=len(stats))
            self.assertEqual(profile["exact"], profiler == "cProfile")

    def test_every_version_of_the_encoding(self):
        for version in range(marshal.version + 1):
            profile = view("--strict", stdin=marshal.dumps(STATS, version))
            self.assertEqual(profile.costs(), {"main": (250_000_000, 10**9),
                                               "größe": (750_000_000, 875_000_000)})
            self.assertEqual(profile.row("größe")["calls"], 2**40)

    def test_the_sampling_profiler_counts_samples_and_no_calls(self):
        stats = {MAIN: (100, 1000, 0.1, 1.0, {}), WORK: (900, 900, 0.9, 0.9, {MAIN: 900}), ("__sampled__",): True}
        profile = view("--strict", stdin=marshal.dumps(stats))
        self.assertEqual(profile.costs(), {"main": (10**8, 10**9), "größe": (9 * 10**8, 9 * 10**8)})
        self.assertNotIn("calls", profile.row("main"))
        self.assertEqual(view("--metric", "samples", name="tree", stdin=marshal.dumps(stats)).costs(),
                         {"main": (100, 1000), "main > größe": (900, 900)})

    def test_the_root_may_have_callers(self):
        self.assertEqual(list(view(name="tree", stdin=marshal.dumps(STATS)).costs()),
                         ["main", "main > größe"])

    def test_modules_and_locations(self):
        modules = {"~": "builtins", "<frozen importlib._bootstrap>": "importlib", "src/shop/cart.py": "cart",
                   "src/shop/__init__.py": "shop", "/usr/lib/python3.11/re/_parser.py": "re",
                   "/venv/lib/python3.11/site-packages/numpy/core/a.py": "numpy",
                   "C:\\Python\\Lib\\random.py": "random", "<string>": "<string>"}
        stats = {(path, 0 if path == "~" else 7, "f"): (1, 1, 1.0, 1.0, {}) for path in modules}
        self.assertEqual({row["location"]: row["module"] for row in view(stdin=marshal.dumps(stats))["rows"]},
                         {"" if path == "~" else f"{path}:7": module for path, module in modules.items()})

    def test_damage(self):
        data = marshal.dumps(STATS)
        for damaged, message, total in (
                (data[:-9], "cut off: all but its first 1 functions", 250_000_000),
                (data + b"junk", "ignored 4 bytes", 10**9),
                (marshal.dumps({**STATS, ("x", 1, "y"): (1, 1, float("nan"), 0.0, {})}), "1 of 3", 10**9)):
            profile = view(stdin=damaged)
            self.assertIn(message, profile.messages)
            self.assertEqual(profile["total"], total)
        self.assert_refused("before its first function", stdin=data[:20])
        self.assert_refused("not a profile", stdin=marshal.dumps({(1, 2, 3): 4}))
