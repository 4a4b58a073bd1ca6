"""Reading and writing speedscope JSON."""
import json
import random

from support import DATA, TestCase, report, run

SAMPLES = DATA / "speedscope"
FRAMES = [{"name": name} for name in "abc"]


def sampled(samples, weights, unit="none", name="one"):
    return {"type": "sampled", "name": name, "unit": unit, "samples": samples, "weights": weights}


def evented(*events, unit="none"):
    return {"type": "evented", "unit": unit,
            "events": [{"at": at, "frame": frame, "type": kind} for kind, frame, at in events]}


def encode(*profiles, frames=FRAMES, **keys):
    return json.dumps({"profiles": profiles, "shared": {"frames": frames}, **keys}).encode()


def tree(data, *args):
    return report("tree", "--min", 0, "--limit", 0, *args, stdin=data)


class Reading(TestCase):
    def test_lines_of_one_function_are_merged(self):
        flat = report("flat", SAMPLES / "pyspy.speedscope.json")
        self.assertEqual((flat["total"], flat.row("fib")["total"], flat.messages),
                         (1040000000, 215000000, ""))

    def test_namesakes_defined_on_different_lines_are_not(self):
        frames = [{"name": "f", "file": "src/a.js", "line": n, "col": 2} for n in (1, 5)]
        rows = tree(encode(sampled([[0], [1]], [2, 1]), frames=frames))["rows"]
        self.assertEqual([(row["location"], row["module"]) for row in rows],
                         [("src/a.js:1:2", "a.js"), ("src/a.js:5:2", "a.js")])

    def test_different_measures_of_one_unit_are_not_added(self):
        for pattern, cpu, wall in (("{} time profile for 1:{}", "cpu_time", "wall_time"),
                                   ("thread {1} ({0})", "cpu", "wall")):
            data = encode(*(sampled([[0]], [weight], "nanoseconds", pattern.format(measure, thread))
                            for measure, thread, weight in (("CPU", 1, 1), ("Wall", 1, 20), ("CPU", 2, 300))))
            self.assertEqual([tree(data, "--metric", name)["total"] for name in (cpu, wall)], [301, 20])

    def test_threads_with_names_like_measures_are_added(self):
        for names in ("cpu-worker", "wall-painter"), ("main", "cpu"), ("CPU profile for 1", "CPU profile for 2"):
            self.assertEqual(tree(encode(*(sampled([[0]], [2], name=name) for name in names)))["total"], 4)

    def test_real_events(self):
        flat = report("flat", SAMPLES / "pyinstrument-evented.speedscope.json")
        self.assertEqual((flat["total"], flat.costs()["fib"], flat.messages),
                         (161872671, (90999886, 94999779), ""))

    def test_time_with_nothing_open_is_not_counted(self):
        costs = tree(encode(evented(("O", 0, 1), ("O", 1, 2), ("C", 1, 4), ("C", 0, 8),
                                    ("O", 0, 100), ("C", 0, 116))))
        self.assertEqual((costs["total"], costs.costs()), (23, {"a": (21, 23), "a > b": (2, 2)}))

    def test_numbers_are_exact(self):
        for weights, unit, total in [([0.1, 0.2], "none", 0.3), ([2**60, 1], "bytes", 2**60 + 1),
                                     ([1e-05, 2e3], "milliseconds", 2000000010),
                                     ([1e15, 1e-9], "none", 10**15)]:
            self.assertEqual(tree(encode(sampled([[0], [0]], weights, unit)))["total"], total)

    def test_units_make_metrics_and_profiles_make_threads(self):
        data = encode(sampled([[0]], [1], "seconds"), sampled([[1]], [2], "seconds", "two"),
                      sampled([[2]], [7], "bytes"), activeProfileIndex=2)
        info = report("info", stdin=data)
        self.assertEqual([(each["name"], each["total"]) for each in info["metrics"]],
                         [("time", 3 * 10**9), ("bytes", 7)])
        self.assertEqual(info["metric"], "bytes")
        self.assertEqual(tree(data, "--metric", "time", "--thread", "two")["total"], 2 * 10**9)

    def test_resaved(self):
        for path in SAMPLES.iterdir():
            text = json.dumps(json.loads(path.read_bytes()), indent=1, sort_keys=True)
            again = tree(b"$ cat x\r\n" + text.replace("\n", "\r\n").encode())
            self.assertEqual((again, again.messages), (tree(path.read_bytes()), ""))


