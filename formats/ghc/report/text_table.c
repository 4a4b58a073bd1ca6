#include "formats/ghc/report/text_table.h"

#include "formats/ghc/report/text_scan.h"

/* The scanners may look past the end of a line. */
static void pad(struct buffer *buffer)
{
    memset(buffer_room(buffer, INPUT_PADDING), 0, INPUT_PADDING);
}

/* Unless the heading has tabs too, only those of the indentation: a label may hold one. */
static struct text expand_tabs(struct ghc_table *table, struct text line)
{
    enum { TAB_WIDTH = 8 };
    struct buffer *out = &table->expanded;
    const char *const stop = table->has_tabs ? text_end(line) : text_trim_left(line).at;
    size_t column = 0;
    out->count = 0;

    for (const char *at = line.at; at < stop; at++) {
        if (*at == '\t') {
            const size_t spaces = TAB_WIDTH - column % TAB_WIDTH;
            buffer_repeat(out, ' ', spaces);
            column += spaces;
        } else {
            buffer_add_byte(out, *at);
            column += ghc_width_of((struct text){at, 1});
        }
    }
    buffer_add(out, text_between(stop, text_end(line)));
    pad(out);
    return buffer_text(out);
}

bool ghc_table_start(struct ghc_table *table, struct text heading, struct functions *functions)
{
    struct ghc_columns columns;
    if (!ghc_read_heading(text_trim_left(heading), &columns))
        return false;

    const bool lost_indentation = table->lost_indentation && !columns.is_squeezed;
    ghc_table_free(table);
    table->functions = functions;
    table->lost_indentation = lost_indentation;
    table->has_tabs = text_find(text_trim(heading), "\t") != NULL;

    heading = expand_tabs(table, heading);
    const struct text words = text_trim_left(heading);
    table->margin = heading.length - words.length;
    return ghc_read_heading(words, &table->columns);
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
    ghc_infer_columns(line, &table->columns);
    for (size_t i = 0; i < ROWS_TO_SEE && text_take_line(&rows, &line); i++) {
        struct ghc_columns columns;
        if (!ghc_infer_columns(line, &columns))
            continue;
        if (columns.is_tree != table->columns.is_tree)
            break;
        if (columns.module > table->columns.module)
            table->columns = columns;
    }
    table->lost_indentation = table->columns.is_tree && !table->columns.is_squeezed;
}

void ghc_table_free(struct ghc_table *table)
{
    vec_free(&table->expanded);
    vec_free(&table->indented);
    vec_free(&table->pending);
    interner_free(&table->places);
    interner_free(&table->labels);
    map_free(&table->function_of);
    vec_free(&table->latest);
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
    const char *const cell = find_cell(names, table->columns.module);
    const bool label_in_cell = cell == label && !table->columns.has_spans && second_word < end;
    if (table->rows == 0)
        table->is_aligned = cell != NULL;
    if (cell && cell >= label && !label_in_cell && (table->is_aligned || cell == second_word)) {
        const bool overruns = table->columns.is_tree && ghc_width_of(names) > table->columns.id;
        return overruns && table->is_aligned && table->columns.has_spans ? NULL : cell;
    }
    const bool pulled_left = (size_t)(second_word - names.at) < table->columns.module;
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
    if (table->columns.has_spans != (span < end))
        return false;
    if (module == names.at + row->depth)
        row->depth = UNKNOWN_DEPTH;
    row->function = functions_add_cost_centre(table->functions, cell_between(names.at, module),
                                              cell_between(module, span), cell_between(span, end));
    table->lists_collector |=
        text_is(function_at(table->functions, row->function)->symbol, "GC.GC");
    return true;
}

static bool look_up(struct ghc_table *table, struct text names, struct text label, uint32_t place,
                    struct ghc_row *row)
{
    const uint32_t label_index = interner_add(&table->labels, label);
    row->function = map_get(&table->function_of, map_pair(place, label_index));
    if (row->function == NO_ID && !split_names(table, names, row))
        return false;
    map_set(&table->function_of, map_pair(place, label_index), row->function);
    table->latest.at[place] = (struct labelled){table->labels.texts.at[label_index], row->function};
    return true;
}

