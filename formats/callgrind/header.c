/* The "key: value" lines: who wrote the file, its columns and the totals that it claims. */
#include "formats/callgrind/reader.h"

#include <inttypes.h>

/* The format has no units, but some writers put one in the event's name. */
static struct metric metric_of(const char *name, const struct header *header)
{
    static const struct {
        const char *ending, *unit;
        int64_t nanoseconds;
    } units[] = {{"(10ns)", "ticks", 10},
                 {"(ns)", "nanoseconds", 1},
                 {"Nanoseconds", "nanoseconds", 1},
                 {"(us)", "microseconds", 1000},
                 {"Microseconds", "microseconds", 1000},
                 {"(ms)", "milliseconds", 1000000},
                 {"Milliseconds", "milliseconds", 1000000},
                 {"(s)", "seconds", 1000000000},
                 {"(bytes)", "bytes", 0},
                 {"(B)", "bytes", 0}};

    /* Xdebug 2 leaves the units out. */
    struct text spelled = text_of(name);
    if (header->creator == BY_XDEBUG && text_is(spelled, "Time"))
        spelled = TEXT("(us)");
    if (header->creator == BY_XDEBUG && text_ends(spelled, "emory"))
        spelled = TEXT("(bytes)");

    for (size_t i = 0; i < LENGTH(units); i++)
        if (text_ends(spelled, units[i].ending))
            return (struct metric){
                .name = name, .unit = units[i].unit, .nanoseconds = units[i].nanoseconds};
    return (struct metric){.name = name, .unit = "count"};
}

static bool start_sums(struct callgrind_reader *reader, struct text names)
{
    struct load *load = reader->load;
    struct metrics events = {0};
    for (struct text name; (name = text_take_word(&names)).length;) {
        if (events.count == METRIC_LIMIT - 1)
            return load_fail(load, "there are more than %d events", METRIC_LIMIT - 1);
        if (metrics_find(&events, name) != NO_ID)
            return load_fail(load, "the event %.*s is listed twice", TEXT_ARG(name));
        events.at[events.count++] =
            metric_of(functions_keep(load->functions, name), &reader->header);
    }
    if (events.count == 0)
        return load_fail(load, "the events: line names no event");
    sums_start(&reader->sums, load->functions, &events, reader->header.creator == BY_XDEBUG);
    reader->header.has_events = true;
    return true;
}

static bool read_events(struct callgrind_reader *reader, struct text names)
{
    struct header *header = &reader->header;
    if (!header->has_events && !start_sums(reader, names))
        return false;
    header->column_count = 0;
    header->is_reordered = false;
    for (struct text name; (name = text_take_word(&names)).length;) {
        const metric_id event = metrics_find(&reader->sums.metrics, name);
        if (event >= reader->sums.events || header->column_count == reader->sums.events)
            return load_fail(reader->load,
                             "this part counts other events than the first (%.*s); put the parts "
                             "in separate files",
                             TEXT_ARG(name));
        header->is_reordered |= event != header->column_count;
        header->event_of[header->column_count++] = event;
    }
    return true;
}

static bool read_positions(struct callgrind_reader *reader, struct text names)
{
    struct header *header = &reader->header;
    header->position_count = 0;
    header->line_column = POSITION_LIMIT;
    header->address_column = POSITION_LIMIT;

    for (names = text_trim(names); names.length; names = text_trim(names)) {
        const struct text name = text_take_word(&names);
        if (text_is(name, "line"))
            header->line_column = header->position_count;
        if (text_is(name, "instr"))
            header->address_column = header->position_count;
        header->position_count++;
    }

    return (header->position_count > 0 && header->position_count <= POSITION_LIMIT) ||
           load_fail(reader->load, "the positions: line must name 1 to %d columns", POSITION_LIMIT);
}

