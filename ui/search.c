#include "ui/search.h"

#include "ui/browser.h"
#include "units/amount.h"

static void tell_outlines(struct browser *browser)
{
    for (size_t view = 0; view < OUTLINE_COUNT; view++)
        if (browser->outlines[view])
            outline_set_matches(browser->outlines[view], browser->search.matches);
}

static void forget_pattern(struct search *search)
{
    pattern_free(search->pattern);
    free(search->source);
    free(search->matches);
    search->pattern = NULL;
    search->source = NULL;
    search->matches = NULL;
}

void search_clear(struct browser *browser)
{
    forget_pattern(&browser->search);
    tell_outlines(browser);
}

void search_free(struct search *search)
{
    forget_pattern(search);
    free(search->used);
}

static bool select_matches(struct browser *browser, struct error *error)
{
    struct search *search = &browser->search;
    struct functions *functions = browser_functions(browser);
    free(search->matches);
    search->matches = NULL;
    if (!browser->analysis.shown)
        return true;
    if (!search->used || search->function_count != functions_count(functions)) {
        free(search->used);
        search->used = profile_functions_used(browser->analysis.shown);
        search->function_count = functions_count(functions);
    }
    search->matches = memory_copy(search->used, search->function_count, sizeof(bool));
    search->covered_generation = 0;
    tell_outlines(browser);
    return pattern_select(search->pattern, functions, search->matches, error);
}

static bool any_match(const struct search *search)
{
    return search->matches && memchr(search->matches, true, search->function_count);
}

bool search_set(struct browser *browser, const char *source, struct error *error, size_t *error_at)
{
    struct search *search = &browser->search;
    search_clear(browser);
    if (!*source)
        return true;
    search->source = text_copy(text_of(source));
    search->pattern = pattern_compile(source, error, error_at);
    if (search->pattern && select_matches(browser, error) &&
        (any_match(search) || pattern_check_regex(search->pattern, error, error_at)))
        return true;
    search_clear(browser);
    return false;
}

void search_follow_profile(struct browser *browser)
{
    struct error error = {0};
    free(browser->search.used);
    browser->search.used = NULL;
    if (browser->search.pattern && !select_matches(browser, &error)) {
        search_clear(browser);
        browser_complain(browser, &error);
    }
}

bool search_finds(const struct search *search, struct text text, struct text *found)
{
    struct error ignored = {0};
    struct text match;
    const bool finds = search->pattern &&
                       pattern_find(search->pattern, text, found ? found : &match, &ignored) > 0;
    error_clear(&ignored);
    return finds;
}

static void describe_coverage(struct browser *browser, struct buffer *out)
{
    const struct coverage *coverage = &browser->search.coverage;
    const bool counts_rows =
        coverage->nodes > coverage->functions &&
        (browser->tab->number == TAB_TREE || browser->tab->number == TAB_FLAME);
    const size_t count = counts_rows ? coverage->nodes : coverage->functions;
    const struct profile *whole =
        browser->share == SHARE_OF_ALL ? browser->analysis.whole : browser->analysis.shown;
    amount_add_grouped(out, count);
    buffer_add_string(out, count == 1 ? " match" : " matches");
    if (counts_rows) {
        buffer_add_string(out, " in ");
        amount_add_grouped(out, coverage->functions);
        buffer_add_string(out, coverage->functions == 1 ? " function" : " functions");
    }
    buffer_add_string(out, browser->analysis.shown->graph ||
                                   browser_metric(browser)->accuracy != ACCURACY_EXACT
                               ? ", ~"
                               : ", ");
    amount_add_share(out, coverage->cost, profile_magnitude(whole, browser->metric));
    buffer_printf(out, "%% of %s", browser_metric(browser)->name);
}

void search_describe(struct browser *browser, struct buffer *out)
{
    struct search *search = &browser->search;
    const struct tab *tab = browser->tab;
    if (tab->widget->describe_matches && tab->widget->describe_matches(browser, tab->state, out))
        return;

    if (search->matches && search->covered_generation != browser->generation)
        search->coverage = coverage_of(browser->analysis.shown, search->matches,
                                       search->function_count, browser->metric);
    search->covered_generation = browser->generation;
    if (search->matches && search->coverage.functions)
        describe_coverage(browser, out);
    else
        buffer_add_string(out, "no match");
}
