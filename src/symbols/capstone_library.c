#ifdef HAVE_CAPSTONE

#include "symbols/capstone_library.h"

/* The static program has the library inside it, and is linked with this file compiled again. */
#ifdef FOR_STATIC_PROGRAM

bool capstone_library_load(struct capstone_library *library, struct error *error)
{
    (void)error;
#define ADDRESS(name) name,
    *library = (struct capstone_library){CAPSTONE_FUNCTIONS(ADDRESS)};
    return true;
}

#else

#include <dlfcn.h>
#include <stdio.h>

bool capstone_library_load(struct capstone_library *library, struct error *error)
{
    /* Its structures differ between major versions, so only that of the header will do. */
    char name[32];
    snprintf(name, sizeof name, "libcapstone.so.%d", CS_API_MAJOR);
    void *handle = dlopen(name, RTLD_LAZY);
    bool is_whole = handle != NULL;

#define FIND(name) is_whole = is_whole && (*(void **)&library->name = dlsym(handle, #name));
    CAPSTONE_FUNCTIONS(FIND)
    return is_whole || fail(error, "Disassembly needs Capstone: %s", dlerror());
}

#endif

#else

/* ISO C wants a declaration in every file. */
struct capstone_library;

#endif
