"""The timeline, the flame chart, the pane of labels, and choosing a time from any view."""
import os

from property.test_samples import Sample, perf_text, pprof
from screens.tmux import ScreenTest
from support import DATA, ROOT

PIPELINE = ROOT / "examples" / "pipeline.eventlog.gz"
UTF8 = {"LC_ALL": "C.UTF-8"}


def stack(*functions):
    return tuple((function, 1) for function in functions)


def stalling_run(first_id=100, length=1000):
    """A sample in every 10 us. `app` runs a.g, but b.h from 400 to 600 us; `io` runs only in the first fifth."""
    samples = [Sample(time, f"app {first_id}", stack("a.f", "b.h" if 400 <= time < 600 else "a.g"), 10)
               for time in range(0, length, 10)]
    return perf_text(samples + [Sample(time, f"io {first_id + 1}", stack("c.k"), 5) for time in range(0, 200, 10)])


class Timeline(ScreenTest):
    def test_in_ascii(self):
        self.start(PIPELINE)
        self.press("6", "]")
        self.assert_screen("timeline")

    def test_in_utf8(self):
        self.start(PIPELINE, **UTF8)
        self.press("6", "]")
        self.assert_screen("timeline-utf8")

    def test_a_log_without_samples_leads_to_the_runtime(self):
        self.start(DATA / "other" / "pipeline.eventlog.gz")
        self.press("6", "]", "j")
        self.assert_screen("timeline-runtime")
        self.press("Enter")
        self.wait_for(r"\[7 Runtime\].*\n during: parallel")

    def test_every_phase_is_four_keys_away_and_can_be_undone(self):
        self.start(PIPELINE)
        self.press("6", "]", "]", "Enter")
        self.wait_for(r"262 ms.*\n\[1 Tree\].*\n during: locked$")
        self.press("u")
        self.wait_for(r"5.01 s.*\n.*\[6 Timeline")
        self.press("g", "[", "Enter")
        self.wait_for(r"674 ms.*\n\[1 Tree\].*\n during: flush$")

    def test_what_ran_in_a_typed_range_and_nowhere_else(self):
        self.start(PIPELINE)
        self.press("6", "@")
        self.type("2.04s..2.4s\r")
        self.wait_for(r"time: 2.04 s\.\.2.40 s$(.|\n)*271 ms +39.5 +99.6  rescore")

    def test_a_marked_range_is_rounded_in_the_heading_and_exact_in_the_command_line(self):
        self.start(self.write("p", stalling_run()).name, size=(80, 50))
        self.press("6", "J", "J", "J", "Space", "J", "Enter")
        self.wait_for(r"^ time: 432 us\.\.594 us$(.|\n)*100.0 +160 .*b\.h")
        self.press(":")
        self.type("time 400123ns..599877ns\r")
        self.press("i")
        self.wait_for(r"^ time: 400 us\.\.600 us$(.|\n)*--time 400123ns\.\.599877ns")

    def test_threads_that_do_not_fit_are_summed(self):
        samples = [Sample(time, f"w {cost}", stack("a.f"), cost) for cost in range(1, 41) for time in (0, 500, 999)]
        self.start(self.write("p", perf_text(samples)))
        self.press("6", "Space", "G")
        self.wait_for(r"^>w 40 .* 120\n w 39 .* 117\n(.|\n)*^ w 29 .* 87\n \(28 more\) .* 1.22k$")
        self.press(*["j"] * 39)
        self.wait_for(r"^>w 1 .* 3\n \(28 more\) .* 2.23k$")

    def test_zooming_keeps_the_cursor_and_comes_back(self):
        self.start(self.write("p", stalling_run()))
        self.press("6", "J", "J", "J", "+", "+", "+")
        self.wait_for(r"^ 430\.1 us\.\.432\.4 us \(2.30 us\)")
        self.press("-", "-", "-", "-", "-")
        self.wait_for("0 s +200 us(.|\n)*The whole run is on show")

    def test_two_parts_of_a_run_are_compared_and_scaled(self):
        self.start(PIPELINE)
        self.press("6", "]", "b", "]", "Enter")
        self.wait_for(r"922 ms -> 262 ms.*\n.*\n against: parallel \| during: locked")
        self.press("S")
        self.wait_for(r"262 ms -> 262 ms")
        self.press("6", "[", "b")
        self.assertNotIn("against", self.wait_for("no longer the baseline"))

    def test_a_file_without_times_says_how_to_record_them(self):
        self.start(self.write("p", "a;b 1\na;c 2\n"))
        for key in "6@}+":
            self.press("j")
            self.wait_for(r"\? help")
            self.press(key)
            self.wait_for(r"does not say when(.|\n)*perf\s+record")


