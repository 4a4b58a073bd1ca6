#include "session/filter_stages.h"

#include "base/progress.h"
#include "model/lineage.h"
#include "query/filter/removal.h"

/* Checkpoints may take this much, or twice the memory of the first stage. */
enum { LEAST_BUDGET = 192 << 20 };

struct stage stage_paired(const struct analysis *analysis, const struct stage *stage,
                          struct error *error)
{
    struct stage paired = stage_hold(stage);
    if (!recipe_compares_runs(&analysis->recipe) || !paired.baseline || paired.is_paired)
        return paired;

    struct renaming rows[PAIRED_SIDES];
    pairing_find((const struct profile *const[]){paired.profile, paired.baseline}, rows);
    paired.is_paired = true;
    if (!pairing_apply(&rows[PAIRED_AFTER], &paired.profile, &paired.runs, error) ||
        !pairing_apply(&rows[PAIRED_BEFORE], &paired.baseline, &paired.base_runs, error))
        stage_let_go(&paired);

    for (unsigned side = 0; side < PAIRED_SIDES; side++)
        renaming_free(&rows[side]);
    return paired;
}

/* What one pass does to one side of a comparison: a removal, or else a single filter. */
struct side_pass {
    const struct removal *removal;
    const struct filter *filter;
    struct filtering filtering;
};

static struct profile *filter_profile(struct side_pass *pass, struct profile *profile,
                                      struct error *error)
{
    if (!profile || error->message)
        return NULL;
    if (pass->removal)
        return removal_apply(pass->removal, profile, error);
    return filter_apply(profile, pass->filter, &pass->filtering, error);
}

/* What a filter has to say is said of the sum, so the runs get a copy of `pass`. */
static struct run_set *filter_runs(struct side_pass pass, const struct run_set *runs,
                                   struct error *error)
{
    if (!runs)
        return NULL;

    struct run_set *filtered = run_set_create(runs->count);
    for (size_t i = 0; i < runs->count && !error->message; i++) {
        if (progress_poll(i, runs->count))
            filtered->at[i] = filter_profile(&pass, runs->at[i], error);
        else
            fail(error, "cancelled");
    }
    return filtered;
}

static void filter_sides(struct side_pass sides[PAIRED_SIDES], const struct stage *from,
                         struct stage *to, struct error *error)
{
    to->is_paired = from->is_paired;
    to->profile = filter_profile(&sides[PAIRED_AFTER], from->profile, error);
    to->baseline = filter_profile(&sides[PAIRED_BEFORE], from->baseline, error);
    to->runs = filter_runs(sides[PAIRED_AFTER], from->runs, error);
    to->base_runs = filter_runs(sides[PAIRED_BEFORE], from->base_runs, error);
}

static void note_matches(const struct analysis *analysis, struct stage *stage, bool matched,
                         bool matched_in_baseline)
{
    stage->matched = matched || matched_in_baseline;
    if (!stage->note && recipe_compares_runs(&analysis->recipe))
        stage->note = stage_note_one_side(matched, matched_in_baseline);
}

/* The filters [first, limit), which lead from stage `first` to stage `limit`. */
struct pass {
    size_t first, limit;
    const struct stage *from;
    const struct renaming *origins; /* as in struct filtering */
};

static void apply_single(struct analysis *analysis, const struct pass *pass, struct error *error)
{
    const struct side_pass each = {
        .filter = &analysis->recipe.filters.at[pass->first],
        .filtering = {.is_one_side = pass->from->baseline != NULL, .origins = pass->origins}};
    struct side_pass sides[PAIRED_SIDES] = {each, each};
    struct stage *to = &analysis->stages.at[pass->limit];
    filter_sides(sides, pass->from, to, error);

    const struct filtering *after = &sides[PAIRED_AFTER].filtering;
    const struct filtering *before = &sides[PAIRED_BEFORE].filtering;
    to->note = after->note ? after->note : before->note;
    note_matches(analysis, to, after->matched, before->matched);
}

/* An undo searches for nothing: what each filter matched has come from the earlier analysis. */
static struct removal gather_removal(struct analysis *analysis, const struct pass *pass,
                                     unsigned side, const struct profile *profile,
                                     struct error *error)
{
    if (!profile)
        return (struct removal){0};

    struct removal removal = removal_start(profile);
    for (size_t i = pass->first; i < pass->limit && !error->message; i++) {
        const struct filter *filter = &analysis->recipe.filters.at[i];
        struct removed *removed = &analysis->removed.at[i];
        if (!progress_poll(i, pass->limit))
            fail(error, "cancelled");
        else if (!removed->is_known)
            removal_match(&removal, filter, pass->origins, &removed->functions[side], error);
        removal_add(&removal, filter, &removed->functions[side]);
    }
    return removal;
}

static void apply_removal(struct analysis *analysis, const struct pass *pass, struct error *error)
{
    const struct stage *from = pass->from;
    struct removal after = gather_removal(analysis, pass, PAIRED_AFTER, from->profile, error);
    struct removal before = gather_removal(analysis, pass, PAIRED_BEFORE, from->baseline, error);
    for (size_t i = pass->first; i < pass->limit; i++) {
        struct removed *removed = &analysis->removed.at[i];
        removed->is_known = true;
        note_matches(analysis, &analysis->stages.at[i + 1],
                     removed->functions[PAIRED_AFTER].count > 0,
                     removed->functions[PAIRED_BEFORE].count > 0);
    }

    struct side_pass sides[PAIRED_SIDES] = {
        [PAIRED_AFTER] = {.removal = &after}, [PAIRED_BEFORE] = {.removal = &before}};
    filter_sides(sides, from, &analysis->stages.at[pass->limit], error);
    removal_free(&after);
    removal_free(&before);
}

