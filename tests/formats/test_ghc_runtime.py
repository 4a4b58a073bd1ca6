"""What an eventlog tells of GHC's runtime: collections, sparks, threads, spans, ticky and findings."""
import re
import struct

from formats.ghc_runs import FINISHED, GLOBAL, MS, MVAR, RUNTIME_SIZES, Run
from formats.test_ghc_eventlog import CENTRES, sample, strings
from support import DATA, TestCase, report, run

OTHER = DATA / "other"
PIPELINE = OTHER / "pipeline.eventlog.gz"
NON_MOVING = DATA / "ghc-eventlog" / "nonmoving.eventlog"
REAL_RUNS = {"pipeline": PIPELINE, "sparks": OTHER / "sparks.eventlog.gz", "leak-hi": OTHER / "leak-hi.eventlog.gz",
             "nonmoving": NON_MOVING}

# Each figure in the output of +RTS -s, and in ours.
FIGURES = [
    (r"(\S+) bytes allocated", r"Allocated +(\S+)"),
    (r"(\S+) bytes copied", r"Copied in GC +(\S+)"),
    (r"(\S+) bytes maximum residency \((\d+)", r"Max residency +(\S+) bytes \(of (\d+)"),
    (r"(\S+) bytes maximum slop", r"Max slop +(\S+)"),
    (r"(\d+) MiB total", r"Memory in use +(\d+)"),
    (r"(\d+) colls, +(\d+) par +\S+ +(\S+)s +(\S+)s +(\S+)s", r"(\d+) +(\d+) +(\S+) s +(\S+) s +(\S+) s  generation"),
    (r"syncs, +(\S+)s +\S+ +(\S+)s", r"(\S+) s +\S+ s +(\S+) s  non-moving sync"),
    (r"concurrent, +\S+ +(\S+)s +\S+ +(\S+)s", r"(\S+) s +\S+ s +(\S+) s  concurrent cycle"),
    (r"balance: (\S+)", r"balance (\S+)"),
    (r"SPARKS: ([1-9].*)", r"Sparks (.*)"),
    (r"INIT .*\( *(\S+)s", r"Start-up +(\S+) s"),
    (r"MUT  .*\( *(\S+)s", r"Mutator +(\S+) s"),
    (r"\n  GC  .*\( *(\S+)s", r"  GC +(\S+) s"),
    (r"EXIT .*\( *(\S+)s", r"Exit +(\S+) s"),
    (r"Total .*\( *(\S+)s", r"Elapsed +(\S+) s"),
    (r"(\S+) of total elapsed", r"Productivity ([\d.]+%)"),
]


def text(*args, stdin=b""):
    return run(*args, stdin=stdin).stdout.decode()


def findings(program, name="runtime"):
    return report(name, stdin=program.log()).get("findings", "")


