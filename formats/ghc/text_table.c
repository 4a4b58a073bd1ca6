/* A row's numbers are taken from the right, because its names can hold nearly anything. */
#include "formats/ghc/text_table.h"

enum {
    OLD_ID_WIDTH = 6,      /* up to GHC 7.10, with no space before it */
    FUSED_ENTRIES_END = 12 /* from the id to the end of the next heading, in GHC 8 */
};

static bool begins_character(char byte)
{
    return ((unsigned char)byte & 0xc0) != 0x80;
}

size_t ghc_width_of(struct text text)
{
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++)
        width += begins_character(text.at[i]);
    return width;
}

/* The end of the line if it is too short. */
static const char *find_column(struct text line, size_t column)
{
    for (size_t i = 0; i < line.length; i++)
        if (begins_character(line.at[i]) && column-- == 0)
            return line.at + i;
    return text_end(line);
}

bool ghc_table_start(struct ghc_table *table, struct text heading, struct functions *functions)
{
    struct text rest = heading;
    if (!text_take(&rest, "COST CENTRE") || !text_starts(text_trim_left(rest), "MODULE"))
        return false;
    ghc_table_free(table);
    table->functions = functions;
    for (struct text word; (word = text_take_word(&rest)).length;) {
        const size_t column = (size_t)(word.at - heading.at);
        if (text_is(word, "MODULE"))
            table->module_column = column;
        else if (text_is(word, "SRC"))
            table->span_column = column;
        else if (text_is(word, "no."))
            table->id_heading_end = column + word.length;
        else if (text_is(word, "entries"))
            table->entries_heading_end = column + word.length;
        table->has_counts |= text_is(word, "ticks");
    }
    table->has_spans = table->span_column > 0;
    table->is_tree = table->entries_heading_end > 0;
    return true;
}

void ghc_table_free(struct ghc_table *table)
{
    vec_free(&table->pending);
    vec_free(&table->key);
    interner_free(&table->spellings);
    vec_free(&table->function_of);
    *table = (struct ghc_table){0};
}

/* Most of a report is padding, so it is passed over a word at a time. */
static inline const char *skip_spaces(const char *at, const char *end)
{
    while (end - at >= 8 && memcmp(at, "        ", 8) == 0)
        at += 8;
    while (at < end && *at == ' ')
        at++;
    return at;
}

static inline const char *skip_word(const char *at, const char *end)
{
    const char *space = memchr(at, ' ', (size_t)(end - at));
    return space ? space : end;
}

static inline void drop_spaces(struct text *text)
{
    while (text->length && text->at[text->length - 1] == ' ')
        text->length--;
}

static inline struct text trim_spaces(const char *at, const char *end)
{
    struct text text = text_between(skip_spaces(at, end), end);
    drop_spaces(&text);
    return text;
}

static inline struct text take_last_digits(struct text *text)
{
    drop_spaces(text);
    const char *const end = text_end(*text);
    while (text->length && is_digit(text->at[text->length - 1]))
        text->length--;
    return text_between(text_end(*text), end);
}

static inline bool take_last_count(struct text *text, int64_t *count)
{
    return text_to_integer(take_last_digits(text), count);
}

static inline bool take_last_figure(struct text *text, figure *share)
{
    int64_t whole;
    const struct text tenths = take_last_digits(text);
    if (tenths.length != 1 || !(text_ends(*text, ".") || text_ends(*text, ",")))
        return false;
    text->length--;
    if (!take_last_count(text, &whole) || whole > FULL_FIGURE)
        return false;
    *share = (figure)MIN(whole * 10 + (*tenths.at - '0'), FULL_FIGURE);
    return true;
}

static inline bool take_last_figures(struct text *text, figure shares[GHC_COSTS])
{
    return take_last_figure(text, &shares[GHC_ALLOC]) && take_last_figure(text, &shares[GHC_TIME]);
}

/* Either number may touch what stands before it, and then only its column tells them apart. */
static inline bool take_id_and_entries(const struct ghc_table *table, struct text *text,
                                       int64_t *entries)
{
    const struct text line = *text;
    const struct text digits = take_last_digits(text);
    if (digits.length >= FUSED_ENTRIES_END && table->has_spans) {
        const char *start = find_column(line, table->entries_heading_end - FUSED_ENTRIES_END);
        if (start > digits.at && start < text_end(digits))
            return text_to_integer(text_between(start, text_end(digits)), entries);
    }
    const struct text id = take_last_digits(text);
    if (!text_ends(*text, " ")) {
        const char *start = find_column(line, table->id_heading_end - OLD_ID_WIDTH);
        if (table->has_spans)
            return false;
        if (start > id.at && start < text_end(id))
            *text = text_between(line.at, start);
    }
    return id.length && text_to_integer(digits, entries);
}

