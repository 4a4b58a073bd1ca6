/* A selector spells one function: its full name or its symbol, and then as much as it takes to tell
 * it from its namesakes. A bare name selects them all.
 *
 *     go @ Table.hs:12:5-38      the location, as reports print it; "?" for none
 *     init in libz.so.1          the module
 *     encode #11a0               the start address
 *     go @ Table.hs:9:5-20 #gone the baseline's, where a namesake stands now
 *
 * A character may be spelled as the screen does: \n, \xff, \u00e9. */
#ifndef QUERY_FILTER_SELECTOR_H
#define QUERY_FILTER_SELECTOR_H

#include "query/filter/renaming.h"

/* Writes what selects `id` and none of `others`, which may hold it too. */
void selector_write(struct buffer *out, struct functions *functions, function_id id,
                    const id_vec *others);

/* Appends the profile's functions that have the name of `id`. */
void selector_list_namesakes(const struct profile *profile, function_id id, id_vec *out);

/* Removes a selector of this function from the start of `rest`, if there is one. */
bool selector_take(struct functions *functions, function_id id, struct text *rest);
/* The same, as if the function were called `name`. */
bool selector_take_as(struct text name, const struct function *function, struct text *rest);

/* Clears the flag of each function that is not selected. Where no function has the name, it is
 * taken as the origin of generated ones. */
void selector_select(struct text selector, struct functions *functions, bool *flags);

/* Rewrites a selector, or a path of them, for a profile that has had `renaming` applied. */
void selector_rename(struct buffer *out, struct text path, struct functions *functions,
                     const struct renaming *renaming);

/* What stands between the steps of a path. */
#define PATH_SEPARATOR " > "

#endif
