/* A growable run of bytes, for building text. A zeroed one is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/text.h"
#include "base/vec.h"

#include <stdarg.h>

struct buffer {
    char *at;
    size_t count;
    size_t capacity;
};

/* Where the next `length` bytes go. The caller adds what it wrote to `count`. */
static inline char *buffer_room(struct buffer *buffer, size_t length)
{
    vec_reserve(buffer, buffer->count + length + 1);
    return buffer->at + buffer->count;
}

static inline void buffer_add(struct buffer *buffer, struct text text)
{
    if (text.length)
        memcpy(buffer_room(buffer, text.length), text.at, text.length);
    buffer->count += text.length;
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    *buffer_room(buffer, 1) = byte;
    buffer->count++;
}

static inline void buffer_repeat(struct buffer *buffer, char byte, size_t times)
{
    memset(buffer_room(buffer, times), byte, times);
    buffer->count += times;
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->at ? buffer->at : "", buffer->count};
}

/* The contents with a NUL after them, valid until the buffer next changes. */
static inline char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 0) = '\0';
    return buffer->at;
}

void buffer_add_unsigned(struct buffer *buffer, uint64_t value);
void buffer_add_integer(struct buffer *buffer, int64_t value);

/* Writes value / 10^decimals exactly, with no trailing zeros after the point. */
void buffer_add_fixed(struct buffer *buffer, int64_t value, unsigned decimals);

/* Puts spaces before what was added since `start`, so that it fills `width` bytes. */
void buffer_align_right(struct buffer *buffer, size_t start, size_t width);

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* A formatted string, to be freed. */
char *string_printf(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
