"""gmon.out files and saved gprof reports."""
import re
import shutil
import struct
import subprocess
import unittest

from support import DATA, HAS_LIBELF, TestCase, report, run

PROGRAM = DATA / "programs" / "calls"
GMON = DATA / "gmon" / "calls.gmon.out"
REPORTS = DATA / "gprof-text"
TICK = 10_000_000


def flat(*args, **options):
    return report("flat", "--limit", 0, "--min", 0, *args, **options)


def hundredths(profile):
    """Sorted (name, self, total, calls) of every row."""
    return sorted((row["name"], round(row["self"] / TICK), round(row["total"] / TICK), row["calls"])
                  for row in profile["rows"])


def elf(symbols, order="<", wide=True):
    """An executable with nothing but symbols: (name, address, size, is_global), or a file's name."""
    strings, table = b"\0", bytes(24 if wide else 16)
    for symbol in symbols:
        is_file = isinstance(symbol, str)
        name, address, size, is_global = (symbol, 0, 0, False) if is_file else symbol
        info, section = (4, 0xfff1) if is_file else (is_global << 4 | 2, 1)
        table += (struct.pack(order + "IBBHQQ", len(strings), info, 0, section, address, size) if wide
                  else struct.pack(order + "IIIBBH", len(strings), address, size, info, 0, section))
        strings += name.encode() + b"\0"
    word, start = ("Q", 64) if wide else ("I", 52)
    layout = struct.Struct(f"{order}II4{word}II2{word}")
    sections = (bytes(layout.size) + layout.pack(0, 8, 6, 0, 0, 0x1000, 0, 0, 1, 0)
                + layout.pack(0, 2, 0, 0, start + 4 * layout.size, len(table), 3, 1, 1, 24 if wide else 16)
                + layout.pack(0, 3, 0, 0, start + 4 * layout.size + len(table), len(strings), 0, 0, 1, 0))
    identity = b"\x7fELF" + bytes([1 + wide, 1 + (order == ">"), 1]) + bytes(9)
    header = struct.pack(f"{order}HHI3{word}I6H", 2, 20, 1, 0, 0, start, 0, start, 0, 0, layout.size, 4, 3)
    return identity + header + sections + table + strings


def gmon(ticks, arcs, order="<", wide=True, end=0x400):
    """`ticks` is by address; `arcs` are (from, to, count)."""
    word = "Q" if wide else "I"
    bins = [ticks.get(address, 0) for address in range(0, end, 4)]
    return (b"gmon" + struct.pack(order + "I12x", 1)
            + struct.pack(f"{order}B2{word}II15sc{len(bins)}H", 0, 0, end, len(bins), 100, b"seconds", b"s", *bins)
            + b"".join(struct.pack(f"{order}B2{word}I", 1, *arc) for arc in arcs))


SYMBOLS = ["a.c", ("helper", 0x100, 0x40, False), ("work.isra.0", 0x140, 0x40, False),
           "b.c", ("helper", 0x180, 0x40, False), "b.c", ("helper", 0x1c0, 0x40, False),
           ("__main", 0x200, 0x80, True), ("main", 0x200, 0x80, True), ("_Z4leafi", 0x280, 0x80, True),
           ("mcount", 0x300, 0x40, True), ("etext", 0x3fe, 0, True)]
TICKS = {0x104: 1, 0x144: 2, 0x184: 4, 0x1c4: 3, 0x284: 40, 0x304: 9}
ARCS = [(0x210, 0x108, 1), (0x210, 0x148, 1), (0x220, 0x188, 1), (0x220, 0x1c8, 1),
        (0x110, 0x288, 3), (0x150, 0x288, 1), (0x290, 0x288, 7)]


