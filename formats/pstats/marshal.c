#include "formats/pstats/marshal.h"

#include "base/map.h"
#include "base/progress.h"
#include "formats/scan/bytes.h"

enum { REMEMBER = 0x80, ITEMS_BEFORE_FIRST_LINE = 8 };

/* A tuple or dictionary whose end has not been reached. */
struct container {
    uint32_t value, items;
};

struct decoder {
    struct marshal result;
    struct bytes rest;
    id_vec remembered; /* for 'r' */
    id_vec interned;   /* for Python 2's 'R' */
    VEC(struct container) open;
    size_t code_header; /* the bytes before the items of a code object, once they are known */
};

static bool stop(struct decoder *decoder, const char *fault)
{
    decoder->result.fault = fault;
    return false;
}

static bool was_whole(struct decoder *decoder)
{
    return !decoder->rest.failed || stop(decoder, "cut off");
}

static bool take_bytes(struct decoder *decoder, uint64_t length, struct text *bytes)
{
    *bytes = bytes_take(&decoder->rest, length);
    return was_whole(decoder);
}

static bool take_number(struct decoder *decoder, size_t size, uint64_t *number)
{
    *number = bytes_little_endian(&decoder->rest, size);
    return was_whole(decoder);
}

static bool take_text(struct decoder *decoder, size_t length_size, struct marshal_value *value)
{
    uint64_t length;
    value->kind = MARSHAL_TEXT;
    return take_number(decoder, length_size, &length) && take_bytes(decoder, length, &value->text);
}

static bool take_integer(struct decoder *decoder, size_t size, struct marshal_value *value)
{
    uint64_t bits = 0;
    const bool taken = take_number(decoder, size, &bits);
    value->kind = MARSHAL_INTEGER;
    value->integer = size == 4 ? (int32_t)bits : (int64_t)bits;
    return taken;
}

