"""Drives the real program in tmux, on a private socket, polling for what should appear."""
import os
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

from support import DATA, PROFTUI, TestCase

EXPECTED = Path(__file__).with_name("expected")
PATIENCE = 30


class ScreenTest(TestCase):
    """With UPDATE_SCREENS=1 in the environment, assert_screen() records what it sees."""

    opening_screens = r"\? help|exit status|nothing matches"

    def tmux(self, *arguments):
        return subprocess.run(["tmux", "-u", "-S", self.folder / "tmux", "-f", "/dev/null", *arguments],
                              capture_output=True, text=True, check=True).stdout

    def copy(self, sample, name=None):
        target = self.folder / (name or Path(sample).name)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(DATA / sample, target)
        return target.name

    def start(self, *arguments, size=(80, 24), before="", **environment):
        """`before` is shell text in front of the command, such as the start of a pipeline."""
        environment = {"TERM": "screen", "LC_ALL": "C", "NO_COLOR": "", **environment}
        command = shlex.join(["env", *(f"{key}={value}" for key, value in environment.items()),
                              PROFTUI, *map(str, arguments)])
        self.tmux("new-session", "-d", "-c", self.folder, "-x", str(size[0]), "-y", str(size[1]),
                  "sh", "-c", f"trap : INT; {before}{command}; echo exit status $?; read line",
                  ";", "set", "-g", "status", "off")
        self.addCleanup(self.stop)
        self.resize(*size)
        self.wait_for(self.opening_screens)

    def stop(self):
        """Quitting must succeed, which under the sanitizers also means that nothing has leaked."""
        try:
            if "exit status" not in self.screen():
                self.press("Escape", "Q")
            screen = self.wait_for(r"exit status \d")
            self.assertRegex(screen, r"exit status 0\b", f"the program failed:\n{screen}")
        finally:
            self.tmux("kill-server")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", str(width), "-y", str(height))

    def press(self, *keys):
        self.tmux("send-keys", "--", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def screen(self):
        return "".join(line.rstrip() + "\n" for line in self.tmux("capture-pane", "-p").splitlines())

    def poll(self, is_right):
        deadline = time.monotonic() + PATIENCE
        while not is_right(screen := self.screen()) and time.monotonic() < deadline:
            time.sleep(0.01)
        return screen

    def wait_for(self, pattern):
        regex = re.compile(pattern, re.MULTILINE)
        screen = self.poll(regex.search)
        self.assertTrue(regex.search(screen), f"/{pattern}/ is not on this screen:\n{screen}")
        return screen

    def wait_for_cursor(self, pattern):
        return self.wait_for(rf"^>.*{pattern}")

    def assert_screen(self, name):
        path = EXPECTED / f"{name}.txt"
        if os.environ.get("UPDATE_SCREENS"):
            time.sleep(1)
            path.write_text(self.screen(), encoding="utf-8")
        expected = path.read_text(encoding="utf-8")
        self.assertEqual(self.poll(lambda screen: screen == expected), expected)
