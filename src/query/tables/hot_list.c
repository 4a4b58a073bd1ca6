#include "query/tables/hot_list.h"

#include "base/sort.h"

#include <inttypes.h>

enum { MILLION = 1000000 };

/* These sums wrap round, as LLVM's do when a line has the "unknown" count. */
static uint64_t computed_threshold(const struct records *records, uint64_t millionths)
{
    const struct count_level *levels = records->levels.at;
    uint64_t all = 0;
    for (size_t i = 0; i < records->levels.count; i++)
        all += levels[i].count * levels[i].lines;
    const uint64_t wanted = all / MILLION * millionths + all % MILLION * millionths / MILLION;
    uint64_t threshold = 0, taken = 0;
    for (size_t i = 0; i < records->levels.count && taken < wanted; i++) {
        threshold = levels[i].count;
        taken += threshold * levels[i].lines;
    }
    return threshold;
}

static uint64_t threshold_at(const struct records *records, double cutoff_percent)
{
    const double rounded = cutoff_percent / 100 * MILLION + 0.5;
    const uint64_t millionths = rounded > 0 ? (uint64_t)MIN(rounded, MILLION) : 0;
    for (size_t i = 0; i < records->thresholds.count; i++)
        if (records->thresholds.at[i].millionths == millionths)
            return records->thresholds.at[i].count;
    return computed_threshold(records, millionths);
}

struct hot_list hot_list_create(const struct records *records, double cutoff_percent)
{
    struct hot_list list = {.functions = records->all.count,
                            .threshold = threshold_at(records, cutoff_percent)};
    for (uint32_t i = 0; i < records->all.count; i++) {
        const struct record *record = &records->all.at[i];
        const struct body *body = record_body(records, i);
        list.total += body->total;
        if (record->max < list.threshold)
            continue;
        list.hot_total += body->total;
        vec_push(&list.rows,
                 (struct hot_row){body->function, i, body->total, record->max, record->entry});
    }
    return list;
}

/* Spelling and comparing every name is slow, so this is for runs that numbers cannot order. */
static void sort_by_name(struct hot_row *rows, size_t count, const struct records *records,
                         struct functions *functions, bool demangled)
{
    struct named *order = memory_alloc(count, sizeof *order);
    struct arena names = {0};
    struct buffer name = {0};
    for (uint32_t i = 0; i < count; i++) {
        name.count = 0;
        record_add_name(&name, records, functions, rows[i].record, demangled);
        order[i] = (struct named){.first = arena_keep(&names, buffer_text(&name)), .id = i};
    }
    sort_named(order, count);
    struct hot_row *unsorted = memory_copy(rows, count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = unsorted[order[i].id];
    free(unsorted);
    vec_free(&name);
    arena_free(&names);
    free(order);
}

static void sort_by_number(struct hot_row *rows, size_t count, enum hot_key key)
{
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t values[] = {
            [HOT_TOTAL] = rows[i].total, [HOT_MAX] = rows[i].max, [HOT_ENTRY] = rows[i].entry};
        order[i] = (struct keyed){~values[key], i};
    }
    sort_keyed(order, count);
    struct hot_row *unsorted = memory_copy(rows, count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = unsorted[order[i].id];
    free(unsorted);
    free(order);
}

static void reverse(struct hot_row *rows, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const struct hot_row row = rows[i];
        rows[i] = rows[count - 1 - i];
        rows[count - 1 - i] = row;
    }
}

void hot_list_sort(struct hot_list *list, const struct records *records,
                   struct functions *functions, enum hot_key key, bool reversed)
{
    struct hot_row *rows = list->rows.at;
    const size_t count = list->rows.count;
    sort_by_number(rows, count, HOT_TOTAL);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].total == rows[first].total)
            end++;
        if (end - first > 1)
            sort_by_name(rows + first, end - first, records, functions, false);
    }
    if (key == HOT_NAME)
        sort_by_name(rows, count, records, functions, true);
    else if (key != HOT_TOTAL)
        sort_by_number(rows, count, key);
    if (reversed)
        reverse(rows, count);
}

void hot_list_free(struct hot_list *list)
{
    vec_free(&list->rows);
}

void hot_row_add_name(struct buffer *out, const struct records *records,
                      struct functions *functions, const struct hot_row *row)
{
    record_add_name(out, records, functions, row->record, true);
}

void hot_list_add_share(struct buffer *out, uint64_t part, uint64_t whole)
{
    buffer_printf(out, "%.2f%%", whole ? (double)part * 100 / (double)whole : 0);
}

void hot_list_add_summary(struct buffer *out, const struct hot_list *list)
{
    buffer_printf(out, "%zu out of %zu functions with profile (", list->rows.count,
                  list->functions);
    hot_list_add_share(out, list->rows.count, list->functions);
    buffer_printf(out, ") are considered hot functions (max sample >= %" PRIu64 ").\n",
                  list->threshold);
    buffer_printf(out, "%" PRIu64 " out of %" PRIu64 " profile counts (", list->hot_total,
                  list->total);
    hot_list_add_share(out, list->hot_total, list->total);
    buffer_add_string(out, ") are from hot functions.\n");
}
