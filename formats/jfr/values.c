/* Reading and skipping the values of any type. */
#include "base/escape.h"
#include "formats/jfr/types.h"

enum { NULL_STRING, EMPTY_STRING, STRING_KEY, UTF8_STRING, UTF16_STRING, LATIN1_STRING };

/* The JDK's own types nest three deep. */
enum { NESTING_LIMIT = 16 };

static void take_characters(struct bytes *bytes, bool are_varints, struct buffer *out)
{
    const uint64_t count = jfr_varint(bytes);
    uint32_t high_half = 0;

    for (uint64_t i = 0; i < count && !bytes->failed; i++) {
        uint32_t code = (uint16_t)(are_varints ? jfr_varint(bytes) : bytes_big_endian(bytes, 1));
        if (code >= 0xd800 && code < 0xdc00) {
            high_half = code;
            continue;
        }

        if (code >= 0xdc00 && code < 0xe000 && high_half)
            code = 0x10000 + ((high_half - 0xd800) << 10) + (code - 0xdc00);
        high_half = 0;
        if (out)
            utf8_add(out, code);
    }
}

bool jfr_take_string(struct bytes *bytes, struct buffer *out, uint64_t *key)
{
    const uint64_t form = bytes_big_endian(bytes, 1);
    if (form == STRING_KEY) {
        *key = jfr_varint(bytes);
    } else if (form == UTF8_STRING) {
        const struct text text = bytes_take(bytes, jfr_varint(bytes));
        if (out)
            buffer_add(out, text);
    } else if (form == UTF16_STRING || form == LATIN1_STRING) {
        take_characters(bytes, form == UTF16_STRING, out);
    } else if (form != NULL_STRING && form != EMPTY_STRING) {
        bytes_fail(bytes);
    }
    return form == STRING_KEY;
}

/* Anything but fields. Only an integer's value is given. */
static inline uint64_t take_plain(enum jfr_encoding encoding, struct bytes *bytes)
{
    uint64_t key;
    if (encoding == JFR_VARINT)
        return jfr_varint(bytes);
    if (encoding == JFR_BYTE)
        return bytes_big_endian(bytes, 1);

    if (encoding == JFR_STRING)
        jfr_take_string(bytes, NULL, &key);
    else
        bytes_take(bytes, encoding == JFR_FLOAT ? 4 : 8);
    return 0;
}

/* Fields that are still to be skipped: from `next` to `end`, and then all of them `repeats` times.
 */
struct level {
    const struct jfr_field *first, *next, *end;
    uint64_t repeats;
};

static void skip_flat(const struct level *level, uint64_t count, struct bytes *bytes)
{
    for (; count > 0 && !bytes->failed; count--)
        for (const struct jfr_field *field = level->first; field < level->end; field++)
            take_plain(field->encoding, bytes);
}

/* Every value takes at least a byte, which bounds the work whatever the counts say. */
static void skip_fields(const struct jfr_types *types, const struct jfr_field *first,
                        uint32_t count, struct bytes *bytes)
{
    struct level levels[NESTING_LIMIT];
    struct level *level = levels;
    *level = (struct level){first, first, first + count, 0};

    while (!bytes->failed) {
        if (level->next == level->end && level->repeats > 0) {
            level->repeats--;
            level->next = level->first;
        } else if (level->next == level->end) {
            if (level == levels)
                return;
            level--;
            continue;
        }

        const struct jfr_field *field = level->next++;
        uint64_t elements = field->is_array ? jfr_varint(bytes) : 1;
        if (field->encoding != JFR_FIELDS) {
            for (; elements > 0 && !bytes->failed; elements--)
                take_plain(field->encoding, bytes);
            continue;
        }

        const struct jfr_type *type = &types->all.at[field->type];
        const struct jfr_field *inner = types->fields.at + type->first_field;
        const struct level nested = {inner, inner + type->field_count, inner + type->field_count,
                                     elements};
        if (type->is_flat)
            skip_flat(&nested, elements, bytes);
        else if (level + 1 < levels + NESTING_LIMIT)
            *++level = nested;
        else
            bytes_fail(bytes);
    }
}

void jfr_skip_value(const struct jfr_types *types, uint32_t type, struct bytes *bytes)
{
    const struct jfr_type *described = &types->all.at[type];
    if (described->encoding == JFR_FIELDS)
        skip_fields(types, types->fields.at + described->first_field, described->field_count,
                    bytes);
    else
        take_plain(described->encoding, bytes);
}

void jfr_take_value(const struct jfr_types *types, uint32_t type, struct bytes *bytes,
                    struct jfr_value *value)
{
    const struct jfr_type *described = &types->all.at[type];
    value->number[JFR_NO_FIELD] = 0;
    value->start[JFR_NO_FIELD] = NULL;

    for (uint32_t i = 0; i < described->field_count; i++) {
        const struct jfr_field *field = &types->fields.at[described->first_field + i];
        const char *const start = bytes->at;
        uint64_t number = 0;
        if (field->is_array || field->encoding == JFR_FIELDS)
            skip_fields(types, field, 1, bytes);
        else
            number = take_plain(field->encoding, bytes);

        if (i < JFR_FIELD_LIMIT) {
            value->number[i] = number;
            value->start[i] = start;
        }
    }
}
