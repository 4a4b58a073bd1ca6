/* The code that a profile's addresses lie in: a program, a library, the kernel or a JIT's output.
 * Only files on this machine are read. Nothing is asked of the network.
 *
 * An address here is the binary's own, as nm and objdump print it, whatever address a process
 * loaded it at. The kernel's and a JIT's own addresses are those of the recording.
 * Every string that a binary gives lasts until it is closed. */
#ifndef SYMBOLS_BINARY_H
#define SYMBOLS_BINARY_H

#include "symbols/build_id.h"
#include "symbols/symbol_table.h"

struct binary;

enum binary_status {
    BINARY_FOUND,
    BINARY_STRIPPED,   /* found, but only the functions that it exports have names */
    BINARY_MISSING,    /* there is no such file, or the kernel hides its addresses */
    BINARY_REBUILT,    /* the file, or the running kernel, has another build id */
    BINARY_NOT_ELF,    /* something else is at the path */
    BINARY_UNSUPPORTED /* this proftui was built without libelf */
};

struct binary_request {
    const char *path;         /* as it was recorded; "[vdso]" is understood */
    struct build_id build_id; /* without one, whatever is at the path is trusted */
    const char *symfs;        /* a folder that stands for the recording machine's root, or NULL */
    enum alias_choice aliases;
};

struct kernel_request {
    struct build_id build_id;
    const char *release; /* as uname -r gives it; compared where there is no id; may be NULL */
    const char *symfs;
    /* The kernel moves at each boot. The recording says where one symbol was, such as "_text". */
    const char *anchor; /* may be NULL */
    uint64_t anchor_address;
};

/* These never return NULL: a binary that was not found answers every question with nothing.
 * Symbols, debugging information and unwinding rules are each read when they are first needed. */
struct binary *binary_open(const struct binary_request *request);
struct binary *binary_open_kernel(const struct kernel_request *request);
/* /tmp/perf-PID.map */
struct binary *binary_open_jit(uint32_t pid, const char *symfs);
void binary_close(struct binary *binary);

enum binary_status binary_status(const struct binary *binary);

/* As an ELF header numbers them. */
enum machine {
    MACHINE_X86 = 3,
    MACHINE_PPC64 = 21,
    MACHINE_S390 = 22,
    MACHINE_ARM = 40,
    MACHINE_X86_64 = 62,
    MACHINE_AARCH64 = 183
};

/* What it runs on. All is zero if there is no file. */
struct binary_target {
    uint16_t machine;
    uint8_t pointer_size;
    bool big_endian;
};

struct binary_target binary_target(const struct binary *binary);

/* The bytes from an address to the end of its segment; none if the file does not hold it. */
struct text binary_code_at(const struct binary *binary, uint64_t address);

/* Where the file was found, which need not be where it ran. NULL if it is in none. */
const char *binary_path(const struct binary *binary);

/* From an offset in the file, which is an address less its mapping's start plus the mapping's
 * offset. False if no segment holds it. Not for the kernel or a JIT. */
bool binary_address_of(const struct binary *binary, uint64_t offset, uint64_t *address);

/* NULL between symbols. A name is spelled as in the file, which functions_add() expects; an entry
 * of the procedure linkage table is "NAME@plt". Of aliases, it is the one that perf chooses. */
const struct symbol *binary_symbol_at(struct binary *binary, uint64_t address);
const struct symbol_table *binary_symbols(struct binary *binary);

/* Writes "file:line" for a symbol's first instruction, or as much of that as is known. */
void binary_add_location(struct buffer *out, struct binary *binary, const struct symbol *symbol);

/* What the debugging information does not give is NULL or 0. */
struct source_place {
    const char *file; /* with the compiler's working folder in front, where that is known */
    uint32_t line;
};

struct source_frame {
    const char *function; /* the mangled name, or else the name with its namespaces and classes */
    struct source_place declared;
    struct source_place at; /* the statement that runs, or the call of the frame before */
};

typedef VEC(struct source_frame) source_frames;

/* Replaces `frames` with the functions that run at an address, innermost first. All but the last
 * are inlined; the last is the one that binary_symbol_at() names, and its `function` may be NULL.
 * There are none where the address has no debugging information. Callers cache the answer. */
void binary_frames_at(struct binary *binary, uint64_t address, source_frames *frames);

#endif
