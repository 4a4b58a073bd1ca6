"""Records programs with perf in each way, and holds proftui to what perf itself reports."""
import gzip
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections import Counter
from pathlib import Path

from support import HAS_LIBELF, HAS_ZSTD, TestCase, report

PROGRAM = r"""
#define _GNU_SOURCE
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noinline))

volatile long sink;
static inline __attribute__((always_inline)) void mix(long n)
{
    for (long i = 0; i < n; i++)
        sink += i ^ sink;
}
APART void heavy(void)
{
    mix(8000000);
    for (long i = 0; i < 8000000; i++)
        sink += i;
    getppid();
}
APART void light(void)
{
    mix(4000000);
    getppid();
}
APART void fill_pages(void)
{
    char *pages = mmap(0, 1 << 22, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long i = 0; i < 1 << 22; i += 4096)
        pages[i] = 1;
    getppid();
}
APART void deep(int levels)
{
    volatile char room[200];
    room[0] = 1;
    if (levels)
        deep(levels - 1);
    else
        heavy();
    sink += room[0];
}
APART void *work(void *unused)
{
    light();
    pthread_setname_np(pthread_self(), "worker");
    light();
    return unused;
}
int main(int count, char **words)
{
    const char *task = count > 1 ? words[1] : "";
    pthread_t thread;
    if (!strcmp(task, "deep"))
        deep(200);
    for (int i = 0; !strcmp(task, "long") && i < 200; i++)
        heavy();
    if (!strcmp(task, "family")) {
        pthread_create(&thread, 0, work, 0);
        if (fork() == 0) {
            light();
            execl("./other", "other", (char *)0);
        }
        pthread_join(thread, 0);
        wait(0);
    }
    if (strcmp(task, "deep")) {
        heavy();
        light();
        fill_pages();
    }
    return sink == 42;
}
"""
RECORD = "perf record -q --no-buildid-cache --no-bpf-event -o perf.data"
CLOCK = "-e cpu-clock:u -c 200000"


def comparable(name):
    """Code with no symbol counts as one function. So do a library's stubs, which perf 6.1 names wrongly.

    `_init` has no size, and perf stretches it past its section, over the nameless code in front of the stubs.
    """
    if re.match(r"(0x)?[0-9a-f]{16}$|\[unknown]|_init$", name):
        return "[unknown]"
    return re.sub(r".*@plt$", "@plt", name)


