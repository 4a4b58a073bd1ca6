AM_CPPFLAGS = -include config.h -I$(srcdir) -I$(srcdir)/src $(CORE_CFLAGS) $(ZSTD_CFLAGS) $(ISAL_CFLAGS) \
	$(LIBELF_CFLAGS) $(LIBDW_CFLAGS) $(CAPSTONE_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wcast-qual \
	-Wstrict-prototypes -Wmissing-prototypes -Wvla -Wwrite-strings -Wundef $(WERROR)
LDADD = libproftui.a $(CORE_LIBS) $(ZSTD_LIBS) $(ISAL_LIBS) \
	$(LIBDW_LIBS) $(LIBELF_LIBS)
ARFLAGS = cr

# Everything but the terminal, which the tests link too.
noinst_LIBRARIES = libproftui.a
libproftui_a_SOURCES = \
	formats/callgrind/body.c \
	formats/callgrind/deferred.c formats/callgrind/deferred.h \
	formats/callgrind/header.c \
	formats/callgrind/invocations.c formats/callgrind/invocations.h \
	formats/callgrind/names.c formats/callgrind/names.h \
	formats/callgrind/read.c \
	formats/callgrind/reader.h \
	formats/callgrind/sums.c formats/callgrind/sums.h \
	formats/dumps/bpftrace.c \
	formats/dumps/counted.c \
	formats/dumps/dump.c formats/dumps/dump.h \
	formats/dumps/goroutines.c \
	formats/dumps/jstack.c \
	formats/dumps/macos.c \
	formats/export/metric_note.c formats/export/metric_note.h \
	formats/firefox/contents.c formats/firefox/contents.h \
	formats/firefox/frames.c formats/firefox/frames.h \
	formats/firefox/read.c \
	formats/firefox/stacks.c formats/firefox/stacks.h \
	formats/folded/austin.c formats/folded/austin.h \
	formats/folded/doubts.c formats/folded/doubts.h \
	formats/folded/folded.h \
	formats/folded/format.c \
	formats/folded/line.c formats/folded/line.h \
	formats/folded/path.c formats/folded/path.h \
	formats/folded/read.c \
	formats/folded/scan.c formats/folded/scan.h \
	formats/folded/weight.c formats/folded/weight.h \
	formats/folded/write.c \
	formats/format.c formats/format.h \
	formats/ghc/cost_centres.c formats/ghc/cost_centres.h \
	formats/ghc/eventlog/capabilities.c formats/ghc/eventlog/capabilities.h \
	formats/ghc/eventlog/collector.c formats/ghc/eventlog/collector.h \
	formats/ghc/eventlog/heap.c formats/ghc/eventlog/heap.h \
	formats/ghc/eventlog/info_tables.c formats/ghc/eventlog/info_tables.h \
	formats/ghc/eventlog/markers.c formats/ghc/eventlog/markers.h \
	formats/ghc/eventlog/read.c \
	formats/ghc/eventlog/scheduler.c formats/ghc/eventlog/scheduler.h \
	formats/ghc/eventlog/stacks.c formats/ghc/eventlog/stacks.h \
	formats/ghc/eventlog/stream.c formats/ghc/eventlog/stream.h \
	formats/ghc/eventlog/tick_meter.c formats/ghc/eventlog/tick_meter.h \
	formats/ghc/eventlog/ticks.c formats/ghc/eventlog/ticks.h \
	formats/ghc/eventlog/ticky.c formats/ghc/eventlog/ticky.h \
	formats/ghc/heap/censuses.c formats/ghc/heap/censuses.h \
	formats/ghc/heap/labels.c formats/ghc/heap/labels.h \
	formats/ghc/heap/read.c \
	formats/ghc/heap/retainer_sets.c formats/ghc/heap/retainer_sets.h \
	formats/ghc/lifetimes.c \
	formats/ghc/reconcile/figures.c formats/ghc/reconcile/figures.h \
	formats/ghc/reconcile/pruned.c formats/ghc/reconcile/pruned.h \
	formats/ghc/reconcile/rates.c formats/ghc/reconcile/rates.h \
	formats/ghc/reconcile/reconcile.c formats/ghc/reconcile/reconcile.h \
	formats/ghc/reconcile/summary.c formats/ghc/reconcile/summary.h \
	formats/ghc/report/json_reader.c \
	formats/ghc/report/json_strings.c formats/ghc/report/json_strings.h \
	formats/ghc/report/json_tree.c formats/ghc/report/json_tree.h \
	formats/ghc/report/json_writer.c \
	formats/ghc/report/notes.c formats/ghc/report/notes.h \
	formats/ghc/report/retainer_notes.c formats/ghc/report/retainer_notes.h \
	formats/ghc/report/run.c formats/ghc/report/run.h \
	formats/ghc/report/text_chunks.c formats/ghc/report/text_chunks.h \
	formats/ghc/report/text_columns.c formats/ghc/report/text_columns.h \
	formats/ghc/report/text_detect.c formats/ghc/report/text_detect.h \
	formats/ghc/report/text_header.c formats/ghc/report/text_header.h \
	formats/ghc/report/text_layout.c formats/ghc/report/text_layout.h \
	formats/ghc/report/text_names.c formats/ghc/report/text_names.h \
	formats/ghc/report/text_reader.c \
	formats/ghc/report/text_scan.h \
	formats/ghc/report/text_summary.c formats/ghc/report/text_summary.h \
	formats/ghc/report/text_table.c formats/ghc/report/text_table.h \
	formats/ghc/report/text_tree.c formats/ghc/report/text_tree.h \
	formats/ghc/report/text_usual.h \
	formats/ghc/report/text_writer.c \
	formats/ghc/report/writer.c formats/ghc/report/writer.h \
	formats/ghc/ticky/counters.c formats/ghc/ticky/counters.h \
	formats/ghc/ticky/report.c \
	formats/gprof/gmon.c \
	formats/gprof/metrics.c formats/gprof/metrics.h \
	formats/gprof/program.c formats/gprof/program.h \
	formats/gprof/recording.c formats/gprof/recording.h \
	formats/gprof/text.c \
	formats/gprof/text_report.c formats/gprof/text_report.h \
	formats/gprof/text_rows.c formats/gprof/text_rows.h \
	formats/heap/heaptrack.c \
	formats/heap/massif.c \
	formats/heap/recorder.c formats/heap/recorder.h \
	formats/heap/replay.c formats/heap/replay.h \
	formats/input/chunk_names.c formats/input/chunk_names.h \
	formats/input/chunks.c formats/input/chunks.h \
	formats/input/cutter.c formats/input/cutter.h \
	formats/input/decode.c formats/input/decode.h \
	formats/input/gzip.c formats/input/gzip.h \
	formats/input/input.c formats/input/input.h \
	formats/input/mangled.c formats/input/mangled.h \
	formats/input/read_ahead.c formats/input/read_ahead.h \
	formats/jfr/chunk.c formats/jfr/chunk.h \
	formats/jfr/read.c \
	formats/jfr/stacks.c formats/jfr/stacks.h \
	formats/jfr/types.c formats/jfr/types.h \
	formats/jfr/values.c \
	formats/json/ahead.c formats/json/ahead.h \
	formats/json/detect.c formats/json/detect.h \
	formats/json/fields.c formats/json/fields.h \
	formats/json/json.c formats/json/json.h \
	formats/llvm/binary.c \
	formats/llvm/inline_tree.c formats/llvm/inline_tree.h \
	formats/llvm/recorder.c formats/llvm/recorder.h \
	formats/llvm/refusals.c \
	formats/llvm/sections.c formats/llvm/sections.h \
	formats/llvm/text.c \
	formats/llvm/text_line.c formats/llvm/text_line.h \
	formats/load.c \
	formats/native/code_namer.c formats/native/code_namer.h \
	formats/perf/data/abi.h \
	formats/perf/data/attributes.c formats/perf/data/attributes.h \
	formats/perf/data/chain.c formats/perf/data/chain.h \
	formats/perf/data/file.c formats/perf/data/file.h \
	formats/perf/data/mappings.c formats/perf/data/mappings.h \
	formats/perf/data/objects.c formats/perf/data/objects.h \
	formats/perf/data/path_finder.c formats/perf/data/path_finder.h \
	formats/perf/data/paths.c formats/perf/data/paths.h \
	formats/perf/data/read.c \
	formats/perf/data/read_ahead.c formats/perf/data/read_ahead.h \
	formats/perf/data/records.c formats/perf/data/records.h \
	formats/perf/data/sample.c formats/perf/data/sample.h \
	formats/perf/data/sites.c formats/perf/data/sites.h \
	formats/perf/data/survey.c formats/perf/data/survey.h \
	formats/perf/data/tasks.c formats/perf/data/tasks.h \
	formats/perf/data/warnings.c formats/perf/data/warnings.h \
	formats/perf/events.c formats/perf/events.h \
	formats/perf/names.c formats/perf/names.h \
	formats/perf/namesakes.c formats/perf/namesakes.h \
	formats/perf/recorder.c formats/perf/recorder.h \
	formats/perf/script/detect.c \
	formats/perf/script/known_frames.c formats/perf/script/known_frames.h \
	formats/perf/script/line.c formats/perf/script/line.h \
	formats/perf/script/locate.c formats/perf/script/locate.h \
	formats/perf/script/read.c formats/perf/script/read.h \
	formats/perf/script/scan.c formats/perf/script/scan.h \
	formats/perf/script/stack.c formats/perf/script/stack.h \
	formats/perf/script/threads.c formats/perf/script/threads.h \
	formats/perf/sightings.c formats/perf/sightings.h \
	formats/pprof/format.c \
	formats/pprof/header.c formats/pprof/header.h \
	formats/pprof/locations.c formats/pprof/locations.h \
	formats/pprof/pprof.h \
	formats/pprof/prune.c formats/pprof/prune.h \
	formats/pprof/read.c \
	formats/pprof/refusals.c \
	formats/pprof/sample_labels.c formats/pprof/sample_labels.h \
	formats/pprof/tables.c formats/pprof/tables.h \
	formats/pprof/wire.h \
	formats/pprof/write.c \
	formats/pstats/marshal.c formats/pstats/marshal.h \
	formats/pstats/read.c \
	formats/refusals.c formats/refusals.h \
	formats/registry.c formats/registry.h \
	formats/scan/bytes.h \
	formats/scan/decimal.c formats/scan/decimal.h \
	formats/scan/id_table.h \
	formats/scan/scan.c formats/scan/scan.h \
	formats/scan/tally.h \
	formats/scan/wide_scan.h \
	formats/scan/word_digits.h \
	formats/speedscope/contents.c formats/speedscope/contents.h \
	formats/speedscope/frames.c formats/speedscope/frames.h \
	formats/speedscope/measure.c formats/speedscope/measure.h \
	formats/speedscope/metrics.c formats/speedscope/metrics.h \
	formats/speedscope/read.c \
	formats/speedscope/speedscope.h \
	formats/speedscope/write.c \
	formats/svg/write.c \
	formats/trace/event.c formats/trace/event.h \
	formats/trace/lister.c formats/trace/lister.h \
	formats/trace/lists.c \
	formats/trace/order.c \
	formats/trace/read.c \
	formats/trace/slices.c \
	formats/trace/spans.c \
	formats/trace/trace.h \
	formats/v8/call_frame.c formats/v8/call_frame.h \
	formats/v8/line_ticks.c formats/v8/line_ticks.h \
	formats/v8/read.c \
	formats/v8/recording.c formats/v8/recording.h \
	formats/v8/tree.c formats/v8/tree.h \
	formats/valgrind/dhat.c \
	formats/valgrind/frame.c formats/valgrind/frame.h \
	src/base/arena.c src/base/arena.h \
	src/base/arithmetic.h \
	src/base/bisect.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/clock.h \
	src/base/error.c src/base/error.h \
	src/base/escape.c src/base/escape.h \
	src/base/fatal.c src/base/fatal.h \
	src/base/interner.c src/base/interner.h \
	src/base/map.c src/base/map.h \
	src/base/memory.c src/base/memory.h \
	src/base/output.c src/base/output.h \
	src/base/packed_number.h \
	src/base/process.c src/base/process.h \
	src/base/progress.c src/base/progress.h \
	src/base/relay.c src/base/relay.h \
	src/base/safe_file.c src/base/safe_file.h \
	src/base/sort.c src/base/sort.h \
	src/base/statistics.c src/base/statistics.h \
	src/base/text.c src/base/text.h \
	src/base/threads.c src/base/threads.h \
	src/base/trend.c src/base/trend.h \
	src/base/vec.c src/base/vec.h \
	src/document/adopt.c src/document/adopt.h \
	src/document/document.c src/document/document.h \
	src/document/heap.c src/document/heap.h \
	src/document/heap_stacks.c src/document/heap_stacks.h \
	src/document/lifetimes.h \
	src/document/llvm/bodies.c src/document/llvm/bodies.h \
	src/document/llvm/describe.c \
	src/document/llvm/records.c src/document/llvm/records.h \
	src/document/pack.c src/document/pack.h \
	src/document/runtime/runtime.c src/document/runtime/runtime.h \
	src/document/runtime/thread_log.c src/document/runtime/thread_log.h \
	src/model/builder.c src/model/builder.h \
	src/model/call_list.c src/model/call_list.h \
	src/model/check.c src/model/check.h \
	src/model/functions.c src/model/functions.h \
	src/model/graph.c src/model/graph.h \
	src/model/graph_builder.c src/model/graph_builder.h \
	src/model/graph_totals.c src/model/graph_totals.h \
	src/model/labels.c src/model/labels.h \
	src/model/line_costs.c src/model/line_costs.h \
	src/model/line_packer.h \
	src/model/lineage.c src/model/lineage.h \
	src/model/metric.c src/model/metric.h \
	src/model/origins.c src/model/origins.h \
	src/model/preorder.c src/model/preorder.h \
	src/model/profile.c src/model/profile.h \
	src/model/recorded.c src/model/recorded.h \
	src/model/samples.c src/model/samples.h \
	src/model/sides.c src/model/sides.h \
	src/model/stack_batch.c src/model/stack_batch.h \
	src/model/stack_tree.c src/model/stack_tree.h \
	src/model/stacks.c src/model/stacks.h \
	src/model/tracks.c src/model/tracks.h \
	src/model/tree.h \
	src/names/allocator.c src/names/allocator.h \
	src/names/arguments.c src/names/arguments.h \
	src/names/demangle.c src/names/demangle.h \
	src/names/go.c src/names/go.h \
	src/names/haskell.c src/names/haskell.h \
	src/names/haskell_reading.c src/names/haskell_reading.h \
	src/names/java.c src/names/java.h \
	src/names/origin.c src/names/origin.h \
	src/names/package.c src/names/package.h \
	src/names/perf_event.c src/names/perf_event.h \
	src/query/compare/change.c src/query/compare/change.h \
	src/query/compare/combine.c src/query/compare/combine.h \
	src/query/compare/gate.c src/query/compare/gate.h \
	src/query/compare/means.c src/query/compare/means.h \
	src/query/compare/members.h \
	src/query/compare/metric_pairing.c src/query/compare/metric_pairing.h \
	src/query/compare/moves.c \
	src/query/compare/namesakes.c \
	src/query/compare/noise.c src/query/compare/noise.h \
	src/query/compare/pairing.c src/query/compare/pairing.h \
	src/query/compare/twins.c src/query/compare/twins.h \
	src/query/filter/call_sites.c src/query/filter/call_sites.h \
	src/query/filter/filter.c src/query/filter/filter.h \
	src/query/filter/groups.c src/query/filter/groups.h \
	src/query/filter/name_list.c src/query/filter/name_list.h \
	src/query/filter/pattern.c src/query/filter/pattern.h \
	src/query/filter/regex.c src/query/filter/regex.h \
	src/query/filter/removal.c src/query/filter/removal.h \
	src/query/filter/renaming.c src/query/filter/renaming.h \
	src/query/filter/selector.c src/query/filter/selector.h \
	src/query/filter/tree_filters.c src/query/filter/tree_filters.h \
	src/query/graph/cycle_tree.c src/query/graph/cycle_tree.h \
	src/query/graph/filters.c src/query/graph/filters.h \
	src/query/graph/flow.c src/query/graph/flow.h \
	src/query/graph/group.c \
	src/query/graph/hide.c \
	src/query/graph/hide_members.c src/query/graph/hide_members.h \
	src/query/graph/rename.c \
	src/query/graph/rows.c src/query/graph/rows.h \
	src/query/graph/unfold.c src/query/graph/unfold.h \
	src/query/lines/added_up.h \
	src/query/lines/graph_parts.c \
	src/query/lines/lines.c src/query/lines/lines.h \
	src/query/lines/tree_parts.c \
	src/query/rows/chains.c src/query/rows/chains.h \
	src/query/rows/companions.c src/query/rows/companions.h \
	src/query/rows/coverage.c src/query/rows/coverage.h \
	src/query/rows/flat_rows.c src/query/rows/flat_rows.h \
	src/query/rows/inverted_rows.c src/query/rows/inverted_rows.h \
	src/query/rows/locate.c src/query/rows/locate.h \
	src/query/rows/made_rows.c src/query/rows/made_rows.h \
	src/query/rows/order.c src/query/rows/order.h \
	src/query/rows/row_path.c src/query/rows/row_path.h \
	src/query/rows/rows.c src/query/rows/rows.h \
	src/query/rows/tree_rows.c src/query/rows/tree_rows.h \
	src/query/rows/walk.c src/query/rows/walk.h \
	src/query/runtime/advice.c src/query/runtime/advice.h \
	src/query/runtime/figures.c src/query/runtime/figures.h \
	src/query/runtime/part.c src/query/runtime/part.h \
	src/query/runtime/summary.c src/query/runtime/summary.h \
	src/query/runtime/thread_times.c src/query/runtime/thread_times.h \
	src/query/samples/chart.c src/query/samples/chart.h \
	src/query/samples/choose.c src/query/samples/choose.h \
	src/query/samples/copier.c src/query/samples/copier.h \
	src/query/samples/cursor.c src/query/samples/cursor.h \
	src/query/samples/gather.c src/query/samples/gather.h \
	src/query/samples/label_rows.c src/query/samples/label_rows.h \
	src/query/samples/label_totals.c src/query/samples/label_totals.h \
	src/query/samples/lanes.c src/query/samples/lanes.h \
	src/query/samples/range_costs.c src/query/samples/range_costs.h \
	src/query/samples/row_nodes.c src/query/samples/row_nodes.h \
	src/query/samples/select.c src/query/samples/select.h \
	src/query/samples/series.c src/query/samples/series.h \
	src/query/samples/slices.c src/query/samples/slices.h \
	src/query/samples/span_levels.c src/query/samples/span_levels.h \
	src/query/samples/time_text.c src/query/samples/time_text.h \
	src/query/tables/bands.c \
	src/query/tables/cost_columns.c src/query/tables/cost_columns.h \
	src/query/tables/hot_list.c \
	src/query/tables/kinds.c src/query/tables/kinds.h \
	src/query/tables/labels.c \
	src/query/tables/lifetimes.c \
	src/query/tables/lines.c \
	src/query/tables/pauses.c \
	src/query/tables/runtime.c \
	src/query/tables/spans.c \
	src/query/tables/table.c src/query/tables/table.h \
	src/query/tables/threads.c \
	src/query/tables/timeline.c \
	src/report/info.c \
	src/report/report.h \
	src/report/rows_data.c \
	src/report/rows_report.h \
	src/report/rows_text.c \
	src/report/sheet.c src/report/sheet.h \
	src/report/table.c \
	src/report/text_table.c src/report/text_table.h \
	src/session/analysis.c src/session/analysis.h \
	src/session/carried_selection.c src/session/carried_selection.h \
	src/session/census_choice.c src/session/census_choice.h \
	src/session/command_line.c src/session/command_line.h \
	src/session/export.c src/session/export.h \
	src/session/filter_stages.c src/session/filter_stages.h \
	src/session/follow/follower.c src/session/follow/follower.h \
	src/session/follow/tail.c src/session/follow/tail.h \
	src/session/function_choice.c src/session/function_choice.h \
	src/session/listing.c src/session/listing.h \
	src/session/loading.c src/session/loading.h \
	src/session/recorded_code.c src/session/recorded_code.h \
	src/session/selection_stages.c src/session/selection_stages.h \
	src/session/session.c src/session/session.h \
	src/session/source_costs.c src/session/source_costs.h \
	src/session/source_file.c src/session/source_file.h \
	src/session/source_fit.c src/session/source_fit.h \
	src/session/source_haskell.c src/session/source_haskell.h \
	src/session/source_search.c src/session/source_search.h \
	src/session/source_shifts.c src/session/source_shifts.h \
	src/session/source_texts.c src/session/source_texts.h \
	src/session/successors.c src/session/successors.h \
	src/session/sum.c src/session/sum.h \
	src/symbols/binary.c src/symbols/binary.h \
	src/symbols/binary_parts.h \
	src/symbols/build_id.c src/symbols/build_id.h \
	src/symbols/capstone_library.c src/symbols/capstone_library.h \
	src/symbols/disassemble.c src/symbols/disassemble.h \
	src/symbols/dwarf/debug_info.c src/symbols/dwarf/debug_info.h \
	src/symbols/dwarf/index.h \
	src/symbols/dwarf/line_table.c src/symbols/dwarf/line_table.h \
	src/symbols/dwarf/names.c \
	src/symbols/dwarf/opening.c src/symbols/dwarf/opening.h \
	src/symbols/dwarf/places.c \
	src/symbols/dwarf/scopes.c \
	src/symbols/elf_file.c src/symbols/elf_file.h \
	src/symbols/elf_inflate.c src/symbols/elf_inflate.h \
	src/symbols/elf_stubs.c \
	src/symbols/elf_symbols.c src/symbols/elf_symbols.h \
	src/symbols/listed_symbols.c src/symbols/listed_symbols.h \
	src/symbols/ranges.c src/symbols/ranges.h \
	src/symbols/search.c src/symbols/search.h \
	src/symbols/symbol_table.c src/symbols/symbol_table.h \
	src/symbols/unwind.c src/symbols/unwind.h \
	src/symbols/unwind_frame.c src/symbols/unwind_frame.h \
	src/symbols/unwind_rules.c src/symbols/unwind_rules.h \
	src/units/amount.c src/units/amount.h \
	src/units/change.c src/units/change.h

bin_PROGRAMS = proftui
proftui_CPPFLAGS = $(AM_CPPFLAGS) $(CURSES_CFLAGS) -DNCURSES_WIDECHAR=1
proftui_LDADD = $(LDADD) $(CURSES_LIBS)
proftui_SOURCES = \
	src/cli/batch.c src/cli/batch.h \
	src/cli/choices.c src/cli/choices.h \
	src/cli/describe.h \
	src/cli/describe_man.c \
	src/cli/describe_shells.c \
	src/cli/describe_usage.c \
	src/cli/nearby.c src/cli/nearby.h \
	src/cli/options.c src/cli/options.h \
	src/cli/plan.c src/cli/plan.h \
	src/cli/settings.c src/cli/settings.h \
	src/main.c \
	ui/actions.c ui/actions.h \
	ui/browser.c ui/browser.h \
	ui/commands/commands.h \
	ui/commands/copy_command.c \
	ui/commands/export_commands.c \
	ui/commands/file_commands.c \
	ui/commands/filter_commands.c \
	ui/commands/help_commands.c \
	ui/commands/live_options.c ui/commands/live_options.h \
	ui/commands/named_commands.c \
	ui/commands/reload_commands.c \
	ui/commands/search_commands.c \
	ui/commands/time_commands.c \
	ui/commands/view_commands.c \
	ui/following.c ui/following.h \
	ui/heading.c ui/heading.h \
	ui/outline/bookmark.c ui/outline/bookmark.h \
	ui/outline/first_screen.c ui/outline/first_screen.h \
	ui/outline/folds.c \
	ui/outline/moves.c \
	ui/outline/outline.c ui/outline/outline.h \
	ui/outline/row_table.c ui/outline/row_table.h \
	ui/outline/steps.h \
	ui/panes/callers_pane.c \
	ui/panes/details_pane.c \
	ui/panes/glossary.c ui/panes/glossary.h \
	ui/panes/help_pane.c \
	ui/panes/panes.h \
	ui/panes/source/code_drawing.c \
	ui/panes/source/code_view.c ui/panes/source/code_view.h \
	ui/panes/source/drawing.c ui/panes/source/drawing.h \
	ui/panes/source/instruction_view.c ui/panes/source/instruction_view.h \
	ui/panes/source/source_pane.c ui/panes/source/source_pane.h \
	ui/panes/source/subject.h \
	ui/panes/threads_pane.c \
	ui/panes/warnings_pane.c \
	ui/screen.c ui/screen.h \
	ui/state/current_tab.c \
	ui/state/history.c ui/state/history.h \
	ui/state/state.c ui/state/state.h \
	ui/state/time_moves.c ui/state/time_moves.h \
	ui/state/time_state.c ui/state/time_state.h \
	ui/state/traits.c ui/state/traits.h \
	ui/state/widget.h \
	ui/tabs/columns.c ui/tabs/columns.h \
	ui/tabs/flame_chart_tab.c \
	ui/tabs/flame_frames.c ui/tabs/flame_frames.h \
	ui/tabs/flame_tab.c \
	ui/tabs/heap_chart.c ui/tabs/heap_chart.h \
	ui/tabs/outline_common.c ui/tabs/outline_common.h \
	ui/tabs/outline_tab.c \
	ui/tabs/table_extras.c \
	ui/tabs/table_tab.c ui/tabs/table_tab.h \
	ui/tabs/tabs.c ui/tabs/tabs.h \
	ui/tabs/time_common.c ui/tabs/time_common.h \
	ui/tabs/timeline_strips.c ui/tabs/timeline_strips.h \
	ui/tabs/timeline_tab.c \
	ui/tabs/when_strip.c ui/tabs/when_strip.h \
	ui/terminal/busy.c ui/terminal/busy.h \
	ui/terminal/clipboard.c ui/terminal/clipboard.h \
	ui/terminal/keys.c ui/terminal/keys.h \
	ui/terminal/pen.c ui/terminal/pen.h \
	ui/terminal/style.c ui/terminal/style.h \
	ui/terminal/terminal.c ui/terminal/terminal.h \
	ui/ui.c ui/ui.h \
	ui/widgets/action.h \
	ui/widgets/completions.c ui/widgets/completions.h \
	ui/widgets/figures.c ui/widgets/figures.h \
	ui/widgets/list.c ui/widgets/list.h \
	ui/widgets/lookalikes.c ui/widgets/lookalikes.h \
	ui/widgets/names.c ui/widgets/names.h \
	ui/widgets/page.c ui/widgets/page.h \
	ui/widgets/prompt.c ui/widgets/prompt.h \
	ui/widgets/search.c ui/widgets/search.h \
	ui/widgets/short_name.c ui/widgets/short_name.h \
	ui/widgets/strips.c ui/widgets/strips.h \
	ui/widgets/tab_line.c ui/widgets/tab_line.h \
	ui/widgets/table_cells.c ui/widgets/table_cells.h

BUILT_SOURCES = fallback_terminfo.h
fallback_terminfo.h: ui/terminal/fallback.terminfo
	$(AM_V_GEN)compiled=`$(TIC) -I -0 -q -Q2 $(srcdir)/ui/terminal/fallback.terminfo | grep b64:` && \
	echo "#define FALLBACK_TERMINFO \"$$compiled\"" | tr -d '\t' > $@

check_PROGRAMS = unit_tests
unit_tests_LDADD = $(LDADD) -lcmocka
unit_tests_SOURCES = \
	tests/unit/analysis_test.c \
	tests/unit/base_test.c \
	tests/unit/binary_probe.c \
	tests/unit/chunks_test.c \
	tests/unit/every_report.c tests/unit/every_report.h \
	tests/unit/ghc_test.c \
	tests/unit/input_test.c \
	tests/unit/main.c \
	tests/unit/model_test.c \
	tests/unit/outline_test.c \
	tests/unit/pack_test.c \
	tests/unit/source_test.c \
	tests/unit/statistics_test.c \
	tests/unit/suites.h \
	tests/unit/symbols_test.c \
	tests/unit/table_test.c \
	tests/unit/time_test.c \
	ui/outline/first_screen.c \
	ui/outline/folds.c \
	ui/outline/moves.c \
	ui/outline/outline.c \
	ui/outline/row_table.c

check-local: proftui unit_tests
	PROFTUI=./proftui $(srcdir)/tests/run.py

bench: all
	$(srcdir)/bench/run.py --program ./proftui $(BENCH_ARGS)

# Built by scripts/fuzz.
EXTRA_PROGRAMS = fuzz_binary fuzz_load
fuzz_binary_SOURCES = tests/fuzz/fuzz_binary.c
fuzz_binary_LDFLAGS = -fsanitize=fuzzer
fuzz_load_SOURCES = tests/fuzz/fuzz_load.c tests/unit/every_report.c
fuzz_load_LDFLAGS = -fsanitize=fuzzer

# The program writes these from its own tables. A cross build names a native proftui of the same
# version in PROFTUI_FOR_BUILD.
PROFTUI_FOR_BUILD = ./proftui$(EXEEXT)
COMPLETIONS = completions/proftui completions/_proftui completions/proftui.fish
generate_completion = $(MKDIR_P) completions && \
	$(PROFTUI_FOR_BUILD) --generate $$shell >$@.tmp && mv $@.tmp $@
completions/proftui: proftui$(EXEEXT)
	$(AM_V_GEN)shell=bash; $(generate_completion)
completions/_proftui: proftui$(EXEEXT)
	$(AM_V_GEN)shell=zsh; $(generate_completion)
completions/proftui.fish: proftui$(EXEEXT)
	$(AM_V_GEN)shell=fish; $(generate_completion)
proftui.1: docs/proftui.1.in proftui$(EXEEXT)
	$(AM_V_GEN)$(PROFTUI_FOR_BUILD) --generate man-lists >$@.lists && \
	sed -e '/^%LISTS%$$/r $@.lists' -e '/^%LISTS%$$/d' $(srcdir)/docs/proftui.1.in >$@.tmp && \
	rm $@.lists && mv $@.tmp $@

man1_MANS = proftui.1
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
bashcompletion_DATA = completions/proftui
zshcompletion_DATA = completions/_proftui
fishcompletion_DATA = completions/proftui.fish

# The same objects as one stripped file that needs no library.
static: all
	$(MAKE) $(AM_MAKEFLAGS) proftui-static
proftui-static: $(proftui_OBJECTS) libproftui.a static-cjson/libcjson.a
	$(AM_V_CC)$(COMPILE) -DFOR_STATIC_PROGRAM -c -o static-cjson/gzip.o $(srcdir)/formats/input/gzip.c
	$(AM_V_CC)$(COMPILE) -DFOR_STATIC_PROGRAM -c -o static-cjson/capstone_library.o \
		$(srcdir)/src/symbols/capstone_library.c
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -static -s -Wl,--gc-sections -o $@ $(proftui_OBJECTS) \
		static-cjson/gzip.o static-cjson/capstone_library.o libproftui.a \
		-Lstatic-cjson `$(PKG_CONFIG) --static --libs $(MODULES)` $(LIBS)
static-cjson/libcjson.a:
	$(AM_V_GEN)CC='$(CC)' AR='$(AR)' $(srcdir)/scripts/static-cjson static-cjson

# Built from a copy, so that the tree stays as it is. The tests are `make check`'s job.
deb: distdir
	rm -rf deb-build && mkdir deb-build && mv $(distdir) deb-build
	cd deb-build/$(distdir) && MAKEFLAGS= DEB_BUILD_OPTIONS="nocheck $$DEB_BUILD_OPTIONS" \
		dpkg-buildpackage --build=binary --no-sign --build-profiles=nocheck
	mv deb-build/proftui_*.deb .

# Not in EXTRA_DIST, where make would take the folder bench for the target.
SHIPPED = .clang-format .clang-tidy .flake8 CHANGELOG.md CONTRIBUTING.md LICENSE README.md \
	bench debian docs examples screenshots scripts tests
EXTRA_DIST = docs/proftui.1.in ui/terminal/fallback.terminfo
dist-hook:
	chmod -R u+w $(distdir)
	for name in $(SHIPPED); do \
		test ! -e $(srcdir)/$$name || cp -pR $(srcdir)/$$name $(distdir) || exit 1; \
	done
	chmod -R u+w $(distdir)
	find $(distdir) \( -name __pycache__ -o -name .deps -o -name .dirstamp -o -name '*.o' \) \
		-prune -exec rm -rf {} +

CLEANFILES = $(COMPLETIONS) fallback_terminfo.h $(EXTRA_PROGRAMS) proftui.1 proftui-static proftui_*.deb
clean-local:
	rm -rf deb-build static-cjson

.PHONY: bench deb static
