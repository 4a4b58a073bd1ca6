"""GHC heap profiles (.hp)."""
import random

from support import DATA, TestCase, report

SAMPLES = DATA / "ghc-heap"
CUT = "(stack cut by +RTS -L)"


def profile(*censuses, job="app +RTS -hc"):
    text = f'JOB "{job}"\nDATE "today"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'
    for time, census in enumerate([{}, *censuses, {}]):
        rows = "".join(f"{label}\t{size}\n" for label, size in census.items())
        text += f"BEGIN_SAMPLE {time}.50\n{rows}END_SAMPLE {time}.50\n"
    return text.encode(errors="surrogateescape")


def frames(label):
    return [row["name"] for row in report("tree", stdin=profile({label: 8}))["rows"]][1:]


class Censuses(TestCase):
    def test_real_profile(self):
        heap = report("heap", SAMPLES / "heap-hT.hp")
        self.assertEqual((heap["censuses"], heap["peak"], heap.messages), (11, 2319784, ""))
        self.assertEqual(heap.row("main:Work.Node")["at_peak"], 1280000)

    def test_random_censuses(self):
        chance = random.Random(2)
        labels = [f"({n})go/build..." for n in range(30)] + ["MARK", "END_SAMPLE", "a b\t7"]
        censuses = [{label: chance.randrange(1 << 55) for label in
                     sorted(chance.sample(labels, 25), reverse=chance.random() < 0.2)}
                    for _ in range(40)]
        peak = max(censuses, key=lambda census: sum(census.values()))
        heap = report("heap", "--census", 3, "--limit", 0, stdin=profile(*censuses))
        self.assertEqual((heap["censuses"], heap["peak"]), (40, sum(peak.values())))
        self.assertEqual({row["name"]: (row["live"], row["at_peak"], row["max"])
                          for row in heap["rows"]},
                         {label: (censuses[2].get(label, 0), peak.get(label, 0),
                                  max(census.get(label, 0) for census in censuses))
                          for label in labels})

    def test_a_band_that_is_listed_twice_can_be_a_leak(self):
        censuses = [{"Map": size * 10**6, " Map": size * 10**6} for size in range(1, 11)]
        heap = report("heap", stdin=profile(*censuses, job="app +RTS -hy"))
        self.assertEqual([(row["name"], row["max"]) for row in heap["rows"]], [("Map", 20 * 10**6)])
        self.assertRegex(heap["findings"], "^A band grows steadily, to 20.0 MB.*: Map$")

    def test_a_line_that_only_begins_as_expected(self):
        for line, sizes in [("b\t5 7", {"b\t5": 7}), ("bc\t5", {"bc": 5}), ("b\t5 ", {"b": 5}), ("b\t-5", {}),
                            ("b\t", {}), (f"b\t{1 << 63}", {})]:
            data = profile({"a": 1, "b": 2}, {"a": 3, "b": 4}).replace(b"b\t4", line.encode())
            heap = report("heap", "--census", 2, stdin=data)
            self.assertEqual({row["name"]: row["live"] for row in heap["rows"]}, {"a": 3, "b": 0, **sizes})
            self.assertEqual(":13: left out" in heap.messages, not sizes, heap.messages)

    def test_job_with_quotes_and_a_line_break(self):
        info = report("info", stdin=profile({"MAIN": 1}, job='app ""a""\nb'))
        self.assertEqual((info["program"], info["command"]), ("app", 'app "a"\nb'))

    def test_resaved(self):
        clean = (SAMPLES / "heap-hc.hp").read_bytes()
        expected = report("heap", stdin=clean)
        for data in [clean.replace(b"\n", b"\r\n"), clean.expandtabs(), clean.rstrip(),
                     b"$ cat app.hp\n" + clean, clean.replace(b"\n", b"\n\n"),
                     clean.replace(b"SAMPLE 0.", b"SAMPLE 0,"), clean + b"MARK 9.00\n"]:
            heap = report("heap", stdin=data)
            self.assertEqual((heap, heap.messages), (expected, ""))