class Figures(TestCase):
    def test_equal_to_the_runtimes_own_in_every_digit(self):
        for name, path in REAL_RUNS.items():
            theirs, ours = (OTHER / f"{name}.stats").read_text(), text("--report", "runtime", "--strict", path)
            for their_pattern, our_pattern in FIGURES:
                with self.subTest(run=name, figure=our_pattern):
                    self.assertEqual(re.findall(our_pattern, ours), re.findall(their_pattern, theirs))

    def test_it_is_the_usual_report_without_a_profile(self):
        self.assertEqual(text(PIPELINE), text("--report", "runtime", PIPELINE))

    def test_markdown_keeps_the_columns_of_the_summary(self):
        self.assertRegex(text("--format", "markdown", PIPELINE), r"\n\n```\nAllocated .*\nCopied(.*\n){6}```\n\n\| ")

    def test_pauses_are_longest_first(self):
        rows = report("pauses", "--limit", 0, PIPELINE)["rows"]
        self.assertEqual((len(rows), rows[0]["generation"], round(rows[0]["nanoseconds"], -5)), (428, 1, 179400000))
        lengths = [row["nanoseconds"] for row in rows]
        self.assertEqual(lengths, sorted(lengths, reverse=True))

    def test_syncs_are_pauses(self):
        rows = report("pauses", "--limit", 0, NON_MOVING)["rows"]
        self.assertEqual([row["nanoseconds"] for row in rows if row["name"] == "non-moving sync"], [439525, 55074])

    def test_first_totals_count_only_if_the_log_began_with_its_program(self):
        for began, allocated, sparks in ((True, 700, 9), (False, 200, 4)):
            program = Run(began_with_program=began)
            for time, total, created in ((10, 500, 5), (20, 700, 9)):
                program.size(0, time, 49, total)
                program.sparks(0, time, created=created)
                program.collect(0, time, time + 2)
            figures = report("runtime", stdin=program.log())
            self.assertEqual((figures["allocated_bytes"], figures["sparks"]), (allocated, sparks))

    def test_memory_that_a_collection_gave_back_was_in_use(self):
        program = Run()
        program.collect(0, 10, 20)
        program.add(0, 21, 90, struct.pack(">4I", 0, 30, 5, 25))
        program.size(0, 22, 50, 5 << 20)
        self.assertEqual(report("runtime", stdin=program.log())["max_heap_bytes"], 30 << 20)

    def test_an_old_log_has_only_the_times_of_collections(self):
        program = Run(2, sizes={kind: size for kind, size in RUNTIME_SIZES.items() if kind != 53})
        program.add(1, 9, 12)
        for capability, start, end in ((0, 11, 35), (1, 10, 30)):
            program.add(capability, start, 9)
            program.add(capability, end, 10)
        figures = report("runtime", stdin=program.log())
        self.assertEqual((figures["collections"], figures["gc_nanoseconds"]), (1, 20))
        self.assertFalse({"allocated_bytes", "copied_bytes", "max_live_bytes"} & set(figures))

    def test_a_sparse_log_names_the_flags_and_states_no_zeros(self):
        path = DATA / "ghc-eventlog" / "heap-hc.eventlog"
        self.assertRegex(text("--report", "runtime", path), r"no GC events.*-l-ag.*\n.*no thread events.*-l-as.*\n\Z")
        self.assertNotIn("gc_nanoseconds", report("runtime", path))
        self.assert_refused("holds no threads.*-l-as", "--report", "threads", path)

    def test_what_cannot_be_applied_is_refused(self):
        path = DATA / "ghc-eventlog" / "heap-hc.eventlog"
        self.assert_refused("takes --time and --during", "--report", "runtime", "--hide", "main", path, status=2)
        self.assert_refused("takes --time and --during", "--report", "pauses", "--diff", path, path, status=2)
        path = DATA / "ghc-eventlog" / "threads-N2-pj.eventlog"
        self.assert_refused("no one clock", "--report", "runtime", path, path)
        self.assert_refused(r"no costs by function.*\+RTS -p -l", "--report", "threads", "--thread", "main", PIPELINE)


class Spans(TestCase):
    def elapsed(self, name, *marks):
        """Each mark is a time in ms and a text; one that starts with '!' is a marker."""
        program = Run()
        for time, mark in marks:
            program.add(0, time * MS, 58 if mark[0] == "!" else 19, mark.lstrip("!").encode())
        program.end(100 * MS)
        return report("runtime", "--during", f"^{name}$", stdin=program.log())["elapsed_nanoseconds"] / MS

    def test_a_marker_lasts_until_the_next_or_the_end(self):
        marks = (10, "!a"), (15, "hello"), (30, "!b")
        self.assertEqual((self.elapsed("a", *marks), self.elapsed("b", *marks)), (20, 70))

    def test_pairs_nest_and_overlap(self):
        marks = (10, "START a"), (20, "START b"), (25, "START a"), (28, "STOP a"), (30, "STOP a"), (50, "STOP b")
        self.assertEqual((self.elapsed("a", *marks), self.elapsed("b", *marks)), (20, 30))

    def test_numbered_pairs_share_a_name(self):
        marks = (10, "START 1 a"), (20, "STOP 1 a"), (40, "START 2 a"), (45, "STOP 2 a")
        self.assertEqual(self.elapsed("a", *marks), 15)

    def test_a_marker_with_its_pair_ends_with_the_pair(self):
        self.assertEqual(self.elapsed("a", (10, "!a"), (10, "START a"), (30, "STOP a"), (90, "!b")), 20)

    def test_a_lone_stop_is_nothing_and_a_lone_start_stays_open(self):
        self.assertEqual(self.elapsed("a", (5, "STOP a"), (60, "START a")), 40)


