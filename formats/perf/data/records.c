#include "formats/perf/data/records.h"

#include "base/progress.h"

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

enum { HEADER_BYTES = 8, WINDOW_BYTES = 128 << 10 };

/* A sample this long holds a copy of the stack. To skip it, seeking is quicker than reading. */
enum { LONG_SAMPLE_BYTES = 4096 };

static struct text unread(const struct window *window)
{
    return text_after(buffer_text(&window->bytes), window->taken);
}

static void empty(struct window *window)
{
    window->bytes.count = 0;
    window->taken = 0;
}

static const struct perf_part *current_part(const struct perf_records *records)
{
    return &records->file->parts.at[records->part];
}

static uint64_t left_in_part(const struct perf_records *records)
{
    const struct section all = current_part(records)->records;
    return all.offset + all.size - records->offset;
}

static bool fault(struct perf_records *records, enum records_fault kind)
{
    if (records->fault == RECORDS_WHOLE) {
        records->fault = kind;
        records->fault_offset = records->offset;
    }
    return false;
}

static struct text read_more(struct perf_records *records, size_t size)
{
    struct buffer *storage = &records->storage;
    const struct text kept = records->unread;
    if (kept.length)
        memmove(storage->at, kept.at, kept.length);
    storage->count = kept.length;

    const struct section missing = {records->offset + kept.length,
                                    MIN(size, left_in_part(records)) - kept.length};
    perf_read_section(current_part(records)->descriptor, missing, storage);
    return buffer_text(storage);
}

static bool refill(struct perf_records *records, size_t wanted)
{
    if (!progress_poll(records->done, records->total))
        return false;

    const bool is_long = records->last_size >= LONG_SAMPLE_BYTES;
    if (is_long && !records->skips_samples && !records->ahead) {
        const struct section rest = {records->offset, left_in_part(records)};
        records->ahead =
            read_ahead_start((struct perf_part){current_part(records)->descriptor, rest});
    }

    if (records->ahead)
        records->unread = read_ahead_at(records->ahead, records->offset);
    else
        records->unread = read_more(records, is_long ? wanted : WINDOW_BYTES);
    return records->unread.length >= wanted || fault(records, RECORDS_CUT_OFF);
}

static inline bool need(struct perf_records *records, size_t wanted)
{
    return records->unread.length >= wanted || refill(records, wanted);
}

static bool advance(struct perf_records *records, uint64_t size)
{
    if (size > left_in_part(records))
        return fault(records, RECORDS_CUT_OFF);

    records->unread = text_after(records->unread, MIN(size, records->unread.length));
    records->offset += size;
    records->done += size;
    return true;
}

/* Returns the size of the whole record. */
static inline size_t read_header(const struct perf_records *records, struct text text,
                                 struct perf_record *record)
{
    struct bytes header = {text.at, text.at + HEADER_BYTES, records->file->big_endian, false};
    record->type = take_u32(&header);
    record->misc = (uint16_t)bytes_unsigned(&header, sizeof(uint16_t));
    return bytes_unsigned(&header, sizeof(uint16_t));
}

static inline void set_body(const struct perf_records *records, struct text text, size_t size,
                            struct perf_record *record)
{
    record->body =
        (struct bytes){text.at + HEADER_BYTES, text.at + size, records->file->big_endian, false};
}

static bool is_skipped(const struct perf_records *records, const struct perf_record *record)
{
    return records->skips_samples && record->type == RECORD_SAMPLE;
}

/* Two types of record are followed by data that their size leaves out. */
static uint64_t size_of_appendix(const struct perf_record *record)
{
    struct bytes body = record->body;
    if (record->type == RECORD_HEADER_TRACING_DATA)
        return take_u32(&body);
    if (record->type == RECORD_AUXTRACE)
        return take_u64(&body);
    return 0;
}

/* What was read ahead is in another core's cache. Of a sample with a stack, the start and the last
 * word are needed, and the next is most likely as long as this. This saves 10 ms for 40,000. */
static inline __attribute__((always_inline)) void expect_next(struct text unread, size_t size)
{
    enum { LINE_BYTES = 64, USUALLY_NEEDED = 1024 };
    if (size < LONG_SAMPLE_BYTES || unread.length <= 2 * size)
        return;

    for (size_t at = 0; at < USUALLY_NEEDED; at += LINE_BYTES)
        __builtin_prefetch(unread.at + size + at);
    __builtin_prefetch(unread.at + 2 * size - LINE_BYTES);
    __builtin_prefetch(unread.at + 2 * size);
}

