"""massif and heaptrack. The fixed values are what ms_print and heaptrack_print give for tests/data/other/larder.c."""
import random
from collections import Counter

from support import DATA, TestCase, report

MASSIF = DATA / "massif" / "larder.massif"
HEAPTRACK = DATA / "heaptrack" / "larder.heaptrack"
METRICS = ("peak", "leaked", "alloc", "allocations", "temporary")
TRAILER = "\n# strings: 0\n# ips: 0\n"


def live(*args, stdin=b""):
    return {row["name"]: row["live"] for row in report("heap", *args, stdin=stdin)["rows"] if row["live"]}


def own_costs(*args, stdin):
    return {path: own for path, (own, _) in report("tree", "--min", "0", *args, stdin=stdin).costs().items() if own}


class Massif(TestCase):
    def test_the_peak_is_turned_the_right_way_up(self):
        found = report("tree", "--strict", "--min", "0", MASSIF)
        self.assertEqual(found.costs(), {
            "main": (0, 60000), "main > take_stock": (0, 50000), "main > take_stock > xmalloc": (50000, 50000),
            "main > label_jar": (0, 10000), "main > label_jar > xmalloc": (10000, 10000),
            "<below threshold>": (0, 48), "<below threshold> > xmalloc": (48, 48)})
        self.assertFalse(found["exact"])

    def test_every_snapshot_is_a_census_and_a_band_looks_past_wrappers(self):
        found = report("heap", MASSIF)
        self.assertEqual((found["censuses"], found["census"], found["peak"]), (10, 7, 60048))
        self.assertEqual(live(MASSIF), {"take_stock": 50000, "label_jar": 10000, "<below threshold>": 48})
        self.assertEqual([row["name"] for row in report("heap", "--census", "10", MASSIF)["rows"]], ["<no stacks>"])
        self.assertEqual(report("flat", "--census", "10", MASSIF)["total"], 20048)

    def test_growth_needs_stacks_on_both_sides(self):
        row = report("flat", "--base-census", "6", MASSIF).row("label_jar")
        self.assertEqual((row["base_total"], row["total"]), (7000, 10000))
        self.assert_refused("census 10 has only a total.*census 7 has", "--census", "10", "--base-census", "6", MASSIF)

    def test_lines(self):
        totals = {row["location"]: row["total"] for row in report("lines", "--min", "0", MASSIF)["rows"]}
        self.assertEqual((totals["larder.c:35"], totals["larder.c:32"]), (50000, 10000))

    def test_a_cut_off_snapshot_is_left_out(self):
        text = MASSIF.read_bytes()
        for end in (b"take_sto", b"mem_heap_B=600", b"main (larder.c:35)\n"):
            found = report("heap", stdin=text[:text.index(end) + len(end)])
            self.assertEqual((found["censuses"], found["peak"]), (6, 7048))
            self.assertIn("skipped snapshot 6", found.messages)

    def test_with_no_peak_snapshot_the_nearest_stacks_are_shown(self):
        text = MASSIF.read_bytes().replace(b"=peak", b"=detailed").replace(b"=20048", b"=99000")
        found = report("heap", stdin=text)
        self.assertEqual((found["peak"], found["census"]), (99000, 7))


def random_recording(rng):
    """The text, each metric by stack, and the live bytes by stack at each census."""
    lines = ["v 10400 3", "X ./app"] + [f"s 1 {name}" for name in "abcd"] + [f"i {n:x} 0 {n:x}" for n in range(1, 5)]
    stacks = [()]
    for _ in range(12):
        caller, function = rng.randrange(len(stacks)), rng.randrange(4)
        stacks.append(stacks[caller] + ("abcd"[function],))
        lines.append(f"t {function + 1:x} {caller:x}")

    kinds = [(rng.choice((0, 8, 8, 300)), rng.randrange(1, len(stacks))) for _ in range(rng.choice((3, 300)))]
    lines += [f"a {size:x} {stack:x}" for size, stack in kinds]
    costs, now, held, last = {name: Counter() for name in METRICS}, Counter(), [], None
    moments = [{}]
    for step in range(1, 1201):
        if held and rng.random() < 0.48:
            kind = held.pop(rng.choice((-1, rng.randrange(len(held)))))
            sign = -1
        else:
            kind, sign = rng.randrange(len(kinds)), 1
            held.append(kind)

        size, path = kinds[kind][0], " > ".join(stacks[kinds[kind][1]])
        lines.append(f"{'+' if sign > 0 else '-'} {kind:x}")
        now[path] += sign * size
        costs["alloc"][path] += size * (sign > 0)
        costs["allocations"][path] += sign > 0
        costs["temporary"][path] += sign < 0 and last == kind
        last = kind if sign > 0 else None
        if sum(now.values()) > sum(costs["peak"].values()):
            costs["peak"], peak_place = +now, len(moments)
        if step % 400 == 0:
            lines.append(f"c {step:x}")
            moments.append(+now)

    costs["leaked"] = now
    if costs["peak"]:
        moments.insert(peak_place, costs["peak"])
    return ("\n".join(lines) + "\n" + TRAILER).encode(), costs, moments


