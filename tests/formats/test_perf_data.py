"""perf.data, from recordings that are written by hand."""
import gzip
import os
import random
import shutil
import subprocess
import unittest
from collections import Counter

from support import HAS_LIBELF, HAS_ZSTD, TestCase, report, run

from . import perf_recordings as perf
from .perf_recordings import Recording

MAIN, PARSE, LEX = 0x1010, 0x1110, 0x1210
SHOP_COSTS = {"main": (1, 7), "main > parse": (2, 6), "main > parse > lex": (4, 4)}
ARM_PROGRAM = """
.globl main; .type main, %function; .type parse, %function; .type lex, %function
main:  .cfi_startproc; bl parse; ret; .cfi_endproc
parse: .cfi_startproc; stp x29, x30, [sp, -16]!; .cfi_def_cfa_offset 16; .cfi_offset 30, -8; bl lex; ret; .cfi_endproc
lex:   .cfi_startproc; ret; .cfi_endproc
"""


def started(*events, **options):
    recording = Recording(*events, **options)
    recording.name(1, 7, 7, "shop")
    recording.map(2, 7, 0x1000, 0x1000)
    return recording


def shop(**options):
    recording = started(**options)
    for time, chain, period in ((1000, [MAIN], 1), (2000, [PARSE, MAIN], 2), (3000, [LEX, PARSE, MAIN], 4)):
        recording.sample(time, 7, chain, period)
    return recording


class ByHand(TestCase):
    def setUp(self):
        super().setUp()
        self.write("tmp/perf-7.map", "1000 100 main\n1100 100 parse\n1200 100 lex\n")

    def open(self, contents, *arguments, view="tree"):
        path = self.write("perf.data", contents if isinstance(contents, bytes) else contents.file())
        return report(view, "--min", 0, "--symfs", self.folder, *arguments, path)

    def assert_unreadable(self, message, recording):
        self.assert_refused(message, stdin=recording if isinstance(recording, bytes) else recording.file())


class Layouts(ByHand):
    def test_every_container(self):
        for order in "<>":
            recording = shop(order=order)
            for name, contents in (("file", recording.file()), ("pipe", recording.piped()),
                                   ("gzip", gzip.compress(recording.file()))):
                with self.subTest(order=order, form=name):
                    found = self.open(contents, "--strict")
                    self.assertEqual((found["format"], found["metric"], found.costs()),
                                     ("perf-data", "cycles", SHOP_COSTS))
                    info = report("info", "--symfs", self.folder, stdin=contents)
                    self.assertEqual((info["host"], info["command"], info["samples"]), ("box", "perf record", 3))

    @unittest.skipUnless(HAS_ZSTD, "built without zstd")
    def test_compressed_records_split_anywhere(self):
        for kind in (81, 83):
            recording = shop()
            for time in range(4000, 9000):
                recording.sample(time, 7, [MAIN])
            recording.compress(61, kind)
            self.assertEqual(self.open(recording, "--strict").costs(), {**SHOP_COSTS, "main": (5001, 5007)})

    def test_ids_in_either_place(self):
        for fields in (perf.USUAL, perf.USUAL & ~perf.IDENTIFIER | perf.ID | perf.CPU):
            recording = started("cycles", "faults", "cycles", fields=fields)
            for event, period in enumerate((1, 2, 4)):
                recording.sample(10, 7, [MAIN], period, event=event)
            totals = [self.open(recording, "--metric", name)["total"] for name in ("cycles", "faults", "cycles#2")]
            self.assertEqual(totals, [1, 2, 4])

    def test_a_fixed_period_and_no_times_or_stacks(self):
        found = self.open(shop(fields=perf.IP | perf.TID), "--strict")
        self.assertEqual(found.costs(), {name: (1000, 1000) for name in ("main", "parse", "lex")})

    def test_the_kinds_of_core_are_added_up(self):
        recording = started("cpu_core/cycles/", "cpu_atom/cycles/")
        recording.sample(10, 7, [MAIN], 5)
        recording.sample(11, 7, [MAIN], 6, event=1)
        found = self.open(recording)
        self.assertEqual((found["metric"], found["total"]), ("cycles", 11))

    def test_the_running_totals_of_a_group(self):
        """Each thread that inherits the counters has totals of its own."""
        recording = started("cycles", "faults", fields=perf.USUAL | perf.READ, read_format=1 | 4 | 8 | 16,
                            flags=perf.SAMPLE_ID_ALL | perf.INHERIT)
        for tid, leaf, cycles, faults in ((7, MAIN, 10, 0), (8, LEX, 100, 1), (7, PARSE, 30, 5), (7, MAIN, 31, 5)):
            recording.sample(10, 7, [leaf], 999, tid, counters=(2, 0, cycles, 1, 0, faults, 2, 0))
        self.assertEqual(self.open(recording).costs(), {"main": (11, 11), "parse": (20, 20), "lex": (100, 100)})
        self.assertEqual(self.open(recording, "--metric", "faults").costs()["parse"], (5, 5))


