"""Search, filters, panes, export and comparison, on the screen."""
import os
import re
import shlex
import shutil
import subprocess
import unittest

from screens.tmux import ScreenTest
from support import DATA, HAS_LIBELF, ROOT, report

LEDGER = DATA / "ghc-text" / "ledger.prof"


class Search(ScreenTest):
    def test_it_reaches_into_closed_rows(self):
        self.start(LEDGER)
        self.press("C", "/")
        self.type("rebal")
        self.assert_screen("search")
        self.press("Escape")
        self.wait_for(r"^>.*\+ MAIN\n\n")

    def test_next_and_previous_wrap_round(self):
        self.start(LEDGER)
        self.type("/cc:Table.look*\n")
        self.wait_for(r"^> +11.6(.|\n)*5 matches in 1 function, 28.8% of time")
        for key, share in (("n", "2.8"), ("n", "0.8"), ("n", "8.2"), ("N", "0.8")):
            self.press(key)
            self.wait_for(rf"^> +{share} .*lookup")

    def test_a_capital_makes_it_exact(self):
        self.start(LEDGER)
        self.type("/Token")
        self.wait_for("no match")

    def test_a_bad_regex_shows_its_fault(self):
        self.start(LEDGER)
        self.type("/ab(c\n")
        self.wait_for(r"/ab\(c +missing closing parenthesis, at 4")


class Filters(ScreenTest):
    def test_zoom_undo_and_redo(self):
        self.start(LEDGER)
        self.press("h", "k", "Enter")
        self.assert_screen("zoom")
        self.press("3", "%")
        self.wait_for(r"30.5 .* lookup")
        self.press("%", "%", "%", "u")
        self.wait_for(r"% of all\n +vTotal(.|\n)*^>.*- section ")
        self.press("C-r")
        self.wait_for("zoom: MAIN.MAIN > Main.main > Parse.document > Parse.section")
        self.press("Escape", "Escape")
        self.wait_for("nothing to undo")

    def test_namesakes_are_zoomed_one_by_one(self):
        self.start(LEDGER)
        self.press("h", "J", "J", "Enter")
        self.wait_for(r"Parse.section.\\ @ src/Parse.hs:85:1-58\n.*\n> +2.0 .*\n\n")

    def test_filters_stack_and_give_their_command_line(self):
        self.start(self.copy(LEDGER))
        self.press("m", "\\")
        self.type("token\n")
        self.press("r", "i")
        screen = self.wait_for(r"hidden: Table.lookup \| kept: token \| recursion folded(.|\n)*--fold-recursion")
        self.assertRegex(screen, r"\n>.* token ")
        command = shlex.split(re.search(r"reproduce +(.*?--fold-recursion)", screen, re.S).group(1))
        self.assertEqual(report("flat", *command[1:], cwd=self.folder).costs()["Parse.token"], (108, 108))
        self.press("U")
        self.wait_for(r"% of all\n +vTotal")

    def test_grouping_cycles_and_keeps_the_place(self):
        self.start(LEDGER)
        self.press("p")
        self.wait_for(r"grouped by module(.|\n)*^>.* Table$")
        self.press("p")
        self.wait_for(r"grouped by file(.|\n)*^>.* src/Table.hs$")
        self.press("p")
        self.wait_for(r"% of all\n +vTotal")

    def test_one_that_matches_nothing_says_so(self):
        self.start(LEDGER)
        self.type("\\nowhere\n")
        self.assertNotIn("kept", self.wait_for("Nothing matches nowhere"))

    def test_cost_with_no_visible_caller_is_accounted_for(self):
        self.start(self.write("p", "main 4\nmain;work 6\n"))
        self.press("g", "m")
        self.wait_for(r"hidden: main \(4 is in no row\)")

    def test_threads(self):
        self.start(self.write("p", "".join(f"{thread} 1.0: {period} cycles:\n\t1 {name} (/bin/x)\n\n" for thread, period, name in
                                           (("io 1", 10, "poll"), ("gc 2", 30, "sweep"), ("ui 3", 60, "draw")))))
        self.press("w", "j", "Space", "j", "Space")
        self.assert_screen("threads")
        self.press("Enter")
        self.assertNotIn("draw", self.wait_for(r"threads: (.|\n)*30.0 .*sweep.*\n.*10.0 .*poll"))


