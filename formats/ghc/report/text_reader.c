/* The text report of +RTS -p, -P and -pa, or any run of lines from one. Its parts, in order:
 *
 *     title, command, totals     text_header.c
 *     summary table              the self cost of the largest cost centres
 *     call tree                  text_chunks.c, text_tree.c
 */
#include "formats/ghc/reconcile/reconcile.h"
#include "formats/ghc/report/retainer_notes.h"
#include "formats/ghc/report/text_chunks.h"
#include "formats/ghc/report/text_detect.h"
#include "formats/ghc/report/text_header.h"
#include "formats/ghc/report/text_summary.h"
#include "formats/ghc/report/text_tree.h"
#include "formats/ghc/report/text_usual.h"
#include "formats/ghc/report/writer.h"

#include <inttypes.h>

#define WHAT_TO_OPEN "open the file as GHC wrote it, or its summary table alone"

/* Lines that are not rows. They are damage if rows follow, and otherwise may be any other text. */
struct stray_lines {
    uint64_t first, count;
    bool after_blank, look_like_rows;
};

/* The row with the most bytes. Its percentage says what the total must be, if no header does. */
struct largest_row {
    int64_t bytes;
    figure share;
};

struct reader {
    struct load *load;
    struct ghc_landmarks landmarks;
    struct ghc_run run;
    struct builder builder;
    struct ghc_table table;
    struct ghc_tree tree;
    struct figures figures;
    bool summary_has_counts;

    struct stray_lines stray;
    uint64_t label_lines; /* stray lines that may yet prove to be the start of a label */
    struct largest_row largest;
    uint64_t rows, damaged_lines;
    uint64_t first_damage, first_contradiction; /* line numbers, or 0 */
    bool cut_off, has_second_report;
};

static void add_summary_row(struct reader *reader, const struct ghc_row *row)
{
    struct figures *figures = &reader->figures;
    const struct summary_row summary_row = {
        .function = row->function,
        .self = {row->printed.self[GHC_TIME], row->printed.self[GHC_ALLOC]},
        .count = {row->cost[GHC_TIME], row->cost[GHC_ALLOC]}};
    vec_push(&figures->summary, summary_row);

    if (reader->load->input->line_unfinished && reader->summary_has_counts &&
        ghc_summary_ends_short(figures, &reader->run))
        figures->summary.count--;
}

/* Whether the line starts a table, as its heading or as the first row of one that has none. */
static bool start_table(struct reader *reader, struct text line)
{
    struct ghc_table *table = &reader->table;
    struct input *input = reader->load->input;
    if (ghc_table_start(table, line, reader->load->functions))
        return true;

    struct ghc_columns columns;
    if (reader->landmarks.tree_heading || !ghc_infer_columns(line, &columns))
        return false;
    if (table->functions && !columns.is_tree)
        return false;

    input_unread_line(input, line);
    ghc_table_start_bare(table, input_unread(input), reader->load->functions);
    return true;
}

/* Reads up to the first row of the tree. False if there is no tree. */
static bool read_summary(struct reader *reader)
{
    struct ghc_table *table = &reader->table;
    struct text line;
    while (input_line(reader->load->input, &line)) {
        struct ghc_row row;
        if (ghc_is_overheading(line)) {
            table->layout.lost_indentation = !is_blank(*line.at);
        } else if (start_table(reader, line)) {
            if (table->layout.columns.is_tree)
                return true;
            if (reader->figures.summary.count) {
                load_warn(reader->load, SECOND_REPORT);
                return false;
            }
            reader->summary_has_counts = table->layout.columns.has_counts;
            reader->figures.summary_is_exhaustive =
                table->layout.columns.has_spans && !table->is_bare;
        } else if (table->functions && ghc_table_read(table, line, &row) != LINE_OTHER) {
            add_summary_row(reader, &row);
            reader->run.includes_builtins |= table->lists_collector;
        }
    }
    return false;
}

static void note_damage(struct reader *reader, uint64_t line, uint64_t count)
{
    if (!reader->first_damage)
        reader->first_damage = line;
    reader->damaged_lines += count;
}

static void skip_stray_lines(struct reader *reader)
{
    note_damage(reader, reader->stray.first, reader->stray.count);
    ghc_tree_lose_rows(&reader->tree);
}

static void note_stray_line(struct reader *reader, struct text line)
{
    struct stray_lines *stray = &reader->stray;
    if (!text_trim(line).length) {
        stray->after_blank = true;
        return;
    }

    if (stray->count == 0) {
        struct ghc_row row = {0};
        stray->first = reader->load->input->line;
        stray->look_like_rows = (!stray->after_blank && *line.at == ' ') ||
                                ghc_read_numbers(&reader->table.layout.columns, line, &row).length;
    }
    stray->count++;
}

