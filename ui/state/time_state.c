#include "ui/state/time_state.h"

#include "base/progress.h"
#include "query/samples/choose.h"
#include "query/samples/row_nodes.h"

#include <assert.h>

static void forget_lanes(struct whole_run *run)
{
    lanes_free(&run->lanes);
    lanes_free(&run->picked);
    time_subject_free(&run->picked_subject);
    free(run->self);
    run->self = NULL;
}

static void forget_run(struct whole_run *run)
{
    forget_lanes(run);
    profile_release(run->loaded);
    profile_release(run->profile);
    vec_free(&run->recipe.filters);
    *run = (struct whole_run){0};
}

/* The filters of a census were chosen for its bands, and say nothing of the samples. */
static struct recipe recipe_for_whole_run(const struct recipe *shown)
{
    struct recipe recipe = {.census = NO_CENSUS, .base_census = NO_CENSUS};
    if (shown->shows_census)
        return recipe;

    recipe.compare = shown->compare;
    recipe.filters = filters_by_time(&shown->filters, false);
    return recipe;
}

static bool recipes_agree(const struct recipe *a, const struct recipe *b)
{
    return a->compare == b->compare && a->shows_census == b->shows_census &&
           filters_equal(&a->filters, &b->filters);
}

/* NULL on failure, as when the work is cancelled. */
static struct profile *analyse_whole_run(struct ui_state *ui, const struct recipe *recipe)
{
    if (recipes_agree(recipe, &ui->analysis.recipe))
        return profile_retain(ui->analysis.shown);

    struct analysis analysis = {0};
    struct error error = {0};
    struct profile *profile = NULL;
    if (analysis_run(&analysis, ui->session, recipe, NULL, &error))
        profile = profile_retain(analysis.shown);

    error_clear(&error);
    analysis_free(&analysis);
    return profile;
}

static void follow_metric(const struct ui_state *ui, struct whole_run *run)
{
    metric_id metric = metrics_find(&run->profile->metrics, text_of(state_metric(ui)->name));
    if (metric == NO_ID)
        metric = run->profile->metrics.preferred;

    if (metric != run->metric)
        forget_lanes(run);
    run->metric = metric;
}

/* A new range leaves the whole run as it was, and so costs nothing here. */
static void follow_analysis(struct ui_state *ui, struct whole_run *run)
{
    const struct document *document = &ui->session->document;
    if (!document_has_timed_samples(document)) {
        forget_run(run);
        return;
    }

    struct recipe recipe = recipe_for_whole_run(&ui->analysis.recipe);
    if (run->profile && run->loaded == document->profile && recipes_agree(&recipe, &run->recipe)) {
        vec_free(&recipe.filters);
    } else {
        forget_run(run);
        run->recipe = recipe;
        run->loaded = profile_retain(document->profile);
        run->profile = analyse_whole_run(ui, &recipe);
    }

    if (run->profile)
        follow_metric(ui, run);
}

/* A reload can bring a shorter run. */
static void keep_within(struct time_place *place, struct time_range extent)
{
    place->cursor = MAX(MIN(place->cursor, extent.end - 1), extent.start);
    place->mark = time_range_overlap(place->mark, extent);
    place->is_marking &= !time_range_is_empty(place->mark);
    if (time_range_is_empty(time_range_overlap(place->window, extent)))
        place->window = (struct time_range){0};
}

struct time_state *time_state_of(struct ui_state *ui)
{
    if (!ui->time) {
        ui->time = memory_zeroed(1, sizeof *ui->time);
        ui->time->place.width = screen_area().width;
    }

    struct time_state *time = ui->time;
    if (time->generation == ui->generation)
        return time;

    time->extent = document_extent(&ui->session->document);
    keep_within(&time->place, time->extent);
    span_levels_free(&time->levels);
    time->levels = span_levels_make(&ui->session->document.tracks);
    follow_analysis(ui, &time->run);

    if (!progress_cancelled())
        time->generation = ui->generation;
    return time;
}

void time_state_free(struct ui_state *ui)
{
    struct time_state *time = ui->time;
    if (!time)
        return;

    forget_run(&time->run);
    span_levels_free(&time->levels);
    vec_free(&time->place.key);
    vec_free(&time->place.lane);
    free(time);
    ui->time = NULL;
}

const struct metric *time_metric(const struct time_state *time)
{
    return time->run.profile ? &time->run.profile->metrics.at[time->run.metric] : NULL;
}

static bool has_label(const struct profile *loaded, struct text key)
{
    const struct labels *labels = &loaded->recorded->labels;
    for (size_t i = 0; i < labels->all.count; i++)
        if (text_equal(labels->all.at[i].key, key))
            return true;
    return false;
}

struct text time_lane_key(const struct ui_state *ui)
{
    const struct profile *loaded = ui->time->run.loaded;
    if (!loaded)
        return LABEL_CAPABILITY;

