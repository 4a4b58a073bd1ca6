"""Odd terminals and bad connections."""
import os
import re
import signal
import subprocess
import termios
import time

from screens.pty_test import LEAVE_SCREEN, PtyTest
from screens.tmux import PATIENCE, ScreenTest
from support import DATA, PROFTUI, ROOT

LEDGER = DATA / "ghc-text" / "ledger.prof"
HOSTILE = b"a\x1b]0;title\x07\xc2\x9b31m\xff\xe2\x80\xaez"


class Terminals(PtyTest):
    def test_an_unknown_terminal_works(self):
        self.start(LEDGER, TERM="xterm-nonesuch")
        self.press(b"\x1b[A", until=b"Parse.token")
        os.write(self.master, b"q")
        self.assert_restored(0)

    def test_a_dumb_terminal_gets_the_report(self):
        self.assertNotIn(b"\x1b", self.start(LEDGER, TERM="dumb", ready=b"Table.lookup"))
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_a_missing_locale_gives_ascii(self):
        screen = self.start(self.write("p", "größe;変換 1\n"), LC_ALL="xx_XX.UTF-8")
        self.assertTrue(screen.isascii())
        self.assertIn(rb"gr\u00f6\u00dfe", screen)

    def test_no_color_and_no_mouse(self):
        screen = self.start(LEDGER, NO_COLOR="1") + self.press(b"4", until=b"Width")
        self.assertNotRegex(screen, rb"\x1b\[[0-9;]*(3[0-8]|4[0-8])[;m]")
        self.assertNotRegex(screen, rb"\x1b\[\?[0-9;]*100[0-6]h")

    def test_eight_colours_keep_the_background_and_avoid_faint_text(self):
        screen = self.start(LEDGER, TERM="xterm")
        self.assertEqual(set(re.findall(rb"\x1b\[([34][0-8])m", screen)) - {b"37", b"40"}, {b"31", b"36", b"46"})
        # The one background is reversed, and so is the ink of the cursor's bar.
        self.assertEqual(screen.count(b"\x1b[46m"), 1)

    def test_a_monochrome_terminal_has_a_visible_cursor(self):
        self.assertRegex(self.start(LEDGER, TERM="vt100"), rb"\x1b\[0?;?7m\x0f?>")

    def test_hostile_names_never_reach_the_terminal(self):
        self.start(self.write(os.fsdecode(HOSTILE), HOSTILE + b";" + HOSTILE + b" 1\n" + HOSTILE + b"\nb 1\nc 1\n"))
        for keys, until in ((b"i", b"Details"), (b"4", b"Width"), (b"c", b"Callees"), (b"m", b"hidden"), (b"W", b"Warnings")):
            self.press(keys, until)
        for raw in (b"\x1b]0", b"\xc2\x9b", b"\xff", b"\xe2\x80\xae"):
            self.assertNotIn(raw, self.sent)
        self.assertIn(rb"\x1b]0;title"[:6], self.sent)

    def test_every_size_is_survived(self):
        self.start(DATA / "ghc-eventlog" / "heap-hc.eventlog")
        for keys in (b"1", b"2i", b"3c", b"4v", b"5", b"?", b"q/a"):
            os.write(self.master, keys)
            for size in ((1, 1), (2, 50), (200, 2), (9, 5), (21, 9), (400, 100)):
                self.set_size(*size)
                while self.read(0.02):
                    pass
        self.set_size(80, 24)
        self.press(b"\r1?", until=b"Help")
        os.write(self.master, b"Q")
        self.assert_restored(0)


