#include "session/analysis.h"

#include "query/compare/combine.h"
#include "query/filter/pattern.h"
#include "query/filter/selector.h"
#include "query/rows/rows.h"
#include "session/census_choice.h"
#include "session/filter_stages.h"
#include "session/selection_stages.h"

size_t recipe_selection_count(const struct recipe *recipe)
{
    size_t count = 0;
    while (count < recipe->filters.count && filter_chooses_samples(recipe->filters.at[count].kind))
        count++;
    return count;
}

static bool replaces_its_like(enum filter_kind kind)
{
    return kind == FILTER_THREAD || kind == FILTER_TIME || kind == FILTER_BASE_TIME ||
           kind == FILTER_SPLIT;
}

size_t recipe_add_filter(struct recipe *recipe, struct filter filter)
{
    filter_vec *filters = &recipe->filters;
    if (!filter_chooses_samples(filter.kind))
        return vec_push(filters, filter);

    const size_t count = recipe_selection_count(recipe);
    for (size_t i = 0; i < count && replaces_its_like(filter.kind); i++) {
        if (filters->at[i].kind == filter.kind) {
            filters->at[i] = filter;
            return i;
        }
    }

    vec_push(filters, filter);
    memmove(filters->at + count + 1, filters->at + count,
            (filters->count - 1 - count) * sizeof filter);
    filters->at[count] = filter;
    return count;
}

struct recipe recipe_copy(const struct recipe *recipe)
{
    struct recipe copy = *recipe;
    copy.filters.at = memory_copy(recipe->filters.at, recipe->filters.count, sizeof(struct filter));
    copy.filters.capacity = recipe->filters.count;
    return copy;
}