    const struct text keys[] = {buffer_text(&ui->time->place.key), LABEL_CAPABILITY, LABEL_THREAD};
    for (size_t i = 0; i < LENGTH(keys); i++)
        if (keys[i].length && has_label(loaded, keys[i]))
            return keys[i];
    return TEXT("");
}

bool time_next_lane_key(struct ui_state *ui)
{
    struct time_state *time = time_state_of(ui);
    if (!time->run.loaded)
        return false;

    struct interner keys = labels_list_keys(time->run.loaded);
    const uint32_t current = interner_find(&keys, time_lane_key(ui));
    const bool has_other = keys.texts.count > (current != NO_ID);
    if (has_other) {
        time->place.key.count = 0;
        buffer_add(&time->place.key, keys.texts.at[(uint32_t)(current + 1) % keys.texts.count]);
        time->place.has_lane = false;
        forget_lanes(&time->run);
    }
    interner_free(&keys);
    return has_other;
}

const struct lanes *time_lanes(struct ui_state *ui)
{
    struct whole_run *run = &time_state_of(ui)->run;
    if (run->profile && !run->lanes.profile)
        lanes_make(&run->lanes, run->profile, run->metric, time_lane_key(ui), NULL);
    return &run->lanes;
}

const int64_t *time_self_costs(struct ui_state *ui)
{
    struct whole_run *run = &time_state_of(ui)->run;
    assert(run->profile);
    if (!run->self) {
        const struct tree *tree = &run->profile->tree;
        run->self = memory_zeroed(functions_count(state_functions(ui)), sizeof *run->self);
        for (node_id node = tree->first; node < tree->limit; node++)
            run->self[tree->function[node]] += tree_self(tree, run->metric, node);
    }
    return run->self;
}

struct time_subject time_subject_of(struct ui_state *ui, function_id function)
{
    struct time_subject subject = {.view = VIEW_FLAT};
    if (ui->analysis.recipe.shows_census || !time_state_of(ui)->run.profile)
        return subject;
    if (ui->search.matches) {
        subject.search = text_copy(text_of(ui->search.typed));
        return subject;
    }
    if (function == NO_ID)
        return subject;

    const struct outline *outline = state_outline(ui, ui->last_view);
    const row_id row = outline_real_row(outline);
    if (row == ROW_ROOT || rows_function(outline->rows, row) != function) {
        vec_push(&subject.path, function);
        return subject;
    }

    subject.view = outline->rows->view;
    rows_path(outline->rows, row, &subject.path);
    for (size_t i = 0; i < subject.path.count; i++)
        subject.path.at[i] = rows_function(outline->rows, subject.path.at[i]);
    return subject;
}

void time_subject_free(struct time_subject *subject)
{
    free(subject->search);
    vec_free(&subject->path);
    *subject = (struct time_subject){0};
}

/* The search on show has looked only at the functions of the chosen time. */
static bool *nodes_of_search(struct ui_state *ui, const struct profile *profile)
{
    struct error error = {0};
    bool *matches = profile_functions_used(profile);
    bool *nodes = NULL;
    if (pattern_select(ui->search.pattern, profile->functions, matches, &error))
        nodes = nodes_under_functions(&profile->tree, matches, functions_count(profile->functions));

    error_clear(&error);
    free(matches);
    return nodes;
}

bool *time_subject_nodes(struct ui_state *ui, const struct time_subject *subject)
{
    const struct profile *profile = time_state_of(ui)->run.profile;
    if (subject->search)
        return nodes_of_search(ui, profile);
    if (subject->path.count)
        return nodes_of_row(&profile->tree, subject->view, &subject->path);
    return NULL;
}

bool time_subjects_agree(const struct time_subject *a, const struct time_subject *b)
{
    if (a->search || b->search)
        return a->search && b->search && strcmp(a->search, b->search) == 0;
    if (a->view != b->view || a->path.count != b->path.count)
        return false;
    return a->path.count == 0 ||
           memcmp(a->path.at, b->path.at, a->path.count * sizeof *a->path.at) == 0;
}

const struct lanes *time_picked(struct ui_state *ui, function_id function)
{
    struct whole_run *run = &time_state_of(ui)->run;
    struct time_subject subject = time_subject_of(ui, function);
    if (run->picked.profile && time_subjects_agree(&subject, &run->picked_subject)) {
        time_subject_free(&subject);
        return &run->picked;
    }

    lanes_free(&run->picked);
    time_subject_free(&run->picked_subject);
    run->picked_subject = subject;

    bool *nodes = time_subject_nodes(ui, &subject);
    if (nodes)
        lanes_make(&run->picked, run->profile, run->metric, time_lane_key(ui), nodes);
    free(nodes);
    return run->picked.profile ? &run->picked : NULL;
}
