#include "ui/widgets/search.h"

#include "base/progress.h"
#include "model/origins.h"

void search_clear(struct search *search)
{
    pattern_free(search->pattern);
    free(search->typed);
    free(search->matches);
    search->pattern = NULL;
    search->typed = NULL;
    search->matches = NULL;
}

void search_free(struct search *search)
{
    search_clear(search);
    free(search->used);
}

static bool has_any_match(const struct search *search)
{
    return search->matches && memchr(search->matches, true, search->function_count);
}

/* The screen puts GHC's names in words, such as "instance Eq Sku", and those can be searched for.
 */
static void select_by_readings(struct search *search, struct functions *functions)
{
    struct origins origins = {.functions = functions};
    for (function_id id = 0; id < search->function_count && progress_step(id, 0); id++) {
        if (!search->used[id] || !function_is_haskell(functions, id))
            continue;
        const struct text reading = origins_readable_label(&origins, id);
        if (reading.at != function_label(functions, id).at)
            search->matches[id] = search_finds(search, reading, NULL);
    }
    origins_free(&origins);
}

static bool select_matches(struct search *search, const struct profile *shown, struct error *error)
{
    free(search->matches);
    search->matches = NULL;
    search->covered_metric = NO_ID;
    if (!shown)
        return true;

    /* The table of functions also holds those of other loads, and those that filters removed. */
    if (!search->used || search->function_count != functions_count(shown->functions)) {
        free(search->used);
        search->used = profile_functions_used(shown);
        search->function_count = functions_count(shown->functions);
    }

    search->matches = memory_copy(search->used, search->function_count, sizeof(bool));
    if (!pattern_select(search->pattern, shown->functions, search->matches, error)) {
        search_clear(search);
        return false;
    }
    if (!has_any_match(search))
        select_by_readings(search, shown->functions);
    return true;
}

bool search_set(struct search *search, const struct profile *shown, const char *typed,
                struct error *error, size_t *error_at)
{
    search_clear(search);
    if (!*typed)
        return true;

    search->pattern = pattern_compile(typed, error, error_at);
    if (!search->pattern)
        return false;
    search->typed = text_copy(text_of(typed));
    if (!select_matches(search, shown, error))
        return false;

    /* What is no regex may still be found as plain text. Only if it is not is that a fault. */
    if (has_any_match(search) || pattern_check_regex(search->pattern, error, error_at))
        return true;
    search_clear(search);
    return false;
}

bool search_follow_profile(struct search *search, const struct profile *shown, struct error *error)
{
    free(search->used);
    search->used = NULL;
    return !search->pattern || select_matches(search, shown, error);
}

bool search_finds(const struct search *search, struct text text, struct text *found)
{
    if (!search->pattern)
        return false;

    struct error ignored = {0};
    struct text match;
    const bool finds = pattern_find(search->pattern, text, found ? found : &match, &ignored) > 0;
    error_clear(&ignored);
    return finds;
}

struct coverage search_coverage(struct search *search, const struct profile *shown,
                                metric_id metric)
{
    if (!search->matches)
        return (struct coverage){0};

    if (search->covered_metric != metric)
        search->coverage = coverage_of(shown, search->matches, search->function_count, metric);
    search->covered_metric = progress_cancelled() ? NO_ID : metric;
    return search->coverage;
}
