/* Sorting and writing a table, with the types of column that no file's own table has. */
#include "query/tables/table.h"
#include "report/report.h"
#include "tests/unit/suites.h"
#include "units/amount.h"

enum { NAME, START, STATE, COST, BAR, COLUMN_COUNT };

static void make_table(struct table *table)
{
    static const struct {
        const char *name, *state;
        int64_t start, cost;
    } rows[] = {{"parse", "grün", 30, 5}, {"=cmd\n", "blocked", 10, -7}, {"load", "", 20, 5}};
    const struct table_column columns[COLUMN_COUNT] = {
        [NAME] = {"name", "Span", .type = COLUMN_NAME},
        [START] = {"start", "Start", .metric = &plain_nanoseconds, .ascending = true},
        [STATE] = {"state", "State", .type = COLUMN_TEXT},
        [COST] = {"cost", "Cost of the span", .metric = &plain_count, .whole = 100},
        [BAR] = {NULL, "", .type = COLUMN_BAR, .whole = 100},
    };

    table_start(table, NULL);
    table_set_columns(table, columns, COLUMN_COUNT);
    for (uint32_t i = 0; i < LENGTH(rows); i++) {
        int64_t *cells = table_add_row(table, i, NO_ID);
        cells[NAME] = table_text_cell(table, text_of(rows[i].name));
        cells[STATE] = table_text_cell(table, text_of(rows[i].state));
        cells[START] = rows[i].start;
        cells[COST] = cells[BAR] = rows[i].cost;
    }
    table->min_column = COST;
    table_state_text(table, "clock", TEXT("\"wall\""));
    table_state_amount(table, "elapsed", &plain_nanoseconds, 40);
}

static void expect_order(struct table *table, const char *key, bool reversed, const char *rows)
{
    table->sorted_by = table_find_column(table, key);
    table->reversed = reversed;
    table_sort(table);
    assert_int_equal(table->order.count, strlen(rows));
    for (size_t i = 0; rows[i]; i++)
        assert_int_equal(table->order.at[i], rows[i] - '0');
}

static void each_column_sorts_its_own_way(void **unused)
{
    (void)unused;
    struct table table;
    make_table(&table);
    expect_order(&table, "start", false, "120");
    expect_order(&table, "name", false, "120");
    expect_order(&table, "state", false, "210");
    expect_order(&table, "cost", false, "021");
    expect_order(&table, "cost", true, "120");
    expect_order(&table, "no such key", true, "012");

    table_drop_small_rows(&table, 6);
    assert_int_equal(table.order.count, 1);
    assert_int_equal(table.order.at[0], 1);
    table_free(&table);
}

static void expect_report(enum report_format format, const char *expected)
{
    struct table table;
    make_table(&table);
    table_sort(&table);

    struct output output = {.descriptor = -1};
    const struct document document = {.format = "test", .title = "A test"};
    const struct report report = {.output = &output,
                                  .format = format,
                                  .title = "file",
                                  .document = &document,
                                  .escape = escape_plain,
                                  .limit = 2};
    report_table(&report, &table);
    assert_string_equal(buffer_string(&output.buffer), expected);
    vec_free(&output.buffer);
    table_free(&table);
}

static void every_format_writes_the_same_table(void **unused)
{
    (void)unused;
    expect_report(REPORT_TEXT, "file   A test\n\n"
                               "      Start  State   Cost of the span  Span\n"
                               "      30 ns  grün                   5  parse\n"
                               "      10 ns  blocked               -7  =cmd\\n\n");
    expect_report(REPORT_TSV, "name\tstart\tstate\tcost\n"
                              "parse\t30\tgrün\t5\n"
                              "'=cmd\\n\t10\tblocked\t-7\n");
    expect_report(
        REPORT_JSON,
        "{\"format\": \"test\", \"clock\": \"\\\"wall\\\"\", \"elapsed\": 40,\n\"rows\": [\n"
        "{\"name\": \"parse\", \"start\": 30, \"state\": \"grün\", \"cost\": 5},\n"
        "{\"name\": \"=cmd\\n\", \"start\": 10, \"state\": \"blocked\", \"cost\": -7}]}\n");
}

int table_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_column_sorts_its_own_way),
                                       cmocka_unit_test(every_format_writes_the_same_table)};
    return cmocka_run_group_tests_name("table", tests, NULL, NULL);
}
