#include "formats/input/read_ahead.h"

#include "base/progress.h"
#include "base/threads.h"

enum { CHUNKS = 8, CHUNK_BYTES = 256 << 10 };

struct chunk {
    size_t length; /* 0 for the end */
    uint64_t read; /* how far into the file the worker was after it */
    char bytes[CHUNK_BYTES];
};

/* The worker owns `inner` and the chunks from `filled` on; the reader owns those before.
 * The two counters only grow, and go round the ring of chunks:
 *
 *     [ free | being read | full | full | being filled | free ]
 *              ^ taken                    ^ filled */
struct read_ahead {
    struct feed feed;
    struct input_status *status, inner;
    input_opener *open;
    int descriptor;
    pthread_t worker;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    size_t filled, taken;
    bool stopping;
    size_t used; /* of the chunk that is being taken */
    struct chunk chunks[CHUNKS];
};

static void advance(struct read_ahead *ahead, size_t *counter)
{
    pthread_mutex_lock(&ahead->lock);
    ++*counter;
    pthread_cond_signal(&ahead->moved);
    pthread_mutex_unlock(&ahead->lock);
}

static struct chunk *wait_for_room(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled - ahead->taken == CHUNKS && !ahead->stopping)
        pthread_cond_wait(&ahead->moved, &ahead->lock);
    struct chunk *chunk = ahead->stopping ? NULL : &ahead->chunks[ahead->filled % CHUNKS];
    pthread_mutex_unlock(&ahead->lock);
    return chunk;
}

/* Once the input's own window is empty, its feed decodes straight into the chunk. */
static size_t take_bytes(struct input *input, char *to, size_t room)
{
    const size_t count = MIN(input_unread(input).length, room);
    if (count) {
        memcpy(to, input->at, count);
        input->at += count;
        return count;
    }

    if (input->ended || input->status->failure.message)
        return 0;
    return input->feed->read(input->feed, to, room);
}

static void *work(void *context)
{
    struct read_ahead *ahead = context;
    struct input *input = ahead->open(ahead->descriptor, &ahead->inner);
    for (bool more = true; more;) {
        struct chunk *chunk = wait_for_room(ahead);
        if (!chunk)
            break;

        chunk->length = take_bytes(input, chunk->bytes, CHUNK_BYTES);
        chunk->read = ahead->inner.read;
        more = chunk->length > 0;
        advance(ahead, &ahead->filled);
    }
    input_close(input);
    return NULL;
}

static const struct chunk *wait_for_chunk(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled == ahead->taken)
        pthread_cond_wait(&ahead->moved, &ahead->lock);
    pthread_mutex_unlock(&ahead->lock);
    return &ahead->chunks[ahead->taken % CHUNKS];
}

/* After its last chunk the worker no longer writes to `inner`. */
static void pass_on_ending(const struct read_ahead *ahead)
{
    ahead->status->cut_off = ahead->inner.cut_off;
    ahead->status->trailing = ahead->inner.trailing;
    if (ahead->inner.failure.message)
        fail(&ahead->status->failure, "%s", ahead->inner.failure.message);
}

static size_t read_chunk(struct feed *feed, char *to, size_t room)
{
    struct read_ahead *ahead = (struct read_ahead *)feed;
    struct input_status *status = ahead->status;
    if (!progress_poll(status->read, status->size))
        return fail(&status->failure, "cancelled");

    const struct chunk *chunk = wait_for_chunk(ahead);
    status->read = chunk->read;
    if (chunk->length == 0) {
        pass_on_ending(ahead);
        return 0;
    }

    const size_t count = MIN(chunk->length - ahead->used, room);
    memcpy(to, chunk->bytes + ahead->used, count);
    ahead->used += count;
    if (ahead->used == chunk->length) {
        ahead->used = 0;
        advance(ahead, &ahead->taken);
    }
    return count;
}

static void release(struct read_ahead *ahead)
{
    pthread_cond_destroy(&ahead->moved);
    pthread_mutex_destroy(&ahead->lock);
    error_clear(&ahead->inner.failure);
    free(ahead);
}

static void stop(struct feed *feed)
{
    struct read_ahead *ahead = (struct read_ahead *)feed;
    pthread_mutex_lock(&ahead->lock);
    ahead->stopping = true;
    pthread_cond_signal(&ahead->moved);
    pthread_mutex_unlock(&ahead->lock);

    pthread_join(ahead->worker, NULL);
    release(ahead);
}

struct input *read_ahead_open(input_opener *open, int descriptor, struct input_status *status)
{
    struct read_ahead *ahead = memory_zeroed(1, sizeof *ahead);
    ahead->feed = (struct feed){read_chunk, stop};
    ahead->status = status;
    ahead->inner.size = status->size;
    ahead->open = open;
    ahead->descriptor = descriptor;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->moved, NULL);

    if (thread_start(&ahead->worker, work, ahead))
        return input_from(&ahead->feed, status);
    release(ahead);
    return NULL;
}
