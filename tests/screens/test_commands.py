"""The help, the ":" prompt, the choice of columns, and the keys that regroup a GHC profile."""
import json

from screens.test_names import NOWHERE, ghc_profile
from screens.tmux import ScreenTest
from support import DATA, ROOT, report

LEDGER = DATA / "ghc-text" / "ledger.prof"
STACKS = "main;parse;lex 50\nmain;parse 20\nmain;draw 30\n"
CACHES = ("events: Ir Dr Dw I1mr D1mr DLmr\nfn=main\n1 100 50 20 0 10 2\n"
          "fn=scan\n2 300 50 80 0 30 8\n")


def v8_profile(samples):
    """Each name is called by the root, and has its number of samples."""
    def node(number, name, children=()):
        frame = {"functionName": name, "url": "", "lineNumber": -1, "columnNumber": -1}
        return {"id": number, "callFrame": frame, "children": list(children)}

    calls = [node(number, name) for number, name in enumerate(samples, 2)]
    taken = [call["id"] for call, count in zip(calls, samples.values()) for _ in range(count)]
    return json.dumps({"nodes": [node(1, "(root)", (call["id"] for call in calls)), *calls], "startTime": 0,
                       "endTime": 10 * len(taken), "samples": taken, "timeDeltas": [0] + [10] * (len(taken) - 1)})


class Help(ScreenTest):
    def whole_help(self, *arguments):
        self.start(*arguments, size=(120, 160))
        self.press("?")
        return self.wait_for("Glossary")

    def test_it_starts_with_the_keys_of_the_view(self):
        self.start(DATA / "ghc-heap" / "heap-hc.hp")
        self.press("?")
        self.wait_for(r"\]-+\n In the Heap view\n(.+\n)+ \[ \] +previous and next census\n")

    def test_in_a_pane_it_starts_with_the_keys_of_that_and_gives_it_back(self):
        self.start(ROOT / "examples" / "pipeline.eventlog.gz")
        self.press("w", "Space", "?")
        self.wait_for(r"\]-+\n In the Threads pane\n(.+\n)+ s +give each value of this label a top row")
        self.press("q")
        self.wait_for(r"Threads and labels(.|\n)*^> \[x\].* main$")

    def test_it_leaves_out_what_the_profile_has_no_use_for(self):
        text = self.whole_help(self.write("p", STACKS))
        self.assertIn("fold recursion", text)
        for word in ("CAF", "census", "Cycle", "allocation", "runtime"):
            self.assertNotIn(word, text)

    def test_a_haskell_profile_gets_its_words(self):
        self.assertRegex(self.whole_help(LEDGER), r"show allocation(.|\n)*CAF +A constant")

    def test_a_search_narrows_it_and_finds_all(self):
        self.start(self.write("p", STACKS))
        self.type("?/constant APP")
        self.assertNotIn("next row", self.wait_for(r"CAF +A constant(.|\n)*1 entry"))
        self.press("Escape")
        self.wait_for("In the Tree view")


class ByName(ScreenTest):
    def test_an_action_runs_by_the_start_of_its_name(self):
        self.start(self.write("p", STACKS))
        self.type(":inv\r")
        self.wait_for(r"\[2 Inverted\]")

    def test_a_value_makes_it_the_option_and_u_undoes_it(self):
        self.start(self.write("p", STACKS))
        self.type(":hide\r")
        self.wait_for(r"hidden: lex\n(.|\n)*70.0 +parse")
        self.type("u:--drop='^pa'\r")
        self.assertNotIn("parse", self.wait_for(r"^ dropped: \^pa\n(.|\n)*30.0 .* main"))

    def test_names_and_values_complete(self):
        self.start(LEDGER)
        self.type(":metr\t al\t")
        self.wait_for(r"^ :metric alloc ")
        self.press("Enter")
        self.wait_for(r"alloc, % of all")
        self.type(":clipboard")
        self.wait_for(r"^ copy +copy the stack.*\(y\)\n :clipboard")

    def test_an_option_asks_for_the_value_that_it_lacks(self):
        self.start(LEDGER)
        self.type(":function\r")
        self.wait_for(r"^ :function +NAME")
        self.type("escape\r")
        self.wait_for_cursor("escape")

    def test_settings_change_and_files_are_written(self):
        self.start(self.write("p", STACKS))
        self.type("3:sort name\r:min 25\r:export all.folded\r")
        self.wait_for(r"draw\n.* lex\n(.|\n)*Wrote all.folded")
        self.assertEqual(report("tree", self.folder / "all.folded").costs(), report("tree", self.folder / "p").costs())

    def test_other_files_become_the_baseline(self):
        self.write("old1", "main;parse;lex 10\nmain;draw 30\n")
        self.write("old2", "main;parse;lex 20\nmain;draw 30\n")
        self.start(self.write("p", STACKS).name)
        self.type(":drop draw\r:diff old1\r")
        self.wait_for(r"40 -> 100(.|\n)*1 run vs 1\n dropped: draw(.|\n)* \+40\?? .* lex")
        self.type(":diff old*\r")
        self.wait_for(r"45.0 -> 100(.|\n)*2 runs vs 1")
        self.type(":diff absent\r")
        self.wait_for(r"45.0 -> 100(.|\n)*absent: No such file")
        self.type("ui")
        self.wait_for("proftui --diff old1 --diff old2 p")
        self.type("qD")
        self.wait_for("% of all")

    def test_a_baseline_that_does_not_fit_leaves_the_screen_as_it_was(self):
        self.start(DATA / "ghc-heap" / "heap-hc.hp")
        self.type(f":diff {self.write('p', STACKS).name}\r")
        self.wait_for(r"\[5 Heap\](.|\n)*the baseline has no")
        self.press("D")
        self.wait_for("There is nothing to compare with")

    def test_an_option_of_loading_reads_the_file_again(self):
        self.start(self.write("p", "Profile of build 7\n" + STACKS).name)
        self.wait_for(r"100 weight +1 warning")
        self.type(":input-format pprof\r")
        self.wait_for(r"100 weight(.|\n)*Not reloaded")
        self.type(":input-format folded\r")
        self.wait_for(r"107 weight$")

    def test_a_census_is_chosen(self):
        self.start(DATA / "ghc-heap" / "heap-hc.hp")
        self.type(":census 2\r")
        self.wait_for("census 2/")
        self.type(":census 999\r")
        self.wait_for("--census 999: this profile has")

    def test_what_cannot_be_done_is_explained(self):
        self.start(self.write("p", STACKS))
        for typed, answer in (("frobnicate", "Nothing is called frobnicate"), ("undo 3", "undo takes no value"),
                              ("format json", r"type: proftui\s+\S+\s+--metric\s+weight\s+--format\s+json"),
                              ("to svg", "Type :export FILE"), ("vs a", "Type :diff FILE"),
                              ("version", r"proftui \d"), ("min lots", "takes a percentage"),
                              ("metric x", "no metric 'x'"), ("group age", "takes module"),
                              ("columns x", "no column 'x'"), ("keep zzz", "Nothing matches zzz")):
            self.type(f":{typed}\r")
            self.wait_for(answer)