class Threads(TestCase):
    def test_a_real_log_and_its_lock(self):
        threads = report("threads", "--limit", 0, PIPELINE)
        self.assertEqual(threads.row("par-worker-1")["running_nanoseconds"], 125986022)
        self.assertEqual(threads.row("locked-worker-2")["running_nanoseconds"], 81227195)
        self.assertRegex(threads["findings"], r"^2 busy threads.*MVar.*\n.*locked-worker-1$")
        self.assertNotIn("findings", report("threads", "--during", "^parallel$", PIPELINE))

    def test_a_sample_belongs_to_the_thread_that_ran(self):
        program = Run(2)
        program.create(0, 1, 7, "worker")
        program.run(0, 10, 20, 7, MVAR)
        program.run(1, 10, 40, 8, FINISHED)
        for kind, payload in CENTRES:
            program.add(GLOBAL, 2, kind, payload)
        for time in (15, 30):
            for capability in (0, 1):
                program.add(GLOBAL, time, *sample(1, capability=capability))
        rows = report("threads", stdin=program.log())["rows"]
        self.assertEqual({row["name"]: row["total"] for row in rows}, {"worker": 1, "thread 8": 2})

        chosen = report("threads", "--thread", "capability 1", stdin=program.log())["rows"]
        self.assertEqual(chosen, [{"name": "thread 8", "total": 2}])

        chosen = report("threads", "--thread", "worker", stdin=program.log())["rows"]
        self.assertEqual([(row["name"], row["total"], row["running_nanoseconds"]) for row in chosen],
                         [("worker", 1, 10)])

    def test_threads_of_another_format(self):
        path = DATA / "perf-script" / "shop.txt"
        threads = report("threads", "--limit", 0, path)
        self.assertEqual(sum(row["total"] for row in threads["rows"]), report("flat", path)["total"])


class Findings(TestCase):
    def busy_run(self, *shares):
        """A second in which each capability runs for its share of the time."""
        program = Run(len(shares))
        for capability, share in enumerate(shares):
            program.run(capability, 1, int(share * 900 * MS) + 1, capability + 10)
        program.end(1000 * MS)
        return program

    def test_a_healthy_run_has_none(self):
        program = self.busy_run(0.9, 0.9)
        program.collect(0, 900 * MS, 950 * MS, generation=1)
        program.sparks(0, 950 * MS, created=1000, converted=100, fizzled=900)
        self.assertEqual((findings(program), findings(program, "threads")), ("", ""))

    def test_collections(self):
        for generation, remedy in ((0, "-A64m"), (1, "-F4")):
            program = self.busy_run(0.4)
            program.collect(0, 400 * MS, 920 * MS, generation)
            program.collect(0, 930 * MS, 930 * MS + 1, 1 - generation)
            self.assertRegex(findings(program), f"^GC takes 52% .*{remedy}.$")

    def test_sparks(self):
        fates = {"overflowed": "overflow", "fizzled": "fizzle", "collected": "are collected", "dud": "are duds"}
        for fate, words in fates.items():
            program = self.busy_run(0.5, 0.5)
            program.sparks(0, 950 * MS, **{"created": 200 if fate in ("overflowed", "dud") else 1000, fate: 800})
            self.assertRegex(findings(program), f"^80% of the sparks {words}")

    def test_one_capability_does_the_work(self):
        self.assertRegex(findings(self.busy_run(0.01, 0.99)), "^Capability 1 does 99% of the work")
        self.assertEqual(findings(self.busy_run(0, 0.05)), "")

    def test_live_data_that_grows_to_the_end(self):
        for sizes, expected in ((range(1, 11), "^Live data grows steadily, to 10.0 MB"),
                                ([*range(1, 7), 6, 6, 6, 6], "^$")):
            program = self.busy_run(0.01)
            for index, size in enumerate(sizes):
                program.collect(0, (index + 1) * 90 * MS, (index + 1) * 90 * MS + 9, generation=1, live=size * 1000000)
            self.assertRegex(findings(program), expected)


