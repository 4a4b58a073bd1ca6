"""The Firefox Profiler's files, raw and processed, as Firefox and samply write them."""
import collections
import json
import random
import unittest

from formats.test_recorded import lines, own_costs
from support import DATA, HAS_LIBELF, TestCase, report

PROGRAM = {"name": "calls", "path": str(DATA / "programs" / "calls"),
           "codeId": "2d724b78bb9f70f6daed3b56a568b1c627c2c26b"}
META = {"interval": 0.5, "stackwalk": 1, "startTime": 1e12}


def index_of(items, item):
    if item not in items:
        items.append(item)
    return items.index(item)


class Tables:
    """A frame is known by its name, and has the index of that string."""

    def __init__(self):
        self.strings, self.stacks = [], []

    def stack(self, names):
        stack = None
        for name in names:
            stack = index_of(self.stacks, [stack, index_of(self.strings, name)])
        return stack

    def processed(self, version):
        stacks = {"frame": [frame for _, frame in self.stacks], "prefix": [prefix for prefix, _ in self.stacks]}
        if version >= 66:
            stacks["prefixOffset"] = [0 if prefix is None else i - prefix
                                      for i, prefix in enumerate(stacks.pop("prefix"))]
        numbers = list(range(len(self.strings)))
        return {"stackTable": stacks, "frameTable": {"func": numbers}, "funcTable": {"name": numbers}}


def raw_thread(name, samples, markers=()):
    """Each sample is a time and a stack; each marker is a name, a start, an end, a phase and a payload."""
    tables = Tables()
    rows = [[tables.stack(["(root)", *stack]), time] for time, stack in samples]
    frames = [[index] for index in range(len(tables.strings))]
    marker_rows = [[index_of(tables.strings, marker[0]), *marker[1:]] for marker in markers]
    return {"name": name, "tid": 7, "pid": 7, "samples": {"schema": {"stack": 0, "time": 1}, "data": rows},
            "markers": {"schema": {"name": 0, "startTime": 1, "endTime": 2, "phase": 3, "data": 4},
                        "data": marker_rows},
            "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": tables.stacks},
            "frameTable": {"schema": {"location": 0, "line": 4}, "data": frames}, "stringTable": tables.strings}


def raw(*threads, **keys):
    return {"meta": META, "threads": threads, **keys}


def processed(version, threads):
    """`threads` is {name: samples}."""
    shared, listed = Tables(), []
    for name, samples in threads.items():
        tables = shared if version >= 60 else Tables()
        if 56 <= version < 60:
            tables.strings = shared.strings
        times = [time for time, _ in samples]
        columns = {"time": times} if version < 50 else {"timeDeltas": [b - a for a, b in zip([0] + times, times)]}
        listed.append({"name": name, "tid": "7",
                       "samples": {"stack": [tables.stack(stack) for _, stack in samples], **columns}})
        if version < 60:
            listed[-1].update(tables.processed(version), **({"stringArray": tables.strings} if version < 56 else {}))
    common = {"stringArray": shared.strings, **(shared.processed(version) if version >= 60 else {})}
    return {"meta": {**META, "preprocessedProfileVersion": version}, "threads": listed, "shared": common}


def encode(profile, **layout):
    return json.dumps(profile, **layout).encode()


def paths(data, *args):
    found = report("tree", "--strict", "--limit", 0, "--min", 0, *args, stdin=data)
    costs = {path: own for path, (own, _) in found.costs().items() if own}
    return costs, found["total"]


class Layouts(TestCase):
    def test_random_samples_in_every_layout(self):
        chance = random.Random(5)
        threads = {name: [(10 + n / 2, chance.choices("abc", k=chance.randrange(5))) for n in range(60)]
                   for name in ("main", "worker")}
        layouts = [processed(version, threads) for version in (49, 59, 62, 70)]
        layouts.append(raw(*(raw_thread(*thread) for thread in threads.items())))
        layouts.append({"label": "", "profile": {"libs": [{"breakpadId": ""}], **layouts[-1]}, "version": 2})

        def expected(samples):
            return collections.Counter(" > ".join(stack) for _, stack in samples if stack), len(samples)

        for number, profile in enumerate(layouts):
            for data in encode(profile), encode(profile, sort_keys=True, indent=1):
                with self.subTest(number):
                    self.assertEqual(paths(data), expected(threads["main"] + threads["worker"]))
                    self.assertEqual(paths(data, "--thread", "^worker 7$", "--time", "2ms..9ms"),
                                     expected(threads["worker"][4:18]))
                    self.assertEqual(paths(data, "--metric", "time")[1], 120 * 500000)

    def test_child_processes_have_clocks_of_their_own(self):
        child = raw(raw_thread("child", [(1, "b")]), meta={**META, "startTime": 1e12 + 100})
        parent = raw_thread("parent", [(0, "a"), (1, "a")])
        for profile in raw(parent, processes=[raw(processes=[child])]), raw(parent, json.dumps(child)):
            self.assertEqual(paths(encode(profile)), ({"a": 2, "b": 1}, 3))
            self.assertEqual(paths(encode(profile), "--time", "101ms.."), ({"b": 1}, 1))

    def test_weights(self):
        for kind, metric, total in ("samples", "samples", 4), ("tracing-ms", "time", 4000000), ("bytes", "bytes", 4):
            profile = processed(70, {"main": [(0, "a"), (1, "a")]})
            profile["threads"][0]["samples"].update(weight=[3, 1], weightType=kind)
            flat = report("flat", stdin=encode(profile))
            self.assertEqual((flat["metric"], flat["total"]), (metric, total))

    def test_markers_are_spans(self):
        markers = [("Paint", 11, 13, 1), ("Tick", 15, None, 0), ("GC", 14, None, 2), ("GC", None, 16, 3),
                   ("UserTiming", 17, 18, 1, {"name": "checkout", "type": "UserTiming"})]
        data = encode(raw(raw_thread("main", [(10 + n, [f"at{10 + n}"]) for n in range(10)], markers)))
        for span, names in ("Paint", {"at11", "at12"}), ("GC", {"at14", "at15"}), ("checkout", {"at17"}):
            self.assertEqual(own_costs(data, "--during", span).keys(), names)


