#include "formats/gprof/text_report.h"

#include "formats/gprof/text_rows.h"
#include "formats/scan/tally.h"

#include <math.h>

/* Three figures that are each rounded to 0.01 can disagree by this much. */
static const double rounding = 0.0151;

struct reader {
    struct gprof_report *report;
    struct load *load;
    VEC(struct listed_call) callers; /* those above the primary line that is still to come */
    enum { BETWEEN_ENTRIES, IN_FUNCTION, IN_OTHER_ENTRY } position;
    uint32_t current; /* the function whose entry this is */
    struct map listed_calls;
    struct tally damaged;
    uint64_t first_gap;
    double missing_time;
    bool has_graph_heading; /* after the flat table */
};

static struct text keep(struct gprof_report *report, struct text text)
{
    const uint32_t id = interner_add(&report->names, text);
    return report->names.texts.at[id];
}

static struct listing listing_of(struct gprof_report *report, const struct gprof_row *row)
{
    return (struct listing){.name = interner_add(&report->names, row->name),
                            .index = row->index,
                            .location =
                                row->location.length ? keep(report, row->location) : TEXT("")};
}

static uint32_t function_of(struct gprof_report *report, const struct gprof_row *row)
{
    const uint32_t function =
        map_intern(&report->function_of, row->index, (uint32_t)report->functions.count);
    if (function == report->functions.count)
        vec_push(&report->functions, listing_of(report, row));
    return function;
}

/* Most calls are listed twice, under the caller and above the callee. */
static void add_call(struct reader *reader, struct listed_call call)
{
    const uint32_t next = (uint32_t)reader->report->calls.count;
    if (map_intern(&reader->listed_calls, map_pair(call.caller, call.callee), next) == next)
        vec_push(&reader->report->calls, call);
}

static void read_arc(struct reader *reader, const struct gprof_row *row)
{
    if (reader->position == IN_OTHER_ENTRY || row->is_cycle)
        return;
    const uint32_t function = function_of(reader->report, row);
    if (reader->position == BETWEEN_ENTRIES) {
        vec_push(&reader->callers, (struct listed_call){.caller = function, .count = row->calls});
        return;
    }
    reader->report->functions.at[function].is_promised |= row->calls && !row->suppressed;
    add_call(reader, (struct listed_call){reader->current, function, row->calls});
}

/* False if the entry was seen before, as in a second report. */
static bool read_primary(struct reader *reader, const struct gprof_row *row)
{
    reader->position = row->is_cycle ? IN_OTHER_ENTRY : IN_FUNCTION;
    if (row->is_cycle)
        return true;
    reader->current = function_of(reader->report, row);
    struct listing *function = &reader->report->functions.at[reader->current];
    if (function->has_entry)
        return false;
    function->has_entry = true;
    function->self = row->self;
    function->children = row->children;
    function->calls = row->calls;
    function->recursive_calls = row->recursive_calls;
    for (size_t i = 0; i < reader->callers.count; i++) {
        reader->callers.at[i].callee = reader->current;
        add_call(reader, reader->callers.at[i]);
    }
    reader->callers.count = 0;
    return true;
}

/* False if the table starts again, as in a second report. */
static bool read_flat(struct reader *reader, const struct gprof_row *row)
{
    struct gprof_report *report = reader->report;
    if (report->flat.count && row->self > 0 && row->cumulative == row->self &&
        report->cumulative > rounding)
        return false;
    const double gap = row->cumulative - report->cumulative - row->self;
    if (fabs(gap) > rounding) {
        report->has_gaps = true;
        reader->missing_time += gap;
        reader->first_gap = reader->first_gap ? reader->first_gap : reader->load->input->line;
    }
    report->cumulative = row->cumulative;
    struct listing listing = listing_of(report, row);
    listing.self = row->self;
    listing.calls = row->calls;
    listing.percent = row->percent;
    listing.cumulative = row->cumulative;
    vec_push(&report->flat, listing);
    return true;
}

/* Only the index names a static function's file: "[13] helper (writer.c)", three to a line. */
static void read_index(struct gprof_report *report, struct text line)
{
    for (uint32_t index; line.length;) {
        if (!gprof_take_index(&line, &index)) {
            line = text_after(line, 1);
            continue;
        }
        const uint32_t function = map_get(&report->function_of, index);
        if (function == NO_ID || !text_take(&line, " "))
            continue;
        struct listing *listing = &report->functions.at[function];
        const struct text name = report->names.texts.at[listing->name];
        if (listing->location.length || !text_has_prefix(line, name))
            continue;
        line = text_after(line, name.length);
        if (text_starts(line, " (") && line.length > 2 && !is_digit(line.at[2]) &&
            text_find(line, ")")) {
            line = text_after(line, 2);
            listing->location = keep(report, text_take_until(&line, ')'));
        }
    }
}

/* "Each sample counts as 0.01 seconds.", "granularity: ... for 0.64% of 1.56 seconds", or the "(K)"
 * under a simulator's column of cycles. */
static void read_heading(struct gprof_report *report, struct text line)
{
    struct text unit = text_take_last_word(&line), number = text_take_last_word(&line);
    double amount;
    if (text_is(unit, "(K)")) {
        report->unit = TEXT("kilocycles");
        report->sample = 0;
    }
    if (!gprof_take_decimal(&number, &amount))
        return;
    if (text_find(line, "%")) {
        report->stated = amount;
    } else if (unit.length > 1 && text_ends(unit, ".")) {
        unit.length--;
        report->unit = keep(report, unit);
        report->sample = amount;
    }
}

