#include "query/compare/metric_pairing.h"

#include "base/arithmetic.h"
#include "names/perf_event.h"

/* How closely two names agree, from the least to the most. */
enum likeness { UNRELATED, SAME_EVENT, SAME_EVENT_AND_SCOPE, SAME_NAME };

/* For each side and each of its metrics, the other side's metric or NO_ID. */
struct partners {
    metric_id of[2][COLUMN_LIMIT];
};

/* A unit that two metrics can both be counted in exactly, and the factors that lead to it. */
struct common_unit {
    struct metric metric;
    int64_t factor[2];
};

static struct perf_event_name event_of(const struct metric *metric)
{
    return perf_event_name_parse(text_of(metric->name));
}

static enum likeness likeness_of(const struct metric *a, const struct metric *b)
{
    if (strcmp(a->name, b->name) == 0)
        return SAME_NAME;

    const struct perf_event_name one = event_of(a), other = event_of(b);
    if (!text_equal(one.pmu, other.pmu) || !text_equal(one.event, other.event))
        return UNRELATED;
    return one.scope == other.scope ? SAME_EVENT_AND_SCOPE : SAME_EVENT;
}

/* The one unpaired metric of `among` that is so like `metric`; NO_ID for none or several. */
static metric_id only_match(const struct metric *metric, enum likeness likeness,
                            const struct metrics *among, const metric_id *partner)
{
    metric_id found = NO_ID;
    for (metric_id other = 0; other < among->count; other++) {
        if (partner[other] != NO_ID || likeness_of(metric, &among->at[other]) != likeness)
            continue;
        if (found != NO_ID)
            return NO_ID;
        found = other;
    }
    return found;
}

/* The closest names pair first. "cycles" pairs with neither of "cycles:u" and "cycles:k" if a
 * profile has both. */
static struct partners find_partners(const struct metrics *first, const struct metrics *second)
{
    struct partners partners;
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++) {
        partners.of[0][metric] = NO_ID;
        partners.of[1][metric] = NO_ID;
    }

    for (enum likeness likeness = SAME_NAME; likeness > UNRELATED; likeness--) {
        for (metric_id metric = 0; metric < first->count; metric++) {
            const metric_id other =
                only_match(&first->at[metric], likeness, second, partners.of[1]);
            if (other == NO_ID ||
                only_match(&second->at[other], likeness, first, partners.of[0]) != metric)
                continue;
            partners.of[0][metric] = other;
            partners.of[1][other] = metric;
        }
    }
    return partners;
}

static bool find_common_unit(const struct metric *a, const struct metric *b,
                             struct common_unit *common)
{
    const bool both_times = a->nanoseconds && b->nanoseconds;
    const bool same_unit =
        a->nanoseconds == b->nanoseconds && (both_times || strcmp(a->unit, b->unit) == 0);
    if (a->kind != b->kind || !(same_unit || both_times))
        return false;

    common->metric = *a;
    common->metric.decimals = MAX(a->decimals, b->decimals);
    if (!same_unit) {
        common->metric.unit = "nanoseconds";
        common->metric.nanoseconds = 1;
    }

    const struct metric *const sides[] = {a, b};
    for (int side = 0; side < 2; side++) {
        const unsigned more_decimals = common->metric.decimals - sides[side]->decimals;
        const int64_t length = same_unit ? 1 : sides[side]->nanoseconds;
        if (__builtin_mul_overflow(power_of_ten(more_decimals), length, &common->factor[side]))
            return false;
    }
    return true;
}

static void start_pairing(struct metric_pairing *pairing, const struct metrics *first,
                          const struct metrics *second)
{
    *pairing = (struct metric_pairing){0};
    pairing->metrics.estimate = first->estimate ? first->estimate : second->estimate;
    pairing->metrics.period = first->period;
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++) {
        pairing->sides[0].column[metric] = NO_ID;
        pairing->sides[1].column[metric] = NO_ID;
    }
}

static void add_column(struct metric_pairing *pairing, const struct common_unit *common)
{
    struct metric *added = &pairing->metrics.at[pairing->metrics.count++];
    *added = common->metric;
    added->per_sample = 0;
    added->accuracy = ACCURACY_EXACT;
}

/* Sends one side's metric to the column that was added last. */
static void feed_column(struct metric_pairing *pairing, int side, const struct metrics *own,
                        metric_id metric, const struct common_unit *common)
{
    const metric_id column = pairing->metrics.count - 1;
    pairing->sides[side].column[metric] = column;
    pairing->sides[side].factor[metric] = common->factor[side];

    int64_t per_sample;
    if (__builtin_mul_overflow(own->at[metric].per_sample, common->factor[side], &per_sample))
        per_sample = INT64_MAX;

    struct metric *combined = &pairing->metrics.at[column];
    combined->per_sample = MAX(combined->per_sample, per_sample);
    combined->accuracy = MAX(combined->accuracy, own->at[metric].accuracy);
    if (side == 0 && metric == own->preferred)
        pairing->metrics.preferred = column;
}

