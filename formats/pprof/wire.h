/* The wire format of protocol buffers. */
#ifndef FORMATS_PPROF_WIRE_H
#define FORMATS_PPROF_WIRE_H

#include "base/buffer.h"
#include "formats/scan/bytes.h"

enum wire_type { WIRE_VARINT = 0, WIRE_EIGHT_BYTES = 1, WIRE_BYTES = 2, WIRE_FOUR_BYTES = 5 };
enum { LONGEST_VARINT = 10, RECORD_FIELDS = 8 };

struct field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;      /* of a varint; otherwise 0 */
    struct text payload; /* without any length. A lone varint is thus a packed list of one */
};

/* False at the end, and when the field is cut off or malformed, which sets `failed`. */
static inline bool wire_next(struct bytes *message, struct field *field)
{
    if (bytes_left(message) == 0)
        return false;
    const uint64_t key = bytes_varint(message);
    const char *start = message->at;
    *field = (struct field){.number = key >> 3, .type = (enum wire_type)(key & 7)};
    if (field->type == WIRE_VARINT) {
        field->value = bytes_varint(message);
        field->payload = text_between(start, message->at);
    } else if (field->type == WIRE_BYTES) {
        field->payload = bytes_take(message, bytes_varint(message));
    } else if (field->type == WIRE_EIGHT_BYTES || field->type == WIRE_FOUR_BYTES) {
        field->payload = bytes_take(message, field->type == WIRE_EIGHT_BYTES ? 8 : 4);
    } else {
        bytes_fail(message);
    }
    if (field->number == 0)
        bytes_fail(message);
    return !message->failed;
}

/* A message's varints by field number. An absent field is 0. */
struct wire_record {
    uint64_t at[RECORD_FIELDS];
};

static inline bool wire_read_record(struct text payload, struct wire_record *record)
{
    struct bytes message = bytes_of(payload);
    *record = (struct wire_record){0};
    for (struct field field; wire_next(&message, &field);)
        if (field.number < RECORD_FIELDS)
            record->at[field.number] = field.value;
    return !message.failed;
}

/* Returns how many bytes it wrote: at most LONGEST_VARINT. */
static inline size_t wire_put_varint(char *to, uint64_t value)
{
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        to[length++] = (char)(value | 0x80);
    to[length++] = (char)value;
    return length;
}

static inline void wire_add_varint(struct buffer *out, uint64_t value)
{
    out->count += wire_put_varint(buffer_room(out, LONGEST_VARINT), value);
}

static inline void wire_add_number(struct buffer *out, unsigned number, uint64_t value)
{
    if (value == 0)
        return;
    wire_add_varint(out, number << 3 | WIRE_VARINT);
    wire_add_varint(out, value);
}

static inline void wire_add_bytes(struct buffer *out, unsigned number, struct text payload)
{
    wire_add_varint(out, number << 3 | WIRE_BYTES);
    wire_add_varint(out, payload.length);
    buffer_add(out, payload);
}

#endif
