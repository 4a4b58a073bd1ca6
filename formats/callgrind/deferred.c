#include "formats/callgrind/deferred.h"

/* In place of an object, for a file and name that several objects have. */
#define SEVERAL_OBJECTS (NO_ID - 1)

void deferred_note_function(struct deferred_calls *calls, struct naming function, uint64_t address)
{
    if (function.object == NO_ID)
        return;

    const uint64_t key = map_pair(function.file, function.function);
    if (map_intern(&calls->object_of_function, key, function.object) != function.object)
        map_set(&calls->object_of_function, key, SEVERAL_OBJECTS);
    map_set(&calls->object_of_address, address, function.object);
}

/* pprof numbers namesakes as "f [1/2]" in its calls, but not in their blocks. */
static uint32_t name_without_number(const struct name_table *names, uint32_t name)
{
    const struct text whole = names->names.texts.at[name];
    const char *bracket = text_find_last(whole, '[');
    if (!bracket)
        return name;

    struct text rest = text_between(bracket + 1, text_end(whole));
    uint64_t number;
    const bool is_numbered = text_take_unsigned(&rest, &number) && text_take(&rest, "/") &&
                             text_take_unsigned(&rest, &number) && text_is(rest, "]");
    if (!is_numbered)
        return name;

    const uint32_t plain = interner_find(&names->names, text_trim(text_between(whole.at, bracket)));
    return plain == NO_ID ? name : plain;
}

struct naming deferred_callee(const struct deferred_calls *calls, const struct deferred_call *call,
                              const struct name_table *function_names)
{
    struct naming callee = call->callee;
    if (map_get(&calls->object_of_function, map_pair(callee.file, callee.function)) == NO_ID)
        callee.function = name_without_number(function_names, callee.function);

    uint32_t object = map_get(&calls->object_of_function, map_pair(callee.file, callee.function));
    if (object == SEVERAL_OBJECTS)
        object = map_get(&calls->object_of_address, call->target);
    if (object != NO_ID)
        callee.object = object;
    return callee;
}

void deferred_free(struct deferred_calls *calls)
{
    vec_free(&calls->all);
    map_free(&calls->object_of_function);
    map_free(&calls->object_of_address);
}