struct table_request analysis_table_request(const struct analysis *analysis,
                                            struct session *session, metric_id metric,
                                            double cutoff)
{
    const struct document *document = &session->document;
    const struct document *baseline = analysis_baseline(analysis, session);
    return (struct table_request){.document = document,
                                  .functions = &session->functions,
                                  .census = analysis->censuses.census,
                                  .base_census = analysis->censuses.base_census,
                                  .cutoff = cutoff,
                                  .shown = analysis->shown,
                                  .whole = analysis->whole,
                                  .metric = metric,
                                  .selection = &analysis->selection,
                                  .compares_runs = analysis->recipe.compare,
                                  .base_document = baseline ? baseline : document,
                                  .base_selection = &analysis->base_selection};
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

struct stage stage_hold(const struct stage *stage)
{
    retain(stage->profile);
    retain(stage->baseline);
    run_set_retain(stage->runs);
    run_set_retain(stage->base_runs);
    return *stage;
}

void stage_let_go(struct stage *stage)
{
    profile_release(stage->profile);
    profile_release(stage->baseline);
    run_set_release(stage->runs);
    run_set_release(stage->base_runs);
    stage->profile = stage->baseline = NULL;
    stage->runs = stage->base_runs = NULL;
}

static struct profile *baseline_of(struct session *session, const struct recipe *recipe,
                                   struct census_choice censuses, struct error *error)
{
    const struct document *baseline = &session->baseline;
    if (recipe->shows_census && censuses.base_census != NO_CENSUS)
        return heap_profile(&session->document.heap, censuses.base_census, &session->functions,
                            error);
    if (!recipe->compare)
        return NULL;
    if (!baseline->format)
        return retain(session->document.baseline);
    if (recipe->shows_census && baseline->heap.breakdown)
        return heap_profile(&baseline->heap, censuses.in_baseline, &session->functions, error);
    if (recipe->shows_census || !baseline->profile)
        fail(error, "the baseline has no %s to compare with",
             recipe->shows_census ? "heap profile" : "such costs");
    return error->message ? NULL : retain(baseline->profile);
}

/* A choice of time also applies to tables, such as the runtime's. */
static bool needs_functions(const struct recipe *recipe)
{
    for (size_t i = 0; i < recipe->filters.count; i++)
        if (recipe->filters.at[i].kind != FILTER_TIME &&
            recipe->filters.at[i].kind != FILTER_DURING)
            return true;
    return false;
}

static bool baseline_lacks_census(const struct session *session, const struct recipe *recipe)
{
    return recipe->shows_census && recipe->compare && recipe->base_census == NO_CENSUS &&
           recipe->census != NO_CENSUS && recipe->census >= session->baseline.heap.censuses.count;
}

/* Against a census that is only a total, every function would seem to have come or gone. */
static bool check_detail(const struct heap *heap, size_t census, struct error *error)
{
    const size_t nearest = heap_detailed_census(heap, census, -1);
    return nearest == census ||
           fail(error, "census %zu has only a total, and no stacks to compare; census %zu has them",
                census + 1, nearest + 1);
}

static bool check_compared_censuses(const struct session *session, struct census_choice censuses,
                                    struct error *error)
{
    const struct heap *heap = &session->document.heap, *base = &session->baseline.heap;
    if (!check_detail(heap, censuses.census, error))
        return false;
    if (censuses.base_census != NO_CENSUS)
        return check_detail(heap, censuses.base_census, error);
    return check_detail(base, censuses.in_baseline, error);
}

static struct stage first_stage(struct session *session, const struct recipe *recipe,
                                struct census_choice censuses, struct error *error)
{
    const struct heap *heap = &session->document.heap;
    struct stage stage = {.matched = true};
    stage.profile = recipe->shows_census
                        ? heap_profile(heap, censuses.census, &session->functions, error)
                        : retain(session->document.profile);
    if (stage.profile)
        stage.baseline = baseline_of(session, recipe, censuses, error);
    else if (recipe->compare || needs_functions(recipe))
        fail(error, "this file has no costs by function to filter or compare%s",
             session->document.runtime ? "; a profiling build logs them with +RTS -p -l" : "");

    if (stage.baseline && !recipe->shows_census) {
        const struct document *document = &session->document, *baseline = &session->baseline;
        stage.runs = run_set_retain(document->runs);
        stage.base_runs = run_set_retain(baseline->format ? baseline->runs : document->base_runs);
    }

    if (stage.baseline && recipe->shows_census)
        check_compared_censuses(session, censuses, error);
    if (stage.baseline && baseline_lacks_census(session, recipe))
        stage.note = "the baseline has fewer censuses, so its peak is used";
    return stage;
}

bool recipe_compares_runs(const struct recipe *recipe)
{
    return recipe->compare && !(recipe->shows_census && recipe->base_census != NO_CENSUS);
}

static bool censuses_agree(struct census_choice a, struct census_choice b)
{
    return a.census == b.census && a.base_census == b.base_census && a.in_baseline == b.in_baseline;
}

/* How many of the earlier stages can stand. */
static size_t stages_in_common(const struct analysis *earlier, const struct analysis *analysis)
{
    const struct recipe *recipe = &analysis->recipe;
    const struct recipe *old = earlier ? &earlier->recipe : NULL;
    if (!old || !earlier->shown || old->shows_census != recipe->shows_census ||
        old->compare != recipe->compare ||
        (old->shows_census && !censuses_agree(earlier->censuses, analysis->censuses)))
        return 0;
    size_t same = 0;
    while (same < MIN(old->filters.count, recipe->filters.count) &&
           filter_equal(&old->filters.at[same], &recipe->filters.at[same]))
        same++;

    /* A selection stands or falls as a whole. */
    const size_t selected = recipe_selection_count(recipe);
    if (same < selected || selected != recipe_selection_count(old))
        same = 0;
    return same + 1;
}

static id_vec ids_copy(const id_vec *ids)
{
    return (id_vec){memory_copy(ids->at, ids->count, sizeof *ids->at), ids->count, ids->count};
}

/* Takes over what was found on the way to the stages in common, if there is more than the first. */
static void inherit(struct analysis *analysis, const struct analysis *earlier, size_t common)
{
    analysis->period = stage_hold(&earlier->period);
    analysis->selection = selection_copy(&earlier->selection);
    analysis->base_selection = selection_copy(&earlier->base_selection);
    analysis->paired = stage_hold(&earlier->paired);

    for (size_t i = 0; i + 1 < common; i++) {
        struct removed removed = earlier->removed.at[i];
        for (unsigned side = 0; side < PAIRED_SIDES; side++)
            removed.functions[side] = ids_copy(&removed.functions[side]);
        vec_push(&analysis->removed, removed);
    }
}

static struct comparison_input input_of(const struct analysis *analysis, const struct stage *stage)
{
    const struct stage *period = &analysis->period;
    return (struct comparison_input){
        .after = {stage->profile, stage->runs, period->profile, period->runs},
        .before = {stage->baseline, stage->base_runs, period->baseline, period->base_runs},
        .is_scaled = analysis->recipe.scale};
}

static struct profile *compare_stage(const struct analysis *analysis, const struct stage *stage,
                                     struct error *error)
{
    const bool needs_pairing = recipe_compares_runs(&analysis->recipe) && !stage->is_paired;
    if (needs_pairing && !stage->profile->graph && !stage->runs && !stage->base_runs) {
        const struct comparison_input input = input_of(analysis, stage);
        return profiles_pair_and_compare(&input, error);
    }

    struct stage paired = stage_paired(analysis, stage, error);
    const struct comparison_input input = input_of(analysis, &paired);
    struct profile *comparison = error->message ? NULL : profiles_compare(&input, error);
    stage_let_go(&paired);
    return comparison;
}

static void conclude(struct analysis *analysis, struct error *error)
{
    const struct stage *last = vec_last(&analysis->stages);
    if (!last->baseline) {
        analysis->shown = retain(last->profile);
        analysis->whole = retain(analysis->period.profile);
        return;
    }

    const struct comparison_input unfiltered = input_of(analysis, &analysis->period);
    analysis->shown = compare_stage(analysis, last, error);
    analysis->whole = profiles_compare_totals(&unfiltered, error);
}

bool analysis_run(struct analysis *analysis, struct session *session, const struct recipe *recipe,
                  const struct analysis *earlier, struct error *error)
{
    analysis->recipe = recipe_copy(recipe);
    analysis->censuses = censuses_choose(session, recipe);
    const size_t common = stages_in_common(earlier, analysis);
    for (size_t i = 0; i < common; i++)
        vec_push(&analysis->stages, stage_hold(&earlier->stages.at[i]));
    if (common == 0)
        vec_push(&analysis->stages, first_stage(session, recipe, analysis->censuses, error));

    if (earlier && common > 1)
        inherit(analysis, earlier, common);
    else if (!error->message)
        selection_stages_add(analysis, session, error);
    if (!error->message)
        filter_stages_add(analysis, error);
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
    if (out->count || !recipe_compares_runs(&analysis->recipe))
        return;

    struct renaming origins = renaming_to_origins(analysis->stages.at[0].profile);
    struct buffer renamed = {0};
    selector_rename(&renamed, text, analysis->shown->functions, &origins);
    rows_select_functions(analysis->shown, buffer_text(&renamed), out);
    vec_free(&renamed);
    renaming_free(&origins);
}

void analysis_free(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->stages.count; i++)
        stage_let_go(&analysis->stages.at[i]);
    vec_free(&analysis->stages);
    stage_let_go(&analysis->paired);

    for (size_t i = 0; i < analysis->removed.count; i++)
        for (unsigned side = 0; side < PAIRED_SIDES; side++)
            vec_free(&analysis->removed.at[i].functions[side]);
    vec_free(&analysis->removed);

    vec_free(&analysis->recipe.filters);
    stage_let_go(&analysis->period);
    selection_free(&analysis->selection);
    selection_free(&analysis->base_selection);
    profile_release(analysis->shown);
    profile_release(analysis->whole);
    *analysis = (struct analysis){0};
}
