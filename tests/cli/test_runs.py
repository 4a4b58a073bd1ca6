"""Several runs a side: --vs, means, --scale and the gate."""
import gzip
import json
import re
from xml.etree import ElementTree

from support import DATA, TestCase, report, run

PERF_SAMPLE = """app {thread} {time}.000000: 1000 cpu-clock:
\t    1010 work+0x10 (/app)
  work.c:{line}
\t    2010 main+0x10 (/app)
  main.c:5

"""


class RunsTest(TestCase):
    def runs(self, name, *costs):
        """A file for each cost of `parse`. `draw` always costs 100."""
        return [self.write(f"{name}{index}", f"main;parse {cost}\nmain;draw 100\n") for index, cost in enumerate(costs)]

    def recording(self, name, *samples):
        """Each sample is a thread and a line."""
        return self.write(name, "".join(PERF_SAMPLE.format(thread=thread, time=time, line=line)
                                        for time, (thread, line) in enumerate(samples, 1)))


class Sides(RunsTest):
    def test_each_side_is_the_mean_of_its_files(self):
        old, new = self.runs("old", 10, 10, 11), self.runs("new", 20, 21)
        result = report("flat", *old, "--vs", *new)
        self.assertEqual([result[key] for key in ("base_runs", "runs", "base_total", "total")], [3, 2, 110.333, 120.5])
        self.assertEqual((result.row("draw")["base_self"], result.row("draw")["self"]), (100, 100))
        self.assertEqual(result, report("flat", *(f"--diff={path}" for path in old), *new))

    def heap(self, name, *sizes):
        censuses = "".join(f"BEGIN_SAMPLE {time}.0\nMap\t{size}\nEND_SAMPLE {time}.0\n"
                           for time, size in enumerate(sizes))
        return self.write(name, f'JOB "app"\nDATE "today"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n{censuses}')

    def test_each_heap_profile_counts_by_its_own_peak(self):
        old = self.heap("old1", 5, 1000, 7), self.heap("old2", 1010, 3), self.heap("old3", 1, 2, 3, 990)
        new = self.heap("new1", 2000, 1), self.heap("new2", 1, 2020)
        result = report("flat", *old, "--vs", *new)
        self.assertEqual([result[key] for key in ("base_runs", "runs", "base_total", "total")], [3, 2, 1000, 2010])
        self.assertEqual(report("flat", *old, "--vs", new[0])["total"], 2000)
        self.assertIn(b"peak of each heap", run(*old, "--vs", *new, "--limit", "1").stdout)
        self.assertEqual(run(*old, "--vs", *new, "--fail-above", "5%").returncode, 3)
        self.assertEqual(run(*old, "--vs", *old, "--fail-above", "5%").returncode, 0)

    def test_options_may_stand_among_the_files(self):
        old, new = self.runs("old", 1, 3), self.runs("new", 5)
        result = report("flat", old[0], "--hide", "draw", old[1], "--vs", "--limit", "9", "--", new[0])
        self.assertEqual((result["base_total"], result["total"]), (102, 105))

    def test_a_side_without_files_is_refused(self):
        old, new = self.runs("old", 1), self.runs("new", 1)
        self.assert_refused("no files after it", *old, "--vs", status=2, stdin=b"a;b 1\n")
        self.assert_refused("no files before it", "--vs", *new, status=2)
        self.assert_refused("stands once", *old, "--vs", *new, "--vs", *new, status=2)
        self.assert_refused("only once", "-", "--vs", "-", stdin=b"a;b 1\n")

    def test_every_report_says_how_many_runs_there_are(self):
        files = *self.runs("old", 1, 2, 3), "--vs", *self.runs("new", 4, 5)
        for name in ("flat", "tree", "inverted", "info"):
            for form in ("text", "markdown"):
                self.assertIn(b"means of 3 runs vs 2", run("--report", name, "--format", form, *files).stdout)
            self.assertEqual((report(name, *files)["base_runs"], report(name, *files)["runs"]), (3, 2))
        self.assertRegex(run("--format", "tsv", *files).stdout, rb"\truns\tbase_runs\n.*\t2\t3\n")
        self.assertIn(b"\nruns\t2\t\nbase_runs\t3\t\n", run("--report", "info", "--format", "tsv", *files).stdout)

    def test_noise_with_one_run_is_called_a_lower_bound(self):
        files = *self.runs("old", 1), "--vs", *self.runs("new", 4)
        self.assertRegex(run(*files).stdout, rb"(?s)1 run vs 1.*noise is a lower bound")
        self.assertEqual([report("flat", *files)[key] for key in ("noise_from", "noise_is_lower_bound")],
                         ["sampling", True])

    def test_rows_show_their_interval(self):
        text = run(*self.runs("old", 100, 110, 120), "--vs", *self.runs("new", 200, 210, 220)).stdout.decode()
        # With 4 degrees of freedom, t is 2.776 for the total, and 3.554 for a row that has
        # the part (1/3 + 320/520) / 2 of the risk.
        self.assertIn("The total: +100 +-22.7 (1.48x)\n", text)
        self.assertRegex(text, r"110 +210 +\+100 +\+-29.0 +1.91x +parse\n")

    def test_one_run_is_judged_by_the_spread_of_the_other_side(self):
        # The prediction interval: 4.303 times the deviation of 10, times the root of 1 + 1/3.
        old, new = self.runs("old", 100, 110, 120), self.runs("new", 150)
        for files in ((*old, "--vs", *new), (*new, "--vs", *old)):
            result = report("flat", *files)
            self.assertAlmostEqual(result["margin"], 49.68, delta=0.01)
            self.assertTrue(result["noise"])

    def test_runs_in_different_units(self):
        def ticks(name, count, microseconds):
            centres = [{"id": 1, "label": "MAIN", "module": "MAIN", "src_loc": "<built-in>", "is_caf": False}]
            return self.write(name, json.dumps({
                "program": "p", "arguments": [], "total_ticks": count, "tick_interval": microseconds, "total_alloc": 8,
                "cost_centres": centres,
                "profile": {"id": 1, "entries": 0, "alloc": 8, "ticks": count, "children": []}}))
        result = report("flat", ticks("a", 100, 1000), ticks("b", 1100, 100), ticks("c", 120, 1000), "--vs",
                        ticks("d", 200, 1000), ticks("e", 210, 1000), ticks("f", 220, 1000))
        self.assertEqual((result["base_total"], result["total"]), (110e6, 210e6))
        self.assertAlmostEqual(result["margin"] / 1e6, 22.67, delta=0.01)

    def test_costs_near_the_limit_keep_their_digits(self):
        big = 2 ** 61
        result = report("flat", *self.runs("old", big, big + 2, big + 4), "--vs", *self.runs("new", big))
        self.assertEqual((result.row("parse")["base_self"], result.row("parse")["self"]), (big + 2, big))


