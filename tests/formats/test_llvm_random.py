"""Seeded random sample profiles, against a naive model and against llvm-profdata itself."""
import random
import re
import shutil
import subprocess
import unittest
from collections import Counter, defaultdict

from support import TestCase, report

NAMES = ["main", "f", "g", "h", "_Z1kv", "m.cold", "n.llvm.7"]
# Older versions keep only the last of a repeated record, and count duplicated inlinees.
AS_TEXT = ("--input-format", "llvm-text")  # some files have only headers
PROFDATA = next(filter(None, (shutil.which(f"llvm-profdata-{n}") for n in range(19, 30))), None)


class Body:
    def __init__(self):
        self.total, self.head, self.lines, self.calls = 0, 0, Counter(), defaultdict(Body)

    def counts(self):
        return [*self.lines.values(), *(n for call in self.calls.values() for n in call.counts())]

    def entry(self):
        first = min([*self.lines, *(site for site, _ in self.calls)], default=None)
        inlined = [call.entry() for (site, _), call in self.calls.items() if site == first]
        return (sum(inlined) if inlined else self.lines[first]) or int(self.total > 0)


class Model:
    """Writes random text, and adds what it writes to its records as it goes."""

    def __init__(self, seed, with_attributes=False):
        self.random = random.Random(seed)
        self.has_contexts, self.with_attributes = seed % 3 == 0, with_attributes
        self.records, self.functions = defaultdict(Body), defaultdict(Body)
        self.totals_add_up = seed % 4 == 1

    def site(self):
        site = self.random.randrange(4), self.random.choice([0, 0, 1, 2**31])
        return site, f"{site[0]}.{site[1]}" if site[1] else str(site[0])

    def body(self, bodies, depth):
        """The total and the text of one body, which is added to each of `bodies`."""
        text, pick = "", self.random.choice
        total = 0 if self.totals_add_up else self.random.randrange(2)
        for _ in range(self.random.randrange(6)):
            site, spelled = self.site()
            if depth < 4 and self.random.random() < 0.3:
                name = pick(NAMES[:3])
                count, inner = self.body([body.calls[site, name] for body in bodies], depth + 1)
                if self.with_attributes and not self.has_contexts:
                    inner += f"{' ' * depth} !Attributes: {6 if site[0] == 2 else 2}\n"
                text += f"{' ' * depth}{spelled}: {name}:{count}\n{inner}"
            else:
                count = self.random.randrange(pick([1, 10, 1000, 10**6]))
                targets = "".join(f" {pick(NAMES)}:{count}" for _ in range(pick([0, 0, 1, 3])))
                text += f"{' ' * depth}{spelled}: {count}{targets}\n"
                for body in bodies:
                    body.lines[site] += count
            total += count
        for body in bodies:
            body.total += total
        return total, text

    def text(self):
        """If only its last total exceeded its lines, a file would be the same bytes as one that was cut."""
        text = ""
        if not self.totals_add_up:
            text = "[lineless]:1:0\n" if self.has_contexts else "lineless:1:0\n"
            self.records["lineless"].total += 1
        for _ in range(self.random.randint(1, 12)):
            function, head = self.random.choice(NAMES), self.random.randrange(3)
            callers = [f"{self.random.choice(NAMES[:2])}:{self.site()[1]}"
                       for _ in range(self.random.randrange(3) * self.has_contexts)]
            name = " @ ".join([*callers, function])
            total, lines = self.body([self.records[name], self.functions[function]], 1)
            self.records[name].head += head
            text += f"[{name}]" if self.has_contexts else name
            text += f":{total}:{head}\n{lines}"
        return text

    def hot_list(self, millionths):
        counts = sorted(n for body in self.functions.values() for n in body.counts())
        wanted, threshold = sum(counts) * millionths // 10**6, 0
        while wanted > 0:
            threshold = counts.pop()
            wanted -= threshold
        rows = {name: (body.total, max(body.counts(), default=0),
                       self.has_contexts and body.head or body.entry())
                for name, body in self.records.items()}
        return threshold, {name: row for name, row in rows.items() if row[1] >= threshold}


def our_list(*args):
    found = report("hot", "--strict", *args)
    return found["threshold"], {row.get("symbol", row["name"]): (row["total"], row["max"], row["entry"])
                                for row in found["rows"]}


def profdata(*args):
    return subprocess.run([PROFDATA, *map(str, args)], capture_output=True, text=True,
                          check=True).stdout


def their_list(path):
    shown = profdata("show", "--sample", "--hot-func-list", path)
    rows = re.findall(r"(?m)^ (\d+) \([\d.]+%\) +(\d+) +(\d+) +(\S.*?) *$", shown)
    return (int(re.search(r"max sample >= (\d+)", shown)[1]),
            {name: tuple(map(int, figures)) for *figures, name in rows})


class RandomProfiles(TestCase):
    def files(self, model):
        return [self.write(f"{i}.proftext", model.text()) for i in range(model.random.randint(1, 3))]

    def test_against_the_model(self):
        for seed in range(100):
            with self.subTest(seed=seed):
                model = Model(seed)
                paths = self.files(model)
                millionths = model.random.choice([0, 500000, 987654, 990000, 10**6])
                self.assertEqual(our_list("--cutoff", millionths / 10**4, *AS_TEXT, *paths),
                                 model.hot_list(millionths))
                self.assertEqual(report("flat", *AS_TEXT, *paths)["total"],
                                 sum(body.total for body in model.records.values()))

    @unittest.skipUnless(PROFDATA, "needs llvm-profdata 19 or later")
    def test_against_llvm_profdata(self):
        for seed in range(9):
            model = Model(seed, with_attributes=seed % 2)
            paths, merged = self.files(model), self.folder / "merged"
            self.assertEqual(our_list(paths[0]), their_list(paths[0]), seed)
            forms = [["--text"], ["--extbinary"], ["--extbinary", "--compress-all-sections"],
                     ["--extbinary", "--use-md5"], *[["--binary"]] * (not model.has_contexts)]
            for form in forms:
                with self.subTest(seed=seed, form=form):
                    profdata("merge", "--sample", *form, *paths, "-o", merged)
                    expected = their_list(merged)
                    self.assertEqual(our_list(merged), expected)
                    if "--use-md5" not in form:
                        self.assertEqual(our_list(*paths), expected)
