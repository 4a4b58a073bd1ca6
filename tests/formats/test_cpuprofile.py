"""V8's CPU and heap profiles."""
import collections
import json
import random

from support import DATA, TestCase, report

SAMPLE = DATA / "cpuprofile" / "node.cpuprofile"


def frame(name, url="", line=-1, column=-1):
    return {"functionName": name, "scriptId": "1", "url": url, "lineNumber": line,
            "columnNumber": column}


def flat_profile(*frames, **keys):
    """Each frame is a child of the root, with ids from 2, and by default has one sample."""
    ids = list(range(2, len(frames) + 2))
    nodes = [{"id": 1, "callFrame": frame("(root)"), "children": ids}]
    nodes += [{"id": n, "callFrame": each, "hitCount": 10 * n} for n, each in zip(ids, frames)]
    return {"nodes": nodes, "startTime": 100, "endTime": 200, "samples": ids,
            "timeDeltas": [1] * len(ids), **keys}


def read(name, profile, *args, **layout):
    return report(name, "--min", 0, "--limit", 0, *args,
                  stdin=json.dumps(profile, **layout).encode())


class Costs(TestCase):
    def test_real_profile(self):
        time, samples = report("flat", SAMPLE), report("flat", "--metric", "samples", SAMPLE)
        self.assertEqual((time["total"], time.costs()["fib"], time.messages),
                         (330977000, (50858000, 50858000), ""))
        self.assertEqual((samples["total"], samples.costs()["ping"]), (300, (0, 72)))

    def test_a_log_in_json_above_the_profile(self):
        logged = b'{"level": "info", "message": "done"}\n' + SAMPLE.read_bytes()
        self.assertEqual(report("flat", "--strict", stdin=logged)["total"], 330977000)

    def test_the_answer_of_the_inspector(self):
        profile = json.loads(SAMPLE.read_text())
        for answer in {"profile": profile}, {"result": {"profile": profile}, "id": 3}:
            self.assertEqual(read("flat", answer, "--strict")["total"], 330977000)

    def test_negative_and_fractional_deltas(self):
        profile = flat_profile(frame("a"), frame("b"), frame("c"), timeDeltas=[10, 30.5, -10])
        self.assertEqual(read("flat", profile).costs(),
                         {"a": (20500, 20500), "c": (10000, 10000), "b": (59500, 59500)})

    def test_hit_counts_serve_only_without_samples(self):
        profile = flat_profile(frame("a"))
        self.assertEqual(read("flat", profile, "--metric", "samples")["total"], 1)
        del profile["samples"], profile["timeDeltas"]
        flat = read("flat", profile)
        self.assertEqual((flat["metric"], flat["total"], flat.messages), ("samples", 20, ""))

    def test_random_trees_in_any_order(self):
        for seed, link in enumerate(["children", "parent"]):
            chance = random.Random(seed)
            ids = chance.sample(range(1 << (12 + 30 * seed)), 3000)
            nodes, paths = [{"id": ids[0], "callFrame": frame("(root)")}], {ids[0]: []}
            for number in ids[1:]:
                parent, name = chance.choice(nodes), chance.choice(["a", "b}", 'c"', "é"])
                nodes.append({"id": number, "callFrame": frame(name)})
                paths[number] = paths[parent["id"]] + [name]
                if link == "parent":
                    nodes[-1]["parent"] = parent["id"]
                else:
                    parent.setdefault("children", []).append(number)
            chance.shuffle(nodes)
            samples = chance.choices(ids[1:], k=2000)
            tree = read("tree", {"samples": samples, "nodes": nodes}, indent=seed, sort_keys=seed)
            self.assertEqual({path: own for path, (own, _) in tree.costs().items() if own},
                             collections.Counter(" > ".join(paths[n]) for n in samples))
            self.assertEqual(tree.messages, "")

    def test_old_layout(self):
        child = {"id": 3, **frame("b"), "children": []}
        head = {"id": 1, **frame("(root)"), "children": [{"id": 2, **frame("a"), "children": [child]}]}
        for times in [[1000010, 1000030], [1000000, 1000010, 1000030]]:
            profile = {"head": head, "startTime": 1, "endTime": 1.0001, "samples": [2, 3],
                       "timestamps": times}
            self.assertEqual(read("tree", profile, sort_keys=True).costs(),
                             {"a": (20000, 90000), "a > b": (70000, 70000)})

    def test_deep_old_layout(self):
        depth = 50000
        data = '{"head":' + '{"functionName":"f","hitCount":1,"children":[' * depth + "]}" * depth + "}"
        self.assertEqual(report("flat", stdin=data.encode()).costs(), {"f": (depth, depth)})

    def test_resaved(self):
        clean = SAMPLE.read_bytes()
        pretty = json.dumps(json.loads(clean), indent=2, sort_keys=True).encode()
        for data in [pretty, pretty.replace(b"\n", b"\r\n"), b"[me@host ~]$ cat x\n" + clean]:
            flat = report("flat", stdin=data)
            self.assertEqual((flat, flat.messages), (report("flat", SAMPLE), ""))