/* Leaves the indentation and the names. */
static inline bool take_numbers(const struct ghc_table *table, struct text *line,
                                struct ghc_row *row)
{
    if (table->has_counts && !(take_last_count(line, &row->cost[GHC_ALLOC]) &&
                               take_last_count(line, &row->cost[GHC_TIME])))
        return false;
    if (table->is_tree && !take_last_figures(line, row->printed.inherited))
        return false;
    if (!take_last_figures(line, row->printed.self))
        return false;
    if (table->is_tree && !take_id_and_entries(table, line, &row->cost[GHC_ENTRIES]))
        return false;
    drop_spaces(line);
    return true;
}

/* Where a cell starts exactly in the column; otherwise NULL. */
static const char *find_cell(struct text names, size_t column)
{
    const char *at = find_column(names, column);
    return at > names.at && at < text_end(names) && at[-1] == ' ' && *at != ' ' ? at : NULL;
}

/* The start of the module, or NULL if the row has lost some of its text. GHC 7.0 lets a label push
 * the module to the right, and a report that was edited by hand may keep to no columns at all. */
static const char *find_module(struct ghc_table *table, struct text names)
{
    const char *const end = text_end(names), *const label = skip_spaces(names.at, end);
    const char *const second_word = skip_spaces(skip_word(label, end), end);
    const char *const cell = find_cell(names, table->module_column);
    const bool label_in_cell = cell == label && !table->has_spans && second_word < end;
    if (table->rows == 0)
        table->is_aligned = cell != NULL;
    if (cell && cell >= label && !label_in_cell && (table->is_aligned || cell == second_word)) {
        const bool overruns = table->is_tree && ghc_width_of(names) >= table->id_heading_end;
        return overruns && table->is_aligned && table->has_spans ? NULL : cell;
    }
    const bool pulled_left = (size_t)(second_word - names.at) < table->module_column;
    return second_word == end || (pulled_left && table->is_aligned) ? NULL : second_word;
}

static struct text cell_between(const char *at, const char *end)
{
    const struct text cell = trim_spaces(at, end);
    return text_is(cell, EMPTY_CELL) ? TEXT("") : cell;
}

static bool split_names(struct ghc_table *table, struct text names, struct ghc_row *row)
{
    const char *const end = text_end(names), *const module = find_module(table, names);
    if (!module)
        return false;
    const char *const span = skip_word(module, end);
    if (table->has_spans != (span < end))
        return false;
    if (module == names.at + row->depth)
        row->depth = UNKNOWN_DEPTH;
    row->function = functions_add_cost_centre(table->functions, cell_between(names.at, module),
                                              cell_between(module, span), cell_between(span, end));
    table->lists_collector |=
        text_is(function_at(table->functions, row->function)->symbol, "GC.GC");
    return true;
}

/* Where the names of a row in the usual shape remember their function; NULL for any other row. */
static inline function_id *recall(struct ghc_table *table, struct text names, size_t depth)
{
    const char *const end = text_end(names), *const label_end = skip_word(names.at + depth, end);
    const char *const module = skip_spaces(label_end, end);
    if ((size_t)(module - names.at) != table->module_column || module == end)
        return NULL;
    table->key.count = 0;
    buffer_add(&table->key, text_between(names.at + depth, label_end));
    buffer_add(&table->key, text_between(module - 1, end));
    const uint32_t spelling = interner_add(&table->spellings, buffer_text(&table->key));
    if (spelling == table->function_of.count)
        vec_push(&table->function_of, NO_ID);
    return &table->function_of.at[spelling];
}

static bool read_row(struct ghc_table *table, struct text line, struct ghc_row *row)
{
    *row = (struct ghc_row){0};
    if (!take_numbers(table, &line, row))
        return false;
    row->depth = (size_t)(skip_spaces(line.at, text_end(line)) - line.at);
    function_id *known = recall(table, line, row->depth);
    if (known && *known != NO_ID)
        row->function = *known;
    else if (!split_names(table, line, row))
        return false;
    else if (known)
        *known = row->function;
    table->rows++;
    return true;
}

/* A label holds no space, so the lines are one row only if its second word is in the column. */
static bool read_joined_row(struct ghc_table *table, struct ghc_row *row)
{
    const struct text line = buffer_text(&table->pending);
    const char *const end = text_end(line);
    const char *const module = skip_spaces(skip_word(skip_spaces(line.at, end), end), end);
    return module == find_cell(line, table->module_column) && read_row(table, line, row);
}

static bool may_begin_label(const struct ghc_table *table, struct text text)
{
    const char *const end = text_end(text);
    return text.length && ghc_width_of(text) < table->module_column &&
           skip_word(skip_spaces(text.at, end), end) == end;
}

enum line_kind ghc_table_read(struct ghc_table *table, struct text line, struct ghc_row *row)
{
    enum { LONGEST_PENDING = 4096 };
    struct buffer *pending = &table->pending;
    if (pending->count) {
        buffer_add_byte(pending, '\n');
        buffer_add(pending, line);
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
