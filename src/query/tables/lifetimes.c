/* Closure lifetimes: histograms of the age at death and at update, with their cumulative shares. */
#include "query/tables/kinds.h"
#include "units/amount.h"

#include <inttypes.h>

enum {
    AGE,
    SCREEN_AGE,
    DIED,
    DIED_SO_FAR,
    DIED_BAR,
    UPDATED,
    UPDATED_SO_FAR,
    UPDATED_BAR,
    COLUMN_COUNT
};

static const struct metric closures = {.name = "closures", .unit = "count"};

static void set_columns(struct table *table, const struct lifetimes *lifetimes)
{
    int64_t most_died = 0;
    int64_t most_updated = 0;
    for (size_t i = 0; i < lifetimes->groups.count; i++) {
        most_died = MAX(most_died, lifetimes->groups.at[i].died);
        most_updated = MAX(most_updated, lifetimes->groups.at[i].updated);
    }

    const struct table_column columns[COLUMN_COUNT] = {
        [AGE] = {"age", "Age (bytes)", .metric = &plain_count, .absent = "older",
                 .hidden = ON_SCREEN},
        [SCREEN_AGE] = {NULL, "Age up to", .metric = &plain_bytes, .absent = "older",
                        .hidden = IN_TEXT},
        [DIED] = {"died", "Died", .metric = &closures},
        [DIED_SO_FAR] = {NULL, "So far", .type = COLUMN_SHARE, .whole = lifetimes->allocated},
        [DIED_BAR] = {NULL, "", .type = COLUMN_HISTOGRAM, .whole = most_died, .base = DIED_SO_FAR},
        [UPDATED] = {"updated", "Updated", .metric = &closures},
        [UPDATED_SO_FAR] = {NULL, "So far", .type = COLUMN_SHARE, .whole = lifetimes->updated},
        [UPDATED_BAR] = {NULL, "", .type = COLUMN_HISTOGRAM, .whole = most_updated,
                         .base = UPDATED_SO_FAR},
    };
    table_set_columns(table, columns, COLUMN_COUNT);
}

static void add_rows(struct table *table, const struct lifetimes *lifetimes)
{
    int64_t died = 0;
    int64_t updated = 0;
    for (uint32_t i = 0; i < lifetimes->groups.count; i++) {
        const struct age_group *group = &lifetimes->groups.at[i];
        died += group->died;
        updated += group->updated;

        int64_t *cells = table_add_row(table, i, NO_ID);
        cells[AGE] = cells[SCREEN_AGE] = group->age == AGE_OLDER ? CELL_ABSENT : group->age;
        cells[DIED] = cells[DIED_BAR] = group->died;
        cells[DIED_SO_FAR] = died;
        cells[UPDATED] = cells[UPDATED_BAR] = group->updated;
        cells[UPDATED_SO_FAR] = updated;
    }
}

static void describe(struct table *table, const struct lifetimes *lifetimes)
{
    table->metric = &closures;
    table->total = lifetimes->allocated;
    table_state_amount(table, "allocated", &closures, lifetimes->allocated);
    table_state_amount(table, "updated", &closures, lifetimes->updated);
    table_state_amount(table, "bytes", &plain_bytes, lifetimes->bytes);

    buffer_printf(&table->caption, "%" PRId64 " closures, %" PRId64 " updated, %" PRId64 " bytes",
                  lifetimes->allocated, lifetimes->updated, lifetimes->bytes);

    amount_add_grouped(&table->status, (uint64_t)lifetimes->allocated);
    buffer_add_string(&table->status, " closures, ");
    amount_add_grouped(&table->status, (uint64_t)lifetimes->updated);
    buffer_add_string(&table->status, " updated, ");
    amount_add(&table->status, &plain_bytes, lifetimes->bytes);
    table->status_note = "age is in bytes allocated";
}

static void fill(struct table *table, const struct table_request *request)
{
    const struct lifetimes *lifetimes = &request->document->lifetimes;
    set_columns(table, lifetimes);
    add_rows(table, lifetimes);
    describe(table, lifetimes);
}

static bool is_in(const struct document *document)
{
    return document->lifetimes.groups.count > 0;
}

const struct table_kind lifetimes_table = {.name = "lifetimes",
                                           .help = "closures by age",
                                           .title = "Lifetimes",
                                           .tab = DOCUMENT_TAB,
                                           .needs = "closure lifetimes",
                                           .is_in = is_in,
                                           .fill = fill};
