"""Runs the real program on a bare pseudo-terminal, which sees every byte."""
import fcntl
import os
import select
import signal
import struct
import subprocess
import termios
import time

from screens.tmux import PATIENCE
from support import PROFTUI, TestCase

LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"
CRASHES = {-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT, -signal.SIGFPE, -signal.SIGILL}


class PtyTest(TestCase):
    process = None

    def tearDown(self):
        self.close()

    def start(self, *arguments, command=(PROFTUI,), stdin=None, ready=b"quit", ignored=(), **environment):
        self.close()
        self.master, self.slave = os.openpty()
        self.set_size(80, 24)
        self.modes = termios.tcgetattr(self.slave)
        self.sent = b""
        self.expected_status = None

        def take_terminal():
            fcntl.ioctl(1, termios.TIOCSCTTY, 0)
            for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP):
                signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)

        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "NO_COLOR": "",
                       "TMUX": "", "STY": "", **environment}
        self.process = subprocess.Popen([*command, *map(str, arguments)], stdin=stdin or self.slave, stdout=self.slave,
                                        stderr=self.slave, env=environment, cwd=self.folder, start_new_session=True,
                                        preexec_fn=take_terminal)
        return self.read_until(ready)

    def close(self):
        if not self.process:
            return
        self.process.kill()
        self.process.wait()
        os.close(self.slave)
        if self.master is not None:
            os.close(self.master)
        status, self.process = self.process.returncode, None
        self.assertNotIn(status, CRASHES - {self.expected_status}, self.sent[-3000:].decode(errors="replace"))

    def set_size(self, width, height):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def read(self, patience):
        data = os.read(self.master, 1 << 16) if select.select([self.master], [], [], patience)[0] else b""
        self.sent += data
        return data

    def read_until(self, wanted):
        """Everything up to `wanted`, and what follows it at once."""
        data, deadline = b"", time.monotonic() + PATIENCE
        while wanted not in data and time.monotonic() < deadline:
            data += self.read(0.1)
        self.assertIn(wanted, data)
        while more := self.read(0.02):
            data += more
        return data

    def press(self, keys, until):
        os.write(self.master, keys)
        return self.read_until(until)

    def assert_restored(self, status):
        self.expected_status = status
        deadline = time.monotonic() + PATIENCE
        while self.read(0.05) or (self.process.poll() is None and time.monotonic() < deadline):
            pass
        while self.read(0):
            pass
        self.assertEqual(self.process.poll(), status, self.sent[-3000:].decode(errors="replace"))
        self.assertEqual(termios.tcgetattr(self.slave), self.modes)
        self.assertGreater(self.sent.rfind(LEAVE_SCREEN), self.sent.rfind(b"\x1b[?1049h"))
        self.assertGreater(self.sent.rfind(SHOW_CURSOR), self.sent.rfind(b"\x1b[?25l"))
