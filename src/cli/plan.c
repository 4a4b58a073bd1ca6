#include "cli/plan.h"

bool plan_refuse_metric(const char *name, const struct metrics *metrics, metric_id count,
                        struct error *error)
{
    struct buffer names = {0};
    for (metric_id metric = 0; metric < count; metric++)
        buffer_printf(&names, "%s%s", metric ? ", " : "", metrics->at[metric].name);
    fail(error, "there is no metric '%s'; this profile has %s", name, count ? names.at : "none");
    vec_free(&names);
    return false;
}

static bool check_census(const char *option, size_t census, const struct heap *heap,
                         struct error *error)
{
    return census == NO_CENSUS || census < heap->censuses.count ||
           fail(error, "--%s %zu: this profile has %zu heap censuses", option, census + 1,
                heap->censuses.count);
}

bool plan_check_censuses(const struct recipe *recipe, const struct heap *heap, struct error *error)
{
    return check_census("census", recipe->census, heap, error) &&
           check_census("base-census", recipe->base_census, heap, error);
}

static bool complete_recipe(struct recipe *recipe, const struct settings *settings,
                            const struct session *session, struct error *error)
{
    const struct document *document = &session->document;
    const struct metrics metrics = document_metrics(document);
    if (settings->metric && metrics_find(&metrics, text_of(settings->metric)) == NO_ID)
        return plan_refuse_metric(settings->metric, &metrics, metrics.count, error);
    const bool names_census = recipe->census != NO_CENSUS || recipe->base_census != NO_CENSUS;
    if (names_census && session->counts_peaks)
        return fail(error,
                    "no census can be chosen among several runs, as each counts by its peak");

    recipe->shows_census =
        document->heap.breakdown &&
        (settings->metric ? strcmp(settings->metric, heap_metric.name) == 0
                          : !document->profile || names_census ||
                                (session->baseline.format && !session->baseline.profile) ||
                                (settings->table && settings->table->shows_census));
    recipe->compare = session->baseline.format || document->baseline;
    return plan_check_censuses(recipe, &document->heap, error);
}

static void warn_of_filter(struct plan *plan, const struct filter *filter, const char *note)
{
    const char *name = filter_name(filter->kind);
    if (filter_takes_argument(filter->kind))
        warnings_add(&plan->warnings, "--%s '%s': %s", name, filter->argument, note);
    else
        warnings_add(&plan->warnings, "--%s: %s", name, note);
}

static bool check_filters(struct plan *plan, struct error *error)
{
    const struct recipe *recipe = &plan->analysis.recipe;
    if (plan->analysis.stages.at[0].note)
        warnings_add(&plan->warnings, "--census %zu: %s", recipe->census + 1,
                     plan->analysis.stages.at[0].note);

    const filter_vec *filters = &recipe->filters;
    for (size_t i = 0; i < filters->count; i++) {
        const struct filter *filter = &filters->at[i];
        const struct stage *stage = &plan->analysis.stages.at[i + 1];
        if (!stage->matched && filter->kind == FILTER_SUBTREE)
            return fail(error,
                        "--subtree '%s': there is no such row; the path starts at a top row of "
                        "--report tree",
                        filter->argument);
        if (!stage->matched && !filter_check_unmatched(filter, error))
            return false;
        if (!stage->matched || stage->note)
            warn_of_filter(plan, filter, stage->note ? stage->note : "nothing matches");
    }
    return true;
}

static bool choose_metric(struct plan *plan, const char *name, struct error *error)
{
    const struct profile *shown = plan->analysis.shown;
    if (!shown)
        return true;
    plan->metric = name ? metrics_find(&shown->metrics, text_of(name)) : shown->metrics.preferred;
    return plan->metric != NO_ID ||
           plan_refuse_metric(name, &shown->metrics, profile_metric_count(shown), error);
}

static bool check_comparison(const struct settings *settings, const struct profile *shown,
                             struct error *error)
{
    if (shown && shown->compared)
        return true;
    if (settings_have_gate(settings))
        return fail(error, "--fail-above needs a baseline, as in OLD --vs NEW");
    return !settings->recipe.scale || fail(error, "--scale needs a baseline, as in OLD --vs NEW");
}

enum exit_status plan_make(struct plan *plan, const struct settings *settings,
                           struct session *session, struct error *error)
{
    struct recipe recipe = settings->recipe;
    *plan = (struct plan){0};
    if (!complete_recipe(&recipe, settings, session, error))
        return EXIT_USAGE;
    if (!analysis_run(&plan->analysis, session, &recipe, NULL, error))
        return EXIT_FAILED;
    if (!check_comparison(settings, plan->analysis.shown, error))
        return EXIT_USAGE;

    /* For a gate, a path that leads nowhere is one more way for the input to fail. */
    if (!check_filters(plan, error))
        return settings_have_gate(settings) ? EXIT_FAILED : EXIT_USAGE;
    return choose_metric(plan, settings->metric, error) ? EXIT_DONE : EXIT_USAGE;
}

void plan_free(struct plan *plan)
{
    analysis_free(&plan->analysis);
    warnings_free(&plan->warnings);
}

bool plan_order(const struct settings *settings, const struct profile *shown, struct order *order,
                struct error *error)
{
    static const char *const fields[] = {"total", "self", "name", "module"};
    static const char *const sides[] = {"after", "before", "change", "ratio"};
    const char *key = settings->sort;
    order->reversed = settings->reversed;
    if (!key)
        return true;
    for (unsigned i = 0; i < LENGTH(fields); i++) {
        const bool is_field = strcmp(key, fields[i]) == 0;
        const bool is_side = shown->compared && strcmp(key, sides[i]) == 0;
        order->field = is_field ? (enum field)i : order->field;
        order->side = is_side ? (enum side)i : order->side;
        if (is_field || is_side)
            return true;
    }
    order->metric = metrics_find(&shown->metrics, text_of(key));
    return order->metric != NO_ID ||
           fail(error, "--sort takes total, self, name, module%s or a metric's name; not '%s'",
                shown->compared ? ", change, before, after, ratio" : "", key);
}
