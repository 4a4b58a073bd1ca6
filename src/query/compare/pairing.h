/* Which function of the baseline is which of the new profile.
 *
 *     before               row               after
 *     $wgo2           ->   go           <-   $wgo3           by origin
 *     main  a.c:9     ->   main a.c:12  <-   main  a.c:12    by name, module and file
 *     init  a.c:3     ->   init a.c:6   <-   init  a.c:6     namesakes: by callers, then by order
 *     init  a.c:6     ->   init a.c:9   <-   init  a.c:9
 *
 * Both sides are renamed to their rows before any filter, so a filter acts alike on both, and a
 * comparison has only to put equal functions side by side. */
#ifndef QUERY_COMPARE_PAIRING_H
#define QUERY_COMPARE_PAIRING_H

#include "model/sides.h"
#include "query/filter/renaming.h"

enum { PAIRED_AFTER, PAIRED_BEFORE, PAIRED_SIDES };

/* For each side, the renaming of its functions to their rows. Both are to be freed. */
void pairing_find(const struct profile *const profiles[PAIRED_SIDES],
                  struct renaming rows[PAIRED_SIDES]);

/* Replaces one side's sum, and each of its runs if it has several, with renamed ones, releasing the
 * old. After a failure they can only be released. */
bool pairing_apply(const struct renaming *rows, struct profile **sum, struct run_set **runs,
                   struct error *error);

#endif
