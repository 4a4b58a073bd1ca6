#include "formats/perf/locate.h"

#include "formats/scan/scan.h"
#include "names/demangle.h"
#include "names/haskell.h"
#include "symbols/program.h"

/* perf prints a symbol as it is, or demangled without its parameters. */
static struct symbol *find_symbol(const struct program *program, struct text printed)
{
    struct buffer bare = {0};
    struct symbol *found = NULL;
    for (size_t i = 0; !found && i < program->symbols.count; i++, bare.count = 0) {
        const struct text name = text_of(program->symbols.at[i].name);
        if (text_equal(name, printed) ||
            (looks_mangled(name) && demangle(&bare, name, WITHOUT_PARAMETERS) &&
             text_equal(buffer_text(&bare), printed)))
            found = &program->symbols.at[i];
    }
    vec_free(&bare);
    return found;
}

static void locate_in(struct buffer *location, const char *path, struct text name)
{
    struct program program;
    struct error ignored = {0};
    struct symbol *symbol =
        program_open(&program, path, &ignored) ? find_symbol(&program, name) : NULL;
    if (symbol) {
        symbol->wanted = true;
        program_find_lines(&program);
        symbol_add_location(location, symbol);
    }
    program_close(&program);
    error_clear(&ignored);
}

void perf_locate(struct buffer *location, const struct document *document,
                 const struct function *function)
{
    /* A GHC symbol's module is its Haskell module, which does not tell the binary. */
    const bool in_any = haskell_may_be_symbol(function->symbol);
    for (size_t i = 0; i < document->binaries.texts.count && location->count == 0; i++)
        if (in_any || text_equal(path_base_name(document->binaries.texts.at[i]), function->module))
            locate_in(location, document->binaries.texts.at[i].at, function->symbol);
}
