/* A row's numbers are taken from the right, because its names can hold nearly anything. */
#include "formats/ghc/report/text_columns.h"

#include "formats/ghc/report/text_usual.h"
#include "formats/scan/scan.h"

enum {
    OLD_ID_LEAD = 3,       /* up to GHC 7.10 the id starts before its heading */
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

const char *ghc_find_column(struct text line, size_t column)
{
    for (size_t i = 0; i < line.length; i++)
        if (begins_character(line.at[i]) && column-- == 0)
            return line.at + i;
    return text_end(line);
}

static bool is_squeezed(struct text line)
{
    line = text_trim(line);
    return !text_find(line, "  ") && !text_find(line, "\t");
}

bool ghc_read_heading(struct text heading, struct ghc_columns *columns)
{
    struct text rest = heading;
    if (!text_take(&rest, FIRST_HEADING) || !text_starts(text_trim_left(rest), "MODULE"))
        return false;

    *columns = (struct ghc_columns){.is_squeezed = is_squeezed(heading)};
    while (rest.length) {
        const struct text word = text_take_word(&rest);
        const size_t column = (size_t)(word.at - heading.at);
        if (text_is(word, "MODULE"))
            columns->module = column;
        else if (text_is(word, "SRC"))
            columns->has_spans = true;
        else if (text_is(word, "no."))
            columns->id = columns->has_spans ? column : column - OLD_ID_LEAD;
        else if (text_is(word, "entries") && columns->id)
            columns->entries_end = column + word.length;
        else if (text_is(word, "ticks"))
            columns->has_counts = true;
    }
    columns->is_tree = columns->entries_end > columns->id;
    return true;
}

bool ghc_is_overheading(struct text line)
{
    return text_is(text_take_word(&line), "individual") && text_is(text_trim(line), "inherited");
}

/* Removes the digits at the end, and the spaces after them. */
static struct text take_last_column(struct text *text)
{
    drop_spaces(text);
    return take_last_digits(text);
}

static bool take_last_count(struct text *text, int64_t *count)
{
    return text_to_integer(take_last_column(text), count);
}

static bool take_last_figure(struct text *text, figure *share)
{
    int64_t whole;
    const struct text tenths = take_last_column(text);
    if (tenths.length != 1 || !(text_ends(*text, ".") || text_ends(*text, ",")))
        return false;
    text->length--;
    if (!take_last_count(text, &whole) || whole > FULL_FIGURE)
        return false;
    *share = (figure)MIN(whole * 10 + (*tenths.at - '0'), FULL_FIGURE);
    return true;
}

static bool take_last_figures(struct text *text, figure shares[GHC_COSTS])
{
    return take_last_figure(text, &shares[GHC_ALLOC]) && take_last_figure(text, &shares[GHC_TIME]);
}

/* "Main.hs:9:1-4", "Main.hs:(3,1)-(7,20)", "<built-in>" or "<no location info>". */
static bool is_span(struct text text)
{
    if (text_starts(text, "<"))
        return text_ends(text, ">");
    return text_find(text, ":") && (is_digit(text_end(text)[-1]) || text_ends(text, ")"));
}

/* Removes the numbers from the end of a row, and notes which there are. */
static bool infer_numbers(struct text *line, struct ghc_columns *columns)
{
    const char *const start = line->at;
    figure shares[GHC_COSTS];
    int64_t count;
    struct text rest = *line;
    if (!take_last_figures(&rest, shares)) {
        rest = *line;
        columns->has_counts = true;
        for (metric_id metric = 0; metric < GHC_COSTS; metric++)
            if (!take_last_count(&rest, &count))
                return false;
        if (!take_last_figures(&rest, shares))
            return false;
    }

    *line = rest;
    if (!take_last_figures(&rest, shares))
        return true;

    columns->is_tree = true;
    columns->entries_end = ghc_width_of(text_trim_right(text_between(start, text_end(rest))));
    if (!take_last_count(&rest, &count) || !take_last_column(&rest).length)
        return false;

    columns->id = ghc_width_of(rest);
    *line = rest;
    return true;
}

bool ghc_infer_columns(struct text line, struct ghc_columns *columns)
{
    *columns = (struct ghc_columns){.has_spans = true, .is_squeezed = is_squeezed(line)};
    struct text names = text_trim_right(line);
    if (!infer_numbers(&names, columns) || !text_ends(names, " "))
        return false;

    text_take_word(&names);
    const struct text module = text_take_word(&names);
    if (!module.length || *module.at < 'A' || *module.at > 'Z')
        return false;

    columns->module = ghc_width_of(text_between(line.at, module.at));
    return is_span(text_trim(names));
}

/* Either number may touch what stands before it, and then only its column tells them apart. */
static bool take_id_and_entries(const struct ghc_columns *columns, struct text *text,
                                int64_t *entries)
{
    const struct text line = *text, digits = take_last_column(text);
    if (digits.length >= FUSED_ENTRIES_END && columns->has_spans) {
        const char *start = ghc_find_column(line, columns->entries_end - FUSED_ENTRIES_END);
        if (start > digits.at && start < text_end(digits))
            return text_to_integer(text_between(start, text_end(digits)), entries);
    }
    const struct text id = take_last_column(text);
    if (!text_ends(*text, " ")) {
        if (columns->has_spans)
            return false;
        const char *start = ghc_find_column(line, columns->id);
        if (start > id.at && start < text_end(id))
            *text = text_between(line.at, start);
    }
    return id.length && text_to_integer(digits, entries);
}

static struct text read_any_numbers(const struct ghc_columns *columns, struct text line,
                                    struct ghc_row *row)
{
    line = text_trim_right(line);
    if (columns->has_counts && !(take_last_count(&line, &row->cost[GHC_ALLOC]) &&
                                 take_last_count(&line, &row->cost[GHC_TIME])))
        return TEXT("");
    if (columns->is_tree && !take_last_figures(&line, row->printed.inherited))
        return TEXT("");
    if (!take_last_figures(&line, row->printed.self))
        return TEXT("");
    if (columns->is_tree && !take_id_and_entries(columns, &line, &row->cost[GHC_ENTRIES]))
        return TEXT("");
    while (line.length > columns->id && text_ends(line, " "))
        line.length--;
    return line;
}

struct text ghc_read_numbers(const struct ghc_columns *columns, struct text line,
                             struct ghc_row *row)
{
    uint32_t counts[GHC_METRICS] = {0};
    if (!ghc_read_usual_numbers(columns, line, counts))
        return read_any_numbers(columns, line, row);

    for (metric_id metric = 0; metric < GHC_METRICS; metric++)
        row->cost[metric] = counts[metric];
    return (struct text){line.at, columns->id};
}

bool ghc_fills_columns(const struct ghc_columns *columns, struct text line)
{
    const size_t width = columns->entries_end + strlen(ZERO_FIGURES) + TICKS_WIDTH + BYTES_WIDTH;
    return ghc_width_of(line) == width && take_last_digits(&line).length < BYTES_WIDTH - 1;
}
