#include "query/filter/filter.h"

#include "query/filter/groups.h"
#include "query/filter/pattern.h"
#include "query/filter/tree_filters.h"
#include "query/graph/filters.h"
#include "query/rows/row_path.h"

bool filter_equal(const struct filter *a, const struct filter *b)
{
    return a->kind == b->kind && a->exact == b->exact && strcmp(a->argument, b->argument) == 0;
}

static const struct {
    const char *name, *label;
} words[] = {
    [FILTER_SUBTREE] = {"subtree", "zoom: "},
    [FILTER_FOCUS] = {"focus", "focus: "},
    [FILTER_KEEP] = {"keep", "kept: "},
    [FILTER_DROP] = {"drop", "dropped: "},
    [FILTER_HIDE] = {"hide", "hidden: "},
    [FILTER_HIDE_MODULE] = {"hide-module", "hidden module: "},
    [FILTER_FOLD_RECURSION] = {"fold-recursion", "recursion folded"},
    [FILTER_GROUP] = {"group", "grouped by "},
    [FILTER_THREAD] = {"thread", "threads: "},
};

const char *filter_name(enum filter_kind kind)
{
    return words[kind].name;
}

const char *filter_label(enum filter_kind kind)
{
    return words[kind].label;
}

static bool takes_pattern(const struct filter *filter)
{
    return !filter->exact && (filter->kind == FILTER_THREAD ||
                              (filter->kind >= FILTER_FOCUS && filter->kind <= FILTER_HIDE));
}

bool filter_check(const struct filter *filter, struct error *error)
{
    if (filter->kind == FILTER_GROUP && grouping_named(filter->argument) == GROUPING_COUNT)
        return fail(error, "--group takes module, file or callee, not '%s'", filter->argument);
    if (!takes_pattern(filter))
        return true;
    struct error cause = {0};
    size_t offset;
    pattern_free(pattern_compile(filter->argument, &cause, &offset));
    if (!cause.message)
        return true;
    fail(error, "--%s '%s': %s, at offset %zu", filter_name(filter->kind), filter->argument,
         cause.message, offset);
    error_clear(&cause);
    return false;
}

static bool any_set(const bool *flags, size_t count)
{
    return memchr(flags, true, count) != NULL;
}

/* A flag for each function that the argument selects, or NULL on failure. */
static bool *select_functions(const struct profile *profile, const struct filter *filter,
                              struct error *error)
{
    struct functions *functions = profile->functions;
    const struct text argument = text_of(filter->argument);
    bool *flags = profile_functions_used(profile);
    if (!takes_pattern(filter)) {
        for (function_id id = 0; id < functions_count(functions); id++)
            flags[id] = flags[id] && (filter->kind == FILTER_HIDE_MODULE
                                          ? text_equal(function_at(functions, id)->module, argument)
                                          : function_is_called(functions, id, argument));
        return flags;
    }
    struct pattern *pattern = pattern_compile(filter->argument, error, NULL);
    if (!pattern || !pattern_select(pattern, functions, flags, error)) {
        free(flags);
        flags = NULL;
    }
    pattern_free(pattern);
    return flags;
}

static struct profile *apply_to_matches(struct profile *profile, const struct filter *filter,
                                        struct filtering *filtering, struct error *error)
{
    bool *matches = select_functions(profile, filter, error);
    if (!matches)
        return NULL;
    const enum filter_kind kind = filter->kind == FILTER_HIDE_MODULE ? FILTER_HIDE : filter->kind;
    struct profile *result;
    filtering->matched = any_set(matches, functions_count(profile->functions));
    if (!filtering->matched && (kind == FILTER_DROP || kind == FILTER_HIDE))
        result = profile_retain(profile);
    else if (!profile->graph)
        result = tree_filter_matches(profile, kind, matches, error);
    else if (kind == FILTER_HIDE)
        result = graph_hide(profile, matches, &filtering->note, error);
    else
        result = graph_filter_paths(profile, kind, matches, error);
    free(matches);
    return result;
}

static struct profile *apply_subtree(struct profile *profile, const char *path,
                                     struct filtering *filtering, struct error *error)
{
    struct rows *rows = rows_open(profile, VIEW_TREE);
    id_vec found = {0};
    row_path_find(rows, text_of(path), filtering->by_name, &found);
    filtering->matched = found.count > 0;
    struct profile *result = profile->graph ? graph_subtrees(rows, &found, error)
                                            : tree_subtrees(profile, &found, error);
    vec_free(&found);
    rows_close(rows);
    return result;
}

static struct profile *apply_group(struct profile *profile, enum grouping grouping,
                                   struct filtering *filtering, struct error *error)
{
    function_id *group_of = groups_assign(profile, grouping, &filtering->matched);
    struct profile *result = profile->graph ? graph_group(profile, group_of, error)
                                            : tree_group(profile, group_of, grouping, error);
    free(group_of);
    return result;
}

static struct profile *apply_threads(struct profile *profile, const char *source,
                                     struct filtering *filtering, struct error *error)
{
    const struct interner *names = &profile->threads.names;
    if (names->texts.count == 0) {
        fail(error, "this profile does not record threads");
        return NULL;
    }
    struct pattern *pattern = pattern_compile(source, error, NULL);
    bool *chosen = memory_zeroed(names->texts.count, sizeof *chosen);
    struct text found;
    for (size_t i = 0; i < names->texts.count && !error->message; i++)
        chosen[i] = pattern_find(pattern, names->texts.at[i], &found, error) > 0;
    filtering->matched = any_set(chosen, names->texts.count);
    struct profile *result = error->message ? NULL : tree_choose_threads(profile, chosen, error);
    pattern_free(pattern);
    free(chosen);
    return result;
}

struct profile *filter_apply(struct profile *profile, const struct filter *filter,
                             struct filtering *filtering, struct error *error)
{
    filtering->matched = true;
    filtering->note = NULL;
    switch (filter->kind) {
    case FILTER_SUBTREE:
        return apply_subtree(profile, filter->argument, filtering, error);
    case FILTER_FOLD_RECURSION:
        /* A graph has each function once already. */
        return profile->graph ? profile_retain(profile) : tree_fold_recursion(profile, error);
    case FILTER_GROUP:
        return apply_group(profile, grouping_named(filter->argument), filtering, error);
    case FILTER_THREAD:
        return apply_threads(profile, filter->argument, filtering, error);
    default:
        return apply_to_matches(profile, filter, filtering, error);
    }
}