class Damage(TestCase):
    def test_cut_weight_is_not_believed(self):
        data = json.dumps({"shared": {"frames": FRAMES},
                           "profiles": [sampled([[0], [1]], [5, 678])]}).encode()
        costs = tree(data[:data.index(b"78")])
        self.assertEqual(costs["total"], 5)
        self.assertRegex(costs.messages, "(?s)2 samples and 1 weights.*cut off")

    def test_missing_frame(self):
        costs = tree(encode(sampled([[0, 9]], [5])))
        self.assertEqual(costs.costs()["a > (frame 9)"], (5, 5))
        self.assertIn("not in the file", costs.messages)

    def test_disordered_events(self):
        costs = tree(encode(evented(("C", 0, 0), ("O", 0, 5), ("O", 1, 3), ("C", 1, 9))))
        self.assertEqual(costs["total"], 4)
        self.assertRegex(costs.messages, "(?s)2 events without a partner.*1 event earlier")

    def test_refusals(self):
        self.assert_refused("no profiles", stdin=encode())
        self.assert_refused("overflow", stdin=encode(sampled([[0]], [1e30])))
        self.assert_refused("32 metrics", stdin=encode(*(sampled([], [], f"u{n}") for n in range(33))))


class Writing(TestCase):
    def export(self, data, *args):
        path = self.folder / "out.speedscope.json"
        result = run("--force", "--export", path, *args, "-", stdin=data)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return path.read_bytes()

    def assert_reloads(self, data, *args):
        def seen(costs):
            rows = sorted(sorted(row.items()) for row in costs["rows"] if row["total"])
            return [costs[key] for key in ("metric", "unit", "total", "exact")], rows
        again = tree(self.export(data, *args))
        self.assertEqual((seen(again), again.messages), (seen(tree(data, *args)), ""))

    def test_real_profiles_reload(self):
        eventlog = (DATA / "ghc-eventlog" / "heap-hc.eventlog").read_bytes()
        self.assert_reloads(eventlog)
        self.assert_reloads(eventlog, "--metric", "live")
        self.assert_reloads(eventlog, "--hide", "MAIN|GC")
        self.assert_reloads(eventlog, "--subtree", "MAIN.MAIN > Main.CAF")
        self.assert_reloads((DATA / "cpuprofile" / "node.cpuprofile").read_bytes(),
                            "--metric", "samples")

    def test_random_profile_reloads(self):
        chance = random.Random(3)
        frames = [{"name": name} for name in ['"', "\\", "\x1b\n", "😀", "_Z1fv"]]
        samples = [chance.choices(range(5), k=chance.randrange(6)) for _ in range(500)]
        weights = [chance.randrange(1000) / 8 for _ in samples]
        self.assert_reloads(encode(sampled(samples, weights), frames=frames))

    def test_ticks_become_time(self):
        written = json.loads(self.export((DATA / "ghc-eventlog" / "heap-hc.eventlog").read_bytes()))
        profile, = written["profiles"]
        self.assertEqual(written["$schema"], "https://www.speedscope.app/file-format-schema.json")
        self.assertEqual((profile["unit"], profile["endValue"], sum(profile["weights"])),
                         ("nanoseconds", 322000000, 322000000))
        self.assertEqual(len(profile["samples"]), len(profile["weights"]))

    def test_estimates_stay_marked(self):
        note = '# proftui metric {"name": "time", "unit": "ticks", "estimated": "all"}'
        written = self.export(encode({**sampled([[0]], [5]), "proftui": note}))
        self.assertEqual(json.loads(written)["profiles"][0]["name"], "time (estimated)")
        self.assertFalse(tree(written)["exact"])

    def test_negative_costs_are_refused(self):
        self.assert_refused("negative", "--export", self.folder / "out.speedscope.json", "-",
                            stdin=encode(sampled([[0], [1]], [5, -1])))