class Stacks(ByHand):
    def test_a_return_address_belongs_to_the_call_before_it(self):
        recording = started()
        recording.sample(10, 7, [0x1200, 0x1200, 0x1100])
        self.assertIn("main > parse > lex", self.open(recording).costs())

    def test_the_sampled_address_bears_the_cost(self):
        recording = started()
        recording.sample(10, 7, [], 1, address=LEX)
        recording.sample(11, 7, [PARSE + 4, MAIN], 2, address=PARSE)
        recording.sample(12, 7, [PARSE, MAIN], 4, address=LEX)
        self.assertEqual(self.open(recording).costs(), {**SHOP_COSTS, "main": (0, 6), "lex": (1, 1)})

    def test_code_that_the_kernel_made_and_a_deferred_chain(self):
        recording = started()
        recording.add_dated(17, recording.pack("QIHH", 2 ** 63, 64, 1, 0) + perf.padded("bpf_prog_1"), 3)
        recording.sample(10, 7, [perf.IN_KERNEL, 2 ** 63, perf.DEFERRED, 99], mode=perf.KERNEL_MODE)
        recording.add_dated(22, recording.words(99, 2, PARSE, MAIN), 11)
        self.assertEqual(self.open(recording).costs()["main > parse > bpf_prog_1"], (1, 1))

    def test_branch_records(self):
        recording = started(fields=perf.USUAL | perf.BRANCH_STACK, branches=1 << 11 | 1 << 17)
        recording.sample(10, 7, [LEX, 0x77], rest=recording.words(2, 0, PARSE, 0x1200, 0, MAIN, 0x1100, 0))
        self.assertEqual(self.open(recording).costs()["main > parse > lex"], (1, 1))

    def test_copied_stacks_of_both_processors(self):
        """A JIT's code has no unwinding tables, and is crossed by its frame pointers."""
        for architecture, mask, places in (("x86_64", 0xff0fff, (6, 7, 8)), ("aarch64", 2 ** 33 - 1, (29, 31, 32))):
            recording = started(fields=perf.USUAL | perf.REGS_USER | perf.STACK_USER, registers=mask,
                                architecture=architecture)
            registers = [0] * bin(mask).count("1")
            for place, value in zip(places, (0x9000, 0x9000, LEX)):
                registers[place] = value
            stack = recording.words(0x9010, PARSE, 0x9020, MAIN, 0, 0)
            state = recording.words(2, *registers, 48) + stack + recording.words(48)
            recording.sample(10, 7, [], address=LEX, rest=state)
            for killed in (False, True):
                with self.subTest(architecture=architecture, killed=killed):
                    self.assertEqual(self.open(recording.file(killed)).costs()["main > parse > lex"], (1, 1))

    def test_a_copied_stack_that_ends_early_has_the_remedy_for_its_last_code(self):
        for address, cause in ((LEX, "a JIT's code; .*PreserveFramePointer"), (0x5010, "a program .* missing")):
            recording = started(fields=perf.USUAL | perf.REGS_USER | perf.STACK_USER, registers=0xff0fff,
                                architecture="x86_64")
            recording.map(3, 7, 0x5000, 0x1000, "/opt/gone.so")
            registers = [0] * 7 + [0x9000, address] + [0] * 11
            recording.sample(10, 7, [], address=address, rest=recording.words(2, *registers, 16, 0, 0, 16))
            messages = self.open(recording).messages
            self.assertRegex(messages, f"100.0% of the stacks end early, in {cause}")
            self.assertNotIn("unwind-tables", messages)

    @unittest.skipUnless(HAS_LIBELF, "built without libelf")
    @unittest.skipUnless(shutil.which("clang") and shutil.which("ld.lld"), "needs clang and lld")
    def test_the_caller_of_an_aarch64_leaf_is_in_the_link_register(self):
        source = self.write("arm.s", ARM_PROGRAM)
        subprocess.run(["clang", "--target=aarch64-linux-gnu", "-nostdlib", "-static", "-fuse-ld=lld", source,
                        "-Wl,-Ttext=0x10000,-z,max-page-size=4096,-e,main", "-o", self.folder / "arm"], check=True)
        recording = Recording(fields=perf.USUAL | perf.REGS_USER, registers=1 << 30, architecture="aarch64")
        recording.map(1, 7, 0x10000, 0x1000, "/arm", offset=0x1000)

        # Once parse has saved the register, what is left in it is a return into parse itself.
        recording.sample(10, 7, [0x10014, 0x10004], 1, rest=recording.words(2, 0x10010))
        recording.sample(11, 7, [0x10010, 0x10004], 2, rest=recording.words(2, 0x10010))
        self.assertEqual(self.open(recording).costs(),
                         {"main": (0, 3), "main > parse": (2, 3), "main > parse > lex": (1, 1)})

    def test_time_off_the_cpu(self):
        recording = started("offcpu-time", fields=perf.USUAL | perf.RAW)
        raw = recording.pack("II", 7, 7) + recording.words(500, 3, perf.IN_USER, PARSE, MAIN, 0) + bytes(4)
        recording.sample(10, 0, [], address=1, rest=recording.pack("I", len(raw)) + raw, mode=perf.KERNEL_MODE)
        found = self.open(recording, "--thread", "shop")
        self.assertEqual((found["unit"], found.costs()["main > parse"]), ("nanoseconds", (500, 500)))


