"""Runs the C unit tests, which are built beside the program."""
import os
import subprocess
from pathlib import Path

from support import DATA, PROFTUI, TestCase


class UnitTests(TestCase):
    def test_c_unit_tests(self):
        result = subprocess.run([Path(PROFTUI).with_name("unit_tests")], capture_output=True, text=True,
                                timeout=300, check=False, env={**os.environ, "TEST_DATA": str(DATA)})
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertIn("PASSED", result.stderr)
