#include "formats/export/metric_note.h"

#include <inttypes.h>

enum { MOST_DECIMALS = 18 };

static void add_unless_zero(struct buffer *out, const char *key, int64_t value)
{
    if (value)
        buffer_printf(out, ", \"%s\": %" PRId64, key, value);
}

void metric_note_add_object(struct buffer *out, const struct metrics *metrics, metric_id id)
{
    const struct metric *metric = &metrics->at[id];
    json_add_string(out, "{\"name\": ", text_of(metric->name));
    json_add_string(out, ", \"unit\": ", text_of(metric->unit));
    add_unless_zero(out, "nanoseconds", metric->nanoseconds);
    add_unless_zero(out, "decimals", metric->decimals);
    add_unless_zero(out, "per_sample", metric->per_sample);
    if (metric->kind == METRIC_COUNT)
        json_add_string(out, ", \"kind\": ", TEXT("count"));
    if (metric->accuracy != ACCURACY_EXACT) {
        json_add_string(out, ", \"estimated\": ",
                        text_of(metric->accuracy == ACCURACY_TOTALS_ESTIMATED ? "totals" : "all"));
        if (metrics->estimate)
            json_add_string(out, ", \"reason\": ", text_of(metrics->estimate));
    }
    buffer_add_byte(out, '}');
}

void metric_note_add(struct buffer *out, const struct metrics *metrics, metric_id id)
{
    buffer_add_string(out, METRIC_NOTE_START);
    metric_note_add_object(out, metrics, id);
}

static struct metric metric_of(const cJSON *note, struct functions *functions)
{
    const char *kind = json_string_at(note, "kind", functions);
    const char *estimated = json_string_at(note, "estimated", functions);
    struct metric metric = {.name = json_string_at(note, "name", functions),
                            .unit = json_string_at(note, "unit", functions),
                            .kind = kind && strcmp(kind, "count") == 0 ? METRIC_COUNT : METRIC_COST,
                            .nanoseconds = json_count_at(note, "nanoseconds"),
                            .decimals =
                                (unsigned)MIN(json_count_at(note, "decimals"), MOST_DECIMALS),
                            .per_sample = json_count_at(note, "per_sample")};
    if (estimated)
        metric.accuracy =
            strcmp(estimated, "totals") == 0 ? ACCURACY_TOTALS_ESTIMATED : ACCURACY_ESTIMATED;
    return metric;
}

bool metric_note_is_object(const cJSON *note)
{
    return cJSON_IsString(cJSON_GetObjectItemCaseSensitive(note, "name")) &&
           cJSON_IsString(cJSON_GetObjectItemCaseSensitive(note, "unit"));
}

bool metric_note_read_object(const cJSON *note, struct functions *functions, struct metric *metric,
                             const char **estimate)
{
    if (!metric_note_is_object(note))
        return false;
    const char *reason = json_string_at(note, "reason", functions);
    *metric = metric_of(note, functions);
    if (metric->accuracy != ACCURACY_EXACT)
        *estimate = reason ? reason : "The file was exported from estimated costs.";
    return true;
}

bool metric_note_read(struct text comment, struct functions *functions, struct metric *metric,
                      const char **estimate)
{
    if (!text_take(&comment, METRIC_NOTE_START))
        return false;
    cJSON *note = cJSON_ParseWithLength(comment.at, comment.length);
    const bool read = metric_note_read_object(note, functions, metric, estimate);
    cJSON_Delete(note);
    return read;
}
