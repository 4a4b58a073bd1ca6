#include "formats/ghc/report/notes.h"

#include "formats/export/metric_note.h"

#include <inttypes.h>

static const char *const column_keys[GHC_METRICS] = {"ticks", "alloc", "entries"};
static const char *const carried_facts[] = {"program", "command", "date"};

/* Carried only if the exported file held it: none follows from a report's own fields. */
#define ELAPSED "elapsed_nanoseconds"

static void write_string(struct buffer *out, const char *key, const char *string)
{
    if (!string)
        return;
    buffer_printf(out, ", \"%s\"", key);
    json_add_string(out, ": ", text_of(string));
}

void ghc_notes_write(struct buffer *out, const struct ghc_report *report)
{
    const struct document *document = report->export->document;
    const struct metrics *metrics = &report->export->profile->metrics;
    buffer_printf(out, "{\"made_up_root\": %s, \"units_per_tick\": %" PRId64,
                  report->root == TREE_ROOT ? "true" : "false", report->units_per_tick);
    for (metric_id column = 0; column < GHC_METRICS; column++) {
        if (report->metric_of[column] == NO_ID)
            continue;
        buffer_printf(out, ", \"%s\": ", column_keys[column]);
        metric_note_add_object(out, metrics, report->metric_of[column]);
    }
    write_string(out, "covers", document->covers);
    for (size_t i = 0; i < LENGTH(carried_facts); i++)
        write_string(out, carried_facts[i], ghc_fact_or(document, carried_facts[i], NULL));

    const struct fact *elapsed = document_fact(document, ELAPSED);
    if (elapsed)
        buffer_printf(out, ", \"" ELAPSED "\": %" PRId64, elapsed->number);
    buffer_add_byte(out, '}');
}

/* NULL for a column that is only there because the layout demands it. */
static const cJSON *metric_notes(const cJSON *notes, metric_id column)
{
    const cJSON *metric = cJSON_GetObjectItemCaseSensitive(notes, column_keys[column]);
    return metric_note_is_object(metric) ? metric : NULL;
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
    return MAX(json_count_at(notes, "units_per_tick"), 1);
}

static void restore_metrics(struct profile *profile, const cJSON *notes)
{
    struct metrics *metrics = &profile->metrics;
    for (metric_id column = GHC_METRICS; column-- > 0;) {
        if (metric_notes(notes, column))
            metric_note_read_object(metric_notes(notes, column), profile->functions,
                                    &metrics->at[column], &metrics->estimate);
        else
            profile_remove_metric(profile, column);
    }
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
    document->covers = json_string_at(notes, "covers", profile->functions);
    document_forget_facts(document);
    for (size_t i = 0; i < LENGTH(carried_facts); i++) {
        const char *fact = json_string_at(notes, carried_facts[i], profile->functions);
        if (fact)
            document_state(document, carried_facts[i], text_of(fact));
    }

    const int64_t elapsed = json_count_at(notes, ELAPSED);
    if (elapsed > 0)
        document_state_number(document, ELAPSED, elapsed);
}
