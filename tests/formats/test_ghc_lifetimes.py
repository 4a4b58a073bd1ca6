"""Closure lifetime reports (.life)."""
from support import DATA, TestCase, report

SAMPLE = (DATA / "ghc-lifetimes" / "synthetic.life").read_bytes()
WIDE = b"""\tClosure Lifetime Profile  (today)

\t   app

\ttotal closures alloced: 123456790
\ttotal closures updated: 0
\ttotal bytes alloced:    4000

  age (allocation)       liftime      age when updated
     bytes  %total  %closures   No    %updates    No
      2000  50.000   100.00123456789     -nan        0
     older             0.00        1      NaN        0

Raw Data:   lifetime   update
      1000 123456780         0
      2000         9         0
"""


def rows(lifetimes):
    return [(row["age"], row["died"], row["updated"]) for row in lifetimes["rows"]]


def read(data):
    return report("lifetimes", "--limit", 0, stdin=data)


class Lifetimes(TestCase):
    def assert_adds_up(self, lifetimes):
        self.assertEqual([sum(row[key] for row in lifetimes["rows"]) for key in ("died", "updated")],
                         [1478691, 327765])

    def test_raw_rows_and_older_make_the_totals(self):
        lifetimes = read(SAMPLE)
        self.assertEqual([lifetimes[key] for key in ("allocated", "updated", "bytes")],
                         [1478691, 327765, 19200000])
        self.assertEqual(rows(lifetimes)[::100], [(1000, 900008, 200009), (None, 5210, 340)])
        self.assert_adds_up(lifetimes)
        self.assertEqual(lifetimes.messages, "")

    def test_resaved(self):
        for data in [SAMPLE.replace(b"\n", b"\r\n"), SAMPLE.expandtabs(), SAMPLE.rstrip(),
                     b"$ cat app.life\n" + SAMPLE]:
            lifetimes = read(data)
            self.assertEqual((lifetimes, lifetimes.messages), (read(SAMPLE), ""))

    def test_fused_columns_and_no_updates(self):
        self.assertEqual(read(WIDE).messages, "")
        self.assertEqual(rows(read(WIDE.split(b"Raw")[0])), [(2000, 123456789, 0), (None, 1, 0)])

    def test_cut_raw_data_gives_the_groups(self):
        lifetimes = read(SAMPLE[:-200])
        self.assertEqual(len(lifetimes["rows"]), 11)
        self.assert_adds_up(lifetimes)
        self.assertIn("cut off", lifetimes.messages)

    def test_cut_groups(self):
        lifetimes = read(SAMPLE[:SAMPLE.index(b"9332") + 2])
        self.assertEqual(rows(lifetimes), [(10000, 1394987, 310010)])
        self.assertRegex(lifetimes.messages, "add up to 1394987 .* states 1478691")

    def test_refusals(self):
        self.assert_refused("first row", "--report", "lifetimes", stdin=SAMPLE.split(b"  age")[0])
        self.assert_refused("overflow", "--report", "lifetimes",
                            stdin=WIDE.replace(b"123456780", b"%d" % (2**63 - 1)))
