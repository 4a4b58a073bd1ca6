"""Writes perf.data files by hand, for what perf cannot be made to record on demand.

Functions are named by a JIT's map, which needs no program, so these tests run on any machine."""
import struct
import subprocess

IP, TID, TIME, READ, CALLCHAIN, ID, CPU, PERIOD, RAW = 1, 2, 4, 16, 32, 64, 128, 256, 1024
BRANCH_STACK, REGS_USER, STACK_USER, IDENTIFIER = 1 << 11, 1 << 12, 1 << 13, 1 << 16
USUAL = IP | TID | TIME | CALLCHAIN | PERIOD | IDENTIFIER
INHERIT, SAMPLE_ID_ALL = 1 << 1, 1 << 18
IN_KERNEL, IN_USER, DEFERRED = 2 ** 64 - 128, 2 ** 64 - 512, 2 ** 64 - 640
KERNEL_MODE, USER_MODE = 1, 2


def padded(text):
    data = text.encode() + b"\0"
    return data + bytes(-len(data) % 8)


class Recording:
    """Event number n has the id n + 1. All the events have the same fields."""

    def __init__(self, *events, fields=USUAL, order="<", flags=SAMPLE_ID_ALL, read_format=0, branches=0, registers=0,
                 architecture="x86_64"):
        self.events, self.fields, self.order, self.records = events or ("cycles",), fields, order, []
        self.architecture = architecture
        if order == ">":
            flags = int(f"{flags:064b}"[::-1], 2)
        self.attribute = self.pack("IIQQQQQ24xQQ40x", 1, 128, 0, 1000, fields, read_format, flags, branches, registers)

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def words(self, *values):
        return self.pack(f"{len(values)}Q", *values)

    def record(self, kind, body, misc=0):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def add(self, kind, body, misc=0):
        self.records.append(self.record(kind, body, misc))

    def select(self, *parts):
        return b"".join(data for field, data in parts if self.fields & field)

    def add_dated(self, kind, body, time, misc=USER_MODE):
        ending = self.select((TID, bytes(8)), (TIME, self.words(time)), (ID, self.words(1)), (CPU, bytes(8)),
                             (IDENTIFIER, self.words(1)))
        self.add(kind, body + ending, misc)

    def name(self, time, pid, tid, name):
        self.add_dated(3, self.pack("II", pid, tid) + padded(name), time)

    def fork(self, time, pid, tid, parent):
        self.add_dated(7, self.pack("IIIIQ", pid, parent, tid, parent, time), time)

    def map(self, time, pid, start, length, path="//anon", offset=0, misc=USER_MODE):
        self.add_dated(10, self.pack("IIQQQ32x", pid, pid, start, length, offset) + padded(path), time, misc)

    def sample(self, time, pid, chain, period=1, tid=None, event=0, address=None, counters=(), rest=b"",
               mode=USER_MODE):
        """`chain` is leaf first, and is the user's unless it says otherwise."""
        chain = [IN_USER, *chain] if chain and chain[0] < DEFERRED else chain
        identity = self.words(event + 1)
        self.add(9, self.select((IDENTIFIER, identity), (IP, self.words(address or chain[1])),
                                (TID, self.pack("II", pid, tid or pid)), (TIME, self.words(time)), (ID, identity),
                                (CPU, bytes(8)), (PERIOD, self.words(period)), (READ, self.words(*counters)),
                                (CALLCHAIN, self.words(len(chain), *chain))) + rest, mode)

    def compress(self, piece, kind=81):
        """As -z does: one stream, cut into records wherever a piece is full."""
        stream = subprocess.check_output(["zstd", "-cq"], input=b"".join(self.records))
        pieces = [stream[at:at + piece] for at in range(0, len(stream), piece)]
        self.records = [self.record(kind, data if kind == 81 else self.words(len(data)) + data + bytes(-len(data) % 8))
                        for data in pieces]

    def string(self, text):
        return self.pack("I", len(padded(text))) + padded(text)

    def features(self):
        names = b"".join(self.attribute + self.pack("I", 1) + self.string(name) + self.words(number + 1)
                         for number, name in enumerate(self.events))
        return {3: self.string("box"), 6: self.string(self.architecture),
                11: self.pack("I", 2) + self.string("perf") + self.string("record"),
                12: self.pack("II", len(self.events), 128) + names}

    def magic(self):
        return b"PERFILE2" if self.order == "<" else b"2ELIFREP"

    def piped(self):
        attributes = [self.record(64, self.attribute + self.words(number + 1)) for number in range(len(self.events))]
        features = [self.record(80, self.words(number) + data) for number, data in self.features().items()]
        tracing_data = self.record(66, self.pack("II", 16, 0)) + b"\xff" * 16
        return b"".join([self.magic(), self.words(16), *attributes, *features, tracing_data, *self.records])

    def file(self, killed=False):
        count, data, features = len(self.events), b"".join(self.records), self.features()
        ids = self.words(*range(1, count + 1))
        attributes = b"".join(self.attribute + self.words(104 + 8 * number, 8) for number in range(count))
        start = 104 + len(ids) + len(attributes)
        header = self.magic() + self.words(104, 144, 104 + len(ids), len(attributes), start,
                                           0 if killed else len(data), 0, 0,
                                           sum(1 << number for number in features), 0, 0, 0)
        table, at = b"", start + len(data) + 16 * len(features)
        for section in features.values():
            table += self.words(at, len(section))
            at += len(section)
        return header + ids + attributes + data + (b"" if killed else table + b"".join(features.values()))
