"""Compiles small programs, and asks src/symbols about them through tests/unit/binary_probe.c."""
import os
import re
import shutil
import subprocess
import unittest
from collections import namedtuple
from pathlib import Path

from support import HAS_LIBELF, PROFTUI, TestCase

UNIT_TESTS = Path(PROFTUI).with_name("unit_tests")
Frame = namedtuple("Frame", "function file line declared_file declared_line")
Answer = namedtuple("Answer", "symbol frames")


def parse_answer(line):
    symbol, *fields = line.split("\t")
    groups = (fields[i:i + 5] for i in range(0, len(fields), 5))
    return Answer(symbol, [Frame(a, b, int(c), d, int(e)) for a, b, c, d, e in groups])


@unittest.skipUnless(HAS_LIBELF, "built without libelf")
class BinaryTest(TestCase):
    def tool(self, *command, stdin=None):
        """Runs a tool in the test's folder and returns what it prints."""
        if not shutil.which(command[0]):
            self.skipTest(f"{command[0]} is not installed")
        result = subprocess.run([str(word) for word in command], cwd=self.folder, input=stdin,
                                capture_output=True, text=True, timeout=120, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def cross_compile(self, processor, *arguments):
        """Builds for a processor that need not be this machine's."""
        if not shutil.which("ld.lld"):
            self.skipTest("lld is not installed")
        self.tool("clang", f"--target={processor}-linux-gnu", "-fuse-ld=lld", "-nostdlib", *arguments)

    def functions(self, path):
        """{symbol: range of addresses}"""
        rows = re.findall(r"(?m)^(\w+) (\w+) [TtWw] (\S+)$", self.tool("nm", "-S", path))
        return {name: range(int(start, 16), int(start, 16) + int(size, 16)) for start, size, name in rows}

    def build_id(self, path):
        return re.search(r"Build ID: (\w+)", self.tool("readelf", "-n", path))[1]

    def probe(self, *arguments, stdin):
        """The home folder is the test's own, so that no cache of the user's has a say."""
        environment = {name: value for name, value in os.environ.items() if "CACHE" not in name}
        result = subprocess.run([UNIT_TESTS, *map(str, arguments)], input=stdin, capture_output=True, timeout=60,
                                env={**environment, "HOME": str(self.folder / "home")}, check=True)
        return result.stdout.decode(errors="replace").split("\n")[:-1]

    def symbolize(self, path, addresses=(), build_id="", symfs=""):
        """The binary's status, and an Answer for each address."""
        listing = "".join(f"{address:x}\n" for address in addresses)
        status, *lines = self.probe("symbolize", path, build_id, symfs, stdin=listing.encode())
        return status, [parse_answer(line) for line in lines]
