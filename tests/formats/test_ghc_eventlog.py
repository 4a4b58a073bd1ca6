"""GHC eventlogs: time samples, heap censuses and damage."""
import collections
import random
import struct

from support import DATA, TestCase, report, run

VARIABLE = 0xFFFF
SIZES = {18: 14, 160: VARIABLE, 161: VARIABLE, 162: 8, 163: VARIABLE, 164: VARIABLE, 165: 8,
         166: 16, 167: VARIABLE, 168: 8, 169: VARIABLE}


def strings(*texts):
    return b"".join(text.encode() + b"\0" for text in texts)


def stack(ids):
    """Takes the ids outermost first."""
    return struct.pack(f">B{len(ids)}I", len(ids), *reversed(ids))


def centre(number, label, module="M"):
    return 161, struct.pack(">I", number) + strings(label, module, f"M.hs:{number}:1") + b"\0"


def sample(*ids, capability=0):
    return 167, struct.pack(">IQ", capability, 0) + stack(ids)


def heap_profile(breakdown, centre_selector="", biography_selector=""):
    selectors = strings("", "", "", centre_selector, "", "", biography_selector)
    return 160, struct.pack(">BQI", 0, 1000, breakdown) + selectors


def band(key, size):
    start = struct.pack(">BQ", 0, size)
    return (164, start + strings(key)) if isinstance(key, str) else (163, start + stack(key))


BEGIN, END = (162, bytes(8)), (165, bytes(8))
CENTRES = [centre(1, "f"), centre(2, "g"), centre(3, "GC", "GC"), centre(4, "CAF")]


def encode(events, sizes=SIZES):
    return b"".join(
        struct.pack(">HQ", kind, time) + (struct.pack(">H", len(payload))
                                          if sizes.get(kind) == VARIABLE else b"") + payload
        for time, (kind, payload) in enumerate(events))


def header(sizes=SIZES):
    return b"hdrbhetb" + b"".join(
        b"etb\0" + struct.pack(">HHI", kind, size, 2) + b"ab" + struct.pack(">I", 1) + b"xete\0"
        for kind, size in sizes.items()) + b"hetehdredatb"


def log(*events, sizes=SIZES):
    return header(sizes) + encode(events, sizes) + b"\xff\xff"


def block(*events):
    body = encode(events)
    return encode([(18, struct.pack(">IQH", 24 + len(body), 0, 0xFFFF))]) + body


def bands(data, *args):
    return {row["name"]: row["live"] for row in report("heap", *args, stdin=data)["rows"]}


