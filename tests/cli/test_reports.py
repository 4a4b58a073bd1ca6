"""The command line: reports, options, exports and their failures."""
import json
import os
import resource
import subprocess

from support import DATA, PROFTUI, TestCase, report, run

LEDGER = DATA / "ghc-text" / "ledger.prof"
CALL_SITES = DATA / "other" / "search.prof"


def text(*arguments, **options):
    return run(*arguments, **options).stdout.decode()


class Reports(TestCase):
    def test_without_a_terminal_it_prints_the_flat_report(self):
        self.assertEqual(text("--limit", "2", LEDGER),
                         "ledger.prof   GHC -P   time: 354 ms (354 ticks)\n\n"
                         "               Self              Total    Entries  Name\n"
                         "   28.8%     102 ms   28.8%     102 ms      17699  Table.lookup  src/Table.hs:110:1-36\n"
                         "   16.9%      60 ms   30.5%     108 ms       2415  Parse.token  src/Parse.hs:180:1-59\n")

    def test_tsv(self):
        self.assertEqual(text("--report", "tree", "--format", "tsv", stdin=b"a;b 2\na 1\n"),
                         "name\tmodule\tlocation\tdepth\tself\ttotal\na\t\t\t0\t1\t3\nb\t\t\t1\t2\t2\n")

    def test_info(self):
        info = report("info", LEDGER)
        self.assertEqual([(m["name"], m["unit"], m["total"]) for m in info["metrics"]],
                         [("time", "ticks", 354), ("alloc", "bytes", 6550648), ("entries", "count", 54091)])
        self.assertIn("metric alloc        6.55 MB (6550648 bytes)\n", text("--report", "info", LEDGER))
        self.assertIn("alloc\t6550648\tbytes\n", text("--report", "info", "--format", "tsv", LEDGER))

    def test_a_text_outline_says_what_it_leaves_out(self):
        self.assertRegex(text("--report", "tree", stdin=b"big 9999\nsmall 1\n"), r"big\n\nRows under 0.1% are left out")

    def test_costs_that_cancel_out_still_reach_the_threshold(self):
        self.assertEqual(report("tree", "--min", "10", stdin=b"main;a;x 100\nmain;a;y -100\nmain;b 5\n").costs(),
                         {"main": (0, 5), "main > a": (0, 0), "main > a > x": (100, 100), "main > a > y": (-100, -100)})

    def test_a_member_of_a_cycle_costs_no_more_than_the_calls_into_it(self):
        calls = {"main": (0, "ask", 100), "ask": (20, "reply", 95), "reply": (80, "ask", 60)}
        result = report("flat", stdin=("events: Ir\n" + "".join(
            f"fn={name}\n0 {own}\ncfn={callee}\ncalls=1 0\n0 {cost}\n" for name, (own, callee, cost) in calls.items())).encode())
        self.assertEqual((result.row("reply")["total"], result["exact"]), (95, False))

    def test_sorting(self):
        for arguments, first in ((["total"], "MAIN.MAIN"), (["name", "--reverse"], "Check.validate"),
                                 (["module"], "Check.validate"), (["entries"], "Table.lookup")):
            self.assertEqual(report("flat", "--sort", *arguments, LEDGER)["rows"][0]["name"], first)

    def test_a_path_may_hold_the_separator_and_number_namesakes(self):
        stacks = b"main;sort<vector<int> > > x;leaf 4\nmain;sort<vector<int> 3\n"
        self.assertEqual(report("flat", "--subtree", "main > sort<vector<int> > > x > leaf", stdin=stacks)["total"], 4)
        section = "MAIN.MAIN > Main.main > Parse.document > Parse.section > Parse.section.\\"
        self.assertEqual([report("flat", "--subtree", section + which, LEDGER)["total"] for which in ("", " {1}", " {2}")], [30, 7, 23])

    def test_call_sites_are_callers_of_their_callee(self):
        self.assertEqual({row["name"]: row["total"] for row in report("callers", "--function", "Data.Map.insert", CALL_SITES)["rows"]},
                         {"Index.build(calling:Data.Map.insert)": 40, "Index.build.step(calling:Data.Map.insert)": 22,
                          "Cache.warm(calling:Data.Map.insert)": 15})
        self.assertEqual(report("flat", "--group", "callee", CALL_SITES).costs()["Data.Map.insert"], (77, 77))

    def test_patterns(self):
        for pattern, total in (("cc:Data.Map.insert*", 101), ("cc:Data.Map.insert", 77), ("cc:*.go", 40),
                               ("cc:*.Go", 0), (r"query\.\Wgo|QUERY", 0), (r"query\W+go$", 10)):
            self.assertEqual(report("flat", "--keep", pattern, CALL_SITES)["total"], total, pattern)

    def test_a_filter_that_matches_nothing_says_so(self):
        self.assertIn("--hide 'nowhere': nothing matches", report("flat", "--hide", "nowhere", LEDGER).messages)
        self.assert_refused("nothing matches", "--strict", "--hide", "nowhere", LEDGER)

    def test_a_match_error_is_an_error(self):
        self.assert_refused("could not be matched", "--keep", "(*LIMIT_MATCH=9)(*NO_JIT)(a+)+b", stdin=b"aaaaaaaaaaaaaaaaacb 1\n")

    def test_wrong_usage(self):
        for arguments, message in ((["--metric", "speed"], "has time, alloc, entries"), (["--report", "pie"], "takes tree, inverted"),
                                   (["--keep", "a(b"], "parenthesis, at offset 3"), (["--keep", "cc:go"], "MODULE.NAME"),
                                   (["--limit", "-1"], "whole number"), (["--min", "200"], "percentage"), (["--frob"], "unknown"),
                                   (["--report", "callers"], "--function"), (["--subtree", "Main.main"], "no such row"),
                                   (["--report", "callees", "--function", "f"], "no function"), (["--census", "1"], "0 heap censuses"),
                                   (["--sort", "size"], "--sort takes"), (["--group", "age"], "module, file, callee, origin or package")):
            self.assert_refused(message, *arguments, LEDGER, status=2)

    def test_unreadable_input(self):
        self.assert_refused("No such file", self.folder / "missing")
        self.assert_refused("directory", self.folder)
        self.assert_refused("empty", self.write("empty", ""))
        self.assert_refused("not a profile", self.write("letter", "Dear reader,\n\nthis is prose.\n"))
        self.assert_refused("cannot be added", LEDGER, self.write("other", "a 1\n"))

    def test_a_reader_that_has_had_enough_ends_it_quietly(self):
        path = self.write("p", "".join(f"function_{i} 1\n" for i in range(50000)))
        for arguments in ([], ["--export", "-", "--to", "folded"]):
            with subprocess.Popen([PROFTUI, *arguments, path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
                process.stdout.readline()
                process.stdout.close()
                self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    def test_numbers_ignore_a_decimal_comma_locale(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE"], check=True)
        german = {**os.environ, "LOCPATH": str(self.folder), "LC_ALL": "de_DE"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=german), b",\n")
        self.assertEqual(report("flat", "--min", "0.5", stdin=b"a 1.25\n", env=german)["total"], 1.25)
        self.assertIn("100.0%", text(stdin=b"a 1.25\n", env=german))


class Comparisons(TestCase):
    def test_tick_intervals_are_converted(self):
        slow = self.write("slow", LEDGER.read_text().replace("@ 1000 us", "@ 2000 us"))
        result = report("flat", "--diff", LEDGER, slow)
        self.assertEqual((result["unit"], result["base_total"], result["total"]), ("nanoseconds", 354e6, 708e6))
        self.assertEqual(report("flat", LEDGER, slow)["total"], 1062e6)

    def test_totals_that_cover_different_things_get_a_warning(self):
        self.assertIn("cover different things", report("flat", "--diff", LEDGER, DATA / "ghc-json" / "quote-pj.prof").messages)

    def test_only_what_is_on_one_side_is_new_or_gone(self):
        old, new = self.write("old", "main 5\nmain;old 1\n"), self.write("new", "main;new 2\n")
        self.assertRegex(text("--diff", old, new), r"to 0 +main\n.* new +new\n.* gone +old\n")

    def test_a_heap_profile_against_an_eventlog_compares_the_heap(self):
        result = report("flat", "--diff", DATA / "ghc-heap" / "heap-hc.hp", DATA / "ghc-eventlog" / "heap-hc.eventlog")
        self.assertEqual((result["metric"], result["base_total"], result["total"]), ("live", 2217296, 2217296))

    def test_sorted_by_change_with_noise_marked(self):
        rows = report("flat", "--diff", LEDGER, DATA / "other" / "ledger-new.prof")["rows"]
        changes = [abs(row["self"] - row["base_self"]) for row in rows]
        self.assertEqual(changes, sorted(changes, reverse=True))
        self.assertEqual({row["name"]: row["noise"] for row in rows if row["name"] in ("Render.compress", "Parse.token")},
                         {"Render.compress": False, "Parse.token": True})


class HostileNames(TestCase):
    NAME = b"=cmd|\x1b[2J\t\xc2\x9b\xff\"<svg>"

    def test_no_output_carries_them_raw(self):
        path = self.write(os.fsdecode(self.NAME), b"main;" + self.NAME + b" 1\nb 1\nc 1\nno weight\n")
        outputs = [run("--format", form, "--report", view, path) for form in ("text", "tsv", "json") for view in ("flat", "info")]
        outputs += [run("--export", "-", "--to", form, path) for form in ("text", "svg", "folded", "speedscope")]
        for result in outputs:
            self.assertEqual(result.returncode, 0)
            self.assertNotRegex((result.stdout + result.stderr).decode("utf-8"), "[\x1b\x9b]")

    def test_a_cell_neither_splits_its_row_nor_starts_a_formula(self):
        cells = text("--format", "tsv", stdin=b"main;" + self.NAME + b" 1\n").splitlines()[1].split("\t")
        self.assertEqual((len(cells), cells[0][:2]), (5, "'="))

    def test_json_keeps_all_that_is_valid(self):
        rows = json.loads(text("--format", "json", stdin=b"main;" + self.NAME + b" 1\n"))["rows"]
        self.assertEqual(rows[0]["name"], self.NAME.decode(errors="replace"))


class Exports(TestCase):
    def test_the_format_follows_the_ending_or_the_input(self):
        for source, name, form in ((LEDGER, "out", "ghc-json"), (LEDGER, "out.folded", "folded"),
                                   (LEDGER, "o.speedscope.json", "speedscope"), (DATA / "folded" / "walk.folded", "out", "pprof")):
            self.assertEqual(text("--force", "--export", self.folder / name, source), "")
            self.assertEqual(report("info", self.folder / name)["format"], form)

    def test_text_tree(self):
        run("--subtree", "a > b", "--export", self.folder / "out.txt", stdin=b"a;b;c 3\na;b 1\na 5\n")
        self.assertEqual((self.folder / "out.txt").read_text().splitlines()[3:],
                         ["  100.0%          4   25.0%          1  b", "   75.0%          3   75.0%          3    c"])

    def test_an_input_is_never_written_over(self):
        path = self.write("in.prof", LEDGER.read_bytes())
        (self.folder / "link").symlink_to(path)
        self.assert_refused("is an input", "--export", self.folder / "link", path)
        self.assert_refused("is an input", "--export", path, "--diff", path, LEDGER)
        self.assertEqual(path.read_bytes(), LEDGER.read_bytes())

    def test_a_full_disk_leaves_the_old_file_and_nothing_else(self):
        old = self.write("out.json", "precious")
        result = run("--force", "--export", old, LEDGER,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"out.json: File too large", result.stderr)
        self.assertEqual((os.listdir(self.folder), old.read_text()), (["out.json"], "precious"))
        self.assert_refused("No space left", "--export", "/dev/full", LEDGER)

    def test_a_folder_that_cannot_be_written(self):
        self.assert_refused("No such file", "--export", self.folder / "missing" / "out.json", LEDGER)
