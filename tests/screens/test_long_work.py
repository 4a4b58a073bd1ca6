"""Work that takes long: what it leaves out, and what a cancel leaves behind."""
from cli.test_awkward_shapes import recursion
from screens.tmux import ScreenTest


class LongWork(ScreenTest):
    def test_the_end_of_a_cut_inverted_tree_says_so(self):
        self.write("deep.cpuprofile", recursion(7000, range(1, 7001)))
        self.start("deep.cpuprofile")
        self.type("2H")
        self.wait_for("callers cut, r folds recursion")

    def test_control_c_cancels_and_does_not_quit(self):
        # Each sample is written with its whole stack, which here makes over a billion frames.
        self.write("deep.cpuprofile", recursion(50_000, range(1, 50_001)))
        self.start("deep.cpuprofile")
        self.type("g")
        self.wait_for_cursor("main")
        before = self.screen().splitlines()[:20]

        self.press("x", "C-u")
        self.type("deep.pb.gz")
        self.press("Enter")
        self.wait_for("Esc cancels")
        self.press("C-c")
        self.wait_for("Cancelled")
        self.assertEqual(self.screen().splitlines()[:20], before)
        self.assertEqual([path.name for path in self.folder.glob("*pb*")], [])

    def test_a_pane_that_is_cancelled_over_another_shows_no_partial_figures(self):
        # Each sample has a process and a thread of its own, so it is the labels that take the time.
        samples = (f"app {pid}/{pid} 1.0: 1 cycles: 5c14 work+0x10 (/bin/app)\n" for pid in range(1, 800_001))
        self.write("threads.txt", "".join(samples))
        self.start("threads.txt")
        self.type("c")
        self.wait_for("Callees")

        self.press("w", "Escape")
        self.assertNotIn("Threads and labels", self.wait_for("Cancelled"))
