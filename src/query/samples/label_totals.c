#include "query/samples/label_totals.h"

#include "model/sides.h"
#include "query/samples/cursor.h"

struct set_total {
    int64_t total;
    bool has_samples;
};

label_total_vec label_totals(const struct profile *profile, metric_id column)
{
    label_total_vec totals = {0};
    struct sample_cursor cursor;
    if (!cursor_start(&cursor, profile, column, NULL))
        return totals;

    const struct labels *labels = &cursor.recorded->labels;
    const size_t set_count = labels_set_count(labels);
    struct set_total *sets = memory_zeroed(set_count, sizeof *sets);
    while (cursor_next(&cursor)) {
        struct set_total *set = &sets[cursor.labels];
        set->total = saturating_add(set->total, cursor_value(&cursor, column));
        set->has_samples = true;
    }

    /* Labels that were renamed can have become alike. */
    struct labels distinct = {0};
    for (label_set set = 0; set < set_count && progress_step(set, set_count); set++) {
        for (size_t i = 0; sets[set].has_samples && i < label_set_size(labels, set); i++) {
            const struct label *label = label_set_member(labels, set, i);
            const label_id id = labels_add(&distinct, label->key, label->value);
            if (id >= totals.count)
                vec_push(&totals, (struct label_total){.label = *label});
            totals.at[id].total = saturating_add(totals.at[id].total, sets[set].total);
        }
    }

    for (size_t i = 0; i < totals.count; i++)
        totals.at[i].total = profile_weigh(profile, column, totals.at[i].total);

    labels_free(&distinct);
    free(sets);
    return totals;
}
