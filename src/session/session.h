/* The files that the user named, loaded and added up. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "base/interner.h"
#include "formats/format.h"
#include "session/follow/follower.h"

struct inputs {
    VEC(const char *) paths; /* "-" is standard input */
    struct load_options options;
};

struct session {
    struct functions functions;
    struct inputs inputs, baseline_inputs; /* borrowed */
    uint64_t fingerprint;                  /* of the inputs when they were loaded */
    struct document document;
    struct document baseline;  /* zeroed unless there is one to compare with */
    struct follower *follower; /* NULL unless the file is being followed */
    bool counts_peaks; /* it began by comparing several runs; see document_reduce_to_peak() */

    /* Which file on disk each of the profile's source files has turned out to be. */
    struct interner source_files;
    VEC(const char *) source_paths; /* by source file; NULL until it is known */
};

/* Changes whenever one of the input files does. */
uint64_t session_fingerprint(const struct session *session);

/* Starts the follower of the one input. */
bool session_follow(struct session *session, struct error *error);

/* Given the inputs in an otherwise zeroed session. With a follower it loads only the baseline. */
bool session_load(struct session *session, struct error *error);

/* Fails for a pipe. */
bool session_check_rereadable(const struct session *session, struct error *error);

/* Reads the inputs again, leaving the session as it is. */
bool session_load_again(struct session *session, struct document *document, struct error *error);

/* Reads the baseline's inputs, likewise. */
bool session_load_baseline(struct session *session, struct document *document, struct error *error);

void session_free(struct session *session);

/* Every warning about the inputs and about comparing them, added to `warnings`. */
void session_warnings(const struct session *session, bool comparing, struct warnings *warnings);

/* Whether `path` is one of the files that the session reads. */
bool session_reads(const struct session *session, const char *path);

/* The first input's name without its folder. */
const char *session_title(const struct session *session);

#endif