bool metrics_pair_for_sum(struct metric_pairing *pairing, const struct metrics *first,
                          const struct metrics *second, struct error *error)
{
    start_pairing(pairing, first, second);
    const struct partners partners = find_partners(first, second);
    if (partners.of[0][first->preferred] == NO_ID || partners.of[1][second->preferred] == NO_ID)
        return fail(error, "they measure different things, '%s' and '%s'",
                    second->at[second->preferred].name, first->at[first->preferred].name);

    for (metric_id metric = 0; metric < first->count; metric++) {
        const metric_id other = partners.of[0][metric];
        if (other == NO_ID)
            continue;

        struct common_unit common;
        if (!find_common_unit(&first->at[metric], &second->at[other], &common))
            return fail(error, "'%s' is in %s in one profile and in %s in the other",
                        first->at[metric].name, first->at[metric].unit, second->at[other].unit);

        add_column(pairing, &common);
        feed_column(pairing, 0, first, metric, &common);
        feed_column(pairing, 1, second, other, &common);
    }
    return true;
}

bool metrics_pair_for_comparison(struct metric_pairing *pairing, const struct metrics *after,
                                 const struct metrics *before, struct error *error)
{
    start_pairing(pairing, after, before);
    const struct partners partners = find_partners(after, before);
    for (int side = 0; side < 2; side++) {
        for (metric_id metric = 0; metric < after->count; metric++) {
            const metric_id other = partners.of[0][metric];
            struct common_unit common;
            if (other == NO_ID ||
                !find_common_unit(&after->at[metric], &before->at[other], &common))
                continue;

            add_column(pairing, &common);
            if (side == 0)
                feed_column(pairing, side, after, metric, &common);
            else
                feed_column(pairing, side, before, other, &common);
        }
    }
    if (pairing->metrics.count > 0)
        return true;

    const struct metric *old = &before->at[before->preferred], *new = &after->at[after->preferred];
    return fail(error, "the two profiles have no metric in common ('%s' in %s against '%s' in %s)",
                old->name, old->unit, new->name, new->unit);
}

struct metric_conversion metrics_convert(const struct metrics *own, const struct metrics *common)
{
    const struct partners partners = find_partners(own, common);
    struct metric_conversion conversion = {0};
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++) {
        const metric_id column = partners.of[0][metric];
        conversion.column[metric] = column;
        if (column == NO_ID)
            continue;

        /* The common unit is never the coarser. A factor too large for it makes the sum fail. */
        struct common_unit unit;
        const bool fits = find_common_unit(&own->at[metric], &common->at[column], &unit);
        conversion.factor[metric] = fits ? unit.factor[0] : INT64_MAX;
    }
    return conversion;
}

static const char *describe_scope(const struct metric *metric)
{
    static const char *const descriptions[] = {
        [SCOPE_USER] = "user code only",
        [SCOPE_KERNEL] = "the kernel only",
        [SCOPE_EVERYWHERE] = "user code and the kernel",
    };
    return descriptions[event_of(metric).scope];
}

static void warn_of_scopes(const struct metrics *first, const struct metrics *second,
                           const char *verb, struct warnings *warnings)
{
    const struct partners partners = find_partners(first, second);
    for (metric_id metric = 0; metric < first->count; metric++) {
        if (partners.of[0][metric] == NO_ID)
            continue;

        const struct metric *one = &first->at[metric];
        const struct metric *other = &second->at[partners.of[0][metric]];
        if (likeness_of(one, other) == SAME_EVENT)
            warnings_add(warnings, "'%s', which covers %s, is %s '%s', which covers %s", one->name,
                         describe_scope(one), verb, other->name, describe_scope(other));
    }
}

void metrics_warn_of_sum(const struct metrics *first, const struct metrics *second,
                         struct warnings *warnings)
{
    warn_of_scopes(first, second, "added to", warnings);

    const struct partners partners = find_partners(first, second);
    const struct metrics *const sides[] = {first, second};
    for (int side = 0; side < 2; side++) {
        for (metric_id metric = 0; metric < sides[side]->count; metric++) {
            const struct metric *unpaired = &sides[side]->at[metric];
            const struct perf_event_name event = event_of(unpaired);

            /* A run may never have met one kind of core. The sum of the kinds has it all. */
            if (partners.of[side][metric] == NO_ID && !perf_event_is_hybrid(&event))
                warnings_add(warnings, "the sum has no '%s', as only some of the files measure it",
                             unpaired->name);
        }
    }
}

void metrics_warn_of_comparison(const struct metrics *after, const struct metrics *before,
                                struct warnings *warnings)
{
    warn_of_scopes(after, before, "compared with", warnings);
}
