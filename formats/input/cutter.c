#include "formats/input/cutter.h"

enum {
    PROBE_BYTES = 2 << 10, /* a cut is first looked for in so many bytes */
    /* A probe reads its bytes once more, so a file whose cuts are further apart is streamed. */
    LONGEST_PROBE = 128 << 10,
    FEWEST_PIECES_IN_PLACE = 4
};

void cutter_start(struct cutter *cutter, const struct input *input,
                  const char *(*find_start)(struct text text), size_t piece_bytes)
{
    const uint64_t offset = input_offset(input);
    const bool is_large = input->status->size > offset + FEWEST_PIECES_IN_PLACE * piece_bytes;
    *cutter = (struct cutter){.source = *input,
                              .find_start = find_start,
                              .piece_bytes = piece_bytes,
                              .cuts_in_place = is_large && input_is_plain_file(input),
                              .offset = offset};
}

/* The first place in the file from `offset` on at which a piece may start, or 0 if none is near. */
static uint64_t probe_for_start(struct cutter *cutter, uint64_t offset)
{
    for (size_t length = MIN(PROBE_BYTES, cutter->piece_bytes); length <= LONGEST_PROBE;
         length *= 2) {
        char *bytes = buffer_room(&cutter->probe, length + INPUT_PADDING);
        if (!input_read_at(&cutter->source, offset, bytes, length))
            break;
        memset(bytes + length, 0, INPUT_PADDING);

        const char *start = cutter->find_start((struct text){bytes, length});
        if (start)
            return offset + (uint64_t)(start - bytes);
    }
    return 0;
}

bool cutter_cut_in_place(struct cutter *cutter, struct piece *piece)
{
    if (!cutter->cuts_in_place)
        return false;

    const uint64_t end = probe_for_start(cutter, cutter->offset + cutter->piece_bytes);
    if (end == 0) {
        cutter->cuts_in_place = false;
        return false;
    }

    piece->start = 0;
    piece->length = (size_t)(end - cutter->offset);
    piece->offset = cutter->offset;
    piece->is_in_file = true;
    error_clear(&piece->status.failure);
    cutter->offset = end;
    cutter->has_cut_in_place = true;
    return true;
}

static void make_room(struct piece *piece, size_t length)
{
    if (piece->buffer && length <= piece->capacity)
        return;

    /* Pieces differ a little in length. */
    piece->capacity = length + length / 8;
    free(piece->buffer);
    piece->buffer = memory_alloc(piece->capacity + INPUT_PADDING, 1);
}

static void pad(struct piece *piece)
{
    memset(piece->buffer + piece->start + piece->length, 0, INPUT_PADDING);
}

void cutter_fetch(const struct cutter *cutter, struct piece *piece)
{
    if (!piece->is_in_file)
        return;

    make_room(piece, piece->length);
    if (!input_read_at(&cutter->source, piece->offset, piece->buffer, piece->length)) {
        fail(&piece->status.failure, "the file became shorter or unreadable while it was read");
        memset(piece->buffer, 0, piece->length);
    }
    pad(piece);
}

/* Reads on until the window holds a piece, and returns its length. */
static size_t read_piece(struct cutter *cutter)
{
    struct input *source = &cutter->source;
    if (!input_need(source, cutter->piece_bytes / 2 + 1))
        return input_unread(source).length;

    /* A cut near the end of the window leaves little to be copied. */
    size_t length = input_unread(source).length;
    const size_t from = MIN(cutter->piece_bytes, length - MIN(PROBE_BYTES, length / 2));
    for (;;) {
        const char *start = cutter->find_start(text_after(input_unread(source), from));
        if (start)
            return (size_t)(start - source->at);
        if (source->ended)
            return length;

        /* Doubling keeps the searches linear. */
        const size_t doubled = MIN(length + (length - from), LINE_LIMIT);
        input_need(source, MAX(doubled, length + 1));
        length = input_unread(source).length;
    }
}

static void copy_piece(struct input *source, struct piece *piece)
{
    make_room(piece, piece->length);
    piece->start = 0;
    memcpy(piece->buffer, source->at, piece->length);
    source->at += piece->length;
}

/* The piece gets the window, and the source the piece's buffer, with the bytes that are left. */
static void swap_buffers(struct input *source, struct piece *piece)
{
    const struct input full = *source;
    source->at += piece->length;

    make_room(piece, input_unread(source).length);
    input_move_to(source, piece->buffer, piece->capacity);

    piece->buffer = full.buffer;
    piece->capacity = full.capacity;
    piece->start = (size_t)(full.at - full.buffer);
}

bool cutter_cut_stream(struct cutter *cutter, struct piece *piece)
{
    struct input *source = &cutter->source;
    if (cutter->has_cut_in_place && cutter->offset > input_offset(source))
        input_seek(source, cutter->offset);

    piece->length = read_piece(cutter);
    if (piece->length == 0 || source->status->failure.message)
        return false;

    piece->offset = input_offset(source);
    piece->is_in_file = false;
    error_clear(&piece->status.failure);
    piece->status = *source->status;
    if (piece->length * 2 < input_unread(source).length)
        copy_piece(source, piece);
    else
        swap_buffers(source, piece);
    pad(piece);
    return true;
}

struct input piece_input(struct piece *piece)
{
    const char *start = piece->buffer + piece->start;
    return (struct input){.at = start,
                          .end = start + piece->length,
                          .ended = true,
                          .status = &piece->status,
                          .buffer = piece->buffer,
                          .capacity = piece->capacity,
                          .dropped = piece->offset - piece->start};
}

void piece_free(struct piece *piece)
{
    free(piece->buffer);
    error_clear(&piece->status.failure);
}

static void put_back(struct input *source, uint64_t offset, struct piece *const *pieces,
                     size_t count)
{
    struct buffer bytes = {0};
    for (size_t i = 0; i < count; i++) {
        const struct text all = {pieces[i]->buffer + pieces[i]->start, pieces[i]->length};
        buffer_add(&bytes, text_after(all, i == 0 ? (size_t)(offset - pieces[0]->offset) : 0));
    }
    input_put_back(source, buffer_text(&bytes));
    vec_free(&bytes);
}

struct input cutter_end(struct cutter *cutter, uint64_t offset, struct piece *const *pieces,
                        size_t count)
{
    struct input *source = &cutter->source;
    if (cutter->has_cut_in_place)
        input_seek(source, count ? offset : MAX(cutter->offset, input_offset(source)));
    else if (count)
        put_back(source, offset, pieces, count);

    vec_free(&cutter->probe);
    return *source;
}
