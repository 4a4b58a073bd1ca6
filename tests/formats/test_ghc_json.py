"""GHC's JSON reports, valid or as the runtime really writes them."""
import json
import random

from formats.ghc_reports import METRICS, Node, json_report, random_tree, view
from support import DATA, TestCase, report, run

SAMPLES = DATA / "ghc-json"
TREE = Node("main", 1, 2**53 + 1, 1, [Node("parse", 20, 16, 5, [Node("token", 30, 24, 70)]),
                                      Node("print", 4, 12345, 1)])
REPORT = json_report(TREE)


class Reading(TestCase):
    def test_any_layout_and_key_order(self):
        root = random_tree(random.Random(5), 4000)
        for layout in ({}, {"sort_keys": True}, {"indent": 1}, {"separators": (",", ":")}):
            for metric in METRICS:
                self.assertEqual(view("tree", json_report(root, **layout), metric, "--strict").costs(),
                                 root.costs(metric))

    def test_the_tree_before_its_cost_centres(self):
        root = random_tree(random.Random(5), 4000)
        fields = reversed(json.loads(json_report(root)).items())
        self.assertEqual(view("tree", json.dumps(dict(fields)).encode()).costs(), root.costs("time"))

    def test_text_around_the_report(self):
        data = b'$ ./demo\n{"result": 1}\n' + REPORT + b"\n$ "
        self.assertEqual(view("tree", data, "alloc", "--strict").costs(), TREE.costs("alloc"))

    def test_depth(self):
        depth = 100000
        node = b'{"id": 1, "entries": 0, "alloc": 0, "ticks": 1, "children": ['
        data = (b'{"cost_centres": [{"id": 1, "label": "f", "module": "M"}], "profile": '
                + node * depth + b"]}" * depth + b"}")
        self.assertEqual(view("flat", data, "time", "--strict").costs(), {"M.f": (depth, depth)})

    def test_valid_escapes(self):
        root = Node('a", "module": "\\\n\té😀', 1, span="C:\\new\\tablé.hs:1:1")
        row = view("flat", json_report(root))["rows"][0]
        self.assertEqual((row["name"], row["location"]), ("M." + root.label, root.span))

    def test_raw_paths(self):
        for path in (r"C:\new\table.hs:1:1", r"\\host\share\A.hs:1:1", r"src\util\B.hs:1:1"):
            data = REPORT.replace(b"M.hs:1:1-9", path.encode())
            self.assertEqual(view("flat", data).row("M.main")["location"], path)

    def test_raw_labels(self):
        names = view("flat", SAMPLES / "quote-pj.prof", "alloc", "--strict").costs()
        self.assertLessEqual({'Main.say"hi"', "Main.tab\there", "Main.new\nline"}, set(names))

    def test_raw_arguments(self):
        data = (SAMPLES / "ghc82-args-pj.prof").read_bytes()
        self.assertEqual(report("info", "--strict", stdin=data)["command"],
                         'basic +RTS -pj -RTS say "hi" back\\slash two\nlines')
        for argument in (b"C:\\dir\\", b'["a"]', b"x" * 300000):
            info = report("info", "--strict", stdin=data.replace(b"two\nlines", argument))
            self.assertTrue(info["command"].endswith(argument.decode()))


class Damage(TestCase):
    def test_a_cut_anywhere(self):
        truth = TREE.costs("time")
        for length in range(REPORT.index(b'"children"'), len(REPORT), 7):
            tree = view("tree", REPORT[:length])
            self.assertRegex(tree.messages, r"byte \d+: the JSON is cut off")
            for path, (own, _) in tree.costs().items():
                self.assertIn(own, (0, truth[path][0]))

    def test_a_cut_before_the_tree(self):
        self.assert_refused("cut off before the call tree", "--report", "flat", stdin=REPORT[:300])

    def test_wrong_totals(self):
        flat = view("flat", REPORT.replace(b'"total_ticks": 55', b'"total_ticks": 60'))
        self.assertIn("5 ticks less than the header's 60", flat.messages)

    def test_an_undefined_cost_centre(self):
        flat = view("flat", REPORT.replace(b'{"id": 3, "entries"', b'{"id": 99, "entries"'))
        self.assertEqual(flat.row("(cost centre 99)")["self"], 30)
        self.assertIn("missing", flat.messages)

    def test_nodes_after_the_end_of_the_root(self):
        node = b'{"id": 1, "entries": 0, "alloc": 0, "ticks": 1, "children": ['
        data = (b'{"cost_centres": [{"id": 1, "label": "f", "module": "M"}], "profile": '
                + node * 3 + b"]}" * 3 + b"," + node + b"]}}")
        flat = view("flat", data)
        self.assertEqual(flat["total"], 3)
        self.assertIn("malformed", flat.messages)

    def test_a_negative_cost(self):
        flat = view("flat", REPORT.replace(b'"ticks": 4', b'"ticks": -4'))
        self.assertEqual(flat["total"], 51)
        self.assertIn("malformed", flat.messages)

    def test_other_json_is_not_claimed(self):
        result = run("--report", "flat", stdin=b'{"program": "x", "arguments": [], "profile": 1}')
        self.assertIn(b"not a profile", result.stderr)
