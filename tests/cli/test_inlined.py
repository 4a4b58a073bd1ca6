"""A function that is inlined in one place and called in another."""
import json

from support import TestCase, report, run


def profile(inlined_cost=4, called_cost=8):
    mix = {"name": "mix", "module": "app", "location": "a.h:3"}
    frames = [{"name": "main"}, {**mix, "inlined": True}, mix, {"name": "log"}]
    samples = {"type": "sampled", "name": "p", "unit": "none", "startValue": 0, "endValue": 1,
               "samples": [[0], [0, 1, 3], [0, 1], [0, 2]], "weights": [1, 2, inlined_cost, called_cost]}
    return json.dumps({"$schema": "https://www.speedscope.app/file-format-schema.json",
                       "shared": {"frames": frames}, "profiles": [samples]}).encode()


def mixes(found, key="self"):
    return {row["inlined"]: row[key] for row in found["rows"] if row["name"] == "mix"}


class Inlined(TestCase):
    def test_each_has_a_row_and_one_is_marked(self):
        self.assertEqual(mixes(report("flat", stdin=profile())), {True: 4, False: 8})
        text = run("--report", "flat", stdin=profile()).stdout.decode()
        self.assertRegex(text, r"8 +mix  a.h:3\n.*6 +mix \(inlined\)")

    def test_folding_keeps_the_called_one(self):
        self.assertEqual(report("tree", "--fold-inlined", stdin=profile()).costs(),
                         {"main": (5, 15), "main > log": (2, 2), "main > mix": (8, 8)})

    def test_a_selector_tells_them_apart(self):
        for selector, total in (("mix #inlined", 6), ("mix #called", 8), ("mix", 14)):
            self.assertEqual(report("flat", "--focus", f"fn:{selector}", stdin=profile())["total"], total)

    def test_a_comparison_pairs_like_with_like(self):
        found = report("flat", "--diff", self.write("old", profile(40, 80)), self.write("new", profile()))
        self.assertEqual((mixes(found), mixes(found, "base_self")), ({True: 4, False: 8}, {True: 40, False: 80}))

    def test_exports_keep_the_mark(self):
        for form in ("pprof", "speedscope"):
            exported = run("--export", "-", "--to", form, stdin=profile()).stdout
            self.assertEqual(mixes(report("flat", stdin=exported)), {True: 4, False: 8})
