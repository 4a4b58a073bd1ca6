"""The line of tabs, and the tab that shows any table."""
from screens.tmux import ScreenTest
from support import ROOT


class TabLine(ScreenTest):
    def test_on_a_low_screen_names_give_way_to_the_mode(self):
        self.start(self.copy("ghc-heap/heap-hc.hp"))
        self.press("3")
        for width, line in ((64, r" 1 Tree  2 Inverted \[3 Flat\] 4 Flame  5 Heap"),
                            (63, r" 1 Tree 2 Inverted\[3 Flat\]4 Flame 5 Heap"),
                            (55, r" 1 Tree 2 Inve\[3 Flat\]4 Flame 5 Heap"),
                            (45, r" 1 2\[3 Flat\]4 Flam 5 Heap")):
            self.resize(width, 12)
            self.wait_for(f"^{line} +live, census 8/12$")

    def test_the_usual_share_is_left_out_before_a_name_is_cut(self):
        self.start(ROOT / "examples" / "pipeline.eventlog.gz")
        self.wait_for(r"^\[1 Tree\] 2 Inverted  3 Flat  4 Flame  6 Timeline\+  7 Runtime  8 Threads +time$")

    def test_a_long_mode_goes_down_beside_the_filters(self):
        heap = ROOT / "examples" / "pandoc-heap.eventlog.gz"
        self.start("--metric", "live", "--diff", heap, heap, "--hide", "render")
        self.wait_for(r"^\[1 Tree\] 2 Inverted  3 Flat  4 Flame  5 Heap .* Runtime.*\n"
                      r" hidden: render +live, census 34/36, 1 run vs 1$")

    def test_a_key_without_a_tab_says_so(self):
        self.start(self.copy("ghc-lifetimes/synthetic.life"))
        self.press("1")
        self.wait_for("This file has no costs by function")
        self.press("9")
        self.assertIn("[5 Lifetimes]", self.wait_for("There is no view 9"))


class Tables(ScreenTest):
    def test_s_goes_round_the_columns_and_the_cursor_keeps_its_row(self):
        self.start(self.copy("llvm-text/inline.proftext"))
        self.press("5", "g", "j")
        for heading in ("vMax", "vEntry", r"Function\^", "vTotal"):
            self.press("s")
            self.assertRegex(self.wait_for(heading), r"(?m)^>.* main$")
        self.press("I")
        self.assertRegex(self.wait_for(r"\^Total"), r"parse.*\n.*hash.*\n>.* main\n.*eval")

    def test_an_order_outlasts_a_census_but_not_the_start_of_a_comparison(self):
        self.start(self.copy("ghc-heap/heap-hc.hp"))
        self.press("s", "s", "[")
        self.assertIn("vMax", self.wait_for("census 7/12"))
        self.press("b", "]")
        self.assertIn("vChange", self.wait_for("census 8/12 against 7"))
