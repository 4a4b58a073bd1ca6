/* The bytes of a recording, which can be read in any order and more than once.
 *
 *     a file    header | ids | attributes | records ... | table of features | features
 *     a pipe    header | records ...       the attributes and features are records too
 *     a folder  "data" is such a file, and "data.0", "data.1"... hold only more records
 *
 * What comes through a pipe or a decompressor is first copied to a temporary file with no name. */
#ifndef FORMATS_PERF_DATA_FILE_H
#define FORMATS_PERF_DATA_FILE_H

#include "formats/format.h"
#include "formats/scan/bytes.h"

#include <time.h>

struct section {
    uint64_t offset, size;
};

/* One run of records. */
struct perf_part {
    int descriptor;
    struct section records;
};

enum { FEATURE_LIMIT = 64 };

struct perf_file {
    VEC(struct perf_part) parts; /* the first is the file with the header */
    uint64_t size;               /* of that file */
    time_t written;              /* 0 if that is not known */
    bool big_endian;
    bool is_unfinished; /* perf never came back to say where the records end */
    bool is_cut_off;    /* it is shorter than its header says */
    uint64_t attribute_size;
    struct section attributes;
    struct section features[FEATURE_LIMIT]; /* empty where absent */
};

bool perf_file_detect(struct text head);

/* It must be closed even if this fails. */
bool perf_file_open(struct perf_file *file, struct load *load);
void perf_file_close(struct perf_file *file);

/* Reads as much of a section as the descriptor has, to the end of `out`. */
void perf_read_section(int descriptor, struct section section, struct buffer *out);

/* A section of the file with the header. The cursor has failed if that is not all there. */
struct bytes perf_file_section(const struct perf_file *file, struct section section,
                               struct buffer *storage);

static inline uint32_t take_u32(struct bytes *bytes)
{
    return (uint32_t)bytes_unsigned(bytes, sizeof(uint32_t));
}

static inline uint64_t take_u64(struct bytes *bytes)
{
    return bytes_unsigned(bytes, sizeof(uint64_t));
}

/* A cursor over the next `count` items of `size` bytes. */
static inline struct bytes take_array(struct bytes *bytes, uint64_t count, uint64_t size)
{
    uint64_t length;
    if (__builtin_mul_overflow(count, size, &length))
        length = UINT64_MAX;

    const struct text taken = bytes_take(bytes, length);
    return (struct bytes){taken.at, text_end(taken), bytes->big_endian, bytes->failed};
}

struct section take_section(struct bytes *bytes);

#endif
