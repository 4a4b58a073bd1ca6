"""The times, labels and lines that the pprof, V8, speedscope and callgrind readers keep."""
import json

from formats.test_cpuprofile import flat_profile, frame
from formats.test_pprof import Profile, field
from formats.test_speedscope import encode, evented, sampled
from support import TestCase, report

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
