#include "formats/gprof/text_rows.h"

#include "base/arithmetic.h"
#include "formats/scan/scan.h"

/* Moves on to the next column, unless the number runs into something else. */
static bool end_column(struct text *text, struct text rest)
{
    if (rest.length && !is_blank(*rest.at))
        return false;
    *text = text_trim_left(rest);
    return true;
}

bool gprof_take_decimal(struct text *text, double *value)
{
    struct text rest = text_trim_left(*text);
    uint64_t whole, fraction;
    if (!text_take_unsigned(&rest, &whole) || !(text_take(&rest, ".") || text_take(&rest, ",")))
        return false;
    const size_t before = rest.length;
    if (!text_take_unsigned(&rest, &fraction) || before - rest.length > 18)
        return false;
    *value =
        (double)whole + (double)fraction / (double)power_of_ten((unsigned)(before - rest.length));
    return end_column(text, rest);
}

bool gprof_take_index(struct text *text, uint32_t *index)
{
    struct text rest = *text;
    uint64_t number;
    if (!take_bracketed_number(&rest, text_starts(rest, "[") ? "[]" : "()", &number) ||
        number >= NO_ID)
        return false;
    *index = (uint32_t)number;
    *text = rest;
    return true;
}

/* "3", "3+464" or "3/11". */
static bool take_calls(struct text *text, struct gprof_row *row)
{
    struct text rest = *text;
    int64_t calls, recursive = 0, all;
    if (!text_take_integer(&rest, &calls) ||
        (text_take(&rest, "+") && !text_take_integer(&rest, &recursive)) ||
        (text_take(&rest, "/") && !text_take_integer(&rest, &all)) || calls < 0 || recursive < 0 ||
        !end_column(text, rest))
        return false;
    row->calls = calls;
    row->recursive_calls = recursive;
    return true;
}

/* "cycle 2" or "cycle 2 as a whole", in any language. */
static bool names_cycle(struct text label)
{
    int64_t number;
    if (text_find(label, ",") || text_find(label, "<") || text_find(label, ">"))
        return false;
    for (struct text word; (word = text_take_word(&label)).length;)
        if (text_to_integer(word, &number))
            return true;
    return false;
}

/* If `name` ends in a bracketed part that stands alone, gives its inside and what precedes it. */
static bool split_ending(struct text name, const char brackets[2], struct text *before,
                         struct text *inside)
{
    const char *opening = text_ends(name, &brackets[1]) ? text_find_last(name, brackets[0]) : NULL;
    if (!opening || (opening != name.at && opening[-1] != ' '))
        return false;
    *before = text_trim_right(text_between(name.at, opening));
    *inside = text_between(opening + 1, text_end(name) - 1);
    return true;
}

/* "file:line", with " @ address" after it in a report by lines. */
static bool read_location(struct text inside, struct text *location)
{
    const char *address = text_find(inside, " @ ");
    inside = address ? text_between(inside.at, address) : inside;
    if (!ends_in_line_number(inside))
        return false;
    *location = inside;
    return true;
}

/* "name (file:line) <cycle 2> [12]", where all but the name is optional. */
static bool read_name(struct text name, struct gprof_row *row)
{
    struct text before = name, last = text_take_last_word(&before), inside;
    const bool suppressed = text_starts(last, "(");
    uint32_t index;
    if (gprof_take_index(&last, &index) && last.length == 0) {
        name = text_trim_right(before);
        row->index = index;
        row->suppressed = suppressed;
    }
    if (split_ending(name, "<>", &before, &inside) && names_cycle(inside)) {
        name = before;
        row->is_cycle = before.length == 0;
    }
    if (split_ending(name, "()", &before, &inside) && read_location(inside, &row->location))
        name = before;
    row->name = name;
    return row->is_cycle || (name.length && !is_digit(*name.at));
}

/* From 10000 up, the leading index loses its closing bracket. */
static enum gprof_row_kind read_primary(struct text line, struct gprof_row *row)
{
    const struct text leading = text_take_word(&line);
    double percent;
    if (leading.length < 2 || !is_digit(leading.at[1]) || !gprof_take_decimal(&line, &percent))
        return GPROF_PROSE;
    if (!gprof_take_decimal(&line, &row->self) || !gprof_take_decimal(&line, &row->children))
        return GPROF_DAMAGED;
    take_calls(&line, row);
    return read_name(line, row) && row->index != NO_ID ? GPROF_PRIMARY : GPROF_DAMAGED;
}

static enum gprof_row_kind read_flat(struct text line, struct gprof_row *row)
{
    double self_per_call, total_per_call;
    if (take_calls(&line, row) &&
        !(gprof_take_decimal(&line, &self_per_call) && gprof_take_decimal(&line, &total_per_call)))
        return GPROF_DAMAGED;
    return read_name(line, row) && !row->is_cycle ? GPROF_FLAT : GPROF_DAMAGED;
}

static enum gprof_row_kind read_numbered(struct text line, struct gprof_row *row)
{
    double numbers[3];
    size_t count = 0;
    while (count < 3 && gprof_take_decimal(&line, &numbers[count]))
        count++;
    if (count == 3) {
        row->percent = numbers[0];
        row->cumulative = numbers[1];
        row->self = numbers[2];
        return read_flat(line, row);
    }
    if (count != 1 && take_calls(&line, row) && read_name(line, row) && row->index != NO_ID)
        return GPROF_ARC;
    return count == 2 ? GPROF_DAMAGED : GPROF_PROSE;
}

struct gprof_row gprof_row_of(struct text line)
{
    struct gprof_row row = {.index = NO_ID};
    text_take(&line, "\f");
    line = text_trim(line);
    if (text_starts(line, "["))
        row.kind = read_primary(line, &row);
    else if (text_starts(line, "-----"))
        row.kind = GPROF_RULE;
    else if (line.length && is_digit(*line.at))
        row.kind = read_numbered(line, &row);
    return row;
}
