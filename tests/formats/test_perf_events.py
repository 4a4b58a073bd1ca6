"""Which events of two files are added up or compared, and which are not."""
from support import TestCase, report, run


class Pairing(TestCase):
    def recording(self, name, **periods):
        return self.write(name, "".join(f"app 1 1.000001: {period} {event}: \n\t1 f+0x1 (/a)\n\n"
                                        for event, period in periods.items()))

    def test_one_event_under_two_names(self):
        for one, other in (("cpu-clock", "cpu-clock:ppp"), ("cycles:Pu", "cpu/cycles/u"),
                           ("cycles/freq=999/", "cpu-cycles:H"),
                           ("cpu_core/cycles:P/", "cpu_core/cycles,period=9/pp")):
            with self.subTest(other):
                a, b = self.recording("a", **{one: 3}), self.recording("b", **{other: 40})
                added = run("--report", "flat", a, b)
                self.assertEqual(added.stderr, b"")
                self.assertEqual(report("flat", a, b)["total"], 43)
                compared = report("flat", a, "--diff", b)
                self.assertEqual((compared["total"], compared["base_total"]), (3, 40))

    def test_a_different_scope_is_pointed_out(self):
        a, b = self.recording("a", **{"cycles:u": 3}), self.recording("b", cycles=40)
        self.assertEqual(report("flat", a, b)["total"], 43)
        for arguments in ((a, b), (a, "--diff", b)):
            self.assertIn(b"'cycles:u', which covers user code only",
                          run("--report", "flat", *arguments).stderr)

    def test_scopes_pair_with_their_like(self):
        a = self.recording("a", **{"cycles:u": 1, "cycles:k": 20})
        b = self.recording("b", **{"cycles:kp": 300, "cycles:up": 4000})
        self.assertEqual(report("flat", "--metric", "cycles:k", a, b)["total"], 320)

    def test_different_events_are_refused(self):
        for one, other in (({"cycles": 1}, {"cpu-clock": 1}),
                           ({"sched:sched_switch": 1}, {"sched:sched_wakeup": 1}),
                           ({"cycles": 1}, {"cycles:u": 1, "cycles:k": 1})):
            result = run("--report", "flat", self.recording("a", **one), self.recording("b", **other))
            self.assertEqual(result.returncode, 1)
            self.assertIn(b"measure different things", result.stderr)

    def test_a_sum_has_no_metric_that_covers_only_some_files(self):
        a, b = self.recording("a", cycles=3, faults=5), self.recording("b", cycles=40)
        self.assertIn(b"the sum has no 'faults'", run("--report", "flat", a, b).stderr)
        self.assertEqual(report("flat", a, b)["total"], 43)
        self.assertNotEqual(run("--report", "flat", "--metric", "faults", a, b).returncode, 0)
