/* LLVM's hot function list, as llvm-profdata show --sample --hot-func-list gives it: the records
 * with a line whose count reaches a threshold. */
#include "base/sort.h"
#include "query/tables/kinds.h"

#include <inttypes.h>

enum { NAME, TOTAL, SHARE, MOST, ENTRY, COLUMN_COUNT };
enum { MILLION = 1000000 };

/* No total is above INT64_MAX, for such a profile does not load. */
struct hot_list {
    VEC(struct keyed) records; /* the hot ones; the key is the complement of the total */
    uint64_t threshold, hot_total, total;
};

/* These sums wrap round, as LLVM's do when a line has the "unknown" count. */
static uint64_t computed_threshold(const struct records *records, uint64_t millionths)
{
    const struct count_level *levels = records->levels.at;
    uint64_t all = 0;
    for (size_t i = 0; i < records->levels.count; i++)
        all += levels[i].count * levels[i].lines;

    const uint64_t wanted = all / MILLION * millionths + all % MILLION * millionths / MILLION;
    uint64_t threshold = 0;
    uint64_t taken = 0;
    for (size_t i = 0; i < records->levels.count && taken < wanted; i++) {
        threshold = levels[i].count;
        taken += threshold * levels[i].lines;
    }
    return threshold;
}

/* The least count among the hottest lines that make up `cutoff_percent` of all counts. */
static uint64_t threshold_for(const struct records *records, double cutoff_percent)
{
    const double rounded = cutoff_percent / 100 * MILLION + 0.5;
    const uint64_t millionths = rounded > 0 ? (uint64_t)MIN(rounded, MILLION) : 0;
    for (size_t i = 0; i < records->thresholds.count; i++)
        if (records->thresholds.at[i].millionths == millionths)
            return records->thresholds.at[i].count;
    return computed_threshold(records, millionths);
}

static struct hot_list find_hot_records(const struct records *records, double cutoff_percent)
{
    struct hot_list list = {.threshold = threshold_for(records, cutoff_percent)};
    for (uint32_t record = 0; record < records->all.count; record++) {
        const uint64_t total = record_body(records, record)->total;
        list.total += total;
        if (records->all.at[record].max < list.threshold)
            continue;
        list.hot_total += total;
        vec_push(&list.records, (struct keyed){~total, record});
    }
    return list;
}

static void sort_by_symbol(struct keyed *tied, size_t count, const struct table_request *request)
{
    struct named *items = memory_alloc(count, sizeof *items);
    struct arena symbols = {0};
    struct buffer symbol = {0};
    for (size_t i = 0; i < count; i++) {
        symbol.count = 0;
        record_add_name(&symbol, request->document->records, request->functions, tied[i].id, false);
        items[i] =
            (struct named){.first = arena_keep(&symbols, buffer_text(&symbol)), .id = tied[i].id};
    }

    sort_named(items, count);
    for (size_t i = 0; i < count; i++)
        tied[i].id = items[i].id;

    vec_free(&symbol);
    arena_free(&symbols);
    free(items);
}

/* By total and then by symbol. Spelling every symbol is slow, so that is left for the ties. */
static void sort_records(struct hot_list *list, const struct table_request *request)
{
    struct keyed *records = list->records.at;
    const size_t count = list->records.count;
    sort_keyed(records, count);

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && records[end].key == records[first].key)
            end++;
        if (end - first > 1)
            sort_by_symbol(records + first, end - first, request);
    }
}

/* A whole context, in a context profile. */
static void spell(struct buffer *out, const struct table *table, uint32_t row, bool demangled)
{
    record_add_name(out, table->source, table->functions, table->rows.at[row].id, demangled);
}

/* Every digit is shown, so that the figures can be held against llvm-profdata's. */
static void set_columns(struct table *table, const struct records *records, int64_t total)
{
    const char *names = records->has_contexts ? "Context" : "Function";
    const struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", names, "Function", .type = COLUMN_FUNCTION},
        [TOTAL] = {"total", "Total sample", "Total", .type = COLUMN_DIGITS, .whole = total},
        [SHARE] = {NULL, "Share", .type = COLUMN_PERCENT, .whole = total},
        [MOST] = {"max", "Max sample", "Max", .type = COLUMN_DIGITS},
        [ENTRY] = {"entry", "Entry sample", "Entry", .type = COLUMN_DIGITS},
    };
    table_set_columns(table, columns, COLUMN_COUNT);
    table->sorted_by = TOTAL;
    table->min_column = TOTAL;
    table->spell = spell;
    table->source = records;
}

/* The summary is LLVM's own, word for word. */
static void describe(struct table *table, const struct hot_list *list, size_t record_count)
{
    table->metric = &records_metric;
    table->total = (int64_t)list->total;
    table_state_unsigned(table, "hot", list->records.count);
    table_state_unsigned(table, "functions", record_count);
    table_state_unsigned(table, "threshold", list->threshold);
    table_state_unsigned(table, "hot_total", list->hot_total);

    struct buffer *out = &table->summary;
    buffer_printf(out, "%zu out of %zu functions with profile (", list->records.count,
                  record_count);
    percent_add(out, list->records.count, record_count);
    buffer_printf(out, ") are considered hot functions (max sample >= %" PRIu64 ").\n",
                  list->threshold);
    buffer_printf(out, "%" PRIu64 " out of %" PRIu64 " profile counts (", list->hot_total,
                  list->total);
    percent_add(out, list->hot_total, list->total);
    buffer_add_string(out, ") are from hot functions.\n");
}

static void fill(struct table *table, const struct table_request *request)
{
    const struct records *records = request->document->records;
    struct hot_list list = find_hot_records(records, request->cutoff);
    sort_records(&list, request);

    set_columns(table, records, (int64_t)list.total);
    for (size_t i = 0; i < list.records.count; i++) {
        const uint32_t record = list.records.at[i].id;
        const struct body *body = record_body(records, record);
        int64_t *cells = table_add_row(table, record, body->function);
        cells[TOTAL] = cells[SHARE] = (int64_t)body->total;
        cells[MOST] = (int64_t)records->all.at[record].max;
        cells[ENTRY] = (int64_t)records->all.at[record].entry;
    }

    describe(table, &list, records->all.count);
    vec_free(&list.records);
}

static bool is_in(const struct document *document)
{
    return document->records != NULL;
}

const struct table_kind hot_table = {.name = "hot",
                                     .help = "LLVM's hot function list",
                                     .title = "Hot",
                                     .tab = DOCUMENT_TAB,
                                     .needs = "LLVM sample profile, which the hot list needs",
                                     .is_in = is_in,
                                     .fill = fill};
