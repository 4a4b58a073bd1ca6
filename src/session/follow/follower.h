/* Follows a file that grows or is replaced. Another process reads it (tail.h) and sends snapshots,
 * so the browser never waits for the file or for its parsing. */
#ifndef SESSION_FOLLOW_FOLLOWER_H
#define SESSION_FOLLOW_FOLLOWER_H

#include "formats/format.h"

/* All of the file up to one moment. */
struct snapshot {
    uint32_t run; /* grows each time that the file is replaced */
    bool is_last; /* nothing will follow, as when a pipe is closed */
    struct document document;
    struct error error; /* why there is no document, which may only be so for now */
};

struct follower;

/* `path` is "-" for standard input. No other thread may be running. */
struct follower *follower_start(const char *path, const struct load_options *options,
                                struct error *error);
void follower_stop(struct follower *follower);

/* When this can be read, there is more to receive. */
int follower_descriptor(const struct follower *follower);

/* Sleeps until it can, or for so long; -1 is for ever. */
void follower_await(const struct follower *follower, int milliseconds);

/* Whether a part of a snapshot has arrived. */
bool follower_is_receiving(const struct follower *follower);

/* Takes a little of what has arrived, without waiting. True if that completes a snapshot. */
bool follower_receive(struct follower *follower, struct functions *functions,
                      struct snapshot *snapshot);

/* Unpacks a document (document/pack.h) into a session's table of functions. */
void document_receive(struct text packed, struct document *document, struct functions *shared);

/* Leaves it zeroed. */
void snapshot_free(struct snapshot *snapshot);

#endif
