"""The file is replaced by one of any other kind, under every tab and pane."""
import os
import shutil

from screens.pty_test import PtyTest
from screens.tmux import ScreenTest
from support import DATA

KINDS = ["ghc-text/ledger.prof", "ghc-heap/heap-hc.hp", "ghc-eventlog/heap-hc.eventlog",
         "ghc-lifetimes/synthetic.life", "llvm-text/context.proftext", "callgrind/levels.out",
         "perf-script/shop.txt", "folded/two-columns.folded"]


class AnotherKind(ScreenTest):
    def test_a_pane_that_the_new_file_cannot_fill_is_closed(self):
        self.start(self.copy("ghc-text/ledger.prof", "p"))
        self.press("c")
        self.wait_for("Callees")
        self.copy("ghc-lifetimes/synthetic.life", "p")
        self.press("R")
        screen = self.wait_for("Reloaded")
        self.assertIn("[5 Lifetimes]", screen)
        self.assertNotIn("Callees", screen)

    def test_a_pane_that_it_can_fill_shows_the_new_file(self):
        self.start(self.copy("ghc-text/ledger.prof", "p"))
        self.press("c")
        self.wait_for("Callees")
        self.write("p", "main;work;leaf 9\nmain;rest 1\n")
        self.press("R")
        self.assertRegex(self.wait_for("Reloaded"), r"Callers \(1\)\n>.* work\n")

    def test_one_files_own_tab_does_not_stand_for_anothers(self):
        self.start(self.copy("llvm-text/context.proftext", "p"))
        self.press("5")
        self.wait_for(r"\[5 Hot\]")
        self.copy("ghc-text/ledger.prof", "p")
        self.press("R")
        self.assertIn("[1 Tree]", self.wait_for("Reloaded"))


class EveryPair(PtyTest):
    def reload_as(self, kind, keys):
        self.press(keys + b"\x0c", until=b"\x1b[2J")
        shutil.copyfile(DATA / kind, self.folder / "p")
        self.press(b"R", until=b"eloaded")

    def test_every_kind_follows_every_other_under_each_pane(self):
        views = [b"1c", b"5c", b"3v", b"5v", b"4i", b"5i", b"2w", b"5/a\r", b"1W"]
        self.start(self.write("p", "a;b 1\n"))
        turn = 0
        for old in KINDS:
            for new in KINDS:
                for kind in (old, new):
                    self.reload_as(kind, b"jku\x1b\x1b" + views[turn % len(views)])
                    turn += 1
        os.write(self.master, b"Q")
        self.assert_restored(0)
