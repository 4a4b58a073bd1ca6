#include "model/origins.h"

#include "names/demangle.h"

/* The whole table is read, so that a name has one origin on both sides of a comparison. */
static const struct interner *written_names(struct origins *origins)
{
    if (origins->knows_written)
        return &origins->written;

    for (function_id id = 0; id < functions_count(origins->functions); id++) {
        const struct function *function = function_at(origins->functions, id);
        if (function->flags & FUNCTION_COST_CENTRE && function_file(function).length)
            interner_add(&origins->written, function->symbol);
    }
    origins->knows_written = true;
    return &origins->written;
}

static enum generation find_symbol(struct origins *origins, function_id id)
{
    const struct function *function = function_at(origins->functions, id);
    const bool is_cost_centre = function->flags & FUNCTION_COST_CENTRE;
    if (!is_cost_centre && !function_is_haskell_symbol(origins->functions, id))
        return origin_of_symbol(&origins->symbol, function->symbol, function_file(function));

    const struct haskell_name name = {.name = function_name(origins->functions, id),
                                      .label_at =
                                          function->module.length ? function->module.length + 1 : 0,
                                      .location = function->location};
    return origin_of_haskell_name(&origins->symbol, &name, written_names(origins));
}

enum generation origins_find(struct origins *origins, function_id id, struct function *origin)
{
    *origin = *function_at(origins->functions, id);
    origins->symbol.count = 0;
    origins->module.count = 0;

    const enum generation of_symbol = find_symbol(origins, id);
    if (of_symbol != NOT_GENERATED) {
        origin->symbol = buffer_text(&origins->symbol);
        origin->start = 0;
    }

    const enum generation of_module = origin_of_module(&origins->module, origin->module);
    if (of_module != NOT_GENERATED) {
        origin->module = buffer_text(&origins->module);
        /* A JIT compiles one function several times, wherever it has room. */
        origin->start = 0;
    }
    return of_symbol != NOT_GENERATED ? of_symbol : of_module;
}

struct text origins_name(struct origins *origins, function_id id)
{
    struct function origin;
    if (origins_find(origins, id, &origin) == NOT_GENERATED)
        return function_name(origins->functions, id);

    origins->name.count = 0;
    if (looks_mangled(origin.symbol) && demangle(&origins->name, origin.symbol, WITH_PARAMETERS))
        return buffer_text(&origins->name);
    return origin.symbol;
}

void origins_free(struct origins *origins)
{
    interner_free(&origins->written);
    vec_free(&origins->symbol);
    vec_free(&origins->module);
    vec_free(&origins->name);
}
