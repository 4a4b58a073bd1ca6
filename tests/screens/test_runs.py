"""A comparison of several runs, on the screen."""
from screens.tmux import ScreenTest


class Runs(ScreenTest):
    def start_runs(self):
        runs = {"old1": (300, 90), "old2": (310, 140), "old3": (305, 100), "new1": (400, 130), "new2": (404, 110)}
        for name, (parse, draw) in runs.items():
            self.write(name, f"main;parse {parse}\nmain;draw {draw}\nmain;init 20\n")
        self.start("old1", "old2", "old3", "--vs", "new1", "new2")

    def test_rows_have_their_noise(self):
        self.start_runs()
        self.press("3", "g")
        self.assert_screen("runs")

    def test_the_baseline_is_scaled_and_back(self):
        self.start_runs()
        self.press("3", "S")
        self.wait_for(r"542 -> 542 \(=\).*\n.*3 runs vs 2, scaled")
        self.press("S")
        self.wait_for(r"435 -> 542 .*\n.*3 runs vs 2\n")

    def test_a_new_order_goes_to_the_top(self):
        self.start_runs()
        self.press("3", "g", "I")
        self.wait_for(r"Function\n>.* init\n")
        self.press("G", "I")
        self.wait_for(r"Function\n>.* parse\n")
        self.press("G", "s")
        self.wait_for(r"Function\n>.* parse\n")

    def test_a_new_metric_goes_to_the_top(self):
        for name, first, second in (("old", "1 1", "1 1"), ("new", "9 2", "2 9")):
            self.write(name, f"events: Ir Dr\nfn=first\n1 {first}\nfn=second\n1 {second}\n")
        self.start("old", "--vs", "new")
        self.press("3", "g")
        self.wait_for(r"Function\n>.* first\n")
        self.press("=")
        self.wait_for(r"Function\n>.* second\n")
