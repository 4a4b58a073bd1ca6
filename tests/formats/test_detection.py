"""Text that is no profile, or a profile that was mangled on its way, is never read in silence."""
import bz2
import gzip
import io
import lzma
import subprocess
import tarfile
import unittest

from support import DATA, TestCase, report, run

STACKS = "main;parse 70\nmain;render 30\n"
TEXT_FORMATS = ("callgrind", "folded", "ghc-heap", "ghc-text", "gprof-text", "llvm-text", "perf-script")
PREFIXES = {"GitHub": lambda n: f"2024-05-01T10:00:00.{n:07}Z ", "syslog": lambda n: "May  1 10:00:00 box app[7]: ",
            "Jenkins": lambda n: f"[10:00:{n % 60:02}] ", "Compose": lambda n: "app_1  | ",
            "kubectl": lambda n: "[pod/app] ", "mail": lambda n: "> ", "git": lambda n: "remote: ",
            "cat -n": lambda n: f"{n:6}\t", "grep -n": lambda n: f"{n}:"}
READS_ZSTD = b"cannot decode" not in run(stdin=b"\x28\xb5\x2f\xfd").stderr


def flat(text, *args):
    return report("flat", *args, stdin=text.encode())


class Mangled(TestCase):
    def samples(self):
        for name in TEXT_FORMATS:
            path = min((DATA / name).iterdir(), key=lambda path: path.stat().st_size)
            yield name, path.read_bytes().decode(errors="replace").splitlines()

    def test_a_prefix_on_each_line_is_named(self):
        for name, lines in self.samples():
            for tool, prefix in PREFIXES.items():
                with self.subTest(name=name, tool=tool):
                    text = "".join(f"{prefix(number)}{line}\n" for number, line in enumerate(lines, 1))
                    self.assert_refused("prefix such as .*--input-format", stdin=text.encode())

    def test_colour_codes_are_named(self):
        for name, lines in self.samples():
            with self.subTest(name):
                self.assert_refused("colour codes", stdin="".join(f"\x1b[32m{x}\x1b[0m\n" for x in lines).encode())
        self.assert_refused("colour codes", stdin=STACKS.replace("main", "\x1b[01;31mmain\x1b[m").encode())

    def test_a_log_above_the_profile_is_no_prefix(self):
        text = "2024-05-01 10:00:00 working\n" * 9 + "f:9:0\n 1: 9\n"
        self.assertEqual(flat(text, "--strict")["total"], 9)

    def test_a_chosen_format_reads_the_file_as_it_is(self):
        self.assertEqual(flat("[a] b;c 1\n[a] b;d 2\n", "--input-format", "folded").row("[a] b")["total"], 3)

    def test_other_packings_name_their_pipe(self):
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz") as tar:
            tar.add(DATA / "other" / "search.prof", "a.prof")
        for contents, pipe in ((lzma.compress(b"a;b 1\n"), "xzcat"), (bz2.compress(b"a;b 1\n"), "bzcat"),
                               (archive.getvalue(), "tar -xOf")):
            self.assert_refused(pipe + r" FILE.* \| proftui -", stdin=contents)


class NoProfile(TestCase):
    def test_tables_logs_and_lists(self):
        for text in ("name\tamount\nAnna\t12\nBob\t7\n", "Anna\t12\nBob\t7\n", "name amount\nAnna 12\nBob 7\n",
                     "Anna   12\nBob     7\n", "Process, Weight\napp.exe (12), 40.5, 7\napp.exe (12), 9.5, 2\n",
                     '1.2.3.4 - - [1/Oct] "GET /a;id=1" 200 2326\n1.2.3.5 - - [1/Oct] "GET /a;id=2" 200 512\n',
                     "Buffers:           56776 kB\nCached:           991960 kB\nSwapCached:            0 kB\n" * 2,
                     " 3000 (3.84%)           4000              7000            f\n" * 3,
                     "# The server\nPort 22\nMaxSessions 10\n", "main.c:10:5\nutil.c:22:7\n", "me:100000:65536\n"):
            with self.subTest(text[:60]):
                self.assert_refused("not a profile.*--input-format", stdin=text.encode())


