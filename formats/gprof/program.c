#include "formats/gprof/program.h"

#include <errno.h>
#include <unistd.h>

bool program_open(struct program *program, const char *path, struct error *error)
{
    struct binary *binary = binary_open(&(struct binary_request){path, .aliases = ALIAS_AS_GPROF});
    *program = (struct program){binary, binary_target(binary), binary_symbols(binary)};

    const enum binary_status status = binary_status(binary);
    if (status == BINARY_UNSUPPORTED)
        return fail(error,
                    "this proftui was built without libelf, so it cannot read the symbols of %s; "
                    "open the report that gprof prints instead",
                    path);
    if (access(path, R_OK) != 0)
        return fail(error, "cannot open the executable %s: %s; name it with --exe", path,
                    strerror(errno));
    if (status != BINARY_FOUND && status != BINARY_STRIPPED)
        return fail(error,
                    "%s is not an ELF executable; name the program itself and not a wrapper "
                    "script, or open the report that gprof prints",
                    path);
    if (status == BINARY_STRIPPED || program->table->symbols.count == 0)
        return fail(error,
                    "%s has no symbols; name the executable as it was before it was stripped, or "
                    "its separate debug file",
                    path);
    return true;
}