@unittest.skipUnless(shutil.which("perf") and shutil.which("cc"), "needs perf and a compiler")
@unittest.skipUnless(HAS_LIBELF, "built without libelf")
class Live(TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="proftui-")
        cls.addClassCleanup(folder.cleanup)
        cls.built = Path(folder.name)
        (cls.built / "spin.c").write_text(PROGRAM)
        for name, flags in (("spin", "-fno-omit-frame-pointer"), ("other", "-fno-omit-frame-pointer -no-pie"),
                            ("bare", "-O2 -fomit-frame-pointer")):
            subprocess.run(f"cc -O1 -g -pthread {flags} -o {name} spin.c".split(), cwd=cls.built, check=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.built, self.folder, dirs_exist_ok=True)
        self.data = self.folder / "perf.data"
        self.environment = {"HOME": str(self.folder), "PATH": os.environ["PATH"]}

    def call(self, command):
        return subprocess.run(command, shell=True, cwd=self.folder, env=self.environment, capture_output=True,
                              stdin=subprocess.DEVNULL, timeout=120, check=False)

    def record(self, arguments):
        if self.call(f"{RECORD} {arguments}").returncode != 0:
            self.skipTest("perf cannot record here")

    def ours(self, *arguments, view="flat", stdin=None):
        """proftui has no PATH on which to find perf."""
        files = [] if stdin else [self.data]
        return report(view, "--limit", 0, "--min", 0, *arguments, *files, stdin=stdin or b"",
                      env={**os.environ, "HOME": str(self.folder), "PATH": ""})

    def theirs(self, arguments):
        """{event: rows}, where a row is the list of its cells."""
        text = self.call(f"perf report -i perf.data --stdio --no-inline -g none -t '\t' {arguments}").stdout.decode()
        tables = {}
        for line in text.splitlines():
            if heading := re.match(r"# Samples: .* of events? '(.*)'", line):
                rows = tables[heading[1]] = []
            elif line and not line.startswith("#"):
                rows.append([cell.strip() for cell in line.split("\t")])
        return {event: rows for event, rows in tables.items() if rows}

    def assert_agrees(self, *events, stdin=None):
        """Each function's self cost is the same to the last unit."""
        tables = self.theirs("--no-children --no-group -F period,dso,sym")
        self.assertCountEqual(tables, events)
        for event, rows in tables.items():
            expected, found = Counter(), Counter()
            for period, library, symbol in rows:
                expected[comparable(symbol[4:]), library if symbol[1] == "." else "kernel"] += int(period)
            for row in self.ours("--metric", event, "--fold-inlined", stdin=stdin)["rows"]:
                module = "kernel" if re.search(r"kernel|\.ko", row["module"]) else row["module"]
                found[comparable(row["name"]), module] += row["self"]
            self.assertEqual(dict(+found), dict(expected))

    def assert_totals_agree(self, *names):
        """perf report gives these only as percentages, with two decimals."""
        (rows,) = self.theirs("--children -s sym").values()
        shares = {symbol[4:]: float(share.rstrip("%")) for share, _, symbol, *_ in rows}
        found = self.ours("--fold-inlined")
        for name in names:
            self.assertAlmostEqual(100 * found.row(name)["total"] / found["total"], shares[name], delta=0.0051)

    def assert_lines_agree(self, program):
        (rows,) = self.theirs(f"--no-children --dsos {program} -F period,srcline").values()
        expected, found = Counter(), Counter()
        for period, line in rows:
            expected[line] += int(period) * line.startswith("spin.c:")
        for row in self.ours(view="lines")["rows"]:
            if row["module"] == program and row["location"]:
                found[Path(row["location"]).name] += row["self"]
        self.assertGreater(len(+found), 1)
        self.assertEqual(+found, +expected)

    def test_no_stacks(self):
        self.record(f"{CLOCK} ./spin")
        self.assert_agrees("cpu-clock:u")
        self.assert_lines_agree("spin")

    def test_frame_pointers(self):
        self.record(f"{CLOCK} -g ./spin")
        self.assert_agrees("cpu-clock:u")
        self.assert_totals_agree("main", "heavy", "light")
        self.assert_lines_agree("spin")
        self.assertEqual(self.ours().messages, "")

    def test_a_caller_is_on_the_line_of_its_call(self):
        self.record(f"{CLOCK} -g ./spin")
        line = PROGRAM.split("\n").index("        fill_pages();") - 1
        totals = {row["location"]: row["total"] for row in self.ours(view="lines")["rows"] if row["name"] == "main"}
        self.assertEqual(totals[f"{self.built}/spin.c:{line}"], self.ours().row("heavy")["total"])

    def test_dwarf(self):
        self.record(f"{CLOCK} --call-graph dwarf -m 4M ./bare")
        self.assert_agrees("cpu-clock:u")
        self.assert_totals_agree("main", "heavy", "light")
        self.assert_lines_agree("bare")

    def test_inlined_functions(self):
        self.record(f"{CLOCK} -g ./spin")
        found, folded = self.ours(), self.ours("--fold-inlined")
        mix = found.row("mix")
        self.assertEqual((mix["inlined"], mix["module"], Path(mix["location"]).name), (True, "spin", "spin.c:11"))
        self.assertFalse(found.row("heavy")["inlined"])
        self.assertEqual(sum(found.row(name)["self"] for name in ("mix", "heavy", "light")),
                         folded.row("heavy")["self"] + folded.row("light")["self"])

    def test_the_text_of_a_recording_gives_the_same_stacks_and_threads(self):
        self.record(f"{CLOCK} -g ./spin family")
        text = self.call("perf script -i perf.data --no-inline --ns -F +pid").stdout
        for options in ((), ("--thread", "^worker"), ("--label", "process=^other"), ("--time", "10%..90%")):
            with self.subTest(options):
                ours, printed = (self.ours("--fold-inlined", "--focus", "^(main|work)$", *options, view="tree",
                                           stdin=source) for source in (None, text))
                self.assertGreater(ours["total"], 0)
                self.assertEqual(ours.costs(), printed.costs())

    def test_threads_forks_and_execs(self):
        self.record(f"{CLOCK} -g ./spin family")
        self.assert_agrees("cpu-clock:u")
        child = self.ours("--fold-inlined", "--label", "process=^other ")
        self.assertCountEqual([row["module"] for row in child["rows"] if row["name"] == "light"], ["spin", "other"])

    def test_several_events(self):
        self.record("-g -e cpu-clock/period=200000/u -e page-faults/period=3/u ./spin")
        self.assert_agrees("cpu-clock/period=200000/u", "page-faults/period=3/u")

    def test_a_group_that_its_leader_samples(self):
        self.record("-g -c 200000 -e '{cpu-clock,page-faults}:Su' ./spin")
        self.assert_agrees("cpu-clock", "page-faults")

    def test_a_varying_period(self):
        self.record("-g -F 5000 -e page-faults:u ./spin")
        self.assert_agrees("page-faults:u")

    def test_kernel_frames(self):
        self.record("-g -e cpu-clock:k -c 50000 ./spin")
        self.assert_agrees("cpu-clock:k")
        self.assert_totals_agree("fill_pages")

    def test_a_tracepoint_weighs_its_period(self):
        self.record("-g -e sched:sched_stat_runtime ./spin family")
        self.assert_agrees("sched:sched_stat_runtime")
        self.assertGreater(self.ours()["total"], 1000 * self.ours(view="info")["samples"])

    def test_piped(self):
        self.record(f"{CLOCK} -g -o - ./spin family > perf.data")
        self.assert_agrees("cpu-clock:u", stdin=self.data.read_bytes())

    def test_gzip(self):
        self.record(f"{CLOCK} -g ./spin")
        self.assert_agrees("cpu-clock:u", stdin=gzip.compress(self.data.read_bytes()))

    @unittest.skipUnless(HAS_ZSTD, "built without zstd")
    def test_compressed_by_perf(self):
        self.record(f"{CLOCK} -z --call-graph dwarf -m 4M ./bare family")
        self.assert_agrees("cpu-clock:u")

    def test_the_folder_of_threads(self):
        self.record(f"{CLOCK} -g --threads ./spin family")
        self.assert_agrees("cpu-clock:u")

    def test_no_timestamps(self):
        self.record(f"{CLOCK} -g --per-thread --no-timestamp ./spin")
        self.assert_agrees("cpu-clock:u")

    def test_killed(self):
        self.record(f"{CLOCK} -o probe.data true")
        command = f"{RECORD} {CLOCK} -g -m 2 ./spin long".split()
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, start_new_session=True) as perf:
            while perf.poll() is None and not (self.data.exists() and self.data.stat().st_size > 20000):
                time.sleep(0.02)
            os.killpg(perf.pid, signal.SIGKILL)
        found = self.ours("--fold-inlined")
        self.assertIn("was killed", found.messages)
        self.assertEqual((found["metric"], found["exact"], found["rows"][0]["name"]), ("cpu-clock:u", False, "heavy"))

    def test_facts(self):
        self.record(f"{CLOCK} ./spin")
        info = self.ours(view="info")
        self.assertEqual((info["host"], info["date"]), (os.uname().nodename, time.ctime(self.data.stat().st_mtime)))
        self.assertRegex(info["command"], r"perf.* record .* \./spin$")

    def test_a_missing_or_rebuilt_program_and_symfs(self):
        self.record(f"{CLOCK} -g ./spin")
        before = self.ours().costs()
        copy = self.folder / "root" / self.folder.relative_to("/") / "spin"
        copy.parent.mkdir(parents=True)
        (self.folder / "spin").rename(copy)
        self.assertRegex(self.ours().messages, r"\d% of the samples lack names, because .*/spin is missing; .*--symfs")
        self.assertIn("/spin is not under the folder of --symfs", self.ours("--symfs", self.folder).messages)

        shutil.copy(self.folder / "bare", self.folder / "spin")
        found = self.ours()
        self.assertRegex(found.messages, r"[\d.]+% of the samples lack names, because .*/spin has been rebuilt")
        self.assertNotIn("heavy", found.costs())
        self.assertEqual(self.ours("--symfs", self.folder / "root").costs()["heavy"], before["heavy"])

    def test_a_program_that_changed_after_a_recording_with_no_build_ids(self):
        self.record(f"{CLOCK} --no-buildid ./spin")
        self.assertEqual(self.ours().messages, "")
        os.utime(self.folder / "spin", (0, time.time() + 10))
        self.assertRegex(self.ours().messages, "spin is newer than the recording")

    def test_stacks_without_frame_pointers(self):
        self.record(f"{CLOCK} -g ./bare")
        if os.uname().machine == "x86_64":
            self.assertRegex(self.ours().messages, r"[\d.]+% of the stacks seem broken for want of frame pointers")
        self.assert_agrees("cpu-clock:u")

    def test_stacks_that_are_cut_short(self):
        for way, remedy in (("fp", "perf_event_max_stack"), ("dwarf,1024", "dwarf,65528")):
            with self.subTest(way):
                self.record(f"{CLOCK} --call-graph {way} ./spin deep")
                self.assertRegex(self.ours().messages, rf"[\d.]+% of the stacks are cut short.*{remedy}")