static inline bool take_plain(struct perf_records *records, struct perf_record *record)
{
    if (left_in_part(records) == 0 || !need(records, HEADER_BYTES))
        return false;

    const size_t size = read_header(records, records->unread, record);
    if (size < HEADER_BYTES)
        return fault(records, RECORDS_DAMAGED);

    record->offset = records->offset;
    records->last_size = size;
    if (is_skipped(records, record))
        return advance(records, size);
    if (!need(records, size))
        return false;

    expect_next(records->unread, size);
    set_body(records, records->unread, size, record);
    return advance(records, size) && advance(records, size_of_appendix(record));
}

#ifdef HAVE_ZSTD
static void drop_taken(struct window *window)
{
    const struct text kept = unread(window);
    if (kept.length)
        memmove(window->bytes.at, kept.at, kept.length);
    window->bytes.count = kept.length;
    window->taken = 0;
}
#endif

/* All the compressed records of a file are one zstd stream, and the records inside it may begin in
 * one and end in the next. */
static bool unpack(struct perf_records *records)
{
#ifdef HAVE_ZSTD
    if (!records->zstd)
        records->zstd = memory_checked(ZSTD_createDStream());

    struct window *window = &records->unpacked;
    drop_taken(window);
    ZSTD_inBuffer in = {records->packed.at, records->packed.length, 0};
    ZSTD_outBuffer out = {buffer_room(&window->bytes, WINDOW_BYTES), WINDOW_BYTES, 0};
    if (ZSTD_isError(ZSTD_decompressStream(records->zstd, &out, &in)))
        return fault(records, RECORDS_DAMAGED);

    window->bytes.count += out.pos;
    records->packed = text_after(records->packed, in.pos);
    records->may_unpack_more = records->packed.length > 0 || out.pos == out.size;
    return progress_poll(records->done, records->total);
#else
    return fault(records, RECORDS_NEED_ZSTD);
#endif
}

static void start_unpacking(struct perf_records *records, struct perf_record *record)
{
    uint64_t size = bytes_left(&record->body);
    if (record->type == RECORD_COMPRESSED2)
        size = take_u64(&record->body);

    records->packed = bytes_take(&record->body, size);
    records->may_unpack_more = true;
}

static bool take_from_part(struct perf_records *records, struct perf_record *record)
{
    for (;;) {
        const struct text text = unread(&records->unpacked);
        size_t size = SIZE_MAX;
        if (text.length >= HEADER_BYTES)
            size = read_header(records, text, record);
        if (size < HEADER_BYTES)
            return fault(records, RECORDS_DAMAGED);

        if (size <= text.length) {
            set_body(records, text, size, record);
            record->offset = records->offset - records->last_size;
            records->unpacked.taken += size;
            return true;
        }

        if (records->may_unpack_more) {
            if (!unpack(records))
                return false;
        } else if (!take_plain(records, record)) {
            return text.length > 0 && fault(records, RECORDS_CUT_OFF);
        } else if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2) {
            start_unpacking(records, record);
        } else {
            return true;
        }
    }
}

static void stop_unpacking(struct perf_records *records)
{
#ifdef HAVE_ZSTD
    ZSTD_freeDStream(records->zstd);
#endif
    records->zstd = NULL;
    records->may_unpack_more = false;
    empty(&records->unpacked);
}

static void enter_part(struct perf_records *records, size_t part)
{
    stop_unpacking(records);
    read_ahead_end(records->ahead);
    records->ahead = NULL;
    records->unread = TEXT("");

    records->part = part;
    if (part < records->file->parts.count)
        records->offset = current_part(records)->records.offset;
}

void perf_records_start(struct perf_records *records, const struct perf_file *file,
                        bool skips_samples)
{
    *records = (struct perf_records){.file = file, .skips_samples = skips_samples};
    enter_part(records, 0);

    uint64_t size = 0;
    for (size_t i = 0; i < file->parts.count; i++)
        size += file->parts.at[i].records.size;

    /* The walk that skips the samples comes first, and is the quicker one. */
    records->total = skips_samples ? size * 10 : size + size / 9;
    records->done = skips_samples ? 0 : size / 9;
}

bool perf_records_next(struct perf_records *records, struct perf_record *record)
{
    while (records->part < records->file->parts.count && !progress_cancelled()) {
        if (!take_from_part(records, record)) {
            enter_part(records, records->part + 1);
            continue;
        }

        record->number = ++records->count;
        if (!is_skipped(records, record))
            return true;
    }
    return false;
}

void perf_records_free(struct perf_records *records)
{
    stop_unpacking(records);
    read_ahead_end(records->ahead);
    vec_free(&records->storage);
    vec_free(&records->unpacked.bytes);
}
