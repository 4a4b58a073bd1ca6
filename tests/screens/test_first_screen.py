"""What a tree shows when it opens, and the chains of frames that it folds to make room."""
from screens.tmux import ScreenTest
from support import ROOT

PANDOC = ROOT / "examples" / "pandoc.prof.gz"
# 1,000 in all. The chain a..e spends 1 + 2 + 3 itself, and 4 in `aside`.
CHAIN = "a 1\na;b 2\na;b;c;aside 4\na;b;c;d;e 3\na;b;c;d;e;hot 690\na;b;c;d;e;warm 300\n"
FOLDED = r"100.0 .* 0.6  - a > 3 more > e$"


class FirstScreen(ScreenTest):
    def test_the_main_parts_and_the_hot_spot_are_on_it_together(self):
        self.start(PANDOC)
        self.wait_for(r"83.0 .*readMarkdown(.|\n)*^> +64.5 .*many1TillChar(.|\n)*16.8 .*writeHtml5String")

    def test_it_follows_cost_that_ends_in_many_small_leaves(self):
        leaves = "".join(f"main;handle;validate;compile;step{i} 2\n" for i in range(30))
        self.start(self.write("p", leaves + "main;handle;audit;sum;block 7\nmain;other 3\n"))
        self.wait_for_cursor(r"85.7 .*- compile$")
        self.press("3")
        self.wait_for(r"Function.*\n> +10.0 .* block$")

    def test_where_the_whole_program_spreads_out_it_shows_the_parts(self):
        stacks = "".join(f"start;init;call;main;{part};{part}{i} {cost}\n"
                         for part, cost in (("sort", 4), ("copy", 3), ("sum", 3)) for i in range(5))
        self.start(self.write("p", stacks), size=(80, 20))
        self.wait_for(r"- start > 2 more > main\n> +40.0 .*- sort\n(.|\n)*- copy\n")

    def test_rows_that_made_way_are_listed_on_request(self):
        self.start(PANDOC)
        self.press("j", "j")
        self.wait_for_cursor(r"\(53 more under 1%\)")
        self.press("l")
        self.wait_for(r"^> +0.2 .*extensionEnabled(.|\n)*more under 0.1%")

    def test_undo_and_the_flame_graph_leave_it_as_it_was(self):
        self.start(PANDOC)
        self.press("Enter")
        self.wait_for("zoom: ")
        self.press("u", "4")
        self.wait_for("orderedListMarker")
        self.press("1")
        self.assert_screen("pandoc")


class Chains(ScreenTest):
    def start_folded(self):
        """The terminal is too low for every frame at first."""
        self.start(self.write("p", CHAIN), size=(80, 10))
        self.wait_for(FOLDED)
        self.resize(80, 24)

    def test_nothing_is_folded_where_there_is_room(self):
        self.start(self.write("p", CHAIN))
        self.wait_for(r"- a\n.*- b\n.*- c\n.*- d\n.*- e\n>.* hot\n")

    def test_a_chain_unfolds_and_folds_again(self):
        self.start_folded()
        self.press("k")
        self.wait_for(rf"^>.*{FOLDED}(.|\n)*z unfolds")
        self.press("z", "j", "j")
        self.wait_for(r"0.2 +- b\n> +99.7 .* - c\n(.|\n)*0.4 .* aside")
        self.press("z")
        self.wait_for_cursor(FOLDED)
        self.press("Z")
        self.wait_for(r"^>.* 0.1  - a\n.*- b\n")

    def test_closed_it_is_its_first_frame_and_it_opens_whole(self):
        self.start_folded()
        self.press("C")
        self.wait_for_cursor(r" 0.1  \+ a$")
        self.press("l")
        self.wait_for_cursor(FOLDED)
        self.press("l")
        self.wait_for(rf"{FOLDED}\n>.* hot$")

    def test_a_search_reaches_inside_and_cancelling_it_folds_the_chain_again(self):
        self.start_folded()
        for name in ("aside", "^d$"):
            self.type("/" + name)
            self.wait_for_cursor(f" {name.strip('^$')}$")
            self.press("Escape")
            self.wait_for(rf"{FOLDED}\n>.* hot$")

    def test_a_chain_does_not_hide_the_change_of_a_comparison(self):
        new = self.write("new", CHAIN.replace("a;b 2", "a;b 22"))
        self.start("--diff", self.write("old", CHAIN), new, size=(80, 10))
        self.wait_for_cursor(r"\+20.*- b$")