class Labels(TestCase):
    def test_stacks(self):
        self.assertEqual(frames("MAIN"), [])
        self.assertEqual(frames("(7)MAIN"), ["MAIN"])
        self.assertEqual(frames("(7)go/f.\\/A.B.CAF"), ["A.B.CAF", "f.\\", "go"])

    def test_operators_with_slashes(self):
        for name in ["/", "//", "/=", "</>", "<//>", "$fEq_$c/=", "$fNum_$c/", "<+>"]:
            self.assertEqual(frames(f"(7){name}/main"), ["main", name])
            self.assertEqual(frames(f"(7)go/{name}/main"), ["main", name, "go"])
        self.assertEqual(frames("(7)<+>/<.>/main"), ["main", "<.>", "<+>"])

    def test_cut_labels(self):
        self.assertEqual(frames("(7)go/build/wo..."), [CUT, "wo...", "build", "go"])
        self.assertEqual(frames("(7)go/build/..."), [CUT, "build", "go"])
        self.assertEqual(frames("(7)éé\udcc3..."), [CUT, "éé..."])

    def test_cut_labels_make_totals_estimates(self):
        for label, exact in (("(7)go/build", True), ("(7)go/bu...", False)):
            self.assertEqual(report("tree", stdin=profile({label: 8}))["exact"], exact)

    def test_breakdown(self):
        for job, labels, breakdown in [
                ("app -hm +RTS -hy -hcmain", ["Int"], "type"),
                ("app", ["(3)f/g", "(4)(,)"], "cost-centre stack"),
                ("app", ["(3)f,g"], "retainer set"),
                ("app", ["LAG", "INHERENT_USE"], "biography"),
                ("app", ["0x40"], "info table"),
                ("app", ["00007FF6A0014A10"], "info table"),
                ("app", ["ghc-prim:GHC.Types.:"], "closure type"),
                ("app", ["<M.sat_s1>", "THUNK_1_0"], "closure description"),
                ("app", ["GHC.IO.FD"], "module"),
                ("app", ["12"], "era"),
                ("app", ["Tree"], "label")]:
            heap = report("heap", stdin=profile(dict.fromkeys(labels, 8), job=job))
            self.assertEqual(heap["breakdown"], breakdown)

    def test_retainer_set_is_not_a_stack(self):
        self.assertEqual(report("tree", stdin=profile({"(3)a/b,c": 8}, job="app +RTS -hr")).costs(),
                         {"(3)a/b,c": (8, 8)})


class Damage(TestCase):
    def test_cut_census_is_left_out(self):
        data = profile({"a": 5}, {"b": 12345})
        heap = report("heap", stdin=data[:data.index(b"345")])
        self.assertEqual(([row["name"] for row in heap["rows"]], heap["peak"]), (["a"], 5))
        self.assertRegex(heap.messages, ":10: .*1 heap sample cut off")

    def test_census_with_no_end_is_not_added_to_the_next(self):
        data = profile({"a": 5}, {"a": 3}).replace(b"END_SAMPLE 1.50\n", b"")
        self.assertEqual(report("heap", stdin=data)["peak"], 3)

    def test_a_cut_between_two_censuses(self):
        data = profile({"a": 5}, {"a": 7})
        heap = report("heap", stdin=data[:data.index(b"BEGIN_SAMPLE 2")])
        self.assertEqual(heap["peak"], 5)
        self.assertIn("cut off here", heap.messages)

    def test_censuses_are_never_added_up_as_folded_stacks(self):
        data = profile({"a": 5}, {"a": 7})
        for form in (data[data.index(b"DATE"):], b"    " + data.replace(b"\n", b"\n    ")):
            self.assertEqual(report("flat", "--strict", stdin=form).row("a")["self"], 7)
        self.assert_refused("header is missing", stdin=data[data.index(b"BEGIN"):])

    def test_bad_lines(self):
        heap = report("heap", stdin=profile({"a": 5, "b": "x", "c": -1, "d": 1 << 63}))
        self.assertEqual(heap["peak"], 5)
        self.assertRegex(heap.messages, ":9: left out 3 lines")

    def test_no_census(self):
        self.assertIn("-i", report("heap", stdin=profile()).messages)

    def test_a_selector_that_matches_nothing_is_named(self):
        heap = report("heap", stdin=profile({}, {}, {}, job="app +RTS -hy -hcbuild"))
        self.assertRegex(heap.messages, "3 taken.*-hcbuild selects nothing")

    def test_a_prefix_on_each_line_is_named(self):
        lines = profile({"a": 5}, {"a": 7}).splitlines(keepends=True)
        self.assert_refused("prefix", stdin=b"".join(b"app_1  | " + line for line in lines))

    def test_refusals(self):
        self.assert_refused("overflow", stdin=profile({"a": 1 << 62, "b": 1 << 62}))
        self.assert_refused("units", stdin=profile({"a": 1}).replace(b"bytes", b"words"))
        self.assert_refused("cut off", stdin=profile().split(b"VALUE")[0])
