"""What release 0.1.0 exported opens whole. It wrote these files, and expected.json is what it read back."""
import json

from support import DATA, TestCase, report

EXPORTS = DATA / "other" / "exports-0.1.0"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text())
ROW_KEYS = ("depth", "name", "module", "location", "self", "total")


class OldExports(TestCase):
    def test_every_metric_and_row_comes_back(self):
        self.assertEqual({*EXPECTED, "expected.json"}, {path.name for path in EXPORTS.iterdir()})
        for name, metrics in EXPECTED.items():
            info = report("info", "--strict", EXPORTS / name)
            self.assertEqual([metric["name"] for metric in info["metrics"]], list(metrics), name)
            for metric, expected in metrics.items():
                with self.subTest(name, metric=metric):
                    tree = report("tree", "--metric", metric, EXPORTS / name)
                    tree["rows"] = sorted([row[key] for key in ROW_KEYS] for row in tree["rows"])
                    self.assertEqual({key: tree.get(key) for key in expected}, expected)
