#include "query/filter/call_sites.h"

/* For each of the names, the function that has it; to be freed. The table may also hold the same
 * function as an earlier load had it, so the profile's own goes first. */
static function_id *find_named(struct functions *functions, const struct interner *names,
                               const bool *used)
{
    function_id *named = ids_unset(names->texts.count);
    for (function_id id = 0; names->texts.count && id < functions_count(functions); id++) {
        const uint32_t name = interner_find(names, function_at(functions, id)->symbol);
        if (name != NO_ID && (named[name] == NO_ID || (used[id] && !used[named[name]])))
            named[name] = id;
    }

    for (size_t name = 0; name < names->texts.count; name++)
        if (named[name] == NO_ID)
            named[name] = functions_add_callee(functions, names->texts.at[name]);
    return named;
}

function_id *call_site_callees(const struct profile *profile)
{
    struct functions *functions = profile->functions;
    const uint32_t count = functions_count(functions);
    bool *used = profile_functions_used(profile);

    struct interner names = {0};
    uint32_t *name_of = ids_unset(count);
    for (function_id id = 0; id < count; id++) {
        const struct text callee = function_callee(function_at(functions, id));
        if (used[id] && callee.length)
            name_of[id] = interner_add(&names, callee);
    }

    function_id *named = find_named(functions, &names, used);
    function_id *callee_of = ids_unset(functions_count(functions));
    for (function_id id = 0; id < count; id++)
        if (name_of[id] != NO_ID)
            callee_of[id] = named[name_of[id]];

    free(named);
    free(name_of);
    free(used);
    interner_free(&names);
    return callee_of;
}
