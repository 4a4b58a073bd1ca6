"""Chrome's trace events, as clang, Node and Chromium write them."""
import collections
import json
import os
import random

from formats.test_cpuprofile import frame
from support import DATA, TestCase, report

SAMPLES = DATA / "chrome-trace"


def event(phase, name, time, **keys):
    return {"ph": phase, "name": name, "ts": time, "pid": 1, "tid": 1, **keys}


def whole(name, start, end, **keys):
    return event("X", name, start, dur=end - start, **keys)


def read(name, trace, *args):
    text = trace if isinstance(trace, str) else json.dumps(trace)
    return report(name, "--min", 0, "--limit", 0, *args, stdin=text.encode())


def own(trace, *args):
    """{path: self cost in microseconds}, for the paths that have any."""
    return {path: cost / 1000 for path, (cost, _) in read("tree", trace, *args).costs().items() if cost}


def chunk(nodes, samples, deltas, **keys):
    profile = {"nodes": [{"id": key, "parent": parent, "callFrame": frame(name)} for key, parent, name in nodes],
               "samples": samples}
    return event("P", "ProfileChunk", 0, tid=99, id="0x1",
                 args={"data": {"cpuProfile": profile, "timeDeltas": deltas}}, **keys)


def random_calls(chance, start, end, path, spans):
    """Adds (path, start, end) for calls that nest between two times, each before those that it makes."""
    pending = [(start, end, path)]
    while pending:
        start, end, path = pending.pop()
        times = sorted(chance.sample(range(start + 1, end), min(2 * chance.randrange(4), (end - start - 1) // 2 * 2)))
        for first, last in zip(times[::2], times[1::2]):
            inner = path + (chance.choice("abc"),)
            spans.append((inner, first, last))
            pending.append((first, last, inner))


class Nesting(TestCase):
    def test_random_calls_in_any_order_and_range(self):
        for seed in range(12):
            chance = random.Random(seed)
            events, running = [], {}
            for thread in 1, 2:
                spans = [(("top",), 0, 300)]
                random_calls(chance, 0, 300, ("top",), spans)
                for path, start, end in spans:
                    running.update({(thread, time): " > ".join(path) for time in range(start, end)})
                    if chance.random() < 0.5:
                        events.append(whole(path[-1], 7000 + start, 7000 + end, tid=thread))
                    else:
                        events.append(event("B", path[-1], 7000 + start, tid=thread))
                        events.append({"tid": thread, "pid": 1, "ts": 7000 + end, "ph": "E"})
            if seed % 2:
                chance.shuffle(events)
            else:
                events.sort(key=lambda each: each["ts"] + each.get("dur", 0) + (chance.random() < 0.05) * 40)

            first, last = sorted(chance.sample(range(300), 2))
            self.assertEqual(own(events, "--strict"), collections.Counter(running.values()))
            self.assertEqual(own(events, "--time", f"{first}us..{last}us", "--thread", "2"), collections.Counter(
                path for (thread, time), path in running.items() if thread == 2 and first <= time < last))

    def test_of_two_with_the_same_times_the_order_of_the_file_tells_the_outer(self):
        spans = [whole("top", 0, 9), whole("outer", 2, 5), whole("inner", 2, 5)]
        for events in spans, spans[::-1]:
            self.assertEqual(own(events), {"top": 6, "top > outer > inner": 3})

    def test_an_event_that_outlasts_its_parent_keeps_its_time(self):
        self.assertEqual(own([whole("top", 0, 20), whole("a", 1, 10), whole("b", 6, 13)]),
                         {"top": 8, "top > a": 5, "top > a > b": 4, "top > b": 3})

    def test_very_many_overlaps_are_cut_with_a_warning(self):
        flat = read("flat", [whole(f"f{n}", n, 1000 + n) for n in range(200)])
        self.assertIn("shortened", flat.messages)

    def test_fractions_that_were_rounded_apart(self):
        self.assertEqual(own([whole("a", 0, 1.001), whole("b", 0.5, 1.002), whole("c", 1, 2)]).keys(),
                         {"a", "a > b", "c"})

    def test_ends_without_beginnings_and_beginnings_without_ends(self):
        events = [event("E", "early", 1), event("B", "a", 2), event("B", "b", 3), event("B", "c", 3),
                  event("E", "b", 5), event("E", "c", 5), whole("x", 0, 10, tid=2)]
        self.assertEqual(own(events, "--strict"), {"a": 6, "a > b > c": 2, "x": 10})
        self.assertIn("unfinished_events", json.dumps(read("info", events)))

    def test_threads_and_processes_have_their_names(self):
        events = [whole("a", 0, 1), whole("b", 0, 2, pid=2), whole("c", 0, 4, tid="stream 7"),
                  whole("d", 5, 13, tid="1"),
                  event("M", "thread_name", 0, args={"name": "main"}),
                  event("M", "process_name", 0, pid=2, args={"name": "gpu"})]
        self.assertEqual(own(events, "--thread", "^main 1$"), {"a": 1, "d": 8})
        self.assertEqual(own(events, "--label", "process=^gpu 2$"), {"b": 2})
        self.assertEqual(own(events, "--thread", "stream"), {"c": 4})

    def test_asynchronous_events_and_phases_are_spans(self):
        events = [whole("a", 100, 110), whole("b", 110, 130), whole("c", 100, 130, tid=2),
                  event("e", "request", 114, id=7, tid=5), event("b", "request", 107, id=7),
                  event("b", "request", 120, id=8), event("i", "tick", 3), event("C", "queue", 4, args={"length": 1})]
        self.assertEqual(own(events, "--strict"), {"a": 10, "b": 20, "c": 30})
        self.assertEqual(own(events, "--during", "request"), {"a": 3, "b": 4, "c": 7})
        self.assertEqual(own(events, "--during", "^b$"), {"b": 20, "c": 20})


class Guesses(TestCase):
    """The reader guesses where events start and what they hold. A wrong guess changes nothing."""

    def test_objects_inside_an_event_are_no_events(self):
        lookalikes = [whole("inner", 0, 50)] * 3
        events = [whole("a", 10 * i, 10 * i + 2, args={"list": lookalikes, "text": json.dumps(lookalikes)})
                  for i in range(20)]
        for layout in {"separators": (",", ":")}, {"indent": 2}:
            text = json.dumps({"before": lookalikes, "traceEvents": events, "after": lookalikes}, **layout)
            for chunk_bytes in 0, 1, 300:
                flat = report("flat", "--strict", stdin=text.encode(),
                              env={**os.environ, "PROFTUI_CHUNK_BYTES": str(chunk_bytes)})
                self.assertEqual(flat.costs(), {"a": (40000, 40000)})

    def test_a_detail_that_is_spelled_as_the_last_one_reads(self):
        details = ["", "a\\/b", "a/b", "a/bc", "a/b"]
        text = json.dumps([whole("f", 10 * i, 10 * i + 2**i, args={"detail": detail})
                           for i, detail in enumerate(details)]).replace("a/b", "a\\/b", 1)
        self.assertEqual(own(text), {"f": 1, "a\\/b > f": 2, "a/b > f": 20, "a/bc > f": 8})

    def test_a_thread_whose_number_begins_as_the_last_one(self):
        events = [{"pid": 1, "tid": thread, "ph": "X", "name": f"on {thread}", "ts": 0, "dur": 5}
                  for thread in (1, 1, 12, 123)]
        self.assertEqual(own(json.dumps(events, separators=(",", ":")), "--thread", "^12$"), {"on 12": 5})

    def test_ids_keep_their_spelling(self):
        threads = ["0x1f", "0x1F", "0x01f", 31, "0x", "0x" + "f" * 16, -2**63 + 1, -2**63 + 2**40]
        events = [whole("a", 0, length, tid=thread) for length, thread in enumerate(threads, 1)]
        for length, thread in enumerate(threads, 1):
            self.assertEqual(own(events, "--thread", f"^(?-i){thread}$"), {"a": length})

    def test_asynchronous_events_are_paired_by_process_name_and_id(self):
        keys = [("r", 1, "0x1"), ("r", 1, 1), ("r", 2, "0x1"), ("s", 1, "0x1"), ("r", 1, "0x1000000")]
        events = [event(phase, name, time + step * i, pid=process, id=key)
                  for phase, time, step in (("b", 0, 1), ("e", 10, 3)) for i, (name, process, key) in enumerate(keys)]
        self.assertEqual(own([whole("a", 0, 30), *events], "--during", "^s$"), {"a": 16})
        self.assertEqual(own([whole("a", 0, 30), *events[:6]], "--during", "^r$"), {"a": 10})


class Clang(TestCase):
    def test_real_trace(self):
        """The figures are clang's own totals, and the times of its asynchronous pairs."""
        flat = report("flat", "--strict", "--limit", 0, SAMPLES / "clang19.json")
        self.assertEqual([flat["total"]] + [flat.row(name)["total"] for name in ("shop.h", "table.h", "Source")],
                         [172173000, 142763000, 9766000, 142763000])
        self.assertNotIn("Total Frontend", flat.costs())

    def test_a_detail_is_a_row_above_its_event(self):
        events = [whole("Source", 1, 3, args={"detail": "/x/b.h"}), whole("Source", 0, 10, args={"detail": "/x/a.h"}),
                  whole("Pass", 21, 22, args={"detail": "_Z1fv"}), whole("Passes", 20, 24, args={"detail": "_Z1fv"}),
                  whole("Total Source", 0, 10, tid=2, args={"count": 1, "avg ms": 0}), whole("Total cost", 0, 5, tid=3)]
        self.assertEqual(own(events), {"a.h > Source": 8, "a.h > Source > b.h > Source": 2,
                                       "f() > Passes": 3, "f() > Passes > Pass": 1, "Total cost": 5})
        self.assertEqual([read("flat", events).row("a.h")[key] for key in ("module", "location")], ["header", "/x/a.h"])


class Samples(TestCase):
    def test_chunks_are_joined_by_process_and_id(self):
        events = [event("P", "Profile", 0, id="0x1", pid=pid, args={"data": {"startTime": 100}}) for pid in (1, 2)]
        events += [chunk([(1, None, "(root)"), (2, 1, "f")], [2], [10]),
                   chunk([(1, None, "(root)"), (2, 1, "other")], [2, 2], [10, 64], pid=2),
                   chunk([(3, 2, "g")], [3, 2], [1, 2]),
                   whole("Task", 111, 113), whole("Paint", 110, 118, tid=2)]
        self.assertEqual(own(events, "--strict"), {"f": 1, "f > g": 2, "other": 64, "Paint": 8})
        self.assertEqual(own(events, "--during", "Task", "--label", "process=1", "--thread", "1"), {"f > g": 2})

    def test_a_whole_profile_in_an_instant_event(self):
        profile = {"nodes": [{"id": 1, "callFrame": frame("f")}], "startTime": 5, "endTime": 20,
                   "samples": [1], "timeDeltas": [3]}
        self.assertEqual(own([event("I", "CpuProfile", 20, args={"data": {"cpuProfile": profile}})]), {"f": 12})

    def test_stack_frames(self):
        trace = {"traceEvents": [], "stackFrames": {"1": {"name": "f"}, "x": {"name": "g", "parent": 1}},
                 "samples": [{"ts": str(time), "pid": 1, "tid": "2", "sf": key}
                             for time, key in ((5, 1), (7, "x"), (12, 1))]}
        self.assertEqual(own(trace, "--strict"), {"f": 2, "f > g": 5})


class Damage(TestCase):
    LIST = "[" + "".join(json.dumps(whole("a", 10 * n, 10 * n + 1)) + ",\n" for n in range(9))

    def test_a_bare_list_need_not_be_closed(self):
        for text in self.LIST, self.LIST.rstrip(",\n"):
            self.assertEqual(own(text, "--strict"), {"a": 9})

    def test_a_cut_keeps_the_whole_events(self):
        for text, total in (self.LIST[:-9], 8000), ('{"traceEvents": ' + self.LIST, 9000):
            flat = read("flat", text)
            self.assertEqual((flat["total"], flat["exact"]), (total, False))
            self.assertIn("cut off", flat.messages)

    def test_events_that_cannot_be_placed(self):
        flat = read("flat", [whole("a", 0, 1), whole("b", 5, 2), whole("c", 0, 1) | {"ts": None}, {}, 7])
        self.assertEqual(flat.costs(), {"a": (1000, 1000)})
        self.assertIn("skipped 2 events", flat.messages)

    def test_a_trace_with_no_time_says_so(self):
        self.assert_refused("no samples, and no events", stdin=json.dumps([event("i", "tick", 1)]).encode())
