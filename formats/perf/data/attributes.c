#include "formats/perf/data/attributes.h"

#include <inttypes.h>

enum { WORD = sizeof(uint64_t), SMALLEST_ATTRIBUTE = 64 };

/* A big-endian compiler fills a word with bit fields from its top. */
static uint64_t take_flags(struct bytes *bytes)
{
    const uint64_t word = take_u64(bytes);
    if (!bytes->big_endian)
        return word;

    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        reversed |= (word >> bit & 1) << (63 - bit);
    return reversed;
}

/* The struct has grown with the years. The fields that an older one lacks read as 0. */
static struct attribute parse_attribute(struct bytes bytes)
{
    struct attribute attribute = {.type = take_u32(&bytes)};
    take_u32(&bytes); /* its size */
    attribute.config = take_u64(&bytes);
    attribute.period = take_u64(&bytes);
    attribute.sample_type = take_u64(&bytes);
    attribute.read_format = take_u64(&bytes);
    attribute.flags = take_flags(&bytes);
    take_array(&bytes, 3, WORD); /* wakeup_events and bp_type, config1, config2 */
    attribute.branch_type = take_u64(&bytes);
    attribute.register_mask = take_u64(&bytes);
    take_array(&bytes, 5, sizeof(uint32_t)); /* from sample_stack_user to aux_watermark */
    attribute.most_frames = (uint16_t)bytes_unsigned(&bytes, sizeof(uint16_t));
    return attribute;
}

static void add_attribute(struct attributes *attributes, struct bytes fields, struct bytes ids)
{
    const uint32_t index = (uint32_t)vec_push(&attributes->all, parse_attribute(fields));
    while (bytes_left(&ids) >= WORD)
        map_set(&attributes->by_id, take_u64(&ids), index);
}

bool attributes_read(struct attributes *attributes, const struct perf_file *file)
{
    struct buffer storage = {0}, id_storage = {0};
    struct bytes table = perf_file_section(file, file->attributes, &storage);
    uint64_t id_bytes = 0;

    while (bytes_left(&table)) {
        const struct bytes fields = take_array(&table, 1, file->attribute_size - 2 * WORD);
        const struct section section = take_section(&table);
        const struct bytes ids = perf_file_section(file, section, &id_storage);

        /* No two events share their ids, so together these fit in the file. */
        id_bytes += bytes_left(&ids);
        if (bytes_left(&fields) < SMALLEST_ATTRIBUTE || ids.failed || id_bytes > file->size)
            bytes_fail(&table);
        else
            add_attribute(attributes, fields, ids);
    }

    vec_free(&storage);
    vec_free(&id_storage);
    return !table.failed;
}

void attributes_read_record(struct attributes *attributes, struct bytes body)
{
    struct bytes start = body;
    take_u32(&start);
    const uint32_t size = take_u32(&start);

    const struct bytes fields = take_array(&body, 1, MAX(size, SMALLEST_ATTRIBUTE));
    if (!body.failed)
        add_attribute(attributes, fields, body);
}

struct attribute *attributes_find(const struct attributes *attributes, uint64_t id)
{
    const uint32_t index = map_get(&attributes->by_id, id);
    return index == NO_ID ? NULL : &attributes->all.at[index];
}

static size_t count_fields(const struct attribute *attribute, uint64_t fields)
{
    return (size_t)__builtin_popcountll(attribute->sample_type & fields);
}

/* Any record but a sample ends in those of these fields that its event's samples have:
 *
 *     TID  TIME  ID  STREAM_ID  CPU  IDENTIFIER */
static uint64_t word_from_end(struct bytes body, size_t words_after)
{
    bytes_take(&body, bytes_left(&body) - (words_after + 1) * WORD);
    return take_u64(&body);
}

/* perf sees to it that all the events of a recording have their ids in one place. */
static uint64_t id_of(const struct attribute *first, const struct perf_record *record)
{
    const bool has_identifier = first->sample_type & SAMPLE_IDENTIFIER;
    struct bytes body = record->body;
    if (record->type != RECORD_SAMPLE) {
        const size_t after = count_fields(first, SAMPLE_STREAM_ID | SAMPLE_CPU);
        return word_from_end(body, has_identifier ? 0 : after);
    }

    const size_t before = count_fields(first, SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR);
    take_array(&body, has_identifier ? 0 : before, WORD);
    return take_u64(&body);
}

