#include "session/selection_stages.h"

#include "query/compare/combine.h"
#include "query/samples/choose.h"
#include "query/samples/select.h"

/* One side of what may be a comparison. */
struct side {
    const struct document *document;
    struct profile *loaded; /* NULL if there is no such side, or it has no costs by function */
    struct selection *selection;
    struct run_set *runs;        /* what `loaded` is the sum of, if it is one */
    const struct profile *uncut; /* the sum before its runs were cut, if that left no sample */
};

static bool has_own_baseline_time(const struct recipe *recipe)
{
    for (size_t i = 0; i < recipe->filters.count; i++)
        if (filter_chooses_baseline(recipe->filters.at[i].kind))
            return true;
    return false;
}

/* The baseline follows --time and --during unless it has a time of its own. */
static bool applies_to(const struct recipe *recipe, const struct filter *filter, bool to_baseline)
{
    if (filter_chooses_baseline(filter->kind))
        return to_baseline;
    return !to_baseline || !filter_chooses_time(filter->kind) || !has_own_baseline_time(recipe);
}

static bool check_has_times(const struct profile *loaded, struct error *error)
{
    return (loaded->recorded && samples_have_times(&loaded->recorded->samples)) ||
           fail(error, NO_TIMES_MESSAGE);
}

/* The run itself if no choice of time applies to it. */
static struct profile *cut_run(const struct recipe *recipe, const struct side *side, size_t run,
                               bool is_baseline, struct error *error)
{
    const struct document own = {.profile = side->runs->at[run],
                                 .tracks = side->document->run_tracks[run]};
    struct selection selection = {0};
    for (size_t i = 0; i < recipe_selection_count(recipe) && !error->message; i++) {
        const struct filter *filter = &recipe->filters.at[i];
        if (!filter_chooses_time(filter->kind) || !applies_to(recipe, filter, is_baseline))
            continue;

        struct error cause = {0};
        if (!selection_narrow_time(&selection, &own, filter, &cause))
            fail(error, "--%s '%s', in file %zu%s: %s", filter_name(filter->kind), filter->argument,
                 run + 1, is_baseline ? " of the baseline" : "", cause.message);
        error_clear(&cause);
    }

    struct profile *cut = NULL;
    if (!error->message && !selection.by_time)
        cut = profile_retain(own.profile);
    else if (!error->message && check_has_times(own.profile, error))
        cut = samples_copy(own.profile, &selection, error);
    selection_free(&selection);
    return cut;
}

/* Runs share no clock, so a sum has no times. Each of its runs is cut to the chosen time, and they
 * are added up again. The side's profile and runs are then its own to release. */
static void cut_runs(const struct recipe *recipe, struct side *side, bool is_baseline,
                     struct error *error)
{
    if (!side->runs)
        return;

    struct run_set *cut = run_set_create(side->runs->count);
    for (size_t run = 0; run < cut->count && !error->message; run++)
        cut->at[run] = cut_run(recipe, side, run, is_baseline, error);

    struct profile *uncut = side->loaded;
    if (error->message || cut->at[0] == side->runs->at[0])
        profile_retain(side->loaded);
    else
        side->loaded = profiles_add(cut, &uncut->metrics, error);

    side->runs = cut;
    if (side->loaded && !side->loaded->recorded)
        side->uncut = uncut;
}

static void release_cut_runs(const struct side *side)
{
    if (side->runs)
        profile_release(side->loaded);
    run_set_release(side->runs);
}

/* Returns whether the filter has matched. */
static bool narrow(const struct side *side, const struct filter *filter, struct error *error)
{
    bool matched = true;
    if (filter_chooses_time(filter->kind) && side->runs)
        return matched;

    const struct profile *labelled = side->uncut ? side->uncut : side->loaded;
    if (filter_chooses_time(filter->kind))
        selection_narrow_time(side->selection, side->document, filter, error);
    else if (filter->kind == FILTER_SPLIT)
        labels_check_key(labelled, text_of(filter->argument), error);
    else
        selection_narrow_labels(side->selection, labelled, filter, &matched, error);
    return matched;
}

