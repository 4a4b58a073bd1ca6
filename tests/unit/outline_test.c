/* The outline's lazy cursor against a naive flattening, on seeded random trees. */
#include "base/progress.h"
#include "model/builder.h"
#include "query/rows/locate.h"
#include "tests/unit/suites.h"
#include "ui/outline/first_screen.h"
#include "units/amount.h"

enum { FUNCTIONS = 6, NODES = 80, SEEDS = 200 };

static struct profile *random_profile(struct functions *functions, uint64_t *seed)
{
    struct builder builder;
    struct error error = {0};
    for (size_t i = 0; i < FUNCTIONS; i++)
        functions_add_named(functions, (struct text){&"abcdef"[i], 1});
    builder_start(&builder, functions, NULL);
    builder_add_metric(&builder, &plain_count);
    for (uint32_t i = 0; i < NODES; i++) {
        const node_id parent = random_below(seed, i + 1) - 1;
        const node_id node = builder_append(&builder, parent, random_below(seed, FUNCTIONS));
        builder_add(&builder, node, 0, 1 + random_below(seed, 50));
    }
    return builder_finish(&builder, &error);
}

static struct outline *open_outline(struct profile *profile, enum view view, double min)
{
    const struct order order = order_for_view(profile, view, 0);
    const struct threshold threshold = threshold_at(profile, 0, &order, min);
    return outline_create(rows_open(profile, view), &order, &threshold);
}

/* `open` is by row; NULL opens everything. */
static void flatten(struct outline *outline, const bool *open, id_vec *out)
{
    id_vec pending = {0}, children = {0};
    vec_push(&pending, ROW_ROOT);
    for (out->count = 0; pending.count; children.count = 0) {
        const row_id row = pending.at[--pending.count];
        if (row != ROW_ROOT)
            vec_push(out, row);
        if (row == ROW_ROOT || !open || open[row])
            rows_list(outline->rows, row, &outline->order, &(struct threshold){0}, &children);
        while (children.count)
            vec_push(&pending, children.at[--children.count]);
    }
    vec_free(&pending);
    vec_free(&children);
}

static void act_at_random(struct outline *outline, bool *open, uint64_t *seed)
{
    const struct tree *tree = &outline->rows->profile->tree;
    const row_id row = random_below(seed, NODES);
    const uint32_t choice = random_below(seed, 8);
    outline_go_to(outline, row);
    for (node_id above = tree_parent(tree, row); above != TREE_ROOT;
         above = tree_parent(tree, above))
        open[above] = true;
    if (choice == 0) {
        outline_close_all(outline);
        memset(open, false, NODES);
    } else if (choice < 3) {
        outline_open_all(outline);
        memset(open + row, true, tree->end[row] - row);
    } else {
        outline_set_open(outline, row, open[row] = choice % 2);
    }
}

static void expect_rows(struct outline *outline, const id_vec *rows, int direction)
{
    outline_move_to_end(outline, -direction);
    for (size_t i = 0; i < rows->count; i++) {
        assert_int_equal(outline_row(outline), rows->at[direction > 0 ? i : rows->count - 1 - i]);
        assert_int_equal(outline_move(outline, direction), i + 1 < rows->count);
    }
}

static void the_cursor_visits_what_is_open(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < SEEDS; round++) {
        struct functions functions = {0};
        struct profile *profile = random_profile(&functions, &seed);
        struct outline *outline = open_outline(profile, VIEW_TREE, 0);
        bool open[NODES] = {false};
        id_vec visible = {0};
        for (int step = 0; step < 20; step++) {
            act_at_random(outline, open, &seed);
            flatten(outline, open, &visible);
            expect_rows(outline, &visible, 1);
            expect_rows(outline, &visible, -1);
        }
        vec_free(&visible);
        outline_free(outline);
        profile_release(profile);
        functions_free(&functions);
    }
}

static size_t count_matches(struct profile *profile, enum view view, const bool *matches,
                            uint64_t *heaviest)
{
    struct outline *naive = open_outline(profile, view, 0);
    id_vec all = {0};
    size_t count = 0;
    flatten(naive, NULL, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (matches[rows_function(naive->rows, all.at[i])]) {
            count++;
            *heaviest = MAX(*heaviest, rows_weight(naive->rows, all.at[i], 0));
        }
    }
    vec_free(&all);
    outline_free(naive);
    return count;
}

