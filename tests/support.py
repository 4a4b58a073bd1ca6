"""What the Python tests share: running the program and reading its reports."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
PROFTUI = str(Path(os.environ.get("PROFTUI", ROOT / "build" / "proftui")).resolve())
SANITIZER_REPORT = re.compile(rb"(ERROR|WARNING): \w+Sanitizer|: runtime error: ")


def run(*args, stdin=b"", **options):
    """Runs proftui with the given bytes on standard input; its output stays bytes."""
    result = subprocess.run([PROFTUI, *map(str, args)], input=stdin, capture_output=True,
                            timeout=120, check=False, **options)
    assert result.returncode in (0, 1, 2, 3), (args, result.returncode, result.stderr[-3000:])
    assert not SANITIZER_REPORT.search(result.stderr), (args, result.stderr[-3000:])
    assert b"proftui has misread" not in result.stderr, (args, result.stderr[-3000:])
    return result


HAS_LIBELF = b"libelf" not in run("--exe", DATA / "programs" / "calls", DATA / "gmon" / "calls.gmon.out").stderr
HAS_ZSTD = b"cannot decode" not in run(stdin=b"\x28\xb5\x2f\xfd").stderr
IS_SANITIZED = b"Sanitizer" in run("--version", env={"ASAN_OPTIONS": "help=1", "TSAN_OPTIONS": "help=1"}).stderr


class Report(dict):
    """A JSON report, with what the program said on standard error in `messages`."""

    messages = ""

    def row(self, name):
        """The one row with this name or symbol."""
        rows = [row for row in self["rows"] if name in (row["name"], row.get("symbol"))]
        assert len(rows) == 1, f"{len(rows)} rows are called {name!r}"
        return rows[0]

    def costs_apart(self, key):
        """As costs(), with key(row) in place of the name. No two rows may have one key or path."""
        costs, path = {}, []
        for row in self["rows"]:
            path[row.get("depth", 0):] = [key(row)]
            assert " > ".join(path) not in costs, f"two rows are {path}"
            costs[" > ".join(path)] = (row["self"], row["total"])
        return costs

    def costs(self):
        """{name: (self, total)}, or in an outline {'a > b': (self, total)}. Namesakes are added."""
        costs, path = {}, []
        for row in self["rows"]:
            path[row.get("depth", 0):] = [row["name"]]
            own, total = costs.get(" > ".join(path), (0, 0))
            costs[" > ".join(path)] = (own + row["self"], total + row["total"])
        return costs


def report(name, *args, stdin=b"", **options):
    """A whole JSON report. With no file among the arguments, the profile is `stdin`."""
    result = run("--report", name, "--format", "json", *args, stdin=stdin, **options)
    assert result.returncode == 0, (args, result.stderr.decode(errors="replace"))
    document = Report(json.loads(result.stdout.decode("utf-8")))
    document.messages = result.stderr.decode()
    return document


class TestCase(unittest.TestCase):
    """Gives each test an empty folder, `self.folder`."""

    maxDiff = None

    def run(self, result=None):
        """A sanitizer's report fails the test, however the program was started and whatever the test checks."""
        with tempfile.TemporaryDirectory(prefix="proftui-sanitizers-") as logs:
            # GCC's UBSan ignores log_path, so it aborts, and ASan logs that.
            options = {"ASAN_OPTIONS": f"log_path={logs}/report:handle_abort=2:exitcode=99",
                       "TSAN_OPTIONS": f"log_path={logs}/report:halt_on_error=1:exitcode=99:atexit_sleep_ms=0",
                       "UBSAN_OPTIONS": f"log_path={logs}/report:halt_on_error=1:abort_on_error=1"}
            self.addCleanup(self.assert_no_reports, Path(logs))
            with mock.patch.dict(os.environ, options):
                return super().run(result)

    def assert_no_reports(self, logs):
        for report_path in logs.iterdir():
            self.fail(report_path.read_text(errors="replace"))

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="proftui-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def assert_refused(self, message, *args, status=1, stdin=b""):
        """The program prints nothing but one line on standard error, which matches `message`."""
        result = run(*args, stdin=stdin)
        self.assertEqual((result.returncode, result.stdout), (status, b""), result.stderr)
        self.assertRegex(result.stderr.decode(), r"\Aproftui: [^\n]*\n\Z")
        self.assertRegex(result.stderr.decode(), message)
