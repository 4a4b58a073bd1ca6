#include "model/functions.h"

#include "names/demangle.h"
#include "names/haskell.h"

static void add_bytes(struct buffer *key, const void *bytes, size_t count)
{
    buffer_add(key, (struct text){bytes, count});
}

static bool can_be_bare_key(struct text symbol)
{
    return symbol.length && symbol.at[symbol.length - 1] != '\0';
}

/* A key is the bare symbol if that is all there is. Otherwise it is
 *
 *     symbol module location [shared_by is_gone is_inlined] lengths NUL
 *
 * and so a symbol that ends in a NUL takes the long form too. */
static struct text key_of(struct functions *functions, const struct function *function)
{
    const struct text symbol = function->symbol;
    const bool is_inlined = function->flags & FUNCTION_INLINED;
    const bool has_numbers = function->shared_by || function->is_gone || is_inlined;
    const bool is_bare = !function->module.length && !function->location.length && !has_numbers;
    if (is_bare && can_be_bare_key(symbol))
        return symbol;

    struct buffer *key = &functions->scratch;
    key->count = 0;
    buffer_add(key, symbol);
    buffer_add(key, function->module);
    buffer_add(key, function->location);

    if (has_numbers) {
        const uint64_t numbers[] = {function->shared_by, function->is_gone, is_inlined};
        add_bytes(key, numbers, sizeof numbers);
    }

    const uint32_t lengths[] = {(uint32_t)symbol.length, (uint32_t)function->module.length,
                                (uint32_t)function->location.length};
    add_bytes(key, lengths, sizeof lengths);
    buffer_add_byte(key, '\0');
    return buffer_text(key);
}

static bool may_be_encoded(const struct function *function)
{
    return !(function->flags & FUNCTION_COST_CENTRE) &&
           (looks_mangled(function->symbol) || haskell_may_be_symbol(function->symbol));
}

/* Its key, which is the latest, has the only copy of the strings. */
static void keep_new(struct functions *functions, const struct function *function)
{
    struct function kept = *function;
    kept.symbol.at = vec_last(&functions->keys.texts)->at;
    kept.module.at = text_end(kept.symbol);
    kept.location.at = text_end(kept.module);
    kept.may_be_encoded = may_be_encoded(function);
    vec_push(&functions->all, kept);
}

static function_id intern(struct functions *functions, const struct function *function)
{
    const function_id id = interner_add(&functions->keys, key_of(functions, function));
    if (id == functions->all.count)
        keep_new(functions, function);
    return id;
}

static bool may_be_haskell_symbol(const struct function *function)
{
    return !(function->flags & FUNCTION_COST_CENTRE) && haskell_may_be_symbol(function->symbol);
}

/* Moves a GHC symbol into its Haskell module, whose name `storage` then holds. */
static struct function in_own_module(const struct function *function, struct buffer *storage)
{
    struct function decoded = *function;
    const size_t module_length =
        may_be_haskell_symbol(function) ? haskell_decode_symbol(storage, function->symbol) : 0;
    if (module_length)
        decoded.module = (struct text){storage->at, module_length};
    return decoded;
}

function_id functions_add(struct functions *functions, const struct function *function)
{
    if (!may_be_haskell_symbol(function))
        return intern(functions, function);

    struct buffer storage = {0};
    const struct function decoded = in_own_module(function, &storage);
    const function_id id = intern(functions, &decoded);
    vec_free(&storage);
    return id;
}

function_id functions_find(struct functions *functions, const struct function *function)
{
    struct buffer storage = {0};
    const struct function decoded = in_own_module(function, &storage);
    const function_id id = interner_find(&functions->keys, key_of(functions, &decoded));
    vec_free(&storage);
    return id;
}

void functions_set_start(struct functions *functions, function_id id, uint64_t start)
{
    functions->all.at[id].start = start;
}

/* Most names are their own keys. The general way took 4% of the load of folded stacks. */
static inline function_id add_named(struct functions *functions, struct text symbol, uint32_t hash)
{
    if (!can_be_bare_key(symbol) || haskell_may_be_symbol(symbol))
        return functions_add(functions, &(struct function){.symbol = symbol});

    const function_id id = interner_add_hashed(&functions->keys, symbol, hash);
    if (id == functions->all.count)
        keep_new(functions, &(struct function){.symbol = symbol});
    return id;
}

