#include "formats/perf/script/locate.h"

#include "formats/perf/names.h"
#include "formats/perf/sightings.h"
#include "names/demangle.h"
#include "names/haskell.h"
#include "symbols/binary.h"

/* perf prints a symbol as it is, or demangled without its parameters. */
static bool is_printed_as(struct text name, struct text printed, struct buffer *bare)
{
    bare->count = 0;
    return text_equal(name, printed) ||
           (looks_mangled(name) && demangle(bare, name, WITHOUT_PARAMETERS) &&
            text_equal(buffer_text(bare), printed));
}

/* How well an address fits a function's start: not at all, within its page, or exactly. */
static int fit_of(uint64_t address, uint64_t start)
{
    if (address == start)
        return 2;
    return start && ((address ^ start) & PAGE_OFFSET_MASK) == 0;
}

/* The namesake that fits best. Where several fit as well, any could be the wrong one. */
static const struct symbol *find_symbol(const struct symbol_table *table,
                                        const struct function *function, int *best_fit)
{
    struct buffer bare = {0};
    const struct symbol *found = NULL;
    for (size_t i = 0; i < table->symbols.count; i++) {
        const struct symbol *symbol = &table->symbols.at[i];
        const int fit = fit_of(symbol->address, function->start);
        if (fit < *best_fit || !is_printed_as(text_of(symbol->name), function->symbol, &bare))
            continue;

        found = fit > *best_fit ? symbol : NULL;
        *best_fit = fit;
    }
    vec_free(&bare);
    return found;
}

/* Replaces the location if this program has a better symbol than those before it. */
static void locate_in(struct buffer *location, const char *path, const struct function *function,
                      int *best_fit)
{
    struct binary *binary = binary_open(&(struct binary_request){.path = path});
    const struct symbol *symbol = find_symbol(binary_symbols(binary), function, best_fit);
    if (symbol) {
        location->count = 0;
        binary_add_location(location, binary, symbol);
    }
    binary_close(binary);
}

void perf_locate(struct buffer *location, const struct document *document,
                 const struct function *function)
{
    /* The module of a GHC symbol is its Haskell one, which any binary may hold. */
    const bool is_anywhere = haskell_may_be_symbol(function->symbol);
    int best_fit = -1;
    for (size_t i = 0; i < document->binaries.texts.count; i++) {
        const struct text path = document->binaries.texts.at[i];
        if (is_anywhere || text_equal(perf_name_module(path), function->module))
            locate_in(location, path.at, function, &best_fit);
    }
}
