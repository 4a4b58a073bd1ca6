"""Random runs of a Haskell program, whose figures are known because they were made first."""
import collections
import random

from formats.ghc_runs import FINISHED, FOREIGN, GLOBAL, Run
from formats.test_ghc_eventlog import CENTRES, sample
from support import TestCase, report

STATES = {1: "ready", 3: "ready", 6: "foreign", 7: "mvar", 20: "mvar", 8: "black_hole", 9: "io", 10: "io", 11: "delay",
          12: "stm", 18: "other", 99: "other"}


class Simulation:
    """Goes in rounds. In each, some threads run side by side, and then there may be a collection."""

    def __init__(self, chance):
        self.chance = chance
        self.capabilities = chance.randint(1, 4)
        self.program = Run(self.capabilities)
        self.time = 0
        self.names, self.now = {}, {}
        self.stays, self.pauses, self.allocations, self.sampled = [], [], [], []
        self.allocated = [0] * self.capabilities

        for kind, payload in CENTRES:
            self.program.add(GLOBAL, 0, kind, payload)
        for number in chance.sample(range(2, 100000), 300):
            self.create(number)
        for _ in range(150):
            self.play_round()
        self.program.end(self.step())
        for thread in list(self.now):
            self.move(thread, None)

    def step(self):
        self.time += self.chance.choice([2, 900, 3000000, 3000000, 1 << 33]) + self.chance.randrange(99)
        return self.time

    def anywhere(self):
        return self.chance.randrange(self.capabilities)

    def move(self, thread, state):
        earlier, since = self.now.pop(thread)
        self.stays.append((self.names[thread], earlier, since, self.time))
        if state:
            self.now[thread] = state, self.time

    def create(self, thread):
        label = self.chance.choice([None, "worker", "worker", "a b"])
        self.program.create(self.anywhere(), self.step(), thread, label)
        self.names[thread] = label or f"thread {thread}"
        self.now[thread] = "ready", self.time

    def play_round(self):
        chance, program = self.chance, self.program
        threads = chance.sample(sorted(self.now), chance.randint(1, self.capabilities))
        for thread in threads:
            if self.now[thread][0] not in ("ready", "foreign"):
                program.wake(self.anywhere(), self.step(), thread)
                self.move(thread, "ready")
                program.wake(self.anywhere(), self.step(), thread)

        start = self.step()
        for thread in threads:
            self.move(thread, "running")
        for capability, thread in enumerate(threads):
            program.add(GLOBAL, self.step(), *sample(1, capability=capability))
            self.sampled.append((self.names[thread], self.time))
            status = chance.choice([*STATES, FINISHED, FOREIGN])
            program.run(capability, start, self.step(), thread, status)
            self.move(thread, STATES.get(status))
            program.add(GLOBAL, self.step(), *sample(3, capability=capability))
        if chance.random() < 0.4:
            self.collect()

    def collect(self):
        leader, generation, copied = self.anywhere(), self.chance.randrange(2), self.chance.randrange(1000)
        start, end = self.step(), self.step()
        self.program.collect(leader, start, end, generation, copied)
        self.pauses.append((start, end, generation, copied))
        for capability in range(self.capabilities):
            if capability != leader:
                self.program.add(capability, start - 1, 9)
                self.program.add(capability, end + 1, 10)
            gain = self.chance.randrange(1000)
            self.allocated[capability] += gain
            self.program.size(capability, end + 1, 49, self.allocated[capability])
            self.allocations.append((end + 1, gain))
        self.step()


class RandomRuns(TestCase):
    def parts(self):
        """A simulation, the options that choose a part of it, that part's ends, and its log."""
        for seed in range(6):
            chance = random.Random(seed)
            truth = Simulation(chance)
            start, end = sorted(chance.randrange(truth.time) for _ in range(2))
            log = truth.program.log(chance)
            yield truth, ("--limit", 0), 0, truth.time + 1, log
            yield truth, ("--limit", 0, "--time", f"{start}ns..{end}ns"), start, end, log

    def test_threads(self):
        for truth, options, start, end, log in self.parts():
            expected = collections.Counter((name, "total") for name, time in truth.sampled if start <= time < end)
            for name, state, since, until in truth.stays:
                expected[name, f"{state}_nanoseconds"] += max(min(until, end) - max(since, start), 0)
            found = {(row["name"], key): value for row in report("threads", *options, stdin=log)["rows"]
                     for key, value in row.items() if value and key.endswith(("total", "_nanoseconds"))}
            self.assertEqual(found, dict(+expected))

    def test_collections(self):
        for truth, options, start, end, log in self.parts():
            counted = [pause for pause in truth.pauses if start <= pause[0] < end]
            figures = report("runtime", *options, stdin=log)
            self.assertEqual(figures["copied_bytes"], sum(pause[3] for pause in counted))
            self.assertEqual(figures["allocated_bytes"],
                             sum(gain for time, gain in truth.allocations if start <= time < end))
            for generation in (0, 1):
                row = figures.row(f"generation {generation}")
                lengths = [until - since for since, until, its, _ in counted if its == generation]
                inside = sum(max(min(until, end) - max(since, start), 0)
                             for since, until, its, _ in truth.pauses if its == generation)
                self.assertEqual((row["collections"], row["longest_nanoseconds"], row["nanoseconds"]),
                                 (len(lengths), max(lengths, default=0), inside))

            pauses = report("pauses", "--sort", "start_nanoseconds", *options, stdin=log)["rows"]
            self.assertEqual([(row["start_nanoseconds"], row["nanoseconds"], row["generation"]) for row in pauses],
                             [(since, until - since, generation) for since, until, generation, _ in counted])