static void check_totals(struct callgrind_reader *reader, struct text value)
{
    struct header *header = &reader->header;
    struct sums *sums = &reader->sums;
    struct costs stated = {0};
    sums_end_block(sums);
    bool agree = callgrind_read_costs(header, value, &stated);
    if (!agree)
        load_warn(reader->load, "the line of totals is damaged, so the costs cannot be checked");
    for (metric_id event = 0; event < sums->events; event++) {
        const int64_t sum =
            (int64_t)((uint64_t)sums->self_total[event] - (uint64_t)header->checked[event]);
        header->checked[event] = sums->self_total[event];
        if (agree && event < stated.count && sum != stated.at[event]) {
            load_warn(reader->load,
                      "the costs add up to %" PRId64 " %s, but the file's total is %" PRId64, sum,
                      sums->metrics.at[event].name, stated.at[event]);
            agree = false;
        }
    }
    header->has_unchecked_body = false;
    header->has_totals = true;
}

/* Cachegrind writes no version, and its summary is last. Other summaries are only approximate. */
static bool is_cachegrind(const struct header *header)
{
    return header->creator == BY_UNKNOWN && header->has_command && !header->has_version &&
           header->summary == 0;
}

bool callgrind_has_footer(const struct header *header)
{
    return header->creator == BY_CALLGRIND || is_cachegrind(header);
}

bool callgrind_may_be_from_pprof(const struct header *header)
{
    return header->creator == BY_UNKNOWN && header->column_count == 1 &&
           header->address_column == 0;
}

static void read_summary(struct callgrind_reader *reader, struct text value)
{
    if (reader->header.has_body && is_cachegrind(&reader->header))
        check_totals(reader, value);
    else
        text_take_integer(&value, &reader->header.summary);
}

static enum creator creator_named(struct text name)
{
    if (text_starts(name, "xdebug"))
        return BY_XDEBUG;
    return text_starts(name, "callgrind-") ? BY_CALLGRIND : BY_UNKNOWN;
}

static const char *title_of(const struct header *header)
{
    if (header->creator == BY_XDEBUG)
        return "Xdebug";
    return is_cachegrind(header) ? "cachegrind" : "callgrind";
}

static void read_origin(struct callgrind_reader *reader, struct text key, struct text value)
{
    struct header *header = &reader->header;
    struct document *document = reader->load->document;
    if (text_is(key, "creator")) {
        header->creator = creator_named(value);
        document_state(document, "creator", value);
    } else if (text_is(key, "version")) {
        header->has_version = true;
        /* Old Xdebug names no creator, but nothing else claims this version. */
        if (text_is(value, "0.9.6"))
            header->creator = BY_XDEBUG;
    } else if (text_is(key, "cmd")) {
        header->has_command = true;
        document_state(document, "command", value);
    }
    document->title = title_of(header);
}

bool callgrind_read_header(struct callgrind_reader *reader, struct text key, struct text value)
{
    value = text_trim(value);
    if (text_is(key, "events"))
        return read_events(reader, value);
    if (text_is(key, "positions"))
        return read_positions(reader, value);
    if (text_is(key, "totals") && reader->header.has_events)
        check_totals(reader, value);
    else if (text_is(key, "summary"))
        read_summary(reader, value);
    else
        read_origin(reader, key, value);
    return true;
}

void callgrind_check_end(const struct callgrind_reader *reader)
{
    const struct header *header = &reader->header;
    const struct sums *sums = &reader->sums;
    const double read = (double)sums->self_total[0] - (double)header->checked[0];
    if (callgrind_has_footer(header) && (header->has_unchecked_body || !header->has_body)) {
        if (header->summary > 0)
            load_warn(reader->load,
                      "the file is cut off: %.1f%% of the %s in its summary is missing",
                      MAX(0, 100 - 100 * read / (double)header->summary), sums->metrics.at[0].name);
        else if (header->has_body || (header->creator == BY_CALLGRIND && !header->has_totals))
            load_warn(reader->load, "the file is cut off: it ends before its line of totals");
    } else if (sums->may_be_tree && !reader->has_main) {
        load_warn(reader->load, "the file ends before the script did: the calls that were still "
                                "running, {main} among them, are missing");
    } else if (header->creator == BY_UNKNOWN && !header->has_totals) {
        const struct tally missing = {.count = sums_count_missing_callees(sums)};
        tally_warn(&missing, reader->load, "the file is cut off: it lacks the costs of",
                   "called function", "");
    }
}
