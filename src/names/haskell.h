/* How GHC spells names, in its profiles and in the symbols of its object code. */
#ifndef NAMES_HASKELL_H
#define NAMES_HASKELL_H

#include "base/buffer.h"

/* The length of the module that qualifies `name`, without its dot; 0 if there is none. */
size_t haskell_module_length(struct text name);

/* Whether Module.label is one of the cost centres that the runtime keeps for its own work. */
bool haskell_is_builtin(struct text name);

/* -fprof-callers puts a cost centre on each call of a function: "f(calling:Data.Map.insert)".
 * Returns the callee's full name, or nothing for any other name. */
struct text haskell_call_site_callee(struct text name);

/* Whether a word looks like the "r1PT" or "s1T8" that GHC adds to a name to keep it unique. */
bool haskell_is_unique(struct text word);

/* A quick test that spares most names the decoder. */
static inline bool haskell_may_be_symbol(struct text symbol)
{
    return text_ends(symbol, "_info");
}

/* Decodes "ghczmprim_GHCziClasses_modIntzh_info" into an empty buffer as "GHC.Classes.modInt#".
 * Returns the length of the module at its start, or 0 if the symbol is not one of GHC's. */
size_t haskell_decode_symbol(struct buffer *name, struct text symbol);

/* The package of such a symbol, as "ghc-prim", into an empty buffer. False if it is no such symbol.
 */
bool haskell_decode_package(struct buffer *package, struct text symbol);

/* The package in a type as +RTS -hT writes it, "containers-0.6.7:Data.Map.Internal.Bin"; or empty.
 */
struct text haskell_type_package(struct text name);

#endif
