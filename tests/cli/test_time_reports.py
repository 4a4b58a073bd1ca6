"""The reports of spans, slices, labels and threads, and what a time means for the heap."""
import random
import struct
from collections import Counter

from formats.ghc_runs import MS, Run
from formats.test_ghc_eventlog import CENTRES, sample
from property.test_samples import Sample, perf_text, random_samples, random_selection
from support import DATA, ROOT, TestCase, report

PIPELINE = ROOT / "examples" / "pipeline.eventlog.gz"


def column(result, key):
    return {row["name"]: row[key] for row in result["rows"]}


def marked_run(ticks, spans):
    """`ticks` are (ms, cost centre), and `spans` (name, start ms, end ms)."""
    run = Run()
    for kind, payload in [*CENTRES, (168, struct.pack(">Q", MS))]:
        run.add(0, 0, kind, payload)
    events = [(time, *sample(centre)) for time, centre in ticks]
    for number, (name, start, end) in enumerate(spans):
        events += [(start, 19, f"START {number} {name}".encode()), (end, 19, f"STOP {number} {name}".encode())]
    for time, kind, payload in sorted(events):
        run.add(0, time * MS, kind, payload)
    run.end(100 * MS)
    return run.log()


class Spans(TestCase):
    def test_against_sets_of_milliseconds(self):
        for seed in range(30):
            rng = random.Random(seed)
            ticks = [(rng.randrange(100), rng.randint(1, 2)) for _ in range(80)] + [(0, 1)]
            spans = [(rng.choice("abc"), start, rng.randint(start + 1, 99)) for start in rng.sample(range(98), 6)]
            first, last = sorted(rng.sample(range(101), 2))
            result = report("spans", "--time", f"{first}ms..{last}ms", "--keep", r"M\.f",
                            stdin=marked_run(ticks, spans))

            chosen, inside, counts = set(range(first, last)), {}, Counter()
            for name, start, end in spans:
                if common := chosen & set(range(start, end)):
                    inside.setdefault(name, set()).update(common)
                    counts[name] += 1
            self.assertEqual({row["name"]: (row["count"], row["nanoseconds"], row["total"]) for row in result["rows"]},
                             {name: (counts[name], len(times) * MS, sum((time, 1) == tick for time in times
                                                                        for tick in ticks))
                              for name, times in inside.items()}, seed)

    def test_two_runs_pair_their_spans_by_name(self):
        old = self.write("old", marked_run([(5, 1), (6, 1), (50, 1)], [("load", 0, 10), ("gone", 40, 60)]))
        new = self.write("new", marked_run([(25, 1)], [("load", 20, 50)]))
        result = report("spans", "--diff", old, new)
        self.assertEqual({row["name"]: (row["base_nanoseconds"], row["nanoseconds"], row["base_total"], row["total"])
                          for row in result["rows"]}, {"load": (10 * MS, 30 * MS, 2, 1), "gone": (20 * MS, 0, 1, 0)})

    def test_a_mean_of_runs_is_not_shown_as_a_baseline_of_zero(self):
        path = self.write("run", marked_run([(5, 1)], [("load", 0, 10)]))
        for name in ("spans", "timeline"):
            result = report(name, path, path, "--vs", path)
            self.assertEqual([key for key in result["rows"][0] if key.startswith("base_")], [])
            self.assertIn("no one clock", result["findings"])

    def test_a_log_without_samples_has_their_lengths(self):
        result = report("spans", DATA / "other" / "pipeline.eventlog.gz")
        self.assertEqual(list(column(result, "count").items()),
                         [("load", 1), ("parallel", 1), ("locked", 1), ("flush", 1)])
        self.assertNotIn("total", result["rows"][0])

    def test_the_longest_is_within_the_chosen_time(self):
        path = self.write("run", marked_run([(5, 1)], [("load", 0, 40), ("load", 50, 70)]))
        self.assertEqual(column(report("spans", path), "longest_nanoseconds"), {"load": 40 * MS})
        part = report("spans", "--time", "30ms..65ms", path)
        self.assertEqual(column(part, "longest_nanoseconds"), {"load": 15 * MS})

    def test_a_sum_is_not_said_to_lack_what_its_files_have(self):
        path = self.write("run", marked_run([(5, 1)], [("load", 0, 10)]))
        for name in ("spans", "timeline", "runtime", "pauses"):
            self.assert_refused("no one clock; open one of the files", "--report", name, path, path)

    def test_a_file_without_them_names_the_way_to_record_them(self):
        folded = self.write("folded", "a;b 1\na;c 2\n")
        self.assert_refused("no spans.*traceMarkerIO", "--report", "spans", folded)
        self.assert_refused("no times.*perf record", "--report", "timeline", folded)
        self.assert_refused("no threads or labels.*pprof.Do", "--report", "labels", folded)


