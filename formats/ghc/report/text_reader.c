/* The text report of +RTS -p, -P and -pa. */
#include "formats/ghc/reconcile/reconcile.h"
#include "formats/ghc/report/outline.h"
#include "formats/ghc/report/retainer_notes.h"
#include "formats/ghc/report/text_header.h"
#include "formats/ghc/report/text_tree.h"

#include <inttypes.h>

/* Lines that are not rows. They are damage if rows follow, and otherwise may be any other text. */
struct stray_lines {
    uint64_t first, count;
    bool after_blank, look_like_rows;
};

struct reader {
    struct load *load;
    struct ghc_run run;
    struct builder builder;
    struct ghc_table table;
    struct ghc_tree tree;
    struct figures figures;
    struct stray_lines stray;
    uint64_t first_damage, damaged_lines;
    bool cut_off;
};

/* A title with other words after it may be a quotation, unless the totals follow. */
static bool has_title(struct text head)
{
    for (const char *found; (found = text_find(head, REPORT_TITLE));) {
        struct text line;
        head = text_between(found, text_end(head));
        if (text_take_line(&head, &line) && ghc_is_title(line) &&
            (text_ends(text_trim_right(line), "(Final)") || text_find(head, "total time ")))
            return true;
    }
    return false;
}

static bool detect(struct text head)
{
    return has_title(head) || retainer_notes_fill(head);
}

/* Reads up to and including the heading of the tree. */
static bool read_summary(struct reader *reader)
{
    struct ghc_table *table = &reader->table;
    struct text line;
    struct ghc_row row;
    while (input_line(reader->load->input, &line)) {
        reader->run.includes_builtins |= table->lists_collector;
        if (ghc_table_start(table, line, reader->load->functions)) {
            if (table->columns.is_tree)
                return true;
            reader->figures.summary_is_exhaustive = table->columns.has_spans;
        } else if (table->functions && ghc_table_read(table, line, &row) != LINE_OTHER) {
            vec_push(
                &reader->figures.summary,
                (struct summary_row){row.function, {row.printed.self[0], row.printed.self[1]}});
        }
    }
    return false;
}

static void note_damage(struct reader *reader, uint64_t line, uint64_t count)
{
    if (!reader->first_damage)
        reader->first_damage = line;
    reader->damaged_lines += count;
    ghc_tree_lose_rows(&reader->tree);
}

static void note_stray_line(struct reader *reader, struct text line)
{
    struct stray_lines *stray = &reader->stray;
    if (!text_trim(line).length) {
        stray->after_blank = true;
    } else if (stray->count++ == 0) {
        stray->first = reader->load->input->line;
        stray->look_like_rows = !stray->after_blank && *line.at == ' ';
    }
}

/* Its column or the totals can show that the last number of an unfinished line is whole. */
static bool may_be_cut(const struct reader *reader, struct text line, const struct ghc_row *row)
{
    return reader->load->input->line_unfinished && reader->table.columns.has_counts &&
           !ghc_fills_columns(&reader->table.columns,
                              text_after(line, MIN(reader->table.margin, line.length))) &&
           reader->builder.magnitude[GHC_ALLOC] + (uint64_t)row->cost[GHC_ALLOC] !=
               (uint64_t)reader->run.total[GHC_ALLOC];
}

static void add_row(struct reader *reader, const struct ghc_row *row)
{
    if (reader->stray.count)
        note_damage(reader, reader->stray.first, reader->stray.count);
    else if (ghc_tree_skips_level(&reader->tree, row))
        note_damage(reader, reader->load->input->line, 0);
    reader->stray = (struct stray_lines){0};
    ghc_tree_add(&reader->tree, row);
}

