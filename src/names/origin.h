/* A generated name is one that a compiler or a runtime numbers afresh at each build or start. Its
 * origin is what the programmer wrote. Each function here writes that to an empty buffer. */
#ifndef NAMES_ORIGIN_H
#define NAMES_ORIGIN_H

#include "base/buffer.h"
#include "base/interner.h"

enum generation {
    NOT_GENERATED, /* the buffer holds nothing of use */
    RENUMBERED,    /* the whole function, under a name with a number in it */
    SPLIT_OFF      /* a worker, a clone or a piece, which its origin may call */
};

/* For a symbol as a profile spells it: work.constprop.0, App$$Lambda$57/0x0800c0f8.call. `file` is
 * its source file, if that is known. */
enum generation origin_of_symbol(struct buffer *origin, struct text symbol, struct text file);

/* For the file in which a JIT lists its code: perf-4121.map. */
enum generation origin_of_module(struct buffer *origin, struct text module);

/* C++ and Rust count the closures in a function, as in {lambda(int)#2} and {closure#0}, so one more
 * renumbers the rest. They are different code, and so namesakes and not one origin. Writes the name
 * without those numbers; false if it has none. */
bool name_without_closure_numbers(struct buffer *out, struct text name);

struct haskell_name {
    struct text name;     /* Module.label */
    size_t label_at;      /* where the label starts */
    struct text location; /* as GHC gives it; may be empty */
};

/* For Main.$wgo2, Main.main3, Main.CAF:ds_r1PT. `written` holds the full names that the programmer
 * is known to have written, which is how the worker of sha256 keeps its digits. */
enum generation origin_of_haskell_name(struct buffer *origin, const struct haskell_name *name,
                                       const struct interner *written);

#endif
