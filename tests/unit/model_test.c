#include "model/builder.h"
#include "model/check.h"
#include "model/graph_builder.h"
#include "tests/unit/suites.h"
#include "units/amount.h"

static void expect_span(const char *location, const char *file, uint32_t first, uint32_t last)
{
    const struct span span = span_of(text_of(location));
    assert_true(text_is(span.file, file));
    assert_int_equal(span.first_line, first);
    assert_int_equal(span.last_line, last);
}

static void locations_are_read_from_the_right(void **state)
{
    (void)state;
    expect_span("src/A.hs:12:1-66", "src/A.hs", 12, 12);
    expect_span("C:\\my dir\\A.hs:(8,3)-(9,62)", "C:\\my dir\\A.hs", 8, 9);
    expect_span("a.js:9:1", "a.js", 9, 9);
    expect_span("node:fs:7", "node:fs", 7, 7);
    expect_span("main.c", "main.c", 0, 0);
    expect_span("<no location info>", "", 0, 0);
}

static void expect_amount(const struct metric *metric, int64_t value, const char *expected)
{
    struct buffer out = {0};
    amount_add(&out, metric, value);
    assert_string_equal(buffer_string(&out), expected);
    vec_free(&out);
}

static void amounts_show_no_made_up_digits(void **state)
{
    (void)state;
    const struct metric ticks = {.unit = "ticks", .nanoseconds = 1000000};
    const struct metric fractions = {.unit = "count", .decimals = 3};
    expect_amount(&ticks, 3, "3 ms");
    expect_amount(&ticks, 12400, "12.4 s");
    expect_amount(&ticks, 3600000, "3600 s");
    expect_amount(&plain_bytes, 999, "999 B");
    expect_amount(&plain_bytes, 999600, "1.00 MB");
    expect_amount(&plain_bytes, -INT64_MAX, "-9.22 EB");
    expect_amount(&plain_count, 76849, "76.8k");
    expect_amount(&fractions, 250, "0.250");
}

static void symbols_are_demangled_on_demand(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"_Z5parsePKc", "parse(char const*)"},
        {"_Z3foov@plt", "foo()@plt"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_Zork", "_Zork"}};
    struct functions functions = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_true(text_is(
            function_name(&functions, functions_add_named(&functions, text_of(cases[i][0]))),
            cases[i][1]));
    functions_free(&functions);
}

static struct profile *build_chain(struct functions *functions, size_t depth, int64_t cost,
                                   struct error *error)
{
    struct builder builder;
    builder_start(&builder, functions, NULL);
    const metric_id metric = builder_add_metric(&builder, &plain_count);
    node_id node = TREE_ROOT;
    while (depth--) {
        node = builder_append(&builder, node, functions_add_named(functions, TEXT("f")));
        builder_add(&builder, node, metric, cost);
    }
    return builder_finish(&builder, error);
}

static void limits_hold_exactly(void **state)
{
    (void)state;
    struct functions functions = {0};
    struct error error = {0};
    struct profile *deepest = build_chain(&functions, DEPTH_LIMIT, 1, &error);
    assert_int_equal(profile_total(deepest, 0), DEPTH_LIMIT);
    profile_release(deepest);
    assert_null(build_chain(&functions, DEPTH_LIMIT + 1, 1, &error));
    assert_non_null(strstr(error.message, "1,000,000 frames"));
    error_clear(&error);
    /* Four times this wraps round to nothing. */
    assert_null(build_chain(&functions, 4, INT64_C(1) << 62, &error));
    assert_non_null(strstr(error.message, "overflow"));
    error_clear(&error);
    functions_free(&functions);
}

static void stacks_keep_frames_of_any_number(void **state)
{
    (void)state;
    const frame_id frames[][2] = {{1, 2}, {1, 0x10002}, {3, 4}, {1, 2}};
    struct stacks stacks = {0};
    stack_id ids[LENGTH(frames)];
    for (size_t i = 0; i < LENGTH(frames); i++)
        ids[i] = stacks_add(&stacks, 7, frames[i], 2);

    for (size_t i = 0; i < LENGTH(frames); i++) {
        assert_int_equal(stack_node(&stacks, ids[i]), 7);
        assert_int_equal(stack_depth(&stacks, ids[i]), 2);
        assert_int_equal(stack_frame(&stacks, ids[i], 0), frames[i][0]);
        assert_int_equal(stack_frame(&stacks, ids[i], 1), frames[i][1]);
    }
    assert_int_equal(ids[3], ids[0]);
    assert_int_not_equal(stacks_add(&stacks, 8, frames[0], 2), ids[0]);
    stacks_free(&stacks);
}

