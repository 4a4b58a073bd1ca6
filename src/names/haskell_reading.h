/* GHC's made-up names, in the programmer's words. They are for display only:
 *
 *     $fEqSku_$c==    (==) of instance Eq Sku
 *     $wgo2           go, worker #2
 *     $w$sinsert      insert, specialised worker
 *     main3           main, part #3
 *     revenue_go1     go in revenue, part #1
 */
#ifndef NAMES_HASKELL_READING_H
#define NAMES_HASKELL_READING_H

#include "names/origin.h"

/* Writes the reading of a name's label to an empty buffer. False if the label says it all.
 * `written` is as for origin_of_haskell_name(). */
bool haskell_reading(struct buffer *out, const struct haskell_name *name,
                     const struct interner *written);

#endif
