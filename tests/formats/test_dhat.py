"""The JSON of Valgrind's DHAT and of Rust's dhat crate."""
import json

from formats.test_recorded import lines
from support import DATA, TestCase, report

SAMPLE = DATA / "dhat" / "leak.json"


def encode(frames, mode="heap", **figures):
    """One program point, whose frames are given from the root."""
    return json.dumps({"dhatFileVersion": 2, "mode": mode, "ftbl": ["[root]", *frames],
                       "pps": [{"tb": 8, "tbk": 1, "fs": list(range(len(frames), 0, -1)), **figures}]}).encode()


def totals(*args, stdin=b""):
    return {metric["name"]: metric["total"] for metric in report("info", "--strict", *args, stdin=stdin)["metrics"]}


class Dhat(TestCase):
    def test_real_profile(self):
        """The totals are those that Valgrind printed."""
        self.assertEqual(totals(SAMPLE),
                         {"alloc": 3200, "blocks": 6, "peak": 2000, "leaked": 1000, "read": 0, "written": 1200})
        self.assertEqual(report("tree", SAMPLE).costs(),
                         {"main": (0, 3200), "main > keep": (0, 2000), "main > keep > malloc": (2000, 2000),
                          "main > scratch": (0, 1200), "main > scratch > malloc": (1200, 1200)})
        leaked = lines("--metric", "leaked", SAMPLE)
        self.assertEqual((leaked["main leak.c:9"], leaked.get("main leak.c:10")), ((0, 1000), None))

    def test_frames(self):
        frames = {"0x1: ???": ("0x1", "", ""),
                  "0x2: ??? (in /lib/a (1).so)": ("0x2", "a (1).so", ""),
                  "0x3: start@@GLIBC_2.34 (start.c:5)": ("start", "", "start.c"),
                  "0x4: f(int (*)(char))": ("f(int (*)(char))", "", ""),
                  "0x5: g(int) const (b.cpp:7)": ("g(int) const", "", "b.cpp"),
                  "0x6: <T as Into<U>>::into (src/mod.rs:12:9)": ("<T as Into<U>>::into", "", "src/mod.rs"),
                  "0x7: h (???:0:0)": ("h", "", "")}
        rows = report("tree", stdin=encode(frames))["rows"]
        self.assertEqual([(row["name"], row["module"], row.get("location", "")) for row in rows], [*frames.values()])

    def test_modes_that_have_no_heap(self):
        self.assertEqual(totals(stdin=encode(["f"], "copy")), {"copied": 8, "copies": 1})
        self.assertEqual(totals(stdin=encode(["f"], "rust-ad-hoc")), {"units": 8, "events": 1})

    def test_a_cut_keeps_the_figures(self):
        text = SAMPLE.read_bytes()
        flat = report("flat", stdin=text[:text.index(b"keep")])
        self.assertEqual((flat["total"], flat["exact"]), (3200, False))
        self.assertRegex(flat.messages, "(?s)cut off.*gave only a number")
        self.assert_refused("cut off before the first", stdin=text[:text.index(b'"fs"')])
