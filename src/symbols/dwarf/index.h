/* What the files of this folder share. Only for a build that has libdw. */
#ifndef SYMBOLS_DWARF_INDEX_H
#define SYMBOLS_DWARF_INDEX_H

#include "base/interner.h"
#include "symbols/dwarf/debug_info.h"
#include "symbols/dwarf/line_table.h"
#include "symbols/dwarf/opening.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* Deeper entries are passed over. libdw may have to walk a subtree to step over it, so a damaged
 * file could otherwise take quadratic time. */
enum { DEEPEST_ENTRY = 512 };

/* A function's code, or a call that was inlined into it. Those of one function are in preorder:
 *
 *   draw              scope  0     1     2    3
 *     clip                   draw  clip  min  fill
 *       min           end    4     3     3    4       the scopes inside s are (s, end[s])
 *     fill
 */
struct scope {
    Dwarf_Die entry;
    uint32_t end;
    uint32_t first_range, range_end; /* in `scope_ranges` */
    bool is_described;               /* the rest is filled in when a sample first lands here */
    const char *name;
    struct source_place declared, called_from;
};

struct compiled_function {
    Dwarf_Die entry;
    uint32_t scope; /* NO_ID until it is indexed */
};

enum unit_indexing { UNIT_UNREAD, UNIT_SKIMMED, UNIT_READ };

struct unit {
    Dwarf_Die entry;
    enum unit_indexing indexing;
    address_ranges functions; /* the ids are places in debug_info's `functions` */
};

struct unit_lines {
    struct line_table table;
    const char *working_folder; /* may be NULL */
};

struct entry_list {
    uint32_t first, count;
};

struct debug_info {
    struct dwarf_opening opening;
    bool has_listed_units;
    Dwarf *dwarf; /* NULL until then, or if there is none */
    char *symfs;
    const struct symbol_table *symbols;
    uint64_t code_start;
    bool big_endian;
    struct elf_file shared_file; /* what dwz has moved out of several debug files */
    Dwarf *shared;

    VEC(struct unit) units;
    address_ranges unit_ranges;
    VEC(struct compiled_function) functions;
    VEC(struct scope) scopes;
    address_ranges scope_ranges;
    struct map copies; /* from the entry of a function that was inlined to a compiled copy */

    /* names.c */
    struct map listed; /* from an entry to its place in `lists` */
    VEC(struct entry_list) lists;
    VEC(void *) children;

    /* places.c */
    struct map line_ids; /* from a unit to its place in `lines` */
    VEC(struct unit_lines) lines;
    struct interner spellings; /* of paths */
    VEC(const char *) paths;   /* by spelling */

    struct arena strings;
};

static inline uint64_t entry_key(const Dwarf_Die *entry)
{
    return (uintptr_t)entry->addr;
}

/* scopes.c */
/* Adds the ranges of an entry's code, without those that the linker has discarded. */
void scopes_add_ranges(const struct debug_info *info, Dwarf_Die *entry, uint32_t id,
                       address_ranges *ranges);
/* The outermost scope at an address, or NO_ID. */
uint32_t scopes_function_at(struct debug_info *info, struct unit *unit, uint64_t address);
/* The call that is inlined directly into `outer` at an address, or NO_ID. */
uint32_t scopes_call_at(const struct debug_info *info, uint32_t outer, uint64_t address);

/* names.c */
const char *names_of_function(struct debug_info *info, Dwarf_Die *entry);
/* False if the function is not a member of one. */
bool names_find_class(struct debug_info *info, const Dwarf_Die *function, Dwarf_Die *class);

/* places.c */
struct source_place places_of_code(struct debug_info *info, struct unit *unit, uint64_t address);
struct source_place places_of_entry_point(struct debug_info *info, struct unit *unit,
                                          uint64_t address);
/* From a pair of attributes, such as DW_AT_decl_file and DW_AT_decl_line. */
struct source_place places_of_attributes(struct debug_info *info, Dwarf_Die *entry, unsigned file,
                                         unsigned line);
void places_free(struct debug_info *info);

#endif