/* Its column or the totals can show that the last number of an unfinished line is whole. */
static bool may_be_cut(const struct reader *reader, const struct ghc_row *row)
{
    if (!reader->load->input->line_unfinished || !reader->table.layout.columns.has_counts)
        return false;
    if (ghc_fills_columns(&reader->table.layout.columns, reader->table.line))
        return false;

    const uint64_t bytes =
        builder_magnitude(&reader->builder, GHC_ALLOC) + (uint64_t)row->cost[GHC_ALLOC];
    return bytes != (uint64_t)reader->run.total[GHC_ALLOC];
}

static inline void count_row(struct reader *reader, int64_t bytes, figure share)
{
    reader->rows++;
    if (bytes > reader->largest.bytes)
        reader->largest = (struct largest_row){bytes, share};
}

static void add_row(struct reader *reader, const struct ghc_row *row)
{
    const uint64_t line = reader->load->input->line;
    if (reader->stray.count)
        skip_stray_lines(reader);
    reader->stray = (struct stray_lines){0};

    const enum placement placement = ghc_tree_add(&reader->tree, row);
    if (placement != PLACED)
        note_damage(reader, line, 0);
    if (placement == CONTRADICTS && !reader->first_contradiction)
        reader->first_contradiction = line;

    count_row(reader, row->cost[GHC_ALLOC], row->printed.self[GHC_ALLOC]);
}

static bool begins_another_report(struct text line)
{
    struct ghc_columns columns;
    return ghc_is_title(line) || ghc_read_heading(text_trim_left(line), &columns);
}

/* Reads any line of the tree. Returns the function if the line is a row by itself, or NO_ID. */
static function_id read_line(struct reader *reader, struct text line)
{
    struct ghc_row row;
    const enum line_kind kind = ghc_table_read(&reader->table, line, &row);
    if (kind == LINE_JOINED_ROW)
        reader->stray.count -= MIN(reader->label_lines, reader->stray.count);

    if (!reader->table.pending.count)
        reader->label_lines = 0;
    else if (text_trim(line).length)
        reader->label_lines++;

    if (kind != LINE_OTHER && ghc_tree_fits(&reader->tree, &row) && !may_be_cut(reader, &row)) {
        add_row(reader, &row);
    } else if (begins_another_report(line)) {
        load_warn(reader->load, SECOND_REPORT);
        reader->has_second_report = true;
    } else {
        note_stray_line(reader, line);
    }
    return kind == LINE_ROW ? row.function : NO_ID;
}

/* False if the line has to be read anew: it is no plain row, is the first with its names, or comes
 * after a line that was no row. */
static inline bool take_scanned_row(struct reader *reader, const struct scanned_line *scanned,
                                    const function_id *functions)
{
    if (scanned->name == NO_ID || reader->stray.count || reader->stray.after_blank)
        return false;
    const function_id function = functions[scanned->name];
    if (function == NO_ID)
        return false;

    if (scanned_prints_zeros(scanned) &&
        ghc_tree_add_zeros(&reader->tree, scanned->depth, function, scanned->cost)) {
        reader->load->input->line++;
        count_row(reader, scanned->cost[GHC_ALLOC], 0);
        return true;
    }

    const struct ghc_row row = scanned_row(scanned, function);
    if (!ghc_tree_fits(&reader->tree, &row))
        return false;

    reader->load->input->line++;
    add_row(reader, &row);
    return true;
}

static void take_chunk(struct reader *reader, const struct scanned_lines *lines)
{
    struct input *input = reader->load->input;
    while (lines->functions->count < lines->name_count)
        vec_push(lines->functions, NO_ID);
    function_id *functions = lines->functions->at;

    const struct scanned_line *scanned = lines->all.at, *const end = scanned + lines->all.count;
    for (; scanned < end && !reader->has_second_report; scanned++) {
        if (take_scanned_row(reader, scanned, functions))
            continue;

        struct text line = {0};
        input->at = input->buffer + scanned->offset;
        input_line(input, &line);
        const function_id function = read_line(reader, line);
        if (scanned->name != NO_ID)
            functions[scanned->name] = function;
    }
}

/* Arrays that need not grow save 8 ms for a million rows. What is never used costs nothing. */
static void expect_rows(struct reader *reader)
{
    const size_t row_bytes = reader->table.layout.columns.entries_end + strlen(ZERO_FIGURES);
    const size_t count = (size_t)MIN(reader->load->input->status->size / row_bytes, NODE_LIMIT);
    builder_expect(&reader->builder, count);
    if (reader->tree.figures)
        vec_reserve(&reader->figures.rows, count);
}

