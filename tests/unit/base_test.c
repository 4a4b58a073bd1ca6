#include "base/arithmetic.h"
#include "base/escape.h"
#include "base/interner.h"
#include "base/progress.h"
#include "base/sort.h"
#include "formats/scan/scan.h"
#include "formats/scan/word_digits.h"
#include "tests/unit/suites.h"

static void expect_escaped(escaper *escape, struct text text, const char *expected)
{
    struct buffer out = {0};
    escape(&out, text);
    assert_string_equal(buffer_string(&out), expected);
    vec_free(&out);
}

static void escapes_keep_names_text(void **state)
{
    (void)state;
    expect_escaped(escape_plain, TEXT("a\033[2J\n\xc2\x9b\xff\xc3\xa9"),
                   "a\\x1b[2J\\n\\u009b\\xff\xc3\xa9");
    expect_escaped(escape_plain, TEXT("\xc0\xaf\xed\xa0\x80\xe2\x82"),
                   "\\xc0\\xaf\\xed\\xa0\\x80\\xe2\\x82");
    expect_escaped(escape_ascii, TEXT("\xc3\xa9\xf0\x9f\x94\xa5"), "\\u00e9\\U0001f525");
    expect_escaped(escape_json, TEXT("\"\\\t\0\x7f\xff\0"),
                   "\"\\\"\\\\\\t\\u0000\\u007f\\ufffd\\u0000\"");
    expect_escaped(escape_json, (struct text){0}, "\"\"");
    expect_escaped(escape_tsv, TEXT(" =1\t2"), "' =1\\t2");
    expect_escaped(escape_xml, TEXT("<a&'>"), "&#60;a&#38;&#39;&#62;");
    expect_escaped(escape_shell, TEXT("it's $x"), "'it'\\''s $x'");
    expect_escaped(escape_shell, TEXT("a/b.prof"), "a/b.prof");
}

static void expect_fixed(int64_t value, unsigned decimals, const char *expected)
{
    struct buffer out = {0};
    buffer_add_fixed(&out, value, decimals);
    assert_string_equal(buffer_string(&out), expected);
    vec_free(&out);
}

static void numbers_are_written_exactly(void **state)
{
    (void)state;
    expect_fixed(0, 3, "0");
    expect_fixed(-5, 3, "-0.005");
    expect_fixed(334618000, 6, "334.618");
    expect_fixed(INT64_MAX, 0, "9223372036854775807");
    for (unsigned exponent = 1; exponent < 19; exponent++) {
        for (int64_t value = (int64_t)power_of_ten(exponent) - 1, i = 0; i < 2; value++, i++) {
            char *expected = string_printf("%lld", (long long)value);
            expect_fixed(value, 0, expected);
            free(expected);
        }
    }
}

static void numbers_that_overflow_are_not_read(void **state)
{
    (void)state;
    int64_t value;
    uint64_t large;
    struct text text = TEXT("18446744073709551615");
    assert_true(text_take_unsigned(&text, &large) && large == UINT64_MAX);
    text = TEXT("18446744073709551616");
    assert_false(text_take_unsigned(&text, &large));
    assert_false(text_to_integer(TEXT("9223372036854775808"), &value));
    assert_true(text_to_integer(TEXT("-9223372036854775807"), &value) && value == -INT64_MAX);
    assert_false(round_to_integer(1e19, &value));
}

static void sorting_is_ordered_and_stable(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t count = 1; count < 3000; count = count * 3 + 1) {
        struct keyed *items = memory_alloc(count, sizeof *items);
        for (uint32_t i = 0; i < count; i++)
            items[i] =
                (struct keyed){(uint64_t)random_below(&seed, 20) << random_below(&seed, 60), i};
        sort_keyed(items, count);
        for (uint32_t i = 1; i < count; i++)
            assert_true(items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].id < items[i].id));
        free(items);
    }
}

static void many_names_are_sorted_in_pieces(void **state)
{
    (void)state;
    enum { COUNT = 100000 };
    static const char letters[] = "thequickbrownfxjmpsvlazydg";
    struct named *items = memory_alloc(COUNT, sizeof *items);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < COUNT; i++)
        items[i] = (struct named){{&letters[random_below(&seed, 26)], 1}, TEXT(""), i};

    unsigned polls_left = 4;
    progress_watch(cancel_in_time, &polls_left);
    assert_false(sort_named(items, COUNT));
    progress_watch(NULL, NULL);

    assert_true(sort_named(items, COUNT));
    for (uint32_t i = 1; i < COUNT; i++) {
        const int order = text_compare(items[i - 1].first, items[i].first);
        assert_true(order < 0 || (order == 0 && items[i - 1].id < items[i].id));
    }
    free(items);
}

static void tables_remember_through_growth(void **state)
{
    (void)state;
    struct interner interner = {0};
    struct map map = {0};
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < 5000; i++) {
            char *name = string_printf("name%u", i);
            assert_int_equal(interner_add(&interner, text_of(name)), i);
            assert_int_equal(map_intern(&map, map_pair(i, 7), i + round), i);
            free(name);
        }
    }
    assert_int_equal(interner_find(&interner, TEXT("name5000")), NO_ID);
    assert_int_equal(map_get(&map, map_pair(7, 8)), NO_ID);
    interner_free(&interner);
    map_free(&map);
}

static void a_word_of_digits_reads_as_digit_by_digit(void **state)
{
    (void)state;
    static const char letters[] = "0123456789012345678901234567890123456789abcdef  /:`gA\xb0";
    uint32_t random = 1;
    for (int round = 0; round < 100000; round++) {
        char word[WORD_BYTES];
        for (size_t i = 0; i < WORD_BYTES; i++) {
            random = random * 1664525 + 1013904223;
            word[i] = letters[(random >> 16) % (sizeof letters - 1)];
        }
        const unsigned width = (unsigned)round % WORD_BYTES + 1;
        uint64_t expected = 0;
        uint32_t found = 0;

        struct text rest = text_trim_left((struct text){word + WORD_BYTES - width, width});
        const bool is_decimal = text_take_unsigned(&rest, &expected) && rest.length == 0;
        assert_int_equal(read_padded_count(word + WORD_BYTES, width, &found), is_decimal);
        assert_true(!is_decimal || found == expected);

        rest = (struct text){word, width};
        const bool is_hexadecimal =
            !text_find(rest, "A") && take_hexadecimal(&rest, &expected) && rest.length == 0;
        assert_int_equal(read_short_hexadecimal(word, width, &found), is_hexadecimal);
        assert_true(!is_hexadecimal || found == expected);
    }
}

int base_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(escapes_keep_names_text),
                                       cmocka_unit_test(numbers_are_written_exactly),
                                       cmocka_unit_test(numbers_that_overflow_are_not_read),
                                       cmocka_unit_test(a_word_of_digits_reads_as_digit_by_digit),
                                       cmocka_unit_test(sorting_is_ordered_and_stable),
                                       cmocka_unit_test(many_names_are_sorted_in_pieces),
                                       cmocka_unit_test(tables_remember_through_growth)};
    return cmocka_run_group_tests_name("base", tests, NULL, NULL);
}
