"""The man page, the manual and the completions say what the program's own tables say."""
import re
import shutil
import subprocess
import unittest

from support import ROOT, TestCase, run

OPTIONS_WITH_CHOICES = ("--report", "--format", "--group", "--to", "--input-format", "--generate")


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def program_options():
    """Each with the name of its argument, as in "--limit N"."""
    return re.findall(r"(?m)^  (--[a-z-]+(?: [A-Z.=]+)?)", run("--help").stdout.decode())


def program_option_names():
    return {option.split()[0] for option in program_options()}


def program_choices(option):
    """The values of an option, which the program lists when it refuses another."""
    listed = re.search(r" takes (.*)[;,] not '", run(option, "?").stderr.decode(), re.DOTALL)[1]
    return set(re.findall(r"[\w-]+", listed)) - {"or"}


def generated(what):
    result = run("--generate", what)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


def man_page():
    return read("docs/proftui.1.in").replace("%LISTS%\n", generated("man-lists"))


def man_section(name):
    section = re.search(rf"(?ms)^\.SH {name}\n(.*?)^\.SH ", man_page())[1]
    for escape, character in ((r"\-", "-"), (r"\(ha", "^"), (r"\(ti", "~"), (r"\(aq", "'"), (r"\&", ""), (r"\e", "\\")):
        section = section.replace(escape, character)
    return section


def program_keys():
    """The labels in the table that drives the keyboard and the help screen, such as "j Down"."""
    return man_tags(man_section("KEYS"))


def man_tags(section):
    """What the section's paragraphs are tagged with, without the quotes of the font macros."""
    return [" ".join(tag.replace('"', "").split()) for tag in re.findall(r"(?m)^\.TP.*\n\.\w+ (.*)", section)]


def first_cells(page):
    """For each row of the page's tables, what its first cell has in backticks."""
    return [re.findall(r"`([^`]+)`", cell.replace(r"\|", "|")) for cell in re.findall(r"(?m)^\| (.*?) \|", page)]


def shell(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


class ManPage(TestCase):
    def test_has_the_options_of_the_program_in_their_order(self):
        self.assertEqual(man_tags(man_section("OPTIONS")), program_options())

    def test_has_the_reports_of_the_program(self):
        self.assertEqual(set(man_tags(man_section("REPORTS"))), program_choices("--report"))

    @unittest.skipUnless(shutil.which("mandoc"), "needs mandoc")
    def test_shows_what_is_special_to_roff_as_it_is_typed(self):
        page = self.write("proftui.1", man_page())
        self.assertEqual(shell("mandoc", "-T", "lint", "-W", "warning", page), "")
        text = " ".join(re.sub(".\b", "", shell("mandoc", "-T", "ascii", page)).split())
        for words in ("--subtree PATH Make the row 'a > b > c' the root.", "^R Redo.", "\\ Keep only the stacks",
                      "pprof profile, *.pb.gz, *.pprof"):
            self.assertIn(words, text)

    def test_has_the_formats_of_the_program(self):
        inputs, exports = man_section("FORMATS").split(".SS Export")
        for option, section in (("--input-format", inputs), ("--to", exports)):
            self.assertEqual(set(re.findall(r"[\w-]+", " ".join(man_tags(section)))), program_choices(option))


class Manual(TestCase):
    def test_no_key_has_two_meanings(self):
        keys = " ".join(program_keys()).split()
        self.assertEqual([key for key in keys if keys.count(key) > 1], [])

    def test_has_a_row_for_each_key_and_for_no_other(self):
        section = re.search(r"(?ms)^## Keys\n(.*?)^## ", read("docs/keys.md"))[1]
        self.assertEqual([" ".join(keys) for keys in first_cells(section) if keys], program_keys())

    def test_has_a_row_for_each_option_and_mentions_no_other(self):
        page = read("docs/command-line.md")
        rows = [name for cell in first_cells(page) for name in cell if name.startswith("--")]
        self.assertCountEqual(rows, program_options())
        self.assertEqual(options_in(page), program_option_names())

    def test_has_a_row_for_each_report_and_export(self):
        names = {name for cell in first_cells(read("docs/command-line.md")) for name in cell}
        self.assertEqual((program_choices("--report") | program_choices("--to")) - names, set())


class Completions(TestCase):
    def script(self, shell_name):
        return self.write(shell_name, generated(shell_name))

    def assert_offers(self, offered):
        """`offered` gives what may follow the arguments, of which the last is unfinished."""
        self.assertEqual(offered("--"), program_option_names())
        for option in OPTIONS_WITH_CHOICES:
            with self.subTest(option):
                self.assertEqual(offered(option, ""), program_choices(option))

    @unittest.skipUnless(shutil.which("bash"), "needs bash")
    def test_bash(self):
        script = '. "$0"; COMP_WORDS=(proftui "$@") COMP_CWORD=$#; _proftui; echo "${COMPREPLY[@]}"'

        def offered(*words):
            return set(shell("bash", "-c", script, self.script("bash"), *words).split())

        self.assert_offers(offered)
        self.assertEqual(offered("--format", "=", "t"), {"text", "tsv"})

    @unittest.skipUnless(shutil.which("fish"), "needs fish")
    def test_fish(self):
        def offered(*words):
            lines = shell("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                          self.script("fish"), " ".join(("proftui", *words)))
            return {line.split("\t")[0] for line in lines.splitlines()}

        self.assert_offers(offered)

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh(self):
        """zsh completes only at a terminal, so this reads the specifications that the script passes on."""
        lines = shell("zsh", "-f", "-c", '_arguments() { print -rl -- "$@" }; . "$0"', self.script("zsh"))
        specifications = dict(re.findall(r"(?m)^\*?(--[a-z-]+)=?\[(?:\\.|[^]\\])*\](.*)", lines))

        def offered(option, *value):
            if not value:
                return set(specifications)
            return set(re.fullmatch(r":\w+:\((.*)\)", specifications[option])[1].split())

        self.assert_offers(offered)
