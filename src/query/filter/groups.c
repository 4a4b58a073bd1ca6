#include "query/filter/groups.h"

#include "names/package.h"
#include "query/filter/call_sites.h"
#include "query/filter/renaming.h"

const char *const grouping_names[GROUPING_COUNT] = {"module", "file", "callee", "origin",
                                                    "package"};

enum grouping grouping_named(const char *name)
{
    enum grouping grouping = GROUPING_MODULE;
    while (grouping < GROUPING_COUNT && strcmp(grouping_names[grouping], name) != 0)
        grouping++;
    return grouping;
}

/* The modules that hold any of the program's own code. The others are the runtime's. */
static struct interner modules_of_program(const struct functions *functions)
{
    struct interner modules = {0};
    for (function_id id = 0; id < functions_count(functions); id++)
        if (!(function_at(functions, id)->flags & FUNCTION_BUILTIN))
            interner_add(&modules, function_at(functions, id)->module);
    return modules;
}

static struct function module_group(const struct function *member, const struct interner *own)
{
    struct function group = {.symbol = member->module, .module = member->module};
    if (interner_find(own, member->module) == NO_ID)
        group.flags = FUNCTION_BUILTIN;
    if (group.symbol.length == 0)
        group.symbol = TEXT("(no module)");
    return group;
}

static struct function file_group(const struct function *member)
{
    const struct text file = function_file(member);
    if (file.length)
        return (struct function){.symbol = file, .location = file};

    /* A location such as "<built-in>" says more than a common "no file" would. */
    if (member->location.length)
        return (struct function){.symbol = member->location};
    return (struct function){.symbol = TEXT("(no file)")};
}

static function_id *assign_places(const struct profile *profile, enum grouping grouping,
                                  bool *informative)
{
    struct functions *functions = profile->functions;
    const uint32_t count = functions_count(functions);
    struct interner own_modules = modules_of_program(functions);
    bool *used = profile_functions_used(profile);
    function_id *group_of = ids_unset(count);

    for (function_id id = 0; id < count; id++) {
        if (!used[id])
            continue;
        const struct function *member = function_at(functions, id);
        const struct function group =
            grouping == GROUPING_MODULE ? module_group(member, &own_modules) : file_group(member);
        *informative |= group.module.length || group.location.length;
        group_of[id] = functions_add(functions, &group);
    }

    free(used);
    interner_free(&own_modules);
    return group_of;
}

static function_id *assign_packages(const struct profile *profile, bool *informative)
{
    struct functions *functions = profile->functions;
    const uint32_t count = functions_count(functions);
    bool *used = profile_functions_used(profile);
    function_id *group_of = ids_unset(count);
    const function_id unknown = functions_add_named(functions, TEXT("(no package)"));
    const struct function runtime = {.symbol = TEXT("(runtime)"), .flags = FUNCTION_BUILTIN};
    struct buffer package = {0};

    for (function_id id = 0; id < count; id++) {
        if (!used[id])
            continue;

        const struct function *member = function_at(functions, id);
        package.count = 0;
        group_of[id] = unknown;
        if (member->flags & FUNCTION_BUILTIN) {
            group_of[id] = functions_add(functions, &runtime);
        } else if (package_of(&package, member->symbol, member->module, function_file(member))) {
            group_of[id] = functions_add_named(functions, buffer_text(&package));
            *informative = true;
        }
    }

    vec_free(&package);
    free(used);
    return group_of;
}

static function_id *assign_callees(const struct profile *profile, bool *informative)
{
    function_id *group_of = call_site_callees(profile);
    for (function_id id = 0; id < functions_count(profile->functions); id++) {
        if (group_of[id] == NO_ID)
            group_of[id] = id;
        else
            *informative = true;
    }
    return group_of;
}

static function_id *assign_origins(const struct profile *profile, bool *informative)
{
    const struct renaming origins = renaming_to_origins(profile);
    *informative = renaming_changes_anything(&origins);
    free(origins.is_part);
    return origins.to;
}

function_id *groups_assign(const struct profile *profile, enum grouping grouping, bool *informative)
{
    *informative = false;
    if (grouping == GROUPING_CALLEE)
        return assign_callees(profile, informative);
    if (grouping == GROUPING_ORIGIN)
        return assign_origins(profile, informative);
    if (grouping == GROUPING_PACKAGE)
        return assign_packages(profile, informative);
    return assign_places(profile, grouping, informative);
}