class Panes(ScreenTest):
    def test_callers_walk_and_come_back(self):
        self.start(LEDGER)
        self.press("h", "c")
        self.assert_screen("callers")
        self.press("j", "Enter")
        self.wait_for(r"-\[Parse.section\]")
        self.press("h")
        self.wait_for(r"-\[Parse.token\](.|\n)*^>.*section")

    def test_source_is_found_by_its_longest_suffix(self):
        self.write("other/Table.hs", "the wrong lookup\n" * 200)
        self.write("package/src/Table.hs", "".join(f"lookup\t{i} \x1b[31m\n" for i in range(1, 200)))
        self.start(self.copy(LEDGER))
        self.press("v")
        self.assert_screen("source")
        self.press("h")
        self.wait_for("Cannot find src/Parse.hs")

    def test_source_shows_costs_by_line(self):
        self.write("a.c", "one\ntwo\nthree\n")
        self.start(self.write("p", "events: Ir\nfl=/built/elsewhere/a.c\nfn=one\n1 25\n3 75\n"))
        self.press("v")
        self.wait_for(r"by line.*\n +25.0 +25.0 +1.  ?one\n +2 +two\n> +75.0 +75.0 +3 +three")

    def test_a_recursive_call_does_not_count_its_line_twice(self):
        self.write("a.c", "return f(n - 1);\n")
        self.start(self.write("p", "events: Ir\nfl=a.c\nfn=f\n1 10\ncfn=f'2\ncalls=1 1\n1 90\nfn=f'2\n1 90\n"))
        self.press("v")
        self.wait_for(r"100.0 +100.0 +1. +return")

    @unittest.skipUnless(HAS_LIBELF, "built without libelf and libdw")
    def test_perf_finds_source_through_the_recorded_program(self):
        self.write("app.c", "int main(void);\n\nint work(void) { return 0; }\nint main(void) { return work(); }\n")
        subprocess.run(["cc", "-g", "-o", "app", "app.c"], cwd=self.folder, check=True)
        self.start(self.write("p", f"app 1 1.0: 5 cycles:\n\t1 work+0x1 ({self.folder}/app)\n\t2 main+0x1 ({self.folder}/app)\n\n"))
        self.press("v")
        self.wait_for(r"100.0 +100.0 +3\| int work")

    def test_only_regular_files_are_read(self):
        (self.folder / "src").mkdir()
        os.mkfifo(self.folder / "src" / "Table.hs")
        self.start(self.copy(LEDGER))
        self.press("v")
        self.wait_for("Cannot find src/Table.hs")

    def test_the_editor_gets_the_path_only_as_a_file(self):
        self.write("-x $(touch owned);.c", "void f(void);\n")
        self.write("editor", 'printf "%s\\n" "$@" > arguments\n')
        self.start(self.write("p", "events: Ir\nfl=-x $(touch owned);.c\nfn=f\n1 5\n").name, VISUAL="sh editor --wait")
        self.press("o", "1")
        self.wait_for(r"\[1 Tree\]")
        self.assertEqual((self.folder / "arguments").read_text(), "--wait\n+1\n./-x $(touch owned);.c\n")
        self.assertFalse((self.folder / "owned").exists())

    def test_warnings(self):
        self.start(self.write("p", "m;a 1\nm;b 2\nno weight\nm;c 3\n").name)
        self.wait_for(r"1 warning \(W\)")
        self.press("W")
        self.wait_for(r"^ 1  p:3: ")