class SamplesAndLines(RunsTest):
    def files(self):
        old = [self.recording(f"old{count}", *[(1, 7)] * count, (2, 8)) for count in (1, 2, 4)]
        return *old, "--vs", self.recording("new0", (1, 7), (2, 8)), self.recording("new1", (2, 8), (2, 8))

    def test_lines_are_means(self):
        rows = {row["location"]: row for row in report("lines", *self.files())["rows"]}
        self.assertEqual([(rows[line]["base_self"], rows[line]["self"]) for line in ("work.c:7", "work.c:8")],
                         [(2333.333, 500), (1000, 1500)])

    def test_the_lines_of_a_call_graph_are_means(self):
        graph = "events: Ir\nfl=m.c\nfn=main\n1 1\ncfn=f\ncalls=1 9\n2 {0}\nfn=f\n9 {0}\n"
        paths = [self.write(f"run{cost}", graph.format(cost)) for cost in (10, 20, 31, 50)]
        rows = {row["location"]: row for row in report("lines", *paths[:3], "--vs", paths[3])["rows"]}
        self.assertEqual([(rows[line]["base_total"], rows[line]["total"]) for line in ("m.c:1", "m.c:2", "m.c:9")],
                         [(1, 1), (20.333, 50), (20.333, 50)])

    def test_a_thread_is_chosen_in_each_run(self):
        for choice in (["--thread", "app 2"], ["--label", "thread=app 2"]):
            result = report("flat", *choice, *self.files())
            self.assertEqual((result["base_total"], result["total"]), (1000, 1500))
            # The baseline's runs agree, and so scatter by half a sample. That leaves 1.68 degrees of freedom.
            self.assertAlmostEqual(result["margin"], 2988.5, delta=0.1)

    def test_a_time_is_chosen_on_the_clock_of_each_run(self):
        result = report("lines", "--time", "1s..3s", *self.files())
        self.assertEqual({row["location"]: (row["base_self"], row["self"]) for row in result["rows"]},
                         {"work.c:7": (1000, 0), "work.c:8": (666.667, 1000), "main.c:5": (0, 0)})
        self.assertEqual(report("flat", "--time", "1s..3s", "--thread", "app 1", *self.files()[:3])["total"], 3000)

    def test_a_run_may_have_nothing_in_the_chosen_time(self):
        pause = self.write("pause", "".join(PERF_SAMPLE.format(thread=1, time=time, line=7) for time in (1, 9)))
        result = report("lines", "--time", "1s..2s", "--thread", "app 2", *self.files(), pause)
        self.assertEqual([(row["base_self"], row["self"]) for row in result["rows"] if row["location"] == "work.c:8"],
                         [(333.333, 666.667)])

    def test_no_run_may_have_anything_in_the_chosen_time(self):
        old, idle = self.files()[:3], ("--time", "1ms..2ms")
        self.assertEqual(report("flat", *idle, "--thread", "app 1", *old)["total"], 0)
        self.assertEqual(report("flat", *idle, "--split", "thread", *old)["total"], 0)
        self.assertEqual(report("labels", *idle, "--split", "thread", old[0])["total"], 0)
        against_busy = report("labels", *idle, "--base-time", "..1s", "--split", "thread", old[0])
        self.assertEqual((against_busy["base_total"], against_busy["total"]), (1000, 0))
        self.assert_refused("no label has that key", *idle, "--split", "tenant", *old)

    def test_an_empty_census_is_no_idle_time(self):
        log = DATA / "ghc-eventlog" / "heap-hc.eventlog"
        self.assertIn("metric", report("timeline", "--drop", ".", log))
        self.assertNotIn("metric", report("timeline", "--drop", ".", "--census", 1, log))

    def test_two_parts_of_the_same_runs(self):
        result = report("flat", "--base-time", "..1s", "--time", "1s..", *self.files()[:3])
        self.assertEqual([result[key] for key in ("base_runs", "runs", "base_total", "total")], [3, 3, 1000, 2333.333])

    def test_every_run_must_have_the_span(self):
        self.assert_refused("--during 'load', in file 1: ", "--during", "load", *self.files())

    def test_a_split_applies_to_each_run(self):
        row = report("tree", "--split", "thread", "--thread", "app 1", *self.files()).row("app")
        self.assertEqual((row["base_total"], row["total"], row["noise"]), (2333.333, 500, True))