class WhenItRan(ScreenTest):
    def test_in_the_timeline_for_the_row_and_for_a_search(self):
        self.start(self.write("p", stalling_run()))
        self.press("6")
        self.wait_for(r"^ a\.g +[-=#]{20,} {10,}[-=#]{20,}")
        self.type("/b.h\rn")
        self.wait_for(r"^ /b\.h {30,}[-=#]{11,12} (.|\n)*^ 396 us\.\.414 us")

    def test_over_the_tree_where_there_is_room(self):
        self.start(self.write("p", stalling_run()), size=(80, 30))
        self.wait_for(r"^ when  \|[-=#]{24,26} {12,13}[-=#]{24,26}\| 990 us$")
        self.press("2", "j")
        self.wait_for(r"^ when  \| {24,26}[-=#]{12,13} {24,26}\|")
        self.resize(80, 24)
        self.wait_for(r"Timeline.*\n.*Function, callers")


class FlameChart(ScreenTest):
    def test_in_ascii(self):
        self.start(self.write("p", stalling_run()))
        self.press("6", "6", "J", "J", "J", "J")
        self.assert_screen("chart")

    def test_in_utf8_down_to_single_samples(self):
        self.start(PIPELINE, **UTF8)
        self.press("6", "]", "]", "Escape", "6", *["+"] * 7)
        self.assert_screen("chart-utf8")

    def test_enter_shows_the_time_of_a_frame_and_s_goes_to_the_next_thread(self):
        self.start(self.write("p", stalling_run()))
        self.press("6", "6", "J", "J", "J", "J", "Enter")
        self.wait_for(r"^ time: 400 us\.\.600 us$(.|\n)*100.0 +200 .*b\.h")
        self.press("6", "6", "s", "g")
        self.wait_for(r"^ io 101: .*\n>c\.k$(.|\n)*20 samples")

    def test_the_flame_graph_inverts(self):
        self.start(self.write("p", "main;parse;lex 5\nmain;draw;lex 3\nmain;draw 2\n"))
        self.press("4", "I")
        self.assert_screen("flame-inverted")
        self.press("I")
        self.wait_for(r"Width is weight *\n\|main")


class Labels(ScreenTest):
    def test_an_eventlog_has_threads_and_capabilities(self):
        self.start(PIPELINE, **UTF8)
        self.press("w", "j", "Space", "j", "Space", "G", "Space")
        self.assert_screen("labels-utf8")
        self.press("Enter")
        self.wait_for(r"^ threads: par-worker-2, par-worker-1 \| label: capability=1$")
        self.press("w", "g", "Enter")
        self.wait_for(r"^ label: capability=1$")

    def test_splitting_and_back(self):
        self.start(self.write("p", pprof([Sample(0, "io", stack("a.f"), 1), Sample(0, "work", stack("a.f"), 3)])))
        self.wait_for(r"\A.* labels \(w\)$")
        self.press("w", "s")
        self.wait_for(r"^ split by thread\n.*\n.*75.0 .* work .*\n.*25.0 .* io ")
        self.press("w", "s")
        self.assertNotIn("split", self.wait_for(r"100.0 .*a\.f"))

    def test_in_a_comparison_a_thread_goes_by_name(self):
        self.start("--diff", self.write("old", stalling_run(200, 500)), self.write("new", stalling_run()))
        self.press("w")
        self.wait_for_cursor(r"500 -> +1.00k +app$")
        self.press("Enter")
        self.wait_for(r"^ threads: app \*$(.|\n)* 500 +1.00k .*a\.f")


class Reloading(ScreenTest):
    def replace(self, text):
        os.replace(self.write("next", text), self.folder / "p")

    def test_a_thread_is_found_again_under_another_id(self):
        self.start(self.write("p", stalling_run()))
        self.press("w", "j", "Enter")
        self.wait_for(r"^ threads: io 101$")
        self.replace(stalling_run(300))
        self.press("R")
        self.wait_for(r"^ threads: io \*$(.|\n)* 100 .*c\.k(.|\n)*Reloaded")

    def test_a_range_stays_while_the_run_has_it(self):
        self.start("--time", "700us..", self.write("p", stalling_run()))
        self.press("6", "G")
        self.wait_for("What ran")
        self.replace(stalling_run(length=800))
        self.press("R")
        self.wait_for(r"100 cycles.*\n.*\[6 Timeline.*\n time: 700us\.\.$(.|\n)*Reloaded")
        self.replace(stalling_run(length=300))
        self.press("R")
        self.wait_for(r"400 cycles(.|\n)*without what this run lacks: time: 700us\.\.")


class Heap(ScreenTest):
    def test_a_span_ranks_the_bands_by_their_growth(self):
        self.start(DATA / "other" / "leak-hi.eventlog.gz")
        self.press("5", "}", "}")
        self.assert_screen("heap-span")
