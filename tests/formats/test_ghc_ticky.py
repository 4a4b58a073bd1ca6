"""GHC's ticky reports."""
from support import DATA, TestCase, report

SAMPLES = DATA / "ghc-ticky"
HEADING = "    Entries       Alloc     Alloc'd  Non-void Arguments      STG Name\n" + "-" * 80 + "\n"


def table(*rows):
    """Each row is (entries, bytes, kinds of the arguments, name), in the widths of GHC 9.4."""
    return (HEADING + "".join(f"{entries:11}{alloc:12}{0:12} {len(kinds):3} {kinds:60} {name}\n"
                              for entries, alloc, kinds, name in rows)).encode()


def rows_of(data, *args):
    return sorted((row["name"], row["module"], row["location"], row["self"])
                  for row in report("flat", "--strict", *args, stdin=data)["rows"])


class Reports(TestCase):
    def test_both_layouts(self):
        old = report("flat", "--strict", SAMPLES / "ticky.ticky")
        self.assertEqual((old["metric"], old.row("Work.$winsert")["self"]), ("alloc", 27702688))
        totals = [report("flat", "--metric", metric, SAMPLES / "server.ticky")["total"]
                  for metric in ("alloc", "entries")]
        self.assertEqual(totals, [1093200336, 704781806])

    def test_names(self):
        data = table((1, 1, "iM", "Data.Map.!.{v r1} (fun)"), (1, 2, "", ":Main.main{v 01D} (fun)"),
                     (1, 3, "i", "go{v s2} (Data.Map) (fun,se) in r1"), (1, 4, "", "sat_s3{v} (Data.Map) (thk) in s2"),
                     (1, 5, "L", "main:Old.f{v r1}"), (1, 6, "", "x{v s2} (main:Old) in r1"))
        self.assertEqual(rows_of(data), [
            (":Main.main", ":Main", "<function>", 2), ("Data.Map.!.", "Data.Map", "<function>", 1),
            ("Data.Map.go", "Data.Map", "<function in !.>", 3), ("Data.Map.sat_s3", "Data.Map", "<thunk in !.>", 4),
            ("Old.f", "Old", "<function>", 5), ("Old.x", "Old", "<function in f>", 6)])

    def test_namesakes_keep_their_own_rows(self):
        data = table((1, 8, "i", "go{v s1} (M) (fun) in r9"), (1, 16, "i", "go{v s2} (M) (fun) in r9"))
        self.assertEqual(sorted(row[3] for row in rows_of(data)), [8, 16])

    def test_numbers_that_touch(self):
        for entries, alloc in [(5, 10 ** 11), (10 ** 10, 10 ** 11), (10 ** 12, 7), (5, 10 ** 13)]:
            data = table((entries, alloc, "", "M.f{v r1} (fun)"))
            self.assertEqual([rows_of(data, "--metric", name)[0][3] for name in ("entries", "alloc")],
                             [entries, alloc])

    def test_a_comparison_does_not_go_by_uniques(self):
        old = self.write("old", table((1, 8, "i", "M.f{v r1} (fun)"), (1, 16, "i", "go{v s2} (M) (fun) in r1")))
        new = table((1, 8, "i", "M.f{v r7} (fun)"), (1, 48, "i", "go{v s9} (M) (fun) in r7"))
        row = report("flat", "--diff", old, stdin=new).row("M.go")
        self.assertEqual((row["base_self"], row["self"]), (16, 48))

    def test_cut_off(self):
        whole = (SAMPLES / "ticky.ticky").read_bytes()
        flat = report("flat", stdin=whole[:whole.index(b"primes2")])
        self.assertEqual((flat["total"], flat["exact"]), (3840000, False))
        self.assertIn("cut off", flat.messages)

    def test_no_counters_names_the_flag(self):
        self.assert_refused("-ticky", "--report", "flat", stdin=table())