class Connections(PtyTest):
    def test_an_arrow_split_by_a_slow_link_is_not_text(self):
        self.start(LEDGER)
        self.press(b"\x1b", until=b"nothing to undo")
        self.press(b"[A", until=b"Parse.token")
        self.press(b"/tok", until=b"matches")
        os.write(self.master, b"\x1b[")
        time.sleep(0.1)
        self.assertNotIn(b"no match", self.press(b"1;5Cen\r", until=b"next"))

    def test_nothing_is_sent_while_idle_and_a_move_is_cheap(self):
        self.start("--all-frames", ROOT / "examples" / "pandoc.prof.gz")
        self.assertEqual(self.read(1.2), b"")
        for view, key, presses in ((b"", b"j", 60), (b"", b"k", 100), (b"3", b"j", 10)):
            os.write(self.master, view)
            while self.read(0.3):
                pass
            for _ in range(presses):
                self.assertLess(len(self.press(key, until=b"\x1b")), 600)

    def test_a_dropped_connection_ends_it_even_with_sighup_ignored(self):
        self.start(LEDGER, ignored=[signal.SIGHUP])
        os.close(self.master)
        self.master = None
        self.assertEqual(self.process.wait(PATIENCE), -signal.SIGHUP)

    def test_a_load_shows_progress_and_can_be_cancelled(self):
        with subprocess.Popen(["sh", "-c", "echo 'a 1'; exec sleep 60"], stdout=subprocess.PIPE) as writer:
            self.addCleanup(writer.kill)
            self.start(stdin=writer.stdout, ready=b"Loading stdin")
            self.press(b"\x1b", until=b"cancelled")
            self.assert_restored(1)
            writer.kill()


class Endings(PtyTest):
    def test_control_c(self):
        self.start(LEDGER)
        self.press(b"/x", until=b"no match")
        self.press(b"\x03", until=b"quit")
        os.write(self.master, b"\x03")
        self.assert_restored(0)

    def test_sigterm(self):
        self.start(LEDGER)
        self.process.terminate()
        self.assert_restored(-signal.SIGTERM)

    def test_a_crash(self):
        self.start(LEDGER)
        self.process.send_signal(signal.SIGILL)
        self.assert_restored(-signal.SIGILL)

    def test_the_editor_gets_the_terminal_as_it_was(self):
        self.write("src/Table.hs", "lookup\n" * 110)
        self.start(LEDGER, VISUAL="", EDITOR="echo editing; read line; :")
        self.assertIn(LEAVE_SCREEN, self.press(b"o", until=b"editing"))
        self.assertEqual(termios.tcgetattr(self.slave), self.modes)
        self.press(b"\n", until=b"quit")
        os.write(self.master, b"q")
        self.assert_restored(0)

    def test_the_keyboards_signals_in_the_editor_are_the_editors(self):
        self.write("src/Table.hs", "lookup\n" * 110)
        editor = self.write("editor", "#!/bin/sh\ntrap 'echo caught' INT QUIT\necho editing\n"
                                      "until read line; do :; done\n")
        editor.chmod(0o755)
        self.start(LEDGER, VISUAL=str(editor))
        self.press(b"o", until=b"editing")
        self.press(b"\x1c", until=b"caught")
        self.press(b"\x03", until=b"caught")
        self.assertNotIn(b"failed", self.press(b"\n", until=b"quit"))
        os.write(self.master, b"q")
        self.assert_restored(0)

    def test_suspend_and_resume(self):
        self.start("-mc", f"'{PROFTUI}' '{LEDGER}'; echo paused; read line; fg", command=["sh"])
        self.assertIn(LEAVE_SCREEN, self.press(b"\x1a", until=b"paused"))
        self.assertEqual(termios.tcgetattr(self.slave), self.modes)
        self.press(b"\n", until=b"quit")
        self.press(b"k", until=b"Parse.token")
        os.write(self.master, b"q")
        self.assert_restored(0)

    def test_suspend_inside_the_editor(self):
        self.write("src/Table.hs", "lookup\n" * 110)
        self.start("-mc", f"'{PROFTUI}' '{LEDGER}'; echo paused; fg", command=["sh"], VISUAL="echo editing; read line; :")
        self.press(b"o", until=b"editing")
        self.press(b"\x1a", until=b"paused")
        self.press(b"\n", until=b"quit")
        os.write(self.master, b"q")
        self.assert_restored(0)


class Alignment(ScreenTest):
    def test_wide_and_combining_characters_keep_the_columns(self):
        self.start(self.write("p", "events: Ir\nob=/lib/x.so\nfn=変換する\n0 3\nfn=e\u0301te\u0301\n0 2\nfn=plain\n0 1\n").name,
                   size=(60, 10), LC_ALL="C.UTF-8")
        self.assert_screen("alignment")
