/* Reading an input on all cores. It is cut into chunks, any thread scans a chunk into a result,
 * and the reader takes the results in order. The reader scans too when it has nothing to take.
 *
 *     the input   |  chunk 0  |  chunk 1  |  chunk 2  |  chunk 3  |  chunk 4  |
 *
 *     a helper    |scan 1     |scan 2     |scan 4     |
 *     the reader  |scan 0     |0 |1 |scan 3     |2 |3 |4 |
 *
 *     struct chunks *chunks = chunks_open(input, &scanner, &layout);
 *     for (const struct chunk *chunk; (chunk = chunks_next(chunks));)
 *         add_rows(reader, chunk->result);
 *     chunks_close(chunks);
 *
 * What a reader builds must not depend on where the cuts fall, or on which thread scans what. So a
 * scan only prepares: it splits fields, parses numbers and hashes names. Ids and warnings are given
 * out when a chunk is taken.
 *
 * A small input, one that is followed, and one for which no core is free get no helper, which a
 * reader cannot tell. For tests, PROFTUI_CHUNK_BYTES=N in the environment asks for chunks of about
 * N bytes, and for helpers however small the input and however few the cores. */
#ifndef FORMATS_INPUT_CHUNKS_H
#define FORMATS_INPUT_CHUNKS_H

#include "formats/input/input.h"

struct chunk {
    /* The scan reads this as a whole input that ends with the chunk. Its lines count from 1, and
     * its offsets are those of the file. Pointers into it hold until the chunk has been taken. */
    struct input input;
    /* Zeroed at first, and later as the scan of an earlier chunk left it, to reuse its arrays. */
    void *result;
    /* Zeroed at first, and kept by the thread that scans, for all its chunks. Those are taken in
     * the order in which it scanned them, while it goes on with later ones. */
    void *scratch;
    uint64_t lines_before; /* known only when the chunk is taken */
};

struct chunk_scanner {
    /* The first place in `text` at which a chunk may start, or NULL to be shown more. The text
     * starts anywhere in the input and is padded. A chunk may be no longer than LINE_LIMIT. */
    const char *(*find_start)(struct text text);
    /* Runs on any thread, so it may change nothing but the chunk, its result and its scratch. */
    void (*scan)(const void *context, struct chunk *chunk);

    size_t result_size, scratch_size;
    /* Each is optional, and frees what the block points to. */
    void (*free_result)(void *result);
    void (*free_scratch)(void *scratch);
};

/* The usual find_start. */
const char *chunk_start_at_line(struct text text);

/* The first chunk starts with the input's unread bytes. What the scan reads through `context` may
 * not change until the chunks are closed. */
struct chunks *chunks_open(struct input *input, const struct chunk_scanner *scanner,
                           const void *context);

/* The next chunk, scanned; NULL at the end of the input, and after a failure or a cancel.
 *
 * Until the next call, the input itself holds just this chunk, all unread, and its `line` is
 * `lines_before`. So the reader can move `at` and `line` to anything that the scan could not deal
 * with, and read or warn there as usual. The next chunk's lines count on from the last line that
 * either the scan or the reader has counted. */
const struct chunk *chunks_next(struct chunks *chunks);

/* Ends the helpers. A reader that stops early leaves `at` and `line` where it has stopped, and the
 * input then goes on from there. */
void chunks_close(struct chunks *chunks);

#endif
