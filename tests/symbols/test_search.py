"""Finding a binary and its debug file, and refusing those of another build."""
import lzma
import os
import select
import socket
from unittest import mock

from symbols.probe import BinaryTest

SOURCE = "static int hidden(int x) { return x * %d; }\nint main(int n, char **v) { return hidden(n); }\n"
NAMED, NAMELESS = ("hidden", [1]), ("", [])


class Search(BinaryTest):
    def setUp(self):
        super().setUp()
        self.program = self.folder / "app"
        self.compile(3)
        self.id = self.build_id("app")
        self.address = self.functions("app")["hidden"].start
        self.by_id = f".build-id/{self.id[:2]}/{self.id[2:]}"

    def compile(self, factor, build_id="sha1"):
        self.write("app.c", SOURCE % factor)
        self.tool("gcc", "-g", f"-Wl,--build-id={build_id}", "app.c", "-o", "app")

    def move(self, name, destination):
        self.write(destination, (self.folder / name).read_bytes())
        (self.folder / name).unlink()

    def split(self, *options):
        self.tool("objcopy", "--only-keep-debug", "app", "app.dbg")
        self.tool("objcopy", "--strip-all", *options, "app")

    def look(self, **options):
        status, (answer,) = self.symbolize(self.program, [self.address], **{"build_id": self.id, **options})
        return status, (answer.symbol, [frame.line for frame in answer.frames])

    def test_each_status(self):
        self.assertEqual(self.look(), ("found", NAMED))
        self.split()
        self.assertEqual(self.look(), ("stripped", NAMELESS))
        self.compile(5)
        self.assertEqual(self.look(), ("rebuilt", NAMELESS))
        self.assertEqual(self.look(build_id=""), ("found", NAMED))
        self.write("app", "#!/bin/sh\n")
        self.assertEqual(self.look(), ("not ELF", NAMELESS))
        self.program.unlink()
        self.assertEqual(self.look(), ("missing", NAMELESS))
        os.mkfifo(self.program)
        self.assertEqual(self.look(), ("not ELF", NAMELESS))

    def test_a_short_id_may_be_padded(self):
        self.compile(3, "md5")
        self.assertEqual(self.look(build_id=self.build_id("app") + "00" * 4), ("found", NAMED))

    def test_the_copy_in_the_cache_of_perf_stands_in_for_a_rebuilt_program(self):
        self.move("app", f"home/.debug/{self.by_id}/elf")
        self.compile(5)
        self.assertEqual(self.look(), ("found", NAMED))

    def test_symfs(self):
        root = self.folder / "root"
        self.assertEqual(self.look(symfs=root, build_id=""), ("missing", NAMELESS))
        self.move("app", f"root{self.program}")
        self.assertEqual(self.look(symfs=root, build_id=""), ("found", NAMED))
        self.move(f"root{self.program}", "root/app")
        self.assertEqual(self.look(symfs=root), ("found", NAMED))

    def test_every_place_of_a_debug_file(self):
        self.split("--add-gnu-debuglink=app.dbg")
        place = "app.dbg"
        for other in (".debug/app.dbg", "app.debug", f"root/usr/lib/debug/{self.by_id}.debug",
                      f"root/usr/lib/debug{self.folder}/app.dbg", f"home/.debug/{self.by_id}/debug",
                      f"home/.cache/debuginfod_client/{self.id}/debuginfo", "app.dbg"):
            self.move(place, other)
            place = other
            self.assertEqual(self.look(symfs=self.folder / "root"), ("found", NAMED), place)

    def test_the_debug_file_of_another_build_is_not_used(self):
        for build_id in ("sha1", "none"):
            self.compile(3, build_id)
            self.address = self.functions("app")["hidden"].start
            self.split("--add-gnu-debuglink=app.dbg")
            self.assertEqual(self.look(build_id=""), ("found", NAMED))

            self.move("app", "kept")
            self.compile(5, build_id)
            self.split()
            self.move("kept", "app")
            self.assertEqual(self.look(build_id=""), ("stripped", NAMELESS))

    def test_mini_debug_info(self):
        self.split()
        self.tool("objcopy", "--strip-debug", "app.dbg")
        self.write("mini.xz", lzma.compress((self.folder / "app.dbg").read_bytes()))
        self.tool("objcopy", "--add-section", ".gnu_debugdata=mini.xz", "app")
        self.assertEqual(self.look(), ("found", ("hidden", [])))

    def test_no_debuginfod_server_is_asked(self):
        self.split("--add-gnu-debuglink=app.dbg")
        (self.folder / "app.dbg").unlink()
        with socket.create_server(("127.0.0.1", 0)) as server:
            with mock.patch.dict(os.environ, DEBUGINFOD_URLS=f"http://127.0.0.1:{server.getsockname()[1]}"):
                self.assertEqual(self.look(), ("stripped", NAMELESS))
            self.assertEqual(select.select([server], [], [], 0)[0], [])

    def test_the_vdso_is_this_kernels_only_if_the_id_allows(self):
        _, answers = self.symbolize("[vdso]", range(0, 0x4000, 4))
        self.assertTrue(any("clock_gettime" in answer.symbol for answer in answers))
        self.assertEqual(self.symbolize("[vdso]", build_id=self.id)[0], "rebuilt")
