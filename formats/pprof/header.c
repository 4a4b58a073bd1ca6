#include "formats/pprof/header.h"

#include "formats/export/metric_note.h"

#include <time.h>

/* The reports know each unit by one spelling. */
static struct text usual_unit(struct text unit)
{
    static const char *const spellings[][3] = {{"nanoseconds", "nanosecond", "ns"},
                                               {"microseconds", "microsecond", "us"},
                                               {"milliseconds", "millisecond", "ms"},
                                               {"seconds", "second", "s"},
                                               {"bytes", "byte", "B"},
                                               {"count", "counts", ""}};
    for (size_t i = 0; i < LENGTH(spellings); i++)
        if (text_is(unit, spellings[i][1]) || text_is(unit, spellings[i][2]))
            return text_of(spellings[i][0]);
    return unit;
}

/* Types may share a name, but a user has to be able to choose each. */
static const char *unique_name(struct text name, const struct metrics *metrics,
                               struct functions *functions)
{
    const char *unique = functions_keep(functions, name.length ? name : TEXT("value"));
    const char *const given = unique;
    for (unsigned copy = 2; metrics_find(metrics, text_of(unique)) != NO_ID; copy++) {
        char *numbered = string_printf("%s_%u", given, copy);
        unique = functions_keep(functions, text_of(numbered));
        free(numbered);
    }
    return unique;
}

/* Values are scaled already. The period only tells how much of one a single sample stands for. */
static int64_t per_sample(const struct tables *tables, struct text name, struct text unit)
{
    if (text_is(name, "samples") || text_is(name, "sample"))
        return 1;
    const int64_t period = (int64_t)tables->number[PROFILE_PERIOD];
    const struct text period_unit = tables_string(tables, tables->period_type.at[TYPE_UNIT]);
    return period > 1 && text_equal(unit, usual_unit(period_unit)) ? period : 0;
}

static void add_metric(const struct tables *tables, const struct wire_record *type,
                       struct functions *functions, struct metrics *metrics)
{
    const struct text name = tables_string(tables, type->at[TYPE_NAME]);
    const struct text unit = usual_unit(tables_string(tables, type->at[TYPE_UNIT]));
    metrics->at[metrics->count] = (struct metric){.name = unique_name(name, metrics, functions),
                                                  .unit = functions_keep(functions, unit),
                                                  .nanoseconds = unit_nanoseconds(unit),
                                                  .per_sample = per_sample(tables, name, unit)};
    metrics->count++;
}

/* `pprof -proto` keeps comments whatever it does to the types, so a note has to fit its type. */
static bool read_notes(const struct tables *tables, struct functions *functions,
                       struct metrics *metrics)
{
    bool noted = false;
    for (size_t i = 0; i < tables->comments.count; i++) {
        const struct text comment = tables_string(tables, tables->comments.at[i]);
        struct metric note;
        if (!metric_note_read(comment, functions, &note, &metrics->estimate))
            continue;
        const metric_id metric = metrics_find(metrics, text_of(note.name));
        if (metric != NO_ID)
            metrics->at[metric] = note;
        noted = true;
    }
    return noted;
}

static struct sampling_period period_of(const struct tables *tables, struct functions *functions)
{
    const struct text type = tables_string(tables, tables->period_type.at[TYPE_NAME]);
    const struct text unit = tables_string(tables, tables->period_type.at[TYPE_UNIT]);
    if (type.length == 0 && unit.length == 0)
        return (struct sampling_period){0};

    return (struct sampling_period){functions_keep(functions, type),
                                    functions_keep(functions, unit),
                                    (int64_t)tables->number[PROFILE_PERIOD]};
}

bool pprof_describe_metrics(const struct tables *tables, struct functions *functions,
                            struct metrics *metrics)
{
    *metrics = (struct metrics){.period = period_of(tables, functions)};
    for (size_t i = 0; i < MIN(tables->types.count, METRIC_LIMIT); i++)
        add_metric(tables, &tables->types.at[i], functions, metrics);
    const metric_id named =
        metrics_find(metrics, tables_string(tables, tables->number[PROFILE_DEFAULT_TYPE]));
    metrics->preferred = named != NO_ID ? named : metrics->count - 1;
    return read_notes(tables, functions, metrics);
}

static void state_date(struct document *document, int64_t nanoseconds)
{
    const time_t seconds = (time_t)(nanoseconds / 1000000000);
    struct tm parts;
    char date[64];
    if (seconds > 0 && gmtime_r(&seconds, &parts) &&
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", &parts))
        document_state(document, "date", text_of(date));
}

static void state_comments(const struct tables *tables, struct document *document)
{
    struct buffer shown = {0};
    for (size_t i = 0; i < tables->comments.count; i++) {
        const struct text comment = tables_string(tables, tables->comments.at[i]);
        if (comment.length == 0 || *comment.at == '#' || shown.count > tables->sound.length)
            continue;
        buffer_add_string(&shown, shown.count ? "; " : "");
        buffer_add(&shown, comment);
    }
    if (shown.count)
        document_state(document, "comments", buffer_text(&shown));
    vec_free(&shown);
}

void pprof_state_facts(const struct tables *tables, struct document *document)
{
    if (tables->mappings.messages.count) {
        const struct wire_record first = table_record(&tables->mappings, 0);
        const struct text program = tables_string(tables, first.at[MAPPING_FILE]);
        if (program.length)
            document_state(document, "program", program);
    }
    state_date(document, (int64_t)tables->number[PROFILE_TIME]);
    const int64_t duration = (int64_t)tables->number[PROFILE_DURATION];
    if (duration > 0)
        document_state_number(document, "elapsed_nanoseconds", duration);
    state_comments(tables, document);
}
