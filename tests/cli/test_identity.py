"""Which function is which: origins, pairing across rebuilds, selectors, and patterns as plain text."""
import json

from property.test_namesakes import MAIN, Function, speedscope
from support import DATA, TestCase, report, run

SHOP = ("--metric", "alloc", "--diff", DATA / "other" / "shop-fixed-pj.prof.gz",
        DATA / "other" / "shop-edit-pj.prof.gz")


def callgrind(*functions):
    """Each function is (object, file, name, self cost)."""
    return "events: Ir\n" + "".join(f"ob={module}\nfl={file}\nfn={name}\n1 {cost}\n"
                                    for module, file, name, cost in functions)


def ghc_json(*centres):
    """Each cost centre is (label, location), and has one tick directly under MAIN."""
    listed = [{"id": number, "label": label, "module": "M", "src_loc": location, "is_caf": False}
              for number, (label, location) in enumerate([("top", "M.hs:1:1"), *centres], 1)]
    nodes = [{"id": centre["id"], "entries": 0, "alloc": 0, "ticks": 1, "children": []} for centre in listed]
    return json.dumps({"program": "p", "total_ticks": len(nodes), "tick_interval": 1000, "total_alloc": 0,
                       "cost_centres": listed, "profile": {**nodes[0], "children": nodes[1:]}}).encode()


class Origins(TestCase):
    def test_symbols(self):
        for name, origin in {
            "work.constprop.0": "work", "work.isra.1.cold": "work", "work.part.2.llvm.123": "work", "work.cold": "work",
            "_Z4worki.cold": "work(int)", "work(int) [clone .isra.0] [clone .cold]": "work(int)",
            "App$$Lambda$57/0x0000000800c0f8.call": "App$$Lambda.call", "App$$Lambda.0x00007f.call": "App$$Lambda.call",
            "App$$Lambda$3/1831932724.run": "App$$Lambda.run", "load (app.py:12)": "load (app.py)",
            "app::run::h0123456789abcdef": "app::run", "Main_zdwgo2_info": "Main.go",
            "Main_sha256_info": "Main.sha256", "sha256": "sha256", "work.part": "work.part",
            "app.Weather.cold": "app.Weather.cold",
        }.items():
            self.assertEqual(report("flat", "--group", "origin", stdin=f"top;{name} 1\n".encode())["rows"][0]["name"],
                             origin)

    def test_cost_centres(self):
        made_up = ["$wgo2", "$sgo8", "$w$sgo", "main3", "CAF:ds_r1PT", "CAF:lvl2_rub", "$wsha256", "sha2561",
                   "render_step1"]
        profile = ghc_json(("main", "M.hs:2:1"), ("sha256", "M.hs:3:1"), ("phase2", "M.hs:4:1"),
                           *((label, "<no location info>") for label in made_up))
        self.assertEqual({row["name"]: row["self"]
                          for row in report("flat", "--group", "origin", stdin=profile)["rows"]},
                         {"M.top": 1, "M.go": 3, "M.main": 2, "M.CAF:ds": 1, "M.CAF:lvl": 1, "M.sha256": 3,
                          "M.phase2": 1,
                          "M.render_step": 1})

    def test_a_jit_is_one_module(self):
        profile = callgrind(("perf-4121.map", "", "a", 1), ("perf-77.map", "", "a", 2)).encode()
        rows = report("flat", "--group", "origin", stdin=profile)["rows"]
        self.assertEqual([(row["module"], row["self"]) for row in rows], [("perf.map", 3)])

    def test_renumbering_changes_nothing(self):
        for view in ("flat", "tree"):
            changed = [row["name"] for row in report(view, *SHOP)["rows"] if row["self"] != row["base_self"]]
            self.assertEqual(changed, ["PROFILING.OVERHEAD_of"])

    def test_a_generated_name_filters_both_sides(self):
        for arguments in (("--focus", "main5"), ("--focus", "fn:Main.main4"),
                          ("--subtree", "MAIN.MAIN > Main.main > Main.main5")):
            result = report("flat", "--strict", *arguments, *SHOP)
            self.assertEqual((result["base_total"], result["total"]), (1010639856, 1010639856), arguments)

    def test_a_graphs_total_is_not_inflated(self):
        profile = self.write("p", "events: Ir\nfn=main\n1 100\ncfn=work\ncalls=1 1\n1 50\n"
                                  "fn=work\n1 10\ncfn=work.part.0\ncalls=1 1\n1 40\nfn=work.part.0\n1 40\n")
        result = report("flat", "--diff", profile, profile)
        self.assertEqual((result.costs(), result["exact"]), ({"main": (100, 150), "work": (50, 50)}, True))