class Names(TestCase):
    def rows(self, profile):
        rows = report("tree", "--strict", stdin=encode(profile))["rows"]
        return [(row["name"], row["module"], row.get("location", "")) for row in rows]

    def test_raw_locations(self):
        stack = ["Label: main", "run(int) (in libxul.so) + 12", "load (file:///app/a.js:3:18)[7]",
                 "https://x.org/b.js:9", "0x7010", "0x99"]
        library = {"name": "libc.so.6", "start": 0x7000, "end": 0x8000, "offset": 0}
        self.assertEqual(self.rows(raw(raw_thread("main", [(0, stack)]), libs=[library])),
                         [("Label: main", "", ""), ("run(int)", "libxul.so", ""), ("load", "a.js", "/app/a.js:3:18"),
                          ("(anonymous)", "b.js", "https://x.org/b.js:9"), ("0x10", "libc.so.6", ""), ("0x99", "", "")])

    def test_the_lines_of_frames(self):
        thread = raw_thread("main", [(0, ["f (a.js:1:1)", "g (a.js:8:1)"])])
        for frame, line in zip(thread["frameTable"]["data"][1:], (3, 9)):
            frame += [None, None, None, line]
        self.assertEqual(lines(stdin=encode(raw(thread))), {"f a.js:3": (0, 1), "g a.js:9": (1, 1)})

    def test_a_real_file_whose_program_is_elsewhere(self):
        flat = report("flat", "--strict", DATA / "firefox" / "samply.json")
        self.assertEqual((flat["total"], {(row["name"][:2], row["module"]) for row in flat["rows"]}),
                         (87, {("0x", "w")}))

    @unittest.skipUnless(HAS_LIBELF, "built without libelf")
    def test_addresses_are_named_by_the_very_program_that_ran(self):
        profile = processed(70, {"main": [(0, ["0x1690", "0x1270"])]})
        profile["shared"]["frameTable"].update(address=[0x1690, 0x1270], lib=[0, 0])
        bare = ["0x1690", "0x1270"]
        for build, names in (PROGRAM["codeId"], ["main", "fib"]), ("1" * 40, bare), (None, bare):
            rows = self.rows({**profile, "libs": [{**PROGRAM, "codeId": build}]})
            self.assertEqual([name for name, _, _ in rows], names)

        # fib ends where is_even begins, so only as a return address is this one in fib.
        thread = raw_thread("main", [(0, ["0x512f0", "0x512f0"])])
        rows = self.rows(raw(thread, libs=[{**PROGRAM, "start": 0x50000, "end": 0x60000}]))
        self.assertEqual([name for name, _, _ in rows], ["fib", "is_even"])


class Damage(TestCase):
    def test_a_cut_keeps_the_whole_threads_and_counts_the_samples_of_the_last(self):
        text = encode(raw(raw_thread("one", [(0, "a")]), raw_thread("two", [(0, "b"), (1, "b")])))
        flat = report("flat", stdin=text[:text.rindex(b"stringTable")])
        self.assertEqual((flat["total"], flat["exact"], flat.costs()), (3, False, {"a": (1, 1), "[unknown]": (2, 2)}))
        self.assertIn("cut off", flat.messages)

    def test_a_stack_that_is_its_own_caller(self):
        profile = processed(49, {"main": [(0, "ab")]})
        profile["threads"][0]["stackTable"]["prefix"] = [1, 0]
        flat = report("flat", stdin=encode(profile))
        self.assertEqual((flat["total"], flat["exact"]), (1, False))

    def test_no_samples(self):
        self.assert_refused("none of the profile's threads", stdin=encode(raw(raw_thread("main", []))))
