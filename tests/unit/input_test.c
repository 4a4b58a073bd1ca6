/* The input window and the JSON cursor, fed a few bytes at a time as a slow pipe would. */
#include "formats/input/decode.h"
#include "formats/json/json.h"
#include "tests/unit/suites.h"

struct trickle {
    struct feed feed;
    struct text rest;
    size_t step;
};

static size_t read_trickle(struct feed *feed, char *to, size_t room)
{
    struct trickle *trickle = (struct trickle *)feed;
    const size_t count = MIN(MIN(trickle->step, room), trickle->rest.length);
    memcpy(to, trickle->rest.at, count);
    trickle->rest = text_after(trickle->rest, count);
    return count;
}

static void close_trickle(struct feed *feed)
{
    free(feed);
}

static struct input *open_trickle(struct text bytes, size_t step, struct input_status *status)
{
    const struct trickle trickle = {{read_trickle, close_trickle}, bytes, step};
    return decode_input(input_from(memory_copy(&trickle, 1, sizeof trickle), status));
}

static void expect_lines(struct text bytes)
{
    static const char *const expected[] = {"\xc3\xa9", "", "b"};
    for (size_t step = 1; step < 6; step++) {
        struct input_status status = {0};
        struct input *input = open_trickle(bytes, step, &status);
        struct text line;
        for (size_t i = 0; i < LENGTH(expected); i++)
            assert_true(input_line(input, &line) && text_is(line, expected[i]));
        assert_true(input->line_unfinished && input->line == 3);
        assert_false(input_line(input, &line) || status.cut_off || status.failure.message);
        input_close(input);
    }
}

static void lines_survive_any_split(void **state)
{
    (void)state;
    expect_lines(TEXT("\xc3\xa9\r\n\nb"));
    expect_lines(TEXT("\xef\xbb\xbf\xc3\xa9\n\r\nb"));
    expect_lines(TEXT("\xff\xfe\xe9\0\r\0\n\0\n\0b\0"));
    expect_lines(TEXT("\xfe\xff\0\xe9\0\n\0\n\0b"));
}

/* Two members. The first has every optional part of a header, and a checksum of that. */
static void gzip_survives_any_split(void **state)
{
    (void)state;
    expect_lines(TEXT("\x1f\x8b\x08\x1e\x00\x00\x00\x00\x00\x03\x04\x00\x61\x62\x00\x00\x6e\x61"
                      "\x6d\x65\x00\x6e\x6f\x74\x65\x00\x7b\x3c\x3b\xbc\x92\x97\x0b\x00\x48\x6f"
                      "\x6e\xc6\x04\x00\x00\x00\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xe3\x4a"
                      "\x02\x00\x01\xfa\x8a\x18\x02\x00\x00\x00"));
}

static void json_survives_any_split(void **state)
{
    (void)state;
    const struct text bytes = TEXT(
        "{ \"skip\" : [{\"a\": \"]\\\"\"}, true], \"k\\u00e9y\"\n: [9007199254740993, \"x\\ny\"]}");
    for (size_t step = 1; step < 9; step++) {
        struct input_status status = {0};
        struct input *input = open_trickle(bytes, step, &status);
        struct json json;
        struct text text;
        int64_t number;
        json_start(&json, input);
        assert_true(json_open(&json, '{') && json_next_key(&json, &text) && text_is(text, "skip"));
        assert_true(json_skip(&json) && json_next_key(&json, &text) && text_is(text, "k\xc3\xa9y"));
        assert_true(json_open(&json, '[') && json_next_item(&json) &&
                    json_integer(&json, &number) && number == 9007199254740993);
        assert_true(json_next_item(&json) && json_string(&json, &text) && text_is(text, "x\ny"));
        assert_false(json_next_item(&json) || json_next_key(&json, &text) || json.failed);
        json_stop(&json);
        input_close(input);
    }
}

int input_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lines_survive_any_split),
                                       cmocka_unit_test(gzip_survives_any_split),
                                       cmocka_unit_test(json_survives_any_split)};
    return cmocka_run_group_tests_name("input", tests, NULL, NULL);
}