class Scale(RunsTest):
    def test_the_same_shape_shows_no_change(self):
        old, new = self.write("old", "a;b 3\na;c 6\nd;b 12\n"), self.write("new", "a;b 1\na;c 2\nd;b 4\n")
        result = report("flat", "--scale", old, "--vs", new)
        self.assertTrue(result["scaled"])
        self.assertEqual({row["name"]: row["base_total"] for row in result["rows"]}, {"a": 3, "b": 5, "c": 2, "d": 4})

    def test_it_comes_before_the_filters(self):
        result = report("flat", "--scale", "--focus", "parse", *self.runs("old", 100), "--vs", *self.runs("new", 300))
        self.assertEqual((result["base_total"], result["total"]), (200, 300))

    def test_two_parts_of_one_run(self):
        path = self.recording("run", (1, 7), (1, 8), (1, 7), (1, 7), (1, 7), (1, 8))
        result = report("lines", "--scale", "--base-time", "..2s", "--time", "2s..", path)
        self.assertEqual((result["base_total"], result["total"]), (4000, 4000))
        self.assertEqual([(row["base_self"], row["self"]) for row in result["rows"] if row["location"] == "work.c:7"],
                         [(2000, 3000)])

    def test_it_needs_a_baseline(self):
        self.assert_refused("--scale needs a baseline", "--scale", *self.runs("new", 1), status=2)


class Exports(RunsTest):
    def test_the_flame_graph_marks_only_what_is_more_than_noise(self):
        old = [self.write(f"old{index}", f"main;real {100 + index}\nmain;scattered {cost}\n")
               for index, cost in enumerate((50, 150, 100))]
        new = [self.write(f"new{index}", f"main;real {200 + index}\nmain;scattered {cost}\n")
               for index, cost in enumerate((90, 170, 130))]
        svg = ElementTree.fromstring(run(*old, "--vs", *new, "--export", "-", "--to", "svg").stdout)
        tips = {tip.text.split("\n")[0]: tip.text for tip in svg.findall(".//{*}title")}

        self.assertRegex(tips["real"], r"total 101 -> 201 \(\+100 \+-3.31, 1.99x\)")
        self.assertIn("within noise", tips["scattered"])
        self.assertIn("means of 3 runs vs 3", "".join(svg.itertext()))

    def test_pprof_holds_the_means_in_a_unit_that_other_tools_know(self):
        old = [self.recording(f"old{count}", *[(1, 7)] * count) for count in (1, 2, 4)]
        exported = run(*old, "--vs", self.recording("new", (1, 7)), "--export", "-", "--to", "pprof").stdout
        self.assertNotRegex(gzip.decompress(exported), rb"e-\d+_nanoseconds")
        result = report("flat", stdin=exported)
        self.assertEqual((result["base_total"], result["total"]), (2333, 1000))

    def test_pprof_holds_the_means_of_lines_and_threads(self):
        old = [self.recording(f"old{count}", *[(1, 7)] * count, (2, 8)) for count in (1, 2, 4)]
        exported = run(*old, "--vs", self.recording("new", (1, 7)), "--export", "-", "--to", "pprof").stdout
        for name, key, costs in (("lines", "location", {"work.c:7": (2333, 1000), "work.c:8": (1000, 0)}),
                                 ("labels", "value", {"app": (3333, 1000)})):
            found = {row[key]: (row["base_total"], row["total"]) for row in report(name, stdin=exported)["rows"]}
            self.assertEqual({row: found.get(row) for row in costs}, costs)