class SlicesAndLabels(TestCase):
    def test_against_a_list_of_samples(self):
        for seed in range(30):
            rng = random.Random(seed)
            samples = random_samples(rng)
            choice, is_chosen = random_selection(rng, True)
            left = [each for each in samples if is_chosen(each) and "a.g" not in dict(each.frames)]
            arguments = [*choice, "--drop", r"a\.g", self.write("p", perf_text(samples))]

            slices = report("timeline", *arguments)["rows"]
            self.assertLessEqual(len(slices), 50)
            self.assertEqual(len({row["nanoseconds"] for row in slices[:-1]}), 1)
            self.assertEqual(sum(row["total"] for row in slices), sum(each.cost for each in left))
            for row in slices:
                times = range(row["start_nanoseconds"], row["start_nanoseconds"] + row["nanoseconds"])
                self.assertEqual(row["total"], sum(each.cost for each in left if each.time * 1000 in times), seed)

            threads = Counter()
            for each in left:
                threads[f"thread={each.thread}"] += each.cost
            self.assertEqual(column(report("labels", *arguments), "total"), dict(threads), seed)

    def test_a_slice_is_named_as_time_takes_it(self):
        row = report("timeline", PIPELINE)["rows"][35]
        self.assertEqual(report("flat", "--time", row["name"], PIPELINE)["total"], row["total"])

    def test_slices_have_the_time_of_the_runtime(self):
        run = Run()
        run.create(0, 0, 1)
        run.run(0, 0, 3 * MS, 1)
        run.collect(0, 3 * MS, 5 * MS)
        run.end(100 * MS)
        rows = report("timeline", "--time", "..100ms", stdin=run.log())["rows"]
        self.assertEqual([(row["running_nanoseconds"], row["gc_nanoseconds"]) for row in rows[:4]],
                         [(2 * MS, 0), (MS, MS), (0, MS), (0, 0)])

    def test_a_baseline_is_sliced_from_its_own_start_and_scaled(self):
        samples = [Sample(time, "app 1", (("a.f", 1),), cost)
                   for time, cost in ((0, 1), (1, 3), (100, 20), (101, 20), (200, 1))]
        arguments = ["--time", "100us..150us", "--base-time", "..50us", self.write("p", perf_text(samples))]
        for scale, expected in (([], [(1, 20), (3, 20)]), (["--scale"], [(10, 20), (30, 20)])):
            rows = report("timeline", *scale, *arguments)["rows"]
            self.assertEqual([(row["base_total"], row["total"]) for row in rows[:2]], expected)


class ThreadsOfTwoRuns(TestCase):
    def run_of(self, name, costs):
        return self.write(name, perf_text([Sample(0, thread, (("a.f", 1),), cost) for thread, cost in costs.items()]))

    def test_they_pair_by_name(self):
        arguments = ["--diff", self.run_of("old", {"app 100": 1, "app 101": 2, "io 2 102": 4}),
                     self.run_of("new", {"app 7": 10, "io 2 8": 20, "io 3 9": 40})]
        expected = {"app": (3, 10), "io 2": (4, 20), "io 3": (0, 40)}
        for name, more, prefix in (("tree", ["--split", "thread"], ""), ("threads", [], ""), ("labels", [], "thread=")):
            rows = [row for row in report(name, *more, *arguments)["rows"] if not row.get("depth")]
            self.assertEqual({row["name"].removeprefix(prefix): (row["base_total"], row["total"]) for row in rows},
                             expected)

    def test_two_parts_of_one_run_keep_their_ids(self):
        samples = [Sample(time, thread, (("a.f", 1),), 1) for time in (0, 9) for thread in ("app 100", "app 101")]
        result = report("threads", "--time", "5us..", "--base-time", "..5us", self.write("p", perf_text(samples)))
        self.assertEqual(column(result, "base_total"), {"app 100": 1, "app 101": 1})


def heap_text(sizes):
    """`sizes` has those of the bands `big` and `leak` at seconds 1, 2 and so on."""
    return 'JOB "p +RTS -hT"\nDATE "today"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n' + "".join(
        f"BEGIN_SAMPLE {time}.0\nbig\t{big}\nleak\t{leak}\nEND_SAMPLE {time}.0\n"
        for time, (big, leak) in enumerate(sizes, 1))


class HeapInTime(TestCase):
    def setUp(self):
        super().setUp()
        self.path = self.write("p.hp", heap_text([(100, 1), (900, 2), (901, 30), (902, 70), (50, 80)]))

    def growth(self, *arguments):
        return [(row["name"], row["base_live"], row["live"]) for row in report("heap", *arguments, self.path)["rows"]]

    def test_bands_are_ranked_by_their_growth_over_the_range(self):
        self.assertEqual(self.growth("--time", "1.5s..4.5s"), [("leak", 2, 70), ("big", 900, 902)])

    def test_a_range_between_censuses_takes_those_round_it(self):
        self.assertEqual(self.growth("--time", "2.2s..2.4s"), [("leak", 2, 30), ("big", 900, 901)])

    def test_a_named_census_stands(self):
        self.assertEqual(self.growth("--time", "1.5s..4.5s", "--census", "3"), [("leak", 2, 30), ("big", 900, 901)])

    def test_the_views_of_a_census_follow(self):
        other = self.write("other.hp", heap_text([(1, 1), (2, 2), (3, 3), (4, 4)]))
        for arguments, totals in ((["--time", "1.5s..4.5s"], (902, 972)),
                                  (["--time", "4.5s..", "--base-time", "..3.5s"], (931, 130)),
                                  (["--time", "..3.5s", "--diff", other], (6, 931))):
            result = report("flat", *arguments, self.path)
            self.assertEqual((result["base_total"], result["total"]), totals, arguments)

    def test_a_span_of_an_eventlog(self):
        result = report("heap", "--during", "serve", DATA / "other" / "leak-hi.eventlog.gz")
        self.assertRegex(result["rows"][0]["name"], r"^Main\.record")

    def test_its_growth_is_no_baseline_for_the_other_tables(self):
        path = DATA / "other" / "leak-hi.eventlog.gz"
        running = report("runtime", "--during", "serve", path)["running_nanoseconds"]
        for name in ("threads", "timeline"):
            result = report(name, "--during", "serve", "--min", 0, path)
            self.assertEqual(sum(row["running_nanoseconds"] for row in result["rows"]), running, name)
            self.assertNotIn("baseline", result.get("findings", ""))
        self.assertIn("not compared", report("threads", path, "--vs", path)["findings"])

    def test_a_range_outside_the_run_is_refused(self):
        self.assert_refused("the run is 0s..5", "--report", "heap", "--time", "9s..", self.path)