static void read_rows(struct reader *reader)
{
    expect_rows(reader);

    struct chunks *chunks = ghc_chunks_open(reader->load->input, &reader->table.layout);
    for (const struct chunk *chunk; !reader->has_second_report && (chunk = chunks_next(chunks));)
        take_chunk(reader, chunk->result);
    chunks_close(chunks);
}

static void judge_ending(struct reader *reader)
{
    if (!reader->stray.look_like_rows)
        return;

    reader->cut_off = reader->load->input->line_unfinished && reader->stray.count == 1;
    if (reader->cut_off)
        ghc_tree_lose_rows(&reader->tree);
    else
        skip_stray_lines(reader);
}

/* Whether ticks and bytes show that rows are lost. */
static bool counts_fall_short(const struct reader *reader)
{
    if (!reader->table.layout.columns.has_counts)
        return false;

    const int64_t *stated = reader->run.total;
    const int64_t ticks = (int64_t)builder_magnitude(&reader->builder, GHC_TIME);
    const int64_t bytes = (int64_t)builder_magnitude(&reader->builder, GHC_ALLOC);
    if (ticks < stated[GHC_TIME])
        return true;
    if (stated[GHC_ALLOC] != NOT_STATED)
        return bytes < stated[GHC_ALLOC];

    const double largest_share = reader->largest.share + 0.51;
    return (double)bytes * largest_share < (double)reader->largest.bytes * FULL_FIGURE;
}

/* Only the indentation says who called whom, so a tree that has lost it is not shown at all. */
static bool check_indentation(struct reader *reader)
{
    struct load *load = reader->load;
    const uint64_t lines = reader->rows + reader->damaged_lines;
    if (reader->table.layout.columns.is_squeezed && reader->tree.deepest <= 1 && lines > 2)
        return load_fail_at(load, WHOLE_FILE,
                            "runs of spaces were squeezed into one, and with them the indentation "
                            "that gives the call tree; " WHAT_TO_OPEN);

    /* A row that was taken out leaves its children to the row above, which cannot hold them. */
    const bool rows_were_taken_out = counts_fall_short(reader) && !reader->tree.is_excerpt &&
                                     reader->run.total[GHC_ALLOC] != NOT_STATED;
    if (reader->first_contradiction && !rows_were_taken_out)
        return load_fail_at(load, AT_LINE(reader->first_contradiction),
                            "this row costs more than its caller has inherited, so the indentation "
                            "was changed or rows were taken out; " WHAT_TO_OPEN);

    enum { FEW_LINES = 3 };
    if (reader->damaged_lines > MAX(reader->rows, FEW_LINES) && reader->rows <= FEW_LINES)
        return load_fail_at(load, AT_LINE(reader->first_damage),
                            "the rows do not keep to their columns, so their indentation was "
                            "changed or their lines were wrapped; " WHAT_TO_OPEN);
    return true;
}

/* To be freed. */
static char *describe_damage(uint64_t damaged_lines)
{
    if (damaged_lines == 0)
        return string_printf("rows are missing before this one");
    if (damaged_lines == 1)
        return string_printf("skipped a damaged row");
    return string_printf("skipped %" PRIu64 " damaged rows, the first here", damaged_lines);
}

/* The last warning tells how much was lost. */
static void warn_of_faults(struct reader *reader, bool consistent)
{
    struct load *load = reader->load;
    const struct ghc_run *run = &reader->run;
    const struct place end = AT_LINE(load->input->line);
    char *damage = describe_damage(reader->damaged_lines);

    if (reader->cut_off) {
        if (reader->first_damage)
            load_warn_at(load, AT_LINE(reader->first_damage), "%s", damage);
        ghc_run_check(run, &reader->builder, load, end, "the report is cut off");
    } else if (reader->first_damage) {
        ghc_run_check(run, &reader->builder, load, AT_LINE(reader->first_damage), damage);
    } else if (!consistent) {
        ghc_run_check(run, &reader->builder, load, end,
                      "the report is cut off or rows are missing or changed");
    } else if (reader->table.layout.columns.has_counts) {
        ghc_run_check(run, &reader->builder, load, end, NULL);
    }
    free(damage);
}

