"""The manual's recipes for a CI job, run as they are printed.

The compilers and perf are stand-ins, which hand over a profile that the test has put in each side's folder."""
import gzip
import os
import re
import subprocess

from support import DATA, PROFTUI, ROOT, TestCase

COMPILER = """#!/bin/sh
cat >app <<'END'
#!/bin/sh
for word; do
    case $word in -po*) cp "$(dirname "$0")/profile" "${word#-po}.prof" ;; esac
done
END
chmod +x app
"""
PERF = """#!/bin/sh
while [ "$1" != -o ]; do shift; done
cp "$(dirname "$3")/profile$(echo "$2" | tr -dc 0-9)" "$2"
"""


class Recipes(TestCase):
    def job(self, heading):
        """The exit status, and the summary."""
        manual = (ROOT / "docs" / "runs.md").read_text(encoding="utf-8")
        script = re.search(rf"(?s)### {heading}.*?```sh\n(.*?)```", manual)[1]
        for name, text in (("ghc", COMPILER), ("cc", COMPILER), ("perf", PERF),
                           ("proftui", f'#!/bin/sh\nexec "{PROFTUI}" "$@"\n')):
            self.write(f"bin/{name}", text).chmod(0o755)
        self.write("input.txt", "")

        environment = {**os.environ, "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}
        result = subprocess.run(["sh", "-c", script], cwd=self.folder, env=environment, capture_output=True,
                                timeout=60, check=False)
        return result.returncode, (self.folder / "summary.md").read_text(encoding="utf-8")

    def test_haskell_on_allocation(self):
        def report_of(name):
            return gzip.decompress((DATA / "other" / name).read_bytes())

        fixed = report_of("shop-fixed-pj.prof.gz")
        self.write("old/profile", fixed)
        self.write("new/profile", report_of("shop-edit-pj.prof.gz"))
        status, summary = self.job("Haskell")
        self.assertEqual(status, 0)
        self.assertRegex(summary, r"\APassed: alloc grew by")

        self.write("new/profile", re.sub(rb'(alloc": *[1-9]\d*)', rb"\g<1>0", fixed))
        status, summary = self.job("Haskell")
        self.assertEqual(status, 3)
        self.assertRegex(summary, r"\AFailed: alloc grew by 900%")

    def test_native_code_on_five_runs(self):
        def record(side, *counts):
            sample = "app 1 1.0: 1000000 cpu-clock:\n\t1010 parse+0x10 (/app)\n\n"
            for index, count in enumerate(counts, 1):
                self.write(f"{side}/profile{index}", sample * count)

        record("old", 100, 103, 98, 101, 99)
        record("new", 102, 99, 104, 100, 101)
        self.assertEqual(self.job("Native")[0], 0)

        record("new", 112, 115, 110, 113, 111)
        status, summary = self.job("Native")
        self.assertEqual(status, 3)
        self.assertRegex(summary, r"(?s)\AFailed: cpu-clock grew by 12.0%.*5 runs vs 5.*`parse`")
