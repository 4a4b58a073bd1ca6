#include "formats/input/input.h"

#include "base/progress.h"
#include "formats/input/decode.h"
#include "formats/input/read_ahead.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

/* The window is small enough to stay in the processor's cache. */
enum { WINDOW_BYTES = 256 << 10, WAIT_MILLISECONDS = 50 };

struct file_feed {
    struct feed feed;
    struct input_status *status;
    int descriptor;
    off_t start; /* of the input, as standard input may have been read from; negative for a pipe */
};

/* A pipe can be silent for long, and a cancel must still get through. */
static bool wait_for_bytes(const struct file_feed *file)
{
    struct pollfd watched = {.fd = file->descriptor, .events = POLLIN};
    do {
        if (!progress_poll(file->status->read, file->status->size))
            return fail(&file->status->failure, "cancelled");
    } while (file->status->size == 0 && poll(&watched, 1, WAIT_MILLISECONDS) <= 0);
    return true;
}

/* A rerun of the profiled program truncates its profile, and the end then comes too soon. */
static bool has_shrunk(const struct file_feed *file)
{
    struct stat facts;
    return file->status->size > 0 && fstat(file->descriptor, &facts) == 0 &&
           (uint64_t)facts.st_size < file->status->size;
}

static size_t read_file(struct feed *feed, char *to, size_t room)
{
    const struct file_feed *file = (struct file_feed *)feed;
    while (wait_for_bytes(file)) {
        const ssize_t count = read(file->descriptor, to, room);
        if (count == 0 && has_shrunk(file))
            return fail(&file->status->failure, "the file became shorter while it was read");
        if (count >= 0) {
            file->status->read += (uint64_t)count;
            return (size_t)count;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail(&file->status->failure, "%s", strerror(errno));
    }
    return 0;
}

static void close_file(struct feed *feed)
{
    free(feed);
}

/* The buffer now holds `length` bytes, none of them taken. */
static void set_unread(struct input *input, size_t length)
{
    input->at = input->buffer;
    input->end = input->buffer + length;
    memset(input->buffer + length, 0, INPUT_PADDING);
}

static void set_capacity(struct input *input, size_t capacity)
{
    input->capacity = capacity;
    input->buffer = memory_resize(input->buffer, capacity + INPUT_PADDING, 1);
}

struct input *input_from(struct feed *feed, struct input_status *status)
{
    struct input *input = memory_zeroed(1, sizeof *input);
    input->feed = feed;
    input->status = status;
    set_capacity(input, WINDOW_BYTES);
    set_unread(input, 0);
    return input;
}

static struct input *open_directly(int descriptor, struct input_status *status)
{
    const struct file_feed file = {
        {read_file, close_file}, status, descriptor, lseek(descriptor, 0, SEEK_CUR)};
    return decode_input(input_from(memory_copy(&file, 1, sizeof file), status));
}

/* Merely reading a file costs too little to be worth a thread, and a pipe's writer is one. */
static bool is_worth_a_thread(int descriptor, uint64_t size)
{
    char magic[MAGIC_BYTES];
    return size > WINDOW_BYTES && pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
           needs_decoding((struct text){magic, sizeof magic});
}

struct input *input_open(int descriptor, struct input_status *status)
{
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode))
        status->size = (uint64_t)facts.st_size;

    struct input *ahead = NULL;
    if (is_worth_a_thread(descriptor, status->size))
        ahead = read_ahead_open(open_directly, descriptor, status);
    return ahead ? ahead : open_directly(descriptor, status);
}

void input_close(struct input *input)
{
    input->feed->close(input->feed);
    free(input->buffer);
    free(input);
}

/* A window that is outgrown twice gets room for huge pages, which costs nothing until it is used.
 * Doubling instead takes a tenth longer for 5 MB of very long lines. */
static size_t next_capacity(size_t capacity)
{
    enum { ROOMY_BYTES = 16 << 20 };
    const size_t least = capacity < (size_t)2 * WINDOW_BYTES ? WINDOW_BYTES : ROOMY_BYTES;
    return MAX(capacity * 2, least);
}