class LongRecordings(ByHand):
    """Long enough to go round the rings of batches and blocks that other threads work on."""

    def sampled(self, count, depth, padding):
        chance = random.Random(1)
        names = {MAIN: "main", PARSE: "parse", LEX: "lex"}
        recording, stacks = started(), []
        for time in range(count):
            functions = chance.choices(list(names), k=chance.randint(1, depth))
            chain = [start + chance.randrange(32) for start in reversed(functions)]
            recording.sample(10 + time, 7, chain, rest=bytes(chance.choice(padding)))
            stacks.append([names[start] for start in functions])
        return recording, stacks

    def assert_stacks(self, found, stacks):
        own = {path: cost for path, (cost, _) in found.costs().items() if cost}
        self.assertEqual(own, Counter(" > ".join(stack) for stack in stacks))

    def test_many_stacks(self):
        recording, stacks = self.sampled(32000, depth=6, padding=[0])
        self.assert_stacks(self.open(recording), stacks)

    def test_long_samples_whole_and_cut(self):
        recording, stacks = self.sampled(400, depth=4, padding=[0, 8192, 65000])
        whole = recording.piped()
        self.assert_stacks(self.open(whole), stacks)
        self.assert_stacks(self.open(whole[:-1]), stacks[:-1])


class Tasks(ByHand):
    def test_times_and_labels(self):
        recording = shop()
        recording.fork(3500, 7, 8, 7)
        recording.sample(4000, 7, [LEX], 8, tid=8)
        recording.name(4500, 7, 8, "worker")
        recording.fork(5000, 9, 9, 7)
        recording.sample(6000, 9, [LEX], 16)
        recording.name(6500, 9, 9, "first")
        recording.fork(7000, 9, 9, 7)
        recording.sample(8000, 9, [LEX], 32)
        recording.sample(9000, 0, [LEX], 64)
        for options, total in ((("--time", "1us..2us"), 2), (("--thread", "^worker 8$"), 8),
                               (("--label", "process=^shop 7$"), 15), (("--thread", "^first 9$"), 16),
                               (("--thread", "^shop 9$"), 32), (("--thread", "^swapper 0$"), 64)):
            with self.subTest(options):
                self.assertEqual(self.open(recording, *options)["total"], total)

    def test_mappings_and_forks_in_any_order_against_a_naive_model(self):
        for seed in range(20):
            rng, recording, expected = random.Random(seed), Recording(), Counter()
            spaces = {1: {}}
            for time in range(1, 400):
                pid, page, action = rng.choice(list(spaces)), rng.randrange(1, 40), rng.random()
                if action < 0.15:
                    pages = rng.choice((1, 1, 2, 5, 30))
                    recording.map(time, pid, page << 12, pages << 12, f"/none/{time}.so")
                    spaces[pid].update({page + i: f"{time}.so" for i in range(pages)})
                elif action < 0.18 and (child := rng.randrange(2, 6)) != pid:
                    recording.fork(time, child, child, pid)
                    spaces[child] = dict(spaces[pid])
                else:
                    recording.sample(time, pid, [(page << 12) + rng.choice((0, 4095))], time)
                    expected[spaces[pid].get(page, "[unknown]")] += time
            rng.shuffle(recording.records)
            found = {row["module"]: row["self"] for row in self.open(recording, view="flat")["rows"]}
            self.assertEqual(found, expected, seed)