@unittest.skipUnless(HAS_LIBELF, "built without libelf")
class GmonTest(TestCase):
    def load(self, data, symbols=SYMBOLS, **layout):
        return flat("--exe", self.write("app", elf(symbols, **layout)), "-", stdin=data)

    def test_every_word_size_and_byte_order(self):
        for order in "<>":
            for wide in True, False:
                with self.subTest(order=order, wide=wide):
                    profile = self.load(gmon(TICKS, ARCS, order, wide), order=order, wide=wide)
                    self.assertEqual(hundredths(profile), [
                        ("helper", 1, 31, 1), ("helper", 3, 3, 1), ("helper", 4, 4, 1),
                        ("leaf(int)", 40, 40, 4), ("main", 0, 50, 0), ("work.isra.0", 2, 12, 1)])
                    self.assertEqual((profile["total"], profile["exact"], profile.messages),
                                     (50 * TICK, False, ""))
                    self.assertEqual(profile.row("_Z4leafi")["recursive_calls"], 7)

    def test_a_bin_is_shared_between_the_functions_that_it_covers(self):
        symbols = [("a", 0x100, 2, True), ("b", 0x102, 9, True), ("etext", 0x400, 0, True)]
        self.assertEqual(self.load(gmon({0x100: 6}, []), symbols).costs(),
                         {"a": (3 * TICK,) * 2, "b": (3 * TICK,) * 2})

    def test_agrees_with_the_report_that_gprof_printed(self):
        ours, theirs = flat("--exe", PROGRAM, GMON), flat(REPORTS / "calls.txt")
        self.assertEqual(hundredths(ours), hundredths(theirs))
        self.assertEqual(ours.row("expr")["cycle"], ours.row("term")["cycle"])
        self.assertAlmostEqual(ours.row("is_odd")["cycle_total"], 17 * TICK, delta=TICK / 2)
        self.assertIn(ours.row("fib")["location"], ("./calls_main.c:10", ""))

    def test_calls_into_a_library_built_with_pg(self):
        calls = [(0x210, 0x7f3cce62a125, 5), (0x220, 0x7f3cce62a103, 1)]
        profile = self.load(gmon(TICKS, calls + ARCS))
        self.assertEqual((hundredths(profile), profile.messages), (hundredths(self.load(gmon(TICKS, ARCS))), ""))

    def test_numbers_above_a_translated_report(self):
        text = (REPORTS / "calls.txt").read_text().replace("Flat profile:", "Flaches Profil:")
        self.assertEqual(hundredths(flat(stdin=("12.50 0.25 0.25 warmup\n" + text).encode())),
                         hundredths(flat(REPORTS / "calls.txt")))

    def test_runs_add_up(self):
        once, twice = flat("--exe", PROGRAM, GMON), flat("--exe", PROGRAM, GMON, GMON)
        self.assertEqual((twice["total"], twice.row("no_time")["calls"]), (2 * once["total"], 2000))

    def test_a_run_with_no_time_opens_on_calls(self):
        self.assertEqual(flat("--exe", PROGRAM, DATA / "gmon" / "no-time.gmon.out")["metric"], "calls")

    def test_unusable_executables_get_a_remedy(self):
        self.assert_refused("name its executable", GMON)
        self.assert_refused("cannot open the executable", "--exe", self.folder / "gone", GMON)
        self.assert_refused("wrapper script", "--exe", self.write("script", "#!/bin/sh\n"), GMON)
        self.assert_refused("not an ELF", "--exe", self.folder, GMON)
        self.assert_refused("before it was stripped", "--exe", self.write("bare", elf([])), GMON)

    def test_another_build_is_refused(self):
        moved = [s if isinstance(s, str) or s[0] == "etext" else (s[0], s[1] // 2, 8, s[3]) for s in SYMBOLS]
        for program in (elf(SYMBOLS[:-1] + [("etext", 0x408, 0, True)]), elf(SYMBOLS, order=">"),
                        elf(SYMBOLS, wide=False), elf(moved)):
            self.assert_refused("does not match", "--exe", self.write("app", program), "-",
                                stdin=gmon(TICKS, ARCS))

    def test_damage_keeps_what_came_before(self):
        data = gmon(TICKS, ARCS)
        for damaged, message, ticks in ((data[:-3], "cut off: the remaining calls", 50),
                                        (data[:61 + 256], "last 50% of the code", 10),
                                        (data + b"\x09", "unknown record type 9", 50),
                                        (gmon(TICKS, ARCS + [(0x210, 0x9000, 1)]), "1 of 8 arcs", 50)):
            profile = self.load(damaged)
            self.assertIn(message, profile.messages)
            self.assertEqual(profile["total"], ticks * TICK)

    @unittest.skipUnless(shutil.which("gcc") and shutil.which("gprof"), "needs gcc and gprof")
    def test_a_live_run_agrees_with_the_installed_gprof(self):
        self.write("app.c", """
            #include <time.h>
            static volatile long sink;
            static void spin(int ms) {
                for (clock_t end = clock() + ms * (CLOCKS_PER_SEC / 1000); clock() < end;)
                    for (int i = 0; i < 200000; i++) sink += i;
            }
            void odd(int n);
            void even(int n) { spin(10); if (n) odd(n - 1); }
            void odd(int n) { if (n) even(n - 1); }
            int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
            int main(void) { spin(100); even(10); sink = fib(25); return 0; }
            """)
        for command in "gcc -pg -g -O0 -o app app.c", "./app":
            subprocess.run(command.split(), cwd=self.folder, check=True)
        printed = subprocess.run(["gprof", "-b", "-q", "app"], cwd=self.folder, check=True,
                                 capture_output=True, text=True).stdout
        entries = re.findall(r"(?m)^\[\d+\] +\S+ +(\S+) +(\S+) +(\d*)\+?(\d*) +(\w+) ", printed)
        ours = flat("--strict", self.folder / "app", self.folder / "gmon.out")
        self.assertLessEqual({"spin", "even", "odd", "fib"}, {entry[-1] for entry in entries})
        for own, children, calls, recursive, name in entries:
            row = ours.row(name)
            self.assertAlmostEqual(row["self"] / 1e9, float(own), delta=0.0051)
            self.assertAlmostEqual((row["total"] - row["self"]) / 1e9, float(children), delta=0.0051)
            self.assertEqual((row["calls"], row.get("recursive_calls", 0)),
                             (int(calls or 0), int(recursive or 0)))


class ReportTest(TestCase):
    text = (REPORTS / "calls.txt").read_text()
    heading = text[:text.index(" 27.60")]

    def test_values(self):
        profile = flat(REPORTS / "calls.txt")
        self.assertEqual(profile["total"], 156 * TICK)
        self.assertLessEqual({("main", 8, 132, 0), ("fib", 21, 21, 1), ("factor", 0, 6, 22)},
                             set(hundredths(profile)))
        self.assertEqual({row["location"]: row["calls"] for row in profile["rows"] if row["name"] == "helper"},
                         {"calls_reader.c": 3, "calls_writer.c": 7})
        callers = report("callers", "--function", "shared_leaf", REPORTS / "calls.txt")
        self.assertEqual({row["name"]: row["calls"] for row in callers["rows"]},
                         {"cheap_caller": 9, "costly_caller": 1, "at_exit_hook": 1})

    def test_layouts_languages_and_saved_forms_agree(self):
        forms = [(REPORTS / name).read_text() for name in ("bsd.txt", "german.txt", "graph-only.txt")]
        forms += [self.text.replace("\n", "\r\n"), self.text.replace("\n", "\n\n"), self.text.rstrip(),
                  "$ gprof -b calls\n" + self.text, self.text.replace("\f", "").expandtabs()]
        for form in forms:
            self.assertEqual(hundredths(flat("--strict", stdin=form.encode())),
                             hundredths(flat(REPORTS / "calls.txt")))

    def test_the_programs_output_above_the_report(self):
        for name in ("calls.txt", "graph-only.txt", "bsd.txt"):
            above = b"Done in 3.2 minutes.\n1.0 2.0 3.0 result\n0.5 0.25 loss\n"
            found = flat("--strict", stdin=above + (REPORTS / name).read_bytes())
            self.assertEqual(hundredths(found), hundredths(flat(REPORTS / "calls.txt")))

    def test_a_cut_before_the_call_graph(self):
        for end, message in ((" 13.48 ", "cut off or filtered: 72.4% of the time"), ("     0.43     0.43", "1 damaged"),
                             ("index % time", "before its first entry")):
            self.assertIn(message, flat(stdin=self.text[:self.text.index(end)].encode()).messages)

    def test_a_report_by_lines(self):
        profile = flat("--strict", REPORTS / "lines.txt")
        self.assertEqual((profile["total"], profile.row("fib")["location"]), (156 * TICK, "calls_main.c:10"))

    def test_odd_names_and_wide_numbers(self):
        name = "std::map<int, char [3]>::operator[](int) const"
        text = (f"                0.50    0.00 2897839619/2897839619     main [1]\n"
                f"[10000   9.0    0.50    0.00 2897839619         {name} <cycle 12> [10000]\n-------\n")
        self.assertEqual(flat("--strict", stdin=text.encode()).row(name)["calls"], 2897839619)

    def test_rounded_rows_add_up_to_the_cumulative_column(self):
        rows = "".join(f"  1.00 {(i + 1) * 0.006:.2f} 0.01 f{i}\n" for i in range(100))
        profile = flat("--strict", stdin=(self.heading + rows).encode())
        self.assertEqual((profile["total"], profile.row("f7")["self"]), (60 * TICK, 6_000_000))

    def test_damage_is_reported(self):
        for text, message in ((self.text[:self.text.index("[5]     12.2")], "entries of .* are missing"),
                              (self.text.replace("0.64     0.21", "0.64     0.#1"), ":7: skipped 1 damaged"),
                              (re.sub(".* compare\n", "", self.text), "cumulative column by 0.15 seconds"),
                              (self.text + self.text, "a second report")):
            profile = flat(stdin=text.encode())
            self.assertRegex(profile.messages, message)
            self.assertEqual(profile["total"], 156 * TICK)