/* False if the percentages contradict one another or the totals. */
static bool work_out_costs(struct reader *reader)
{
    struct ghc_run *run = &reader->run;
    int64_t total[GHC_COSTS];
    for (metric_id metric = 0; metric < GHC_COSTS; metric++) {
        const bool has_cost = reader->figures.rows.at[0].inherited[metric] > 0;
        total[metric] = ghc_run_total_for_figures(run, metric, has_cost);
    }

    run->estimate =
        "A -p report gives time and allocation only as percentages with one decimal, so "
        "costs are worked out from those. Run with +RTS -P or -pj for exact ones.";
    return reconcile(&reader->figures, total, &reader->builder);
}

static bool finish_tree(struct reader *reader)
{
    judge_ending(reader);
    if (!check_indentation(reader))
        return false;

    if (reader->table.layout.columns.has_counts)
        warn_of_faults(reader, !counts_fall_short(reader));
    else
        warn_of_faults(reader, work_out_costs(reader));

    reader->run.includes_builtins |= reader->table.lists_collector;
    vec_free(&reader->figures.rows);
    return true;
}

static bool finish_summary(struct reader *reader)
{
    struct load *load = reader->load;
    if (!reader->figures.summary.count && reader->landmarks.prefixed_heading)
        return load_fail_at(load, WHOLE_FILE,
                            "each line has a prefix, such as a log's timestamp or a quotation "
                            "mark; remove it and keep the spaces after it, as cut -c does");
    if (!reader->figures.summary.count && reader->landmarks.no_break_spaces)
        return load_fail_at(
            load, WHOLE_FILE,
            "its columns are padded with no-break spaces (U+00A0), as on a web page; "
            "replace them with plain spaces");
    if (!reader->figures.summary.count)
        return load_fail(load, "the report is cut off or damaged: it has no call tree and no "
                               "summary table");

    /* The notes of an export describe its tree. */
    cJSON_Delete(reader->run.notes);
    reader->run.notes = NULL;

    if (!ghc_summary_build(&reader->figures, reader->summary_has_counts, &reader->run,
                           &reader->builder, load->functions))
        return load_fail_at(load, WHOLE_FILE, "the summary table adds up to more than 100%%");

    load_warn(load, "the call tree is missing, or its lines were wrapped or cut short, so this is "
                    "only the summary table: self costs, with no callers");
    return true;
}

static const char *title_for(bool has_counts, bool includes_builtins)
{
    if (!has_counts)
        return "GHC -p";
    return includes_builtins ? "GHC -pa" : "GHC -P";
}

static bool read_report(struct reader *reader)
{
    struct load *load = reader->load;
    ghc_read_header(load, reader->landmarks.title, &reader->run);
    if (read_summary(reader)) {
        if (!reader->table.layout.columns.has_counts)
            reader->tree.figures = &reader->figures;
        read_rows(reader);
    }

    const bool finished = reader->rows ? finish_tree(reader) : finish_summary(reader);
    if (!finished)
        return false;

    load->document->title =
        title_for(reader->table.layout.columns.has_counts, reader->run.includes_builtins);
    return ghc_run_finish(&reader->run, &reader->builder, load);
}

static bool read_text(struct load *load)
{
    struct reader reader = {.load = load,
                            .landmarks = ghc_find_landmarks(input_unread(load->input)),
                            .tree = {.builder = &reader.builder, .functions = load->functions}};
    ghc_run_start(&reader.run, &reader.builder, load->functions);
    const bool read = read_report(&reader);

    ghc_run_discard(&reader.run, &reader.builder);
    ghc_table_free(&reader.table);
    vec_free(&reader.tree.path);
    vec_free(&reader.figures.rows);
    vec_free(&reader.figures.summary);
    return read;
}

static bool detect(struct text head)
{
    return ghc_text_detect(head) || retainer_notes_fill(head);
}

/* Only the end of a long run of retainer notes shows which report follows them, if any. */
static bool read_any_report(struct load *load)
{
    const struct text head = input_unread(load->input);
    if (ghc_text_detect(head) || !retainer_notes_fill(head))
        return read_text(load);

    retainer_notes_skip(load->input);
    input_need(load->input, DETECTION_BYTES);
    if (ghc_text_detect(input_unread(load->input)))
        return read_text(load);
    if (!ghc_json_format.detect(input_unread(load->input)))
        return load_fail_at(load, WHOLE_FILE, "%s", ghc_retainer_format.refusal);

    load->document->format = ghc_json_format.name;
    return ghc_json_format.read(load);
}

const struct format ghc_text_format = {.name = "ghc-text",
                                       .description = "GHC text report",
                                       .kind = "ghc-report",
                                       .detect = detect,
                                       .read = read_any_report,
                                       .write = ghc_text_write,
                                       .writes_metric = ghc_writes_metric,
                                       .endings = {".prof"}};
