#include "query/filter/groups.h"

#include "query/filter/call_sites.h"

const char *const grouping_names[GROUPING_COUNT] = {"module", "file", "callee"};

enum grouping grouping_named(const char *name)
{
    enum grouping grouping = GROUPING_MODULE;
    while (grouping < GROUPING_COUNT && strcmp(grouping_names[grouping], name) != 0)
        grouping++;
    return grouping;
}

static function_id group_of_function(struct functions *functions, function_id id,
                                     enum grouping grouping, bool *informative)
{
    const struct function *member = function_at(functions, id);
    struct function group = {0};
    if (grouping == GROUPING_MODULE) {
        group.symbol = group.module = member->module;
        group.flags = member->flags & FUNCTION_BUILTIN && !text_is(member->module, "MAIN")
                          ? FUNCTION_BUILTIN
                          : 0;
    } else {
        group.symbol = group.location = span_of(member->location).file;
    }
    *informative |= group.symbol.length > 0;
    /* GHC's "<built-in>" and "<entire-module>" say more than a common "no file" would. */
    if (group.symbol.length == 0 && grouping == GROUPING_FILE)
        group.symbol = member->location;
    if (group.symbol.length == 0)
        group.symbol = grouping == GROUPING_MODULE ? TEXT("(no module)") : TEXT("(no file)");
    return functions_add(functions, &group);
}

function_id *groups_assign(const struct profile *profile, enum grouping grouping, bool *informative)
{
    const uint32_t count = functions_count(profile->functions);
    bool *used = profile_functions_used(profile);
    function_id *group_of =
        grouping == GROUPING_CALLEE ? call_site_callees(profile->functions) : ids_unset(count);
    *informative = false;
    for (function_id id = 0; id < count; id++) {
        if (!used[id])
            continue;
        if (grouping != GROUPING_CALLEE)
            group_of[id] = group_of_function(profile->functions, id, grouping, informative);
        else if (group_of[id] == NO_ID)
            group_of[id] = id;
        else
            *informative = true;
    }
    free(used);
    return group_of;
}