/* A comparison of a tree with a graph is refused, but only after the filters. */
static bool is_removal(const struct analysis *analysis, size_t index)
{
    const filter_vec *filters = &analysis->recipe.filters;
    const struct stage *first = &analysis->stages.at[0];
    if (index >= filters->count || !first->profile || (first->baseline && first->baseline->graph))
        return false;
    return removal_takes(first->profile, &filters->at[index]);
}

static bool is_inside_pass(const struct analysis *analysis, size_t stage)
{
    return stage > 0 && is_removal(analysis, stage - 1) && is_removal(analysis, stage);
}

/* A zoom shares the memory of the stage before it. */
static size_t bytes_beyond(const struct profile *profile, const struct profile *earlier)
{
    if (!profile || (earlier && earlier->owner == profile->owner))
        return 0;
    return profile_bytes(profile->owner);
}

static size_t run_bytes_beyond(const struct run_set *runs, const struct run_set *earlier)
{
    size_t bytes = 0;
    for (size_t i = 0; runs && i < runs->count; i++)
        bytes += bytes_beyond(runs->at[i], earlier ? earlier->at[i] : NULL);
    return bytes;
}

static size_t stage_bytes_beyond(const struct stage *stage, const struct stage *earlier)
{
    return bytes_beyond(stage->profile, earlier->profile) +
           bytes_beyond(stage->baseline, earlier->baseline) +
           run_bytes_beyond(stage->runs, earlier->runs) +
           run_bytes_beyond(stage->base_runs, earlier->base_runs);
}

/* A stage that has profiles, and how many passes lead to it from the selection. */
struct kept {
    size_t stage, passes;
};

typedef VEC(struct kept) kept_vec;

/* The first is the selection, and the last is the latest. Those between are the checkpoints. */
static kept_vec list_kept(const struct analysis *analysis)
{
    kept_vec kept = {0};
    size_t passes = 0;
    for (size_t i = recipe_selection_count(&analysis->recipe); i < analysis->stages.count; i++) {
        if (analysis->stages.at[i].profile)
            vec_push(&kept, (struct kept){i, passes});
        passes += !is_inside_pass(analysis, i);
    }
    return kept;
}

static size_t checkpoint_bytes(const struct analysis *analysis, const kept_vec *kept)
{
    const struct stage *stages = analysis->stages.at;
    size_t bytes = 0;
    for (size_t i = 1; i + 1 < kept->count; i++)
        bytes += stage_bytes_beyond(&stages[kept->at[i].stage], &stages[kept->at[i - 1].stage]);
    return bytes;
}

/* The gap that a checkpoint would leave, for its distance from the end. Losing the least of these
 * spaces the others like powers of two, so that a long way back takes few passes for each step. */
static double worth_of(const kept_vec *kept, size_t index)
{
    const size_t next = kept->at[index + 1].passes;
    const size_t gap = next - kept->at[index - 1].passes;
    return (double)gap / (double)(vec_last(kept)->passes - next);
}

void filter_stages_thin(struct analysis *analysis, size_t budget)
{
    kept_vec kept = list_kept(analysis);
    while (kept.count > 3 && checkpoint_bytes(analysis, &kept) > budget) {
        size_t least = 1;
        for (size_t i = 2; i + 2 < kept.count; i++)
            if (worth_of(&kept, i) < worth_of(&kept, least))
                least = i;

        stage_let_go(&analysis->stages.at[kept.at[least].stage]);
        kept.count--;
        memmove(kept.at + least, kept.at + least + 1, (kept.count - least) * sizeof *kept.at);
    }
    vec_free(&kept);
}

/* The first pass of a comparison starts by pairing. Each new filter of that pass would repeat it,
 * so the result is kept until there is a later pass to start from. */
static const struct stage *start_of_pass(struct analysis *analysis, size_t first,
                                         struct error *error)
{
    if (first > recipe_selection_count(&analysis->recipe)) {
        stage_let_go(&analysis->paired);
        return &analysis->stages.at[first];
    }

    if (!analysis->paired.profile)
        analysis->paired = stage_paired(analysis, &analysis->stages.at[first], error);
    return &analysis->paired;
}

static void apply_passes(struct analysis *analysis, size_t first, struct error *error)
{
    const size_t first_bytes = stage_bytes_beyond(&analysis->stages.at[0], &(struct stage){0});
    struct renaming origins = {0};
    struct pass pass = {.first = first};

    for (; pass.first < analysis->recipe.filters.count; pass.first = pass.limit) {
        pass.limit = pass.first + 1;
        while (is_inside_pass(analysis, pass.limit))
            pass.limit++;

        pass.from = start_of_pass(analysis, pass.first, error);
        if (error->message)
            break;
        if (pass.from->is_paired && !pass.origins) {
            origins = renaming_to_origins(analysis->stages.at[0].profile);
            pass.origins = &origins;
        }

        if (is_removal(analysis, pass.first))
            apply_removal(analysis, &pass, error);
        else
            apply_single(analysis, &pass, error);
        if (error->message)
            break;
        filter_stages_thin(analysis, MAX(2 * first_bytes, LEAST_BUDGET));
    }
    renaming_free(&origins);
}

void filter_stages_add(struct analysis *analysis, struct error *error)
{
    /* The last stage of the earlier analysis may be in the middle of a pass now. */
    size_t first = analysis->stages.count - 1;
    if (is_inside_pass(analysis, first))
        stage_let_go(&analysis->stages.at[first]);

    const size_t selected = recipe_selection_count(&analysis->recipe);
    while (first > selected && !analysis->stages.at[first].profile)
        first--;

    vec_extend(&analysis->stages, analysis->recipe.filters.count + 1);
    vec_extend(&analysis->removed, analysis->recipe.filters.count);
    apply_passes(analysis, first, error);
}
