"""What a bare `proftui` opens when its standard input is a terminal."""
import gzip
import json
import os
import subprocess

from support import DATA, PROFTUI, TestCase


class Nearby(TestCase):
    def run_bare(self):
        master, terminal = os.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        return subprocess.run([PROFTUI, "--report", "info", "--format", "json"], stdin=terminal, cwd=self.folder,
                              capture_output=True, timeout=60, check=False)

    def put(self, name, contents, written):
        os.utime(self.write(name, contents), (written, written))

    def test_perf_data_or_else_the_newest_profile(self):
        self.put("notes.txt", "Remember the milk.\n", 4000)
        self.put(".hidden", "main;f 9\n", 5000)
        self.assertEqual((self.run_bare().returncode, self.run_bare().stdout), (2, b""))

        self.put("old.folded", "main;f 1\n", 2000)
        self.put("new", gzip.compress(b"main;f 2\n"), 3000)
        self.assertEqual(json.loads(self.run_bare().stdout)["total"], 2)

        self.put("perf.data", (DATA / "perf-data" / "by-hand.data").read_bytes(), 1000)
        self.assertEqual(json.loads(self.run_bare().stdout)["format"], "perf-data")
