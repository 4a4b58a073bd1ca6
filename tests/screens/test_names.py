"""Names as the programmer wrote them, and cut so that they still differ."""
import json

from screens.tmux import ScreenTest
from support import report, run

NOWHERE = "<no location info>"
READINGS = [
    ("$fEqSku_$c==", "T.hs:9:13-14", "(==) of instance Eq Sku"),
    ("$fToJSONOrder_$ctoJSON", "T.hs:12:1-5", "toJSON of instance ToJSON Order"),
    ("$fMonadStateT_$c>>=", "T.hs:13:1-5", "(>>=) of instance Monad StateT"),
    ("$fShowErrorComponentBad_$cexplain", "T.hs:14:1-5", "explain of instance ShowErrorComponentBad"),
    ("$fPrettyDoc1", NOWHERE, "instance Pretty Doc, part #1"),
    ("$fOrdSku_go1", NOWHERE, "go in instance Ord Sku, part #1"),
    ("$w$ccompare", "T.hs:9:17-19", "compare, instance method, worker"),
    ("$wgo2", NOWHERE, "go, worker #2"),
    ("$sgo8", NOWHERE, "go, specialised #8"),
    ("$w$sinsert", NOWHERE, "insert, specialised worker"),
    ("main3", NOWHERE, "main, part #3"),
    ("CAF:main2", NOWHERE, "CAF:main, part #2"),
    ("CAF:ds1_r1PT", NOWHERE, "CAF:ds1_r1PT"),
    ("sha256", "T.hs:20:1-6", "sha256"),
    ("$wsha256", NOWHERE, "sha256, worker"),
    ("sha256_go", NOWHERE, "go in sha256"),
    ("snake_case1", NOWHERE, "snake_case, part #1"),
    ("$$", "T.hs:30:1-2", "$$"),
]


def ghc_profile(centres):
    """Each of (label, span) is called by MAIN, and costs less than the one before."""
    def node(number, ticks, children=()):
        return {"id": number, "entries": 1, "alloc": 0, "ticks": ticks, "children": list(children)}

    table = [{"id": number, "label": label, "module": "T" if number else "MAIN", "src_loc": span, "is_caf": False}
             for number, (label, span) in enumerate([("MAIN", "<built-in>"), *centres])]
    calls = [node(number, 100 - number) for number in range(1, len(table))]
    return json.dumps({"program": "t", "total_ticks": sum(call["ticks"] for call in calls), "tick_interval": 1000,
                       "total_alloc": 0, "cost_centres": table, "profile": node(0, 0, calls)}, indent=1)


class Haskell(ScreenTest):
    def setUp(self):
        super().setUp()
        self.start(self.write("p", ghc_profile(row[:2] for row in READINGS)), size=(100, 30))

    def names(self):
        lines = self.screen().splitlines()[4:4 + len(READINGS)]
        return [line[line.rindex(" 1 ") + 3:].removesuffix(" T").strip() for line in lines]

    def test_names_are_put_in_words(self):
        self.assertEqual(self.names(), [reading for _, _, reading in READINGS])

    def test_the_spelling_is_a_key_away_and_in_the_details(self):
        self.press("T")
        self.wait_for_cursor(r"T\.\$fEqSku")
        self.assertEqual(self.names(), [f"T.{label}" for label, _, _ in READINGS])
        self.type("/$wgo2\ri")
        self.wait_for(r"name +T\.\$wgo2\n which is +go, worker #2\n origin +T\.go\n")

    def test_a_search_finds_the_words(self):
        self.type("/go, worker")
        self.wait_for(r"^>.*go, worker #2(.|\n)*1 match")


class ShortNames(ScreenTest):
    def test_a_name_without_its_module_selects_the_function(self):
        path = self.write("p", ghc_profile([("summary5", NOWHERE), ("summary", "T.hs:3:1-7")]))
        self.start("--function", "summary", path)
        self.wait_for(r"^> .* summary +T$(.|\n)*^ T\.summary  T\.hs:3")


