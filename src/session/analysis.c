#include "session/analysis.h"

#include "query/compare/combine.h"
#include "query/compare/pairing.h"
#include "query/filter/pattern.h"
#include "query/filter/selector.h"
#include "query/rows/rows.h"

void recipe_add_filter(struct recipe *recipe, struct filter filter)
{
    filter_vec *filters = &recipe->filters;
    if (filter.kind != FILTER_THREAD) {
        vec_push(filters, filter);
        return;
    }
    if (filters->count == 0 || filters->at[0].kind != FILTER_THREAD) {
        vec_push(filters, filter);
        memmove(filters->at + 1, filters->at, (filters->count - 1) * sizeof filter);
    }
    filters->at[0] = filter;
}

struct recipe recipe_copy(const struct recipe *recipe)
{
    struct recipe copy = *recipe;
    copy.filters.at = memory_copy(recipe->filters.at, recipe->filters.count, sizeof(struct filter));
    copy.filters.capacity = recipe->filters.count;
    return copy;
}

size_t recipe_census(const struct recipe *recipe, const struct heap *heap)
{
    return recipe->census < heap->censuses.count ? recipe->census : heap->peak;
}

struct table_request analysis_table_request(const struct analysis *analysis,
                                            struct session *session, metric_id metric,
                                            double cutoff)
{
    const struct document *document = &session->document;
    return (struct table_request){.document = document,
                                  .functions = &session->functions,
                                  .census = recipe_census(&analysis->recipe, &document->heap),
                                  .base_census = analysis->recipe.base_census,
                                  .cutoff = cutoff,
                                  .shown = analysis->shown,
                                  .whole = analysis->whole,
                                  .metric = metric};
}

struct metrics document_metrics(const struct document *document)
{
    struct metrics metrics = document->profile ? document->profile->metrics : (struct metrics){0};
    if (document->heap.breakdown)
        metrics.at[metrics.count++] = heap_metric;
    return metrics;
}

static struct profile *retain(struct profile *profile)
{
    return profile ? profile_retain(profile) : NULL;
}

static void let_go(struct stage *stage)
{
    profile_release(stage->after);
    profile_release(stage->before);
    stage->after = stage->before = NULL;
}

static struct profile *baseline_of(struct session *session, const struct recipe *recipe,
                                   struct error *error)
{
    const struct document *baseline = &session->baseline;
    if (recipe->live && recipe->base_census != NO_CENSUS)
        return heap_profile(&session->document.heap, recipe->base_census, &session->functions,
                            error);
    if (!recipe->compare)
        return NULL;
    if (!baseline->format)
        return retain(session->document.baseline);
    if (recipe->live && baseline->heap.breakdown)
        return heap_profile(&baseline->heap, recipe_census(recipe, &baseline->heap),
                            &session->functions, error);
    if (recipe->live || !baseline->profile)
        fail(error, "the baseline has no %s to compare with",
             recipe->live ? "heap profile" : "such costs");
    return error->message ? NULL : retain(baseline->profile);
}

static struct stage first_stage(struct session *session, const struct recipe *recipe,
                                struct error *error)
{
    const struct heap *heap = &session->document.heap;
    struct stage stage = {.matched = true};
    stage.after = recipe->live
                      ? heap_profile(heap, recipe_census(recipe, heap), &session->functions, error)
                      : retain(session->document.profile);
    if (stage.after)
        stage.before = baseline_of(session, recipe, error);
    else if (recipe->filters.count || recipe->compare)
        fail(error, "this file has no costs by function to filter or compare");
    return stage;
}

/* Within one run, equal functions are the same and generated names mean what they say. */
static bool compares_runs(const struct recipe *recipe)
{
    return recipe->compare && !(recipe->live && recipe->base_census != NO_CENSUS);
}

/* A copy to be let go, with its functions paired if `wanted`. */
static struct stage paired_stage(const struct stage *stage, bool wanted, struct error *error)
{
    struct stage paired = *stage;
    retain(paired.after);
    retain(paired.before);

    if (wanted && paired.before && !paired.is_paired) {
        paired.is_paired = true;
        if (!pairing_apply(&paired.after, &paired.before, error))
            let_go(&paired);
    }
    return paired;
}

static struct stage next_stage(const struct analysis *analysis, const struct filter *filter,
                               struct error *error)
{
    /* A choice of threads needs the profiles as they were loaded. */
    const bool pairs = compares_runs(&analysis->recipe) && filter->kind != FILTER_THREAD;
    struct stage stage = paired_stage(vec_last(&analysis->stages), pairs, error);
    if (!stage.after)
        return stage;

