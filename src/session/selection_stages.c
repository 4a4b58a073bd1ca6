#include "session/selection_stages.h"

#include "query/samples/choose.h"
#include "query/samples/select.h"

/* One side of what may be a comparison. */
struct side {
    const struct document *document;
    struct profile *loaded; /* NULL if there is no such side, or it has no costs by function */
    struct selection *selection;
};

static bool has_own_baseline_time(const struct recipe *recipe)
{
    for (size_t i = 0; i < recipe->filters.count; i++)
        if (filter_chooses_baseline(recipe->filters.at[i].kind))
            return true;
    return false;
}

/* Returns whether the filter has matched. */
static bool narrow(const struct side *side, const struct filter *filter, struct error *error)
{
    bool matched = true;
    if (filter_chooses_time(filter->kind))
        selection_narrow_time(side->selection, side->document, filter, error);
    else if (filter->kind == FILTER_SPLIT)
        labels_check_key(side->loaded, text_of(filter->argument), error);
    else
        selection_narrow_labels(side->selection, side->loaded, filter, &matched, error);
    return matched;
}

static struct stage narrow_both(const struct recipe *recipe, const struct side *side,
                                const struct side *base, const struct filter *filter,
                                struct error *error)
{
    struct stage stage = {.matched = true};
    struct error cause = {0};
    if (!filter_chooses_baseline(filter->kind))
        stage.matched = narrow(side, filter, &cause);
    if (!filter_blame(filter, &cause, error) || !base->loaded)
        return stage;

    /* The baseline follows --time and --during unless it has a time of its own. */
    const bool is_for_new_side_only = filter_chooses_time(filter->kind) &&
                                      !filter_chooses_baseline(filter->kind) &&
                                      has_own_baseline_time(recipe);
    if (is_for_new_side_only)
        return stage;

    const bool matched_in_baseline = narrow(base, filter, &cause);
    if (cause.message && base->document != side->document)
        fail(error, "--%s '%s', in the baseline: %s", filter_name(filter->kind), filter->argument,
             cause.message);
    filter_blame(filter, &cause, error);

    stage.note = stage_note_one_side(stage.matched, matched_in_baseline);
    stage.matched |= matched_in_baseline;
    return stage;
}

static const char *split_key(const struct recipe *recipe)
{
    for (size_t i = 0; i < recipe->filters.count; i++)
        if (recipe->filters.at[i].kind == FILTER_SPLIT)
            return recipe->filters.at[i].argument;
    return NULL;
}

static struct profile *select_side(const struct recipe *recipe, const struct side *side,
                                   struct error *error)
{
    /* A census is one moment, so no choice of time changes what it holds. */
    if (recipe->shows_census)
        return profile_retain(side->loaded);

    const struct recorded *recorded = side->loaded->recorded;
    if (side->selection->by_time && !(recorded && samples_have_times(&recorded->samples))) {
        fail(error, NO_TIMES_MESSAGE);
        return NULL;
    }

    const char *key = split_key(recipe);
    if (key)
        return samples_split(side->loaded, side->selection, text_of(key), error);
    return samples_select(side->loaded, side->selection, error);
}

/* Shares are of all that was spent in the chosen time, by the other threads too. */
static struct profile *select_period(const struct side *side, struct profile *selected,
                                     struct error *error)
{
    if (side->selection->label_sets.count == 0)
        return profile_retain(selected);

    const struct selection time_alone = {side->selection->by_time, side->selection->ranges, {0}};
    return samples_select(side->loaded, &time_alone, error);
}

static void apply_selection(const struct recipe *recipe, const struct side *side,
                            struct profile **selected, struct profile **period, struct error *error)
{
    if (!side->loaded || error->message)
        return;

    struct profile *chosen = select_side(recipe, side, error);
    if (!chosen)
        return;
    *period = select_period(side, chosen, error);

    /* With no filter of this kind, the stage is the first, which has that same profile. */
    profile_release(*selected);
    *selected = chosen;
}

/* Labels are numbered in each run's own way, so the filters are worked out again. Runs that are
 * added up have no times, so only labels can have been chosen. */
static void select_run(const struct recipe *recipe, struct profile *run, struct profile **selected,
                       struct profile **period, struct error *error)
{
    struct selection selection = {0};
    const struct side side = {.loaded = run, .selection = &selection};
    for (size_t i = 0; i < recipe_selection_count(recipe); i++) {
        const struct filter *filter = &recipe->filters.at[i];
        if (filter->kind == FILTER_SPLIT)
            continue;

        /* The sum has the key, but this run may not, and then none of its samples is chosen. */
        bool matched;
        struct error lack = {0};
        if (!selection_narrow_labels(&selection, run, filter, &matched, &lack)) {
            selection.label_sets.count = 0;
            vec_extend(&selection.label_sets, labels_set_count(&run->recorded->labels));
        }
        error_clear(&lack);
    }

    apply_selection(recipe, &side, selected, period, error);
    selection_free(&selection);
}

static void select_runs(const struct recipe *recipe, struct run_set *loaded,
                        struct run_set **selected, struct run_set **period, struct error *error)
{
    if (!loaded || error->message)
        return;
    if (recipe_selection_count(recipe) == 0) {
        *period = run_set_retain(loaded);
        return;
    }

    *selected = run_set_create(loaded->count);
    *period = run_set_create(loaded->count);
    for (size_t i = 0; i < loaded->count; i++)
        select_run(recipe, loaded->at[i], &(*selected)->at[i], &(*period)->at[i], error);
}

bool selection_stages_add(struct analysis *analysis, const struct session *session,
                          struct error *error)
{
    const struct recipe *recipe = &analysis->recipe;
    const struct stage first = analysis->stages.at[0];
    const struct side side = {&session->document, first.profile, &analysis->selection};

    struct side base = {analysis_baseline(analysis, session), first.baseline,
                        &analysis->base_selection};
    if (!base.document)
        base.document = side.document;
    if (!base.loaded && has_own_baseline_time(recipe))
        base.loaded = side.loaded;

    const size_t count = recipe_selection_count(recipe);
    for (size_t i = 0; i < count && !error->message; i++) {
        const struct stage stage = narrow_both(recipe, &side, &base, &recipe->filters.at[i], error);
        vec_push(&analysis->stages, stage);
    }

    struct stage *selected = vec_last(&analysis->stages);
    apply_selection(recipe, &side, &selected->profile, &analysis->period.profile, error);
    apply_selection(recipe, &base, &selected->baseline, &analysis->period.baseline, error);
    select_runs(recipe, first.runs, &selected->runs, &analysis->period.runs, error);
    select_runs(recipe, first.base_runs, &selected->base_runs, &analysis->period.base_runs, error);
    return !error->message;
}
