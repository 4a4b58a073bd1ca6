#include "query/samples/label_rows.h"

#include "base/progress.h"
#include "query/filter/name_list.h"
#include "query/samples/label_totals.h"

bool label_key_has_ids(struct text key)
{
    return text_equal(key, LABEL_THREAD) || text_equal(key, LABEL_PROCESS);
}

void label_add_lasting_value(struct buffer *out, struct label label)
{
    if (label_key_has_ids(label.key))
        name_add_lasting(out, label.value);
    else
        buffer_add(out, label.value);
}

static void add_side(struct label_rows *rows, const struct profile *profile, metric_id column,
                     bool compares_runs)
{
    const bool is_baseline = column >= profile_metric_count(profile);
    label_total_vec totals = label_totals(profile, column);
    struct buffer lasting = {0};

    for (size_t i = 0; i < totals.count && progress_step(i, totals.count); i++) {
        const struct label label = totals.at[i].label;
        lasting.count = 0;
        label_add_lasting_value(&lasting, label);

        const label_id id = labels_add(&rows->labels, label.key,
                                       compares_runs ? buffer_text(&lasting) : label.value);
        if (id == rows->all.count)
            vec_push(&rows->all, (struct label_row){.label = rows->labels.all.at[id]});

        struct label_row *row = &rows->all.at[id];
        int64_t *total = is_baseline ? &row->before : &row->after;
        *total = saturating_add(*total, totals.at[i].total);
        if (row->values.count == 0 || (compares_runs && label_key_has_ids(label.key)))
            vec_push(&row->values, label.value);
    }

    vec_free(&lasting);
    vec_free(&totals);
}

struct label_rows label_rows_make(const struct profile *profile, metric_id metric,
                                  bool compares_runs)
{
    struct label_rows rows = {0};
    add_side(&rows, profile, metric, compares_runs);
    if (profile->compared)
        add_side(&rows, profile, profile_baseline(profile, metric), compares_runs);
    return rows;
}

void label_rows_free(struct label_rows *rows)
{
    for (size_t i = 0; i < rows->all.count; i++)
        vec_free(&rows->all.at[i].values);
    vec_free(&rows->all);
    labels_free(&rows->labels);
}