class Columns(ScreenTest):
    def test_misses_come_before_reads_and_empty_metrics_are_left_out(self):
        self.start(self.write("p", CACHES), size=(90, 24))
        self.wait_for(r"Total +D1mr +DLmr +Dr +Dw  Function(.|\n)*^> +75.0 .* 75.0 +75.0 +80.0 +50.0 +80.0  scan")

    def test_time_is_shown_in_place_of_a_count_of_samples(self):
        self.start(DATA / "pprof" / "go-cpu.pb")
        self.assertNotIn("Samples", self.wait_for_cursor(r"\d m?s "))

    def test_bytes_are_shown_as_bytes(self):
        self.start("--metric", "alloc", LEDGER)
        self.wait_for(r"100.0 +6.55 MB .*MAIN")

    def test_the_user_chooses(self):
        self.start("--columns", "Dw,amount", self.write("p", CACHES))
        self.wait_for(r"Self +Dw +Function.*\n> +75.0 +80.0 +300  scan")
        self.type("|DL\t\r")
        self.wait_for(r"^> +75.0 +80.0 +300 +80.0  scan")
        self.type(":columns default\r")
        self.wait_for("Total +D1mr")

    def test_the_bar_is_as_long_under_the_cursor(self):
        self.start(self.write("p", "a 33\nb 33\nc 34\n"), LC_ALL="C.UTF-8")
        self.press("3", "g", "j")
        self.wait_for(r"^> +33.0 +33 █▋ .*\n +33.0 +33 █▋ ")


class Regrouping(ScreenTest):
    def test_one_key_leaves_out_the_runtime(self):
        self.start(DATA / "other" / "sleep-pj.prof")
        self.press("B")
        self.assertNotIn("SYSTEM", self.wait_for(r"without the runtime\n.*\n +100.0 .*MAIN"))
        self.press("B")
        self.wait_for(r"% of all(.|\n)*85.5 .*SYSTEM")

    def test_the_same_key_leaves_out_the_idle_time_of_v8(self):
        self.start(self.write("p", v8_profile({"(idle)": 3, "work": 1})))
        self.wait_for(r"75.0 .*\(idle\)")
        self.press("B")
        self.assertNotIn("(idle)", self.wait_for(r"without the runtime(.|\n)*100.0 .* work"))

    def test_symbols_of_ghc_are_grouped_by_package(self):
        self.start(self.write("p", "Main_main_info;containerszm0zi6zi7_DataziSet_insert_info 3\nMain_main_info 1\n"))
        self.type(":group package\r")
        self.wait_for(r"100.0 .* main.*\n.* 75.0 .* containers")

    def test_one_key_merges_by_origin(self):
        self.start(self.write("p", ghc_profile([("$wgo1", NOWHERE), ("$sgo8", NOWHERE)])))
        self.press("O")
        self.wait_for(r"grouped by origin(.|\n)*100.0 .* 2 +go +T$")
        self.press("O")
        self.wait_for(r"go, worker #1.*\n.*go, specialised #8")
