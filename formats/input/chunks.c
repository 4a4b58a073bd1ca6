#include "formats/input/chunks.h"

#include "base/progress.h"
#include "base/threads.h"
#include "formats/input/cutter.h"

enum {
    CHUNK_BYTES = 256 << 10, /* it is still in the processor's cache when it is scanned */
    CHUNKS_ALONE = 4,        /* helpers start after so many, so a small input has none */
    MOST_HELPERS = 7,        /* taking is never so quick that more would have work */
    HELPERS_IN_TESTS = 2,
    SLOTS_PER_THREAD = 4,
    MOST_SLOTS = (MOST_HELPERS + 1) * SLOTS_PER_THREAD,
    MOST_BYTES_AHEAD = 2 * MOST_SLOTS * CHUNK_BYTES /* for chunks that long lines have stretched */
};

struct slot {
    struct chunk chunk;
    struct piece piece;
    bool is_scanned;
    struct slot *next_spare;
};

struct helper {
    struct chunks *chunks;
    pthread_t thread;
    void *scratch;
};

/* The counters only grow, and go round the ring:
 *
 *     [ being taken | scanned | being scanned | scanned | cut | cut |  empty  ]
 *       ^ taken                                           ^ claimed   ^ cut */
struct chunks {
    struct input *input;
    const struct chunk_scanner *scanner;
    const void *context;
    void *scratch; /* the reader's own */
    bool is_test;
    bool is_taking; /* the input holds a chunk */
    bool is_all_cut;
    uint64_t lines; /* before that chunk, or before the next */
    bool line_unfinished;
    struct helper helpers[MOST_HELPERS];

    pthread_mutex_t lock; /* guards the rest, but for the cutter once it streams */
    pthread_cond_t has_work, has_scanned;
    struct cutter cutter;
    size_t helper_count;
    struct slot *ring[MOST_SLOTS];
    struct slot *spares; /* the last one used is first, as the cache may still hold it */
    size_t taken, claimed, cut;
    size_t bytes_ahead;
    bool is_closing;
};

const char *chunk_start_at_line(struct text text)
{
    const char *line_end = find_byte(text.at, text_end(text), '\n');
    return line_end ? line_end + 1 : NULL;
}

static void free_block(void *block, void (*free_contents)(void *))
{
    if (free_contents)
        free_contents(block);
    free(block);
}

/* The functions from here to help() are called with the lock held. */

static struct slot *slot_at(const struct chunks *chunks, size_t number)
{
    return chunks->ring[number % MOST_SLOTS];
}

static bool has_room(const struct chunks *chunks)
{
    const size_t slots = chunks->helper_count ? (chunks->helper_count + 1) * SLOTS_PER_THREAD : 1;
    return chunks->cut - chunks->taken < slots && chunks->bytes_ahead < MOST_BYTES_AHEAD;
}

static struct slot *new_slot(const struct chunks *chunks, void *scratch)
{
    struct slot *slot = memory_zeroed(1, sizeof *slot);
    slot->chunk.result = memory_zeroed(1, chunks->scanner->result_size);
    slot->chunk.scratch = scratch;
    return slot;
}

/* Brings a slot to the front of the spare ones. It is one that the thread with this scratch has
 * used, or any for NULL: to write over what another core has in its cache costs 7% more processor
 * time for 142 MB of folded stacks. */
static struct slot *choose_spare(struct chunks *chunks, void *scratch)
{
    struct slot **link = &chunks->spares;
    while (*link && scratch && (*link)->chunk.scratch != scratch)
        link = &(*link)->next_spare;

    struct slot *slot = *link ? *link : new_slot(chunks, scratch);
    *link = slot->next_spare;
    slot->next_spare = chunks->spares;
    chunks->spares = slot;
    return slot;
}

/* The first spare slot now holds the next piece. */
static void add_to_ring(struct chunks *chunks)
{
    struct slot *slot = chunks->spares;
    chunks->spares = slot->next_spare;
    slot->is_scanned = false;
    chunks->bytes_ahead += slot->piece.length;
    chunks->ring[chunks->cut++ % MOST_SLOTS] = slot;
}