class CutNames(ScreenTest):
    def test_templates_keep_the_argument_that_differs(self):
        def sort(item, order):
            iterator = f"__gnu_cxx::__normal_iterator<{item}*, std::vector<{item}> >"
            return f"void std::__introsort_loop<{iterator}, ops::{order}>(long)"
        stacks = [(sort("double", "less"), 5), (sort("shop::Order", "less"), 4), (sort("shop::Order", "more"), 3)]
        self.start(self.write("p", "".join(f"main;{name} {cost}\n" for name, cost in stacks)))
        self.wait_for(r"_loop<\.double\.>.*\n.*_loop<\.Order\.less>.*\n.*_loop<\.Order\.more>")

    def test_a_long_name_keeps_its_end(self):
        stem = "com.example.billing.reconciliation.LedgerEntryMatcher"
        self.start(self.write("p", f"main;{stem}.open 2\nmain;{stem}.close 1\n"))
        self.wait_for(r"com\.example.*Matcher\.open\n.*com\.example.*Matcher\.close\n")

    def test_nameless_functions_and_namesakes_show_their_place(self):
        frames = [("(anonymous)", "a.js", 7), ("go", "a.js", 20), ("go", "a.js", 31),
                  ("run", "a.js", 40), ("run", "b.js", 50), ("alone", "a.js", 60), ("__init__", "m.py", 6)]
        profile = {"$schema": "https://www.speedscope.app/file-format-schema.json",
                   "shared": {"frames": [{"name": name, "file": f"/src/{file}", "line": line}
                                         for name, file, line in frames]},
                   "profiles": [{"type": "sampled", "name": "p", "unit": "none", "startValue": 0, "endValue": 28,
                                 "samples": [[i] for i in range(7)], "weights": [7, 6, 5, 4, 3, 2, 1]}]}
        self.start(self.write("p", json.dumps(profile)))
        self.wait_for(r" \(anonymous\):7\b.*\n.* go:20\b.*\n.* go:31\b.*\n"
                      r".* run .*a\.js.*\n.* run .*b\.js.*\n.* alone(?!:).*\n.* __init__:6\b")


class Bands(ScreenTest):
    HEAD = 'JOB "p +RTS {}"\nDATE "d"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'

    def heap(self, flag, *censuses):
        body = "".join(f"BEGIN_SAMPLE {time}\n" + "".join(f"{band}\t100\n" for band in bands) + f"END_SAMPLE {time}\n"
                       for time, bands in enumerate(censuses, 1))
        return self.write("p.hp", self.HEAD.format(flag) + body)

    def test_a_cut_type_loses_its_package_and_not_its_name(self):
        bands = ["containers-0.6.7:Data.Map.Internal.Bin"]
        self.start(self.heap("-hT", bands, bands))
        self.wait_for(r"# \.Map\.Internal\.Bin$(.|\n)*^>.* \.Data\.Map\.Internal\.Bin$")

    def test_retainer_sets_are_spelled_out_from_the_report_of_the_same_run(self):
        path = self.heap("-hr", ["(7)early", "(2)SYSTEM"], ["(2)SYSTEM", "(7)go,(,),MAIN", "(9)a_long_name_th", "MANY"])
        sets = ("Retainer sets created during profiling:\nSET 2 = {<SYSTEM.SYSTEM>}\n"
                "SET 7 = {<A.B.go,Main.main>, <A.(,)>, <>}\n"
                "SET 9 = {<A.a_long_name_that_is_cut>, <A.more>}\n")
        self.write("p.prof", sets)
        self.assertEqual({row["name"]: row["retainers"] for row in report("heap", path)["rows"]},
                         {"(2)SYSTEM": "SYSTEM.SYSTEM", "(7)go,(,),MAIN": "A.B.go < Main.main; A.(,); MAIN",
                          "(9)a_long_name_th": "A.a_long_name_that_is_cut; A.more", "(7)early": "", "MANY": ""})
        self.assertIn(b"(7)go,(,),MAIN  A.B.go < Main.main; A.(,); MAIN\n", run("--report", "heap", path).stdout)
        self.start(path, size=(120, 24))
        self.wait_for(r"\(7\)go,\(,\),MAIN  A.B.go < Main.main;")

        self.write("p.prof", sets.replace("A.B.go", "A.B.gone"))
        self.assertNotIn("retainers", report("heap", path)["rows"][0])
