"""Writes the eventlog of a made-up run of a Haskell program."""
import collections
import struct

from formats.test_ghc_eventlog import SIZES, VARIABLE, header

MS = 1000000
GLOBAL = 0xFFFF
RUNTIME_SIZES = {**SIZES, 0: 4, 1: 4, 2: 10, 8: 6, 9: 0, 10: 0, 12: 0, 19: VARIABLE, 25: 6, 26: 4, 34: 56, 44: VARIABLE,
                 45: 2, 49: 12, 50: 12, 51: 12, 53: 58, 58: VARIABLE, 90: 16, 169: VARIABLE, 210: VARIABLE, 211: 32}
YIELD, FINISHED, FOREIGN, MVAR = 3, 5, 6, 7


class Run:
    """Each capability's events are to be added in order of time."""

    def __init__(self, capabilities=1, began_with_program=True, sizes=None):
        self.sizes = sizes or RUNTIME_SIZES
        self.buffers = collections.defaultdict(list)
        if began_with_program:
            self.add(GLOBAL, 0, 25, bytes(6))
            for number in range(capabilities):
                self.add(GLOBAL, 0, 45, struct.pack(">H", number))

    def add(self, capability, time, kind, payload=b""):
        size = struct.pack(">H", len(payload)) if self.sizes[kind] == VARIABLE else b""
        self.buffers[capability].append((time, struct.pack(">HQ", kind, time) + size + payload))

    def create(self, capability, time, thread, label=None):
        self.add(capability, time, 0, struct.pack(">I", thread))
        if label:
            self.add(capability, time, 44, struct.pack(">I", thread) + label.encode())

    def run(self, capability, start, end, thread, status=YIELD):
        self.add(capability, start, 1, struct.pack(">I", thread))
        self.add(capability, end, 2, struct.pack(">IHI", thread, status, 0))

    def wake(self, capability, time, thread):
        self.add(capability, time, 8, struct.pack(">IH", thread, 0))

    def size(self, capability, time, kind, size):
        self.add(capability, time, kind, struct.pack(">IQ", 0, size))

    def collect(self, capability, start, end, generation=0, copied=0, live=None):
        """As the leader, which logs the statistics before the end but stamps them later."""
        self.add(capability, start, 9)
        self.add(capability, end + 1, 53, struct.pack(">IHQQQIQQQ", 0, generation, copied, 0, 0, 1, 0, copied, 0))
        self.add(capability, end, 10)
        if live is not None:
            self.size(capability, end, 51, live)

    def sparks(self, capability, time, created=0, dud=0, overflowed=0, converted=0, collected=0, fizzled=0):
        self.add(capability, time, 34, struct.pack(">7Q", created, dud, overflowed, converted, collected, fizzled, 0))

    def end(self, time):
        self.add(GLOBAL, time, 26, bytes(4))

    def log(self, chance=None):
        """The global buffer comes last, as in a real log. With `chance`, the blocks are small and mixed."""
        queues = {capability: list(events) for capability, events in sorted(self.buffers.items())}
        blocks = []
        while queues:
            capability = chance.choice(sorted(queues)) if chance else min(queues)
            count = chance.randint(1, 20) if chance else len(queues[capability])
            events, queues[capability] = queues[capability][:count], queues[capability][count:]
            if not queues[capability]:
                del queues[capability]
            body = b"".join(event for _, event in events)
            blocks.append(struct.pack(">HQIQH", 18, events[0][0], 24 + len(body), events[-1][0], capability) + body)
        return header(self.sizes) + b"".join(blocks) + b"\xff\xff"
