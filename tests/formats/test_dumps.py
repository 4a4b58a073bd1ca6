"""The stack dumps of tracers, of Java and of Go, and the profilers whose files are refused by name."""
from support import DATA, TestCase, report


def stacks(source, *args):
    """Self cost by path, for a file or for text."""
    contents = source.encode() if isinstance(source, str) else source.read_bytes()
    found = report("tree", "--min", "0", *args, stdin=contents)
    return {path: own for path, (own, _) in found.costs().items() if own}


def sample(name):
    return DATA / name / "larder.txt"


class Tracers(TestCase):
    def test_the_kernel_is_on_the_leaf_side(self):
        faulting = "main > label_jar > asm_exc_page_fault > clear_page_erms"
        for name, path in (("bpftrace", faulting), ("bcc", faulting),
                           ("dtrace", "main > label_jar > pagefault > bzero")):
            self.assertEqual(stacks(sample(name), "--strict"), {"main > weigh": 16, path: 5})

    def test_indented_text_above_the_header_is_no_frame(self):
        for name in ("bcc", "dtrace"):
            self.assertEqual(stacks("    starting\n" + sample(name).read_text(), "--strict"), stacks(sample(name)))

    def test_the_command_is_the_thread(self):
        for name in ("bpftrace", "bcc", "macos-sample"):
            self.assertEqual(stacks(sample(name), "--thread", "cook 1"), {"main > weigh": 14})

    def test_a_cut_stack_or_count_is_left_out(self):
        for name in ("bpftrace", "bcc", "dtrace"):
            text = sample(name).read_text().rstrip()
            for cut in (text[:-1], text[:text.rindex("main")]):
                self.assertEqual(stacks(cut)["main > weigh"], 2)
                self.assertIn("skipped 1 stack", report("flat", stdin=cut.encode()).messages)

    def test_bpftrace_counts_empty_stacks_and_keeps_maps_apart(self):
        self.assertEqual(report("flat", sample("bpftrace"))["total"], 22)
        text = "@bytes[\n    f+1\n]: 4096\n@calls[\n    f+1\n]: 2\n@start[12]: 9000000000000000000\n"
        self.assertEqual((stacks(text, "--strict"), stacks(text, "--metric", "calls")), ({"f": 4096}, {"f": 2}))

    def test_bpftrace_in_other_layouts(self):
        text = "@[app, \n    read+2\n    main+1\n, \n    vfs_read+3\n    entry_SYSCALL_64+4\n]: 3\n"
        self.assertEqual(stacks(text, "--thread", "app"), {"main > read > entry_SYSCALL_64 > vfs_read": 3})
        text = "@[\n\t55e7 a::operator+(int)+0 (/bin/app)\n\t7f92 start+231 (/lib/libc.so)\n]: 3\n"
        self.assertEqual(stacks(text), {"start > a::operator+(int)": 3})

    def test_bcc_times_addresses_and_stackcount(self):
        text = ("Tracing off-CPU time (us) of all threads\n    ffffffff8105eb66 schedule\n"
                "    -                app (7)\n        90\n")
        self.assertEqual(stacks(text), {"schedule": 90})
        self.assertEqual(report("flat", stdin=text.encode())["unit"], "microseconds")
        text = 'Tracing 1 functions for "f"... Hit Ctrl-C to end.\n  f\n  main\n    app [7]\n    3\n'
        self.assertEqual(stacks(text, "--thread", "app"), {"main > f": 3})

    def test_dtrace_keys_and_histograms(self):
        text = ("  app\n              app`f(int, char)+0x1\n              0x1000\n                3\n\n"
                "              app`g\n\n           value  ------------- Distribution ------------- count\n"
                "               8 |@@@@ 5\n\n")
        self.assertEqual(stacks(text, "--thread", "app"), {"0x1000 > f(int, char)": 3})
        self.assertIn("skipped 1 stack", report("flat", stdin=text.encode()).messages)

    def test_the_counts_of_macos_sample_are_inclusive(self):
        self.assertEqual(stacks(sample("macos-sample"), "--strict"),
                         {"main": 2, "main > weigh": 16, "main > label_jar > [unknown] in libsystem_malloc.dylib": 4})

    def test_a_cut_off_sample_report_does_not_charge_lost_callees_to_their_callers(self):
        text = sample("macos-sample").read_text()
        self.assertEqual(stacks(text[:text.index("        14 weigh")])["main"], 2)


