/* Walks over the records of a recording in the order of its files, which is not that of time.
 * Those that `perf record -z` has packed come unpacked. */
#ifndef FORMATS_PERF_DATA_RECORDS_H
#define FORMATS_PERF_DATA_RECORDS_H

#include "formats/perf/data/abi.h"
#include "formats/perf/data/read_ahead.h"

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct bytes body; /* valid until the next record */
    uint64_t number;   /* counts from 1 */
    uint64_t offset;   /* in its file; for a packed record, that of the packing */
};

enum records_fault {
    RECORDS_WHOLE,
    RECORDS_CUT_OFF, /* a file ends inside a record */
    RECORDS_DAMAGED, /* nothing says where the next record begins */
    RECORDS_NEED_ZSTD,
};

/* The unread part of a buffer. */
struct window {
    struct buffer bytes;
    size_t taken;
};

struct perf_records {
    const struct perf_file *file;
    bool skips_samples;       /* they are counted, but neither read nor given */
    enum records_fault fault; /* the first; the rest of that file is left out */
    uint64_t fault_offset;

    size_t part;
    uint64_t offset;      /* of the next record in the part */
    uint64_t last_size;   /* of the record before that */
    uint64_t count;       /* of the records so far */
    uint64_t done, total; /* bytes, for progress */
    struct text unread;   /* begins at `offset`, and lies in one of the next two */
    struct buffer storage;
    struct read_ahead *ahead; /* NULL until the part has had a long sample */
    struct text packed;       /* what is left of a compressed record */
    bool may_unpack_more;     /* even with no more input */
    struct window unpacked;
    void *zstd;
};

void perf_records_start(struct perf_records *records, const struct perf_file *file,
                        bool skips_samples);
/* False at the end, and after a cancel. */
bool perf_records_next(struct perf_records *records, struct perf_record *record);
void perf_records_free(struct perf_records *records);

#endif
