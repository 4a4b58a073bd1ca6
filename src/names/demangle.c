#include "names/demangle.h"

/* libiberty.h would otherwise declare basename() against the C library's declaration. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back-references let a short symbol stand for an exponentially long name. */
enum { LONGEST_NAME = 1 << 20 };

struct collector {
    struct buffer *name;
    jmp_buf too_long;
};

bool looks_mangled(struct text symbol)
{
    return text_starts(symbol, "_Z") || text_starts(symbol, "_R") || text_starts(symbol, "__Z");
}

/* The callback forms of the demanglers keep their state on the stack, so they can be left. */
static void collect(const char *piece, size_t length, void *context)
{
    struct collector *collector = context;
    buffer_add(collector->name, (struct text){piece, length});
    if (collector->name->count > LONGEST_NAME)
        longjmp(collector->too_long, 1);
}

static bool run_demanglers(struct buffer *name, const char *symbol, int options)
{
    struct collector collector = {.name = name};
    if (setjmp(collector.too_long))
        return false;
    /* Rust's older symbols are valid C++ ones too, so Rust goes first. */
    if (rust_demangle_callback(symbol, options, collect, &collector))
        return true;
    name->count = 0;
    return cplus_demangle_v3_callback(symbol, options, collect, &collector) != 0;
}

bool demangle(struct buffer *name, struct text symbol, enum demangling manner)
{
    /* Mach-O adds an underscore; "@plt" and symbol versions are not part of the mangling. */
    struct text rest = text_after(symbol, text_starts(symbol, "__Z"));
    const struct text core = text_take_until(&rest, '@');
    char *mangled = text_copy(core);
    const bool readable =
        strlen(mangled) == core.length &&
        run_demanglers(name, mangled,
                       manner == WITH_PARAMETERS ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS);
    free(mangled);
    if (readable)
        buffer_add(name, text_between(text_end(core), text_end(symbol)));
    return readable;
}
