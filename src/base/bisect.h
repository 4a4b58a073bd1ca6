/* Binary search, over anything that can be asked about by its index. */
#ifndef BASE_BISECT_H
#define BASE_BISECT_H

#include <stddef.h>

/* Sets `index` to the first of [from, to) for which `is_before`, an expression in `index`, is
 * false, or else to `to`. It must be true of every index before that one, and of none after it.
 *
 *     size_t first;
 *     BISECT(first, 0, count, times[first] < time);
 */
#define BISECT(index, from, to, is_before)                         \
    do {                                                           \
        size_t bisect_low = (from), bisect_high = (to);            \
        while (bisect_low < bisect_high) {                         \
            (index) = bisect_low + (bisect_high - bisect_low) / 2; \
            if (is_before)                                         \
                bisect_low = (index) + 1;                          \
            else                                                   \
                bisect_high = (index);                             \
        }                                                          \
        (index) = bisect_low;                                      \
    } while (0)

#endif
