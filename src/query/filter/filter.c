#include "query/filter/filter.h"

#include "model/lineage.h"
#include "query/filter/groups.h"
#include "query/filter/name_list.h"
#include "query/filter/pattern.h"
#include "query/filter/selector.h"
#include "query/filter/tree_filters.h"
#include "query/graph/filters.h"
#include "query/rows/row_path.h"
#include "query/samples/time_text.h"

#include <assert.h>

bool filters_equal(const filter_vec *a, const filter_vec *b)
{
    bool are_equal = a->count == b->count;
    for (size_t i = 0; are_equal && i < a->count; i++)
        are_equal = filter_equal(&a->at[i], &b->at[i]);
    return are_equal;
}

filter_vec filters_by_time(const filter_vec *filters, bool wanted)
{
    filter_vec chosen = {0};
    for (size_t i = 0; i < filters->count; i++)
        if (filter_chooses_time(filters->at[i].kind) == wanted)
            vec_push(&chosen, filters->at[i]);
    return chosen;
}

bool filters_choose_only_time(const filter_vec *filters)
{
    for (size_t i = 0; i < filters->count; i++)
        if (filters->at[i].kind != FILTER_TIME && filters->at[i].kind != FILTER_DURING)
            return false;
    return true;
}

bool filters_have(const filter_vec *filters, enum filter_kind kind)
{
    for (size_t i = 0; i < filters->count; i++)
        if (filters->at[i].kind == kind)
            return true;
    return false;
}

/* These select the functions that have a flag, and then drop or hide them. */
static const struct flag_filter {
    enum filter_kind kind, acts_as;
    unsigned flag;
} flag_filters[] = {
    {FILTER_NO_RUNTIME, FILTER_DROP, FUNCTION_BUILTIN},
    {FILTER_FOLD_INLINED, FILTER_HIDE, FUNCTION_INLINED},
};

/* NULL for any other kind. */
static const struct flag_filter *flag_filter_of(enum filter_kind kind)
{
    for (size_t i = 0; i < LENGTH(flag_filters); i++)
        if (flag_filters[i].kind == kind)
            return &flag_filters[i];
    return NULL;
}

enum filter_kind filter_effect(enum filter_kind kind)
{
    if (flag_filter_of(kind))
        return flag_filter_of(kind)->acts_as;
    return kind == FILTER_HIDE_MODULE ? FILTER_HIDE : kind;
}

bool filter_takes_argument(enum filter_kind kind)
{
    return kind != FILTER_FOLD_RECURSION && !flag_filter_of(kind);
}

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
    [FILTER_NO_RUNTIME] = {"no-runtime", "without the runtime"},
    [FILTER_FOLD_INLINED] = {"fold-inlined", "inlining folded"},
    [FILTER_THREAD] = {"thread", "threads: "},
    [FILTER_LABEL] = {"label", "label: "},
    [FILTER_TIME] = {"time", "time: "},
    [FILTER_DURING] = {"during", "during: "},
    [FILTER_BASE_TIME] = {"base-time", "against time: "},
    [FILTER_BASE_DURING] = {"base-during", "against: "},
    [FILTER_SPLIT] = {"split", "split by "},
};

const char *filter_name(enum filter_kind kind)
{
    return words[kind].name;
}

const char *filter_label(enum filter_kind kind)
{
    return words[kind].label;
}

void filter_add_readable(struct buffer *out, const struct filter *filter)
{
    struct text argument = text_of(filter->argument);
    if (filter->kind == FILTER_TIME || filter->kind == FILTER_BASE_TIME) {
        time_range_add_readable(out, argument);
        return;
    }

    const char *equals = filter->kind == FILTER_LABEL ? text_find(argument, "=") : NULL;
    if (equals) {
        buffer_add(out, text_between(argument.at, equals + 1));
        argument = text_of(equals + 1);
    }
    if (!filter_chooses_samples(filter->kind) || !name_list_describe(out, argument))
        buffer_add(out, argument);
}

static bool takes_pattern(const struct filter *filter)
{
    return !filter->exact && (filter->kind == FILTER_THREAD ||
                              (filter->kind >= FILTER_FOCUS && filter->kind <= FILTER_HIDE));
}

static bool check_pattern(const struct filter *filter, bool needs_regex, struct error *error)
{
    if (!takes_pattern(filter))
        return true;

    struct error cause = {0};
    size_t offset;
    struct pattern *pattern = pattern_compile(filter->argument, &cause, &offset);
    if (pattern && needs_regex)
        pattern_check_regex(pattern, &cause, &offset);
    pattern_free(pattern);
    if (!cause.message)
        return true;

    fail(error, "--%s '%s': %s, at offset %zu", filter_name(filter->kind), filter->argument,
         cause.message, offset);
    error_clear(&cause);
    return false;
}

static bool check_range(const struct filter *filter, struct error *error)
{
    struct error cause = {0};
    struct time_range range;
    time_range_parse(text_of(filter->argument), (struct time_range){0}, &range, &cause);
    return filter_blame(filter, &cause, error);
}

bool filter_blame(const struct filter *filter, struct error *cause, struct error *error)
{
    if (!cause->message)
        return true;

    fail(error, "--%s '%s': %s", filter_name(filter->kind), filter->argument, cause->message);
    error_clear(cause);
    return false;
}