class TimeSamples(TestCase):
    def test_stacks_that_begin_alike_while_ids_change_their_meaning(self):
        chance = random.Random(5)
        names = {1: "f", 2: "g", 3: "h"}
        events = [centre(number, name) for number, name in names.items()]
        ids, expected = [], collections.Counter()
        for step in range(400):
            if chance.random() < 0.1:
                number = chance.randint(1, 3)
                names[number] = f"f{step}"
                events.append(centre(number, names[number]))
            ids = ids[:chance.randint(0, 6)] + chance.choices([1, 2, 3], k=chance.randint(0, 3))
            if step % 50 == 49:
                ids = (ids + [1] * 255)[:255]
            events.append(sample(*ids))
            cut = ["(stack cut at 255 frames)"] if len(ids) == 255 else []
            expected[";".join(["MAIN.MAIN", *cut, *("M." + names[number] for number in ids)])] += 1

        lines = run("--export", "-", "--to", "folded", stdin=log(*events)).stdout.decode().splitlines()
        stacks = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        self.assertEqual({frames: int(ticks) for frames, ticks in stacks}, expected)

    def test_real_log(self):
        flat = report("flat", DATA / "ghc-eventlog" / "heap-hc.eventlog")
        self.assertEqual((flat["total"], flat["unit"], flat["exact"], flat.messages),
                         (322, "ticks", True, ""))
        self.assertEqual(flat.costs()["Work.checksum"], (2, 65))
        self.assertEqual(flat.costs()["GC.GC"], (64, 64))

    def test_random_stacks_against_a_count(self):
        chance = random.Random(1)
        numbers = [1, 2, 70000, 1 << 22, 0xFFFFFFFF]
        stacks = [chance.sample(numbers, chance.randrange(6)) for _ in range(20000)]
        own, total = collections.Counter(), collections.Counter()
        for ids in stacks:
            path = ["MAIN.MAIN"] + [f"M.f{number}" for number in ids]
            own[" > ".join(path)] += 1
            total.update(" > ".join(path[:depth + 1]) for depth in range(len(path)))
        data = log(*(centre(n, f"f{n}") for n in numbers), *(sample(*ids) for ids in stacks))
        self.assertEqual(report("tree", "--min", 0, "--limit", 0, stdin=data).costs(),
                         {path: (own[path], total[path]) for path in total})

    def test_capabilities_are_threads(self):
        data = log(*CENTRES, sample(1), sample(2, capability=7), sample(2, capability=7))
        flat = report("flat", "--thread", "^capability 7$", stdin=data)
        self.assertEqual((flat["total"], flat.costs()["M.g"]), (2, (2, 2)))

    def test_cut_stack_says_so(self):
        data = log(*(centre(n, f"d{n}") for n in range(255)), sample(*range(255)),
                   sample(*range(254)))
        tree = report("tree", "--limit", 0, stdin=data)
        self.assertEqual(tree.costs()["MAIN.MAIN > (stack cut at 255 frames) > M.d0"], (0, 1))
        self.assertEqual(tree.costs()["MAIN.MAIN > M.d0"], (0, 1))
        self.assertFalse(tree["exact"])

    def test_newer_events_and_fields(self):
        kind, payload = sample(1)
        data = log((168, struct.pack(">QI", 500, 9)), (999, b"abc"), *CENTRES,
                   (kind, payload + b"more"), sizes={**SIZES, 168: 12, 999: 3})
        info = report("info", stdin=data)
        self.assertEqual((info["total"], info["tick_nanoseconds"], info.messages), (1, 500, ""))

    def test_info_tables_that_state_a_byte_too_many(self):
        self.assertEqual(report("flat", "--strict", DATA / "ghc-eventlog" / "time-ipe.eventlog")["total"], 227)

    def test_a_forked_child_is_as_long_as_its_own_log(self):
        info = report("info", DATA / "ghc-eventlog" / "fork-child.eventlog")
        self.assertEqual(info["elapsed_nanoseconds"], 1853132885215 - 1853017568317)

    def test_a_restarted_log_keeps_its_unit_and_breakdown(self):
        path = DATA / "ghc-eventlog" / "restart-second.eventlog"
        self.assertEqual(report("flat", path)["unit_nanoseconds"], 1000000)
        self.assertEqual(report("heap", path)["breakdown"], "cost-centre stack")

    def test_no_profile_names_the_flags(self):
        self.assert_refused(r"no costs by function.* -hT .* -p ", "--report", "flat", stdin=log(*CENTRES))
        self.assertRegex(report("info", stdin=log((168, bytes(8)))).messages, r"before its first sample.*-V")


