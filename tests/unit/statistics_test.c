#include "base/memory.h"
#include "base/statistics.h"
#include "tests/unit/suites.h"

#include <math.h>

static void expect_close(double value, double expected)
{
    if (fabs(value - expected) > 1e-6 * expected)
        fail_msg("%.9g is not %.9g", value, expected);
}

/* The values are SciPy's: stats.t.isf(alpha / 2, degrees). */
static void critical_values_match_the_reference(void **state)
{
    (void)state;
    static const struct {
        double degrees, alpha, value;
    } cases[] = {
        {1, 0.05, 12.7062047},    {2, 0.05, 4.30265273},      {4, 0.05, 2.77644511},
        {8, 0.05, 2.30600414},    {7.3, 0.05, 2.34506674},    {4.5, 5e-05, 15.104646},
        {8, 5e-08, 19.4852135},   {1, 1e-10, 6.36619772e+09}, {30, 0.5, 0.682755692},
        {1998, 0.05, 1.96115201}, {1e5, 1e-09, 6.10999561},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_close(student_critical_value(cases[i].degrees, cases[i].alpha), cases[i].value);
}

static void variance_keeps_its_digits(void **state)
{
    (void)state;
    expect_close(sample_variance((const double[]){1e15 + 1, 1e15 + 2, 1e15 + 3}, 3), 1);
    assert_true(sample_variance((const double[]){0.1, 0.1, 0.1}, 3) == 0);
}

static void a_margin_has_the_degrees_of_its_terms(void **state)
{
    (void)state;
    const struct variance_term five_runs = {2, 4}, steady = {0, 4}, known = {4, INFINITY};
    expect_close(welch_margin(five_runs, five_runs, 0.05), 2.30600414 * 2);
    expect_close(welch_margin(five_runs, steady, 0.05), 2.77644511 * sqrt(2));
    expect_close(welch_margin(steady, known, 1e-9), 6.10999561 * 2);
    assert_true(welch_margin(steady, steady, 0.05) == 0);
}

int statistics_suite(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(critical_values_match_the_reference),
                                       cmocka_unit_test(variance_keeps_its_digits),
                                       cmocka_unit_test(a_margin_has_the_degrees_of_its_terms)};
    return cmocka_run_group_tests_name("statistics", tests, NULL, NULL);
}
