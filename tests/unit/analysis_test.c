/* Filters that share a pass, and analyses that go on from checkpoints, against the same filters
 * applied one by one. The trees are seeded and random, with recursion and with twins. */
#include "base/progress.h"
#include "model/builder.h"
#include "model/graph_builder.h"
#include "query/rows/row_path.h"
#include "session/filter_stages.h"
#include "tests/unit/suites.h"
#include "units/amount.h"

enum { FUNCTIONS = 40, NODES = 300, SEEDS = 40, STEPS = 40 };

static const char *name_of(struct functions *functions, uint32_t number)
{
    char *name = string_printf("f%02u", (unsigned)number);
    const char *kept = functions_keep(functions, text_of(name));
    free(name);
    return kept;
}

static struct profile *random_profile(struct functions *functions, uint64_t *seed)
{
    const struct metrics metrics = {
        .at = {plain_bytes, {.name = "calls", .unit = "calls", .kind = METRIC_COUNT}}, .count = 2};
    struct builder builder;
    builder_start(&builder, functions, &metrics);

    for (uint32_t i = 0; i < NODES; i++) {
        const uint32_t number = random_below(seed, FUNCTIONS);
        const struct function function = {.symbol = text_of(name_of(functions, number)),
                                          .module = text_of(name_of(functions, number / 2))};
        const node_id parent = i - 1 - random_below(seed, MIN(i + 1, 30));
        const node_id node = builder_append(&builder, parent, functions_add(functions, &function));
        builder_add(&builder, node, 0, random_below(seed, 50));
        builder_add(&builder, node, 1, random_below(seed, 5));
    }

    struct error error = {0};
    return builder_finish(&builder, &error);
}

static const char *random_path(struct profile *profile, uint64_t *seed)
{
    const struct tree *tree = &profile->tree;
    if (tree->first == tree->limit)
        return "nothing";

    struct rows *rows = rows_open(profile, VIEW_TREE);
    struct buffer path = {0};
    row_path_write(&path, rows,
                   tree->first + random_below(seed, MIN(tree->limit - tree->first, 2)));
    const char *kept = functions_keep(profile->functions, buffer_text(&path));
    vec_free(&path);
    rows_close(rows);
    return kept;
}

static struct filter random_filter(struct profile *profile, uint64_t *seed)
{
    static const enum filter_kind kinds[] = {
        FILTER_HIDE, FILTER_HIDE, FILTER_HIDE,  FILTER_HIDE,    FILTER_HIDE_MODULE,   FILTER_DROP,
        FILTER_DROP, FILTER_KEEP, FILTER_FOCUS, FILTER_SUBTREE, FILTER_FOLD_RECURSION};
    const enum filter_kind kind = kinds[random_below(seed, LENGTH(kinds))];
    if (kind == FILTER_SUBTREE)
        return (struct filter){kind, random_path(profile, seed), false};
    if (kind == FILTER_KEEP || kind == FILTER_FOCUS)
        return (struct filter){kind, random_below(seed, 2) ? "f[012]" : "f[123]", false};
    return (struct filter){kind, name_of(profile->functions, random_below(seed, FUNCTIONS)),
                           kind != FILTER_HIDE_MODULE && random_below(seed, 2)};
}

/* Adds a filter, takes some off the end, or takes one from the middle. */
static void change_at_random(struct recipe *recipe, struct profile *profile, uint64_t *seed)
{
    filter_vec *filters = &recipe->filters;
    const uint32_t choice = random_below(seed, 10);
    if (choice < 7 || filters->count < 2) {
        recipe_add_filter(recipe, random_filter(profile, seed));
    } else if (choice < 9) {
        filters->count -= choice - 6;
    } else {
        const size_t gone = random_below(seed, (uint32_t)filters->count--);
        memmove(filters->at + gone, filters->at + gone + 1,
                (filters->count - gone) * sizeof *filters->at);
    }
}