class Censuses(TestCase):
    def test_real_logs(self):
        for name, count, peak, breakdown in [("hc", 12, 2217296, "cost-centre stack"),
                                             ("hb", 11, 2292080, "biography"),
                                             ("hT", 11, 2319784, "closure type")]:
            heap = report("heap", DATA / "ghc-eventlog" / f"heap-{name}.eventlog")
            self.assertEqual((heap["censuses"], heap["peak"], heap["breakdown"], heap.messages),
                             (count, peak, breakdown, ""))

    def test_stacks(self):
        data = log(heap_profile(1), *CENTRES, BEGIN, band([], 1), band([4, 1, 2], 20), END)
        self.assertEqual(bands(data), {"MAIN": 1, "g/f/M.CAF": 20})
        tree = report("tree", stdin=data)
        self.assertEqual(tree["metric"], "live")
        self.assertEqual(tree.costs()["MAIN.MAIN > M.CAF > M.f > M.g"], (20, 20))

    def test_old_logs_have_no_census_end(self):
        data = log(BEGIN, band("a", 5), BEGIN, band("a", 3))
        self.assertEqual([bands(data, "--census", n) for n in (1, 2)], [{"a": 5}, {"a": 3}])

    def test_biography_has_its_own_times(self):
        data = log((166, struct.pack(">QQ", 0, 900)), band("LAG", 9), END,
                   (166, struct.pack(">QQ", 0, 100)), band("LAG", 1), END)
        self.assertEqual(bands(data, "--census", 1), {"LAG": 1})

    def test_info_tables_name_addresses(self):
        table = struct.pack(">Q", 0x409F78) + strings("sat_info", "15", "[Int]", "go", "M", "M.hs:3:1")
        data = log(heap_profile(8), BEGIN, band("0x409f78", 8), band("0x10", 4), END, (169, table))
        self.assertEqual(bands(data), {"M.go (sat_info) :: [Int]": 8, "0x10": 4})
        self.assertEqual(report("flat", stdin=data).row("M.go")["location"], "M.hs:3:1")

    def test_windows_addresses_have_no_prefix(self):
        table = struct.pack(">Q", 0x7FF6A0014A10) + strings("sat_info", "15", "", "", "M", ":")
        data = log(heap_profile(8), (169, table), BEGIN, band("00007FF6A0014A10", 8), END)
        self.assertEqual(bands(data), {"M.sat_info": 8})
        self.assertFalse(report("flat", stdin=data).row("M.sat_info")["location"])

    def test_retainer_sets_lack_many(self):
        path = DATA / "ghc-eventlog" / "hr-many.eventlog"
        self.assertEqual([report(name, path)["exact"] for name in ("flat", "heap")], [False, False])
        self.assertIn(b"the total is too low", run("--report", "heap", path).stdout)
        self.assertTrue(report("heap", stdin=log(heap_profile(5), BEGIN, band("MANY", 8), END))["exact"])

    def test_a_selector_that_matches_nothing_is_named(self):
        data = log(heap_profile(4, centre_selector="build"), BEGIN, END, BEGIN, END)
        self.assertRegex(report("info", stdin=data).messages, r"2 taken.*-hcbuild selects nothing")

    def test_an_empty_census_between_two_others_counts(self):
        data = log(BEGIN, END, BEGIN, band("a", 5), END, BEGIN, END, BEGIN, band("a", 3), END, BEGIN, END)
        self.assertEqual([bands(data, "--census", n) for n in (1, 2, 3)], [{"a": 5}, {"a": 0}, {"a": 3}])

    def test_censuses_selected_by_biography_say_that_they_have_no_times(self):
        data = log(heap_profile(2, biography_selector="drag"), BEGIN, band("a", 5), END)
        self.assertIn("evenly spaced", report("info", stdin=data)["census_times"])

    def test_overflow(self):
        self.assert_refused("overflow", stdin=log(BEGIN, band("a", 1 << 62), band("b", 1 << 62)))


class Damage(TestCase):
    def test_every_cut_keeps_the_whole_events(self):
        start, event = header() + encode([*CENTRES, sample(1)]), encode([sample(1, 2)])
        for length in range(len(event) + 2):
            flat = report("flat", stdin=start + (event + b"\xff")[:length])
            self.assertEqual(flat["total"], 1 + (length >= len(event)))
            self.assertRegex(flat.messages, r"byte \d+: .*cut off")

    def test_cut_header(self):
        self.assert_refused("header is cut off", stdin=header()[:40])

    def test_cut_census_is_left_out(self):
        data = log(BEGIN, band("a", 5), END, BEGIN, band("b", 9))[:-2]
        self.assertEqual(bands(data), {"a": 5})
        self.assertIn("1 heap sample", report("heap", stdin=data).messages)

    def test_reading_resumes_at_the_next_block(self):
        data = (header() + block(*CENTRES, sample(1), (777, b""), sample(1)) + block(sample(2))
                + b"\xff\xff")
        flat = report("flat", stdin=data)
        self.assertEqual((flat.costs()["M.f"], flat.costs()["M.g"]), ((1, 1), (1, 1)))
        self.assertRegex(flat.messages, "type 777 .* 39 bytes are left out")

    def test_a_band_at_the_depth_limit_makes_totals_estimates(self):
        for depth, exact in ((254, True), (255, False)):
            data = log(heap_profile(1), *CENTRES, BEGIN, band([1] * depth, 20), END)
            self.assertEqual(report("tree", stdin=data)["exact"], exact)

    def test_short_event_and_undefined_cost_centre(self):
        kind, payload = sample(1, 2)
        flat = report("flat", stdin=log(*CENTRES, (kind, payload[:-1]), sample(9)))
        self.assertEqual((flat["total"], flat.costs()["(cost centre 9)"]), (1, (1, 1)))
        self.assertRegex(flat.messages, "(?s)1 damaged event.*1 cost centre whose definition")

    def test_bytes_after_the_end(self):
        self.assertIn("3 unexpected bytes",
                      report("flat", stdin=log(*CENTRES, sample(1)) + b"abc").messages)