static bool read_more(struct input *input)
{
    if (input->ended)
        return false;

    const size_t kept = input_unread(input).length;
    input->dropped = input_offset(input);
    if (input->at != input->buffer)
        memmove(input->buffer, input->at, kept);
    if (kept > input->capacity / 2 || input->capacity < WINDOW_BYTES)
        set_capacity(input, next_capacity(input->capacity));

    const size_t room = MIN(input->capacity - kept, WINDOW_BYTES);
    size_t added = 0;
    if (!input->status->failure.message)
        added = input->feed->read(input->feed, input->buffer + kept, room);

    set_unread(input, kept + added);
    input->ended = added == 0;
    return added > 0;
}

bool input_more(struct input *input)
{
    if (input_unread(input).length <= LINE_LIMIT || input->ended)
        return read_more(input);

    input->ended = true;
    return fail(&input->status->failure, "a line or value is longer than the limit of 256 MB");
}

bool input_all(struct input *input)
{
    bool too_large = input->status->size > WHOLE_INPUT_LIMIT;
    while (!too_large && read_more(input))
        too_large = input_unread(input).length > WHOLE_INPUT_LIMIT;

    if (too_large)
        fail(&input->status->failure, "this format is read whole, and the limit for that is 4 GB");
    return !input->status->failure.message;
}

void input_release(struct input *input)
{
    input->dropped += (uint64_t)(input->end - input->buffer);
    set_capacity(input, 0);
    set_unread(input, 0);
}

void input_abandon(struct input *input)
{
    input->at = input->end;
    input->ended = true;
}

bool input_is_plain_file(const struct input *input)
{
    return input->feed->read == read_file && input->status->size > 0;
}

bool input_read_at(const struct input *input, uint64_t offset, char *to, size_t count)
{
    const struct file_feed *file = (const struct file_feed *)input->feed;
    for (size_t done = 0; done < count;) {
        const off_t position = file->start + (off_t)(offset + done);
        const ssize_t added = pread(file->descriptor, to + done, count - done, position);
        if (added == 0 || (added < 0 && errno != EINTR))
            return false;
        done += (size_t)MAX(added, 0);
    }
    return true;
}

void input_seek(struct input *input, uint64_t offset)
{
    const struct file_feed *file = (const struct file_feed *)input->feed;
    if (lseek(file->descriptor, file->start + (off_t)offset, SEEK_SET) < 0)
        fail(&input->status->failure, "%s", strerror(errno));

    input->status->read = offset;
    input->dropped = offset;
    input->ended = false;
    set_unread(input, 0);
}

void input_move_to(struct input *input, char *buffer, size_t capacity)
{
    const struct text unread = input_unread(input);
    memcpy(buffer, unread.at, unread.length);
    input->dropped = input_offset(input);
    input->buffer = buffer;
    input->capacity = capacity;
    set_unread(input, unread.length);
}

void input_put_back(struct input *input, struct text bytes)
{
    const size_t start = (size_t)(input->at - input->buffer);
    const size_t kept = input_unread(input).length;
    input->dropped = input_offset(input) - bytes.length;
    set_capacity(input, MAX(input->capacity, bytes.length + kept));

    memmove(input->buffer + bytes.length, input->buffer + start, kept);
    if (bytes.length)
        memcpy(input->buffer, bytes.at, bytes.length);
    set_unread(input, bytes.length + kept);
}

const char *input_find_line_end(struct input *input)
{
    size_t searched = 0;
    do {
        const struct text fresh = text_after(input_unread(input), searched);
        const char *found = memchr(fresh.at, '\n', fresh.length);
        if (found)
            return found;
        searched += fresh.length;
    } while (input_more(input));

    /* After a failure, or while the file is being written, what is left is not a whole line. */
    if (input->status->failure.message || input->status->is_growing)
        input->at = input->end;
    return input->end;
}
