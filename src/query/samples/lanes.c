#include "query/samples/lanes.h"

#include "base/progress.h"

static uint32_t add_lane(struct lanes *lanes, const struct sample_cursor *cursor, struct text key)
{
    const struct label *label = label_set_find(&cursor->recorded->labels, cursor->labels, key);
    const uint32_t lane = interner_add(&lanes->values, label ? label->value : TEXT(""));
    vec_extend(&lanes->of, (size_t)lane + 1);
    return lane;
}

void lanes_make(struct lanes *lanes, const struct profile *profile, metric_id column,
                struct text key, const bool *nodes)
{
    *lanes = (struct lanes){.profile = profile};
    struct sample_cursor cursor;
    if (!cursor_start(&cursor, profile, column, &ALL_TIME))
        return;

    lanes->lineage = cursor.lineage;
    uint32_t *lane_of = ids_unset(labels_set_count(&cursor.recorded->labels));
    while (cursor_next(&cursor)) {
        if (nodes && !nodes[(node_id)(cursor.node + 1)])
            continue;
        const int64_t value = cursor_value(&cursor, column);
        if (value == 0)
            continue;

        if (lane_of[cursor.labels] == NO_ID)
            lane_of[cursor.labels] = add_lane(lanes, &cursor, key);
        series_add(&lanes->of.at[lane_of[cursor.labels]], &cursor, column, value);
        series_add(&lanes->all, &cursor, column, value);
    }
    free(lane_of);

    series_finish(&lanes->all);
    for (size_t lane = 0; lane < lanes->of.count; lane++)
        series_finish(&lanes->of.at[lane]);
    if (progress_cancelled())
        lanes_free(lanes);
}

void lanes_free(struct lanes *lanes)
{
    for (size_t lane = 0; lane < lanes->of.count; lane++)
        series_free(&lanes->of.at[lane]);
    vec_free(&lanes->of);
    series_free(&lanes->all);
    interner_free(&lanes->values);
    *lanes = (struct lanes){0};
}

const struct series *lanes_find(const struct lanes *lanes, struct text value)
{
    static const struct series empty = {0};
    const uint32_t lane = interner_find(&lanes->values, value);
    return lane == NO_ID ? &empty : &lanes->of.at[lane];
}
