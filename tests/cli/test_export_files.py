"""Where an export goes, and what it must never destroy."""
import os
import subprocess

from support import DATA, PROFTUI, TestCase, report, run

STACKS = b"main;parse 3\nmain;draw 1\n"


class Replacing(TestCase):
    def test_a_glob_does_not_destroy_its_first_file(self):
        first, second = self.write("a.folded", "old 1\n"), self.write("b.folded", STACKS)
        self.assert_refused("a.folded: this file exists.*--force", "--export", first, second)
        self.assertEqual(first.read_text(), "old 1\n")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.folded", "b.folded"])

    def test_force_replaces_and_keeps_the_permissions(self):
        old = self.write("out.folded", "old 1\n")
        old.chmod(0o640)
        self.assertEqual(run("--force", "--export", old, stdin=STACKS).returncode, 0)
        self.assertEqual((report("flat", old)["total"], old.stat().st_mode & 0o777), (4, 0o640))

    def test_force_does_not_replace_an_input(self):
        path = self.write("in.folded", STACKS)
        os.link(path, self.folder / "same.folded")
        self.assert_refused("is an input", "--force", "--export", self.folder / "same.folded", path)
        with path.open("ab") as output:
            result = subprocess.run([PROFTUI, "--export", "-", path], stdout=output, stderr=subprocess.PIPE,
                                    check=False)
        self.assertEqual((result.returncode, path.read_bytes()), (1, STACKS))

    def test_an_empty_or_failed_export_replaces_nothing(self):
        for name, options, message in (("a.folded", ["--focus", "typo"], b"no cost to export"),
                                       ("a.pb.gz", ["--drop", "main"], b"no cost to export"),
                                       ("a.json", [], b"--to pprof")):
            old = self.write(name, "precious")
            result = run("--force", "--export", old, *options, stdin=STACKS)
            self.assertEqual((result.returncode, old.read_text()), (1, "precious"))
            self.assertIn(message, result.stderr)

    def test_an_unknown_ending_is_refused_unless_the_format_is_given(self):
        path = self.folder / "x.png"
        self.assert_refused(r"x\.png: no format has this ending.*--to.* \.svg", "--export", path, stdin=STACKS,
                            status=2)
        self.assertEqual(os.listdir(self.folder), [])
        self.assertEqual(run("--export", path, "--to", "folded", stdin=STACKS).returncode, 0)


class Links(TestCase):
    def test_a_link_stays_and_its_file_is_replaced_only_with_force(self):
        real, link = self.write("sub/real.folded", "old 1\n"), self.folder / "link.folded"
        link.symlink_to("sub/real.folded")
        self.assert_refused("this file exists", "--export", link, stdin=STACKS)
        run("--force", "--export", link, stdin=STACKS)
        self.assertEqual((link.is_symlink(), report("flat", real)["total"]), (True, 4))

    def test_a_link_to_a_file_that_is_yet_to_be_made(self):
        link = self.folder / "link.folded"
        link.symlink_to("real.folded")
        run("--export", link, stdin=STACKS)
        self.assertEqual((link.is_symlink(), report("flat", self.folder / "real.folded")["total"]), (True, 4))

    def test_a_loop_of_links(self):
        link = self.folder / "loop.folded"
        link.symlink_to("loop.folded")
        self.assert_refused("loop.folded: ", "--force", "--export", link, stdin=STACKS)
        self.assertTrue(link.is_symlink())


class Streams(TestCase):
    def test_a_descriptor_is_appended_to(self):
        (self.folder / "link").symlink_to("/dev/stderr")
        for name in ("/dev/stderr", "/dev/fd/2", self.folder / "link"):
            log = self.write("log", "earlier\n")
            with log.open("ab") as output:
                subprocess.run([PROFTUI, "--export", name, "--to", "folded"], input=STACKS, stderr=output, check=True)
                output.write(b"later\n")
            self.assertRegex(log.read_text(), r"(?s)\Aearlier\n.*main;parse 3\n.*later\n\Z")

    def test_a_named_pipe_is_written_to(self):
        pipe = self.folder / "out.folded"
        os.mkfifo(pipe)
        with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
            self.assertEqual(run("--export", pipe, stdin=STACKS).returncode, 0)
            self.assertIn(b"main;parse 3\n", reader.read())
        self.assertTrue(pipe.is_fifo())


class Metrics(TestCase):
    GHC = DATA / "ghc-text" / "basic-bigP.prof"
    AUSTIN = b"# austin: 3.6.0\n# mode: full\n\nP1;T0:1;m.py:main:1 10,0,64\nP1;T0:1;m.py:main:1 10,0,-16\n"

    def omitted(self, form, *args, stdin=b""):
        result = run("--strict", "--export", "-", "--to", form, *args, stdin=stdin)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr.decode().partition("leaves out ")[2].partition(";")[0]

    def test_an_export_names_the_metrics_that_it_leaves_out(self):
        self.assertEqual(self.omitted("folded", self.GHC), "alloc, entries")
        self.assertEqual(self.omitted("speedscope", self.GHC), "entries")
        for form in ("ghc-json", "ghc-text"):
            self.assertEqual(self.omitted(form, stdin=self.AUSTIN), "freed, cpu")

    def test_nothing_is_said_if_nothing_expected_is_lost(self):
        for form in ("ghc-json", "ghc-text", "pprof", "svg", "text"):
            self.assertEqual(self.omitted(form, self.GHC), "")
        self.assertEqual(self.omitted("folded", "--metric", "alloc", self.GHC), "")
        self.assertEqual(self.omitted("folded", stdin=STACKS), "")

    def test_folded_stacks_of_a_metric_with_no_cost_replace_nothing(self):
        old = self.write("old.folded", "old 1\n")
        self.assert_refused("no cost to export", "--force", "--metric", "time", "--export", old,
                            DATA / "ghc-text" / "zero-p.prof")
        self.assertEqual(old.read_text(), "old 1\n")


class Comparisons(TestCase):
    def test_a_format_that_holds_one_side_says_so(self):
        old = self.write("old", "main;parse 9\n")
        for form in ("folded", "speedscope"):
            result = run("--diff", old, "--export", "-", "--to", form, stdin=STACKS)
            self.assertIn(b"only the new side", result.stderr)
            self.assertEqual(report("flat", stdin=result.stdout)["total"], 4)
        for form in ("pprof", "svg", "text"):
            self.assertEqual(run("--diff", old, "--export", "-", "--to", form, stdin=STACKS).stderr, b"")
