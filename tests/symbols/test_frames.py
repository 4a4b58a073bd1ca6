"""Symbols, lines and inlined calls, for every byte of code in programs that are compiled here."""
import json
import os
import random
import re
import unittest

from support import HAS_ZSTD
from symbols.probe import BinaryTest

HEADER = """\
#define INLINE inline __attribute__((always_inline))
extern volatile int sink;
namespace geo {
template <class T> struct Box {
    T side;
    INLINE T area() const { sink = 1; return side * side; }
};
INLINE int twice(int x) { sink = x; return Box<int>{x}.area() * 2; }
}
"""
MAIN = """\
#include "../include/geo.h"
volatile int sink;
int other(int);
namespace app { namespace {
struct Counter { INLINE void bump(int x) { sink = geo::twice(x); } };
} }
static INLINE int local(int x) { sink = x + 7; return sink; }
int (*volatile address_of_local)(int) = local;
__attribute__((noinline)) int work(int n)
{
    auto each = [](int i) __attribute__((always_inline)) { app::Counter().bump(i); };
    struct Inner { __attribute__((noinline)) static int get(int x) { return geo::twice(x); } };
    for (int i = 0; i < n; i++) {
        each(i);
        sink = local(i) + Inner::get(i);
    }
    return other(n);
}
int main(int count, char **) { return work(count); }
"""
OTHER = """\
#include "../../include/geo.h"
int other(int x) { return geo::twice(x + sink); }
"""
SOURCES = ("src/main.cpp", "src/lib/other.cpp")


class Frames(BinaryTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.write("include/geo.h", HEADER)
        self.write(SOURCES[0], MAIN)
        self.write(SOURCES[1], OTHER)
        self.program = self.folder / "app"

    def answers(self):
        """{address: Answer} for the functions of the sources above, whose symbols it checks."""
        owners = {address: name for name, code in self.functions("app").items() for address in code
                  if re.search("main|work|other|local", name)}
        status, answers = self.symbolize(self.program, owners)
        self.assertEqual((status, [answer.symbol for answer in answers]), ("found", list(owners.values())))
        return dict(zip(owners, answers))

    def assert_as_llvm_says(self):
        answers = self.answers()
        listing = self.tool("llvm-symbolizer-19", "--output-style=JSON", "--no-demangle", "-e", "app",
                            stdin="".join(f"{address:#x}\n" for address in answers))
        for answer, line in zip(answers.values(), listing.splitlines()):
            expected = json.loads(line)["Symbol"]
            self.assertEqual([(frame.file, frame.line) for frame in answer.frames],
                             [(os.path.normpath(frame["FileName"]), frame["Line"]) for frame in expected])
            for frame, theirs in zip(answer.frames[:-1], expected):
                lambdas_line = 11
                self.assertEqual(frame.declared_line, theirs["StartLine"] or lambdas_line)
                if theirs["FunctionName"].startswith("_Z"):
                    self.assertEqual(frame.function, theirs["FunctionName"])

        # The header is reached by two paths, and its function is still declared in one place.
        declared = {frame[3:] for answer in answers.values() for frame in answer.frames
                    if frame.function == "_ZN3geo5twiceEi"}
        self.assertEqual(declared, {(str(self.folder / "include/geo.h"), 8)})
        self.assertEqual(max(len(answer.frames) for answer in answers.values()), 5)

    def check(self, compiler, *options):
        self.tool(compiler, "-O2", "-g", *options, *SOURCES, "-o", "app")
        self.assert_as_llvm_says()

    def test_gcc(self):
        self.check("g++")

    def test_gcc_with_compressed_dwarf_4(self):
        self.check("g++", "-gdwarf-4", "-gz")

    @unittest.skipUnless(HAS_ZSTD, "built without zstd")
    def test_dwarf_that_zstd_has_packed(self):
        self.check("g++", "-Wl,--compress-debug-sections=zstd")

    def test_gcc_with_link_time_optimisation(self):
        self.check("g++", "-flto")

    def test_gcc_with_split_dwarf(self):
        self.check("g++", "-gsplit-dwarf")

    def test_clang(self):
        self.check("clang++")

    def test_clang_with_split_dwarf(self):
        self.check("clang++", "-gsplit-dwarf")

    def test_aarch64(self):
        self.cross_compile("aarch64", "-O2", "-g", "-static", "-Wl,-e,main", *SOURCES, "-o", "app")
        self.assert_as_llvm_says()

    def test_functions_with_no_mangled_name_get_a_full_one(self):
        self.tool("g++", "-O2", "-g", *SOURCES, "-o", "app")
        inlined = {frame.function for answer in self.answers().values() for frame in answer.frames[:-1]}
        self.assertEqual(inlined, {"_ZN3geo5twiceEi", "_ZNK3geo3BoxIiE4areaEv", "_ZL5locali",
                                   "app::(anonymous namespace)::Counter::bump", "work::{lambda}::operator()"})

    def test_code_that_the_linker_discarded_has_no_say(self):
        """Its lines stay in the file, from address 0 on, and so lie over those of the real code."""
        self.write("gc.c", "volatile int sink;\nvoid unused(void) {\n" + "sink++;\nsink--;\n" * 400
                   + "}\nint main(void) { " + "sink++; " * 20 + "return 0; }\n")
        self.tool("gcc", "-g", "-fPIE", "-pie", "-ffunction-sections", "-Wl,--gc-sections", "gc.c", "-o", "app")
        places = {(frame.function, frame.line) for answer in self.answers().values() for frame in answer.frames}
        self.assertEqual(places, {("main", 804)})

    def test_damaged_files_give_some_answer(self):
        self.tool("g++", "-O2", "-g", *SOURCES, "-o", "app")
        addresses, whole = list(self.answers())[::7], self.program.read_bytes()
        sections = re.findall(r"\.(?:debug_\w+|symtab|rela\.\w+) +\w+ +\w+ (\w+) (\w+)",
                              self.tool("readelf", "-SW", "app"))
        generator = random.Random(1)
        for offset, size in sections * 3:
            damaged = bytearray(whole)
            for _ in range(4):
                damaged[int(offset, 16) + generator.randrange(int(size, 16))] = generator.randrange(256)
            status, answers = self.symbolize(self.write("damaged", damaged), addresses)
            self.assertEqual((status, len(answers)), ("found", len(addresses)))


class Stubs(BinaryTest):
    SOURCE = "int first(int), second(int);\nint both(int x) { return first(x) + second(x); }\n"

    def assert_stubs_are_named(self, disassembler):
        listing = self.tool(disassembler, "-d", "lib.so")
        stubs = {int(start, 16): name for start, name in re.findall(r"(?m)^(\w+) <(\w+@plt)>:", listing)}
        self.assertLessEqual({"first@plt", "second@plt"}, set(stubs.values()))
        for offset in (0, 7):
            _, answers = self.symbolize(self.folder / "lib.so", [start + offset for start in stubs])
            self.assertEqual([answer.symbol for answer in answers], list(stubs.values()))

    def test_this_machine(self):
        self.write("lib.c", self.SOURCE)
        marked = ["-fcf-protection", "-Wl,-z,ibtplt"] if os.uname().machine == "x86_64" else []
        for options in ([], ["-Wl,-z,now"], marked):
            self.tool("gcc", "-shared", "-fPIC", *options, "lib.c", "-o", "lib.so")
            self.assert_stubs_are_named("objdump")

    def test_aarch64(self):
        self.write("lib.c", self.SOURCE)
        self.cross_compile("aarch64", "-shared", "-fPIC", "lib.c", "-o", "lib.so")
        self.assert_stubs_are_named("llvm-objdump-19")
