"""Callgrind's format, as callgrind, cachegrind, Xdebug and converters write it."""
import random

from support import DATA, TestCase, report

LEVELS = (DATA / "callgrind" / "levels.out").read_text()
XDEBUG = (DATA / "callgrind" / "xdebug.out").read_text()


def view(text, *args, name="flat"):
    return report(name, "--limit", 0, "--min", 0, *args, stdin=text.encode())


def metrics(text):
    return [(metric["name"], metric["unit"]) for metric in view(text, name="info")["metrics"]]


class CallgrindTest(TestCase):
    costs = {"main": (10, 210), "walk": (100, 200), "strlen": (100, 100)}

    def test_levels_of_recursion_merge(self):
        profile = view(LEVELS, "--strict")
        self.assertEqual((profile["total"], profile.costs()), (210, self.costs))
        self.assertEqual([profile.row("walk")[key] for key in ("calls", "recursive_calls", "location")],
                         [7, 6, "walk.c"])
        self.assertEqual(profile.row("strlen")["module"], "libc.so.6")
        self.assertEqual(view(LEVELS, "--metric", "Dr").costs()["walk"], (10, 30))
        self.assertEqual(view(LEVELS, "--function", "walk", name="callers").costs(),
                         {"main": (0, 200), "walk": (0, 160)})

    def test_calls_to_itself_are_not_counted_again(self):
        self.assertEqual(view(LEVELS.replace("walk'2", "walk")).costs(), self.costs)

    def test_saved_forms(self):
        for form in (LEVELS.replace("\n", "\r\n"), "\ufeff" + LEVELS, LEVELS.rstrip(),
                     LEVELS.replace("\n", " \n\n"), "12:00 $ cat out\n" + LEVELS,
                     LEVELS.replace(" 10 1", "\t0xa\t1")):
            self.assertEqual(view(form, "--strict").costs(), self.costs)

    def test_parts_add_up_in_any_order_of_events(self):
        more = "part: 2\npositions: line\nevents: Dr Ir\nob=(1)\nfl=(1)\nfn=(1) main\n3 2 50\ntotals: 2 50\n"
        self.assertEqual(view(LEVELS + more, "--strict").costs()["main"], (60, 260))
        self.assert_refused("other events", stdin=(LEVELS + "events: Bc\n").encode())

    def test_a_callee_is_in_the_inlined_file_unless_told_otherwise(self):
        text = "events: Ir\nfl=a.c\nfn=f\nfi=b.h\ncfn=g\ncalls=1 1\n1 5\nfl=b.h\nfn=g\n1 5\nfl=c.c\nfn=g\n1 2\n"
        self.assertEqual({row["location"]: row["calls"] for row in view(text)["rows"] if row["name"] == "g"},
                         {"b.h": 1, "c.c": 0})

    def test_names_that_imitate_the_syntax(self):
        names = ["(below main)", "<method 'read' of 'file'>", "drop<&'a T>", "operator=(int)"]
        text = "events: Ir\n" + "".join(f"fn={name}\n1 1\n" for name in names)
        self.assertEqual(set(view(text).costs()), set(names))

    def test_calls_are_a_metric_only_where_they_are_counted(self):
        self.assertEqual(metrics(LEVELS), [("Ir", "count"), ("Dr", "count"), ("calls", "count")])
        self.assertEqual(metrics((DATA / "callgrind" / "from-pprof.out").read_text()),
                         [("cpu(ms)", "milliseconds")])

    def test_cachegrind(self):
        text = "cmd: ./app\nevents: Ir Dr\nfl=a.c\nfn=f\n3 5 .\n4 6 1\nsummary: 11 1\n"
        self.assertEqual(view(text, "--strict").costs(), {"f": (11, 11)})
        self.assertIn("cut off", view(text[:text.index("summary")]).messages)

    def test_a_cut_file_loses_its_last_number_and_says_how_much(self):
        profile = view(LEVELS[:LEVELS.index("0x9000 0 100 20") + 11])
        self.assertEqual((profile["total"], profile.costs()["main"]), (110, (10, 110)))
        self.assertIn("cut off: 48.1% of the Ir", profile.messages)

    def test_damage(self):
        for old, new, message, total in (("5 60 6", "5 6x0 6", "skipped 1 damaged line", 150),
                                         ("5 60 6", "5 61 6", "add up to 211 Ir.* is 210", 211),
                                         ("calls=1 0x1200", "calls=? 0x1200", "damaged line", 210),
                                         ("fn=(1) main", "fn=(9)", "1 name whose definition", 210)):
            profile = view(LEVELS.replace(old, new))
            self.assertRegex(profile.messages, message)
            self.assertEqual(profile["total"], total)

    def test_a_run_of_costs_reads_as_its_lines_do_one_by_one(self):
        rng = random.Random(1)
        costs = ["", " 7", " 0 0", " 300 5", " 0x10", " . 2", " 1 2 3", " 4x", " " + "0" * 20 + "9"]
        for positions in ("line", "instr line"):
            text = f"creator: callgrind-3.19\npositions: {positions}\nevents: Ir Dr\nob=app\nfl=a.c\n"
            for number in range(400):
                if number % 40 == 0:
                    text += f"fn=f{number % 3}\n"
                place = " ".join(rng.choice(["*", "+2", "-1", "0", "50", "0x30"]) for _ in positions.split())
                text += place + rng.choice(costs) + "\n"

            for name, metric in (("flat", "Ir"), ("lines", "Ir"), ("lines", "Dr")):
                run, single = (view(form, "--metric", metric, name=name) for form in (text, text.replace("\n", " \n")))
                self.assertTrue(run["rows"])
                self.assertEqual((run["rows"], run.messages), (single["rows"], single.messages))

    def test_a_cut_in_the_header_or_before_the_cost_of_a_call(self):
        for text in ("creator: callgrind-3.19\npositions: line\nevents: Ir\n",
                     "events: Ir\nfn=f\n1 5\ncfn=g\ncalls=1 1\n"):
            self.assertIn("cut off", view(text).messages)

    def test_large_costs(self):
        line = f"1 {2**62 + 1}\n"
        self.assertEqual(view("events: Ir\nfn=f\n" + line)["total"], 2**62 + 1)
        self.assert_refused("overflow", stdin=("events: Ir\nfn=f\n" + 2 * line).encode())


