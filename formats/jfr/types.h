/* A flight recording describes its own layout: each chunk's metadata lists its types and their
 * fields. A field holds a number, a string, another type's fields, an array of one of those, or the
 * key of a constant. */
#ifndef FORMATS_JFR_TYPES_H
#define FORMATS_JFR_TYPES_H

#include "base/buffer.h"
#include "base/interner.h"
#include "formats/scan/bytes.h"
#include "formats/scan/id_table.h"

enum jfr_encoding { JFR_VARINT, JFR_BYTE, JFR_FLOAT, JFR_DOUBLE, JFR_STRING, JFR_FIELDS };

struct jfr_field {
    struct text name;
    uint64_t type_id;
    uint32_t type; /* in jfr_types.all */
    bool is_array, is_key;
    enum jfr_encoding encoding; /* of one element, where a key is a varint */
};

struct jfr_type {
    struct text name;
    enum jfr_encoding encoding;
    uint32_t first_field, field_count;
    bool is_flat; /* every field is one number */
};

/* Zeroed, there are none. */
struct jfr_types {
    VEC(struct jfr_type) all;
    VEC(struct jfr_field) fields;
    struct id_table by_id;
    struct arena names;
};

/* Like ULEB128, but a ninth byte is the last, and has eight bits. */
static inline uint64_t jfr_varint(struct bytes *bytes)
{
    uint64_t value = 0;
    for (unsigned shift = 0; bytes->at < bytes->end; shift += 7) {
        const unsigned char byte = (unsigned char)*bytes->at++;
        if (byte < 0x80 || shift == 56)
            return value | (uint64_t)byte << shift;
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    bytes_fail(bytes);
    return 0;
}

/* Takes a string, and adds it to `out` in UTF-8 unless that is NULL. For one that is only the key
 * of a constant, this sets `*key` and returns true. */
bool jfr_take_string(struct bytes *bytes, struct buffer *out, uint64_t *key);

/* Reads what follows the type of a metadata record. False if it is damaged. */
bool jfr_types_read(struct jfr_types *types, struct bytes record);
void jfr_types_free(struct jfr_types *types);

/* NO_ID if there is no such type. */
uint32_t jfr_find_type(const struct jfr_types *types, const char *name);

/* The fields of one value: a number or a key, and for anything else where it starts. Fields past
 * the limit are skipped, and a missing one reads as 0 and NULL. */
enum { JFR_FIELD_LIMIT = 31, JFR_NO_FIELD = JFR_FIELD_LIMIT };

struct jfr_value {
    uint64_t number[JFR_FIELD_LIMIT + 1];
    const char *start[JFR_FIELD_LIMIT + 1];
};

/* JFR_NO_FIELD if the type has none of that name, or is NO_ID. */
unsigned jfr_find_field(const struct jfr_types *types, uint32_t type, const char *name);

static inline const struct jfr_field *jfr_field_at(const struct jfr_types *types, uint32_t type,
                                                   unsigned field)
{
    return &types->fields.at[types->all.at[type].first_field + field];
}

/* Each takes one value of a type. `bytes` fails if it is damaged. */
void jfr_take_value(const struct jfr_types *types, uint32_t type, struct bytes *bytes,
                    struct jfr_value *value);
void jfr_skip_value(const struct jfr_types *types, uint32_t type, struct bytes *bytes);

#endif
