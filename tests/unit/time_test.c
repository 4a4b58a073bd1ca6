/* The running sums, slices and tallies of samples in time, against plain loops over the samples. */
#include "model/builder.h"
#include "query/filter/name_list.h"
#include "query/samples/range_costs.h"
#include "query/samples/row_nodes.h"
#include "query/samples/slices.h"
#include "query/samples/time_text.h"
#include "tests/unit/suites.h"
#include "units/amount.h"

enum { SAMPLE_COUNT = 300, RUN_LENGTH = 1000, KINDS = 3, ANY = KINDS, SEEDS = 40 };

static const char *const names[KINDS] = {"a", "b", "c"};

struct plain_sample {
    int64_t time, value;
    uint32_t thread, function;
};

struct run {
    struct plain_sample samples[SAMPLE_COUNT];
    bool have_durations;
    struct functions functions;
    function_id ids[KINDS];
    struct profile *profile;
};

/* Out of order, with equal times, and now and then a sample that outlasts many blocks. */
static void make_run(struct run *run, uint64_t *seed, bool have_durations)
{
    *run = (struct run){.have_durations = have_durations};
    const struct metrics metrics = {.at = {plain_nanoseconds}, .count = 1};
    struct builder builder;
    builder_start(&builder, &run->functions, &metrics);
    for (size_t i = 0; i < KINDS; i++)
        run->ids[i] =
            functions_add(&run->functions, &(struct function){.symbol = text_of(names[i])});

    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        struct plain_sample *plain = &run->samples[i];
        plain->time = random_below(seed, RUN_LENGTH);
        plain->value = random_below(seed, random_below(seed, 20) ? 8 : RUN_LENGTH);
        plain->thread = random_below(seed, KINDS);
        plain->function = random_below(seed, KINDS);

        struct labels *labels = builder_labels(&builder);
        const label_id label = labels_add(labels, LABEL_THREAD, text_of(names[plain->thread]));
        const node_id node = builder_child(&builder, TREE_ROOT, run->ids[plain->function]);
        const struct sample sample = {plain->time, stack_of_node(node),
                                      labels_set(labels, &label, 1)};
        builder_add_sample(&builder, sample, &plain->value);
    }
    if (have_durations)
        samples_set_durations(builder_samples(&builder), 0, &plain_nanoseconds);

    struct error error = {0};
    run->profile = builder_finish(&builder, &error);
    assert_non_null(run->profile);
}

static int64_t plain_cost(const struct run *run, struct time_range range, uint32_t thread,
                          uint32_t function)
{
    int64_t cost = 0;
    for (const struct plain_sample *at = run->samples; at < run->samples + SAMPLE_COUNT; at++) {
        if ((thread != ANY && at->thread != thread) ||
            (function != ANY && at->function != function))
            continue;
        if (run->have_durations)
            cost += MAX(MIN(at->time + at->value, range.end) - MAX(at->time, range.start), 0);
        else if (at->time >= range.start && at->time < range.end)
            cost += at->value;
    }
    return cost;
}

static void check_range(const struct run *run, const struct lanes *lanes, struct time_range range)
{
    for (uint32_t thread = 0; thread < KINDS; thread++)
        assert_int_equal(series_cost_within(lanes_find(lanes, text_of(names[thread])), range),
                         plain_cost(run, range, thread, ANY));

    struct range_costs costs = range_costs_tally(lanes, range, NULL);
    assert_int_equal(costs.total, plain_cost(run, range, ANY, ANY));
    for (uint32_t function = 0; function < KINDS; function++) {
        int64_t self = 0;
        for (size_t i = 0; i < costs.rows.count; i++)
            self += costs.rows.at[i].function == run->ids[function] ? costs.rows.at[i].self : 0;
        assert_int_equal(self, plain_cost(run, range, ANY, function));
    }
    vec_free(&costs.rows);
}

static void check_slices(const struct run *run, struct time_range range)
{
    enum { MOST = 17 };
    const struct slices slices = slices_cover(range, MOST);
    assert_true(slices.count <= MOST && slices.start <= range.start);
    assert_true(slices_range(slices).end >= range.end);

    int64_t costs[MOST] = {0};
    assert_true(slices_add_costs(slices, &(struct slicing){.profile = run->profile}, costs));
    for (int i = 0; i < slices.count; i++)
        assert_int_equal(costs[i], plain_cost(run, slices_at(slices, i), ANY, ANY));
}

