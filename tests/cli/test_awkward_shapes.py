"""Shapes that would take quadratic work, each just large enough to be treated in its own way."""
import json
import random
from collections import Counter

from support import TestCase, report, run

DEPTH_LIMIT = 1000


def recursion(depth, sampled):
    """main calls descend, which calls itself. Each level in `sampled` has a sample of 1 microsecond."""
    names = ["(root)", "main"] + ["descend"] * depth
    nodes = [{"id": number, "callFrame": {"functionName": name}, "children": [number + 1] * (number < len(names))}
             for number, name in enumerate(names, 1)]
    samples = [level + 2 for level in sampled]
    return json.dumps({"nodes": nodes, "startTime": 0, "endTime": len(samples) + 1, "samples": samples,
                       "timeDeltas": [1] * len(samples)}).encode()


class DeepRecursion(TestCase):
    def test_the_inverted_tree_is_cut_and_says_so(self):
        profile = recursion(7000, range(1, 7001))
        result = run("-", "--report", "inverted", "--format", "json", "--metric", "samples", stdin=profile)
        self.assertIn(b"callers beyond 1,000 frames are left out", result.stderr)

        rows = {(row["name"], row["depth"]): row["total"] for row in json.loads(result.stdout)["rows"]}
        expected = {("descend", depth): 7000 - depth for depth in range(DEPTH_LIMIT)}
        expected.update({("main", depth): 1 for depth in range(1, DEPTH_LIMIT)})
        self.assertEqual(rows, expected)

        text = run("-", "--report", "inverted", stdin=profile)
        self.assertIn(b"Some callers beyond 1,000 frames are left out", text.stdout)
        self.assertEqual(text.stderr, b"")

    def test_a_few_deep_stacks_are_not_cut(self):
        result = run("-", "--report", "inverted", "--format", "json", "--metric", "samples",
                     stdin=recursion(7000, [3000, 7000]))
        self.assertEqual(result.stderr, b"")
        rows = json.loads(result.stdout)["rows"]
        self.assertEqual({row["depth"]: row["total"] for row in rows if row["name"] == "main"}, {3000: 1, 7000: 1})


def call(callee, cost):
    return f"cfn={callee}\ncalls={max(cost, 1)} 0\n0 {cost}\n"


def hub(width, is_cycle):
    """Each of so many callers reaches as many callees through one function, and spends 1 in each."""
    lines = ["events: Ir\nfn=main\n0 0\n", *(call(f"in{i}", width) for i in range(width))]
    lines += [f"fn=in{i}\n0 0\n" + call("hub", width) for i in range(width)]
    lines += ["fn=hub\n0 0\n", *(call(f"out{i}", width) for i in range(width))]
    lines += [f"fn=out{i}\n0 {width}\n" for i in range(width)]
    if is_cycle:
        lines += ["fn=hub\n" + call("again", 0), "fn=again\n0 0\n" + call("hub", 0)]
    return "".join(lines).encode()


class HiddenHub(TestCase):
    def test_every_caller_gets_its_share_of_every_callee(self):
        result = report("callees", "--hide", "^hub$", "--function", "in5", stdin=hub(1030, is_cycle=False))
        self.assertEqual([row["total"] for row in result["rows"]], [1] * 1030)

    def test_too_many_pairs_are_refused(self):
        for is_cycle in (False, True):
            self.assert_refused("100 million pairs", "--report", "flat", "--hide", "^hub$", stdin=hub(10001, is_cycle))


class ManyRanges(TestCase):
    def test_long_events_count_in_every_range_that_they_reach(self):
        for threads in (3, 200):
            rng = random.Random(threads)
            long = [(rng.randrange(500), rng.randrange(500, 1000)) for _ in range(threads)]
            short = [(start, start + rng.randint(1, 9)) for start in range(0, 1000, 10)]
            events = [{"name": f"long{i}", "ph": "X", "pid": 1, "tid": i + 2, "ts": start, "dur": end - start}
                      for i, (start, end) in enumerate(long)]
            events += [{"name": "short", "cat": "test", "id": start, "ph": phase, "pid": 1, "tid": 1, "ts": time}
                       for start, end in short for phase, time in (("b", start), ("e", end))]
            trace = json.dumps({"traceEvents": events}).encode()

            chosen = {time for start, end in short for time in range(start, end)}
            expected = Counter({f"long{i}": len(chosen & set(range(*span))) for i, span in enumerate(long)})
            result = report("flat", "--during", "^short$", stdin=trace)
            unit = 1000 // result["unit_nanoseconds"]
            self.assertEqual({row["name"]: row["self"] / unit for row in result["rows"]}, +expected)
            self.assertEqual(report("spans", stdin=trace).row("short")["total"] / unit, sum(expected.values()))
