"""Java Flight Recorder. The values are what `jfr print --json` gives for a run of tests/data/other/Larder.java."""
import struct

from support import DATA, TestCase, report

RECORDING = (DATA / "jfr" / "larder.jfr").read_bytes()
TOTALS = {"samples": 99, "alloc": 19009264, "blocked": 1379145988}


def totals(contents, *args):
    return {metric["name"]: metric["total"] for metric in report("info", *args, stdin=contents)["metrics"]}


def total(*args):
    return report("flat", "--strict", *args, stdin=RECORDING)["total"]


class Jfr(TestCase):
    def test_totals(self):
        self.assertEqual(totals(RECORDING, "--strict"), TOTALS)

    def test_only_overloads_show_their_parameters(self):
        costs = report("tree", "--focus", "Larder.enter", stdin=RECORDING).costs()
        outer = "pantry.Larder.enter > pantry.Larder.weigh(java.lang.String[])"
        self.assertEqual(costs, {"pantry.Larder.enter": (0, 99), outer: (0, 99),
                                 outer + " > pantry.Larder.weigh(int)": (99, 99)})

    def test_a_lambda_is_grouped_by_its_origin(self):
        found = report("flat", "--group", "origin", stdin=RECORDING)
        self.assertEqual(found.row("pantry.Larder$$Lambda.run")["total"], 57)

    def test_threads_and_classes(self):
        self.assertEqual(total("--thread", "^cook 1$"), 57)
        self.assertEqual(total("--thread", "^main$", "--metric", "blocked"), 795376673)
        self.assertEqual(total("--label", r"class=^byte\[\]$", "--metric", "alloc"), 19009216)

    def test_lines(self):
        rows = report("lines", stdin=RECORDING)["rows"]
        self.assertEqual({row["location"]: row["self"] for row in rows if row["self"]},
                         {"pantry/Larder.java:10": 96, "pantry/Larder.java:9": 3})

    def test_times(self):
        early, late = total("--time", "..700ms"), total("--time", "700ms..")
        self.assertEqual(early + late, 99)
        self.assertGreater(min(early, late), 10)

    def test_each_chunk_has_its_own_clock(self):
        faster = RECORDING[:56] + struct.pack(">q", 500_000_000) + RECORDING[64:]
        self.assertEqual(totals(RECORDING + faster, "--strict"),
                         {"samples": 198, "alloc": 2 * TOTALS["alloc"], "blocked": 3 * TOTALS["blocked"]})

    def test_a_cut_off_chunk(self):
        for length in (30, 5000):
            found = report("flat", stdin=RECORDING + RECORDING[:length])
            self.assertEqual((found["total"], found["exact"]), (99, False))

        found = report("flat", stdin=RECORDING[:-20])
        self.assertIn("cut off", found.messages)
        self.assertTrue(0 < found["total"] <= 99)
        self.assert_refused("before its first metadata", stdin=RECORDING[:5000])

    def test_the_format_of_old_oracle_releases(self):
        self.assert_refused("version 0", stdin=b"FLR\0\0\0\0\x09" + RECORDING[8:])