static void read_rows(struct reader *reader)
{
    struct text line;
    struct ghc_row row;
    uint64_t label_lines = 0;
    while (input_line(reader->load->input, &line)) {
        const enum line_kind kind = ghc_table_read(&reader->table, line, &row);
        if (kind == LINE_JOINED_ROW)
            reader->stray.count -= MIN(label_lines, reader->stray.count);
        label_lines = reader->table.pending.count ? label_lines + (text_trim(line).length > 0) : 0;
        if (kind != LINE_OTHER && ghc_tree_fits(&reader->tree, &row) &&
            !may_be_cut(reader, line, &row)) {
            add_row(reader, &row);
        } else if (ghc_is_title(line)) {
            load_warn(reader->load, SECOND_REPORT);
            return;
        } else {
            note_stray_line(reader, line);
        }
    }
}

static void judge_ending(struct reader *reader)
{
    const struct stray_lines *stray = &reader->stray;
    if (!stray->look_like_rows)
        return;
    reader->cut_off = reader->load->input->line_unfinished && stray->count == 1;
    if (reader->cut_off)
        ghc_tree_lose_rows(&reader->tree);
    else
        note_damage(reader, stray->first, stray->count);
}

/* The last warning tells how much was lost. */
static void warn_of_faults(struct reader *reader, bool consistent)
{
    struct load *load = reader->load;
    char *damage = reader->damaged_lines == 0 ? string_printf("rows are missing before this one")
                   : reader->damaged_lines == 1
                       ? string_printf("skipped a damaged row")
                       : string_printf("skipped %" PRIu64 " damaged rows, the first here",
                                       reader->damaged_lines);
    if (reader->first_damage && reader->cut_off)
        load_warn_at(load, AT_LINE(reader->first_damage), "%s", damage);
    if (reader->cut_off)
        ghc_run_check(&reader->run, &reader->builder, load, AT_LINE(load->input->line),
                      "the report is cut off");
    else if (reader->first_damage)
        ghc_run_check(&reader->run, &reader->builder, load, AT_LINE(reader->first_damage), damage);
    else if (reader->table.columns.has_counts || !consistent)
        ghc_run_check(&reader->run, &reader->builder, load, AT_LINE(load->input->line),
                      consistent ? NULL : "the report is cut off or rows are missing or changed");
    free(damage);
}

static bool read_report(struct reader *reader)
{
    struct load *load = reader->load;
    if (!ghc_read_header(load, &reader->run))
        return false;
    if (read_summary(reader)) {
        reader->tree.figures = reader->table.columns.has_counts ? NULL : &reader->figures;
        read_rows(reader);
    }
    if (!reader->builder.count)
        return load_fail(load, "the report is cut off or damaged: it has no call tree");
    judge_ending(reader);
    const bool exact = reader->table.columns.has_counts;
    warn_of_faults(reader,
                   exact || reconcile(&reader->figures, reader->run.total, &reader->builder));
    reader->run.includes_builtins |= reader->table.lists_collector;
    load->document->title = !exact                          ? "GHC -p"
                            : reader->run.includes_builtins ? "GHC -pa"
                                                            : "GHC -P";
    vec_free(&reader->figures.rows);
    return ghc_run_finish(&reader->run, &reader->builder, load);
}

static bool read_text(struct load *load)
{
    struct reader reader = {.load = load, .tree.builder = &reader.builder};
    ghc_run_start(&reader.run, &reader.builder, load->functions);
    const bool read = read_report(&reader);
    ghc_run_discard(&reader.run, &reader.builder);
    ghc_table_free(&reader.table);
    vec_free(&reader.tree.path);
    vec_free(&reader.figures.rows);
    vec_free(&reader.figures.summary);
    return read;
}

/* Only the end of a long run of retainer notes shows which report follows them, if any. */
static bool read_any_report(struct load *load)
{
    const struct text head = input_unread(load->input);
    if (has_title(head) || !retainer_notes_fill(head))
        return read_text(load);
    retainer_notes_skip(load->input);
    input_need(load->input, DETECTION_BYTES);
    if (has_title(input_unread(load->input)))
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
                                       .endings = {".prof"}};
