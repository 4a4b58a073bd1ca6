/* The bytes of a file or pipe that is still being written. Where a plain feed would end, this one
 * waits for more, and about once a second it forks:
 *
 *     the follower    read ... wait ... read ... wait ...        its reader never sees an end
 *                        \                 \
 *     a snapshot          end, finish        end, finish         a copy of the reader does
 *
 * So every byte is read and parsed once, and no reader needs a way to copy its state. */
#ifndef SESSION_FOLLOW_TAIL_H
#define SESSION_FOLLOW_TAIL_H

#include "formats/input/input.h"

#include <sys/stat.h>

enum { TAIL_REMEMBERED_BYTES = 256 };

struct tail {
    struct feed feed;
    struct input_status status;
    const char *path; /* NULL for a pipe */
    int descriptor;
    int browser; /* the follower ends when the other end of this is closed */

    struct stat seen; /* the file just before it was last read */
    char last_bytes[TAIL_REMEMBERED_BYTES];
    size_t last_count;
    bool has_caught_up;
    bool has_news;  /* since the last snapshot */
    bool has_ended; /* the pipe is closed, or the file is replaced */

    bool is_snapshot; /* this process is one */
    pid_t snapshot;   /* the one under way, or 0 */
    int64_t snapshot_start, next_snapshot;
};

/* The tail borrows the descriptor, and must outlive the input. */
struct input *tail_open(struct tail *tail, const char *path, int descriptor, int browser);

/* Waits until the snapshot under way has been handed over. */
void tail_await_snapshot(struct tail *tail);

/* For a reader that has stopped before the file did: waits until the file changes in any way.
 * True if it seems only to have been added to. */
bool tail_await_change(const struct tail *tail);

/* Sleeps for a moment, and ends the process if the browser has gone. */
void tail_pause(int browser);

#endif