class Gate(RunsTest):
    def gate(self, limit, before, after, *options):
        return run("--fail-above", limit, *options, *self.runs("old", *before), "--vs", *self.runs("new", *after))

    def test_a_regression_names_the_rows_that_grew(self):
        old, new = self.write("old", "m;a 100\nm;b 100\nm;c 90\n"), self.write("new", "m;a 150\nm;b 100\nm;c 80\n")
        result = run("--fail-above", "5%", old, "--vs", new)
        verdict = "Failed: weight grew by 13.8%, from 290 to 330, which is over the limit of 5%"
        self.assertEqual((result.returncode, result.stderr.decode()), (3, f"proftui: {verdict}\n"))
        self.assertTrue(result.stdout.decode().startswith(verdict))
        self.assertEqual(re.findall(r"x +(\w)\n", result.stdout.decode()), ["a"])

    def test_the_growth_must_be_over_the_limit_and_over_the_noise(self):
        for limit, before, after, status, words in (
                ("5", [100], [110], 0, b"within the limit of 5%"), ("5", [100], [111], 3, b"over the limit"),
                ("0", [100], [100], 0, b"stayed at"), ("0", [100], [50], 0, b"fell by 25.0%"),
                ("150%", [100], [350], 0, b"within the limit"), ("5", [100, 200], [150, 300], 0, b"within noise")):
            result = self.gate(limit, before, after)
            self.assertEqual(result.returncode, status, result)
            self.assertIn(words, result.stdout)

    def test_it_judges_what_the_filters_leave(self):
        self.assertEqual(self.gate("7", [100], [110]).returncode, 0)
        self.assertEqual(self.gate("7", [100], [110], "--focus", "parse").returncode, 3)
        self.assertEqual(self.gate("3", [100], [110], "--scale", "--focus", "parse").returncode, 3)

    def test_a_report_in_json_has_the_verdict(self):
        result = self.gate("5", [100], [200], "--report", "tree", "--format", "json")
        document = json.loads(result.stdout)
        self.assertEqual((result.returncode, document["regression"], len(document["rows"])), (3, True, 3))

    def test_it_never_passes_by_accident(self):
        old, new = self.runs("old", 100, 100), self.runs("new", 100, 100)
        ledger = DATA / "ghc-text" / "ledger.prof"
        cut = self.write("cut", ledger.read_bytes()[:-700])
        idle, other = self.write("idle", "main;parse 0\n"), self.write("other", "main;draw 5\n")

        for message, *arguments in (
                ("--strict", ledger, "--vs", cut), ("--strict", ledger, cut, "--vs", ledger),
                ("empty", *old, "--vs", self.write("empty", "")),
                ("No such file", *old, "--vs", self.folder / "new*.x"),
                ("nothing matches", "--drop", "nowhere", *old, "--vs", *new),
                ("no such row", "--subtree", "nowhere", *old, "--vs", *new),
                ("only the baseline has a match", "--focus", "parse", *old, "--vs", other),
                ("the new side has no", *old, "--vs", idle), ("the baseline has no", idle, "--vs", *new),
                ("file 3 of the new side has no", *old, "--vs", *new, idle),
                ("no files before", "--vs", *new), ("no files after", *old, "--vs"),
                ("--scale makes the totals equal", "--scale", *old, "--vs", *new)):
            with self.subTest(message):
                self.assert_refused(message, "--fail-above", "5%", *arguments)

    def test_wrong_usage(self):
        self.assert_refused("needs a baseline", "--fail-above", "5%", *self.runs("new", 1), status=2)
        for limit in ("-1", "nan", "inf", "five", ""):
            self.assert_refused("takes a percentage", "--fail-above", limit, "a", "--vs", "b", status=2)
