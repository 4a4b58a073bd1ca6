"""The layouts of perf script -F, and which frames of its text are one function."""
from formats.test_perf import EVERYTHING, flat, sample
from support import TestCase, report

HEADER = "app 1 1.0: 1 cycles:"

# As perf 6.1 pads them. Each has the weight of one sample.
HEADERS = (("", 1), ("app ", 1), (" 6893 ", 1), (" 6893/6894  ", 1), ("[001] ", 1), ("cycles:u: ", 1),
           ("    250000 ", 250000), (" 3822.555173: ", 1), ("app cpu-clock:u: ", 1),
           ("    250000 cycles: ", 250000), ("app  6893 [000] U      3822.555173:          7 cycles: ", 7),
           ("app  6893 2027-01-02 20:22:12.123456  3822.555173:          7 cycles: ", 7))
TRAILERS = (" insn: 66 0f ef c0", " ilen: 2 insn: f3 aa", " ABI:2    AX:0xe4aed    BX:0x5584841592a0 ",
            "               0", " 4K", " 0x401000/0x401020/P/-/-/0 ")


def chain(header, library=" (/a)", trailer=""):
    return f"{header}\n\t{0x1182:16x} leaf{library}\n\t{0x11a8:16x} main{library}\n{trailer}\n"


def lone(header, library=" (/a)", trailer=""):
    if header.startswith("app"):
        header = " " * 13 + header
    return f"{header} {0x55ce23014182:16x} leaf{library}{trailer}\n"


def rows(found, name):
    return sorted(row["self"] for row in found["rows"] if row["name"] == name)


class Layouts(TestCase):
    def test_any_fields_in_the_header(self):
        for header, weight in HEADERS:
            for library in (" (/a)", "+0x9", "+0x9 (/a+0x1182)"):
                with self.subTest(header=header, library=library):
                    self.assertEqual(flat(chain(header, library) * 3, "--strict").costs(),
                                     {"leaf": (3 * weight, 3 * weight), "main": (0, 3 * weight)})
                    # One field that is the same on every line passes for a log's prefix.
                    forced = ("--input-format", "perf-script") if header[:1] in ("[", "c") else ()
                    self.assertEqual(flat(lone(header, library) * 3, "--strict", *forced).costs(),
                                     {"leaf": (3 * weight, 3 * weight)})

    def test_fields_after_the_frames(self):
        for trailer in TRAILERS:
            for header in ("app ", HEADER + " "):
                with self.subTest(header=header, trailer=trailer):
                    self.assertEqual(flat(chain(header, trailer=trailer) * 3, "--strict").costs(),
                                     {"leaf": (3, 3), "main": (0, 3)})
                    self.assertEqual(flat(lone(header, trailer=trailer) * 3, "--strict").costs(), {"leaf": (3, 3)})

    def test_the_thread_is_found_among_other_fields(self):
        for header, _ in HEADERS[-2:]:
            self.assertEqual(flat(chain(header), "--thread", "^app 6893$")["total"], 7)

    def test_a_comm_that_looks_like_an_event(self):
        self.assertEqual(flat(chain("app 1 ") + chain("pool: #2 [x] 2 "), "--strict")["total"], 2)

    def test_source_code_between_samples(self):
        self.assertEqual(flat((chain(HEADER) + "|4        x = 1.5: 2;\n") * 2, "--strict")["total"], 2)

    def test_text_that_starts_inside_a_sample(self):
        found = flat(chain(HEADER).split("\n", 1)[1] + chain(HEADER))
        self.assertEqual((found["metric"], found["total"]), ("cycles", 1))
        self.assertIn("skipped 2 lines", found.messages)

    def test_events_with_and_without_stacks(self):
        text = chain("sh 14 18446744069.414584: 5 offcpu-time: ") + lone("app 14 10.000001: 9 cycles: ")
        self.assertEqual(flat(text, "--strict", "--metric", "cycles").costs()["leaf"], (9, 9))
        self.assertEqual(flat(text, "--strict", "--metric", "offcpu-time")["unit"], "nanoseconds")

    def test_the_cores_of_a_hybrid_cpu_add_up(self):
        text = chain("a 1 1.0: 600 cpu_core/cycles/P:") + chain("a 1 1.1: 200 cpu_atom/cycles/P:") * 2
        self.assertEqual((flat(text)["metric"], flat(text)["total"]), ("cycles:P", 1000))
        self.assertEqual(flat(text, "--metric", "cpu_atom/cycles/P")["total"], 400)

    def test_a_comm_cut_inside_a_character(self):
        text = chain("XX 7 1.0: 3 cycles:").encode().replace(b"XX", "данныеab".encode() + b"\xd1")
        self.assertEqual(report("flat", "--thread", "^данныеab 7$", stdin=text)["total"], 3)


def stack(period, *starts, names=("encode", "main"), library="/app"):
    return sample(f"app 1 1.0: {period} cycles:",
                  *((start + 4, f"{name}+0x4 ({library})") for name, start in zip(names, starts)))


class Namesakes(TestCase):
    def test_a_start_tells_them_apart(self):
        text = stack(1, 0x1100, 0x9000) + stack(20, 0x2100, 0x9000) + sample(
            "app 1 1.0: 300 cycles:", (0x1110, "encode+0x10 (/app)"))
        self.assertEqual(rows(flat(text), "encode"), [20, 301])

    def test_processes_that_are_loaded_at_different_addresses(self):
        text = "".join(f"app {period} 1.0: {period} cycles: {start + 4:16x} encode+0x4 (/app)\n" for period, start in
                       ((1, 0x55aa00001100), (20, 0x56bb00007100), (300, 0x56bb00007140)))
        self.assertEqual(rows(flat(text), "encode"), [21, 300])

    def test_a_jit_moves_its_functions(self):
        text = "".join(stack(1, start, library="/tmp/perf-1.map") for start in (0x1100, 0x1240))
        self.assertEqual(rows(flat(text), "encode"), [2])

    def add(self, *texts):
        return report("flat", *EVERYTHING, *(self.write(str(i), text) for i, text in enumerate(texts)))

    def test_files_of_one_build(self):
        first, second = stack(1, 0x1100, 0x9000), stack(20, 0x1140, 0x9000)
        self.assertEqual(rows(self.add(first, second), "encode"), [1, 20])
        self.assertEqual(rows(self.add(first + second, second, first), "encode"), [2, 40])

    def test_files_of_two_builds(self):
        found = self.add(stack(1, 0x1100, 0x9000) + stack(20, 0x1140, 0x9000),
                         stack(300, 0x1190, 0x9050) + stack(4000, 0x1150, 0x9050))
        self.assertEqual((rows(found, "encode"), rows(found, "main")), ([320, 4001], [0]))

    def test_code_that_perf_only_ever_calls_inlined_has_a_library(self):
        main = (0x1204, "main+0x4 (/app)")
        found = flat(sample(HEADER, (0x98940, "tcache_get+0x10 (inlined)"),
                            (0x98940, "__GI___libc_malloc+0x10 (inlined)"), main) +
                     sample(HEADER, (0x1404, "fmt+0x4 (inlined)"), main, (0x27244, "start+0x4 (/l/libc.so.6)")) +
                     sample(HEADER, (0x98004, "big+0x4 (/app)"), main))
        self.assertEqual([found.row(name)["module"] for name in ("tcache_get", "__GI___libc_malloc", "fmt")],
                         ["libc.so.6", "libc.so.6", "app"])
