#include "query/filter/groups.h"

#include "base/progress.h"
#include "model/origins.h"
#include "names/package.h"
#include "query/filter/call_sites.h"

#include <assert.h>

const char *const grouping_names[GROUPING_COUNT] = {"module", "file", "callee", "origin",
                                                    "package"};

enum grouping grouping_named(const char *name)
{
    enum grouping grouping = GROUPING_MODULE;
    while (grouping < GROUPING_COUNT && strcmp(grouping_names[grouping], name) != 0)
        grouping++;
    return grouping;
}

/* `origins` and `package` are only room to work in. */
static bool has_group(struct origins *origins, struct buffer *package, function_id id,
                      enum grouping grouping)
{
    const struct function *function = function_at(origins->functions, id);
    struct function origin;
    switch (grouping) {
    case GROUPING_MODULE:
        return function->module.length > 0;
    case GROUPING_FILE:
        return function_file(function).length > 0;
    case GROUPING_CALLEE:
        return function_callee(function).length > 0;
    case GROUPING_ORIGIN:
        return origins_find(origins, id, &origin) != NOT_GENERATED;
    default:
        package->count = 0;
        return !(function->flags & FUNCTION_BUILTIN) &&
               package_of(package, function->symbol, function->module, function_file(function));
    }
}

/* One pass tries them all, so that each name is fetched once. With `may_be_encoded`, that takes the
 * grouping of 200,000 long names from 30 to 10 ms. */
enum grouping grouping_first_informative(const struct profile *profile, grouping_set wanted)
{
    const uint32_t count = functions_count(profile->functions);
    bool *used = profile_functions_used(profile);
    struct origins origins = {.functions = profile->functions};
    struct buffer package = {0};

    enum grouping first = GROUPING_COUNT;
    for (function_id id = 0; id < count && wanted && progress_step(id, count); id++) {
        for (enum grouping grouping = 0; used[id] && grouping < first; grouping++) {
            if (wanted & grouping_alone(grouping) && has_group(&origins, &package, id, grouping)) {
                first = grouping;
                wanted &= grouping_alone(first) - 1;
            }
        }
    }

    vec_free(&package);
    origins_free(&origins);
    free(used);
    return first;
}

bool grouping_is_informative(const struct profile *profile, enum grouping grouping)
{
    return grouping_first_informative(profile, grouping_alone(grouping)) == grouping;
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

static function_id *assign_places(const struct profile *profile, enum grouping grouping)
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
        group_of[id] = functions_add(functions, &group);
    }

    free(used);
    interner_free(&own_modules);
    return group_of;
}

static function_id *assign_packages(const struct profile *profile)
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
        }
    }

    vec_free(&package);
    free(used);
    return group_of;
}

static function_id *assign_callees(const struct profile *profile)
{
    function_id *group_of = call_site_callees(profile);
    for (function_id id = 0; id < functions_count(profile->functions); id++)
        if (group_of[id] == NO_ID)
            group_of[id] = id;
    return group_of;
}

function_id *groups_assign(const struct profile *profile, enum grouping grouping)
{
    assert(grouping != GROUPING_ORIGIN);
    if (grouping == GROUPING_CALLEE)
        return assign_callees(profile);
    if (grouping == GROUPING_PACKAGE)
        return assign_packages(profile);
    return assign_places(profile, grouping);
}
