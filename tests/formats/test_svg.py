"""The SVG flame graph."""
from xml.etree import ElementTree

from support import TestCase, run

SVG = "{http://www.w3.org/2000/svg}"


class FlameGraph(TestCase):
    def draw(self, folded, *args):
        path = self.folder / "out.svg"
        self.assertEqual(run("--force", "--export", path, *args, stdin=folded).returncode, 0)
        return ElementTree.parse(path).getroot()

    def boxes(self, picture):
        """{name: (x, y, width, the rest of the tooltip)}"""
        boxes = {}
        for group in picture.iter(SVG + "g"):
            name, rest = group.find(SVG + "title").text.split("\n", 1)
            rect = group.find(SVG + "rect")
            boxes[name] = (*(float(rect.get(key)) for key in ("x", "y", "width")), rest)
        return boxes

    def test_geometry_and_tooltips(self):
        boxes = self.boxes(self.draw(b"main;b 30000\nmain;a 10000\nmain 40000\nmain;dust 1\n"))
        self.assertEqual(set(boxes), {"all", "main", "a", "b"})
        left, top, width, _ = boxes["main"]
        self.assertAlmostEqual(boxes["b"][0], left + width / 8, delta=1)
        self.assertAlmostEqual(boxes["b"][2], width * 3 / 8, delta=1)
        self.assertLess(boxes["b"][1], top)
        self.assertEqual(boxes["main"][3], "total 80.0k (100.0%)\nself 40.0k (50.0%)")

    def test_names_stay_text(self):
        picture = self.draw(b'main;<script>&"x"]]>\x1b\xff 3\n')
        self.assertIn('<script>&"x"]]>\\x1b\\xff', self.boxes(picture))
        self.assertEqual({element.tag[len(SVG):] for element in picture.iter()},
                         {"svg", "style", "rect", "text", "g", "title"})

    def test_estimates_are_labelled(self):
        picture = self.draw(b'# proftui metric {"name": "n", "unit": "count", "estimated": "all", '
                            b'"reason": "Rounded <here>."}\na;b 3\n')
        self.assertIn("Rounded <here>.", "".join(picture.itertext()))
        self.assertIn("total ~3 ", self.boxes(picture)["b"][3])

    def test_negative_costs_and_a_subtree(self):
        boxes = self.boxes(self.draw(b"z 9\na;b -5\na;c 5\n", "--subtree", "a"))
        self.assertEqual(boxes["b"][2], boxes["c"][2])
        self.assertIn("total -5 (-50.0%)", boxes["b"][3])

    def test_a_comparison_shows_the_difference(self):
        old = self.write("old", "main;grew 1000\nmain;gone 2000\nmain;same 1000\n")
        picture = self.draw(b"main;grew 3000\nmain;same 1000\n", "--diff", old)
        boxes = self.boxes(picture)
        self.assertAlmostEqual(boxes["grew"][2], boxes["main"][2] / 2, delta=1)
        self.assertAlmostEqual(boxes["gone"][2], boxes["main"][2] / 4, delta=1)
        self.assertRegex(boxes["grew"][3], r"total 1\S+ -> 3\S+ \(\+2\S+, 3.00x\)")
        fills = {group.find(SVG + "text").text: group.find(SVG + "rect").get("fill")[:7]
                 for group in picture.iter(SVG + "g")}
        self.assertEqual([fills["+grew"], fills["-gone"], fills["same"]], ["hsl(8,8", "hsl(205", "#d9d4cc"])

    def test_nothing_and_too_much(self):
        self.assertEqual(set(self.boxes(self.draw(b"a;b 0\n"))), {"all"})
        deep = self.draw(b"f;" * 5000 + b"g 1\n")
        self.assertEqual(len(deep.findall(SVG + "g")), 1001)
        self.assertIn("more than 1000 deep", "".join(deep.itertext()))