/* After a damaged line nothing tells the callers from the callees, and the other side of each
 * call lists it anyway. */
static void skip_damage(struct reader *reader)
{
    tally_add(&reader->damaged, AT_LINE(reader->load->input->line));
    reader->position = IN_OTHER_ENTRY;
}

static void read_prose(struct reader *reader, struct text line)
{
    struct gprof_report *report = reader->report;
    struct text rest = text_trim_left(line);
    uint32_t index;
    if (gprof_take_index(&rest, &index))
        read_index(report, line);
    else if (reader->load->input->line_unfinished && rest.length && is_digit(*rest.at))
        skip_damage(reader);
    else if (report->flat.count == 0)
        read_heading(report, line);
    else
        reader->has_graph_heading |= text_starts(line, "granularity:");
}

static bool read_line(struct reader *reader, struct text line)
{
    const struct gprof_row row = gprof_row_of(line);
    switch (row.kind) {
    case GPROF_FLAT:
        reader->position = BETWEEN_ENTRIES;
        return read_flat(reader, &row);
    case GPROF_PRIMARY:
        return read_primary(reader, &row);
    case GPROF_ARC:
        read_arc(reader, &row);
        break;
    case GPROF_RULE:
        reader->position = BETWEEN_ENTRIES;
        reader->callers.count = 0;
        break;
    case GPROF_DAMAGED:
        skip_damage(reader);
        break;
    case GPROF_PROSE:
        read_prose(reader, line);
        break;
    }
    return true;
}

/* How far the flat table's percentages fall short of 100, if by more than rounding and the ticks
 * that gprof gives to no function can explain. */
static double missing_percentage(const struct gprof_report *report)
{
    const double tolerance = 2, per_row = 0.05;
    double sum = 0;
    for (size_t i = 0; i < report->flat.count; i++)
        sum += report->flat.at[i].percent;
    const bool shows_time = report->flat.count && vec_last(&report->flat)->percent > 0;
    return shows_time && sum + per_row * (double)report->flat.count < 100 - tolerance ? 100 - sum
                                                                                      : 0;
}

static void warn_of_losses(const struct reader *reader)
{
    const struct gprof_report *report = reader->report;
    size_t missing = 0;
    for (size_t i = 0; i < report->functions.count; i++)
        missing += report->functions.at[i].is_promised && !report->functions.at[i].has_entry;
    tally_warn(&reader->damaged, reader->load, "skipped", "damaged or cut-off row", "");
    if (reader->first_gap)
        load_warn_at(reader->load, AT_LINE(reader->first_gap),
                     "the rows of the flat profile differ from its cumulative column by %.2f %.*s",
                     reader->missing_time, TEXT_ARG(report->unit));
    if (missing)
        load_warn(reader->load,
                  "the call graph is cut off or damaged: the entries of %zu function%s are missing",
                  missing, missing == 1 ? "" : "s");
    else if (reader->position == IN_FUNCTION || reader->callers.count)
        load_warn(reader->load, "the call graph is cut off in the middle of an entry");
    else if (report->functions.count == 0 &&
             (report->flat.count ? reader->has_graph_heading : report->stated > 0))
        load_warn(reader->load, "the call graph is cut off before its first entry");
    else if (!report->has_gaps && report->functions.count == 0 && missing_percentage(report) > 0)
        load_warn(reader->load,
                  "the flat profile is cut off or filtered: %.1f%% of the time is missing",
                  missing_percentage(report));
}

static bool flat_row_follows(struct text rest)
{
    struct text line;
    for (int lines = 0; lines < GPROF_HEADING_LINES && text_take_line(&rest, &line); lines++)
        if (gprof_row_of(text_trim(line)).kind == GPROF_FLAT)
            return true;
    return false;
}

static void skip_lines(struct input *input, size_t count)
{
    for (struct text line; count > 0; count--)
        input_line(input, &line);
}

/* The program's own output may stand above the report, and have rows of numbers too. A translated
 * report has no title that we know, but none of its rows comes before its heading. */
static void skip_to_title(struct input *input)
{
    struct text rest = input_unread(input), line;
    size_t through_last_row = 0;
    for (size_t above = 0; text_take_line(&rest, &line); above++) {
        line = text_trim(line);
        const struct gprof_row row = gprof_row_of(line);
        if (row.kind == GPROF_PRIMARY)
            return;
        if (row.kind == GPROF_FLAT)
            through_last_row = above + 1;

        if (text_starts(line, "% ")) {
            if (flat_row_follows(rest))
                skip_lines(input, through_last_row);
            return;
        }
        if (text_is(line, "Flat profile:") || text_starts(line, "granularity: ")) {
            skip_lines(input, above);
            return;
        }
    }
}

void gprof_report_read(struct gprof_report *report, struct load *load)
{
    *report = (struct gprof_report){.unit = TEXT("seconds"), .sample = 0.01};
    struct reader reader = {.report = report, .load = load};
    skip_to_title(load->input);
    for (struct text line; input_line(load->input, &line);) {
        if (!read_line(&reader, line)) {
            load_warn(load, "a second report starts here and is left out; to add reports up, give "
                            "them as separate files");
            reader.position = BETWEEN_ENTRIES;
            reader.callers.count = 0;
            break;
        }
    }
    warn_of_losses(&reader);
    vec_free(&reader.callers);
    map_free(&reader.listed_calls);
}

void gprof_report_free(struct gprof_report *report)
{
    interner_free(&report->names);
    vec_free(&report->functions);
    vec_free(&report->flat);
    vec_free(&report->calls);
    map_free(&report->function_of);
}
