"""LLVM sample profiles and the hot list, on files whose figures are worked out by hand."""
import struct
import zlib

from support import DATA, TestCase, report, run

TEXT, BINARY = DATA / "llvm-text", DATA / "llvm-binary"
INLINE = (TEXT / "inline.proftext").read_bytes()
UNKNOWN = 2**64 - 1


def hot(*args, text=""):
    return report("hot", *args, stdin=text.encode() if isinstance(text, str) else text)


def figures(hot_list):
    return [(row["name"], row["total"], row["max"], row["entry"]) for row in hot_list["rows"]]


def summary(hot_list):
    return [hot_list[key] for key in ("hot", "functions", "threshold", "hot_total", "total")]


def varints(*numbers):
    out = bytearray()
    for number in numbers:
        while number > 127:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return bytes(out)


def plain_binary(stated, names, records):
    table = varints(len(names)) + b"".join(name + b"\0" for name in names)
    return bytes.fromhex("ffe5d0b1f4c994a85367") + varints(*stated) + table + varints(*records)


def extended_binary(*sections):
    """Each section is (type, flags, contents)."""
    table, data = struct.pack("<Q", len(sections)), b""
    for kind, flags, contents in sections:
        table += struct.pack("<4Q", kind, flags, 18 + 32 * len(sections) + len(data), len(contents))
        data += contents
    return bytes.fromhex("84e4d0b1f4c994a85367") + table + data


