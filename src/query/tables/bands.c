#include "query/tables/bands.h"

#include "base/sort.h"

struct band_table band_table_create(const struct heap *heap, size_t census, size_t base_census)
{
    struct band_table table = {heap,
                               heap_sizes(heap, census),
                               heap_sizes(heap, base_census),
                               heap_sizes(heap, heap->peak),
                               {0}};
    vec_extend(&table.order, heap->bands.count);
    return table;
}

static int64_t figure(const struct band_table *table, band_id band, enum band_key key)
{
    return key == BAND_SIZE      ? table->size[band]
           : key == BAND_CHANGE  ? table->size[band] - table->before[band]
           : key == BAND_AT_PEAK ? table->at_peak[band]
                                 : table->heap->bands.at[band].most;
}

void band_table_sort(struct band_table *table, enum band_key key, bool reversed)
{
    const size_t count = table->order.count;
    struct keyed *items = memory_alloc(count, sizeof *items);
    struct named *named = memory_alloc(count, sizeof *named);
    for (band_id band = 0; band < count; band++) {
        items[band] = (struct keyed){key_descending(figure(table, band, BAND_MOST)), band};
        named[band] = (struct named){.first = table->heap->bands.at[band].name, .id = band};
    }
    if (key == BAND_NAME) {
        sort_named(named, count);
    } else {
        sort_keyed(items, count);
        for (size_t i = 0; i < count; i++)
            items[i].key = key_descending(figure(table, items[i].id, key));
        sort_keyed(items, count);
    }
    for (size_t i = 0; i < count; i++)
        table->order.at[reversed ? count - 1 - i : i] =
            key == BAND_NAME ? named[i].id : items[i].id;
    free(items);
    free(named);
}

void band_table_free(struct band_table *table)
{
    free(table->size);
    free(table->before);
    free(table->at_peak);
    vec_free(&table->order);
    *table = (struct band_table){0};
}