static void expect_every_match(struct profile *profile, enum view view, const bool *matches,
                               int direction)
{
    uint64_t heaviest = 0;
    const size_t count = count_matches(profile, view, matches, &heaviest);
    struct outline *outline = open_outline(profile, view, 3);
    struct map seen = {0};
    outline_set_summary(outline, view == VIEW_TREE);
    outline_open_first_screen(outline, 10);
    outline_set_matches(outline, matches);
    outline_move_to_end(outline, 1);
    for (size_t i = 0; i < count; i++) {
        assert_true(outline_move_to_match(outline, direction));
        assert_true(matches[rows_function(outline->rows, outline_row(outline))]);
        map_set(&seen, outline_row(outline), 0);
    }
    assert_int_equal(seen.count, count);
    if (view == VIEW_TREE && count)
        assert_int_equal(rows_weight(outline->rows, locate_match(outline->rows, 0), 0), heaviest);
    map_free(&seen);
    outline_free(outline);
}

static void a_search_reaches_every_match_once(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 2; round < SEEDS; round++) {
        struct functions functions = {0};
        struct profile *profile = random_profile(&functions, &seed);
        bool matches[FUNCTIONS] = {false};
        matches[random_below(&seed, FUNCTIONS)] = true;
        for (enum view view = VIEW_TREE; view <= VIEW_FLAT; view++)
            expect_every_match(profile, view, matches, round % 2 ? 1 : -1);
        profile_release(profile);
        functions_free(&functions);
    }
}

/* Mostly chains, with the cost at their ends. */
static struct profile *random_chains(struct functions *functions, uint64_t *seed)
{
    struct builder builder;
    struct error error = {0};
    for (size_t i = 0; i < FUNCTIONS; i++)
        functions_add_named(functions, (struct text){&"abcdef"[i], 1});
    builder_start(&builder, functions, NULL);
    builder_add_metric(&builder, &plain_count);

    node_id parent = TREE_ROOT;
    for (uint32_t i = 0; i < NODES; i++) {
        const node_id node = builder_append(&builder, parent, random_below(seed, FUNCTIONS));
        const bool ends_chain = random_below(seed, 8) == 0;
        builder_add(&builder, node, 0, ends_chain ? 1 << random_below(seed, 12) : 1);
        parent = ends_chain ? random_below(seed, i + 2) - 1 : node;
    }
    return builder_finish(&builder, &error);
}

static void fold_at_random(struct outline *outline, uint64_t *seed)
{
    const row_id row = random_below(seed, NODES);
    outline_go_to(outline, row);
    assert_int_equal(outline_row(outline), row);

    const uint32_t choice = random_below(seed, 12);
    if (choice == 0)
        outline_open_all(outline);
    else if (choice == 1)
        outline_unfold(outline);
    else if (choice == 2)
        outline_set_open(outline, row, false);
    else if (choice < 8)
        outline_refold(outline);
    else
        outline_open(outline);
}

/* Returns how many chains are on show. */
static size_t expect_sound_chains(struct outline *outline)
{
    struct rows *rows = outline->rows;
    const row_id cursor = outline_row(outline);
    id_vec visible = {0}, lasts = {0};
    size_t chains = 0;
    bool shows_cursor = false;

    vec_push(&lasts, ROW_ROOT);
    for (bool more = outline_move_to_end(outline, -1); more; more = outline_move(outline, 1)) {
        const struct chain chain = outline_chain(outline, vec_last(&outline->cursor));
        lasts.count = outline->cursor.count;
        assert_int_equal(rows_parent(rows, chain.first), *vec_last(&lasts));
        assert_true(rows_weight(rows, chain.last, 0) * 10 >= rows_weight(rows, chain.first, 0) * 9);

        vec_push(&lasts, chain.last);
        vec_push(&visible, chain.first);
        chains += chain.length > 1;
        shows_cursor |= chain.first == cursor;
    }
    assert_true(shows_cursor);
    expect_rows(outline, &visible, -1);

    vec_free(&visible);
    vec_free(&lasts);
    return chains;
}

