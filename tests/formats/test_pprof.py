"""pprof profiles: reading, damage, export, and the legacy forms that are refused."""
import gzip
import random
import shutil
import struct
import subprocess
import unittest
from collections import Counter

from support import DATA, TestCase, report, run

EVERYTHING = ("--limit", 0, "--min", 0)
SAMPLES = DATA / "pprof"


def varint(value):
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


class Profile:
    """Builds a file, with its strings last as Go writes them."""

    def __init__(self, *types):
        self.strings, self.fields = [""], []
        for name, unit in types or [("samples", "count")]:
            self.add(1, name, unit)

    def index(self, value):
        if not isinstance(value, str):
            return value
        if value not in self.strings:
            self.strings.append(value)
        return self.strings.index(value)

    def set(self, number, value):
        self.fields.append(field(number, self.index(value)))

    def add(self, number, *values):
        """A message whose fields count from 1."""
        self.set(number, b"".join(field(i + 1, self.index(v)) for i, v in enumerate(values)))

    def location(self, key, *functions, mapping=0, address=0):
        self.set(4, field(1, key) + field(2, mapping) + field(3, address) +
                 b"".join(field(4, field(1, function) + field(2, 7)) for function in functions))

    def functions(self, *names):
        for key, name in enumerate(names, 1):
            self.add(5, key, name)
            self.location(key, key)

    def sample(self, locations, *values, packed=True):
        self.set(2, b"".join(field(number, b"".join(map(varint, items))) if packed
                             else b"".join(field(number, item) for item in items)
                             for number, items in ((1, locations), (2, values))))

    def encode(self):
        return b"".join(self.fields + [field(6, string.encode()) for string in self.strings])

    def report(self, name, *args):
        return report(name, *EVERYTHING, *args, stdin=self.encode())


class Reading(TestCase):
    def test_go_profiles(self):
        """The figures are those of go tool pprof -top."""
        cpu = report("flat", *EVERYTHING, "--strict", SAMPLES / "go-cpu.pb")
        self.assertEqual((cpu["metric"], cpu["total"]), ("cpu", 970000000))
        self.assertEqual(cpu.costs()["main.mix"], (270000000, 270000000))
        allocs = report("flat", SAMPLES / "go-allocs.pb.gz")
        self.assertEqual((allocs["metric"], allocs["total"]), ("alloc_space", 212252492))

    def test_appended_profiles_are_refused(self):
        undated = Profile()
        undated.functions("main")
        undated.sample([1], 5)
        for data in (SAMPLES / "go-allocs.pb.gz").read_bytes(), undated.encode():
            self.assert_refused("several pprof profiles", stdin=data + data)
        self.assertEqual(report("flat", "--strict", stdin=undated.encode() + field(6, b""))["total"], 5)

    def test_default_type(self):
        profile = Profile(("a", "count"), ("b", "ms"), ("a", "bytes"))
        profile.sample([], 1, 2, 3)
        self.assertEqual([profile.report("flat")[key] for key in ("metric", "total")], ["a_2", 3])
        profile.set(14, "b")
        self.assertEqual([profile.report("flat")[key] for key in ("unit", "total")],
                         ["milliseconds", 2])

    def test_names_modules_and_locations(self):
        profile = Profile()
        profile.add(3, 9, 0x1000, 0x9000, 0x200, "/usr/lib/libc.so.6")
        profile.add(5, 1, "example.com/a/b.(*T[x.org/y.Z]).Run", 0, "/src/b.go", 12)
        profile.add(5, 2, 0, "_Z5alphav", "a.cc")
        profile.location(1, 1, 2, mapping=9)
        profile.location(2, mapping=9, address=0x1034)
        profile.sample([1, 2], 5)
        self.assertEqual(
            [(row["name"], row["module"], row.get("location") or "")
             for row in profile.report("tree", "--strict")["rows"]],
            [("libc.so.6+0x234", "libc.so.6", ""), ("alpha()", "libc.so.6", "a.cc"),
             ("example.com/a/b.(*T[x.org/y.Z]).Run", "example.com/a/b", "/src/b.go:12")])

    def test_drop_and_keep_frames(self):
        profile = Profile()
        profile.functions("main", "tc_malloc(int)", "inner", "tc_kept")
        profile.sample([3, 2, 4, 1, 2], 5)
        profile.set(7, "tc_.*|mai")
        profile.set(8, "tc_kept")
        self.assertEqual([row["name"] for row in profile.report("tree")["rows"]],
                         ["tc_malloc(int)", "main", "tc_kept"])

    def test_against_a_naive_reader(self):
        for seed in range(8):
            rng, profile = random.Random(seed), Profile()
            keys = [rng.randrange(1, 1 << 64) for _ in range(10)] + [1, 2]
            inlined = {key: rng.choices(keys, k=rng.randint(1, 3)) for key in keys}
            own, total = Counter(), Counter()
            for key in keys:
                profile.add(5, key, f"f{key}")
                profile.location(key, *inlined[key])
            for _ in range(300):
                stack, value = rng.choices(keys, k=rng.randint(1, 5)), rng.randint(-5, 1 << 40)
                profile.sample(stack, value, packed=rng.random() < 0.5)
                names = [f"f{function}" for key in stack for function in inlined[key]]
                own[names[0]] += value
                total.update(dict.fromkeys(names, value))
            rng.shuffle(profile.fields)
            self.assertEqual(profile.report("flat", "--strict").costs(),
                             {name: (own[name], total[name]) for name in total}, seed)


