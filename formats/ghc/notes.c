#include "formats/ghc/notes.h"

#include "base/escape.h"

#include <inttypes.h>

static const char *const column_keys[GHC_METRICS] = {"ticks", "alloc", "entries"};
static const char *const carried_facts[] = {"program", "command", "date"};
static const char *const accuracies[] = {[ACCURACY_EXACT] = "exact",
                                         [ACCURACY_TOTALS_ESTIMATED] = "totals estimated",
                                         [ACCURACY_ESTIMATED] = "estimated"};

static void write_string(struct buffer *out, const char *key, const char *string)
{
    if (!string)
        return;
    buffer_printf(out, ", \"%s\": ", key);
    escape_json(out, text_of(string));
}

static void write_metric(struct buffer *out, const char *key, const struct metric *metric)
{
    buffer_printf(out, ", \"%s\": {\"accuracy\": \"%s\"", key, accuracies[metric->accuracy]);
    write_string(out, "name", metric->name);
    write_string(out, "unit", metric->unit);
    buffer_printf(out,
                  ", \"nanoseconds\": %" PRId64 ", \"decimals\": %u, \"per_sample\": %" PRId64 "}",
                  metric->nanoseconds, metric->decimals, metric->per_sample);
}

void ghc_notes_write(struct buffer *out, const struct ghc_outline *outline)
{
    const struct document *document = outline->export->document;
    const struct metrics *metrics = &outline->export->profile->metrics;
    buffer_printf(out, "{\"made_up_root\": %s, \"units_per_tick\": %" PRId64,
                  outline->root == TREE_ROOT ? "true" : "false", outline->units_per_tick);
    for (metric_id column = 0; column < GHC_METRICS; column++)
        if (outline->source[column] != NO_ID)
            write_metric(out, column_keys[column], &metrics->at[outline->source[column]]);
    write_string(out, "estimate", metrics->estimate);
    write_string(out, "covers", document->covers);
    for (size_t i = 0; i < LENGTH(carried_facts); i++)
        write_string(out, carried_facts[i], ghc_fact_or(document, carried_facts[i], NULL));
    buffer_add_byte(out, '}');
}

static const char *string_at(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static const char *kept_string_at(const cJSON *object, const char *key, struct functions *functions)
{
    const char *string = string_at(object, key);
    return string ? functions_keep(functions, text_of(string)) : NULL;
}

/* 0 for anything but a positive number. */
static int64_t number_at(const cJSON *object, const char *key)
{
    int64_t number = 0;
    round_to_integer(cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key)), &number);
    return MAX(number, 0);
}

/* NULL for a column that is only there because the layout demands it. */
static const cJSON *metric_notes(const cJSON *notes, metric_id column)
{
    const cJSON *metric = cJSON_GetObjectItemCaseSensitive(notes, column_keys[column]);
    return string_at(metric, "name") && string_at(metric, "unit") ? metric : NULL;
}

cJSON *ghc_notes_accept(cJSON *value)
{
    for (metric_id column = 0; column < GHC_METRICS; column++)
        if (metric_notes(value, column))
            return value;
    cJSON_Delete(value);
    return NULL;
}

int64_t ghc_notes_scale(const cJSON *notes)
{
    return MAX(number_at(notes, "units_per_tick"), 1);
}

static void describe_metric(struct metric *metric, const cJSON *notes, struct functions *functions)
{
    enum { MOST_DECIMALS = 18 };
    const char *accuracy = string_at(notes, "accuracy");
    metric->name = kept_string_at(notes, "name", functions);
    metric->unit = kept_string_at(notes, "unit", functions);
    metric->nanoseconds = number_at(notes, "nanoseconds");
    metric->decimals = (unsigned)MIN(number_at(notes, "decimals"), MOST_DECIMALS);
    metric->per_sample = number_at(notes, "per_sample");
    for (enum accuracy level = metric->accuracy; accuracy && level < LENGTH(accuracies); level++)
        if (strcmp(accuracy, accuracies[level]) == 0)
            metric->accuracy = level;
}

static void restore_metrics(struct profile *profile, const cJSON *notes)
{
    struct metrics *metrics = &profile->metrics;
    const metric_id preferred_column = metrics->preferred;
    metrics->count = metrics->preferred = 0;
    for (metric_id column = 0; column < GHC_METRICS; column++) {
        if (!metric_notes(notes, column)) {
            free(profile->tree.running_cost[column]);
            continue;
        }
        const metric_id metric = metrics->count++;
        metrics->at[metric] = metrics->at[column];
        profile->tree.running_cost[metric] = profile->tree.running_cost[column];
        describe_metric(&metrics->at[metric], metric_notes(notes, column), profile->functions);
        if (column == preferred_column)
            metrics->preferred = metric;
    }
    if (!metrics->estimate)
        metrics->estimate = kept_string_at(notes, "estimate", profile->functions);
}

static void remove_root(struct profile *profile)
{
    struct tree *tree = &profile->tree;
    for (metric_id metric = 0; metric < profile->metrics.count; metric++)
        tree->root_cost[metric] = tree_self(tree, metric, tree->first);
    tree->first++;
}

void ghc_notes_apply(const cJSON *notes, struct document *document)
{
    struct profile *profile = document->profile;
    restore_metrics(profile, notes);
    if (cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(notes, "made_up_root")))
        remove_root(profile);
    document->covers = kept_string_at(notes, "covers", profile->functions);
    document_forget_facts(document);
    for (size_t i = 0; i < LENGTH(carried_facts); i++)
        if (string_at(notes, carried_facts[i]))
            document_state(document, carried_facts[i], text_of(string_at(notes, carried_facts[i])));
}
