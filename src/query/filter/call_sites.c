#include "query/filter/call_sites.h"

#include "names/haskell.h"

static function_id add_callee(struct functions *functions, struct text name)
{
    const size_t module = haskell_module_length(name);
    return functions_add_cost_centre(functions, text_after(name, module ? module + 1 : 0),
                                     (struct text){name.at, module}, TEXT(""));
}

function_id *call_site_callees(struct functions *functions)
{
    const uint32_t count = functions_count(functions);
    struct interner names = {0};
    uint32_t *name_of = ids_unset(count);
    for (function_id id = 0; id < count; id++)
        if (function_callee(function_at(functions, id)).length)
            name_of[id] = interner_add(&names, function_callee(function_at(functions, id)));
    function_id *named = ids_unset(names.texts.count);
    for (function_id id = count; names.texts.count && id-- > 0;) {
        const uint32_t name = interner_find(&names, function_at(functions, id)->symbol);
        if (name != NO_ID)
            named[name] = id;
    }
    for (size_t name = 0; name < names.texts.count; name++)
        if (named[name] == NO_ID)
            named[name] = add_callee(functions, names.texts.at[name]);
    function_id *callee_of = ids_unset(functions_count(functions));
    for (function_id id = 0; id < count; id++)
        if (name_of[id] != NO_ID)
            callee_of[id] = named[name_of[id]];
    free(named);
    free(name_of);
    interner_free(&names);
    return callee_of;
}
