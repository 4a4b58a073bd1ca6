"""What y copies must reach the outermost terminal, with tmux or screen in between as installed."""
import base64
import os
import re
import shutil
import subprocess
import unittest

from screens.pty_test import PtyTest
from support import PROFTUI

# Long enough for screen to need several control strings.
STACK = [f"function_{depth}_{'x' * 40}" for depth in range(40)]
COPIED = " > ".join(STACK).encode()


class Clipboard(PtyTest):
    def copy_in(self, *multiplexer, **environment):
        """Returns what the terminal was asked to copy."""
        self.start(self.write("p.folded", ";".join(STACK) + " 1\n"), command=[*multiplexer, PROFTUI], **environment)
        self.press(b"y", until=b"Copied")
        if not re.search(rb"\x1b\]52;c?;[^\a]*\a", self.sent):
            self.read_until(b"\a")
        return base64.b64decode(re.search(rb"\x1b\]52;c?;([^\a]*)\a", self.sent)[1], validate=True)

    def test_a_bare_terminal(self):
        self.assertEqual(self.copy_in(), COPIED)
        self.assertNotIn(b"\x1bP", self.sent)

    def test_tmux_with_its_default_settings(self):
        tmux = ["tmux", "-S", self.folder / "socket", "-f", "/dev/null"]
        self.addCleanup(subprocess.run, [*tmux, "kill-server"], capture_output=True)
        self.assertEqual(self.copy_in(*tmux, "new-session"), COPIED)
        self.assertEqual(subprocess.check_output([*tmux, "show-buffer"]), COPIED)

    @unittest.skipUnless(shutil.which("screen"), "needs GNU screen")
    def test_screen(self):
        sockets = self.folder / "sockets"
        sockets.mkdir(mode=0o700)
        self.addCleanup(subprocess.run, ["screen", "-X", "quit"], capture_output=True,
                        env={**os.environ, "SCREENDIR": str(sockets), "STY": ""})
        self.assertEqual(self.copy_in("screen", "-m", "-c", "/dev/null", SCREENDIR=str(sockets)), COPIED)

    def test_a_tmux_that_cannot_be_reached_is_asked_in_the_terminals_way(self):
        self.assertEqual(self.copy_in(TMUX=f"{self.folder}/gone,1,0", TERM="screen"), COPIED)
        self.assertIn(b"set-clipboard on", self.sent)
