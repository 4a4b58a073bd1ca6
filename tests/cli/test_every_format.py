"""What must hold for every sample of every format: detection, re-saving, damage and limits."""
import gzip
import random
import resource
import subprocess
import unittest

from support import DATA, HAS_LIBELF, HAS_ZSTD, IS_SANITIZED, TestCase, report, run

NOT_FORMATS = {"fuzz", "other", "programs"}
EXECUTABLE = ("--exe", DATA / "programs" / "calls")
SAMPLES = sorted(path for path in DATA.glob("*/*") if path.parent.name not in NOT_FORMATS)
BINARY = {"ghc-eventlog", "gmon", "jfr", "llvm-binary", "perf-data", "pprof", "pstats"}


def numbers(contents, *arguments):
    """The format and every figure, from a pipe and so with no file name to go by."""
    info = report("info", "--strict", *EXECUTABLE, *arguments, "-", stdin=contents)
    view = "lifetimes" if info["format"] == "ghc-lifetimes" else "flat"
    if info["format"] == "ghc-eventlog" and not info["metrics"]:
        view = "runtime"
    rows = report(view, *EXECUTABLE, *arguments, "-", stdin=contents)["rows"]
    return info["format"], info["metrics"], [{key: value for key, value in row.items() if not isinstance(value, str)} for row in rows]


def damage(contents, rng):
    at = rng.randrange(len(contents))
    return rng.choice([contents[:at], contents[:at] + rng.randbytes(rng.randint(1, 4)) + contents[at + 1:],
                       contents[:at] + contents[at + rng.randint(1, 200):], contents[:at] + b"9" * 19 + contents[at:]])


class EveryFormat(TestCase):
    def readable(self, paths):
        """Those that this build can read. Leaving out the others counts as a skip."""
        readable = [path for path in paths if HAS_LIBELF or path.parent.name != "gmon"]
        if readable != paths:
            with self.subTest("gmon"):
                self.skipTest("built without libelf")
        return readable

    def test_every_reader_has_samples(self):
        readers = run("--help").stdout.decode().split("compressed:")[1].split("Exports:")[0].replace(",", " ").split()
        self.assertEqual(set(readers), {path.parent.name for path in SAMPLES})

    def test_detected_through_a_pipe_plain_and_compressed(self):
        for path in self.readable(SAMPLES):
            with self.subTest(path=path):
                contents = path.read_bytes()
                clean = numbers(contents)
                self.assertEqual(clean[0], path.parent.name)
                self.assertEqual(numbers(gzip.compress(contents[:99]) + gzip.compress(contents[99:])), clean)

    @unittest.skipUnless(HAS_ZSTD, "built without zstd")
    def test_detected_through_zstd(self):
        for path in self.readable(SAMPLES):
            with self.subTest(path=path):
                contents = path.read_bytes()
                self.assertEqual(numbers(subprocess.check_output(["zstd", "-cq"], input=contents)), numbers(contents))

    def test_text_saved_another_way_gives_the_same_numbers(self):
        for path in (path for path in SAMPLES if path.parent.name not in BINARY):
            contents = path.read_bytes().decode(errors="replace").encode()
            forms = {"CRLF": contents.replace(b"\n", b"\r\n"), "mark": b"\xef\xbb\xbf" + contents,
                     "UTF-16": contents.decode().encode("utf-16"), "no last newline": contents.rstrip(b"\n"),
                     "blank lines": b"\n\n" + contents + b"\n\n", "prompt": b"$ cat profile\n" + contents}
            clean = numbers(contents)
            for name, form in forms.items():
                with self.subTest(path=path, form=name):
                    self.assertEqual(numbers(form), clean)

    def test_damage_gives_a_report_or_one_clear_line(self):
        rng = random.Random(1)
        for path in self.readable(SAMPLES):
            for _ in range(12):
                result = run("--report", "tree", "--limit", "200", *EXECUTABLE, "-", stdin=damage(path.read_bytes(), rng))
                self.assertRegex(result.stderr.decode(), r"\A(proftui: .*\n)*\Z" if result.returncode == 0 else r"\A(proftui: .*\n)+\Z")

    def test_the_fuzzers_inputs_give_a_report_or_a_message(self):
        paths = sorted(DATA.glob("fuzz/*/*"))
        self.assertTrue(paths)
        for path in self.readable(paths):
            with self.subTest(path=path):
                result = run("--input-format", path.parent.name, "--report", "tree", "--limit", "50", *EXECUTABLE, path)
                self.assertRegex(result.stderr.decode(), r"\A(proftui: .*\n)*\Z")


class Bytes(TestCase):
    STACKS = "".join(f"main;function_{i} 1\n" for i in range(20000)).encode()

    def test_cut_off_gzip_keeps_what_came_before(self):
        result = report("flat", stdin=gzip.compress(self.STACKS)[:30000])
        self.assertIn("gzip data is cut off", result.messages)
        self.assertTrue(0 < result["total"] < 20000)

    def test_a_large_compressed_file_is_read_ahead_with_the_same_results(self):
        rng = random.Random(1)
        packed = gzip.compress("".join(f"main;f{rng.getrandbits(64)} 1\n" for _ in range(100000)).encode(), 1)
        self.assertEqual(report("info", "--strict", self.write("whole", packed))["total"], 100000)
        self.assertIn("gzip data is cut off", report("info", self.write("cut", packed[:-9999])).messages)
        self.assert_refused("gzip data is damaged", self.write("damaged", packed[:-8] + bytes(8)))
        self.assert_refused("not a profile", self.write("noise", gzip.compress(bytes(9) + rng.randbytes(4 << 20), 1)))

    def test_a_wrong_checksum_is_refused(self):
        packed = gzip.compress(self.STACKS)
        self.assert_refused("gzip data is damaged", stdin=packed[:-8] + b"\0\0\0\0" + packed[-4:])

    def test_lone_carriage_returns_are_named(self):
        self.assert_refused("carriage return", stdin=b"a;b 1\ra;c 2\r")

    def test_a_line_past_the_limit(self):
        self.assert_refused("256 MB", stdin=gzip.compress(b"a;b 1\n" * 30000) + gzip.compress(b"x" * (1 << 20), 1) * 258)

    def test_a_stack_past_the_limit(self):
        self.assert_refused("1,000,000 frames", stdin=b"f;" * 1000000 + b"f 1\n")

    def test_a_sum_past_64_bits(self):
        self.assert_refused("overflow", stdin=b"a 9223372036854775807\nb 1\n")

    @unittest.skipIf(IS_SANITIZED, "a sanitized program cannot start under this limit")
    def test_running_out_of_memory_gives_a_message(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (48 << 20, 48 << 20))
        result = run(self.write("p", "".join(f"{i};" + "f;" * 1000 + "g 1\n" for i in range(4000))), preexec_fn=limit)
        self.assertEqual((result.returncode, result.stderr), (1, b"proftui: out of memory\n"))
