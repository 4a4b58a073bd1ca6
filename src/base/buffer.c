#include "base/buffer.h"

#include "base/arithmetic.h"

#include <stdio.h>

static unsigned digit_count(uint64_t value)
{
    /* 1233 / 4096 approximates log10(2). */
    const unsigned estimate = (unsigned)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return estimate + ((value | 1) >= power_of_ten(estimate));
}

void buffer_add_unsigned(struct buffer *buffer, uint64_t value)
{
    const unsigned length = digit_count(value);
    char *digit = buffer_room(buffer, length) + length;
    for (; value >= 100; value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        *--digit = (char)('0' + pair % 10);
        *--digit = (char)('0' + pair / 10);
    }
    *--digit = (char)('0' + value % 10);
    if (value >= 10)
        *--digit = (char)('0' + value / 10);
    buffer->count += length;
}

void buffer_add_integer(struct buffer *buffer, int64_t value)
{
    if (value < 0)
        buffer_add_byte(buffer, '-');
    buffer_add_unsigned(buffer, magnitude_of(value));
}

void buffer_add_fixed(struct buffer *buffer, int64_t value, unsigned decimals)
{
    for (; decimals > 0 && value % 10 == 0; decimals--)
        value /= 10;
    if (decimals == 0) {
        buffer_add_integer(buffer, value);
        return;
    }
    const uint64_t fraction = magnitude_of(value) % power_of_ten(decimals);
    if (value < 0)
        buffer_add_byte(buffer, '-');
    buffer_add_unsigned(buffer, magnitude_of(value) / power_of_ten(decimals));
    buffer_add_byte(buffer, '.');
    buffer_repeat(buffer, '0', decimals - digit_count(fraction));
    buffer_add_unsigned(buffer, fraction);
}

void buffer_align_right(struct buffer *buffer, size_t start, size_t width)
{
    const size_t length = buffer->count - start;
    if (length >= width)
        return;
    buffer_room(buffer, width - length);
    memmove(buffer->at + start + width - length, buffer->at + start, length);
    memset(buffer->at + start, ' ', width - length);
    buffer->count = start + width;
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    enum { USUAL_LENGTH = 128 };
    va_list again;
    va_copy(again, arguments);
    const int length =
        vsnprintf(buffer_room(buffer, USUAL_LENGTH), USUAL_LENGTH, format, arguments);
    if (length >= USUAL_LENGTH)
        vsnprintf(buffer_room(buffer, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
    buffer->count += (size_t)MAX(length, 0);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

char *string_printf(const char *format, ...)
{
    struct buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    return buffer_string(&buffer);
}
