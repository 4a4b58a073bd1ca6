#!/usr/bin/env python3
"""Runs the Python tests: all of them, or those whose names hold one of the arguments.

If ALLOWED_SKIPS is set in the environment, a skip whose reason that regex does not match is a failure.
"""
import multiprocessing
import os
import re
import sys
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
TESTS = []  # the workers inherit it, as a test cannot be pickled


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def find_tests(patterns):
    for path in HERE.glob("*/test_*.py"):
        if not path.with_name("__init__.py").exists():
            sys.exit(f"{path} would never run, as its folder has no __init__.py")

    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    return list(flatten(loader.discover(str(HERE), top_level_dir=str(HERE))))


def run_test(index):
    """Its outcome, and what there is to say about it."""
    test = TESTS[index]
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)

    faults = [f"{'=' * 70}\nFAILED: {part}\n{trace}" for part, trace in result.errors + result.failures]
    if not result.wasSuccessful():
        return "failed", "\n".join(faults) or f"FAILED: {test} was expected to fail"

    for _, reason in result.skipped:
        if not re.search(os.environ.get("ALLOWED_SKIPS", ""), reason):
            return "failed", f"FAILED: {test} may not be skipped here: {reason}"
    if result.skipped:
        return "skipped", f"skipped {test.id()}: {result.skipped[0][1]}"
    return "passed", ""


def main(patterns):
    TESTS.extend(find_tests(patterns))
    counts = {"passed": 0, "failed": 0, "skipped": 0}
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as workers:
        for outcome, words in workers.map(run_test, range(len(TESTS))):
            counts[outcome] += 1
            if words:
                print(words, file=sys.stderr, flush=True)

    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return 0 if TESTS and not counts["failed"] else 1


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.exit(main(sys.argv[1:]))
