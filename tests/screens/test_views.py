"""Each view, as a whole screen, and the keys that move about in it."""
from screens.tmux import ScreenTest
from support import DATA, ROOT

LEDGER = DATA / "ghc-text" / "ledger.prof"


class Outlines(ScreenTest):
    def test_views_keep_the_selection(self):
        self.start(LEDGER)
        self.assert_screen("tree")
        self.press("2", "l")
        self.assert_screen("inverted")
        self.press("j", "3")
        self.assert_screen("flat")
        self.press("4")
        self.assert_screen("flame")

    def test_wide_unicode_screen(self):
        self.start(self.copy(LEDGER), size=(160, 20), LC_ALL="C.UTF-8")
        self.press("i")
        self.assert_screen("wide")

    def test_a_function_with_no_self_cost_survives_the_inverted_view(self):
        self.start(self.write("p", "main;work 5\nidle 0\n"))
        self.press("G", "3")
        self.wait_for_cursor("idle")
        self.press("1", "2", "3")
        self.wait_for(r"\[3 Flat\](.|\n)*^>.*idle")

    def test_it_opens_on_the_hottest_code_however_deep(self):
        self.start(ROOT / "examples" / "pandoc.prof.gz")
        self.assert_screen("pandoc")

    def test_the_runtime_does_not_attract_the_hot_path(self):
        self.start(DATA / "other" / "sleep-pj.prof")
        self.assertRegex(self.wait_for_cursor(" fib "), "85.5 .*SYSTEM")

    def test_moving(self):
        self.start(LEDGER)
        for keys, row in ((["g"], "MAIN"), (["l"], "main"), (["Right"], "document"), (["J"], "validate"),
                          (["h"], r"\+ validate"), (["l"], "- validate"), (["l"], "11.6 .*lookup"), (["h"], "- validate"),
                          (["Left"], r"\+ validate"), (["K"], "document"), (["C"], r"\+ MAIN"),
                          (["*", "End"], "CAF +GHC.IO.Handle.FD"), (["Home", "H"], " 8.2 .*lookup")):
            self.press(*keys)
            self.wait_for_cursor(row)

    def test_metrics_shares_and_sorting(self):
        self.start(LEDGER)
        self.press("3", "a", "g")
        self.wait_for_cursor(r"19.0 .* 28.8 +17.7k  lookup")
        self.press("%", "%", "%")
        self.wait_for_cursor(r"1.25 MB .* 102 ms")
        self.press("e", "g")
        self.wait_for(r"vEntries(.|\n)*^> +17.7k")
        self.press("t", "s", "g")
        self.wait_for(r"vTotal(.|\n)*^>.*MAIN")
        self.press("s", "s", "s", "I", "g")
        self.wait_for(r"Cost centrev(.|\n)*^>.*validate")
        self.press("1", "%", "%", "%", "g", "l", "l")
        self.wait_for(r"% of parent$(.|\n)*^> +47.2 .*document")

    def test_small_rows_fold_into_one(self):
        self.start("--min", "5", self.write("p", "main;big 94\nmain;a 3\nmain;b 2\nmain;c 1\n"))
        self.press("j")
        self.wait_for_cursor(r"6.0 .*\(3 more under 5%\)")
        self.press("l", "G")
        self.wait_for_cursor(r"1.0 .* c$")

    def test_deep_stacks_stay_readable(self):
        self.start("--all-frames", self.write("p", ";".join(f"frame_number_{i}" for i in range(700)) + " 1\n"))
        self.wait_for_cursor("frame_number_699$")
        self.press(*["k"] * 40)
        self.wait_for_cursor("frame_number_659$")

    def test_long_native_names_are_folded(self):
        name = "void app::detail::Table<std::pair<int, long>, std::less<int> >::insert(std::pair<int, long> const&)"
        self.start(self.write("p", f"main;{name} 1\n"))
        self.wait_for_cursor(r"Table<\.>::insert\(\.\)$")

    def test_a_shortened_name_keeps_the_function(self):
        name = "std::enable_if<true, bool>::type ops::Equals<std::string const>::operator()<std::iterator<char*, ops::V> >(int, long)"
        self.start(self.write("p", f"main;{name} 1\n"))
        self.wait_for_cursor(r" ops::Equals<\.>::operator\(\)<\.>\(\.\)$")

    def test_flame_keys_keep_their_directions(self):
        self.start(LEDGER)
        self.press("4", "g", "Down", "Down")
        self.wait_for("^ Parse.document")
        self.press("Right")
        self.wait_for("^ Check.validate")
        self.press("Enter")
        self.wait_for(r"zoom: .*Check.validate\n.*\n>validate")

    def test_help_lists_keys_and_a_glossary(self):
        self.start(LEDGER)
        self.press("?")
        self.assert_screen("help")
        self.press("G")
        self.wait_for("It can be 0")
        self.press("q")
        self.assert_screen("tree")


class OwnViews(ScreenTest):
    def test_heap_shows_what_grew(self):
        self.start(DATA / "ghc-heap" / "heap-hc.hp")
        self.assert_screen("heap")
        self.press("[", "[", "b", "]", "]")
        self.assert_screen("heap-growth")
        self.press("Enter")
        self.wait_for(r"\[1 Tree\].*against(.|\n)*^>.* new .* primes")

    def test_enter_goes_to_the_stack_of_the_band(self):
        self.start(self.write("p", 'JOB "p +RTS -hc"\nDATE "d"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'
                                   "BEGIN_SAMPLE 1\n(1)go/a\t900\n(2)go/b\t100\nEND_SAMPLE 1\n"))
        self.press("j", "Enter")
        self.wait_for_cursor("10.0 .* go$")

    def test_an_eventlog_has_time_and_heap(self):
        self.start(DATA / "ghc-eventlog" / "heap-hc.eventlog")
        self.wait_for(r"322 ms\n\[1 Tree\].*5 Heap")
        self.press("5", "3")
        self.wait_for(r"2.22 MB live\n.*\[3 Flat\]")
        self.press("t")
        self.wait_for("322 ms")

    def test_lifetimes(self):
        self.start(DATA / "ghc-lifetimes" / "synthetic.life")
        self.assert_screen("lifetimes")
        self.press(*"1/xcfmyrpw=%LUD[bvi4", "Enter", "q", "G")
        self.wait_for_cursor("older .* 100.0")

    def test_hot_list_and_its_cutoff(self):
        self.start(self.copy("llvm-text/inline.proftext"))
        self.press("5", "i")
        self.assert_screen("hot")
        self.press("q", *"[" * 6)
        self.wait_for(r"^ 1 out of 7 functions(.|\n)*cutoff 50%")

    def test_a_call_graph_opens_flat_and_marks_estimates(self):
        self.start(DATA / "gprof-text" / "calls.txt")
        self.assert_screen("gprof")
        self.press("1", "i")
        self.wait_for(r"~Total +~Self(.|\n)*why ~")
