/* A cursor over binary data in memory. A read that does not fit gives zero or an empty text, sets
 * `failed` and leaves nothing to read, so a caller may check once after a whole record. */
#ifndef FORMATS_SCAN_BYTES_H
#define FORMATS_SCAN_BYTES_H

#include "base/text.h"

struct bytes {
    const char *at, *end;
    bool big_endian; /* the order that bytes_unsigned() reads */
    bool failed;
};

static inline struct bytes bytes_of(struct text text)
{
    return (struct bytes){.at = text.at, .end = text_end(text)};
}

static inline size_t bytes_left(const struct bytes *bytes)
{
    return (size_t)(bytes->end - bytes->at);
}

static inline void bytes_fail(struct bytes *bytes)
{
    bytes->at = bytes->end;
    bytes->failed = true;
}

static inline struct text bytes_take(struct bytes *bytes, uint64_t count)
{
    if (count > bytes_left(bytes)) {
        bytes_fail(bytes);
        count = 0;
    }
    const struct text taken = {bytes->at, (size_t)count};
    bytes->at += count;
    return taken;
}

/* Takes a string and its NUL, and gives it without the NUL. */
static inline struct text bytes_string(struct bytes *bytes)
{
    const char *nul = bytes_left(bytes) ? memchr(bytes->at, '\0', bytes_left(bytes)) : NULL;
    if (!nul) {
        bytes_fail(bytes);
        return (struct text){bytes->at, 0};
    }
    const struct text string = text_between(bytes->at, nul);
    bytes->at = nul + 1;
    return string;
}

/* In the three readers of fixed-width integers, `width` is a number of bytes, at most 8. */
static inline uint64_t bytes_little_endian(struct bytes *bytes, size_t width)
{
    const struct text taken = bytes_take(bytes, width);
    uint64_t value = 0;
    if (taken.length == width && width > 0)
        memcpy(&value, taken.at, width);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    return value;
}

static inline uint64_t bytes_big_endian(struct bytes *bytes, size_t width)
{
    const uint64_t reversed = bytes_little_endian(bytes, width);
    return width ? __builtin_bswap64(reversed) >> (64 - 8 * width) : 0;
}

static inline uint64_t bytes_unsigned(struct bytes *bytes, size_t width)
{
    return bytes->big_endian ? bytes_big_endian(bytes, width) : bytes_little_endian(bytes, width);
}

/* ULEB128, which protocol buffers call a varint. One that needs more than 64 bits fails. */
static inline uint64_t bytes_varint(struct bytes *bytes)
{
    uint64_t value = 0;
    for (unsigned shift = 0; bytes->at < bytes->end; shift += 7) {
        const unsigned char byte = (unsigned char)*bytes->at++;
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    bytes_fail(bytes);
    return 0;
}

#endif
