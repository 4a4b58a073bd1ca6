"""Exports as GHC reports give back the same numbers."""
import json

from formats.ghc_reports import Node, json_report, text_report, view
from support import DATA, TestCase, report, run

LEDGER = DATA / "ghc-text" / "ledger.prof"


class Export(TestCase):
    def export(self, ending, *args):
        path = self.folder / f"export-{len(list(self.folder.iterdir()))}{ending}"
        result = run("--export", path, *args)
        self.assertEqual(result.returncode, 0, result.stderr)
        return path

    def assert_reloads(self, source, *args):
        before = report("info", *args, source)
        for ending in (".json", ".prof"):
            path = self.export(ending, *args, source)
            after = report("info", "--strict", path)
            for key in ("metrics", "metric", "exact", "tick_nanoseconds", "command", "date"):
                if key in before:
                    self.assertEqual(after.get(key), before[key], (ending, key))
            for metric in before["metrics"]:
                old = view("tree", source, metric["name"], *args)
                new = view("tree", path, metric["name"])
                self.assertEqual((new.costs(), new["exact"]), (old.costs(), old["exact"]))

    def test_whole_reports(self):
        for name in ("basic-p", "ghc82-wide-bigP", "ledger-fused", "ledger-nolabel", "zero-p"):
            with self.subTest(name):
                self.assert_reloads(DATA / "ghc-text" / f"{name}.prof")

    def test_subtree(self):
        self.assert_reloads(LEDGER, "--subtree", "MAIN.MAIN > Main.main > Parse.document")

    def test_several_top_rows_and_cost_above_them(self):
        self.assert_reloads(LEDGER, "--hide", "^MAIN")
        self.assert_reloads(LEDGER, "--hide", ".")

    def test_grouped_rows(self):
        self.assert_reloads(LEDGER, "--group", "module")
        self.assert_reloads(DATA / "ghc-text" / "ledger-fused.prof", "--group", "module")
        spaced = self.write("spaced.prof", text_report(Node("f", 1, span="My Dir/A b.hs:1:1")))
        self.assert_reloads(spaced, "--group", "file")

    def test_runs_of_different_intervals(self):
        root = Node("main", 3, 8, 1, [Node("f", 7, 8)])
        runs = [self.write(f"{interval}.prof", text_report(root, interval=interval))
                for interval in (1000, 250)]
        self.assert_reloads(*runs)
        written = json.loads(self.export(".json", *runs).read_text())
        self.assertIsInstance(written["tick_interval"], int)
        self.assertEqual(written["total_ticks"] * written["tick_interval"], 12500)

    def test_absent_metrics_stay_absent(self):
        written = json.loads(self.export(".json", LEDGER).read_text())
        del written["proftui"]["alloc"], written["proftui"]["entries"]
        source = self.write("time.json", json.dumps(written, sort_keys=True))
        self.assertEqual([m["name"] for m in report("info", source)["metrics"]], ["time"])
        self.assert_reloads(source)

    def test_what_the_totals_cover(self):
        with_collector = self.export(".prof", DATA / "ghc-json" / "ledger-json.prof")
        self.assertEqual(report("flat", "--diff", LEDGER, self.export(".json", LEDGER)).messages, "")
        self.assertIn("GC", report("flat", "--diff", LEDGER, with_collector).messages)

    def test_json_is_valid_and_in_ghcs_shape(self):
        source = self.write("odd.prof", json_report(Node('say "hi"\n\\', 2, 8, 1, [Node("f", 1)])))
        written = json.loads(self.export(".json", source).read_text())
        self.assertEqual([centre["label"] for centre in written["cost_centres"]],
                         ['say "hi"\n\\', "f"])
        self.assertEqual(written["profile"], json.loads(source.read_text())["profile"])

    def test_the_text_has_a_summary_and_percentages(self):
        def rows(path):
            fields = [line.split() for line in path.read_text().splitlines()[7:]]
            return sorted(row[:3] + row[4:] if len(row) == 11 else row for row in fields)

        self.assertEqual(rows(self.export(".prof", LEDGER)), rows(LEDGER))

    def test_other_metrics_are_refused(self):
        for name in ("out.json", "out.prof"):
            self.assert_refused("--to pprof", "--export", self.folder / name, stdin=b"a;b 3\n")
        self.assertEqual(list(self.folder.iterdir()), [])
