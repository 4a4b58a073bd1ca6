#include "session/follow/tail.h"

#include "base/clock.h"
#include "formats/input/decode.h"

#include <errno.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAUSE_MILLISECONDS = 100,
    SNAPSHOT_MILLISECONDS = 1000,
    /* Snapshots of a large profile come less often, and so take at most this part of a core. */
    SNAPSHOT_SHARE_DIVISOR = 4
};

/* Returns whether `descriptor`, which may be -1, can be read. */
static bool pause_for(int descriptor, int browser, int milliseconds)
{
    struct pollfd watched[] = {{.fd = descriptor, .events = POLLIN}, {.fd = browser}};
    poll(watched, LENGTH(watched), milliseconds);
    if (watched[1].revents)
        _exit(EXIT_SUCCESS);
    return watched[0].revents != 0;
}

void tail_pause(int browser)
{
    pause_for(-1, browser, PAUSE_MILLISECONDS);
}

static int64_t milliseconds_of(struct timeval time)
{
    return (int64_t)time.tv_sec * 1000 + time.tv_usec / 1000;
}

static void reap_snapshot(struct tail *tail, int options)
{
    int status = 0;
    struct rusage usage;
    if (tail->snapshot == 0 || wait4(tail->snapshot, &status, options, &usage) <= 0)
        return;

    /* It may have handed over half a message, which nothing can follow. */
    if (!WIFEXITED(status) || WEXITSTATUS(status) != EXIT_SUCCESS)
        _exit(EXIT_FAILURE);

    const int64_t cost = milliseconds_of(usage.ru_utime) + milliseconds_of(usage.ru_stime);
    tail->next_snapshot =
        tail->snapshot_start + MAX(SNAPSHOT_MILLISECONDS, cost * SNAPSHOT_SHARE_DIVISOR);
    tail->snapshot = 0;
}

void tail_await_snapshot(struct tail *tail)
{
    reap_snapshot(tail, 0);
}

static void fork_if_due(struct tail *tail)
{
    reap_snapshot(tail, WNOHANG);
    const int64_t now = clock_milliseconds();
    if (!tail->has_caught_up || !tail->has_news || tail->snapshot || now < tail->next_snapshot)
        return;

    /* If there is no memory for a fork, it is tried again in a second. */
    tail->snapshot_start = now;
    tail->next_snapshot = now + SNAPSHOT_MILLISECONDS;
    const pid_t child = fork();
    if (child == 0)
        tail->is_snapshot = tail->status.is_growing = true;
    if (child > 0) {
        tail->snapshot = child;
        tail->has_news = false;
    }
}

static void remember(struct tail *tail, const char *bytes, size_t count)
{
    const size_t added = MIN(count, sizeof tail->last_bytes);
    const size_t kept = MIN(tail->last_count, sizeof tail->last_bytes - added);
    memmove(tail->last_bytes, tail->last_bytes + tail->last_count - kept, kept);
    memcpy(tail->last_bytes + kept, bytes + count - added, added);
    tail->last_count = kept + added;

    tail->status.read += count;
    tail->has_news = true;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static bool still_has_last_bytes(const struct tail *tail)
{
    char bytes[TAIL_REMEMBERED_BYTES];
    const off_t start = (off_t)(tail->status.read - tail->last_count);
    return pread(tail->descriptor, bytes, tail->last_count, start) == (ssize_t)tail->last_count &&
           memcmp(bytes, tail->last_bytes, tail->last_count) == 0;
}

/* A rerun truncates the file, and may have written past the old end before anyone looks. */
static bool is_rewritten(const struct tail *tail)
{
    struct stat now;
    if (fstat(tail->descriptor, &now) != 0 || is_same_version(&now, &tail->seen))
        return false;

    if (!still_has_last_bytes(tail))
        return true;

    /* Written to, and no longer. An append stamps the time before it changes the size, so look
     * once more. */
    if ((uint64_t)now.st_size != tail->status.read || now.st_size != tail->seen.st_size)
        return false;
    tail_pause(tail->browser);
    return fstat(tail->descriptor, &now) == 0 && (uint64_t)now.st_size <= tail->status.read;
}

static bool has_other_file_taken_its_name(const struct tail *tail)
{
    struct stat named;
    return stat(tail->path, &named) == 0 && !is_same_file(&named, &tail->seen);
}

/* Each of these two gives 0, after a pause, if there is nothing to read. */

static size_t read_pipe(struct tail *tail, char *to, size_t room)
{
    if (!pause_for(tail->descriptor, tail->browser, PAUSE_MILLISECONDS))
        return 0;

    /* A pipe may never run dry, and what it has given so far is all that there is. */
    tail->has_caught_up = true;
    const ssize_t count = read(tail->descriptor, to, room);
    tail->has_ended = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    return (size_t)MAX(count, 0);
}

static size_t read_file(struct tail *tail, char *to, size_t room)
{
    /* Before the read, so that whatever happens after it counts as a change. */
    fstat(tail->descriptor, &tail->seen);

    const ssize_t count = read(tail->descriptor, to, room);
    if (count > 0)
        return (size_t)count;
    if (count < 0 && errno != EINTR) {
        tail->has_ended = true;
        return fail(&tail->status.failure, "%s", strerror(errno));
    }

    tail->has_caught_up = true;
    fork_if_due(tail);
    if (tail->is_snapshot)
        return 0;

    tail->has_ended = has_other_file_taken_its_name(tail);
    tail_pause(tail->browser);
    tail->has_ended |= (uint64_t)tail->seen.st_size < tail->status.read || is_rewritten(tail);
    return 0;
}

static size_t read_tail(struct feed *feed, char *to, size_t room)
{
    struct tail *tail = (struct tail *)feed;
    while (!tail->has_ended && !tail->is_snapshot) {
        fork_if_due(tail);
        if (tail->is_snapshot)
            break;

        const size_t count = tail->path ? read_file(tail, to, room) : read_pipe(tail, to, room);
        if (count) {
            remember(tail, to, count);
            return count;
        }
    }
    return 0;
}

static void close_tail(struct feed *feed)
{
    (void)feed;
}

struct input *tail_open(struct tail *tail, const char *path, int descriptor, int browser)
{
    *tail = (struct tail){.feed = {read_tail, close_tail},
                          .status.is_followed = true,
                          .descriptor = descriptor,
                          .browser = browser};
    fstat(descriptor, &tail->seen);
    if (path && S_ISREG(tail->seen.st_mode))
        tail->path = path;

    /* A file that is empty is news too. */
    tail->has_news = tail->path != NULL;
    return decode_input(input_from(&tail->feed, &tail->status));
}

bool tail_await_change(const struct tail *tail)
{
    struct stat named;
    do
        pause_for(-1, tail->browser, SNAPSHOT_MILLISECONDS);
    while (stat(tail->path, &named) != 0 ||
           (is_same_file(&named, &tail->seen) && is_same_version(&named, &tail->seen)));
    return is_same_file(&named, &tail->seen) && named.st_size >= tail->seen.st_size &&
           still_has_last_bytes(tail);
}
