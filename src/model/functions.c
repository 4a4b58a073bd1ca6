#include "model/functions.h"

#include "names/demangle.h"

/* A key is the three parts and then two lengths, or for speed the bare symbol if that is all there
 * is. The lengths end in a NUL, so a symbol that does so too takes the long form. */
static struct text key_of(struct functions *functions, const struct function *function)
{
    const struct text symbol = function->symbol;
    if (!function->module.length && !function->location.length && symbol.length &&
        symbol.at[symbol.length - 1] != '\0')
        return symbol;
    const uint32_t lengths[] = {(uint32_t)symbol.length, (uint32_t)function->module.length};
    struct buffer *key = &functions->scratch;
    key->count = 0;
    buffer_add(key, symbol);
    buffer_add(key, function->module);
    buffer_add(key, function->location);
    buffer_add(key, (struct text){(const char *)lengths, sizeof lengths});
    buffer_add_byte(key, '\0');
    return buffer_text(key);
}

function_id functions_add(struct functions *functions, const struct function *function)
{
    const function_id id = interner_add(&functions->keys, key_of(functions, function));
    if (id == functions->all.count) {
        struct function kept = *function;
        kept.symbol.at = functions->keys.texts.at[id].at;
        kept.module.at = text_end(kept.symbol);
        kept.location.at = text_end(kept.module);
        vec_push(&functions->all, kept);
    }
    return id;
}

function_id functions_add_named(struct functions *functions, struct text symbol)
{
    return functions_add(functions, &(struct function){.symbol = symbol});
}

static bool is_builtin(struct text name)
{
    static const char *const builtins[] = {
        "GC.GC",       "SYSTEM.SYSTEM",        "IDLE.IDLE", "SYSTEM.PINNED", "MAIN.DONT_CARE",
        "MAIN.SYSTEM", "PROFILING.OVERHEAD_of"};
    for (size_t i = 0; i < LENGTH(builtins); i++)
        if (text_is(name, builtins[i]))
            return true;
    return false;
}

function_id functions_add_cost_centre(struct functions *functions, struct text label,
                                      struct text module, struct text span)
{
    struct buffer name = {0};
    buffer_add(&name, module);
    if (module.length)
        buffer_add_byte(&name, '.');
    buffer_add(&name, label);
    const unsigned flags =
        FUNCTION_COST_CENTRE | (is_builtin(buffer_text(&name)) ? FUNCTION_BUILTIN : 0);
    const function_id id =
        functions_add(functions, &(struct function){buffer_text(&name), module, span, flags});
    vec_free(&name);
    return id;
}

const char *functions_keep(struct functions *functions, struct text text)
{
    const uint32_t id = interner_add(&functions->strings, text);
    return functions->strings.texts.at[id].at;
}

void functions_free(struct functions *functions)
{
    vec_free(&functions->all);
    vec_free(&functions->names);
    vec_free(&functions->scratch);
    interner_free(&functions->keys);
    interner_free(&functions->strings);
}

struct text function_name(struct functions *functions, function_id id)
{
    const struct function *function = function_at(functions, id);
    if (function->flags & FUNCTION_COST_CENTRE || !looks_mangled(function->symbol))
        return function->symbol;
    vec_extend(&functions->names, (size_t)id + 1);
    struct text *name = &functions->names.at[id];
    if (!name->at) {
        functions->scratch.count = 0;
        *name = demangle(&functions->scratch, function->symbol, WITH_PARAMETERS)
                    ? arena_keep(&functions->strings.arena, buffer_text(&functions->scratch))
                    : function->symbol;
    }
    return *name;
}

bool functions_may_share_names(const struct functions *functions)
{
    for (function_id id = 0; id < functions_count(functions); id++) {
        const struct function *function = function_at(functions, id);
        if (function->module.length || function->location.length || looks_mangled(function->symbol))
            return true;
    }
    return false;
}

bool function_is_called(struct functions *functions, function_id id, struct text name)
{
    return text_equal(function_at(functions, id)->symbol, name) ||
           text_equal(function_name(functions, id), name);
}

struct text function_label(struct functions *functions, function_id id)
{
    const struct function *function = function_at(functions, id);
    if (function->flags & FUNCTION_COST_CENTRE && function->module.length)
        return text_after(function->symbol, function->module.length + 1);
    return function_name(functions, id);
}

struct text function_callee(const struct function *function)
{
    static const char marker[] = "(calling:";
    const char *found =
        text_ends(function->symbol, ")") ? text_find(function->symbol, marker) : NULL;
    return found ? text_between(found + strlen(marker), text_end(function->symbol) - 1) : TEXT("");
}

/* Reads "(8,3)-(9,62)", "12:1-66", "12:1" or "12". */
static bool read_position(struct text position, struct span *span)
{
    uint64_t first = 0, last = 0, column;
    if (text_take(&position, "(")) {
        if (!text_take_unsigned(&position, &first) || !text_take(&position, ",") ||
            !text_take_unsigned(&position, &column) || !text_take(&position, ")-(") ||
            !text_take_unsigned(&position, &last) || !text_take(&position, ",") ||
            !text_take_unsigned(&position, &column) || !text_take(&position, ")"))
            return false;
    } else {
        if (!text_take_unsigned(&position, &first))
            return false;
        if (text_take(&position, ":") && text_take_unsigned(&position, &column) &&
            text_take(&position, "-"))
            text_take_unsigned(&position, &column);
    }
    if (position.length || MAX(first, last) > UINT32_MAX)
        return false;
    span->first_line = (uint32_t)first;
    span->last_line = (uint32_t)MAX(first, last);
    return true;
}

/* A path may hold colons, so the position is the longest ending that reads as one. */
struct span span_of(struct text location)
{
    struct span span = {.file = location};
    if (text_starts(location, "<") && text_ends(location, ">"))
        return (struct span){.file = TEXT("")};
    struct text before = location;
    for (int colons = 0; colons < 2; colons++) {
        const char *colon = text_find_last(before, ':');
        if (!colon)
            break;
        before = text_between(location.at, colon);
        if (read_position(text_between(colon + 1, text_end(location)), &span))
            span.file = before;
    }
    return span;
}