class HotList(TestCase):
    def test_every_encoding_gives_the_same_list(self):
        for path in [TEXT / "inline.proftext", *BINARY.glob("inline.[be]*")]:
            with self.subTest(path.name):
                found = hot("--strict", path)
                self.assertEqual(summary(found), [4, 7, 400, 74150, 74453])
                self.assertEqual(figures(found), [
                    ("eval(Node*)", 48200, 20000, 5200), ("main", 16370, 4000, 10),
                    ("hash(char const*)", 6100, 3200, 2900), ("parse(char const*)", 3480, 3000, 480)])
                self.assertEqual(found["rows"][0]["symbol"], "_Z4evalP4Node")
                self.assertNotIn("symbol", found["rows"][1])

    def test_hashed_names_are_decimal(self):
        self.assertEqual(hot(BINARY / "inline.md5.prof").row("15822663052811949562")["total"], 16370)

    def test_text_and_tsv(self):
        self.assertEqual(run("--report", "hot", "--limit", "1", stdin=INLINE).stdout.decode(), (
            "stdin   LLVM samples\n"
            "4 out of 7 functions with profile (57.14%) are considered hot functions "
            "(max sample >= 400).\n"
            "74150 out of 74453 profile counts (99.59%) are from hot functions.\n\n"
            "  Total sample    Share    Max sample  Entry sample  Function\n"
            "         48200   64.74%         20000          5200  eval(Node*)\n"))
        self.assertEqual(run("--report", "hot", "--format", "tsv", stdin=b"=a:9:1\n 1: 9\n").stdout,
                         b"name\ttotal\tmax\tentry\n'=a\t9\t9\t9\n")

    def test_entry_sample(self):
        found = hot("--cutoff", "0", TEXT / "entry-rules.proftext")
        self.assertEqual({row["name"]: row["entry"] for row in found["rows"]}, {
            "unsorted_lines": 1000, "inlined_first": 5000, "same_location": 3000,
            "first_is_zero": 1, "no_body": 1, "total_too_small": 4000,
            "tie_a": 5000, "tie_b": 5000, "tie_c": 5000})

    def test_cutoff(self):
        text = "a:70:0\n 1: 70\nb:20:0\n 1: 20\nc:10:0\n 1: 9\n 2: 1\n"
        for cutoff, count, threshold in [("0", 3, 0), ("70", 1, 70), ("70.9", 1, 70), ("71", 2, 20),
                                         ("99", 3, 9), ("100", 3, 1)]:
            found = hot("--cutoff", cutoff, text=text)
            self.assertEqual((found["hot"], found["threshold"]), (count, threshold), cutoff)

    def test_order_limit_and_min(self):
        text = "d:9:0\n 1: 1\n 2: 8\nb:9:0\n 1: 4\n 2: 5\nc:20:0\n 1: 2\na:7:0\n 1: 7\n"
        for args, names in [((), "cbda"), (("--reverse",), "adbc"), (("--sort", "max"), "dabc"),
                            (("--sort", "entry"), "abcd"), (("--sort", "name", "--reverse"), "dcba"),
                            (("--limit", "2"), "cb"), (("--min", "20"), "cbd")]:
            found = hot("--cutoff", "100", *args, text=text)
            self.assertEqual("".join(row["name"] for row in found["rows"]), names, args)
            self.assertEqual(found["hot"], 4)
        self.assert_refused("name, total, max or entry", "--report", "hot", "--sort", "self",
                            stdin=INLINE, status=2)

    def test_contexts(self):
        for path in [TEXT / "context.proftext", *BINARY.glob("context.*")]:
            found = hot("--strict", path)
            self.assertEqual(summary(found), [5, 7, 400, 41615, 41835])
            self.assertEqual(figures(found)[:2], [("main:3 @ foo:2 @ leaf", 30000, 20000, 1100),
                                                  ("main:4.1 @ bar:5 @ leaf", 9000, 6000, 3000)])

    def test_a_context_is_demangled_frame_by_frame(self):
        row = hot(text="[_Z1fv:2.1 @ _Z1gi]:5:1\n 1: 5\n")["rows"][0]
        self.assertEqual((row["name"], row["symbol"]), ("f():2.1 @ g(int)", "_Z1fv:2.1 @ _Z1gi"))

    def test_the_unknown_count_stays_unsigned(self):
        found = hot(text=f"f:30:0\n 1: 13\n 2: {UNKNOWN}\n 2: 5\n")
        self.assertEqual((found["threshold"], figures(found)), (UNKNOWN, [("f", 30, UNKNOWN, 13)]))

    def test_duplicated_inlinees_do_not_count_towards_the_threshold(self):
        text = "f:1010:0\n 1: 10\n 2: g:1000\n  1: 1000\n  !Attributes: {}\n"
        self.assertEqual([hot(text=text.format(bits))["threshold"] for bits in (2, 6)], [1000, 10])
        # 72% of the 14,750 samples that count needs the line of 4,210; of all 19,750 it would not.
        for path in TEXT / "probes.proftext", BINARY / "probes.ext.prof":
            self.assertEqual(hot("--strict", "--cutoff", "72", path)["threshold"], 4210)

    def test_a_stored_threshold_holds_for_its_own_cutoff_and_file(self):
        path = self.write("f", plain_binary([9, 9, 0, 1, 1, 1, 990000, 7, 1], [b"f"],
                                            [0, 0, 9, 1, 1, 0, 9, 0, 0]))
        self.assertEqual(hot(path)["threshold"], 7)
        self.assertEqual(hot("--cutoff", "98", path)["threshold"], 9)
        self.assertEqual(hot(path, path)["threshold"], 18)

    def test_files_add_up_line_by_line(self):
        found = hot(TEXT / "inline.proftext", BINARY / "inline.extz.prof")
        self.assertEqual(summary(found), [4, 7, 800, 148300, 148906])
        self.assertEqual(figures(found)[0], ("eval(Node*)", 96400, 40000, 10400))
        self.assertIn("MD5", report("flat", "--diff", TEXT / "inline.proftext", BINARY / "inline.md5.prof").messages)
        self.assert_refused("MD5", "--report", "hot", TEXT / "inline.proftext", BINARY / "inline.md5.prof")
        self.assert_refused("only one of them is a context", "--report", "hot",
                            TEXT / "inline.proftext", TEXT / "context.proftext")


class Tree(TestCase):
    def test_inlined_calls_are_children_and_targets_are_not(self):
        text = b"f:100:1\n 1: 10 t:9\n 2: g:60\n  1: h:20\n   1: 20\n 3: g:30\n  1: 30\ng:5:1\n 1: 5\n"
        tree = report("tree", stdin=text)
        self.assertEqual((tree["metric"], tree["total"]), ("samples", 105))
        self.assertEqual(tree.costs(), {"f": (10, 100), "f > g": (70, 90), "f > g > h": (20, 20),
                                        "g": (5, 5)})

    def test_contexts_are_stacks(self):
        costs = report("tree", TEXT / "context.proftext").costs()
        self.assertEqual(costs["main"], (130, 40845))
        self.assertEqual(costs["main > foo > leaf"], (30000, 30000))
        self.assertEqual(costs["worker > dispatch"], (0, 900))

    def test_an_inlinee_above_its_parent_is_warned_of(self):
        text = b"f:30:0\n 1: g:70\n  1: 70\n"
        tree = report("tree", stdin=text)
        self.assertEqual(tree.costs(), {"f": (0, 70), "f > g": (70, 70)})
        self.assertRegex(tree.messages, "first in f, so the tree has 40 samples more")
        self.assertEqual(hot(text=text)["total"], 30)

    def test_overflow_is_an_error(self):
        for text in f"f:{UNKNOWN}:0\n 1: 1\n", f"f:{2**62}:0\n 1: 1\ng:{2**62}:0\n 1: 1\n":
            self.assert_refused("overflow", "--report", "hot", stdin=text.encode())

    def test_deep_inlining(self):
        depth = 200000
        path = self.write("deep", plain_binary(
            [0] * 6, [b"f"], [0, 0] + [5, 0, 1, 1, 0, 0] * depth + [5, 1, 1, 0, 5, 0, 0]))
        self.assertEqual(figures(hot(path, path)), [("f", 10, 10, 10)])