bool filter_check(const struct filter *filter, struct error *error)
{
    if (filter->kind == FILTER_GROUP && grouping_named(filter->argument) == GROUPING_COUNT)
        return fail(error, "--group takes module, file, callee, origin or package, not '%s'",
                    filter->argument);
    if (filter->kind == FILTER_LABEL && !strchr(filter->argument, '='))
        return fail(error, "--label takes KEY=PATTERN, as in thread=worker, not '%s'",
                    filter->argument);
    if (filter->kind == FILTER_TIME || filter->kind == FILTER_BASE_TIME)
        return check_range(filter, error);
    return check_pattern(filter, false, error);
}

bool filter_check_unmatched(const struct filter *filter, struct error *error)
{
    return check_pattern(filter, true, error);
}

static bool any_set(const bool *flags, size_t count)
{
    return memchr(flags, true, count) != NULL;
}

/* Clears the flag of each function that the argument does not select. */
static bool keep_selected(struct functions *functions, const struct filter *filter, bool *flags,
                          struct error *error)
{
    const struct text argument = text_of(filter->argument);
    const struct flag_filter *by_flag = flag_filter_of(filter->kind);
    if (by_flag) {
        for (function_id id = 0; id < functions_count(functions); id++)
            flags[id] = flags[id] && function_at(functions, id)->flags & by_flag->flag;
        return true;
    }
    if (filter->kind == FILTER_HIDE_MODULE) {
        for (function_id id = 0; id < functions_count(functions); id++)
            flags[id] = flags[id] && text_equal(function_at(functions, id)->module, argument);
        return true;
    }
    if (filter->exact) {
        selector_select(argument, functions, flags);
        return true;
    }

    struct pattern *pattern = pattern_compile(filter->argument, error, NULL);
    const bool done = pattern && pattern_select(pattern, functions, flags, error);
    pattern_free(pattern);
    return done;
}

/* A comparison has no $wgo2, only go. An argument that selects nothing but generated names on the
 * new side stands for their origins, on both sides. */
static bool select_origins(struct functions *functions, const bool *used,
                           const struct filter *filter, const struct renaming *origins, bool *flags,
                           struct error *error)
{
    bool *selected = memory_zeroed(functions_count(functions), sizeof *selected);
    for (function_id id = 0; id < origins->count; id++)
        selected[id] = origins->to[id] != NO_ID;
    const bool done = keep_selected(functions, filter, selected, error);

    bool all_generated = done;
    for (function_id id = 0; id < origins->count; id++)
        all_generated &= !selected[id] || origins->to[id] != id;

    for (function_id id = 0; all_generated && id < origins->count; id++)
        if (selected[id])
            flags[origins->to[id]] = used[origins->to[id]];

    free(selected);
    return done;
}

bool *filter_select(struct functions *functions, const bool *used, const struct filter *filter,
                    const struct renaming *origins, struct error *error)
{
    bool *flags = memory_copy(used, functions_count(functions), sizeof *flags);
    if (keep_selected(functions, filter, flags, error) &&
        (!origins || select_origins(functions, used, filter, origins, flags, error)))
        return flags;

    free(flags);
    return NULL;
}

static struct profile *apply_to_matches(struct profile *profile, const struct filter *filter,
                                        struct filtering *filtering, struct error *error)
{
    bool *used = profile_functions_used(profile);
    bool *matches = filter_select(profile->functions, used, filter, filtering->origins, error);
    free(used);
    if (!matches)
        return NULL;
    const enum filter_kind kind = filter_effect(filter->kind);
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

    const enum graph_step step = kind == FILTER_HIDE ? GRAPH_STEP_HIDE : GRAPH_STEP_SHARE;
    lineage_follow_graph(result, profile, step, NULL, NULL);
    free(matches);
    return result;
}

static struct profile *apply_subtree(struct profile *profile, const char *path,
                                     struct filtering *filtering, struct error *error)
{
    struct buffer steps = {0};
    if (filtering->origins)
        selector_rename(&steps, text_of(path), profile->functions, filtering->origins);
    else
        buffer_add_string(&steps, path);

    struct rows *rows = rows_open(profile, VIEW_TREE);
    id_vec found = {0};
    row_path_find(rows, buffer_text(&steps), filtering->is_one_side, &found);
    vec_free(&steps);

    filtering->matched = found.count > 0;
    struct profile *result = profile->graph ? graph_subtrees(rows, &found, error)
                                            : tree_subtrees(profile, &found, error);
    lineage_follow_graph(result, profile, GRAPH_STEP_SHARE, NULL, NULL);
    vec_free(&found);
    rows_close(rows);
    return result;
}

static struct profile *group_by_origin(struct profile *profile, struct filtering *filtering,
                                       struct error *error)
{
    struct renaming origins = renaming_to_origins(profile);
    filtering->matched = filtering->origins || renaming_changes_anything(&origins);
    struct profile *result = renaming_apply(&origins, profile, error);
    renaming_free(&origins);
    return result;
}

static struct profile *apply_group(struct profile *profile, enum grouping grouping,
                                   struct filtering *filtering, struct error *error)
{
    if (grouping == GROUPING_ORIGIN)
        return group_by_origin(profile, filtering, error);

    filtering->matched = grouping_is_informative(profile, grouping);
    function_id *group_of = groups_assign(profile, grouping);
    struct profile *result = profile->graph ? graph_group(profile, group_of, error)
                                            : tree_group(profile, group_of, grouping, error);
    lineage_follow_graph(result, profile, GRAPH_STEP_RENAME, group_of, NULL);
    free(group_of);
    return result;
}

struct profile *filter_apply(struct profile *profile, const struct filter *filter,
                             struct filtering *filtering, struct error *error)
{
    assert(!filter_chooses_samples(filter->kind));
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
    default:
        return apply_to_matches(profile, filter, filtering, error);
    }
}
