"""The test harness can fail: each test runs it on a stand-in for the program that has one fault."""
import os
import shutil
import subprocess
import sys
import unittest

from support import PROFTUI, ROOT, TestCase

SCREEN_TEST = """
from screens.tmux import ScreenTest
class Case(ScreenTest):
    def test(self):
        self.start()
"""
PTY_TEST = """
from screens.pty_test import PtyTest
class Case(PtyTest):
    def test(self):
        self.start(ready=b"help")
        self.process.wait()
"""
CARELESS_TEST = """
import subprocess
from support import PROFTUI, TestCase
class Case(TestCase):
    def test(self):
        subprocess.run([PROFTUI, "{}"], capture_output=True)
"""
SKIPPED_TEST = """
from support import TestCase
class Case(TestCase):
    def test(self):
        self.skipTest("needs a tool")
"""
FAULTY_PROGRAM = """
#include <stdlib.h>
#include <string.h>
int main(int count, char **arguments) {
    char *volatile bytes = malloc(1);
    volatile int number = 2147483647;
    if (count > 1 && !strcmp(arguments[1], "overrun")) bytes[1] = 0;
    if (count > 1 && !strcmp(arguments[1], "overflow")) number += count;
    free(bytes);
    return 1;
}
"""


class Harness(TestCase):
    def outcome(self, test, program=PROFTUI, **environment):
        """What a copy of the harness says of this one test."""
        for name in "run.py", "support.py", "screens/__init__.py", "screens/tmux.py", "screens/pty_test.py":
            self.write(f"tests/{name}", (ROOT / "tests" / name).read_bytes())
        self.write("tests/test_case.py", test)
        environment = {**os.environ, "PROFTUI": str(program), "ALLOWED_SKIPS": "", **environment}
        result = subprocess.run([sys.executable, self.folder / "tests" / "run.py"], env=environment,
                                capture_output=True, text=True, timeout=120, check=False)
        self.assertEqual(result.returncode == 0, " 0 failed" in result.stdout, result.stderr)
        return result.stdout + result.stderr

    def stand_in(self, ending):
        path = self.write("stand-in", f"#!/bin/sh\n[ -t 1 ] || exit 0\necho '? help'\n{ending}\n")
        path.chmod(0o755)
        return path

    def test_a_crash_fails_a_screen_test(self):
        for test in SCREEN_TEST, PTY_TEST:
            with self.subTest(test):
                self.assertIn("1 passed", self.outcome(test, self.stand_in("exit 0")))
                self.assertIn("1 failed", self.outcome(test, self.stand_in("ulimit -c 0; kill -SEGV $$")))

    @unittest.skipUnless(shutil.which("gcc"), "needs gcc")
    def test_a_sanitizer_report_fails_a_test_that_looks_at_nothing(self):
        program = self.folder / "faulty"
        subprocess.run(["gcc", "-fsanitize=address,undefined", "-o", program, self.write("faulty.c", FAULTY_PROGRAM)],
                       check=True)
        self.assertIn("1 passed", self.outcome(CARELESS_TEST.format("nothing"), program))
        for fault in "overrun", "overflow":
            with self.subTest(fault):
                self.assertRegex(self.outcome(CARELESS_TEST.format(fault), program), "(?s)1 failed.*Sanitizer")

    def test_a_skip_is_counted_and_can_be_forbidden(self):
        self.assertIn("0 passed, 0 failed, 1 skipped", self.outcome(SKIPPED_TEST))
        self.assertIn("0 passed, 1 failed, 0 skipped", self.outcome(SKIPPED_TEST, ALLOWED_SKIPS="^built without"))