class TextForm(TestCase):
    def test_repeats_add_up_in_any_order(self):
        text = ("f:20:0\n 2: g:4\n  1: 4\n 1: 3\n 2: h:1\n  1: 1\n 2: g:6\n  1: 6\n 1: 6\n"
                "e:1:0\n 1: 1\nf:2:0\n 2: g:2\n  1: 2\n")
        self.assertEqual(figures(hot(text=text)), [("f", 22, 12, 9), ("e", 1, 1, 1)])

    def test_names_with_colons_spaces_and_digits(self):
        text = b"a::b<c, d>:9:1\n 1: 4 operator new:1 x::y:3\n 2: p::q r:3\n 3: 1234:2\n"
        tree = report("tree", "--strict", stdin=text)
        self.assertEqual(tree.costs(), {"a::b<c, d>": (4, 9), "a::b<c, d> > p::q r": (3, 3),
                                        "a::b<c, d> > 1234": (2, 2)})

    def test_newer_kinds_of_line_are_passed_over(self):
        text = "f:9:1\n 1: 9\n 1: vtables _ZTVa:4 _ZTVb:5\n !Flat\n"
        self.assertEqual(report("tree", "--strict", stdin=text.encode()).costs(), {"f": (9, 9)})

    def test_resaved_forms(self):
        for text in [INLINE.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + INLINE, INLINE.rstrip(),
                     INLINE.decode().encode("utf-16"), INLINE.replace(b"\n", b" \n\n"),
                     b"Last login: Mon 09:30:15\n$ cat app.prof\n" + INLINE]:
            self.assertEqual(hot("--strict", text=text), hot(text=INLINE))

    def test_a_file_longer_than_the_input_window(self):
        text = "".join(f"f{i}:7:0\n 1: 3 t{i}:1\n 2: g{i}:4\n  1: 4\n" for i in range(20000))
        costs = report("tree", "--strict", stdin=text.encode()).costs()
        self.assertEqual([costs[f"f{i} > g{i}"] for i in range(20000)], [(4, 4)] * 20000)

    def test_lines_under_a_damaged_one_do_not_join_another_body(self):
        found = hot(text="f:9:0\n 1: 2\n 2: g:?\n  1: 500\n 3: 7\nh:?:0\n 1: 900\nk:3:0\n 1: 3\n")
        self.assertEqual(figures(found), [("f", 9, 7, 2), ("k", 3, 3, 3)])
        self.assertRegex(found.messages, r"input:3: skipped 4 lines")

    def test_a_damaged_first_header_is_not_taken_for_prose(self):
        self.assertRegex(hot(text="f:?:0\n 1: 9\ng:3:0\n 1: 3\n").messages, ":2: skipped 1 line")

    def test_totals_that_never_add_up_need_no_last_newline(self):
        for text in ("f:250:0\n 1: 25", "e:9:0\n 1: 3\nf:250:0\n 1: 25"):
            self.assertEqual(hot("--strict", text=text), hot(text=text + "\n"))

    def test_cut_off(self):
        self.assertRegex(hot(text="e:3:0\n 1: 3\nf:250:0\n 1: 25").messages, ":4: .*cut off.* 25 of its 250")
        whole = "".join(f"f{i}:3:0\n 1: 1\n 2: 2\n" for i in range(20))
        self.assertRegex(hot(text=whole[:-len(" 2: 2\n")]).messages, "cut off.* 1 of its 3")
        self.assertEqual(hot(text="f:250:0\n 1: 25\n").messages, "")

    def test_a_cut_in_a_short_file_or_after_a_header(self):
        self.assertIn("1 of its 3", hot(text="c:3:0\n 1: 3\nd:3:0\n 1: 3\ne:3:0\n 1: 3\nf:3:0\n 1: 1\n").messages)
        self.assertIn("2 of its 90", hot(text="e:40:0\n 1: 3\n" * 9 + "f:90:0\n 1: 2\n 2: g:50\n").messages)


