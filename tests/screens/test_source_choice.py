"""v and o open the file that the profile means, and ask when they cannot tell."""
from screens.tmux import ScreenTest

PROFILE = """\
\tThu Jan  1 00:00 1970 Time and Allocation Profiling Report  (Final)

\t   app +RTS -P -RTS

\ttotal time  =        0.01 secs   (10 ticks @ 1000 us, 1 processor)
\ttotal alloc =         100 bytes  (excludes profiling overheads)

COST CENTRE MODULE SRC                %time %alloc  ticks     bytes

                                                  individual      inherited
COST CENTRE MODULE SRC                no. entries  %time %alloc   %time %alloc  ticks     bytes

main        Main   app/Main.hs:2:1-12 1         1   40.0  100.0   100.0  100.0      4       100
 $wscore    Main   app/Main.hs:9:1-12 2         1   60.0    0.0    60.0    0.0      6         0
"""
RIGHT = "module Main where\nmain = right\n" + "\n" * 6 + "score = 1\n"
OTHER = "module Main where\nmain = other\n"


class SourceChoice(ScreenTest):
    def open(self, **files):
        for package, contents in files.items():
            self.write(f"{package}/app/Main.hs", contents)
        self.start(self.write("p.prof", PROFILE).name, VISUAL="echo >edited")

    def assert_edited(self, arguments):
        path = self.folder / "edited"
        self.poll(lambda _: path.exists() and path.read_text())
        self.assertEqual(path.read_text(), arguments + "\n")

    def test_the_file_with_the_names_at_their_spans_wins(self):
        self.open(a=OTHER, b=RIGHT, c=OTHER)
        self.press("v")
        self.wait_for(r"b/app/Main.hs(.*\n)+.*100.0 +40.0 +2  main = right")

    def test_the_file_stays_chosen_when_its_lines_move(self):
        self.open(a=OTHER, b=RIGHT)
        self.press("v")
        self.wait_for("main = right")
        self.write("b/app/Main.hs", "-- moved\n" * 20 + RIGHT)
        self.press("o")
        self.assert_edited("+9 ./b/app/Main.hs")
        self.wait_for("-- moved")

    def test_several_that_fit_are_offered(self):
        self.open(a=RIGHT, b=RIGHT.replace("right", "second"))
        self.press("v")
        self.wait_for(r"Which file is app/Main.hs\?.*\n Several have.*\n.*a/app/Main.hs\n.*b/app/Main.hs")
        self.press("Tab", "j", "Enter")
        self.wait_for(r"2  main = second")

    def test_an_unrelated_file_is_not_opened_unasked(self):
        self.open(a="module Unrelated where\n")
        self.press("o")
        self.wait_for(r"Which file is app/Main.hs\?.*\n None has")
        self.assertFalse((self.folder / "edited").exists())
        self.press("o")
        self.assert_edited("+9 ./a/app/Main.hs")

    def test_code_with_no_name_in_the_source_does_not_count_against_a_file(self):
        self.write("a/app/Main.hs", "module Main where\ndata T = T\n" + "\n" * 6 + "  deriving Eq\n")
        profile = PROFILE.replace("main    ", "$fEqT   ").replace("$wscore", "$c==   ")
        self.start(self.write("p.prof", profile).name)
        self.press("v")
        self.wait_for(r"9\| +deriving Eq")

    def test_the_name_tells_c_files_apart_where_there_is_no_line(self):
        self.write("a/util.c", "int hash_all(void);\n")
        self.write("b/deep/util.c", "int hash(void) { return 1; }\n")
        self.start(self.write("p", "events: Ir\nfl=/built/elsewhere/util.c\nfn=util::hash(void) const\n1 25\n").name)
        self.press("v")
        self.wait_for(r"b/deep/util.c.*\n.*return 1")
