"""The output of perf script."""
import re

from support import DATA, TestCase, report

EVERYTHING = ("--limit", 0, "--min", 0)
SHOP = (DATA / "perf-script" / "shop.txt").read_text()


def sample(header, *frames):
    """Each frame is its text, or an address and its text."""
    pairs = [f if isinstance(f, tuple) else (0x100 + i, f) for i, f in enumerate(frames)]
    return header + " \n" + "".join(f"\t{address:16x} {text}\n" for address, text in pairs) + "\n"


def flat(text, *args):
    return report("flat", *EVERYTHING, *args, stdin=text.encode())


class Script(TestCase):
    def test_header_layouts(self):
        for header, metric, unit, weight in (
                ("app 7 [001] 1.000001:        500 cycles:u:", "cycles:u", "count", 1000),
                ("io worker 1 7/8 1.5: 500 cpu-clock/freq=9/:", "cpu-clock/freq=9/",
                 "nanoseconds", 1000),
                ("pool: #2 [x] -1 [000] 1.5: task-clock:", "task-clock", "samples", 2),
                ("#1 v 2.0: x 7 1.5: 3 cycles:", "cycles", "count", 6),
                ("worker 1 21969 cycles:", "cycles", "samples", 2),
                ("worker 21969        500 cycles:", "cycles", "count", 1000),
                ("app 7 1.5:        500", "period", "count", 1000),
                ("app 7 [0] 1.5: sched:sched_switch: prev_comm=a prev_pid=7",
                 "sched:sched_switch", "samples", 2),
                ("app 21976", "samples", "samples", 2)):
            with self.subTest(header):
                found = flat(sample(header, "f+0x1 (/a)", "main (/a)") * 2, "--strict")
                self.assertEqual((found["format"], found["metric"], found["unit"], found.costs()),
                                 ("perf-script", metric, unit,
                                  {"f": (weight, weight), "main": (0, weight)}))

    def test_symbols_and_libraries(self):
        found = flat(sample("app 1 1.0: 1 cycles:", "(anonymous namespace)::f(int)+0x1f (/l/a.so)",
                            "g (/opt/x (deleted))", "_Z5alphav ([JIT heap])", "[unknown] (/l/a.so)",
                            "[unknown] (/l/b.so)", "[unknown] ([unknown])", "g (/l/b.so)"))
        self.assertCountEqual(
            [(row["name"], row["module"]) for row in found["rows"]],
            [("(anonymous namespace)::f(int)", "a.so"), ("g", "x"), ("alpha()", "[JIT heap]"),
             ("[unknown] in a.so", "a.so"), ("[unknown] in b.so", "b.so"),
             ("[unknown]", "[unknown]"), ("g", "b.so")])

    def test_events_stay_apart_and_the_commonest_is_first(self):
        text = sample("a 1 1.0: 900 faults:", "f (/a)") + sample("a 1 1.1: 2 cycles:", "g (/a)") * 2
        self.assertEqual((flat(text)["metric"], flat(text)["total"]), ("cycles", 4))
        self.assertEqual(flat(text, "--metric", "faults")["total"], 900)

    def test_an_inlined_function_is_one_row_in_its_library(self):
        header = "app 1 1.0: 1 cycles:"
        found = flat(sample(header, (1, "late (inlined)"), (2, "start (/libc)")) +
                     sample(header, (3, "mix (inlined)"), (3, "late (/app)")) +
                     sample(header, (4, "mix (inlined)"), (5, "start (/libc)")))
        self.assertEqual([(found.row(name)["module"], found.row(name)["total"])
                          for name in ("late", "mix")], [("app", 2), ("app", 2)])

    def test_without_call_chains(self):
        found = flat("              dd 12 1.0:         30 cycles:            401136 add+0x1 (/a)\n"
                     "              dd 12 1.1:          4 cycles:  ffffffff81434a30 irq ([k])\n"
                     "              dd 12 1.2:          1 cycles: \n", "--strict")
        self.assertEqual((found["total"], found.costs()), (35, {"add": (30, 30), "irq": (4, 4)}))

    def test_threads(self):
        self.assertEqual(flat(SHOP, "--thread", "^Page Loader 2 4113$")["total"], 4100)

    def test_samples_keep_their_times_threads_and_processes(self):
        text = (sample("sh 7/7 10.000001: 1 cycles:", "f (/a)") + sample("sh 7/8 10.500001: 2 cycles:", "f (/a)") +
                sample("app 7/7 11.000001000: 4 cycles:", "f (/a)") + sample("io 7/8 11.5: 8 cycles:", "f (/a)") +
                sample("cc 9/10 10.25: 16 cycles:", "f (/a)"))
        for options, total in (("--time ..500ms", 17), ("--time 500ms..1s", 2), ("--time 1s..", 12),
                               ("--thread ^app.7$", 5), ("--thread ^io.8$", 10), ("--label process=^app.7$", 15),
                               ("--label process=^cc.9$", 16)):
            with self.subTest(options):
                self.assertEqual(flat(text, "--strict", *options.split())["total"], total)

    def test_source_lines_give_costs_by_line(self):
        text = (sample("a 1 1.0: 1 cycles:", "f (/a)\n  a.c:3", "main (/a)\n  m.c:9") +
                sample("a 1 1.1: 2 cycles:", "f (/a)\n  a.c:4", "main (/a)\n  m.c:9") +
                sample("a 1 1.2: 4 cycles:", "f (/a)\n  a[1f]", "main (/a)\n  m.c:10"))
        rows = report("lines", stdin=text.encode())["rows"]
        self.assertCountEqual([(row["name"], row["location"], row["self"], row["total"]) for row in rows],
                              [("f", "a.c:3", 1, 1), ("f", "a.c:4", 2, 2), ("f", "", 4, 4),
                               ("main", "m.c:9", 0, 3), ("main", "m.c:10", 0, 4)])

    def test_side_records_source_lines_and_the_header(self):
        found = flat("# cmdline : perf record ./a\n#\napp 1 0.5: PERF_RECORD_COMM exec: app:1/1\n" +
                     sample("app 1 1.0: 2 cycles:", "f\n  a.h:3 (inlined)", "g (/a)\n  a[1f]") +
                     "app 1 1.5: PERF_RECORD_EXIT(1:1):(0:0)\n", "--strict")
        self.assertEqual(found.costs(), {"f": (2, 2), "g": (0, 2)})

    def test_resaved_forms(self):
        for form in (SHOP.replace("\n", "\r\n"), SHOP.rstrip(), SHOP.expandtabs(),
                     re.sub(r"(?m)^[ \t]+", "", SHOP), re.sub(r"[ \t]+", " ", SHOP),
                     "$ perf script -i 3\n" + SHOP, SHOP.replace("\n\n", "\n")):
            with self.subTest(form[:80]):
                self.assertEqual(flat(form, "--strict").costs(), flat(SHOP).costs())

    def test_text_above_that_has_the_form_of_a_header(self):
        found = flat("Run 2 results:\nall is well\n" + SHOP, "--strict")
        self.assertEqual((found["metric"], found.costs()), (flat(SHOP)["metric"], flat(SHOP).costs()))

    def test_instruction_bytes_are_no_damage(self):
        text = sample("app 1 1.0: 5 cycles:", "f (/a)")[:-1] + " insn: 48 89 e5\n\n"
        self.assertEqual(flat(text * 2, "--strict").costs(), {"f": (10, 10)})

    def test_a_cut_between_two_frames(self):
        text = sample("app 1 1.0: 5 cycles:", "f (/a)", "main (/a)") * 20
        self.assertEqual(flat(text.rstrip(), "--strict")["total"], 100)
        self.assertIn("cut off", flat(text[:text.rindex("\t")]).messages)

    def test_a_cut_sample_is_left_out(self):
        whole = sample("app 1 1.0: 5 cycles:", "f (/a)", "main (/a)")
        last = sample("app 1 2.0: 70 cycles:", "leaf+0x1 (/a)", "main (/a)")
        for end in range(1, len(last) - 2):
            if last[:end].rstrip("\n").endswith(")"):
                continue
            with self.subTest(last[:end]):
                found = flat(whole + last[:end])
                self.assertEqual(found["total"], 5)
                self.assertRegex(found.messages, "cut off|skipped")

    def test_a_damaged_header_loses_only_its_sample(self):
        found = flat(SHOP.replace("shop 4104 [002] 812.003506:", "sh\0\0"))
        self.assertEqual(found["total"], 12900 - 7000)
        self.assertRegex(found.messages, ":9: skipped 3 lines")

    def test_a_damaged_header_is_not_a_frame(self):
        line = "              dd 12 1.0:         30 cycles:            401136 add+0x1 (/a)\n"
        for stump in ("              dd 12 1.", "              dd 12 1.0:         30 cyc"):
            found = flat(line + stump + "\n" + line)
            self.assertEqual(found.costs(), {"add": (60, 60)})
            self.assertIn(":2: skipped 1 line", found.messages)

    def test_folded_stacks_that_look_like_samples(self):
        self.assertEqual(flat("app 21976\nadd 5\nface;x 6\n")["format"], "folded")