class BinaryForm(TestCase):
    NAMES = (2, 0, b"\2f\0g\0")
    RECORDS = varints(0, 0, 9, 1, 1, 0, 9, 0, 0, 0, 1, 5, 1, 1, 0, 5, 0, 0)

    def test_no_cut_goes_unnoticed(self):
        for name in "inline.binary.prof", "inline.extz.prof", "context.ext.prof":
            data = (BINARY / name).read_bytes()
            whole = figures(hot("--cutoff", "0", text=data))
            for size in range(9, len(data), 7):
                with self.subTest(name=name, size=size):
                    self.assertEqual(run("--strict", stdin=data[:size]).returncode, 1)
                    if run(stdin=data[:size]).returncode == 0:
                        kept = figures(hot("--cutoff", "0", text=data[:size]))
                        self.assertLessEqual(set(kept), set(whole))

    def test_whole_records_before_the_damage_are_kept(self):
        found = hot(text=extended_binary(self.NAMES, (32, 0, self.RECORDS[:-1])))
        self.assertEqual(figures(found), [("f", 9, 9, 9)])
        self.assertRegex(found.messages, "byte 96: .*records: skipped 8 bytes")

    def test_the_summary_shows_what_is_missing_or_changed(self):
        record = [0, 0, 9, 1, 1, 0, 9, 0, 0]
        self.assertIn("only 1 of the 2 functions",
                      hot(text=plain_binary([14, 9, 0, 2, 2, 0], [b"f"], record)).messages)
        self.assertIn("add up to 9 samples, but the file's summary says 8",
                      hot(text=plain_binary([8, 8, 0, 1, 1, 0], [b"f"], record)).messages)

    def test_varint_hashes_repeated_sections_and_unread_ones(self):
        data = extended_binary((2, 1 << 32, varints(2, UNKNOWN, 7)), (4, 1 << 40, b"?"), (99, 1, b""),
                               (32, 0, self.RECORDS), (32, 0, self.RECORDS[9:]), (32, 1, b""))
        self.assertEqual(figures(hot("--strict", text=data)),
                         [("7", 10, 10, 10), (str(UNKNOWN), 9, 9, 9)])

    def test_vtable_profiles(self):
        found = hot("--strict", "--cutoff", "100", BINARY / "vtable.ext.prof")
        self.assertEqual([(row["name"], row["total"]) for row in found["rows"]],
                         [("top", 900), ("callee", 300), ("other", 70)])

    def test_what_is_unknown_is_refused_by_name(self):
        records = (32, 0, self.RECORDS)
        for sections, message in (([self.NAMES, records, (33, 0, b"?")], "section type 33 is unknown"),
                                  ([(2, 8 << 32, self.NAMES[2]), records], "flag 35 of LLVM's name table"),
                                  ([self.NAMES, (32, 4, self.RECORDS)], "flag 2 of LLVM's records")):
            self.assert_refused(message, stdin=extended_binary(*sections))
        self.assert_refused("version 104", stdin=extended_binary(self.NAMES, records).replace(b"Sg", b"Sh"))

    def test_a_compressed_section_with_a_wrong_checksum_or_size_is_not_trusted(self):
        packed = zlib.compress(self.RECORDS)
        for size, stream in [(18, packed[:-1] + b"?"), (17, packed), (2**40, packed)]:
            data = extended_binary(self.NAMES, (32, 1, varints(size, len(stream)) + stream))
            self.assert_refused("before its first whole record", stdin=data)

    def test_lengths_beyond_the_file(self):
        self.assert_refused("section table", stdin=extended_binary()[:10] + b"\xff" * 8)
        self.assert_refused("damaged", stdin=plain_binary([0] * 6, [b"f"], [0, 0, 9, 2**60]))
        self.assert_refused("version 104", stdin=extended_binary()[:9] + b"h")


class Refusals(TestCase):
    def test_other_llvm_profiles_are_named(self):
        self.assert_refused("compact binary encoding", DATA / "other" / "llvm-compact.prof")
        for ending in "profraw", "profdata", "proftext":
            self.assert_refused("instrumentation profile", DATA / "other" / f"llvm-counters.{ending}")

    def test_a_log_is_not_a_profile(self):
        self.assert_refused("not a profile", stdin=b"started at 09:30:15\n 1: 4 workers:2\n")
