/* Numbers as they are written, for a reader that learns their unit later. A double would lose the
 * digits of a large integer, and blur those of a fraction. */
#ifndef FORMATS_SCAN_DECIMAL_H
#define FORMATS_SCAN_DECIMAL_H

#include "base/text.h"

/* digits * 10^exponent */
struct decimal {
    int64_t digits;
    int exponent;
};

/* Removes a number such as -12, .5 or 1e-05. Digits that do not fit in 64 bits are dropped. */
bool decimal_take(struct text *text, struct decimal *number);

/* How many digits it needs after the point. */
unsigned decimal_places(struct decimal number);

/* The number times 10^shift, rounded. False if that does not fit. */
bool decimal_scale(struct decimal number, int shift, int64_t *scaled);

double decimal_to_double(struct decimal number);

#endif