class Heaptrack(TestCase):
    def test_censuses_follow_changes_of_gigabytes(self):
        sizes = [2**31 - 1, 2**31, 5, 2**40]
        lines = ["v 10400 3", "X ./app", "s 1 f", "i 1 0 1", "t 1 0"] + [f"a {size:x} 1" for size in sizes]
        events = [(sign, kind) for sign in "+-" for kind in range(len(sizes))]
        for time, (sign, kind) in enumerate(events, 1):
            lines += [f"{sign} {kind}", f"c {time:x}"]

        text = ("\n".join(lines) + TRAILER).encode()
        found = [live("--census", census, stdin=text)["f"] for census in (2, 3, 4, 7, 8, 9)]
        self.assertEqual(found, [sum(part) for part in (sizes[:1], sizes[:2], sizes[:3],
                                                        sizes[1:], sizes[2:], sizes[3:])])

    def test_the_five_metrics(self):
        totals = {metric["name"]: metric["total"] for metric in report("info", "--strict", HEAPTRACK)["metrics"]}
        self.assertEqual(totals, {"peak": 132752, "leaked": 20000, "alloc": 143712, "allocations": 43, "temporary": 21,
                                  "live": 132752})
        self.assertEqual(report("flat", HEAPTRACK).row("label_jar")["total"], 10000)
        self.assertEqual(report("flat", "--metric", "leaked", HEAPTRACK).row("label_jar")["total"], 20000)

    def test_the_last_census_is_what_leaked(self):
        self.assertEqual(live("--census", report("heap", HEAPTRACK)["censuses"], HEAPTRACK), {"label_jar": 20000})

    def test_against_a_naive_replay(self):
        for seed in range(6):
            text, costs, moments = random_recording(random.Random(seed))
            with self.subTest(seed):
                for metric in METRICS:
                    self.assertEqual(own_costs("--strict", "--metric", metric, stdin=text), +costs[metric], metric)
                for number, sizes in enumerate(moments, 1):
                    self.assertEqual(own_costs("--census", number, stdin=text), sizes, number)

    def test_a_long_run_has_about_a_hundred_censuses_and_a_leak_is_named(self):
        text = "v 10400 3\nX app\ns 4 drip\ni 1 0 1\nt 1 0\na 1000 1\n"
        text += "".join(f"+ 0\nc {n:x}\n" for n in range(1, 5001))
        found = report("heap", stdin=(text + TRAILER).encode())
        self.assertTrue(90 <= found["censuses"] <= 103)
        self.assertEqual(found["peak"], 5000 * 4096)
        self.assertRegex(str(found), "grows steadily.*drip")

    def test_inlined_calls_operator_new_and_strings_without_lengths(self):
        text = ("v 10100 2\nX app\ns /lib/libx.so\ns outer\ns inner\ns a.cpp\ns operator new(unsigned long)\n"
                "i 10 1\ni 20 1 3 4 7 2 4 c\ni 30 1 5\nt 1 0\nt 2 1\nt 3 2\na 40 3\n+ 0\n" + TRAILER).encode()
        self.assertEqual(own_costs("--strict", stdin=text), {"[unknown] in libx.so > outer > inner": 64})
        rows = report("lines", stdin=text)["rows"]
        self.assertEqual({row["location"]: row["self"] for row in rows if row["name"][0] != "["},
                         {"a.cpp:7": 64, "a.cpp:12": 0})

    def test_what_precedes_a_cut_or_a_damaged_line_is_kept(self):
        start = "v 10400 3\nX app\ns 1 f\ni 1 0 1\nt 1 0\na 8 1\n+ 0\n+ 0\n"
        for rest, message in (("+ 0", "cut off"), ("", "cut off"), ("+ 1\n+ 0\n" + TRAILER, ":9: .*damaged"),
                              ("+ g\n+ 0\n" + TRAILER, ":9: .*damaged"),
                              ("- 0\n- 0\n- 0\n" + TRAILER, ":11: .*damaged"),
                              ("- 0\nt 1 1\n- 0\na 8 2\n- 0\na 8 1\n+ 1\nt 1 2\n" + TRAILER, ":13: .*damaged"),
                              ("+ 1\na 8 1\n" + TRAILER, ":9: .*damaged"), ("t 2 1\n+ 0\n" + TRAILER, ":9: .*damaged"),
                              ("a 8 2\n+ 0\n" + TRAILER, ":9: .*damaged"), ("a 8\n+ 0\n" + TRAILER, ":9: .*damaged")):
            found = report("flat", stdin=(start + rest).encode())
            self.assertEqual((found["total"], found["exact"]), (16, False))
            self.assertRegex(found.messages, message)

    def test_refusals(self):
        self.assert_refused("heaptrack --interpret", stdin=b"v 10400 3\nx 4 /app\nX app\n+ 8 1 55\n")
        self.assert_refused("too new", stdin=b"v 20000 4\nX app\n")
        self.assert_refused("overflow", stdin=b"v 10400 3\nX app\na 7000000000000000 0\n+ 0\n+ 0\n# strings: 0\n")
