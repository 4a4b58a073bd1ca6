"""Short names for --function, --no-runtime, --group package, and a URL in place of a file."""
import json

from support import DATA, ROOT, TestCase, report, run

NAMES = (b"main;Report.summary;a 1\nmain;Report.summary5;b 2\nmain;int shop::Table<int>::parse(char const*) const;c 3\n"
         b"main;net/http.(*conn).serve;d 4\nmain;Left.go 5\nmain;Right.go 6\n")


class ShortNames(TestCase):
    def test_the_end_of_one_name_will_do(self):
        for name, callee in (("summary", "a"), ("summary5", "b"), ("parse", "c"), ("Table::parse", "c"), ("serve", "d"),
                             ("http.(*conn).serve", "d")):
            with self.subTest(name):
                self.assertEqual(list(report("callees", "--function", name, stdin=NAMES).costs()), [callee])

    def test_a_full_name_goes_first(self):
        callees = report("callees", "--function", "summary", stdin=NAMES + b"summary;z 1\n")
        self.assertEqual(list(callees.costs()), ["z"])

    def test_the_name_that_the_programmer_wrote_will_do(self):
        path = ROOT / "examples" / "pipeline.eventlog.gz"
        self.assertEqual(list(report("callers", "--function", "rescore", path).costs()), ["Main.$wworker"])
        self.assert_refused(r"'go' could be any of .*\$sgo8", "--report", "callers", "--function", "go", path, status=2)

    def test_lines_of_one_function(self):
        path = DATA / "massif" / "larder.massif"
        rows = report("lines", "--function", "main", path)["rows"]
        self.assertEqual(rows, [row for row in report("lines", path)["rows"] if row["name"] == "main"])
        self.assertEqual(sorted(row["location"] for row in rows), ["larder.c:32", "larder.c:35"])
        self.assert_refused("no function 'nosuch'", "--report", "lines", "--function", "nosuch", path, status=2)

    def test_a_name_in_doubt_is_refused(self):
        self.assert_refused("'go' could be any of 'Left.go', 'Right.go'",
                            "--report", "callers", "--function", "go", status=2, stdin=NAMES)
        self.assert_refused("no function 'umma'; there is 'Report.summary', 'Report.summary5'",
                            "--report", "callers", "--function", "umma", status=2, stdin=NAMES)


class WithoutTheRuntime(TestCase):
    def test_ghc(self):
        path = DATA / "other" / "sleep-pj.prof"
        whole = report("flat", path)
        own = {row["name"]: row["self"] for row in whole["rows"] if row["self"] and row["location"] != "<built-in>"}
        left = report("flat", "--no-runtime", path)
        self.assertLess(left["total"], whole["total"] / 5)
        self.assertEqual({row["name"]: row["self"] for row in left["rows"] if row["self"]}, own)

    def test_shares_in_text_are_of_the_rest_as_on_the_screen(self):
        text = run("--report", "tree", "--no-runtime", DATA / "other" / "sleep-pj.prof").stdout.decode()
        self.assertRegex(text, r"(?m)^ +100\.0% .* MAIN")

    def test_v8(self):
        names = ["(root)", "(idle)", "(program)", "(garbage collector)", "work"]
        nodes = [{"id": number, "callFrame": {"functionName": name, "url": "", "lineNumber": -1, "columnNumber": -1},
                  "children": [2, 3, 4, 5] if number == 1 else []} for number, name in enumerate(names, 1)]
        profile = {"nodes": nodes, "startTime": 0, "endTime": 60, "samples": [2, 2, 3, 4, 5, 5],
                   "timeDeltas": [0] + [10] * 5}
        left = report("flat", "--no-runtime", "--metric", "samples", stdin=json.dumps(profile).encode())
        self.assertEqual((left["total"], left.costs()), (2, {"work": (2, 2)}))

    def test_go(self):
        stacks = b"runtime.gcBgMarkWorker;runtime.gcDrain 4\nruntime.main;main.main;runtime.mallocgc 3\n"
        profile = run("--export", "-", "--to", "pprof", stdin=stacks).stdout
        self.assertEqual(report("flat", "--no-runtime", stdin=profile)["total"], 3)

    def test_a_profile_without_such_rows_says_so(self):
        left = report("flat", "--no-runtime", stdin=b"main;GC 3\n")
        self.assertEqual((left["total"], left.messages), (3, "proftui: --no-runtime: nothing matches\n"))


class Packages(TestCase):
    def self_costs(self, stdin):
        return {row["name"]: row["self"] for row in report("flat", "--group", "package", stdin=stdin)["rows"]}

    def test_symbols_and_types_of_ghc(self):
        stacks = (b"Main_main_info;containerszm0zi6zi7_DataziMapziInternal_balanceL_info 1\n"
                  b"Main_main_info;containerszm0zi6zi7_DataziSet_insert_info 2\n"
                  b"Main_main_info;ghczmprim_GHCziClasses_modIntzh_info 4\n"
                  b"Main_main_info 8\nevacuate 16\nbase64-bytestring-1.2:Data.Base64.Done 32\n")
        self.assertEqual(self.self_costs(stdin=stacks),
                         {"containers": 3, "ghc-prim": 4, "main": 8, "(no package)": 16, "base64-bytestring": 32})

    def test_source_paths(self):
        files = {"/v/lib/python3.11/site-packages/numpy/core/x.py": "numpy",
                 "/usr/lib/python3/dist-packages/six.py": "six",
                 "/app/node_modules/a/node_modules/@babel/core/lib/i.js": "@babel/core",
                 "/h/.cargo/registry/src/index-6f17/serde_json-1.0.96/src/de.rs": "serde_json",
                 "/rustc/90c5/library/alloc/src/vec.rs": "alloc", "libraries/base/GHC/List.hs": "base",
                 "/app/main.py": "(no package)"}
        text = "events: Ir\n" + "".join(f"fl={file}\nfn=f{cost}\n1 {cost}\n" for cost, file in enumerate(files, 1))
        self.assertEqual(self.self_costs(stdin=text.encode()),
                         {name: cost for cost, name in enumerate(files.values(), 1)})


class Urls(TestCase):
    def test_a_url_gets_the_line_that_fetches_it(self):
        self.assert_refused(r"curl -fsSL 'https://app\.invalid/debug/pprof/profile\?seconds=5&x=1' \| proftui$",
                            "https://app.invalid/debug/pprof/profile?seconds=5&x=1")
        self.assert_refused(r"curl -fsSL '?app\.invalid:6060/debug/pprof/heap'? \|",
                            "app.invalid:6060/debug/pprof/heap")
