#include "names/package.h"

#include "names/haskell.h"

/* Cabal and Cargo put a version after the name, and Cabal a hash after that: text-2.0.2-4Fq1. */
static struct text without_version(struct text unit)
{
    for (size_t i = 0; i + 1 < unit.length; i++) {
        struct text rest = text_after(unit, i);
        uint64_t major;
        if (text_take(&rest, "-") && text_take_unsigned(&rest, &major) &&
            (rest.length == 0 || *rest.at == '.' || *rest.at == '-'))
            return (struct text){unit.at, i};
    }
    return unit;
}

/* Removes all up to the end of the last `folder`, such as "node_modules/". */
static bool take_through(struct text *path, const char *folder)
{
    bool has_folder = false;
    for (const char *found; (found = text_find(*path, folder)); has_folder = true)
        *path = text_between(found + strlen(folder), text_end(*path));
    return has_folder;
}

static struct text package_in_path(struct text path)
{
    if (path.length == 0)
        return path;

    if (take_through(&path, "site-packages/") || take_through(&path, "dist-packages/")) {
        struct text name = text_take_until(&path, '/');
        text_drop(&name, ".py");
        return name;
    }

    /* npm's scoped packages have two parts, as in @babel/core. */
    if (take_through(&path, "node_modules/")) {
        const char *start = path.at;
        if (text_starts(path, "@"))
            text_take_until(&path, '/');
        return text_between(start, text_end(text_take_until(&path, '/')));
    }

    /* Cargo has a folder for each registry, and in that one for each crate. */
    if (take_through(&path, "/registry/src/")) {
        text_take_until(&path, '/');
        return without_version(text_take_until(&path, '/'));
    }

    /* The libraries that come with GHC, and with Rust. */
    const bool is_rust_library = text_starts(path, "/rustc/") && take_through(&path, "/library/");
    if (is_rust_library || (text_ends(path, ".hs") && text_take(&path, "libraries/")))
        return text_take_until(&path, '/');
    return TEXT("");
}

bool package_of(struct buffer *package, struct text symbol, struct text module, struct text file)
{
    if (haskell_may_be_symbol(symbol) && haskell_decode_package(package, symbol)) {
        package->count = without_version(buffer_text(package)).length;
        return true;
    }

    /* A Go function's module is its package. */
    struct text name = text_ends(file, ".go") ? module : package_in_path(file);
    if (name.length == 0)
        name = without_version(haskell_type_package(symbol));

    package->count = 0;
    buffer_add(package, name);
    return name.length > 0;
}
