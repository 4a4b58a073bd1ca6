#include "names/allocator.h"

#include "base/memory.h"

static const char *const libraries[] = {"libc.so", "libc-", "libstdc++", "libc++", "ld-"};

static const char *const namespaces[] = {
    "std::",   "__gnu_cxx::", "operator new", "alloc::", "core::", "hashbrown::",
    "__rust_", "__rdl_",      "<alloc::",     "<core::", "<std::", "<T as alloc::"};

static const char *const endings[] = {"malloc",  "Malloc",  "malloc0", "calloc",  "Calloc",
                                      "realloc", "Realloc", "strdup",  "strndup", "memdup"};

static const char *const folders[] = {"/include/c++/", "/rustc/"};

/* Valgrind gives an inlined function no namespace, and its file no folder. */
static const char *const files[] = {
    "stl_",         "new_allocator.h", "alloc_traits.h", "allocated_ptr.h", "basic_string.",
    "vector.tcc",   "deque.tcc",       "hashtable",      "unordered_",      "shared_ptr",
    "unique_ptr.h", "std_function.h",  "raw_vec.rs",     "alloc.rs"};

static bool has_any(struct text text, bool (*has)(struct text, const char *),
                    const char *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (has(text, parts[i]))
            return true;
    return false;
}

static bool contains(struct text text, const char *part)
{
    return text_find(text, part) != NULL;
}

bool name_is_allocator(struct text name, struct text module, struct text file)
{
    struct text rest = name;
    const struct text without_parameters = text_take_until(&rest, '(');

    return has_any(module, text_starts, libraries, LENGTH(libraries)) ||
           has_any(name, text_starts, namespaces, LENGTH(namespaces)) ||
           has_any(without_parameters, text_ends, endings, LENGTH(endings)) ||
           has_any(file, contains, folders, LENGTH(folders)) ||
           has_any(file, text_starts, files, LENGTH(files));
}