class Pairing(TestCase):
    def pairs(self, old, new, *arguments):
        rows = report("flat", *arguments, "--diff", self.write("old", old), self.write("new", new))["rows"]
        return sorted((row["name"], row["base_self"], row["self"], row["functions"]) for row in rows)

    def test_another_folder_and_binary(self):
        def build(folder, binary, factor):
            return callgrind((binary, f"{folder}/a/util.c", "helper", factor),
                             (binary, f"{folder}/b/util.c", "helper", 2 * factor))
        self.assertEqual(self.pairs(build("/one", "slow", 10), build("/two/src", "fast", 1)),
                         [("helper", 10, 1, 1), ("helper", 20, 2, 1)])

    def test_a_renamed_file(self):
        old, new = (callgrind(("app", file, "main", 1), ("app", file, "work", cost))
                    for file, cost in (("slow.c", 9), ("fast.c", 2)))
        self.assertEqual(self.pairs(old, new), [("main", 1, 1, 1), ("work", 9, 2, 1)])

    def test_a_renumbered_closure(self):
        old = callgrind(("app", "", "f()::{lambda()#1}::run", 1), ("app", "", "f()::{lambda()#2}::run", 5))
        new = callgrind(("app", "", "f()::{lambda()#1}::run", 2), ("app", "", "f()::{lambda()#3}::run", 7))
        self.assertEqual(self.pairs(old, new),
                         [("f()::{lambda()#1}::run", 1, 2, 1), ("f()::{lambda()#3}::run", 5, 7, 1)])

    def test_namesakes_elsewhere_are_other_functions(self):
        old = callgrind(("app", "m.c", "main", 1), ("app", "a.c", "helper", 5), ("liba.so", "", "init", 3))
        new = callgrind(("app", "m.c", "main", 1), ("app", "b.c", "helper", 7), ("libb.so", "", "init", 4))
        self.assertEqual(self.pairs(old, new),
                         [("helper", 0, 7, 1), ("helper", 5, 0, 1), ("init", 0, 4, 1), ("init", 3, 0, 1),
                          ("main", 1, 1, 1)])

    def test_a_side_without_locations(self):
        old = speedscope({(MAIN._replace(file="", line=0), Function("helper", "", 0)): 9})
        new = speedscope({(MAIN, Function("helper", "a.c", 3)): 1, (MAIN, Function("helper", "b.c", 3)): 2})
        self.assertEqual(self.pairs(old, new), [("helper", 9, 3, 2), ("main", 0, 0, 1)])
        self.assertIn(b"helper <2 functions>", run("--diff", self.folder / "old", self.folder / "new").stdout)

    def test_unsampled_namesakes_of_an_unedited_file_shift_nothing(self):
        def sampled(*lines):
            last = Function("last", "a.js", 99)
            return speedscope({(last, Function("f", "a.js", line)): line for line in lines})
        self.assertIn(("f", 20, 20, 1), self.pairs(sampled(10, 20), sampled(20, 30)))

    def test_a_selector_tells_the_gone_from_what_took_its_place(self):
        one, two = Function("one", "m.py", 1), Function("two", "m.py", 1)
        old = speedscope({(one, Function("go", "m.py", 3)): 5, (two, Function("go", "m.py", 6)): 7})
        new = speedscope({(two, Function("go", "m.py", 3)): 8})
        self.assertEqual(self.pairs(old, new, "--focus", "fn:go @ m.py:3"), [("go", 7, 8, 1)])
        self.assertEqual(self.pairs(old, new, "--focus", "fn:go @ m.py:3 #gone"), [("go", 5, 0, 1)])


class Patterns(TestCase):
    def kept(self, pattern):
        stacks = b"top;$wgo 1\ntop;<+> 2\ntop;f(int 4\ntop;caf\xe9 8\ntop;caf\xc3\xa9s 16\ntop;** 32\n"
        return report("flat", "--keep", pattern, stdin=stacks)["total"]

    def test_plain_text(self):
        for pattern, total in {"$wgo": 1, "<+>": 2, "f(i": 4, "**": 32, "$WGO": 0, "wgo$|int": 5,
                               r"caf\u00e9": 16}.items():
            self.assertEqual(self.kept(pattern), total, pattern)

    def test_a_name_that_is_not_utf8(self):
        for pattern in (r"^caf\xe9$", "^caf.$", "caf\udce9$", r"fn:caf\xe9"):
            self.assertEqual(self.kept(pattern), 8, pattern)

    def test_a_bad_regex_that_matches_nothing_is_an_error(self):
        self.assert_refused("missing closing paren", "--keep", "g(", status=2, stdin=b"top;f(int 4\n")