static void costs_in_time_are_exact(void **state)
{
    (void)state;
    for (uint64_t first_seed = 0; first_seed < SEEDS; first_seed++) {
        uint64_t seed = first_seed;
        struct run run;
        make_run(&run, &seed, first_seed % 2);
        check_slices(&run, (struct time_range){0, RUN_LENGTH});

        struct lanes lanes;
        lanes_make(&lanes, run.profile, 0, LABEL_THREAD, NULL);
        for (int i = 0; i < 30; i++) {
            const int64_t start = (int64_t)random_below(&seed, RUN_LENGTH + 100) - 50;
            const struct time_range range = {start, start + 1 + random_below(&seed, 300)};
            check_range(&run, &lanes, range);
            check_slices(&run, range);
        }

        lanes_free(&lanes);
        profile_release(run.profile);
        functions_free(&run.functions);
    }
}

/* Mostly deep, and mostly of one function, so that chains of calls overlap themselves. */
static struct profile *make_recursive_tree(struct functions *functions, uint64_t *seed)
{
    const struct metrics metrics = {.at = {plain_nanoseconds}, .count = 1};
    struct builder builder;
    builder_start(&builder, functions, &metrics);

    node_id node = TREE_ROOT;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        if (i && random_below(seed, 8) == 0)
            node = random_below(seed, builder_node_count(&builder));
        const char *name = names[random_below(seed, 2) ? 0 : random_below(seed, KINDS)];
        node = builder_child(&builder, node, functions_add_named(functions, text_of(name)));
    }

    struct error error = {0};
    struct profile *profile = builder_finish(&builder, &error);
    assert_non_null(profile);
    return profile;
}

static bool is_called_through(const struct tree *tree, node_id node, const id_vec *path)
{
    for (size_t i = 0; i < path->count; i++, node = tree_parent(tree, node))
        if (node == TREE_ROOT || tree->function[node] != path->at[i])
            return false;
    return true;
}

/* Checks each inverted row that the stack of `leaf` is part of. */
static void check_inverted_rows(const struct tree *tree, node_id leaf)
{
    id_vec path = {0};
    for (node_id caller = leaf; caller != TREE_ROOT; caller = tree_parent(tree, caller)) {
        vec_push(&path, tree->function[caller]);
        bool *flags = nodes_of_row(tree, VIEW_INVERTED, &path);
        assert_true(flags[leaf + 1]);
        for (node_id node = tree->first; node < tree->limit; node++)
            assert_int_equal(flags[node + 1], is_called_through(tree, node, &path));
        free(flags);
    }
    vec_free(&path);
}

static void an_inverted_row_has_the_stacks_that_end_in_its_calls(void **state)
{
    (void)state;
    for (uint64_t first_seed = 1; first_seed <= SEEDS; first_seed++) {
        uint64_t seed = first_seed;
        struct functions functions = {0};
        struct profile *profile = make_recursive_tree(&functions, &seed);
        for (node_id leaf = 0; leaf < profile->tree.limit; leaf += 10)
            check_inverted_rows(&profile->tree, leaf);
        profile_release(profile);
        functions_free(&functions);
    }
}

static void expect_range(int64_t start, int64_t end, const char *expected)
{
    struct buffer out = {0};
    time_range_add_rounded(&out, (struct time_range){start, end});
    assert_string_equal(buffer_string(&out), expected);
    vec_free(&out);
}

static void a_range_has_the_digits_that_tell_its_ends_apart(void **state)
{
    (void)state;
    expect_range(2041234567, 2399999999, "2.04 s..2.40 s");
    expect_range(0, 129000000, "0 s..129 ms");
    expect_range(3600000100000, 3600000350000, "3600.00010 s..3600.00035 s");
    expect_range(7, 8, "7 ns..8 ns");
}

static void lists_of_names_read_as_names(void **state)
{
    (void)state;
    struct buffer list = {0}, widened = {0}, names_read = {0};
    name_list_add(&list, TEXT("io 2 41"));
    name_list_add(&list, TEXT("io 2 42"));
    name_list_add(&list, TEXT("Thread 4121 [a|b$]"));
    assert_true(name_list_widen(&widened, buffer_text(&list)));
    assert_true(name_list_describe(&names_read, buffer_text(&widened)));
    assert_string_equal(buffer_string(&names_read), "io 2 *, Thread * [a|b$]");

    static const char *const others[] = {"io", "^io", "^a.$", "^a$|b", "^a$|", "^\\w$", "^a\\"};
    for (size_t i = 0; i < LENGTH(others); i++)
        assert_false(name_list_describe(&names_read, text_of(others[i])));

    vec_free(&list);
    vec_free(&widened);
    vec_free(&names_read);
}

int time_suite(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_in_time_are_exact),
        cmocka_unit_test(an_inverted_row_has_the_stacks_that_end_in_its_calls),
        cmocka_unit_test(a_range_has_the_digits_that_tell_its_ends_apart),
        cmocka_unit_test(lists_of_names_read_as_names)};
    return cmocka_run_group_tests_name("time", tests, NULL, NULL);
}