    struct renaming origins = {0};
    struct filtering after = {.is_one_side = stage.before != NULL};
    if (stage.is_paired) {
        origins = renaming_to_origins(analysis->stages.at[0].after);
        after.origins = &origins;
    }
    struct filtering before = after;

    struct stage next = {.after = filter_apply(stage.after, filter, &after, error),
                         .is_paired = stage.is_paired};
    if (next.after && stage.before)
        next.before = filter_apply(stage.before, filter, &before, error);
    next.matched = after.matched || before.matched;
    next.note = after.note ? after.note : before.note;

    renaming_free(&origins);
    let_go(&stage);
    return next;
}

/* How many of the earlier stages can stand; the last of them still has its profiles. */
static size_t stages_in_common(const struct analysis *earlier, const struct recipe *recipe)
{
    const struct recipe *old = earlier ? &earlier->recipe : NULL;
    if (!old || !earlier->shown || old->live != recipe->live || old->compare != recipe->compare ||
        (old->live && (old->census != recipe->census || old->base_census != recipe->base_census)))
        return 0;
    size_t same = 0;
    while (same < MIN(old->filters.count, recipe->filters.count) &&
           filter_equal(&old->filters.at[same], &recipe->filters.at[same]))
        same++;
    while (!earlier->stages.at[same].after)
        same--;
    return same + 1;
}

/* Only the first stage and the last are worth their memory, and those that a zoom borrows from. */
static void apply_filters(struct analysis *analysis, struct error *error)
{
    const filter_vec *filters = &analysis->recipe.filters;
    for (size_t i = analysis->stages.count - 1; i < filters->count && !error->message; i++) {
        const struct stage next = next_stage(analysis, &filters->at[i], error);
        vec_push(&analysis->stages, next);
        for (size_t old = 1; old <= i && filters->at[i].kind != FILTER_SUBTREE; old++)
            let_go(&analysis->stages.at[old]);
    }
}

static void conclude(struct analysis *analysis, struct error *error)
{
    const struct stage *first = &analysis->stages.at[0], *last = vec_last(&analysis->stages);
    if (!last->before) {
        analysis->shown = retain(last->after);
        analysis->whole = retain(first->after);
        return;
    }

    if (compares_runs(&analysis->recipe) && !last->is_paired)
        analysis->shown = profiles_compare_runs(last->after, last->before, error);
    else
        analysis->shown = profiles_compare(last->after, last->before, error);
    analysis->whole = profiles_compare_totals(first->after, first->before, error);
}

bool analysis_run(struct analysis *analysis, struct session *session, const struct recipe *recipe,
                  const struct analysis *earlier, struct error *error)
{
    analysis->recipe = recipe_copy(recipe);
    const size_t common = stages_in_common(earlier, recipe);
    for (size_t i = 0; i < common; i++) {
        vec_push(&analysis->stages, earlier->stages.at[i]);
        retain(earlier->stages.at[i].after);
        retain(earlier->stages.at[i].before);
    }
    if (common == 0)
        vec_push(&analysis->stages, first_stage(session, recipe, error));
    apply_filters(analysis, error);
    if (!error->message)
        conclude(analysis, error);
    if (error->message)
        analysis_free(analysis);
    return !error->message;
}

const struct document *analysis_baseline(const struct analysis *analysis,
                                         const struct session *session)
{
    return analysis->recipe.compare && session->baseline.format ? &session->baseline : NULL;
}

void analysis_select(const struct analysis *analysis, const char *selector, id_vec *out)
{
    struct text text = text_of(selector);
    text_take(&text, SELECTOR_PREFIX);
    rows_select_functions(analysis->shown, text, out);
    if (out->count || !compares_runs(&analysis->recipe))
        return;

    struct renaming origins = renaming_to_origins(analysis->stages.at[0].after);
    struct buffer renamed = {0};
    selector_rename(&renamed, text, analysis->shown->functions, &origins);
    rows_select_functions(analysis->shown, buffer_text(&renamed), out);
    vec_free(&renamed);
    renaming_free(&origins);
}

void analysis_free(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->stages.count; i++)
        let_go(&analysis->stages.at[i]);
    vec_free(&analysis->stages);
    vec_free(&analysis->recipe.filters);
    profile_release(analysis->shown);
    profile_release(analysis->whole);
    *analysis = (struct analysis){0};
}