class Export(ScreenTest):
    def test_x_and_enter_write_the_subtree(self):
        self.start(LEDGER)
        self.press("h", "x", "Enter")
        self.wait_for("Wrote ledger-token.json")
        for metric, costs in (("time", (23, 52)), ("alloc", (467816, 708488)), ("entries", (2182, 2182))):
            self.assertEqual(report("tree", "--metric", metric, self.folder / "ledger-token.json").costs()["Parse.token"], costs)

    def test_from_the_flat_view_all_its_subtrees_merge(self):
        self.start(LEDGER)
        self.press("h", "3", "x", "C-u")
        self.type("out.folded\n")
        self.wait_for(r"Wrote out.folded \(folded, .* time; without alloc, entries\)")
        self.assertEqual(report("tree", self.folder / "out.folded").costs(),
                         {"Parse.token": (60, 108), "Parse.token > Table.lookup": (48, 48)})

    def test_nothing_is_replaced_without_asking(self):
        old = self.write("ledger-lookup.json", "precious")
        self.start(self.copy(LEDGER))
        self.press("x", "Enter")
        self.wait_for("Replace it")
        self.press("n", "C-u")
        self.type("ledger.prof\n")
        self.wait_for("this is an input")
        self.assertEqual(old.read_text(), "precious")
        self.press("C-c")
        self.wait_for(r"\? help")
        self.press("x", "Enter", "y")
        self.wait_for("Wrote")
        self.assertEqual(report("flat", old)["total"], 29)

    def test_everything_shown_can_be_exported(self):
        self.start(self.write("p", "a;b 1\nc 2\n"))
        self.press("X", "Enter")
        self.wait_for("Wrote p-all.pb.gz")
        self.assertEqual(report("flat", self.folder / "p-all.pb.gz")["total"], 3)

    def test_tab_changes_the_format(self):
        self.start(LEDGER)
        self.press("x", "Tab")
        self.wait_for(r"ledger-lookup.prof +ghc-text")

    def test_the_stack_is_copied(self):
        self.start(self.write("p", "main;wor\x1bk 1\n"))
        self.press("y")
        self.wait_for("Copied")
        self.assertEqual(self.tmux("show-buffer"), r"main > wor\x1bk")


class Comparison(ScreenTest):
    def test_diff(self):
        self.start("--diff", LEDGER, DATA / "other" / "ledger-new.prof")
        self.press("3", "g")
        self.assert_screen("diff")

    def test_a_failed_reload_keeps_the_screen(self):
        self.start(self.copy(LEDGER))
        self.write("ledger.prof", "")
        self.press("R")
        self.assertRegex(self.wait_for("Not reloaded: ledger.prof: the input is empty"), r"\n>.*lookup")
        self.press("j", "k")
        self.assert_screen("tree")

    def test_reloading_an_unchanged_file_keeps_the_earlier_run(self):
        self.start(self.copy(LEDGER))
        self.copy("other/ledger-new.prof", "ledger.prof")
        self.press("R", "D", "R")
        self.wait_for(r"354 ms -> 361 ms(.|\n)*has not changed")

    def test_a_reload_may_bring_another_kind_of_file(self):
        self.start(self.copy(LEDGER))
        self.type("/a\n")
        self.wait_for("n next")
        self.copy("ghc-lifetimes/synthetic.life", "ledger.prof")
        self.press("R", "j")
        self.wait_for_cursor("2.00 kB")

    def test_negative_costs_keep_their_signed_total(self):
        path = self.write("p", "main;a 100\nmain;b -30\n")
        self.start("--diff", path, path)
        self.wait_for(r"70 -> 70")

    def test_keys_come_from_the_terminal_when_the_profile_is_piped(self):
        self.start(before=f"cat {shlex.quote(str(LEDGER))} | ")
        self.press("R")
        self.wait_for("a pipe cannot be read again")

    def test_from_a_hot_spot_to_a_verified_fix(self):
        shutil.copytree(ROOT / "examples" / "wordcount", self.folder, dirs_exist_ok=True)
        self.start(self.copy(self.folder / "slow.prof", "wordcount.prof"))
        self.wait_for_cursor("insertWith.go")
        self.press("M")
        self.wait_for(r"hidden module: Table(.|\n)*^>.* tally ")
        self.press("c")
        self.wait_for(r"Callers \(1\)\n>.*countWords")
        self.press("q", "v")
        self.wait_for(r"14\| tally counts word = Table.insertWith")
        self.copy(self.folder / "fast.prof", "wordcount.prof")
        self.press("q", "R")
        self.wait_for(r"hidden module: Table(.|\n)*^>.* tally (.|\n)*Reloaded")
        self.press("D")
        self.assert_screen("story")
        self.press("x", "Enter")
        self.wait_for("Wrote wordcount-tally.json")
        self.assertEqual(report("flat", self.folder / "wordcount-tally.json")["total"],
                         report("flat", self.folder / "fast.prof").row("Count.tally")["total"])
