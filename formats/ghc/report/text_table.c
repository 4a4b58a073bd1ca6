#include "formats/ghc/report/text_table.h"

bool ghc_table_start(struct ghc_table *table, struct text heading, struct functions *functions)
{
    struct ghc_columns columns;
    if (!ghc_read_heading(text_trim_left(heading), &columns))
        return false;

    const bool lost_indentation = table->layout.lost_indentation && !columns.is_squeezed;
    ghc_table_free(table);
    table->functions = functions;
    table->layout.lost_indentation = lost_indentation;
    table->layout.has_tabs = text_find(text_trim(heading), "\t") != NULL;

    heading = ghc_expand_tabs(&table->layout, &table->restored, heading);
    const struct text words = text_trim_left(heading);
    table->layout.margin = heading.length - words.length;
    return ghc_read_heading(words, &table->layout.columns);
}

/* A selection often starts at the first label, and so without its indentation. The columns are
 * therefore those of the row whose module stands furthest right. */
void ghc_table_start_bare(struct ghc_table *table, struct text rows, struct functions *functions)
{
    enum { ROWS_TO_SEE = 1000 };
    ghc_table_free(table);
    table->functions = functions;
    table->is_bare = true;

    struct text line;
    text_take_line(&rows, &line);
    ghc_infer_columns(line, &table->layout.columns);
    for (size_t i = 0; i < ROWS_TO_SEE && text_take_line(&rows, &line); i++) {
        struct ghc_columns columns;
        if (!ghc_infer_columns(line, &columns))
            continue;
        if (columns.is_tree != table->layout.columns.is_tree)
            break;
        if (columns.module > table->layout.columns.module)
            table->layout.columns = columns;
    }
    table->layout.lost_indentation =
        table->layout.columns.is_tree && !table->layout.columns.is_squeezed;
}

void ghc_table_free(struct ghc_table *table)
{
    ghc_restored_free(&table->restored);
    vec_free(&table->pending);
    *table = (struct ghc_table){0};
}

static inline struct text trim_spaces(const char *at, const char *end)
{
    struct text text = text_between(skip_spaces(at, end), end);
    drop_spaces(&text);
    return text;
}

/* Where a cell starts exactly in the column; otherwise NULL. */
static const char *find_cell(struct text names, size_t column)
{
    const char *at = ghc_find_column(names, column);
    return at > names.at && at < text_end(names) && at[-1] == ' ' && *at != ' ' ? at : NULL;
}

/* The start of the module, or NULL if the row has lost some of its text. GHC 7.0 lets a label push
 * the module to the right, and a report that was edited by hand may keep to no columns at all. */
static const char *find_module(struct ghc_table *table, struct text names)
{
    const char *const end = text_end(names), *const label = skip_spaces(names.at, end);
    const char *const second_word = skip_spaces(skip_word(label, end), end);
    const char *const cell = find_cell(names, table->layout.columns.module);
    const bool label_in_cell =
        cell == label && !table->layout.columns.has_spans && second_word < end;
    if (!table->has_rows)
        table->is_aligned = cell != NULL;
    if (cell && cell >= label && !label_in_cell && (table->is_aligned || cell == second_word)) {
        const bool overruns =
            table->layout.columns.is_tree && ghc_width_of(names) > table->layout.columns.id;
        return overruns && table->is_aligned && table->layout.columns.has_spans ? NULL : cell;
    }
    const bool pulled_left = (size_t)(second_word - names.at) < table->layout.columns.module;
    return second_word == end || (pulled_left && table->is_aligned) ? NULL : second_word;
}

static struct text cell_between(const char *at, const char *end)
{
    const struct text cell = trim_spaces(at, end);
    return text_is(cell, EMPTY_CELL) ? TEXT("") : cell;
}

static bool split_names(struct ghc_table *table, struct text names, struct ghc_row *row)
{
    drop_spaces(&names);
    const char *const end = text_end(names), *const module = find_module(table, names);
    if (!module)
        return false;
    const char *const span = skip_word(module, end);
    if (table->layout.columns.has_spans != (span < end))
        return false;
    if (module == names.at + row->depth)
        row->depth = UNKNOWN_DEPTH;
    row->function = functions_add_cost_centre(table->functions, cell_between(names.at, module),
                                              cell_between(module, span), cell_between(span, end));
    table->lists_collector |=
        text_is(function_at(table->functions, row->function)->symbol, "GC.GC");
    return true;
}

static bool read_row(struct ghc_table *table, struct text line, struct ghc_row *row)
{
    *row = (struct ghc_row){.lacks_heading = table->is_bare};
    const struct text names = ghc_read_numbers(&table->layout.columns, line, row);
    row->depth = ghc_indentation(names);
    if (!names.length || !split_names(table, names, row))
        return false;

    table->has_rows = true;
    return true;
}

/* A label holds no space, so the lines are one row only if its second word is in the column. */
static bool read_joined_row(struct ghc_table *table, struct ghc_row *row)
{
    const struct text line = buffer_text(&table->pending);
    const char *const end = text_end(line);
    const char *const module = skip_spaces(skip_word(skip_spaces(line.at, end), end), end);
    return module == find_cell(line, table->layout.columns.module) && read_row(table, line, row);
}

static bool may_begin_label(const struct ghc_table *table, struct text text)
{
    const char *const end = text_end(text);
    return text.length && ghc_width_of(text) < table->layout.columns.module &&
           skip_word(skip_spaces(text.at, end), end) == end;
}

enum line_kind ghc_table_read(struct ghc_table *table, struct text line, struct ghc_row *row)
{
    enum { LONGEST_PENDING = 4096 };
    struct buffer *pending = &table->pending;
    line = ghc_restore_line(&table->layout, &table->restored, line);
    table->line = line;

    if (pending->count) {
        buffer_add_byte(pending, '\n');
        buffer_add(pending, line);
        pad_for_scanning(pending);
        if (pending->count < LONGEST_PENDING && may_begin_label(table, buffer_text(pending)))
            return LINE_OTHER;
        const bool joined = read_joined_row(table, row);
        pending->count = 0;
        if (joined)
            return LINE_JOINED_ROW;
    }
    if (read_row(table, line, row))
        return LINE_ROW;
    if (may_begin_label(table, line))
        buffer_add(pending, line);
    return LINE_OTHER;
}