class Growth(TestCase):
    def heap(self, **bands):
        censuses = "".join(f"BEGIN_SAMPLE {time}\n"
                           + "".join(f"{name}\t{sizes[time]}000000\n" for name, sizes in bands.items())
                           + f"END_SAMPLE {time}\n" for time in range(10))
        head = 'JOB "p +RTS -hT"\nDATE "d"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'
        return report("heap", "--sort", "growth", stdin=(head + censuses).encode())

    def test_a_leak_ranks_above_what_is_larger(self):
        heap = self.heap(big=[20] * 10, spike=[1, 1, 1, 1, 1, 1, 50, 1, 1, 1], leak=range(1, 11),
                         shrinks=[5, 4, 4, 3, 3, 2, 2, 1, 1, 1])
        self.assertEqual([row["name"] for row in heap["rows"]], ["leak", "spike", "big", "shrinks"])
        self.assertEqual((heap.row("leak")["growth"], heap.row("big")["growth"]), (9000000, 0))
        self.assertRegex(heap["findings"], "^A band grows steadily, to 10.0 MB.*: leak$")

    def test_a_plateau_or_a_jump_is_no_leak(self):
        self.assertNotIn("findings", self.heap(loads=[1, 3, 5, 7, 9, 9, 9, 9, 9, 9], jumps=[1] * 8 + [30, 30]))

    def test_info_tables_give_the_diagnosis(self):
        heap = report("heap", "--sort", "growth", REAL_RUNS["leak-hi"])
        self.assertEqual([row["closure_type"] for row in heap["rows"][:2]], ["THUNK", "CONSTR"])
        self.assertRegex(heap["findings"], r"^Thunks pile up steadily, to 27.8 MB.*: Main.record ")


class Ticky(TestCase):
    def counted(self):
        program = Run()
        for time, counter, entries, allocated in ((10, 0xA0, 1, 16), (20, 0xB0, 5, 0), (30, 0xA0, 2, 32)):
            program.add(GLOBAL, time, 211, struct.pack(">4Q", counter, entries, allocated, 0))
        return program

    def test_a_real_log(self):
        path = DATA / "ghc-eventlog" / "ticky.eventlog"
        flat = report("flat", "--strict", path)
        self.assertEqual((flat["metric"], flat["total"], flat["exact"]), ("alloc", 1012035232, False))
        self.assertEqual(report("flat", "--metric", "entries", path)["total"], 652454508)

    def test_samples_add_up_and_have_times_and_places(self):
        program = self.counted()
        program.add(GLOBAL, 40, 169, struct.pack(">Q", 0x500) + strings("f_info", "8", "", "f", "M", "M.hs:3:1"))
        program.add(GLOBAL, 40, 210,
                    struct.pack(">QH", 0xA0, 1) + strings("I", "M.f{v r1} (fun)") + struct.pack(">Q", 0x500))
        program.add(GLOBAL, 40, 210, struct.pack(">QH", 0xB0, 0) + strings("", "M.g{v r2} (fun)"))
        row = report("flat", stdin=program.log()).row("M.f")
        self.assertEqual((row["self"], row["location"]), (48, "M.hs:3:1"))
        self.assertEqual(report("flat", "--time", "25ns..", stdin=program.log())["total"], 32)

    def test_a_killed_program_has_no_names(self):
        flat = report("flat", stdin=self.counted().log())
        self.assertEqual(flat.row("counter_a0")["self"], 48)
        self.assertIn("no name for 2 ticky counters", flat.messages)