static void remove_from_ring(struct chunks *chunks)
{
    struct slot *slot = slot_at(chunks, chunks->taken++);
    chunks->bytes_ahead -= slot->piece.length;
    slot->next_spare = chunks->spares;
    chunks->spares = slot;
}

/* False if there was no chunk to scan. */
static bool scan_one(struct chunks *chunks, void *scratch)
{
    if (chunks->cutter.cuts_in_place && has_room(chunks) &&
        cutter_cut_in_place(&chunks->cutter, &choose_spare(chunks, scratch)->piece))
        add_to_ring(chunks);
    if (chunks->claimed == chunks->cut)
        return false;

    struct slot *slot = slot_at(chunks, chunks->claimed++);
    pthread_mutex_unlock(&chunks->lock);
    cutter_fetch(&chunks->cutter, &slot->piece);
    slot->chunk.input = piece_input(&slot->piece);
    slot->chunk.scratch = scratch;
    chunks->scanner->scan(chunks->context, &slot->chunk);
    pthread_mutex_lock(&chunks->lock);

    slot->is_scanned = true;
    pthread_cond_signal(&chunks->has_scanned);
    return true;
}

/* Only the reader's thread may read a stream, as that shows progress and may wait for long. */
static void cut_stream(struct chunks *chunks)
{
    while (!chunks->cutter.cuts_in_place && !chunks->is_all_cut && has_room(chunks)) {
        struct piece *piece = &choose_spare(chunks, NULL)->piece;
        pthread_mutex_unlock(&chunks->lock);
        chunks->is_all_cut = !cutter_cut_stream(&chunks->cutter, piece);
        pthread_mutex_lock(&chunks->lock);

        if (!chunks->is_all_cut)
            add_to_ring(chunks);
        pthread_cond_signal(&chunks->has_work);
    }
}

/* NULL if none is left. */
static struct slot *await_next(struct chunks *chunks)
{
    for (;;) {
        cut_stream(chunks);
        const bool is_cut = chunks->taken < chunks->cut;
        if (is_cut && slot_at(chunks, chunks->taken)->is_scanned)
            return slot_at(chunks, chunks->taken);
        if (!is_cut && chunks->is_all_cut)
            return NULL;
        if (!scan_one(chunks, chunks->scratch) && is_cut)
            pthread_cond_wait(&chunks->has_scanned, &chunks->lock);
    }
}

static void *help(void *argument)
{
    const struct helper *helper = argument;
    struct chunks *chunks = helper->chunks;
    pthread_mutex_lock(&chunks->lock);
    while (!chunks->is_closing)
        if (!scan_one(chunks, helper->scratch))
            pthread_cond_wait(&chunks->has_work, &chunks->lock);
    pthread_mutex_unlock(&chunks->lock);
    return NULL;
}

static bool claim_helper(const struct chunks *chunks)
{
    if (chunks->input->status->is_followed || chunks->is_all_cut)
        return false;
    if (chunks->is_test)
        return chunks->helper_count < HELPERS_IN_TESTS;
    return chunks->taken >= CHUNKS_ALONE && chunks->helper_count < MOST_HELPERS && core_claim();
}

static void release_helper(const struct chunks *chunks, struct helper *helper)
{
    free_block(helper->scratch, chunks->scanner->free_scratch);
    if (!chunks->is_test)
        core_release();
}

/* This is asked at every chunk, since a core comes free when another file has been read. */
static void add_helper(struct chunks *chunks)
{
    if (!claim_helper(chunks))
        return;

    struct helper *helper = &chunks->helpers[chunks->helper_count];
    helper->chunks = chunks;
    helper->scratch = memory_zeroed(1, chunks->scanner->scratch_size);
    if (thread_start(&helper->thread, help, helper))
        chunks->helper_count++;
    else
        release_helper(chunks, helper);
}