function_id functions_add_named(struct functions *functions, struct text symbol)
{
    return add_named(functions, symbol, interner_hash(symbol));
}

function_id functions_add_first(struct functions *functions, const struct hashed_text *names,
                                size_t count)
{
    interner_fetch_ahead(&functions->keys, names, count);
    return add_named(functions, hashed_text(*names), names->hash);
}

function_id functions_add_cost_centre(struct functions *functions, struct text label,
                                      struct text module, struct text span)
{
    struct buffer name = {0};
    buffer_add(&name, module);
    if (module.length)
        buffer_add_byte(&name, '.');
    buffer_add(&name, label);

    struct function centre = {.symbol = buffer_text(&name),
                              .module = module,
                              .location = span,
                              .flags = FUNCTION_COST_CENTRE};
    if (haskell_is_builtin(centre.symbol))
        centre.flags |= FUNCTION_BUILTIN;

    const function_id id = intern(functions, &centre);
    vec_free(&name);
    return id;
}

function_id functions_add_callee(struct functions *functions, struct text name)
{
    const struct text module = {name.at, haskell_module_length(name)};
    const struct text label = module.length ? text_after(name, module.length + 1) : name;
    return functions_add_cost_centre(functions, label, module, TEXT(""));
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
    functions->has_moved_one = false;
}

static struct text decode_name(struct functions *functions, struct text symbol)
{
    struct buffer *name = &functions->scratch;
    name->count = 0;

    const bool decoded = looks_mangled(symbol) ? demangle(name, symbol, WITH_PARAMETERS)
                                               : haskell_decode_symbol(name, symbol) > 0;
    return decoded ? arena_keep(&functions->strings.arena, buffer_text(name)) : symbol;
}

struct text function_name(struct functions *functions, function_id id)
{
    const struct function *function = function_at(functions, id);
    if (!function->may_be_encoded)
        return function->symbol;

    vec_extend(&functions->names, (size_t)id + 1);
    if (!functions->names.at[id].at)
        functions->names.at[id] = decode_name(functions, function->symbol);
    return functions->names.at[id];
}

bool functions_have_flag(const struct functions *functions, enum function_flag flag)
{
    for (function_id id = 0; id < functions_count(functions); id++)
        if (function_at(functions, id)->flags & flag)
            return true;
    return false;
}

bool functions_may_share_names(const struct functions *functions)
{
    for (function_id id = 0; id < functions_count(functions); id++) {
        const struct function *function = function_at(functions, id);
        if (function->module.length || function->location.length || function->may_be_encoded)
            return true;
    }
    return false;
}

bool function_is_haskell_symbol(struct functions *functions, function_id id)
{
    const struct function *function = function_at(functions, id);
    return function->may_be_encoded && !looks_mangled(function->symbol) &&
           function_name(functions, id).at != function->symbol.at;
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
    return haskell_call_site_callee(function->symbol);
}

static bool take_count(struct text *text, uint32_t *count)
{
    uint64_t value;
    if (!text_take_unsigned(text, &value) || value > UINT32_MAX)
        return false;
    *count = (uint32_t)value;
    return true;
}

/* Takes "(8,3)". */
static bool take_line_and_column(struct text *text, uint32_t *line, uint32_t *column)
{
    return text_take(text, "(") && take_count(text, line) && text_take(text, ",") &&
           take_count(text, column) && text_take(text, ")");
}

/* Takes "12:1-66", "12:1" or "12". */
static bool take_line(struct text *text, struct span *span)
{
    if (!take_count(text, &span->first_line))
        return false;

    if (text_take(text, ":") && take_count(text, &span->first_column)) {
        span->last_column = span->first_column;
        if (text_take(text, "-"))
            take_count(text, &span->last_column);
    }
    return true;
}

/* Reads one line, or several as "(8,3)-(9,62)". */
static bool read_position(struct text position, struct span *span)
{
    struct span read = {.file = span->file};
    bool is_valid;
    if (text_starts(position, "("))
        is_valid = take_line_and_column(&position, &read.first_line, &read.first_column) &&
                   text_take(&position, "-") &&
                   take_line_and_column(&position, &read.last_line, &read.last_column);
    else
        is_valid = take_line(&position, &read);
    if (!is_valid || position.length)
        return false;

    read.last_line = MAX(read.first_line, read.last_line);
    *span = read;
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
