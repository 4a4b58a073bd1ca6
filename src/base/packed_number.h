/* Numbers kept in memory at seven bits to the byte, so that small ones take little room. Nothing
 * is checked, so these are not for reading a file. */
#ifndef BASE_PACKED_NUMBER_H
#define BASE_PACKED_NUMBER_H

#include <stdint.h>

enum { LONGEST_PACKED_NUMBER = 10 };

/* Returns the end of what it wrote. The sign goes to the lowest bit, which keeps a small negative
 * number short. */
static inline char *pack_number(char *to, uint64_t number)
{
    uint64_t bits = number << 1 ^ (0 - (number >> 63));
    for (; bits >= 0x80; bits >>= 7)
        *to++ = (char)(bits | 0x80);
    *to++ = (char)bits;
    return to;
}

/* Moves `*from` past the number. */
static inline uint64_t unpack_number(const unsigned char **from)
{
    uint64_t bits = 0;
    for (unsigned shift = 0;; shift += 7) {
        const unsigned char byte = *(*from)++;
        bits |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return bits >> 1 ^ (0 - (bits & 1));
    }
}

#endif