/* A signed count of 15-bit digits, and then those, lowest first. */
static bool take_long(struct decoder *decoder, struct marshal_value *value)
{
    if (!take_integer(decoder, 4, value))
        return false;
    const int64_t count = value->integer;
    uint64_t magnitude = 0, digit;
    for (int64_t i = 0; i < MAX(count, -count); i++) {
        if (!take_number(decoder, 2, &digit))
            return false;
        if (i > 4 || digit >> (i < 4 ? 15 : 3))
            value->kind = MARSHAL_OTHER;
        else
            magnitude |= digit << 15 * i;
    }
    value->integer = count < 0 ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

static bool take_real(struct decoder *decoder, bool is_spelled, struct marshal_value *value)
{
    if (!(is_spelled ? take_text(decoder, 1, value) : take_integer(decoder, 8, value)))
        return false;
    /* In the binary form, the union already holds the bits. */
    value->kind = MARSHAL_REAL;
    return !is_spelled || text_to_double(value->text, &value->real) || stop(decoder, "damaged");
}

static bool take_reference(struct decoder *decoder, const id_vec *known,
                           struct marshal_value *value)
{
    uint64_t index;
    if (!take_number(decoder, 4, &index))
        return false;
    if (index >= known->count || !decoder->result.values.at[known->at[index]].end)
        return stop(decoder, "damaged");
    value->kind = MARSHAL_REFERENCE;
    value->target = marshal_follow(&decoder->result, known->at[index]);
    return true;
}

static bool take_tuple(struct decoder *decoder, size_t length_size, struct marshal_value *value)
{
    uint64_t length = 0;
    const bool taken = take_number(decoder, length_size, &length);
    value->kind = MARSHAL_TUPLE;
    value->length = (uint32_t)length;
    return taken;
}

static bool skip(struct decoder *decoder, size_t length)
{
    struct text skipped;
    return take_bytes(decoder, length, &skipped);
}

/* Five integers precede its bytecode, or six in Python 3.8 to 3.10. */
static bool take_code(struct decoder *decoder, struct marshal_value *value)
{
    if (!decoder->code_header)
        decoder->code_header =
            bytes_left(&decoder->rest) > 20 && (unsigned char)decoder->rest.at[20] % REMEMBER == 's'
                ? 20
                : 24;
    value->kind = MARSHAL_CODE;
    value->length = ITEMS_BEFORE_FIRST_LINE + 1;
    return skip(decoder, decoder->code_header);
}

/* From Python 3.11 on, the fifth item is bytes and not a tuple, and there is one more table. */
static bool skip_first_line(struct decoder *decoder, uint32_t code)
{
    struct marshal_value *values = decoder->result.values.at;
    uint32_t item = code + 1;
    for (int i = 0; i < 4; i++)
        item = values[item].end;
    values[code].length += values[marshal_follow(&decoder->result, item)].kind == MARSHAL_TEXT;
    return skip(decoder, 4);
}

static bool take_payload(struct decoder *decoder, char type, struct marshal_value *value)
{
    switch (type) {
    case 'N':
    case 'T':
    case 'F':
    case '.':
        return true;
    case 'y':
        return skip(decoder, 2 * sizeof(double));
    case 'c':
        return take_code(decoder, value);
    case ':':
        *value = (struct marshal_value){.kind = MARSHAL_TUPLE, .length = 3};
        return true;
    case '{':
        value->kind = MARSHAL_DICT;
        return true;
    case ')':
    case '(':
    case '[':
    case '>':
        return take_tuple(decoder, type == ')' ? 1 : 4, value);
    case 'i':
    case 'I':
        return take_integer(decoder, type == 'i' ? 4 : 8, value);
    case 'l':
        return take_long(decoder, value);
    case 'g':
    case 'f':
        return take_real(decoder, type == 'f', value);
    case 'r':
    case 'R':
        return take_reference(decoder, type == 'r' ? &decoder->remembered : &decoder->interned,
                              value);
    default:
        return type && strchr("zZaAuts", type)
                   ? take_text(decoder, type == 'z' || type == 'Z' ? 1 : 4, value)
                   : stop(decoder, "damaged");
    }
}

static void close_container(struct decoder *decoder)
{
    const uint32_t value = decoder->open.at[--decoder->open.count].value;
    decoder->result.values.at[value].end = (uint32_t)decoder->result.values.count;
}

/* Follows each value and each end of a dictionary. False when there is no more to read. */
static bool close_full_containers(struct decoder *decoder)
{
    while (decoder->open.count) {
        const struct container *innermost = vec_last(&decoder->open);
        const struct marshal_value *value = &decoder->result.values.at[innermost->value];
        if (value->kind == MARSHAL_CODE && innermost->items == ITEMS_BEFORE_FIRST_LINE)
            return skip_first_line(decoder, innermost->value);
        if (value->kind == MARSHAL_DICT || innermost->items < value->length)
            return true;
        close_container(decoder);
    }
    return false;
}

static bool end_dict(struct decoder *decoder)
{
    if (decoder->open.count == 0 || vec_last(&decoder->open)->items % 2 ||
        decoder->result.values.at[vec_last(&decoder->open)->value].kind != MARSHAL_DICT)
        return stop(decoder, "damaged");
    close_container(decoder);
    return true;
}

/* A value is remembered before its items are. */
static bool take_value(struct decoder *decoder)
{
    uint64_t code;
    if (!take_number(decoder, 1, &code))
        return false;
    const char type = (char)(code % REMEMBER);
    if (type == '0')
        return end_dict(decoder);
    const uint32_t index = (uint32_t)decoder->result.values.count;
    struct marshal_value value = {.kind = MARSHAL_OTHER};
    if (index == NO_ID - 1)
        return stop(decoder, "damaged");
    if (!take_payload(decoder, type, &value))
        return false;
    if (code & REMEMBER)
        vec_push(&decoder->remembered, index);
    if (type == 't')
        vec_push(&decoder->interned, index);
    if (decoder->open.count)
        vec_last(&decoder->open)->items++;
    if (value.kind == MARSHAL_TUPLE || value.kind == MARSHAL_DICT || value.kind == MARSHAL_CODE)
        vec_push(&decoder->open, (struct container){index, 0});
    else
        value.end = index + 1;
    vec_push(&decoder->result.values, value);
    return true;
}

struct marshal marshal_read(struct text bytes)
{
    struct decoder decoder = {.rest = bytes_of(bytes)};
    for (bool more = true; more && progress_step(decoder.result.values.count, 0);)
        more = take_value(&decoder) && close_full_containers(&decoder);
    decoder.result.offset = bytes.length - bytes_left(&decoder.rest);
    vec_free(&decoder.remembered);
    vec_free(&decoder.interned);
    vec_free(&decoder.open);
    return decoder.result;
}

bool marshal_unpack(const struct marshal *marshal, uint32_t tuple,
                    const struct marshal_value **items, uint32_t length)
{
    const struct marshal_value *values = marshal->values.at;
    tuple = marshal_follow(marshal, tuple);
    if (values[tuple].kind != MARSHAL_TUPLE || values[tuple].length != length)
        return false;
    for (uint32_t i = 0, item = tuple + 1; i < length; i++, item = values[item].end)
        items[i] = &values[marshal_follow(marshal, item)];
    return true;
}