class Functions(TestCase):
    def test_location_and_module(self):
        for url, script, module in [
                ("file:///my%20app/a.js", "/my app/a.js", "a.js"),
                ("file:///C:/app/a.js", "C:/app/a.js", "a.js"),
                ("node:internal/fs", "node:internal/fs", "node"),
                ("/node_modules/a/node_modules/@b/c/d.js", None, "@b/c"),
                ("C:\\node_modules\\left\\index.js", None, "left"),
                ("https://example.test/js/a.js?v=1/2", None, "a.js")]:
            row = read("flat", flat_profile(frame("f", url, 0, 4))).row("f")
            self.assertEqual((row["location"], row["module"]), (f"{script or url}:1:5", module))

    def test_anonymous_functions_stay_apart(self):
        flat = read("flat", flat_profile(frame("", "", 1, 1), frame("", "", 1, 9)))
        self.assertEqual([row["name"] for row in flat["rows"]], ["(anonymous)"] * 2)


class Damage(TestCase):
    def test_cut_in_the_times_leaves_the_counts(self):
        flat = report("flat", stdin=SAMPLE.read_bytes()[:-50])
        self.assertEqual((flat["metric"], flat["total"]), ("samples", 300))
        self.assertRegex(flat.messages, "(?s)cut off.*300 samples")

    def test_cut_in_the_nodes_leaves_the_hit_counts(self):
        data = json.dumps(flat_profile(frame("a"), frame("bbb"))).encode()
        flat = report("flat", stdin=data[:data.index(b"bbb")])
        self.assertEqual(flat.costs(), {"a": (20, 20)})
        self.assertIn("cut off", flat.messages)

    def test_sample_of_a_missing_node_stays_in_the_total(self):
        flat = read("flat", flat_profile(frame("a"), samples=[2, 9], timeDeltas=[0, 40]))
        self.assertEqual((flat["total"], flat.costs()), (100000, {"a": (40000, 40000)}))
        self.assertIn("1 sample whose node is missing", flat.messages)

    def test_cycle(self):
        nodes = [{"id": n, "callFrame": frame(f"f{n}"), "children": [3 - n]} for n in (1, 2)]
        flat = read("flat", {"nodes": nodes, "samples": [1, 2]})
        self.assertEqual(flat["total"], 2)
        self.assertIn("cycle", flat.messages)

    def test_refusals(self):
        for message, contents in [("V8 heap snapshot", {"snapshot": {"meta": {"node_fields": []}}, "nodes": []}),
                                  ("not a profile", {"nodes": [1], "samples": [2]})]:
            self.assert_refused(message, stdin=json.dumps(contents).encode())


class Heap(TestCase):
    def test_real_profile(self):
        flat = report("flat", "--strict", DATA / "heapprofile" / "node.heapprofile")
        self.assertEqual((flat["metric"], flat["unit"], flat["total"]), ("live", "bytes", 263680))

    def test_sizes_are_the_nodes_and_not_the_samples(self):
        inner = {"callFrame": frame(""), "selfSize": 30, "children": []}
        head = {"callFrame": frame("(root)"), "selfSize": 0,
                "children": [{"callFrame": frame("a"), "selfSize": 4, "children": [inner]}]}
        profile = {"samples": [{"size": 999, "nodeId": 2, "ordinal": n} for n in range(4000)], "head": head}
        self.assertEqual(read("tree", profile, "--strict").costs(), {"a": (4, 34), "a > (anonymous)": (30, 30)})

        cut = json.dumps({"head": head}).partition('"selfSize": 30')[0]
        flat = report("flat", stdin=cut.encode())
        self.assertEqual((flat["total"], flat["exact"]), (4, False))
