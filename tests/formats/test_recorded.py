"""The times, labels and lines that the pprof, V8, speedscope and callgrind readers keep."""
import json
from collections import Counter

from formats.test_cpuprofile import flat_profile, frame
from formats.test_pprof import Profile, field
from formats.test_speedscope import encode, evented, sampled
from support import TestCase, report, run

EVERYTHING = ("--limit", 0, "--min", 0)


def lines(*args, stdin=b"", keys=("self", "total")):
    """{"function file:line": costs}"""
    rows = report("lines", *EVERYTHING, *args, stdin=stdin)["rows"]
    return {f"{row['name']} {row['location']}": tuple(row[key] for key in keys) for row in rows}


def own_costs(data, *args):
    """{function: self cost}, for those that have any."""
    costs = report("flat", *EVERYTHING, *args, stdin=data).costs()
    return {name: own for name, (own, _) in costs.items() if own}


class Located(Profile):
    """A pprof file in which main calls work from lines 10 and 11, and work runs on lines 20 and 21."""

    def __init__(self, *types):
        super().__init__(*types)
        self.add(5, 1, "main", 0, "m.c")
        self.add(5, 2, "work", 0, "w.c")
        for line in 10, 11, 20, 21:
            self.set(4, field(1, line) + field(4, field(1, line // 10) + field(2, line)))

    def labelled(self, locations, value, **labels):
        """A label's value is a string, a number, or a number with its unit."""
        fields = b"".join(field(1, location) for location in locations) + field(2, value)
        for key, each in labels.items():
            if isinstance(each, str):
                given = field(2, self.index(each))
            else:
                number, unit = each if isinstance(each, tuple) else (each, "")
                given = field(3, number) + field(4, self.index(unit))
            fields += field(3, field(1, self.index(key)) + given)
        self.set(2, fields)


def shop():
    profile = Located()
    profile.labelled([20, 10], 1, tenant="acme", size=64)
    profile.labelled([21, 10], 20, tenant="globex", wait=(5, "ms"))
    profile.labelled([20, 11], 300, tenant="acme")
    profile.labelled([11], 4000)
    return profile.encode()


class Pprof(TestCase):
    def test_labels_choose_samples(self):
        for label, total in ("tenant=acme", 301), ("size=^64$", 1), ("wait=^5 ms$", 20):
            self.assertEqual(own_costs(shop(), "--label", label), {"work": total})

    def test_lines_follow_labels(self):
        self.assertEqual(lines(stdin=shop()), {"main m.c:10": (0, 21), "main m.c:11": (4000, 4300),
                                               "work w.c:20": (301, 301), "work w.c:21": (20, 20)})
        self.assertEqual(lines("--label", "tenant=globex", stdin=shop()),
                         {"main m.c:10": (0, 20), "work w.c:21": (20, 20)})

    def test_samples_without_lines_count_in_any_order(self):
        for stacks in ([[2, 2, 1], [20, 10]], [[20, 10], [2, 2, 1]]):
            profile = Located()
            for function in 1, 2:
                profile.set(4, field(1, function) + field(4, field(1, function)))
            for stack in stacks:
                profile.labelled(stack, len(stack))

            costs = Counter()
            for row, (own, total) in lines(stdin=profile.encode()).items():
                name = row if ":" in row else row.split()[0]
                costs.update({(name, "self"): own, (name, "total"): total})
            self.assertEqual(+costs, {("work", "self"): 3, ("work", "total"): 3, ("main", "total"): 3,
                                      ("work w.c:20", "self"): 2, ("work w.c:20", "total"): 2,
                                      ("main m.c:10", "total"): 2})

    def test_a_diff_base_file_is_a_comparison(self):
        profile = Located()
        profile.labelled([20, 10], 7)
        profile.labelled([20, 10], -5, **{"pprof::base": "true"})
        profile.labelled([10], -3, **{"pprof::base": "true"})
        flat = report("flat", "--strict", stdin=profile.encode())
        self.assertEqual((flat["base_total"], flat["total"], flat.row("work")["base_self"]), (8, 7, 5))


class V8(TestCase):
    def test_a_range_keeps_whole_samples_from_the_first_one(self):
        data = json.dumps(flat_profile(frame("a"), frame("b"), frame("c"), timeDeltas=[10, 30, -10])).encode()
        self.assertEqual(own_costs(data, "--time", "..20us"), {"a": 20000})
        self.assertEqual(own_costs(data, "--time", "20us..21us"), {"c": 10000})
        self.assertEqual(own_costs(data, "--time", "21us.."), {"b": 60000})

    def test_position_ticks_share_out_the_sampled_time(self):
        profile = flat_profile(frame("f", "file:///app/a.js", 0, 0), timeDeltas=[20])
        profile["nodes"][1]["positionTicks"] = [{"line": 3, "ticks": 30}, {"ticks": 10, "line": 1}]
        self.assertEqual(lines(stdin=json.dumps(profile).encode()),
                         {"f /app/a.js:1": (20000, 20000), "f /app/a.js:3": (60000, 60000)})


class V8Lines(TestCase):
    """f runs from 0 to 40 us under main and from 40 to 60 us under g, and then g runs until 100 us."""

    def setUp(self):
        super().setUp()
        main, f, g = (frame(name, "file:///a.js", line, 0) for name, line in (("main", 0), ("f", 9), ("g", 19)))

        def ticks(*pairs):
            return [{"line": line, "ticks": count} for line, count in pairs]

        nodes = [{"id": 1, "callFrame": frame("(root)"), "children": [2]},
                 {"id": 2, "callFrame": main, "children": [3, 4]},
                 {"id": 3, "callFrame": f, "positionTicks": ticks((11, 3), (12, 1))},
                 {"id": 4, "callFrame": g, "children": [5], "positionTicks": ticks((21, 1))},
                 {"id": 5, "callFrame": f, "positionTicks": ticks((12, 1))}]
        self.file = self.write("p", json.dumps({"nodes": nodes, "startTime": 0, "endTime": 100,
                                                "samples": [3, 3, 5, 4], "timeDeltas": [0, 20, 20, 20]}))

    def own(self, *args):
        """{line: self cost in microseconds}, and whether those are exact."""
        found = report("lines", *EVERYTHING, *args)
        return {int(row["location"].split(":")[1]): row["self"] / 1000 for row in found["rows"]}, found["exact"]

    def test_filters_that_keep_whole_nodes_are_exact(self):
        for args, costs in (((), {11: 30, 12: 30, 21: 40}),
                            (("--focus", "^g$"), {12: 20, 21: 40}),
                            (("--drop", "^g$"), {11: 30, 12: 10}),
                            (("--time", "40us.."), {12: 20, 21: 40}),
                            ((self.file,), {11: 60, 12: 60, 21: 80})):
            with self.subTest(args):
                self.assertEqual(self.own(*args, self.file), (costs, True))

    def test_the_caller_of_a_hidden_function_has_its_cost_on_no_line(self):
        self.assertEqual(lines("--hide", "^f$", self.file),
                         {"g /a.js:21": (40000, 40000), "g ": (20000, 20000), "main ": (40000, 40000)})

    def test_a_run_without_lines_has_its_cost_on_no_line(self):
        bare = self.write("bare", self.file.read_text().replace("positionTicks", "unused"))
        self.assertEqual(lines(self.file, bare, keys=("self",)),
                         {"f /a.js:11": (30000,), "f /a.js:12": (30000,), "f ": (60000,),
                          "g /a.js:21": (40000,), "g ": (40000,)})
        self.assertEqual(lines("--time", "20us..60us", self.file, bare, keys=("self",)),
                         {"f /a.js:11": (15000,), "f /a.js:12": (25000,), "f ": (40000,)})

    def test_an_export_has_the_means_of_the_lines(self):
        exported = run(self.file, self.file, "--vs", self.file, "--export", "-", "--to", "pprof").stdout
        found = lines("--metric", "time", stdin=exported, keys=("base_self", "self"))
        self.assertEqual({row: costs for row, costs in found.items() if any(costs)},
                         {"f /a.js:11": (30000, 30000), "f /a.js:12": (30000, 30000), "g /a.js:21": (40000, 40000)})

    def test_a_range_that_cuts_a_node_keeps_a_share_of_its_lines(self):
        self.assertEqual(self.own("--time", "20us..60us", self.file), ({11: 15, 12: 25}, False))

    def test_a_range_of_a_sum_keeps_its_lines(self):
        self.assertEqual(self.own("--time", "40us..", self.file, self.file), ({12: 40, 21: 80}, True))
        self.assertEqual(self.own("--time", "20us..60us", self.file, self.file), ({11: 30, 12: 50}, False))


class Speedscope(TestCase):
    def test_samples_follow_each_other_in_each_thread(self):
        data = encode(sampled([[0], [1]], [2, 3], "nanoseconds"), sampled([[2]], [9], "nanoseconds", "two"))
        self.assertEqual(own_costs(data, "--time", "2ns..5ns", "--thread", "one"), {"b": 3})
        self.assertEqual(own_costs(data, "--thread", "two"), {"c": 9})

    def test_events_are_clipped_to_a_range(self):
        data = encode(evented(("O", 0, 10), ("O", 1, 14), ("C", 1, 18), ("C", 0, 30), unit="nanoseconds"))
        self.assertEqual(own_costs(data, "--time", "3ns..6ns"), {"a": 1, "b": 2})

    def test_sampled_lines(self):
        frames = [{"name": "f", "file": "a.py", "line": line} for line in (3, 4)]
        data = encode(sampled([[0], [0, 1]], [1, 2]), frames=frames, exporter="py-spy@0.4")
        self.assertEqual(lines(stdin=data), {"f a.py:3": (1, 3), "f a.py:4": (2, 2)})


class Callgrind(TestCase):
    def test_the_instructions_of_a_line_add_up(self):
        text = ("creator: callgrind-3.19\npositions: instr line\nevents: Ir Dr\nob=/bin/app\nfl=a.c\nfn=main\n"
                "0x1000 5 1 70\n+4 * 20\ncfn=f\ncalls=1 0x2000 9\n+4 +1 600 3\n-8 -1 300 0\n"
                "fn=f\n0x2000 9 600 3\ntotals: 921 73\n").encode()
        self.assertEqual(lines("--strict", stdin=text),
                         {"main a.c:5": (321, 321), "main a.c:6": (0, 600), "f a.c:9": (600, 600)})
        self.assertEqual(lines("--metric", "Dr", stdin=text)["main a.c:5"], (70, 70))

    def test_cost_on_line_0_has_a_row_with_no_line(self):
        text = b"events: Ir\nfl=a.c\nfn=main\n0 1\n5 20\n0 300\ncfn=f\ncalls=1 0\n0 4000\nfn=f\n0 4000\n"
        self.assertEqual(lines(stdin=text), {"main a.c:5": (20, 20), "main a.c": (301, 4301), "f a.c": (4000, 4000)})
        self.assertEqual(lines("--hide", "^f$", stdin=text), {"main a.c:5": (20, 20), "main a.c": (4301, 4301)})

    def test_a_file_with_nothing_but_line_0_has_no_lines(self):
        self.assert_refused("no costs by line", "--report", "lines", self.write("p", "events: Ir\nfn=main\n0 1\n"))


class CallgrindFilters(TestCase):
    """Lines 2, 3 and 4 of main call wrap, leaf and other. Line 21 of wrap calls inner."""
    TEXT = (b"events: Ir\nfl=a.c\nfn=main\n1 1\ncfn=wrap\ncalls=1 20\n2 100\ncfn=leaf\ncalls=1 40\n3 300\n"
            b"cfn=other\ncalls=1 50\n4 50\nfn=wrap\n20 10\ncfn=inner\ncalls=1 30\n21 90\n"
            b"fn=inner\n30 90\nfn=leaf\n40 300\nfn=other\n50 50\n")

    def costs(self, *args):
        return {int(name.split(":")[1]): costs for name, costs in lines(*args, stdin=self.TEXT).items()}

    def test_focus_and_drop(self):
        self.assertEqual(self.costs("--focus", "wrap"), {20: (10, 10), 21: (0, 90), 30: (90, 90)})
        self.assertEqual(self.costs("--drop", "inner|leaf"),
                         {1: (1, 1), 2: (0, 10), 4: (0, 50), 20: (10, 10), 50: (50, 50)})

    def test_each_line_gets_what_its_own_hidden_callee_spent(self):
        expected = {1: (1, 1), 2: (10, 100), 3: (300, 300), 4: (0, 50), 30: (90, 90), 50: (50, 50)}
        self.assertEqual(self.costs("--hide", "wrap|leaf"), expected)
        self.assertEqual(self.costs("--hide", "wrap", "--hide", "leaf"), expected)

    def test_hidden_code_that_calls_more_of_it(self):
        expected = {1: (1, 1), 2: (100, 100), 3: (300, 300), 4: (0, 50), 50: (50, 50)}
        self.assertEqual(self.costs("--hide", "wrap|inner|leaf"), expected)
        self.assertEqual(self.costs("--hide", "wrap", "--hide", "inner|leaf"), expected)
        self.assertEqual(self.costs("--hide", "inner", "--hide", "wrap|leaf"), expected)

    def test_a_call_into_hidden_code_loses_only_what_is_dropped_below_it(self):
        self.assertEqual(self.costs("--hide", "wrap", "--drop", "inner"),
                         {1: (1, 1), 2: (10, 10), 3: (0, 300), 4: (0, 50), 40: (300, 300), 50: (50, 50)})
        self.assertEqual(self.costs("--hide", "wrap", "--drop", "leaf"),
                         {1: (1, 1), 2: (10, 100), 4: (0, 50), 30: (90, 90), 50: (50, 50)})


class Units(TestCase):
    """Line costs are converted with their metric."""

    def test_lines_of_samples(self):
        coarse, fine = Located(("cpu", "ms")), Located(("cpu", "ns"))
        coarse.labelled([20, 10], 3)
        fine.labelled([20, 10], 500)
        coarse, fine = self.write("coarse", coarse.encode()), self.write("fine", fine.encode())
        for files, costs in ((coarse, fine), (3000000, 500)), ((fine, coarse), (500, 3000000)):
            self.assertEqual(lines(*files)["work w.c:20"], (3000500, 3000500))
            self.assertEqual(lines("--diff", *files, keys=("base_self", "self"))["work w.c:20"], costs)

    def test_lines_that_the_file_has_added_up(self):
        fine = Located(("Time_(ms)", "ns"))
        fine.labelled([10], 500)
        fine = self.write("fine", fine.encode())
        coarse = self.write("coarse", "creator: xdebug 3.2\nevents: Time_(ms)\nfl=a.php\nfn={main}\n4 3\n")
        self.assertEqual(lines("--diff", coarse, fine, keys=["base_self"])["{main} a.php:4"], (3000000,))
        self.assertEqual(lines("--diff", fine, coarse, keys=["self"])["{main} a.php:4"], (3000000,))
