"""--format markdown: well-formed tables, in which a name is only ever text."""
import html
import re
import shutil
import subprocess
import unittest

from cli.test_manuals import program_choices
from support import DATA, TestCase, run

NAMES = ["a|b", "a\\|b", "`quoted`", "a``b", "<img src=x>", "[link](http://x.org)", "www.x.org",
         "@someone", "*b*_i_", "&amp", ":smile:"]


def table_of(markdown):
    """The cells of each row of the one table, without its rule."""
    lines = [line for line in markdown.splitlines() if line.startswith("|")]
    assert re.fullmatch(r"\|( (---:|:---) \|)+", lines[1]), markdown
    rows = [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]
    assert len({len(row) for row in rows}) == 1, markdown
    return rows[:1] + rows[2:]


def markdown_of(*arguments, stdin=b""):
    return run("--format", "markdown", *arguments, stdin=stdin).stdout.decode()


class Markdown(TestCase):
    def hostile(self):
        return self.write("<b>|@file", "".join(f"main;{name} {99 - index}\n" for index, name in enumerate(NAMES)))

    def test_a_tree(self):
        self.assertEqual(table_of(markdown_of("--report", "tree", stdin=b"main;parse 3\nmain 1\n")),
                         [["Total %", "Total", "Self %", "Self", "Name", "Place"],
                          ["100.0%", "4", "25.0%", "1", "`main`", ""],
                          ["75.0%", "3", "75.0%", "3", "&emsp;`parse`", ""]])

    def test_a_comparison(self):
        files = self.write("old", "main;parse 4\n"), "--vs", self.write("new", "main;parse 6\n")
        self.assertEqual(table_of(markdown_of("--limit", 1, *files)),
                         [["Before", "After", "Change", "Ratio", "Name (self cost)", "Place"],
                          ["4", "6", "+2", "1.50x", "`parse`", ""]])

    def test_every_report_is_a_table_with_the_rows_of_its_tsv(self):
        samples = [DATA / name for name in ("ghc-text/ledger.prof", "llvm-text/inline.proftext", "ghc-heap/heap-hc.hp",
                                            "ghc-lifetimes/synthetic.life", "pprof/go-cpu.pb")]
        samples += sorted((DATA / "ghc-eventlog").iterdir())
        for name in sorted(program_choices("--report") - {"info"}):
            options = ["--report", name, "--min", "0", *(["--function", "Parse.section"] if "calle" in name else [])]
            results = ((path, run("--format", "tsv", *options, path)) for path in samples)
            found = next(((path, result) for path, result in results if result.stdout.count(b"\n") > 1), None)
            if found:
                with self.subTest(name):
                    self.assertEqual(len(table_of(markdown_of(*options, found[0]))), len(found[1].stdout.splitlines()))
        self.assertIn(["`program`", "`ledger`"], table_of(markdown_of("--report", "info", samples[0])))

    def test_names_are_code_spans(self):
        names = [row[4] for row in table_of(markdown_of(self.hostile()))[1:5]]
        self.assertEqual(names, ["`a\\|b`", "`a\\x5c\\|b`", "`` `quoted` ``", "```a``b```"])

    @unittest.skipUnless(shutil.which("cmark-gfm"), "needs cmark-gfm")
    def test_names_stay_text_in_githubs_parser(self):
        path = self.hostile()
        for arguments in ([path], ["--report", "info", path], ["--fail-above", "1", path, "--vs", path]):
            page = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"],
                                  input=markdown_of(*arguments), capture_output=True, text=True, check=True).stdout
            self.assertLessEqual(set(re.findall(r"<(\w+)", page)),
                                 {"p", "code", "table", "thead", "tbody", "tr", "th", "td"})
            if len(arguments) == 1:
                self.assertEqual([html.unescape(code) for code in re.findall("<code>(.*?)</code>", page)],
                                 [path.name, *(name.replace("\\", "\\x5c") for name in NAMES), "main"])