class Java(TestCase):
    def test_threads_and_states(self):
        self.assertEqual(stacks(sample("jstack"), "--strict", "--thread", "^main$", "--label", "state=RUNNABLE"),
                         {"pantry.Larder.main > pantry.Larder.work > pantry.Larder.enter": 1})
        self.assertEqual(report("flat", stdin=sample("jstack").read_bytes() * 3).row("pantry.Larder.work")["total"], 6)

    def test_a_deadlock_and_a_logged_exception_add_nothing(self):
        text = sample("jstack").read_text()
        more = 'Found one Java-level deadlock:\n"main":\n\tat a.B.c(B.java:1)\n\nError\n\tat a.B.d(B.java:2)\n'
        self.assertEqual(stacks(text + more, "--strict"), stacks(text))

    def test_a_pasted_thread(self):
        text = ('"a "b"" Id=1 RUNNABLE\n    at java.base@17/java.lang.Object.wait(Native Method)\n'
                '    at app//a.B.c(B.java:3)\n')
        self.assertEqual(stacks(text, "--strict", "--thread", '^a "b"$'), {"a.B.c > java.lang.Object.wait": 1})

    def test_a_cut_off_thread_is_left_out(self):
        text = sample("jstack").read_text()
        found = report("flat", stdin=text[:text.index("\tat pantry.Larder.lambda")].encode())
        self.assertEqual(found.row("pantry.Larder.work")["total"], 1)
        self.assertIn("cut off", found.messages)


class Go(TestCase):
    GROUPED, EACH = DATA / "goroutines" / "grouped.txt", DATA / "goroutines" / "each.txt"

    def test_both_kinds_agree(self):
        for path in (self.GROUPED, self.EACH):
            found = report("flat", "--strict", path)
            self.assertEqual((found["total"], found.row("main.wait")["self"]), (5, 3))
            self.assertEqual(found.row("main.(*Door).Enter")["total"], 1)
            self.assertEqual(report("lines", path).row("main.wait")["location"], "larder/larder.go:15")

    def test_labels(self):
        self.assertEqual(stacks(self.GROUPED, "--label", "job=stock"), {"main.wait": 3})
        self.assertEqual(stacks(self.EACH, "--label", "state=^chan receive$"), {"main.wait": 3})
        self.assertEqual(stacks(self.EACH, "--label", "created_by=func1"), {"main.wait": 3})

    def test_a_panic(self):
        text = ("panic: no\n\ngoroutine 1 gp=0x1 m=0 [select, 5 minutes]:\nmain.f[...]({0x1, 0x2})\n"
                "\t/a b/f.go:3 +0x1 fp=0x2\nmain.main()\n\t/a b/f.go:9 +0x1\nexit status 2\n")
        self.assertEqual(stacks(text, "--strict", "--label", "state=^select$"), {"main.main > main.f[...]": 1})

    def test_cut_off(self):
        for path, end, total in ((self.EACH, "main.(*Door)", 4), (self.EACH, "cquire]", 4), (self.GROUPED, "1 @", 3)):
            text = path.read_text()
            found = report("flat", stdin=text[:text.index(end)].encode())
            self.assertEqual((found["total"], found["exact"]), (total, False))


class Refused(TestCase):
    def test_by_name(self):
        for name, contents in (
                ("Instruments", b"Weight\tSelf Weight\t\tSymbol Name\n9.00 ms  100.0%\t0 s\t \tmain\n"),
                ("Instruments", b'<?xml version="1.0"?>\n<trace-query-result>\n'),
                ("VTune", b"Function Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n main,0.5,app\n"),
                ("xperf", b"BeginHeader\n   SampledProfile,  TimeStamp,  Process Name ( PID)\nEndHeader\n"),
                ("stackprof", b'{"version":1.2,"mode":"cpu","samples":4,"missed_samples":0,"frames":{}}'),
                ("stackprof", b"\4\x08{\x0d:\x0cversionf\x081.2:\x09mode:\x08cpu:\x0dintervali\2\xe8\3"
                              b":\x0csamplesi\0")):
            self.assert_refused(name + ".*does not read", stdin=contents)

    def test_their_own_recordings(self):
        self.write("app.trace/form.template", b"bplist00")
        self.write("r000hs/r000hs.vtune", "<?xml?>")
        self.write("app.trace.zip", b"PK\3\4app.trace/")
        self.write("app.etl", b"\0\0\1\0" * 40)
        for name, path in (("Instruments", "app.trace"), ("Instruments", "app.trace.zip"), ("VTune", "r000hs"),
                           ("xperf", "app.etl")):
            self.assert_refused(name + ".*does not read", "--report", "flat", self.folder / path)

    def test_a_profile_opens_whatever_its_name(self):
        self.assertEqual(report("flat", self.write("stacks.etl", "main;work 3\n"))["total"], 3)
