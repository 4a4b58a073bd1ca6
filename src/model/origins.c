#include "model/origins.h"

#include "names/demangle.h"
#include "names/haskell_reading.h"

/* The whole table is read, so that a name has one origin on both sides of a comparison. */
static const struct interner *written_names(struct origins *origins)
{
    for (; origins->functions_read < functions_count(origins->functions);
         origins->functions_read++) {
        const struct function *function = function_at(origins->functions, origins->functions_read);
        if (function->flags & FUNCTION_COST_CENTRE && function_file(function).length)
            interner_add(&origins->written, function->symbol);
    }
    return &origins->written;
}

static struct haskell_name haskell_name_of(struct functions *functions, function_id id)
{
    const struct function *function = function_at(functions, id);
    return (struct haskell_name){.name = function_name(functions, id),
                                 .label_at =
                                     function->module.length ? function->module.length + 1 : 0,
                                 .location = function->location};
}

static enum generation find_symbol(struct origins *origins, function_id id)
{
    const struct function *function = function_at(origins->functions, id);
    if (!function_is_haskell(origins->functions, id))
        return origin_of_symbol(&origins->symbol, function->symbol, function_file(function));

    const struct haskell_name name = haskell_name_of(origins->functions, id);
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

struct text origins_readable_label(struct origins *origins, function_id id)
{
    const struct text label = function_label(origins->functions, id);
    if (!function_is_haskell(origins->functions, id))
        return label;

    const struct haskell_name name = haskell_name_of(origins->functions, id);
    origins->symbol.count = 0;
    if (!haskell_reading(&origins->symbol, &name, written_names(origins)))
        return label;

    /* The label of a symbol, unlike that of a cost centre, starts with its module. */
    origins->name.count = 0;
    if (!(function_at(origins->functions, id)->flags & FUNCTION_COST_CENTRE))
        buffer_add(&origins->name, (struct text){name.name.at, name.label_at});
    buffer_add(&origins->name, buffer_text(&origins->symbol));
    return buffer_text(&origins->name);
}

void origins_free(struct origins *origins)
{
    interner_free(&origins->written);
    vec_free(&origins->symbol);
    vec_free(&origins->module);
    vec_free(&origins->name);
}
