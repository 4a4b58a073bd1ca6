"""Seeded random keys on every kind of profile. It must survive them and, under the sanitizers, be clean."""
import os
import random
import shutil

from screens.pty_test import PtyTest
from support import DATA

KEYS = [*"jjjkklllhhJKgG*CH12345678tae=sI%LT[]bnNfdmMrpwuuUcvVi\t\r\r\x12RD?Wy \x04\x02",
        *"66+-{}S", "@..50%\r",
        "/a\r", "/e", "\\i\r", "\x1b\x1b[B", "x\r", "x\t\t\ry",
        *"zzZOBE9FF", "|\t\r", ":\t\t\t\r", ":min 3\r", ":sort \t\r", ":group \t\t\r", ":function main\r", ":census 2\r", "?/e\r"]
PROFILES = [["ghc-text/ledger.prof"], ["ghc-text/zero-p.prof"], ["ghc-eventlog/heap-hc.eventlog"],
            ["ghc-eventlog/threads-N2-pj.eventlog"], ["ghc-heap/heap-hc.hp"], ["ghc-lifetimes/synthetic.life"],
            ["other/pipeline.eventlog.gz"], ["other/leak-hi.eventlog.gz"],
            ["llvm-text/context.proftext"], ["gprof-text/calls.txt"], ["callgrind/levels.out"], ["pstats/cprofile.prof"],
            ["folded/two-columns.folded"], ["pprof/go-cpu.pb"], ["perf-script/shop.txt"], ["other/search.prof"],
            ["--diff", "ghc-text/ledger.prof", "other/ledger-new.prof"], ["--diff", "gprof-text/calls.txt", "gprof-text/bsd.txt"],
            ["--diff", "ghc-heap/heap-hc.hp", "ghc-eventlog/heap-hc.eventlog"],
            ["other/sparks.eventlog.gz"], ["ghc-ticky/server.ticky"], ["perf-data/by-hand.data"], ["jfr/larder.jfr"],
            ["massif/larder.massif"], ["heaptrack/larder.heaptrack"], ["dhat/leak.json"], ["goroutines/each.txt"],
            ["chrome-trace/clang19.json"], ["firefox/processed-70.json"], ["cpuprofile/node.cpuprofile"],
            ["speedscope/pyinstrument-evented.speedscope.json"],
            ["ghc-text/ledger.prof", "other/ledger-new.prof", "--vs", "other/ledger-new.prof", "other/search.prof"],
            ["ghc-heap/heap-hc.hp", "ghc-heap/args-bigP.hp", "--vs", "ghc-heap/labels-bigP.hp"],
            ["perf-script/shop.txt", "--vs", "perf-script/shop.txt", "perf-script/shop.txt"]]


class RandomKeys(PtyTest):
    def play(self, arguments, rng):
        for name in (name for name in arguments if not name.startswith("-")):
            shutil.copyfile(DATA / name, self.write(name, ""))
        self.start(*arguments, ready=b"help")
        for _ in range(150):
            if rng.random() < 0.05:
                self.set_size(rng.choice([3, 40, 80, 170]), rng.choice([2, 9, 24]))
            os.write(self.master, "".join(rng.choices(KEYS, k=rng.randint(1, 3))).encode())
            while self.read(0.002):
                pass
        os.write(self.master, b"\x1b\x1bQ")
        self.assert_restored(0)

    def test_random_keys(self):
        for seed, arguments in enumerate(PROFILES, int(os.environ.get("SEED", 0))):
            with self.subTest(seed=seed, arguments=arguments):
                self.play(arguments, random.Random(seed))
