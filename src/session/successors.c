#include "session/successors.h"

#include "query/compare/pairing.h"
#include "query/filter/selector.h"

static struct successors pair_loads(const struct profile *old, const struct profile *new)
{
    struct renaming old_origins = renaming_to_origins(old);
    struct renaming rows[PAIRED_SIDES];
    pairing_find((const struct profile *const[]){new, old}, rows);

    const uint32_t count = old_origins.count;
    struct successors successors = {
        .functions = {count, memory_copy(rows[PAIRED_BEFORE].to, count, sizeof(function_id)),
                      memory_zeroed(count, sizeof(bool))}};

    bool any_renumbered = false;
    for (function_id id = 0; id < count; id++) {
        if (old_origins.to[id] == NO_ID)
            continue;
        const bool is_generated = old_origins.to[id] != id;
        const bool is_shared = function_at(old->functions, rows[PAIRED_BEFORE].to[id])->shared_by;
        if (is_generated || is_shared)
            successors.functions.to[id] = id;
        any_renumbered |= is_generated && rows[PAIRED_AFTER].to[id] == NO_ID;
    }

    if (any_renumbered)
        successors.origins = rows[PAIRED_BEFORE];
    else
        renaming_free(&rows[PAIRED_BEFORE]);
    renaming_free(&rows[PAIRED_AFTER]);
    renaming_free(&old_origins);
    return successors;
}

struct successors successors_find(const struct analysis *earlier, struct session *session,
                                  const struct recipe *recipe)
{
    const struct recipe unfiltered = {
        .shows_census = recipe->shows_census, .census = recipe->census, .base_census = NO_CENSUS};
    struct successors successors = {0};
    struct analysis now = {0};

    /* The analysis that follows this one reports the same error. */
    struct error ignored = {0};
    if (earlier->shown && analysis_run(&now, session, &unfiltered, NULL, &ignored) && now.shown)
        successors = pair_loads(earlier->stages.at[0].profile, now.shown);

    error_clear(&ignored);
    analysis_free(&now);
    return successors;
}

void successors_free(struct successors *successors)
{
    renaming_free(&successors->functions);
    renaming_free(&successors->origins);
}

function_id successor_of(const struct successors *successors, function_id function)
{
    const struct renaming *renaming = &successors->functions;
    if (function >= renaming->count || renaming->to[function] == NO_ID)
        return function;
    return renaming->to[function];
}

void successors_follow(const struct successors *successors, struct functions *functions,
                       filter_vec *filters)
{
    for (size_t i = 0; i < filters->count; i++) {
        struct filter *filter = &filters->at[i];
        if (!filter->exact && filter->kind != FILTER_SUBTREE)
            continue;

        /* A path still leads somewhere by origins, but to drop main3 is not to drop all of main. */
        const bool by_origins = filter->kind == FILTER_SUBTREE && successors->origins.count;
        struct buffer argument = {0};
        selector_rename(&argument, text_of(filter->argument), functions,
                        by_origins ? &successors->origins : &successors->functions);
        filter->argument = functions_keep(functions, buffer_text(&argument));
        vec_free(&argument);
    }
}
