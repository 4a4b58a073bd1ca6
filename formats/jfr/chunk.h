/* One chunk of a flight recording, which stands alone: a header, and records that each give their
 * size and type. Stacks, methods, classes and threads are constants, mostly written after the
 * events that name them by key. So they are listed first, and decoded when an event needs them. */
#ifndef FORMATS_JFR_CHUNK_H
#define FORMATS_JFR_CHUNK_H

#include "formats/jfr/types.h"

enum { JFR_HEADER_BYTES = 68 };

struct jfr_header {
    unsigned major_version;
    uint64_t size; /* with the header */
    int64_t start_nanoseconds, duration_nanoseconds, start_ticks, ticks_per_second;
    bool is_finished;
};

/* False unless `text` starts with a header. */
bool jfr_parse_header(struct text text, struct jfr_header *header);

/* Beside its bytes is what it has been read as, each NO_ID at first. A damaged file may use one
 * constant in several ways, so these are kept apart. */
struct jfr_constant {
    const char *start;
    uint32_t stack, method, thread, class;
};

struct jfr_chunk {
    struct text records; /* those that are whole; borrowed from the input */
    bool is_damaged;     /* records or constants were left out */
    struct jfr_types types;
    VEC(struct jfr_constant) constants;
    VEC(struct map) pools; /* by type, from a key to its constant */
};

/* Finds the types and the constants in what follows a header. False if there are no types. Either
 * way the chunk is to be closed. */
bool jfr_chunk_open(struct jfr_chunk *chunk, struct text body);
void jfr_chunk_close(struct jfr_chunk *chunk);

/* Takes the next record. False at the end, or at one that does not fit. */
static inline bool jfr_take_record(struct text *records, uint64_t *type_id, struct bytes *fields)
{
    *fields = bytes_of(*records);
    const uint64_t size = jfr_varint(fields);
    *type_id = jfr_varint(fields);
    if (fields->failed || size > records->length || size < (uint64_t)(fields->at - records->at))
        return false;

    fields->end = records->at + size;
    *records = text_after(*records, (size_t)size);
    return true;
}

/* The constant whose key is in a field of `value`, or NULL. */
static inline struct jfr_constant *jfr_constant_in(const struct jfr_chunk *chunk, uint32_t type,
                                                   const struct jfr_value *value, unsigned field)
{
    if (field == JFR_NO_FIELD || !jfr_field_at(&chunk->types, type, field)->is_key)
        return NULL;

    const struct map *pool = &chunk->pools.at[jfr_field_at(&chunk->types, type, field)->type];
    const uint32_t constant = map_get(pool, value->number[field]);
    return constant == NO_ID ? NULL : &chunk->constants.at[constant];
}

/* A value anywhere in the chunk, for what is read seldom and so by name. Each step on one whose
 * `start` is NULL gives another such. */
struct jfr_object {
    uint32_t type;
    const char *start;
};

/* The value of a field, which may be a constant. */
struct jfr_object jfr_member(const struct jfr_chunk *chunk, struct jfr_object object,
                             const char *field);

/* Adds the text of a string or a symbol, if the object is one. */
void jfr_add_text(struct buffer *out, const struct jfr_chunk *chunk, struct jfr_object object);

static inline struct bytes jfr_bytes_from(const struct jfr_chunk *chunk, const char *start)
{
    return bytes_of(text_between(start, text_end(chunk->records)));
}

#endif