static void expect_fault(struct builder *builder, const char *fault)
{
    struct error error = {0};
    struct profile *profile = builder_finish(builder, &error);
    assert_non_null(profile);
    assert_int_equal(profile_check(profile, &error), fault == NULL);
    if (fault)
        assert_non_null(strstr(error.message, fault));
    profile_release(profile);
    error_clear(&error);
}

static void the_check_finds_what_a_reader_got_wrong(void **state)
{
    (void)state;
    struct functions functions = {0};
    const function_id function = functions_add_named(&functions, TEXT("f"));
    const struct metrics metrics = {.at = {{.name = "time", .unit = "ticks"}}, .count = 1};
    const int64_t one = 1;
    struct builder builder;

    builder_start(&builder, &functions, &metrics);
    stack_id stack = stack_of_node(builder_child(&builder, TREE_ROOT, function));
    builder_add_sample(&builder, (struct sample){NO_TIME, stack, NO_LABELS}, &one);
    expect_fault(&builder, NULL);

    builder_start(&builder, &functions, &metrics);
    builder_child(&builder, TREE_ROOT, function + 1);
    expect_fault(&builder, "no function");

    builder_start(&builder, &functions, &metrics);
    builder_add_sample(&builder, (struct sample){NO_TIME, stack_of_node(TREE_ROOT), 0}, &one);
    builder_add(&builder, TREE_ROOT, 0, 1);
    expect_fault(&builder, "do not add up");

    builder_start(&builder, &functions, &metrics);
    const frame_id frame = stacks_add_frame(builder_stacks(&builder), &(struct frame){.line = 1});
    stack = stacks_add(builder_stacks(&builder), builder_child(&builder, TREE_ROOT, function),
                       (const frame_id[]){frame, frame}, 2);
    builder_add_sample(&builder, (struct sample){NO_TIME, stack, NO_LABELS}, &one);
    expect_fault(&builder, "one line for each");
    functions_free(&functions);
}

/* Callers come in runs of any length, come back, repeat their callees and call themselves. */
static void an_arc_keeps_its_id_in_any_order(void **state)
{
    enum { VERTICES = 12, ARCS = 200, ROUNDS = 300 };
    (void)state;
    const struct metrics metrics = {.at = {plain_bytes}, .count = 1};
    for (uint64_t round = 0, seed = 7; round < ROUNDS; round++) {
        struct graph_builder builder;
        graph_builder_start(&builder, NULL, &metrics, GRAPH_MEASURED);
        for (function_id function = 0; function < VERTICES; function++)
            graph_builder_vertex(&builder, function);

        arc_id expected[VERTICES][VERTICES], count = 0;
        memset(expected, 0xff, sizeof expected);
        const uint32_t usual_run = 1 + random_below(&seed, 2 * VERTICES);
        vertex_id caller = 0;
        for (unsigned step = 0; step < ARCS; step++) {
            if (random_below(&seed, usual_run) == 0)
                caller = random_below(&seed, VERTICES);
            const vertex_id callee = random_below(&seed, VERTICES);
            if (expected[caller][callee] == NO_ID)
                expected[caller][callee] = count++;
            assert_int_equal(graph_builder_arc(&builder, caller, callee), expected[caller][callee]);
        }
        graph_builder_discard(&builder);
    }
}

int model_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(locations_are_read_from_the_right),
                                       cmocka_unit_test(amounts_show_no_made_up_digits),
                                       cmocka_unit_test(symbols_are_demangled_on_demand),
                                       cmocka_unit_test(stacks_keep_frames_of_any_number),
                                       cmocka_unit_test(the_check_finds_what_a_reader_got_wrong),
                                       cmocka_unit_test(an_arc_keeps_its_id_in_any_order),
                                       cmocka_unit_test(limits_hold_exactly)};
    return cmocka_run_group_tests_name("model", tests, NULL, NULL);
}