/* A digest of every stack with its costs, whatever the order of siblings. */
static uint64_t digest_of(const struct profile *profile)
{
    const struct tree *tree = &profile->tree;
    uint64_t *of_stack = memory_alloc(tree->limit, sizeof *of_stack);
    uint64_t sum = (uint64_t)tree->root_cost[0];
    for (node_id node = tree->first; node < tree->limit; node++) {
        const node_id parent = tree_parent(tree, node);
        const uint32_t above = parent == TREE_ROOT ? 0 : (uint32_t)of_stack[parent];
        of_stack[node] = map_hash(map_pair(above, tree->function[node] + 1));

        const uint64_t costs =
            map_pair((uint32_t)tree_self(tree, 0, node), (uint32_t)tree_self(tree, 1, node));
        sum += of_stack[node] * (1 + map_hash(costs));
    }
    free(of_stack);
    return sum;
}

static void expect_as_one_by_one(const struct analysis *analysis, struct profile *loaded)
{
    struct profile *profile = profile_retain(loaded);
    for (size_t i = 0; i < analysis->recipe.filters.count; i++) {
        struct error error = {0};
        struct filtering filtering = {0};
        struct profile *next =
            filter_apply(profile, &analysis->recipe.filters.at[i], &filtering, &error);
        assert_int_equal(analysis->stages.at[i + 1].matched, filtering.matched);
        profile_release(profile);
        profile = next;
    }

    assert_int_equal(digest_of(analysis->shown), digest_of(profile));
    profile_release(profile);
}

/* Here even the order is the same, so rows of equal cost never change places. */
static void expect_as_from_scratch(const struct analysis *analysis, struct session *session)
{
    struct analysis fresh = {0};
    struct error error = {0};
    assert_true(analysis_run(&fresh, session, &analysis->recipe, NULL, &error));
    for (size_t i = 0; i < fresh.stages.count; i++) {
        assert_int_equal(analysis->stages.at[i].matched, fresh.stages.at[i].matched);
        assert_ptr_equal(analysis->stages.at[i].note, fresh.stages.at[i].note);
    }

    const struct tree *tree = &analysis->shown->tree, *expected = &fresh.shown->tree;
    assert_int_equal(tree->first, expected->first);
    assert_int_equal(tree->limit, expected->limit);
    for (node_id node = tree->first; node < tree->limit; node++) {
        assert_int_equal(tree->function[node], expected->function[node]);
        assert_int_equal(tree->end[node], expected->end[node]);
        for (metric_id metric = 0; metric < fresh.shown->metrics.count; metric++)
            assert_int_equal(tree_self(tree, metric, node), tree_self(expected, metric, node));
    }
    analysis_free(&fresh);
}

static void go_on(struct analysis *analysis, struct session *session, const struct recipe *recipe)
{
    struct analysis next = {0};
    struct error error = {0};
    assert_true(analysis_run(&next, session, recipe, analysis, &error));
    analysis_free(analysis);
    *analysis = next;
}

static void any_way_to_a_recipe_gives_the_same_tree(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < SEEDS; round++) {
        struct session session = {.document.format = "folded"};
        struct recipe recipe = {.compare = round % 4 == 3};
        session.document.profile = random_profile(&session.functions, &seed);
        if (recipe.compare)
            session.document.baseline = random_profile(&session.functions, &seed);

        struct analysis analysis = {0};
        go_on(&analysis, &session, &recipe);
        for (unsigned step = 0; step < STEPS; step++) {
            change_at_random(&recipe, vec_last(&analysis.stages)->profile, &seed);
            go_on(&analysis, &session, &recipe);
            filter_stages_thin(&analysis, round % 3 * profile_bytes(session.document.profile));

            expect_as_from_scratch(&analysis, &session);
            if (!recipe.compare)
                expect_as_one_by_one(&analysis, session.document.profile);
        }

        analysis_free(&analysis);
        vec_free(&recipe.filters);
        session_free(&session);
    }
}

static size_t count_profiles(const struct analysis *analysis)
{
    size_t count = 0;
    for (size_t i = 0; i < analysis->stages.count; i++)
        count += analysis->stages.at[i].profile != NULL;
    return count;
}

