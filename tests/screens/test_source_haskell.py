"""Source for GHC's late cost centres, most of which have no span."""
import re

from screens.test_source_choice import PROFILE
from screens.tmux import ScreenTest

NOWHERE = "<no location info>"
INDEX = """\
module Shop.Index where

data Sku = Sku Int
\tderiving (Eq, Ord)

revenue :: [Int] -> Int
revenue = foldl' (+) 0

checksum = go 0
  where go n = n
"""


def late_profile(*stack):
    """A chain of (label, module, span) under main, of which the last has all the cost."""
    rows = [("main", "Main", "app/Main.hs:2:1-4"), *stack]
    text = PROFILE[:PROFILE.index("COST CENTRE MODULE SRC                no.")]
    text += f"{'COST CENTRE':30}{'MODULE':12}{'SRC':30}no. entries  %time %alloc   %time %alloc  ticks     bytes\n\n"
    for depth, (label, module, span) in enumerate(rows):
        own = depth == len(stack)
        text += (f"{' ' * depth + label:30}{module:12}{span:30}{depth + 1} 1 {100.0 * own} {100.0 * own} "
                 f"100.0 100.0 {10 * own} {100 * own}\n")
    return text


class LateCostCentres(ScreenTest):
    def open(self, *stack, **environment):
        self.write("core/src/Shop/Index.hs", INDEX)
        self.write("app/Main.hs", "module Main where\nmain = run\n")
        self.start(self.write("p.prof", late_profile(*stack)).name, **environment)
        self.press("3", "g", "v")

    def underlined(self):
        styled = self.tmux("capture-pane", "-p", "-e").split("by function")[1]
        return re.findall(r"\x1b\[(?:\d+;)*4m(?:\x1b\[[\d;]*m)*([^\x1b\n]+)", styled)

    def test_a_piece_opens_at_the_definition_of_its_origin(self):
        self.open(("$wrevenue_go1", "Shop.Index", NOWHERE))
        self.assert_screen("source-origin")
        self.assertEqual(self.underlined(), ["revenue"])

    def test_a_librarys_code_opens_at_the_nearest_caller_with_a_source(self):
        """The `go` in checksum is another function of that name."""
        self.open(("revenue1", "Shop.Index", NOWHERE), ("insert", "Data.Map", "Data/Map.hs:5:1-9"),
                  ("$sgo8", "Shop.Index", NOWHERE), VISUAL="echo >edited")
        self.wait_for(r"\$sgo8 has no span; showing revenue, its nearest caller with a source(.|\n)*"
                      r"100.0 +0.0 +7\| revenue =")
        self.press("o")
        self.poll(lambda _: (self.folder / "edited").exists() and (self.folder / "edited").read_text())
        self.assertEqual((self.folder / "edited").read_text(), "+7 ./core/src/Shop/Index.hs\n")

    def test_a_module_that_cannot_be_found_gives_way_to_a_caller(self):
        self.open(("m5", "Elsewhere", NOWHERE))
        self.wait_for(r"app/Main.hs.*\n m5 has no span; showing main, its nearest caller(.|\n)*2\| main = run")

    def test_a_piece_of_an_instance_has_its_columns_after_a_tab(self):
        self.open(("$fOrdSku_$ccompare", "Shop.Index", "src/Shop/Index.hs:4:23-25"),
                  ("$fOrdSku_go1", "Shop.Index", NOWHERE))
        self.wait_for(r"showing the definition of \$fOrdSku(.|\n)*100.0 +100.0 +4\| +deriving")
        self.assertEqual(self.underlined(), ["Ord"])
