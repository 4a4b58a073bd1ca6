"""Files that are read on several threads give what they would one after another."""
import os
import random

from cli.test_every_format import EXECUTABLE, SAMPLES
from support import HAS_LIBELF, TestCase, report, run


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


class ManyFiles(TestCase):
    def folded(self, count):
        """Of very different sizes, so that they are finished out of order, and with many ties."""
        rng = random.Random(count)
        return [self.write(f"{index:03}", "".join(f"main;f{rng.randrange(300)};g{rng.randrange(300)} 1\n"
                                                  for _ in range(rng.choice([1, 5, 400]))))
                for index in range(count)]

    def test_they_give_the_bytes_that_their_lines_give_in_one_file(self):
        for count in (3, 70, 131):
            paths = self.folded(count)
            joined = self.write("joined", b"".join(path.read_bytes() for path in paths))
            for view in ("flat", "tree"):
                expected = run("--report", view, "--format", "tsv", joined).stdout
                for start in (None, None, on_one_core if hasattr(os, "sched_setaffinity") else None):
                    result = run("--report", view, "--format", "tsv", *paths, preexec_fn=start)
                    self.assertEqual(result.stdout, expected)

    def test_the_first_file_that_fails_is_the_one_named(self):
        paths = self.folded(70)
        paths[41].write_bytes(b"")
        paths[42].unlink()
        paths[69].unlink()
        self.assert_refused("041: the input is empty", *paths)

    def test_a_later_file_is_checked_like_the_first(self):
        paths = self.folded(3)
        paths[2].write_text("".join(f"2027-01-02T09:30:15Z main;f{index} 1\n" for index in range(99)))
        self.assert_refused("002: not a profile in this form", *paths)

    def test_each_sample_is_the_same_when_it_is_read_on_another_thread(self):
        for path in SAMPLES:
            if path.parent.name == "gmon" and not HAS_LIBELF:
                continue
            info = report("info", *EXECUTABLE, path)
            if not info["metrics"] or "base_total" in info:
                continue

            with self.subTest(path.name):
                result = report("flat", *EXECUTABLE, path, "--vs", path)
                self.assertEqual((result["base_total"], result["total"]), (info["total"], info["total"]))
                self.assertEqual([(row["base_self"], row["base_total"]) for row in result["rows"]],
                                 [(row["self"], row["total"]) for row in result["rows"]])

    def test_perf_namesakes_keep_apart_whichever_file_has_them(self):
        def recording(name, *starts):
            sample = "app 1 1.0: {} cycles:\n\t{:x} helper+0x4 (/app)\n\t9004 main+0x4 (/app)\n\n"
            return self.write(name, "".join(sample.format(start, start + 4) for start in starts))
        paths = [recording(f"{index:02}", *[(0x100, 0x200), (0x200,), (0x100,)][index % 3]) for index in range(66)]
        rows = report("flat", *paths)["rows"]
        self.assertEqual([row["self"] for row in rows if row["name"] == "helper"], [44 * 0x200, 44 * 0x100])

    def test_a_namesake_is_not_taken_for_a_function_that_has_moved(self):
        """Only the first file has both, and nothing else in their library shows that it is the same build."""
        sample = "app 7 5.0: {} cycles:\n\t{:16x} f+0x4 (/lib/l.so)\n\t            1404 main+0x4 (/app)\n\n"
        small, large = sample.format(1, 0x1104), sample.format(1000, 0x1204)
        paths = [self.write("00", small + large)]
        paths += [self.write(f"{index:02}", small if index % 2 else large) for index in range(1, 65)]
        rows = report("flat", *paths)["rows"]
        self.assertEqual([row["self"] for row in rows if row["name"] == "f"], [33000, 33])
