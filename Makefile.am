AM_CPPFLAGS = -include config.h -I$(srcdir) -I$(srcdir)/src $(CORE_CFLAGS) $(ZSTD_CFLAGS) \
	$(LIBELF_CFLAGS) $(LIBDW_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wcast-qual \
	-Wstrict-prototypes -Wmissing-prototypes -Wvla -Wwrite-strings -Wundef $(WERROR)
LDADD = libproftui.a $(CORE_LIBS) $(ZSTD_LIBS) $(LIBDW_LIBS) $(LIBELF_LIBS)
ARFLAGS = cr

# Everything but the terminal, which the tests link too.
noinst_LIBRARIES = libproftui.a
libproftui_a_SOURCES = \
	formats/decode.c formats/decode.h \
	formats/folded.c \
	formats/format.c formats/format.h \
	formats/input.c formats/input.h \
	formats/json.c formats/json.h \
	formats/load.c \
	formats/registry.c formats/registry.h \
	src/base/arena.c src/base/arena.h \
	src/base/arithmetic.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/error.c src/base/error.h \
	src/base/escape.c src/base/escape.h \
	src/base/interner.c src/base/interner.h \
	src/base/map.c src/base/map.h \
	src/base/memory.c src/base/memory.h \
	src/base/output.c src/base/output.h \
	src/base/progress.c src/base/progress.h \
	src/base/sort.c src/base/sort.h \
	src/base/text.c src/base/text.h \
	src/base/vec.c src/base/vec.h \
	src/cli/batch.c src/cli/batch.h \
	src/cli/plan.c src/cli/plan.h \
	src/cli/settings.c src/cli/settings.h \
	src/model/amount.c src/model/amount.h \
	src/model/builder.c src/model/builder.h \
	src/model/demangle.c src/model/demangle.h \
	src/model/document.c src/model/document.h \
	src/model/functions.c src/model/functions.h \
	src/model/graph.c src/model/graph.h \
	src/model/graph_builder.c src/model/graph_builder.h \
	src/model/graph_totals.c src/model/graph_totals.h \
	src/model/heap.c src/model/heap.h \
	src/model/lifetimes.h \
	src/model/line_costs.c src/model/line_costs.h \
	src/model/metric.c src/model/metric.h \
	src/model/profile.c src/model/profile.h \
	src/model/tree.h \
	src/query/bands.c src/query/bands.h \
	src/query/call_sites.c src/query/call_sites.h \
	src/query/combine.c src/query/combine.h \
	src/query/filter.c src/query/filter.h \
	src/query/flat_rows.c src/query/flat_rows.h \
	src/query/graph_filters.c src/query/graph_filters.h \
	src/query/graph_flow.c src/query/graph_flow.h \
	src/query/graph_hide.c \
	src/query/graph_rows.c src/query/graph_rows.h \
	src/query/groups.c src/query/groups.h \
	src/query/inverted_rows.c src/query/inverted_rows.h \
	src/query/made_rows.c src/query/made_rows.h \
	src/query/order.c src/query/order.h \
	src/query/pattern.c src/query/pattern.h \
	src/query/row_path.c src/query/row_path.h \
	src/query/rows.c src/query/rows.h \
	src/query/tree_filters.c src/query/tree_filters.h \
	src/query/tree_rows.c src/query/tree_rows.h \
	src/query/walk.c src/query/walk.h \
	src/report/heap.c \
	src/report/info.c \
	src/report/lifetimes.c \
	src/report/report.h \
	src/report/rows_data.c \
	src/report/rows_report.h \
	src/report/rows_text.c \
	src/report/sheet.c src/report/sheet.h \
	src/report/text_table.c src/report/text_table.h \
	src/session/analysis.c src/session/analysis.h \
	src/session/export.c src/session/export.h \
	src/session/safe_file.c src/session/safe_file.h \
	src/session/session.c src/session/session.h

bin_PROGRAMS = proftui
proftui_LDADD = $(LDADD) $(CURSES_LIBS)
proftui_SOURCES = \
	src/main.c

# Built by scripts/fuzz.
EXTRA_PROGRAMS = fuzz_load
fuzz_load_SOURCES = tests/fuzz/fuzz_load.c
fuzz_load_LDFLAGS = -fsanitize=fuzzer
