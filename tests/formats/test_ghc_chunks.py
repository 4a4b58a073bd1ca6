"""A GHC text report gives the same result wherever it is cut into chunks, and on any number of threads."""
import os
import random
from unittest import mock

from formats.ghc_reports import METRICS, Node, random_tree, text_report, view
from support import TestCase, run


def in_chunks(size):
    return mock.patch.dict(os.environ, PROFTUI_CHUNK_BYTES=str(size))


def damaged(chance, data):
    lines = data.split(b"\n")
    for _ in range(4):
        at = chance.randrange(len(lines) // 2, len(lines))
        line = lines[at]
        cut = chance.randrange(len(line) + 1)
        lines[at:at + 1] = chance.choice([[], [b"", line], [line[:cut]], [line[cut:]], [line[:cut], line[cut:]],
                                          [line[:cut] + b"7" + line[cut + 1:]]])
    return chance.choice([b"\n".join(lines), b"\n".join(lines)[:-3], b"\n".join(lines) + data])


class Chunks(TestCase):
    def test_every_row_keeps_its_place_and_its_costs(self):
        for seed in range(4):
            root = random_tree(random.Random(seed), 1500)
            for metric in METRICS:
                with self.subTest(seed=seed, metric=metric), in_chunks(3000):
                    tree = view("tree", text_report(root), metric, "--strict")
                    self.assertEqual(tree.costs(), root.costs(metric))

    def test_labels_that_share_a_span_and_counts_of_any_size(self):
        sizes = {"go": 1, "go1": 99999999, "g": 1 << 32, "go12": 100000000}
        callers = [Node(f"f{number}", children=[Node(label, alloc=size) for label, size in sizes.items()])
                   for number in range(30)]
        root = Node("main", alloc=1 << 45, children=callers)
        self.assertEqual(view("tree", text_report(root), "alloc", "--strict").costs(), root.costs("alloc"))

    def test_damage_is_judged_alike(self):
        def outcome(data):
            result = run("--export", "-", "--to", "ghc-json", stdin=data)
            return result.returncode, result.stdout, result.stderr

        for seed in range(12):
            chance = random.Random(seed)
            data = damaged(chance, text_report(random_tree(chance, 600), exact=seed % 2 == 0))
            whole = outcome(data)
            for size in (100, 5000):
                with self.subTest(seed=seed, size=size), in_chunks(size):
                    self.assertEqual(outcome(data), whole)
