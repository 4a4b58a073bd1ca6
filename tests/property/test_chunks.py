"""Where an input is cut into chunks, and which thread scans which, changes no byte of any output."""
import gzip
import os
import random

from support import DATA, TestCase, run

BINARY = {"ghc-eventlog", "gmon", "jfr", "llvm-binary", "perf-data", "pprof", "pstats"}
NOT_FORMATS = {"fuzz", "other", "programs"}
OUTPUTS = [("--report", "tree", "--min", "0", "--format", "json"), ("--report", "info", "--format", "json"),
           ("--export", "-", "--to", "pprof"), ("--export", "-", "--to", "speedscope")]


def damaged(contents, rng):
    """With a few lines lost, repeated, cut short or put in, and perhaps without its end."""
    lines = contents.splitlines(keepends=True)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(lines))
        line = lines[at]
        lines[at:at + 1] = rng.choice([[b""], [line, line], [line[:len(line) // 2] + b"\n"], [b"\n", line],
                                       [b"Total: 12\n", line], [line.rstrip() + b"\r\n"], [rng.choice(lines), line]])
    contents = b"".join(lines)
    return rng.choice([contents, contents[:rng.randint(len(contents) // 2, len(contents))]])


def folded_stacks(rng):
    frames = ["a", "ab", "b", "[u8; 32]", "", " c", "worker 1", "f_info", "Done"]
    weights = rng.choice([["1", "20", "0.5"], ["1 2", "30 4"], ["1 2"] * 30 + ["7", ""]])
    stacks = [";".join(rng.choices(frames, k=rng.randint(1, 5))) for _ in range(120)]
    return "".join(f"{stack} {rng.choice(weights)}\n" for stack in rng.choice([stacks, sorted(stacks)])).encode()


class Chunks(TestCase):
    def outcome(self, arguments, contents, is_piped, chunk_bytes):
        source = "-" if is_piped else self.write("profile", contents)
        result = run(*arguments, source, stdin=contents if is_piped else b"",
                     env={**os.environ, "PROFTUI_CHUNK_BYTES": str(chunk_bytes)})
        return result.returncode, result.stdout, result.stderr

    def assert_any_cuts_agree(self, contents, rng, *options):
        arguments = [*options, *rng.choice(OUTPUTS)]
        is_piped = rng.random() < 0.3
        if rng.random() < 0.2:
            contents = gzip.compress(contents)[:rng.choice([None, -20])]

        whole = self.outcome(arguments, contents, is_piped, 0)
        for chunk_bytes in (1, rng.randint(20, 900)):
            self.assertEqual(self.outcome(arguments, contents, is_piped, chunk_bytes), whole, (arguments, chunk_bytes))

    def test_made_up_folded_stacks(self):
        for seed in range(16):
            with self.subTest(seed=seed):
                rng = random.Random(seed)
                self.assert_any_cuts_agree(folded_stacks(rng), rng, *rng.choice([(), ("--input-format", "folded")]))


def check_samples(folder):
    def test(self):
        for path in sorted(folder.iterdir()):
            for seed in range(4):
                with self.subTest(path=path.name, seed=seed):
                    rng = random.Random(f"{path.name} {seed}")
                    contents = path.read_bytes()
                    self.assert_any_cuts_agree(damaged(contents, rng) if seed else contents, rng)
    return test


for sample_folder in DATA.iterdir():
    if sample_folder.name not in BINARY | NOT_FORMATS:
        setattr(Chunks, f"test_{sample_folder.name.replace('-', '_')}", check_samples(sample_folder))