/* Whether only padding stands between a label and the module's column. */
static inline bool ends_cell(const struct ghc_table *table, struct text names, const char *at)
{
    return skip_spaces(at, text_end(names)) == names.at + table->columns.module;
}

/* Names that keep to their columns are split only once. */
static inline bool name_row(struct ghc_table *table, struct text names, struct ghc_row *row)
{
    const struct ghc_columns *columns = &table->columns;
    const char *const end = text_end(names), *const start = skip_spaces(names.at, end);
    row->depth = (size_t)(start - names.at);
    if (names.length != columns->id || columns->id <= columns->module ||
        row->depth >= columns->module)
        return split_names(table, names, row);
    const uint32_t place = interner_add(&table->places, text_after(names, columns->module));
    if (place == table->latest.count)
        vec_push(&table->latest, (struct labelled){0});
    const struct labelled *latest = &table->latest.at[place];
    row->function = latest->function;
    if (text_has_prefix(text_between(start, end), latest->label) &&
        ends_cell(table, names, start + latest->label.length))
        return true;
    const struct text label = text_between(start, skip_word(start, end));
    return ends_cell(table, names, text_end(label)) ? look_up(table, names, label, place, row)
                                                    : split_names(table, names, row);
}

static inline bool read_row(struct ghc_table *table, struct text line, struct ghc_row *row)
{
    *row = (struct ghc_row){.lacks_heading = table->is_bare};
    const struct text names = ghc_read_numbers(&table->columns, line, row);
    if (!names.length || !name_row(table, names, row))
        return false;
    table->rows++;
    return true;
}

/* A label holds no space, so the lines are one row only if its second word is in the column. */
static bool read_joined_row(struct ghc_table *table, struct ghc_row *row)
{
    const struct text line = buffer_text(&table->pending);
    const char *const end = text_end(line);
    const char *const module = skip_spaces(skip_word(skip_spaces(line.at, end), end), end);
    return module == find_cell(line, table->columns.module) && read_row(table, line, row);
}

static bool may_begin_label(const struct ghc_table *table, struct text text)
{
    const char *const end = text_end(text);
    return text.length && ghc_width_of(text) < table->columns.module &&
           skip_word(skip_spaces(text.at, end), end) == end;
}

/* A row that was trimmed on the left has its module as far short of the column as it was indented.
 */
static struct text restore_indentation(struct ghc_table *table, struct text line)
{
    const char *const end = text_end(line);
    const char *const module = skip_spaces(skip_word(line.at, end), end);
    const size_t column = ghc_width_of(text_between(line.at, module));
    if (module == end || column >= table->columns.module)
        return line;

    table->indented.count = 0;
    buffer_repeat(&table->indented, ' ', table->columns.module - column);
    buffer_add(&table->indented, line);
    pad(&table->indented);
    return buffer_text(&table->indented);
}

/* The line as GHC wrote it, as far as that can be known. */
static inline struct text restore_line(struct ghc_table *table, struct text line)
{
    if (table->has_tabs || text_starts(line, "\t"))
        line = expand_tabs(table, line);

    for (size_t i = 0; i < table->margin && text_starts(line, " "); i++)
        line = text_after(line, 1);

    if (table->lost_indentation && line.length && *line.at != ' ')
        line = restore_indentation(table, line);
    return line;
}

enum line_kind ghc_table_read(struct ghc_table *table, struct text line, struct ghc_row *row)
{
    enum { LONGEST_PENDING = 4096 };
    struct buffer *pending = &table->pending;
    line = restore_line(table, line);
    table->line = line;

    if (pending->count) {
        buffer_add_byte(pending, '\n');
        buffer_add(pending, line);
        pad(pending);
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
