"""The views of GHC's runtime."""
from screens.tmux import ScreenTest
from support import ROOT

PROFILED = ROOT / "examples" / "pipeline.eventlog.gz"


class Runtime(ScreenTest):
    def test_a_plain_log_opens_on_its_figures_and_pauses(self):
        self.start(self.copy("other/pipeline.eventlog.gz"))
        self.assert_screen("runtime")

    def test_enter_shows_a_pause_in_the_timeline(self):
        self.start(self.copy("other/pipeline.eventlog.gz"))
        self.press("Enter")
        self.wait_for(r"\[6 Timeline(.|\n)*\(179 ms\)")

    def test_a_lock_is_one_key_away(self):
        self.start(self.copy("other/pipeline.eventlog.gz"))
        self.press("8")
        self.wait_for(r"keep blocking on an MVar.*\n.*locked-worker-1\n +vRunning")
        self.press("s", "s", "s")
        self.wait_for(r"vSTM.*\n>.* 32.2 ms .* locked-feeder")

    def test_a_narrow_screen_keeps_the_names_and_the_sorted_column(self):
        self.start(self.copy("other/pipeline.eventlog.gz"), size=(60, 24))
        self.press("8")
        self.wait_for(r"vRunning +MVar +STM +Waits +Thread")
        self.press("s")
        self.wait_for(r"Running +vReady +MVar +Thread")
        self.resize(40, 12)
        self.wait_for(r"vReady +Thread\n> .* main$")

    def test_a_plain_log_is_not_said_to_lack_threads(self):
        self.start(self.copy("other/pipeline.eventlog.gz"))
        self.press("w")
        self.wait_for("8 lists its threads")

    def test_it_says_which_of_the_filters_apply(self):
        self.start("--during", "locked", "--no-runtime", PROFILED)
        self.press("7")
        self.wait_for(r"during: locked.*\(here only the time\)(.|\n)*Elapsed +0.147 s")

    def test_the_heap_follows_both_times_of_a_comparison(self):
        self.start("--base-during", "warm", "--during", "serve", self.copy("other/leak-hi.eventlog.gz"))
        self.press("5")
        self.wait_for(r"\[5 Heap\].*\n against: warm \| during: serve\n")

    def test_spans_and_label_keys_complete(self):
        self.start(PROFILED)
        self.type(":during par\t\r")
        self.wait_for("during: parallel")
        self.type(":label cap\t1\r")
        self.wait_for("capability=1")

    def test_the_heap_chart_has_the_size_of_the_heap(self):
        self.start(self.copy("other/leak-hi.eventlog.gz"))
        self.assert_screen("heap-info-tables")

    def test_ticky_counters_open_flat(self):
        self.start(self.copy("ghc-eventlog/ticky.eventlog"))
        self.wait_for(r"\[3 Flat\]")
        self.wait_for_cursor("72.5 .* go3")
