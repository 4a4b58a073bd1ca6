#include "formats/jfr/chunk.h"

enum { METADATA_RECORD, CONSTANTS_RECORD };

bool jfr_parse_header(struct text text, struct jfr_header *header)
{
    struct bytes bytes = bytes_of(text);
    if (!text_equal(bytes_take(&bytes, 4), TEXT("FLR\0")))
        return false;

    header->major_version = (unsigned)bytes_big_endian(&bytes, 2);
    bytes_take(&bytes, 2);
    header->size = bytes_big_endian(&bytes, 8);

    /* Where the last constants and the metadata are: of no use in a file that is cut off. */
    bytes_take(&bytes, 16);
    header->start_nanoseconds = (int64_t)bytes_big_endian(&bytes, 8);
    header->duration_nanoseconds = (int64_t)bytes_big_endian(&bytes, 8);
    header->start_ticks = (int64_t)bytes_big_endian(&bytes, 8);
    header->ticks_per_second = (int64_t)bytes_big_endian(&bytes, 8);
    header->is_finished = bytes_big_endian(&bytes, 1) == 0;
    bytes_take(&bytes, 3);
    return !bytes.failed;
}

static void list_pool(struct jfr_chunk *chunk, struct bytes *record)
{
    const uint32_t type = id_table_get(&chunk->types.by_id, jfr_varint(record));
    if (type == NO_ID)
        bytes_fail(record);

    for (uint64_t left = jfr_varint(record); left > 0 && !record->failed; left--) {
        const uint64_t key = jfr_varint(record);
        const struct jfr_constant constant = {record->at, NO_ID, NO_ID, NO_ID, NO_ID};
        jfr_skip_value(&chunk->types, type, record);

        /* A thread that is renamed is written again, and its last name is the one to show. */
        if (!record->failed)
            map_set(&chunk->pools.at[type], key, (uint32_t)vec_push(&chunk->constants, constant));
    }
}

static void list_constants(struct jfr_chunk *chunk, struct bytes record)
{
    /* The start, the duration, the distance to the record before, and a byte of flags. */
    for (int i = 0; i < 3; i++)
        jfr_varint(&record);
    bytes_take(&record, 1);

    for (uint64_t left = jfr_varint(&record); left > 0 && !record.failed; left--)
        list_pool(chunk, &record);
    chunk->is_damaged |= record.failed;
}

bool jfr_chunk_open(struct jfr_chunk *chunk, struct text body)
{
    *chunk = (struct jfr_chunk){0};
    VEC(struct bytes) constant_records = {0};
    struct bytes metadata = {.failed = true}, record;

    /* The last metadata holds all that earlier ones do. */
    struct text rest = body;
    for (uint64_t type_id; jfr_take_record(&rest, &type_id, &record);) {
        if (type_id == METADATA_RECORD)
            metadata = record;
        else if (type_id == CONSTANTS_RECORD)
            vec_push(&constant_records, record);
    }
    chunk->records = text_between(body.at, rest.at);
    chunk->is_damaged = rest.length > 0;

    const bool has_types = !metadata.failed && jfr_types_read(&chunk->types, metadata);
    vec_extend(&chunk->pools, chunk->types.all.count);
    for (size_t i = 0; has_types && i < constant_records.count; i++)
        list_constants(chunk, constant_records.at[i]);

    vec_free(&constant_records);
    return has_types;
}

void jfr_chunk_close(struct jfr_chunk *chunk)
{
    for (size_t type = 0; type < chunk->pools.count; type++)
        map_free(&chunk->pools.at[type]);
    vec_free(&chunk->pools);
    vec_free(&chunk->constants);
    jfr_types_free(&chunk->types);
}

struct jfr_object jfr_member(const struct jfr_chunk *chunk, struct jfr_object object,
                             const char *field)
{
    const unsigned index =
        object.start ? jfr_find_field(&chunk->types, object.type, field) : JFR_NO_FIELD;
    if (index == JFR_NO_FIELD)
        return (struct jfr_object){NO_ID, NULL};

    struct jfr_value value;
    struct bytes bytes = jfr_bytes_from(chunk, object.start);
    jfr_take_value(&chunk->types, object.type, &bytes, &value);

    const struct jfr_field *described = jfr_field_at(&chunk->types, object.type, index);
    if (!described->is_key)
        return (struct jfr_object){described->type, value.start[index]};

    const struct jfr_constant *constant = jfr_constant_in(chunk, object.type, &value, index);
    return (struct jfr_object){described->type, constant ? constant->start : NULL};
}

void jfr_add_text(struct buffer *out, const struct jfr_chunk *chunk, struct jfr_object object)
{
    if (object.start && chunk->types.all.at[object.type].encoding == JFR_FIELDS)
        object = jfr_member(chunk, object, "string");
    if (!object.start || chunk->types.all.at[object.type].encoding != JFR_STRING)
        return;

    uint64_t key;
    struct bytes bytes = jfr_bytes_from(chunk, object.start);
    if (!jfr_take_string(&bytes, out, &key))
        return;

    const uint32_t constant = map_get(&chunk->pools.at[object.type], key);
    if (constant != NO_ID) {
        bytes = jfr_bytes_from(chunk, chunk->constants.at[constant].start);
        jfr_take_string(&bytes, out, &key);
    }
}