class Damage(TestCase):
    def test_bad_samples_and_references(self):
        profile = Profile()
        profile.functions("main")
        profile.sample([1], 1, 2)
        profile.sample([77, 1], 4)
        found = profile.report("flat")
        self.assertEqual(found.costs(), {"main": (0, 4), "[unknown]": (4, 4)})
        self.assertRegex(found.messages, r"byte \d+: skipped 1 sample(.|\n)*the file lacks")

    def test_no_cut_is_silent(self):
        whole = (SAMPLES / "go-cpu.pb").read_bytes()
        for end in range(40, len(whole) - 200, 97):
            self.assertNotEqual(run("--report", "info", stdin=whole[:end]).stderr, b"", end)

    def test_overflow(self):
        profile = Profile()
        profile.sample([], 1 << 62)
        profile.sample([], 1 << 62)
        self.assert_refused("overflow", stdin=profile.encode())

    def test_legacy_forms_are_named(self):
        for layout in ("<5Q", ">5Q", "<5I"):
            self.assert_refused("gperftools", stdin=struct.pack(layout, 0, 3, 0, 10000, 0))
        self.assert_refused("debug=1", stdin=b"heap profile: 2: 64 [7: 900] @ heap/8192\n")


ESTIMATE = (b'# proftui metric {"name": "time", "unit": "ticks", "nanoseconds": 250000, '
            b'"decimals": 2, "estimated": "totals", "reason": "Apportioned."}\n'
            b"a;b 1.25\n 2\na;c -3\n")


class Export(TestCase):
    def export(self, *args):
        path = self.folder / "out.pb.gz"
        self.assertEqual(run("--force", "--export", path, *args).returncode, 0)
        return path

    def test_everything_comes_back(self):
        sources = [*SAMPLES.iterdir(), DATA / "perf-script" / "shop.txt",
                   self.write("estimate.folded", ESTIMATE)]
        for source in sources:
            path = self.export(source)
            metrics = report("info", source)["metrics"]
            self.assertEqual(report("info", "--strict", path)["metrics"], metrics)
            for metric in metrics:
                with self.subTest(source=source.name, metric=metric["name"]):
                    before, after = (report("tree", *EVERYTHING, "--metric", metric["name"], file)
                                     for file in (source, path))
                    self.assertEqual((after["exact"], after["total"]),
                                     (before["exact"], before["total"]))
                    self.assertCountEqual([row for row in after["rows"] if row["total"]],
                                          [row for row in before["rows"] if row["total"]])

    def test_a_comparison_comes_back_with_both_sides(self):
        old, new = self.write("old", "main;a 5\nmain;gone 2\n 1\n"), self.write("new", "main;a 50\nmain;new 3\n")
        found = report("tree", "--strict", self.export("--diff", old, new))
        self.assertEqual((found["base_total"], found["total"]), (8, 53))
        self.assertEqual({row["name"]: (row["base_total"], row["total"]) for row in found["rows"]},
                         {"main": (7, 53), "a": (5, 50), "gone": (2, 0), "new": (0, 3)})

    def test_cost_centres_keep_their_spans_and_counts(self):
        found = report("flat", "--metric", "entries", "--focus", "cc:Table.lookup",
                       self.export(SAMPLES / "exported.pb"))
        self.assertRegex(found.row("Table.lookup")["location"], r"Table\.hs:\(?\d+[:,]\d+")

    def test_the_chosen_metric_and_subtree(self):
        path = self.export("--metric", "samples", "--focus", r"^main\.fib$", SAMPLES / "go-cpu.pb")
        self.assertIn(b"main.fib", gzip.decompress(path.read_bytes()))
        self.assertEqual([report("flat", path)[key] for key in ("metric", "total")],
                         ["samples", 37])

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_go_reads_it(self):
        top = subprocess.run(["go", "tool", "pprof", "-top", self.export(SAMPLES / "go-cpu.pb")],
                             capture_output=True, text=True, timeout=300, check=False)
        if "no such tool" in top.stderr:
            self.skipTest("this Go has no pprof")
        self.assertRegex(top.stdout, r"370ms +38\.14% .* main\.fib\n")

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_go_compares_it_with_the_original(self):
        cpu, heap = SAMPLES / "go-cpu.pb", SAMPLES / "go-allocs.pb.gz"
        for base, args, share in ((cpu, [], "0"), (heap, [], "0"), (cpu, ["--hide", "fib"], "0"), (cpu, [cpu], "100")):
            with self.subTest(base=base.name, args=args):
                top = subprocess.run(["go", "tool", "pprof", "-top", "-diff_base", base, self.export(base, *args)],
                                     capture_output=True, text=True, timeout=300, check=False)
                if "no such tool" in top.stderr:
                    self.skipTest("this Go has no pprof")
                self.assertEqual(top.returncode, 0, top.stderr)
                self.assertRegex(top.stdout, rf"accounting for \S+, {share}% of")