class FromPprofTest(TestCase):
    LIBRARIES = (DATA / "callgrind" / "pprof-libs.out").read_text()

    def test_calls_into_another_object(self):
        head, *blocks = self.LIBRARIES.split("\n\n")
        callee_last = "\n\n".join([head, "ob=/srv/app\nfl=app.c\nfn=main\n0x10 5 100\ncfl=lib.c\ncfn=deflate\n"
                                   "calls=0 0x4010 20\n* * 700", blocks[0]])
        self.assertEqual(view(self.LIBRARIES, "--strict", name="tree").costs(), {
            "main": (100, 1000), "main > serve": (200, 900), "main > serve > deflate": (700, 700)})
        self.assertEqual(view(callee_last, "--strict", name="tree").costs(),
                         {"main": (100, 800), "main > deflate": (700, 700)})

    def test_namesakes_in_two_objects_are_told_apart_by_address(self):
        text = ("positions: instr line\nevents: cpu(ms)\nob=a.so\nfl=u.c\nfn=f\n0x100 1 7\nob=b.so\nfl=u.c\nfn=f\n"
                "0x200 1 3\nob=app\nfl=m.c\nfn=main\n0x900 1 0\ncfl=u.c\ncfn=f [1/2]\ncalls=0 -256 1\n* * 7\n"
                "cfl=u.c\ncfn=f [2/2]\ncalls=0 * 1\n* * 3\n")
        rows = view(text, "--strict", name="tree")["rows"]
        self.assertEqual([(row["depth"], row["module"], row["total"]) for row in rows],
                         [(0, "app", 10), (1, "a.so", 7), (1, "b.so", 3)])

    def test_a_cut_shows_in_the_callees_that_are_missing(self):
        text = "events: Ir\nfn=main\n1 1\ncfn=f\ncalls=1 1\n1 5\n"
        self.assertIn("cut off: it lacks the costs of 1 called function", view(text).messages)


class XdebugTest(TestCase):
    def test_memory_is_as_the_file_states_it(self):
        path = DATA / "callgrind" / "xdebug3-memory.out"
        costs = view(path.read_text(), "--strict", "--metric", "Memory_(bytes)").costs()
        self.assertEqual([costs[name] for name in ("{main}", "work", "make", "php::range", "(freed)")],
                         [(0, 968), (0, 0), (0, 21013280), (21013280, 21013280), (-21013280, -21013280)])
        growth = view(path.read_text(), "--metric", "Memory_(bytes)", "--drop", r"^\(freed\)$")
        self.assertEqual(growth["total"], 21014248)

    def test_the_tree_is_exact(self):
        old = XDEBUG.replace("cfl=(1)\n", "").replace("cfl=(2)\n", "")
        for text in XDEBUG, old:
            tree = view(text, "--strict", name="tree")
            self.assertTrue(tree["exact"])
            self.assertEqual(tree.costs(), {
                "{main}": (70, 200), "{main} > cheap": (10, 15), "{main} > cheap > php::strlen": (5, 5),
                "{main} > costly": (20, 115), "{main} > costly > php::strlen": (95, 95)})
        self.assertEqual(metrics(XDEBUG),
                         [("Time_(10ns)", "ticks"), ("Memory_(bytes)", "bytes"), ("calls", "count")])

    def test_blocks_that_are_not_single_calls_make_a_graph(self):
        tree = view(XDEBUG.replace("calls=1", "calls=2"), name="tree")
        self.assertEqual((tree["exact"], tree["total"]), (False, 200))

    def test_a_cut_among_the_calls_of_main(self):
        self.assertIn("1 of the calls that {main} made", view(XDEBUG[:XDEBUG.rindex("cfl=")]).messages)

    def test_a_script_that_was_killed(self):
        tree = view(XDEBUG[:XDEBUG.index("fn=(4)")], name="tree")
        self.assertIn("before the script did", tree.messages)
        self.assertEqual(tree.costs()["costly"], (20, 115))