static struct stage narrow_both(const struct recipe *recipe, const struct side *side,
                                const struct side *base, const struct filter *filter,
                                struct error *error)
{
    struct stage stage = {.matched = true};
    struct error cause = {0};
    if (applies_to(recipe, filter, false))
        stage.matched = narrow(side, filter, &cause);
    if (!filter_blame(filter, &cause, error) || !base->loaded)
        return stage;

    if (!applies_to(recipe, filter, true))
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
    /* The time has already chosen which census this is. */
    if (recipe->shows_census)
        return profile_retain(side->loaded);

    if (side->selection->by_time && !check_has_times(side->loaded, error))
        return NULL;

    if (!side->loaded->recorded)
        return profile_retain(side->loaded);

    const char *key = split_key(recipe);
    if (key)
        return samples_split(side->loaded, side->selection, text_of(key), recipe->compare, error);
    return samples_select(side->loaded, side->selection, error);
}

/* Shares are of all that was spent in the chosen time, by the other threads too. */
static struct profile *select_period(const struct side *side, struct profile *selected,
                                     struct error *error)
{
    if (side->selection->label_sets.count == 0)
        return profile_retain(selected);

    const struct selection time_alone = {.by_time = side->selection->by_time,
                                         .ranges = side->selection->ranges};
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

/* Labels are numbered in each run's own way, so the filters are worked out again. The time is
 * chosen already. */
static void select_run(const struct recipe *recipe, struct profile *run, struct profile **selected,
                       struct profile **period, struct error *error)
{
    /* The sum has labels, so a run without samples has no cost either. */
    if (!run->recorded) {
        *selected = profile_retain(run);
        *period = profile_retain(run);
        return;
    }

    struct selection selection = {0};
    const struct side side = {.loaded = run, .selection = &selection};
    for (size_t i = 0; i < recipe_selection_count(recipe); i++) {
        const struct filter *filter = &recipe->filters.at[i];
        if (filter->kind == FILTER_SPLIT || filter_chooses_time(filter->kind))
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
    for (size_t i = 0; i < loaded->count && !error->message; i++)
        select_run(recipe, loaded->at[i], &(*selected)->at[i], &(*period)->at[i], error);
}

bool selection_stages_add(struct analysis *analysis, const struct session *session,
                          struct error *error)
{
    const struct recipe *recipe = &analysis->recipe;
    const struct stage first = analysis->stages.at[0];
    struct side side = {
        .document = &session->document, .loaded = first.profile, .selection = &analysis->selection};
    if (first.profile == session->document.profile)
        side.runs = session->document.runs;

    struct side base = {.document = analysis_baseline(analysis, session),
                        .loaded = first.baseline,
                        .selection = &analysis->base_selection,
                        .runs = first.base_runs};
    if (!base.document)
        base.document = side.document;
    if (!base.loaded && has_own_baseline_time(recipe)) {
        base.loaded = side.loaded;
        base.runs = side.runs;
    }

    cut_runs(recipe, &side, false, error);
    cut_runs(recipe, &base, true, error);

    const size_t count = recipe_selection_count(recipe);
    for (size_t i = 0; i < count && !error->message; i++) {
        const struct stage stage = narrow_both(recipe, &side, &base, &recipe->filters.at[i], error);
        vec_push(&analysis->stages, stage);
    }

    struct stage *selected = vec_last(&analysis->stages);
    apply_selection(recipe, &side, &selected->profile, &analysis->period.profile, error);
    apply_selection(recipe, &base, &selected->baseline, &analysis->period.baseline, error);
    if (base.loaded) {
        select_runs(recipe, side.runs, &selected->runs, &analysis->period.runs, error);
        select_runs(recipe, base.runs, &selected->base_runs, &analysis->period.base_runs, error);
    }

    release_cut_runs(&side);
    release_cut_runs(&base);
    return !error->message;
}