struct chunks *chunks_open(struct input *input, const struct chunk_scanner *scanner,
                           const void *context)
{
    const char *setting = getenv("PROFTUI_CHUNK_BYTES");
    int64_t bytes = 0;
    const bool is_test = setting && text_to_integer(text_of(setting), &bytes) && bytes > 0;

    struct chunks *chunks = memory_alloc(1, sizeof *chunks);
    *chunks = (struct chunks){.input = input,
                              .scanner = scanner,
                              .context = context,
                              .scratch = memory_zeroed(1, scanner->scratch_size),
                              .is_test = is_test,
                              .lines = input->line,
                              .line_unfinished = input->line_unfinished};
    pthread_mutex_init(&chunks->lock, NULL);
    pthread_cond_init(&chunks->has_work, NULL);
    pthread_cond_init(&chunks->has_scanned, NULL);
    cutter_start(&chunks->cutter, input, scanner->find_start,
                 is_test ? (size_t)MIN(bytes, CHUNK_BYTES) : CHUNK_BYTES);
    return chunks;
}

static void finish_taking(struct chunks *chunks)
{
    const struct input *scanned = &slot_at(chunks, chunks->taken)->chunk.input;
    chunks->lines = MAX(chunks->input->line, chunks->lines + scanned->line);
    chunks->line_unfinished = chunks->input->line_unfinished || scanned->line_unfinished;
    chunks->is_taking = false;
    remove_from_ring(chunks);
    pthread_cond_signal(&chunks->has_work);
}

/* A stream has noted its own progress and failures. */
static bool check_fetched(struct input_status *status, const struct piece *piece)
{
    if (!piece->is_in_file)
        return true;

    status->read = MAX(status->read, piece->offset + piece->length);
    if (piece->status.failure.message)
        return fail(&status->failure, "%s", piece->status.failure.message);
    return progress_poll(status->read, status->size) || fail(&status->failure, "cancelled");
}

const struct chunk *chunks_next(struct chunks *chunks)
{
    struct input *input = chunks->input;
    struct input_status *status = input->status;

    pthread_mutex_lock(&chunks->lock);
    if (chunks->is_taking)
        finish_taking(chunks);
    add_helper(chunks);
    struct slot *slot = status->failure.message ? NULL : await_next(chunks);
    pthread_mutex_unlock(&chunks->lock);
    if (!slot || !check_fetched(status, &slot->piece))
        return NULL;

    *input = piece_input(&slot->piece);
    input->status = status;
    input->line = chunks->lines;
    slot->chunk.lines_before = chunks->lines;
    chunks->is_taking = true;
    return &slot->chunk;
}

static void end_helpers(struct chunks *chunks)
{
    pthread_mutex_lock(&chunks->lock);
    chunks->is_closing = true;
    pthread_cond_broadcast(&chunks->has_work);
    pthread_mutex_unlock(&chunks->lock);

    for (size_t i = 0; i < chunks->helper_count; i++) {
        pthread_join(chunks->helpers[i].thread, NULL);
        release_helper(chunks, &chunks->helpers[i]);
    }
}

static void give_input_back(struct chunks *chunks)
{
    struct input *input = chunks->input;
    struct piece *pieces[MOST_SLOTS];
    size_t count = 0;
    if (chunks->is_taking) {
        chunks->lines = input->line;
        chunks->line_unfinished = input->line_unfinished;
        for (size_t number = chunks->taken; number < chunks->cut; number++)
            pieces[count++] = &slot_at(chunks, number)->piece;
    }

    *input = cutter_end(&chunks->cutter, count ? input_offset(input) : 0, pieces, count);
    input->line = chunks->lines;
    input->line_unfinished = chunks->line_unfinished;
}

void chunks_close(struct chunks *chunks)
{
    end_helpers(chunks);
    give_input_back(chunks);

    while (chunks->taken < chunks->cut)
        remove_from_ring(chunks);
    while (chunks->spares) {
        struct slot *slot = chunks->spares;
        chunks->spares = slot->next_spare;
        free_block(slot->chunk.result, chunks->scanner->free_result);
        piece_free(&slot->piece);
        free(slot);
    }

    free_block(chunks->scratch, chunks->scanner->free_scratch);
    pthread_cond_destroy(&chunks->has_scanned);
    pthread_cond_destroy(&chunks->has_work);
    pthread_mutex_destroy(&chunks->lock);
    free(chunks);
}