class Trouble(ByHand):
    def test_a_cut_keeps_the_whole_records(self):
        recording = shop()
        last = recording.records[-1]
        for whole in (recording.file(), recording.piped()):
            start = whole.index(last)
            for end, total in ((start + 3, 3), (start + len(last) - 1, 3), (len(whole) - 1, 7 if whole[8] > 16 else 3)):
                found = self.open(whole[:end])
                self.assertEqual((found["total"], found["exact"]), (total, False))
                self.assertIn("cut off", found.messages)

    def test_a_killed_recording_names_its_events_itself(self):
        found = self.open(shop().file(killed=True))
        self.assertEqual((found["metric"], found.costs(), found["exact"]), ("cpu-clock", SHOP_COSTS, False))
        self.assertIn("was killed", found.messages)

    def test_damaged_records(self):
        recording = shop()
        recording.add(9, recording.words(1, MAIN, 0, 0, 1, 2 ** 61))
        recording.sample(5000, 7, [MAIN], 8)
        recording.records.append(bytes(16))
        recording.sample(6000, 7, [MAIN], 16)
        found = self.open(recording)
        self.assertEqual(found["total"], 15)
        self.assertRegex(found.messages, r"(?s)byte \d+: the recording is damaged here.*skipped 1 damaged sample")

    def test_lost_samples_are_counted_once(self):
        recording = shop()
        recording.add_dated(2, recording.words(1, 9), 2500)
        recording.add_dated(13, recording.words(9), 0)
        found = self.open(recording)
        self.assertIn("perf lost 9 samples, 75.0% of all", found.messages)
        self.assertFalse(found["exact"])

    def test_missing_names_have_their_share(self):
        recording = started()
        recording.map(3, 7, 0x5000, 0x1000, "/opt/gone.so")
        for time in range(40):
            recording.sample(10 + time, 7, [LEX, 0x5010, 0x5020, MAIN] if time < 10 else [MAIN])
        found = self.open(recording, view="flat")
        self.assertEqual(found.row("[unknown] in gone.so")["total"], 10)
        self.assertRegex(found.messages, r"\A.*: 25.0% of the samples lack names, because /opt/gone.so .*\n\Z")

        (self.folder / "tmp/perf-7.map").unlink()
        self.assertRegex(self.open(recording).messages, "100.0% .*/tmp/perf-7.map is missing; have the JIT write it")

    def test_broken_and_overlong_chains_have_their_share(self):
        recording = started()
        for chain in [[LEX, 0xbad]] * 20 + [[LEX] * 127] * 10 + [[LEX, MAIN, 0xbad]] * 10:
            recording.sample(10, 7, chain)
        self.assertRegex(self.open(recording).messages,
                         r"(?s)25.0% of the stacks are cut short.*50.0% of the stacks seem broken")

    def test_refusals(self):
        trace = shop()
        trace.records.append(trace.record(71, trace.words(8, 0, 0, 0, 0)) + bytes(8))
        self.assert_unreadable(r"hardware trace.*perf script -i FILE \| proftui", trace)
        self.assert_unreadable(r"unwinds only.*perf script -i FILE \| proftui",
                               started(fields=perf.USUAL | perf.REGS_USER | perf.STACK_USER, architecture="ppc64le"))

        counts = started()
        self.assert_unreadable("has no samples", counts)
        counts.add(76, bytes(40))
        self.assert_unreadable("perf stat", counts)
        self.assert_unreadable("cut off before its first record", shop().file()[:150])

    def test_no_room_for_a_copy(self):
        result = run(stdin=shop().file(), env={**os.environ, "TMPDIR": str(self.folder / "none")})
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr.decode(), "temporary copy in .*/none: .*TMPDIR")
