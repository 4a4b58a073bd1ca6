"""Runs the C unit tests, which are built beside the program."""
import subprocess
from pathlib import Path

from support import PROFTUI, TestCase


class UnitTests(TestCase):
    def test_c_unit_tests(self):
        result = subprocess.run([Path(PROFTUI).with_name("unit_tests")], capture_output=True, text=True,
                                timeout=300, check=False)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertIn("PASSED", result.stderr)
