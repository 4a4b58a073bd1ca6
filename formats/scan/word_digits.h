/* Short numbers, read eight bytes at once. Each cites what it gains over the plain scanner. */
#ifndef FORMATS_SCAN_WORD_DIGITS_H
#define FORMATS_SCAN_WORD_DIGITS_H

#include "formats/scan/bytes.h"

enum { WORD_BYTES = 8 };

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first byte is the lowest. */
static inline uint64_t word_at(const char *at)
{
    struct bytes bytes = bytes_of((struct text){at, WORD_BYTES});
    return bytes_little_endian(&bytes, WORD_BYTES);
}

/* Reads spaces and then digits from the `width` bytes before `end`, which is at most a word. A
 * whole word before `end` must be readable. Taking the bytes all at once saves 6% of the load of a
 * 200 MB report, against text_to_integer(). */
static inline bool read_padded_count(const char *end, unsigned width, uint32_t *count)
{
    const uint64_t word = word_at(end - WORD_BYTES);
    const uint64_t field = UINT64_MAX << 8 * (WORD_BYTES - width);
    const uint64_t not_spaces = (word ^ EACH_BYTE(' ')) & field;
    if (!not_spaces)
        return false;

    /* Each byte becomes the value of its digit, and the padding 0. */
    const int padding_bits = __builtin_ctzll(not_spaces) & ~7;
    uint64_t digits = (word ^ EACH_BYTE('0')) & UINT64_MAX << padding_bits;
    const uint64_t above_nine = (digits | (digits + EACH_BYTE(6))) & EACH_BYTE(0xf0);
    if (above_nine)
        return false;

    /* Neighbouring digits merge into pairs, then fours, then all eight. */
    digits = (digits * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
    *count = (uint32_t)(digits * (UINT64_C(10000) << 32 | 1) >> 32);
    return true;
}

/* Reads one to eight digits in lower case, with no branch on how many there are. Eight bytes must
 * be readable. With take_hexadecimal() in its place, big.heaptrack.zst loads 140 ms more slowly. */
static inline bool read_short_hexadecimal(const char *digits, size_t count, uint32_t *number)
{
    if (count == 0 || count > WORD_BYTES)
        return false;

    const uint64_t ones = EACH_BYTE(1);
    const unsigned unused_bits = (unsigned)(WORD_BYTES - count) * 8;
    const uint64_t text = word_at(digits) << unused_bits;

    /* Spelling the values out again shows whether each byte was a digit. */
    uint64_t values = ((text & 0x0f * ones) + 9 * (text >> 6 & ones)) & 0x0f * ones;
    const uint64_t are_letters = (values + 6 * ones) >> 4 & ones;
    const uint64_t spelt = values + ('0' * ones << unused_bits) + ('a' - '0' - 10) * are_letters;

    values = (values << 4 | values >> 8) & 0x00ff00ff00ff00ffU;
    values = (values << 8 | values >> 16) & 0x0000ffff0000ffffU;
    *number = (uint32_t)(values << 16 | values >> 32);
    return spelt == text;
}

#endif
