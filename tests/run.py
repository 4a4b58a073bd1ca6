#!/usr/bin/env python3
"""Runs the Python tests: all of them, or those whose names hold one of the arguments."""
import sys
import unittest
from pathlib import Path


def main(patterns):
    here = str(Path(__file__).resolve().parent)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    result = unittest.TextTestRunner().run(loader.discover(here, top_level_dir=here))
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    skipped = len(result.skipped)
    print(f"{result.testsRun - failed - skipped} passed, {failed} failed, {skipped} skipped")
    return 0 if result.wasSuccessful() and result.testsRun else 1


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.exit(main(sys.argv[1:]))
