"""A program is edited at random, and a comparison must pair each namesake with its own earlier self."""
import json
import marshal
import random
from collections import namedtuple

from support import TestCase, report

Function = namedtuple("Function", "name file line")
MAIN = Function("main", "main.py", 1)


def speedscope(stacks):
    """`stacks` is {(Function, ...): self cost}."""
    functions = sorted({function for stack in stacks for function in stack})
    return json.dumps({
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [function._asdict() for function in functions]},
        "profiles": [{"type": "sampled", "name": "p", "unit": "nanoseconds", "startValue": 0,
                      "endValue": sum(stacks.values()),
                      "samples": [[functions.index(function) for function in stack] for stack in stacks],
                      "weights": list(stacks.values())}]})


def pstats(stacks):
    """The same run as a call graph. Every prefix of a stack must be a stack, and each stack is one call."""
    table = {}
    for stack, own in stacks.items():
        total = sum(cost for other, cost in stacks.items() if other[:len(stack)] == stack)
        keys = [(function.file, function.line, function.name) for function in stack]
        figures = (1, 1, own / 1e9, total / 1e9)
        *sums, callers = table.get(keys[-1], (0, 0, 0, 0, {}))
        callers.update({caller: figures for caller in keys[-2:-1]})
        table[keys[-1]] = (*(a + b for a, b in zip(sums, figures)), callers)
    return marshal.dumps(table)


def lay_out(rng, owners, folder):
    """{owner: its __init__}, in the order given. Few lines are in use, so two layouts often share them."""
    lines = sorted(rng.sample(range(2, 12), len(owners)))
    return {owner: Function("__init__", f"{folder}/m.py", line) for owner, line in zip(owners, lines)}


def run_of(rng, layout, caller_of):
    stacks = {(MAIN,): 1}
    for owner, function in layout.items():
        caller = Function(caller_of(owner), "main.py", 2)
        stacks[MAIN, caller] = 1
        stacks[MAIN, caller, function] = rng.randint(1, 10 ** 6)
    return stacks, {owner: stacks[MAIN, Function(caller_of(owner), "main.py", 2), layout[owner]] for owner in layout}


class Namesakes(TestCase):
    def cases(self):
        for seed in range(25):
            for write in (speedscope, pstats):
                yield random.Random(seed), write

    def compare(self, rng, write, old_owners, new_owners, caller_of):
        """The rows of __init__, and each side's true costs by owner."""
        old, before = run_of(rng, lay_out(rng, old_owners, "/old"), caller_of)
        new, after = run_of(rng, lay_out(rng, new_owners, rng.choice(["/old", "/new"])), caller_of)
        result = report("flat", "--diff", self.write("old", write(old)), self.write("new", write(new)))
        self.assertEqual((result["base_total"], result["total"], result["exact"]),
                         (sum(old.values()), sum(new.values()), True))
        rows = [row for row in result["rows"] if row["name"] == "__init__"]
        self.assertEqual([(row["base_total"], row["total"]) for row in rows],
                         [(row["base_self"], row["self"]) for row in rows])
        return sorted((row["base_self"], row["self"], row["functions"]) for row in rows), before, after

    def test_callers_tell_them_apart_in_any_order(self):
        for rng, write in self.cases():
            fewer = list(range(rng.randint(2, 5)))
            more = rng.sample([*fewer, 9], len(fewer) + 1)
            rows, before, after = self.compare(rng, write, *rng.sample([fewer, more], 2), "make{}".format)
            self.assertEqual(rows, sorted((before.get(owner, 0), after.get(owner, 0), 1) for owner in more))

    def test_order_tells_apart_those_of_one_caller(self):
        for rng, write in self.cases():
            owners = list(range(rng.randint(2, 6)))
            more = list(owners)
            more.insert(rng.randint(0, len(owners)), 9)
            rows, before, after = self.compare(rng, write, owners, more,
                                               lambda owner: "other" if owner == 9 else "make")
            self.assertEqual(rows, sorted((before.get(owner, 0), after[owner], 1) for owner in more))

    def test_one_more_under_one_caller_shares_a_row(self):
        for rng, write in self.cases():
            rows, before, after = self.compare(rng, write, [0, 1, 9], [9, 0, 1, 2],
                                               lambda owner: "other" if owner == 9 else "make")
            self.assertEqual(rows,
                             sorted([(before.pop(9), after.pop(9), 1), (sum(before.values()), sum(after.values()), 3)]))
