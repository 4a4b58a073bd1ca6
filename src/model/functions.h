/* Every function of a session, interned once. All its profiles share one table. */
#ifndef MODEL_FUNCTIONS_H
#define MODEL_FUNCTIONS_H

#include "base/buffer.h"
#include "base/interner.h"

typedef uint32_t function_id;

enum function_flag {
    FUNCTION_COST_CENTRE = 1, /* the name is Module.label */
    FUNCTION_BUILTIN = 2,     /* the runtime's own bookkeeping, such as GC or idle time */
    FUNCTION_INLINED = 4,     /* its code was copied into its caller's; it may also be called */
};

enum { SHARED_BY_BITS = 30, MOST_SHARED_BY = (1 << SHARED_BY_BITS) - 1 };

/* Two functions are the same if all but their flags and start are, and both or neither are inlined.
 * Those that only have the same name are called namesakes; where nothing else tells them apart, a
 * reader gives each but the first a location such as "<namesake 2>". */
struct function {
    struct text symbol;   /* the full name as the file spells it */
    struct text module;   /* a Haskell module, a library or a package; may be empty */
    struct text location; /* file, file:line or a GHC span; never a sampled line; may be empty */
    unsigned flags;
    uint32_t may_be_encoded : 1; /* set by the table, so that most names need not be looked at */
    /* Only in a comparison: */
    uint32_t shared_by : SHARED_BY_BITS; /* how many inseparable namesakes it stands for, or 0 */
    uint32_t is_gone : 1; /* it is the baseline's, and a namesake now stands where it stood */
    uint64_t start;       /* its address in the latest file that gave one, or 0 */
};

struct functions {
    VEC(struct function) all;
    struct interner keys;    /* the parts of each function, joined */
    VEC(struct text) names;  /* demangled on demand */
    struct interner strings; /* see functions_keep() */
    struct buffer scratch;
    bool has_moved_one; /* a function was given another start, so it was taken for a rebuilt one */
};

/* Copies the strings. A zeroed table is empty. A GHC symbol goes into its Haskell module. */
function_id functions_add(struct functions *functions, const struct function *function);
/* NO_ID if there is no such function yet. */
function_id functions_find(struct functions *functions, const struct function *function);
void functions_set_start(struct functions *functions, function_id id, uint64_t start);
/* For a function that has only a name. */
function_id functions_add_named(struct functions *functions, struct text symbol);
/* The same for the first of `count` names, of which the others are likely to follow. */
function_id functions_add_first(struct functions *functions, const struct hashed_text *names,
                                size_t count);
function_id functions_add_cost_centre(struct functions *functions, struct text label,
                                      struct text module, struct text span);
/* For a function_callee() that has no function of its own. */
function_id functions_add_callee(struct functions *functions, struct text name);

/* A copy that lasts as long as the table; equal strings give equal pointers. */
const char *functions_keep(struct functions *functions, struct text text);
void functions_free(struct functions *functions);

static inline uint32_t functions_count(const struct functions *functions)
{
    return (uint32_t)functions->all.count;
}

/* Valid until the next function is added; the strings in it never move. */
static inline const struct function *function_at(const struct functions *functions, function_id id)
{
    return &functions->all.at[id];
}

/* The full name: the symbol, decoded if it is a C++, Rust or GHC one. */
struct text function_name(struct functions *functions, function_id id);
bool functions_have_flag(const struct functions *functions, enum function_flag flag);
/* Quickly, and erring towards true: whether two functions could have one full name. */
bool functions_may_share_names(const struct functions *functions);
/* Whether its name and module are decoded from a symbol of GHC's. */
bool function_is_haskell_symbol(struct functions *functions, function_id id);
/* The name without a cost centre's module. */
struct text function_label(struct functions *functions, function_id id);
/* If it stands for a call that one function makes to another, the callee's full name; otherwise
 * empty. */
struct text function_callee(const struct function *function);

/* A location taken apart. Both lines and columns count from 1; what the location does not give is 0
 * or empty. */
struct span {
    struct text file;
    uint32_t first_line, last_line;
    uint32_t first_column, last_column; /* on those lines; both are inside the span */
};

struct span span_of(struct text location);

static inline struct text function_file(const struct function *function)
{
    return function->location.length ? span_of(function->location).file : function->location;
}

#endif