struct attribute *attributes_of_record(const struct attributes *attributes,
                                       const struct perf_record *record)
{
    struct attribute *first = attributes->all.at;
    if (attributes->all.count <= 1 || !count_fields(first, SAMPLE_ID | SAMPLE_IDENTIFIER))
        return first;

    /* The records that perf makes up for what was already running have the id 0. */
    const uint64_t id = id_of(first, record);
    return id ? attributes_find(attributes, id) : first;
}

bool attributes_date_all_records(const struct attributes *attributes)
{
    for (size_t i = 0; i < attributes->all.count; i++) {
        const struct attribute *attribute = &attributes->all.at[i];
        if (!(attribute->sample_type & SAMPLE_TIME) ||
            !attribute_has(attribute, FLAG_SAMPLE_ID_ALL))
            return false;
    }
    return true;
}

uint64_t attributes_time_of(const struct attributes *attributes, const struct perf_record *record)
{
    const struct attribute *attribute = attributes_of_record(attributes, record);
    if (!attribute || !(attribute->sample_type & SAMPLE_TIME))
        return 0;

    const uint64_t later_fields = SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER;
    return word_from_end(record->body, count_fields(attribute, later_fields));
}

void attribute_set_name(struct attribute *attribute, struct text name)
{
    if (name.length == 0)
        return;

    free(attribute->name);
    attribute->name = text_copy(name);
}

/* perf writes the names last, so a recording that was killed has only the numbers. */
static void add_usual_name(struct buffer *name, const struct attribute *attribute)
{
    static const char *const hardware[] = {"cycles",
                                           "instructions",
                                           "cache-references",
                                           "cache-misses",
                                           "branches",
                                           "branch-misses",
                                           "bus-cycles",
                                           "stalled-cycles-frontend",
                                           "stalled-cycles-backend",
                                           "ref-cycles"};
    static const char *const software[] = {
        "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
        "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"};

    /* On a hybrid CPU, the top half says which kind of core. */
    const uint32_t number = (uint32_t)attribute->config;
    if (attribute->type == TYPE_HARDWARE && number < LENGTH(hardware))
        buffer_add_string(name, hardware[number]);
    else if (attribute->type == TYPE_SOFTWARE && number < LENGTH(software))
        buffer_add_string(name, software[number]);
    else if (attribute->type == TYPE_TRACEPOINT)
        buffer_printf(name, "tracepoint-%" PRIu32, number);
    else
        buffer_printf(name, "event-%" PRIu32 "-%#" PRIx64, attribute->type, attribute->config);

    const bool in_user = !attribute_has(attribute, FLAG_EXCLUDE_USER);
    const bool in_kernel = !attribute_has(attribute, FLAG_EXCLUDE_KERNEL);
    if (in_user != in_kernel)
        buffer_add_string(name, in_user ? ":u" : ":k");
}

void attributes_complete_names(struct attributes *attributes)
{
    struct interner names = {0};
    id_vec uses = {0};
    struct buffer name = {0};

    for (size_t i = 0; i < attributes->all.count; i++) {
        struct attribute *attribute = &attributes->all.at[i];
        name.count = 0;
        if (attribute->name)
            buffer_add_string(&name, attribute->name);
        else
            add_usual_name(&name, attribute);

        /* Two groups may each count cycles, and their sum would be twice the truth. */
        const uint32_t id = interner_add(&names, buffer_text(&name));
        vec_extend(&uses, (size_t)id + 1);
        if (++uses.at[id] > 1)
            buffer_printf(&name, "#%" PRIu32, uses.at[id]);
        attribute_set_name(attribute, buffer_text(&name));
    }

    interner_free(&names);
    vec_free(&uses);
    vec_free(&name);
}

void attributes_free(struct attributes *attributes)
{
    for (size_t i = 0; i < attributes->all.count; i++)
        free(attributes->all.at[i].name);
    vec_free(&attributes->all);
    map_free(&attributes->by_id);
}
