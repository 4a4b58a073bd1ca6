#include "formats/speedscope/metrics.h"

#include "formats/export/metric_note.h"
#include "formats/speedscope/measure.h"

enum { MOST_DECIMALS = 9 };

bool number_scale_apply(struct number_scale scale, struct decimal number, int64_t *value)
{
    if (!decimal_scale(number, scale.shift, value) || *value == INT64_MIN)
        return false;
    *value /= scale.divisor;
    return true;
}

/* The power of ten that turns a unit of time into nanoseconds; 0 for any other unit. */
static int shift_to_nanoseconds(struct text unit)
{
    int shift = 0;
    for (int64_t length = unit_nanoseconds(unit); length > 1; length /= 10)
        shift++;
    return shift;
}

/* Time is "time", unless that name has gone to another unit of it. */
static struct metric metric_for_unit(const struct metrics *earlier, struct text unit,
                                     struct functions *functions)
{
    if (unit.length == 0 || text_is(unit, "none"))
        return (struct metric){.name = "weight", .unit = "count"};

    const char *kept = functions_keep(functions, unit);
    if (!unit_nanoseconds(unit))
        return (struct metric){.name = kept, .unit = kept};

    const bool is_first = metrics_find(earlier, TEXT("time")) == NO_ID;
    return (struct metric){
        .name = is_first ? "time" : kept, .unit = "nanoseconds", .nanoseconds = 1};
}

static void add_metric(struct metric_plan *plan, const struct listed_profile *profile,
                       struct text measure, struct functions *functions)
{
    struct metrics *metrics = &plan->metrics;
    struct metric *metric = &metrics->at[metrics->count];
    struct number_scale *scale = &plan->scales[metrics->count];
    const struct text unit = buffer_text(&profile->unit);

    *metric = metric_for_unit(metrics, unit, functions);
    *scale = (struct number_scale){.shift = shift_to_nanoseconds(unit), .divisor = 1};
    if (measure.length && metrics_find(metrics, measure) == NO_ID)
        metric->name = functions_keep(functions, measure);
    metrics->count++;

    /* We write ticks as nanoseconds, and every other metric in its own unit. */
    if (!metric_note_read(buffer_text(&profile->note), functions, metric, &metrics->estimate))
        return;
    scale->shift = (int)metric->decimals;
    if (text_is(unit, "nanoseconds") && metric->nanoseconds)
        scale->divisor = metric->nanoseconds;
}

/* Whether each profile of the unit says what it measures, and they do not all say the same. */
static bool measures_differ(const struct contents *contents, struct text unit)
{
    struct text first = TEXT("");
    bool differ = false;

    for (size_t i = 0; i < contents->profiles.count; i++) {
        const struct listed_profile *profile = &contents->profiles.at[i];
        if (!text_equal(buffer_text(&profile->unit), unit))
            continue;

        const struct text measure = profile_name_split(buffer_text(&profile->name)).measure;
        if (measure.length == 0)
            return false;
        if (first.length == 0)
            first = measure;
        differ |= !text_equal(first, measure);
    }
    return differ;
}

static void assign_roles(struct metric_plan *plan, const struct contents *contents,
                         struct functions *functions)
{
    struct interner kinds = {0}, units = {0};
    VEC(bool) unit_is_split = {0};
    struct buffer kind = {0}; /* the measure, and then the note or else the unit */

    for (size_t i = 0; i < contents->profiles.count; i++) {
        const struct listed_profile *profile = &contents->profiles.at[i];
        const uint32_t unit = interner_add(&units, buffer_text(&profile->unit));
        if (unit >= unit_is_split.count)
            vec_push(&unit_is_split, measures_differ(contents, buffer_text(&profile->unit)));

        struct profile_name name = {.measure = TEXT(""), .thread = buffer_text(&profile->name)};
        if (unit_is_split.at[unit] && profile->note.count == 0)
            name = profile_name_split(name.thread);

        kind.count = 0;
        measure_add_metric_name(&kind, name.measure);
        buffer_add(&kind, buffer_text(profile->note.count ? &profile->note : &profile->unit));
        const metric_id metric = interner_add(&kinds, buffer_text(&kind));
        if (metric == METRIC_LIMIT)
            break;

        if (metric == plan->metrics.count)
            add_metric(plan, profile, (struct text){kind.at, name.measure.length}, functions);
        if (i == contents->active_profile)
            plan->metrics.preferred = metric;
        vec_push(&plan->roles, (struct profile_role){metric, name.thread});
    }

    interner_free(&kinds);
    interner_free(&units);
    vec_free(&unit_is_split);
    vec_free(&kind);
}

/* Fractions of anything but time get the decimals that they need, as far as their sum has room. */
static void choose_decimals(struct metric_plan *plan, const struct contents *contents, metric_id id)
{
    struct metric *metric = &plan->metrics.at[id];
    unsigned needed = 0;
    int64_t bound = 0;

    for (size_t i = 0; i < plan->roles.count; i++) {
        const struct listed_profile *profile = &contents->profiles.at[i];
        if (plan->roles.at[i].metric != id)
            continue;
        if (metric->nanoseconds || profile->note.count)
            return;

        for (size_t j = 0; j < profile->numbers.count; j++) {
            int64_t whole;
            const unsigned places = decimal_places(profile->numbers.at[j]);
            needed = MAX(needed, places);
            if (decimal_scale(profile->numbers.at[j], 0, &whole))
                bound = saturating_add(bound, saturating_add(MAX(whole, -whole), 1));
        }
    }

    metric->decimals = MIN(needed, MOST_DECIMALS);
    while (metric->decimals && bound > INT64_MAX / (int64_t)power_of_ten(metric->decimals))
        metric->decimals--;
    plan->scales[id].shift = (int)metric->decimals;
}

/* Only a sampler gives every stack the same weight. Our own files say what they hold. */
static void find_sample_weight(struct metric_plan *plan, const struct contents *contents,
                               metric_id id)
{
    int64_t common = 0;
    for (size_t i = 0; i < plan->roles.count; i++) {
        const struct listed_profile *profile = &contents->profiles.at[i];
        if (plan->roles.at[i].metric != id || profile->evented)
            continue;
        if (profile->note.count)
            return;

        for (size_t j = 0; j < profile->numbers.count; j++) {
            int64_t weight;
            if (!number_scale_apply(plan->scales[id], profile->numbers.at[j], &weight))
                return;
            if (common != 0 && weight != common)
                return;
            common = weight;
        }
    }
    plan->metrics.at[id].per_sample = MAX(common, 0);
}

bool metric_plan_make(struct metric_plan *plan, const struct contents *contents, struct load *load)
{
    *plan = (struct metric_plan){0};
    assign_roles(plan, contents, load->functions);
    if (plan->roles.count < contents->profiles.count)
        return load_fail_at(load, WHOLE_FILE, "there are more than %d metrics", METRIC_LIMIT);

    for (metric_id metric = 0; metric < plan->metrics.count; metric++) {
        choose_decimals(plan, contents, metric);
        find_sample_weight(plan, contents, metric);
    }
    return true;
}