static void any_row_of_a_chain_can_be_reached(void **state)
{
    (void)state;
    size_t chains = 0;
    for (uint64_t round = 0, seed = 3; round < SEEDS; round++) {
        struct functions functions = {0};
        struct profile *profile = random_chains(&functions, &seed);
        struct outline *outline = open_outline(profile, VIEW_TREE, 0);
        outline_set_summary(outline, true);
        for (int step = 0; step < 20; step++) {
            fold_at_random(outline, &seed);
            chains += expect_sound_chains(outline);
        }
        outline_free(outline);

        bool matches[FUNCTIONS] = {false};
        matches[random_below(&seed, FUNCTIONS)] = true;
        expect_every_match(profile, VIEW_TREE, matches, round % 2 ? 1 : -1);
        profile_release(profile);
        functions_free(&functions);
    }
    assert_true(chains > SEEDS);
}

static void expect_rest_to_add_up(struct outline *outline, row_id parent)
{
    const struct branch *branch = outline_branch(outline, parent);
    struct cost rest = {0};
    for (size_t i = branch->listed; i < branch->rows.count; i++) {
        rest.self += rows_cost(outline->rows, branch->rows.at[i], 0).self;
        rest.total += rows_cost(outline->rows, branch->rows.at[i], 0).total;
    }

    const struct step step = {.branch = (uint32_t)(branch - outline->branches.at)};
    assert_int_equal(outline_rest_cost(outline, &step, 0).self, rest.self);
    assert_int_equal(outline_rest_cost(outline, &step, 0).total, rest.total);
}

static void expect_listed_as_if_new(struct outline *outline, row_id parent, unsigned percent)
{
    const struct threshold threshold =
        threshold_at(outline->rows->profile, 0, &outline->order, percent);
    id_vec children = {0};
    const size_t reaching =
        rows_list(outline->rows, parent, &outline->order, &threshold, &children);

    const struct branch *branch = outline_branch(outline, parent);
    assert_int_equal(branch->listed, reaching + 1 == children.count ? reaching + 1 : reaching);
    for (size_t i = 0; i < branch->listed; i++)
        assert_int_equal(branch->rows.at[i], children.at[i]);
    vec_free(&children);
}

static void a_new_cut_lists_a_branch_as_if_it_were_new(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 4; round < SEEDS; round++) {
        struct functions functions = {0};
        struct profile *profile = random_profile(&functions, &seed);
        struct outline *outline = open_outline(profile, VIEW_TREE, 3);
        outline_set_summary(outline, true);
        for (unsigned step = 0; step < 10; step++) {
            const row_id parent = random_below(&seed, 4) - 1;
            outline_go_to(outline, random_below(&seed, NODES));
            expect_rest_to_add_up(outline, parent);

            const unsigned cut = outline_cut(outline, parent) ? 0 : 1 + random_below(&seed, 20);
            outline_set_cut(outline, parent, cut);
            expect_listed_as_if_new(outline, parent, MAX(cut, 3));
            expect_rest_to_add_up(outline, parent);
        }
        outline_free(outline);
        profile_release(profile);
        functions_free(&functions);
    }
}

static void a_cancel_leaves_the_cursor_where_it_was(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct functions functions = {0};
    struct profile *profile = random_chains(&functions, &seed);
    struct outline *outline = open_outline(profile, VIEW_INVERTED, 0);
    outline_move_to_end(outline, 1);
    outline_open_all(outline);
    const row_id row = outline_row(outline);

    unsigned polls_left = 0;
    progress_watch(cancel_in_time, &polls_left);
    outline_move_to_end(outline, 1);
    progress_watch(NULL, NULL);
    assert_int_equal(outline_row(outline), row);

    outline_move_to_end(outline, 1);
    assert_int_not_equal(outline_row(outline), row);
    outline_free(outline);
    profile_release(profile);
    functions_free(&functions);
}

int outline_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_cursor_visits_what_is_open),
                                       cmocka_unit_test(any_row_of_a_chain_can_be_reached),
                                       cmocka_unit_test(a_new_cut_lists_a_branch_as_if_it_were_new),
                                       cmocka_unit_test(a_cancel_leaves_the_cursor_where_it_was),
                                       cmocka_unit_test(a_search_reaches_every_match_once)};
    return cmocka_run_group_tests_name("outline", tests, NULL, NULL);
}
