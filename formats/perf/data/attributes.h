/* The events that were recorded. Each has an attribute, which says what its samples hold, and an
 * id for each CPU or thread that it was opened on. */
#ifndef FORMATS_PERF_DATA_ATTRIBUTES_H
#define FORMATS_PERF_DATA_ATTRIBUTES_H

#include "formats/perf/data/records.h"

struct attribute {
    uint32_t type;
    uint64_t config;
    uint64_t period; /* of a sample that does not give its own */
    uint64_t sample_type, read_format, branch_type;
    uint64_t register_mask;
    uint64_t flags;       /* see attribute_has() */
    uint16_t most_frames; /* the kernel's limit on a call chain; 0 for its default */
    char *name;           /* NULL until it is known */
};

/* Zeroed, there are none. */
struct attributes {
    VEC(struct attribute) all;
    struct map by_id;
};

static inline bool attribute_has(const struct attribute *attribute, enum attribute_flag flag)
{
    return attribute->flags >> flag & 1;
}

/* Those of a file's header. False if they are damaged. */
bool attributes_read(struct attributes *attributes, const struct perf_file *file);
/* The one in a pipe's RECORD_HEADER_ATTR. */
void attributes_read_record(struct attributes *attributes, struct bytes body);

/* NULL if there is no such id. */
struct attribute *attributes_find(const struct attributes *attributes, uint64_t id);

/* The event that a record from the kernel belongs to, or NULL. */
struct attribute *attributes_of_record(const struct attributes *attributes,
                                       const struct perf_record *record);

/* Whether every record from the kernel says when it happened. */
bool attributes_date_all_records(const struct attributes *attributes);
/* For one that is no sample, if they do. */
uint64_t attributes_time_of(const struct attributes *attributes, const struct perf_record *record);

void attribute_set_name(struct attribute *attribute, struct text name);
/* Names those that the recording does not name, and numbers those that share a name. */
void attributes_complete_names(struct attributes *attributes);

void attributes_free(struct attributes *attributes);

#endif