static void many_filters_keep_few_trees(void **state)
{
    (void)state;
    uint64_t seed = 2;
    struct session session = {.document.format = "folded"};
    session.document.profile = random_profile(&session.functions, &seed);
    struct recipe recipe = {0};
    struct analysis analysis = {0};

    for (uint32_t i = 0; i < 10; i++) {
        recipe_add_filter(&recipe, (struct filter){i % 9 ? FILTER_HIDE : FILTER_HIDE_MODULE,
                                                   name_of(&session.functions, i), false});
        go_on(&analysis, &session, &recipe);
        assert_int_equal(count_profiles(&analysis), 2);
    }

    for (unsigned i = 0; i < 100; i++) {
        recipe_add_filter(&recipe, (struct filter){FILTER_KEEP, "f", false});
        go_on(&analysis, &session, &recipe);
        filter_stages_thin(&analysis, 4 * profile_bytes(analysis.shown));
        assert_in_range(count_profiles(&analysis), 3, 6);
        assert_non_null(analysis.stages.at[recipe.filters.count - 1].profile);
    }

    analysis_free(&analysis);
    vec_free(&recipe.filters);
    session_free(&session);
}

static struct profile *random_graph(struct functions *functions, uint64_t *seed)
{
    struct graph_builder builder;
    graph_builder_start(&builder, functions, &(struct metrics){.at = {plain_bytes}, .count = 1},
                        GRAPH_MEASURED);
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        const function_id function = functions_add_named(functions, text_of(name_of(functions, i)));
        graph_builder_add_self(&builder, graph_builder_vertex(&builder, function), 0, 100);
    }
    for (uint32_t i = 0; i < 2 * FUNCTIONS; i++) {
        const arc_id arc = graph_builder_arc(&builder, i / 2, random_below(seed, FUNCTIONS));
        graph_builder_add_to_arc(&builder, arc, 0, random_below(seed, 200));
    }

    struct error error = {0};
    return graph_builder_finish(&builder, &error);
}

static void expect_same_figures(struct profile *profile, struct profile *expected)
{
    struct rows *rows = rows_open(profile, VIEW_FLAT), *wanted = rows_open(expected, VIEW_FLAT);
    for (function_id id = 0; id < functions_count(profile->functions); id++) {
        assert_int_equal(rows_cost(rows, id, 0).self, rows_cost(wanted, id, 0).self);
        assert_int_equal(rows_cost(rows, id, 0).total, rows_cost(wanted, id, 0).total);
    }
    rows_close(rows);
    rows_close(wanted);
}

static void a_cancel_at_any_poll_gives_no_half_result(void **state)
{
    (void)state;
    struct filter filters[] = {{FILTER_HIDE, "f0[15]", false},
                               {FILTER_DROP, "f39", false},
                               {FILTER_FOCUS, "f[12]", false},
                               {FILTER_GROUP, "module", false}};
    for (uint64_t round = 0, seed = 3; round < 4; round++) {
        struct session session = {.document.format = "folded"};
        const struct recipe recipe = {.compare = round / 2, .filters = {filters, 3 + round / 3, 4}};
        struct profile *(*make)(struct functions *, uint64_t *) =
            round % 2 ? random_graph : random_profile;
        session.document.profile = make(&session.functions, &seed);
        session.document.baseline = make(&session.functions, &seed);
        struct analysis whole = {0};
        go_on(&whole, &session, &recipe);

        unsigned polls = 0;
        struct analysis analysis = {0};
        for (bool is_done = false; !is_done; polls++) {
            unsigned polls_left = polls;
            struct error error = {0};
            progress_watch(cancel_in_time, &polls_left);
            is_done = analysis_run(&analysis, &session, &recipe, NULL, &error);
            progress_watch(NULL, NULL);
            if (!is_done)
                assert_string_equal(error.message, "cancelled");
            error_clear(&error);
        }

        assert_true(polls > 2);
        expect_same_figures(analysis.shown, whole.shown);
        analysis_free(&analysis);
        analysis_free(&whole);
        session_free(&session);
    }
}

int analysis_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_way_to_a_recipe_gives_the_same_tree),
                                       cmocka_unit_test(a_cancel_at_any_poll_gives_no_half_result),
                                       cmocka_unit_test(many_filters_keep_few_trees)};
    return cmocka_run_group_tests_name("analysis", tests, NULL, NULL);
}