class TitlesAndFooters(TestCase):
    def test_text_that_ends_in_a_number_is_skipped_with_a_warning(self):
        for line in ("Profile of build 20240501", "Process exited with code 137", "Samples: 4000"):
            for text, number in ((f"{line}\n{STACKS}", 1), (f"{STACKS}{line}\n", 3)):
                with self.subTest(text):
                    found = flat(text)
                    self.assertEqual(found["total"], 100)
                    self.assertRegex(found.messages, f":{number}: skipped 1 line .*--input-format folded")
        self.assertEqual(flat(STACKS + "Write output 5\n", "--strict", "--input-format", "folded")["total"], 105)

    def test_a_title_does_not_undo_two_columns(self):
        found = flat("Profile of build 7\nmain;a 1 2\nmain;b 3 4\n")
        self.assertEqual((found["base_total"], found["total"]), (4, 6))

    def test_a_true_total_is_no_loss(self):
        for footer in ("total 100", "Total samples: 100"):
            self.assertEqual(flat(STACKS + footer, "--strict")["total"], 100)

    def test_a_line_at_either_end_that_is_unlike_the_stacks_is_not_counted(self):
        for line in ("exit status 1\n", "Build 20240501\n", "Build 20240501\nRun 20240502\n"):
            for text in (line + STACKS, STACKS + line):
                found = flat(text)
                self.assertEqual((found["total"], found["exact"]), (100, False), text)
                self.assertIn("--input-format folded", found.messages)
        self.assertEqual(flat("Build 20240501\nmain;a 100\n")["total"], 100)

    def test_names_like_the_other_roots_are_stacks(self):
        for text in ("Parse input 10\nParse input;lex 80\nWrite output 10\n", "Idle 30\nmain;a 30\nmain;b 40\n",
                     "io worker;read 30\nio worker;write 30\nnet worker 40\n", "f (a.py:1) 0\n" + STACKS):
            with self.subTest(text):
                self.assertEqual(flat(text, "--strict")["total"], 100)

    def test_an_export_is_judged_by_its_own_total(self):
        exported = run("--input-format", "folded", "--export", "-", "--to", "folded",
                       stdin=(STACKS + "Write the output 5\n").encode()).stdout.decode()
        self.assertEqual(flat(exported, "--strict")["total"], 105)
        exported = run("--export", "-", "--to", "folded", stdin=STACKS.encode()).stdout.decode()
        self.assertEqual(flat(f"Profile of build 7\n{exported}Exit code 1\n")["total"], 100)

    def test_a_rust_array_is_one_frame(self):
        found = report("tree", stdin=b"main;f::<[u8;g 1\nmain;f::<[u8; 32]> 30\nmain;f::<[u8; 32]>;[a]; b 2\n")
        self.assertEqual(found.costs()["main > f::<[u8; 32]>"], (30, 32))
        self.assertEqual(found.costs()["main > f::<[u8; 32]> > [a]"], (0, 2))
        self.assertEqual(flat("main;f::<[u8; 32]> 1 2\n").row("f::<[u8; 32]>")["base_self"], 1)


class Compression(TestCase):
    def test_bytes_after_gzip(self):
        packed = gzip.compress(STACKS.encode())
        self.assertEqual(report("flat", "--strict", stdin=packed + bytes(9) + packed + b"\n")["total"], 200)
        found = report("flat", stdin=packed + b"trailing text\n")
        self.assertEqual(found["total"], 100)
        self.assertIn("after the end of the gzip data", found.messages)

    @unittest.skipUnless(READS_ZSTD, "built without zstd")
    def test_long_windows_and_skippable_frames(self):
        packed = subprocess.check_output(["zstd", "-cq", "--long=28"], input=STACKS.encode())
        skippable = b"\x5e\x2a\x4d\x18\4\0\0\0abcd"
        self.assertEqual(report("flat", "--strict", stdin=skippable + packed + skippable + packed)["total"], 200)


class Austin(TestCase):
    def totals(self, text, metrics):
        return [flat(text, "--strict", "--metric", metric)["total"] for metric in metrics]

    def test_version_2(self):
        text = "P12;T7f1c;main (app.py);L3;load (app.py);L9 300 4096 0\nP12;T7f1c;main (app.py);L4 100 0 -1024\n"
        self.assertEqual(self.totals(text, ("time", "alloc", "freed")), [400, 4096, 1024])
        self.assertEqual(flat(text).costs()["main (app.py)"], (100, 400))
        self.assertEqual(flat("P1;T2;f (a.py);L3 7\nP1;T2;g (a.py);L3 5\n").costs()["f (a.py)"], (7, 7))

    def test_version_3(self):
        text = "# mode: full\n\nP12;T0:12;app.py:main:3 300,0,4096\nP12;T0:12 100,1,-96\n\n# duration: 400\n"
        self.assertEqual(self.totals(text, ("time", "cpu", "alloc", "freed")), [400, 300, 4096, 96])
        self.assertIn(":7: skipped 1 line", flat(text + "P12;T0:12;f 30").messages)
