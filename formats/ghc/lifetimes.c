/* Closure lifetime reports (.life): one histogram of ages, written once in groups and once raw. */
#include "base/arithmetic.h"
#include "formats/scan/tally.h"

#include <inttypes.h>

static const char title[] = "Closure Lifetime Profile";

struct table {
    VEC(struct age_group) rows;
    int64_t died, updated; /* the sums of the rows */
};

struct reader {
    struct load *load;
    enum { ABOVE_TITLE, IN_HEADER, IN_GROUPS, IN_RAW_DATA } section;
    struct table grouped, raw;
    struct age_group older; /* it completes either table; its age is 0 until it has been read */
    struct tally bad_lines;
    bool overflowed;
};

static bool detect(struct text head)
{
    const char *found = text_find(head, title);
    if (!found)
        return false;
    struct text rest = text_between(found + strlen(title), text_end(head)), line;
    text_take_line(&rest, &line);
    return text_ends(text_trim(line), ")") && text_find(rest, "total closures alloced:");
}

static bool take_count(struct text *line, int64_t *count)
{
    return text_to_integer(text_take_word(line), count) && *count >= 0;
}

/* A count of nine digits touches the percentage before it, which has two decimals. A percentage of
 * nothing is some spelling of NaN. */
static bool take_count_after_percentage(struct text *line, int64_t *count)
{
    const struct text word = text_take_word(line);
    const char *point = text_find(word, ".");
    if (point && text_end(word) - point > 3)
        *line = text_between(point + 3, text_end(*line));
    return take_count(line, count);
}

static bool add_row(struct reader *reader, struct table *table, struct age_group row)
{
    if (table->rows.count && row.age <= vec_last(&table->rows)->age)
        return false;
    reader->overflowed |= __builtin_add_overflow(table->died, row.died, &table->died);
    reader->overflowed |= __builtin_add_overflow(table->updated, row.updated, &table->updated);
    vec_push(&table->rows, row);
    return true;
}

static bool read_group(struct reader *reader, struct text line)
{
    struct age_group row = {.age = AGE_OLDER};
    const bool is_older = text_take(&line, "older");
    if (!is_older && !(take_count(&line, &row.age) && text_take_word(&line).length))
        return false;
    if (!take_count_after_percentage(&line, &row.died) ||
        !take_count_after_percentage(&line, &row.updated) || line.length)
        return false;
    if (is_older)
        reader->older = row;
    return is_older || add_row(reader, &reader->grouped, row);
}

static bool read_raw_row(struct reader *reader, struct text line)
{
    struct age_group row;
    return take_count(&line, &row.age) && take_count(&line, &row.died) &&
           take_count(&line, &row.updated) && line.length == 0 &&
           add_row(reader, &reader->raw, row);
}

static bool read_header_line(struct reader *reader, struct text line)
{
    struct document *document = reader->load->document;
    if (text_take(&line, "total closures alloced:"))
        return take_count(&line, &document->lifetimes.allocated);
    if (text_take(&line, "total closures updated:"))
        return take_count(&line, &document->lifetimes.updated);
    if (text_take(&line, "total bytes alloced:"))
        return take_count(&line, &document->lifetimes.bytes);
    if (text_starts(line, "bytes") && text_find(line, "%closures")) {
        reader->section = IN_GROUPS;
    } else if (!document_fact(document, "command") && !text_starts(line, "age (")) {
        document_state(document, "command", line);
        document_state(document, "program", text_take_word(&line));
    }
    return true;
}

static void look_for_title(struct reader *reader, struct text line)
{
    if (!text_find(line, title))
        return;
    reader->section = IN_HEADER;
    text_take_until(&line, '(');
    document_state(reader->load->document, "date", text_take_until(&line, ')'));
}

static bool read_line(struct reader *reader, struct text line)
{
    if (reader->section == ABOVE_TITLE)
        look_for_title(reader, line);
    else if (reader->section == IN_HEADER)
        return read_header_line(reader, line);
    else if (text_starts(line, "Raw Data:"))
        reader->section = IN_RAW_DATA;
    else if (reader->section == IN_RAW_DATA)
        return read_raw_row(reader, line);
    else /* The raw data is still to come, so an unfinished row here has been cut. */
        return !reader->load->input->line_unfinished && read_group(reader, line);
    return true;
}

/* How far a table is from the header's totals. */
static uint64_t discrepancy(const struct table *table, const struct lifetimes *totals)
{
    return magnitude_of(table->died - totals->allocated) +
           magnitude_of(table->updated - totals->updated);
}

/* The raw rows are finer, so they are taken unless the groups come closer to the totals. */
static struct table *choose_table(struct reader *reader, const struct lifetimes *totals)
{
    if (reader->raw.rows.count > (reader->older.age != 0) &&
        discrepancy(&reader->raw, totals) <= discrepancy(&reader->grouped, totals))
        return &reader->raw;
    load_warn(reader->load, "the raw data is cut off or damaged, so the coarser groups are shown");
    return &reader->grouped;
}

static bool finish(struct reader *reader)
{
    struct load *load = reader->load;
    struct lifetimes *lifetimes = &load->document->lifetimes;
    if (reader->older.age) {
        add_row(reader, &reader->grouped, reader->older);
        add_row(reader, &reader->raw, reader->older);
    }
    if (reader->overflowed)
        return load_fail_at(load, WHOLE_FILE, "the counts overflow 64 bits when they are added up");
    tally_warn(&reader->bad_lines, load, "left out", "line", "that cannot be read");
    const struct table *table = choose_table(reader, lifetimes);
    if (table->rows.count == 0)
        return load_fail(load, "the report is cut off before its first row");
    if (discrepancy(table, lifetimes))
        load_warn_at(load, WHOLE_FILE,
                     "the rows add up to %" PRId64 " closures and %" PRId64 " updates, but the "
                     "header states %" PRId64 " and %" PRId64,
                     table->died, table->updated, lifetimes->allocated, lifetimes->updated);
    for (size_t i = 0; i < table->rows.count; i++)
        vec_push(&lifetimes->groups, table->rows.at[i]);
    return true;
}

static bool read_lifetimes(struct load *load)
{
    struct reader reader = {.load = load};
    for (struct text line; input_line(load->input, &line);) {
        line = text_trim(line);
        if (line.length && !read_line(&reader, line))
            tally_add(&reader.bad_lines, AT_LINE(load->input->line));
    }
    const bool loaded = finish(&reader);
    vec_free(&reader.grouped.rows);
    vec_free(&reader.raw.rows);
    return loaded;
}

const struct format ghc_lifetimes_format = {.name = "ghc-lifetimes",
                                            .description = "GHC closure lifetime report",
                                            .detect = detect,
                                            .read = read_lifetimes};
