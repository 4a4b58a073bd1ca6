#include "formats/metric_note.h"

#include "base/escape.h"

#include <cJSON.h>
#include <inttypes.h>

enum { MOST_DECIMALS = 18 };

static void add_string(struct buffer *out, const char *lead, const char *value)
{
    buffer_add_string(out, lead);
    escape_json(out, text_of(value));
}

static void add_unless_zero(struct buffer *out, const char *key, int64_t value)
{
    if (value)
        buffer_printf(out, ", \"%s\": %" PRId64, key, value);
}

void metric_note_add(struct buffer *out, const struct metrics *metrics, metric_id id)
{
    const struct metric *metric = &metrics->at[id];
    add_string(out, METRIC_NOTE_START "{\"name\": ", metric->name);
    add_string(out, ", \"unit\": ", metric->unit);
    add_unless_zero(out, "nanoseconds", metric->nanoseconds);
    add_unless_zero(out, "decimals", metric->decimals);
    add_unless_zero(out, "per_sample", metric->per_sample);
    if (metric->kind == METRIC_COUNT)
        add_string(out, ", \"kind\": ", "count");
    if (metric->accuracy != ACCURACY_EXACT) {
        add_string(out, ", \"estimated\": ",
                   metric->accuracy == ACCURACY_TOTALS_ESTIMATED ? "totals" : "all");
        if (metrics->estimate)
            add_string(out, ", \"reason\": ", metrics->estimate);
    }
    buffer_add_byte(out, '}');
}

static const char *string_at(const cJSON *note, const char *key, struct functions *functions)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(note, key));
    return value ? functions_keep(functions, text_of(value)) : NULL;
}

/* 0 unless it lies between 0 and `most`. */
static int64_t number_at(const cJSON *note, const char *key, double most)
{
    const double value = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(note, key));
    return value >= 0 && value <= most ? (int64_t)value : 0;
}

static struct metric metric_of(const cJSON *note, struct functions *functions)
{
    const char *kind = string_at(note, "kind", functions);
    const char *estimated = string_at(note, "estimated", functions);
    struct metric metric = {.name = string_at(note, "name", functions),
                            .unit = string_at(note, "unit", functions),
                            .kind = kind && strcmp(kind, "count") == 0 ? METRIC_COUNT : METRIC_COST,
                            .nanoseconds = number_at(note, "nanoseconds", 0x1p62),
                            .decimals = (unsigned)number_at(note, "decimals", MOST_DECIMALS),
                            .per_sample = number_at(note, "per_sample", 0x1p62)};
    if (estimated)
        metric.accuracy =
            strcmp(estimated, "totals") == 0 ? ACCURACY_TOTALS_ESTIMATED : ACCURACY_ESTIMATED;
    return metric;
}

bool metric_note_read(struct text comment, struct functions *functions, struct metric *metric,
                      const char **estimate)
{
    if (!text_take(&comment, METRIC_NOTE_START))
        return false;
    cJSON *note = cJSON_ParseWithLength(comment.at, comment.length);
    const struct metric noted = metric_of(note, functions);
    const char *reason = string_at(note, "reason", functions);
    cJSON_Delete(note);
    if (!noted.name || !noted.unit)
        return false;
    *metric = noted;
    if (noted.accuracy != ACCURACY_EXACT)
        *estimate = reason ? reason : "The file was exported from estimated costs.";
    return true;
}
