/* Cuts an input into pieces, each of which is an input of its own. This is the part of chunks.h
 * that knows nothing of threads.
 *
 * A large plain file is cut in place: only a few bytes around each cut are read, and the piece is
 * fetched later, by any thread. Its end, and any other input, is cut as it streams by. */
#ifndef FORMATS_INPUT_CUTTER_H
#define FORMATS_INPUT_CUTTER_H

#include "base/buffer.h"
#include "formats/input/input.h"

/* A zeroed piece is empty. It keeps its buffer from one cut to the next. */
struct piece {
    char *buffer;
    size_t capacity;      /* without the padding */
    size_t start, length; /* in the buffer */
    uint64_t offset;      /* in the input */
    bool is_in_file;      /* and has yet to be fetched */
    struct input_status status;
};

struct cutter {
    struct input source;
    const char *(*find_start)(struct text text);
    size_t piece_bytes;
    bool has_cut_in_place;
    bool cuts_in_place;
    uint64_t offset; /* of the next piece that is cut in place */
    struct buffer probe;
};

/* Takes the input over until cutter_end(). */
void cutter_start(struct cutter *cutter, const struct input *input,
                  const char *(*find_start)(struct text text), size_t piece_bytes);

/* For any one thread at a time. False once the rest has to be streamed. */
bool cutter_cut_in_place(struct cutter *cutter, struct piece *piece);
/* For the thread that owns the input, after that. False at the end, and after a failure. */
bool cutter_cut_stream(struct cutter *cutter, struct piece *piece);

/* For any thread. A failure goes to the piece's status. */
void cutter_fetch(const struct cutter *cutter, struct piece *piece);
struct input piece_input(struct piece *piece);
void piece_free(struct piece *piece);

/* Gives the input back, to go on at `offset`. The pieces are the last that were cut, in order, from
 * the one which holds that offset. With none, the input goes on after the last piece. */
struct input cutter_end(struct cutter *cutter, uint64_t offset, struct piece *const *pieces,
                        size_t count);

#endif
