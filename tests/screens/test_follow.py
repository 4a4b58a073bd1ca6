"""--follow and F: a file or pipe that grows, and a file that is replaced."""
import gzip
import os
import re
import time
from pathlib import Path

from formats.perf_recordings import Recording
from formats.test_ghc_eventlog import BEGIN, CENTRES, END, band, log, sample
from property.test_samples import Sample, perf_text
from screens.tmux import ScreenTest

HEAP_HEADER = 'JOB "p"\nDATE "d"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\nBEGIN_SAMPLE 0\nEND_SAMPLE 0\n'


def census(second, **bands):
    lines = "".join(f"{name}\t{size}\n" for name, size in bands.items())
    return f"BEGIN_SAMPLE {second}\n{lines}END_SAMPLE {second}\n"


class Following(ScreenTest):
    opening_screens = ScreenTest.opening_screens + "|Waiting for"

    def append(self, contents, name="p"):
        with open(self.folder / name, "ab") as file:
            file.write(contents.encode() if isinstance(contents, str) else contents)

    def wait_for_title(self, pattern):
        """An unfinished tail is no damage, so there is never a warning."""
        screen = self.wait_for(rf"\A.*{pattern}.* following$")
        self.assertNotIn("warning", screen)
        return screen

    def test_a_perf_recording_is_compared_with_the_run_before(self):
        def recording(samples, killed=False):
            made = Recording("cpu-clock")
            made.name(1, 7, 7, "shop")
            for moment in range(samples):
                made.sample(10 + moment, 7, [0x1000], 1000000, rest=bytes(60000))
            return made.file(killed)

        self.write("p", recording(1))
        self.start("--follow", "p")
        self.wait_for(r"\A.* 1.00 ms ")

        self.write("next", recording(3, killed=True))
        os.replace(self.folder / "next", self.folder / "p")
        self.wait_for(r"\A.* 3.00 ms ")
        with open(self.folder / "p", "r+b") as file:
            file.write(recording(5))
        self.wait_for(r"\A.* 5.00 ms ")

        self.press("D")
        self.wait_for(r"\A.* 1.00 ms -> 5.00 ms ")

    def test_folded_stacks_keep_the_cursor_and_the_filters(self):
        self.write("p", "main;lex 10\nmain;draw;text 5\nmain;gc 1\nmain;draw;text 1")
        self.start("--follow", "--drop", "gc", "p")
        self.wait_for_title(" 16 weight")
        self.press("*", "G")
        self.wait_for_cursor(" 5 .* text")

        self.append("00\nmain;gc 7\nmain;new 2\n")
        self.assertRegex(self.wait_for_title(" 125 weight"), "dropped: gc(.|\n)* new")
        self.wait_for_cursor(" 105 .* text")

    def test_perf_text_never_counts_half_a_stack(self):
        whole = perf_text([Sample(0, "app 1", (("a.f", 1),), 10), Sample(9, "app 1", (("a.f", 1), ("a.g", 2)), 30)])
        cut = whole.rindex("\t")
        self.write("p", whole[:cut])
        self.start("--follow", "p")
        self.wait_for_title(" 10 cycles")

        self.append(whole[cut:])
        self.wait_for_title(" 40 cycles")
        self.press("3")
        self.wait_for(r" 10 .* 100\.0 +a\.f")

    def test_an_eventlog_that_is_cut_inside_an_event(self):
        whole = log(*CENTRES, sample(1), sample(1), sample(2))
        self.write("p", whole[:-7])
        self.start("--follow", "p")
        self.wait_for_title(" 2 ")
        self.wait_for("--eventlog-flush-interval=1")

        self.append(whole[-7:])
        self.assertNotIn("flush", self.wait_for_title(" 3 "))

    def test_an_eventlog_that_is_cut_inside_a_census(self):
        whole = log(BEGIN, band("a", 500), END, BEGIN, band("a", 700), band("b", 200), END)
        self.write("p", whole[:-25])
        self.start("--follow", "p")
        self.wait_for_title("500 B")

        self.append(whole[-25:])
        self.wait_for_title("900 B")

    def test_a_heap_table_keeps_its_row(self):
        self.write("p", HEAP_HEADER + census(1, THUNK=300, ARR=200, PAP=100) + "BEGIN_SAMPLE 2\nPAP\t900\n")
        self.start("--follow", "p")
        self.wait_for_title("600 B")
        self.press("j")
        self.wait_for_cursor("ARR")

        self.append("THUNK\t20\nARR\t10\nEND_SAMPLE 2\n")
        self.wait_for_title("930 B")
        self.wait_for_cursor("10 B .*ARR")

    def test_a_compressed_pipe_until_it_ends(self):
        os.mkfifo(self.folder / "p")
        self.start("--follow", "p")
        with open(self.folder / "p", "wb") as pipe, gzip.GzipFile(fileobj=pipe, mode="wb") as packed:
            packed.write(b"main;a 1\nmain;b 2\n")
            packed.flush()
            self.wait_for_title(" 3 weight")
            packed.write(b"main;a 4")
        self.wait_for(r"\A.* 7 weight +ended$")

    def test_waits_for_a_file_and_says_why(self):
        self.start("--follow", "p")
        self.wait_for("Waiting for p(.|\n)*No such file(.|\n)*--eventlog-flush-interval")
        self.write("p", "")
        self.wait_for("the input is empty")
        self.append("main;a 1\nmain;b 2\n")
        self.wait_for_title(" 3 weight")

    def check_replacing(self, replace):
        self.write("p", "main;a 1\nmain;b 2\n")
        self.start("--follow", "p")
        self.wait_for_title(" 3 weight")
        replace()
        self.wait_for("D compares with the previous load")
        self.wait_for_title(" 9 weight")

        self.append("main;a 3\n")
        self.wait_for_title(" 12 weight")
        self.press("D")
        self.wait_for_title("3 -> 12")

    def test_another_file_takes_its_name(self):
        self.check_replacing(lambda: self.write("new", "main;a 7\nmain;b 2\n").rename(self.folder / "p"))

    def test_it_is_rewritten_and_longer_before_anyone_looks(self):
        self.check_replacing(lambda: self.write("p", "main;a 3\nmain;b 2\nmain;c 4\n"))

    def test_the_key_starts_and_pauses(self):
        self.write("p", "main;a 1\nmain;b 2\n")
        self.start("p")
        self.press("F")
        self.wait_for_title(" 3 weight")
        self.press("F")
        self.wait_for(r"paused \(F\)")

        self.append("main;a 4\n")
        time.sleep(1.5)
        self.assertIn(" 3 weight", self.screen())
        self.press("F")
        self.wait_for_title(" 7 weight")

    def test_reads_each_byte_once_and_leaves_no_process(self):
        self.write("p", "main;a 1\nmain;b 2\n" * 100_000)
        self.start("--follow", self.folder / "p")
        self.wait_for_title(" 300k weight")

        def followers():
            return [path.parent for path in Path("/proc").glob("[0-9]*/cmdline")
                    if re.search(rb"\A\S*proftui\0--follow\0" + bytes(self.folder), read_or_nothing(path))]

        # Were the old bytes read again, this change to them would show.
        with open(self.folder / "p", "r+b") as file:
            file.write(b"main;renamed    3\n")
            file.seek(0, os.SEEK_END)
            file.write(b"main;c 1000\n")
        self.assertNotIn("renamed", self.wait_for_title(" 301k weight"))
        self.assertGreater(len(followers()), 1)

        self.press("Q")
        self.wait_for("exit status 0")
        self.assertEqual(followers(), [])

    def test_needs_the_screen_and_one_file(self):
        path = self.write("p", "main;a 1\nmain;b 2\n")
        self.assert_refused("--follow needs the screen", "--follow", "--report", "flat", path, status=2)
        self.start("p", "p")
        self.press("F")
        self.wait_for("only one file can be followed")


def read_or_nothing(path):
    """A process may end while it is being looked at."""
    try:
        return path.read_bytes()
    except OSError:
        return b""
