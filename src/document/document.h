/* Everything that one file holds. A zeroed document is empty. */
#ifndef DOCUMENT_DOCUMENT_H
#define DOCUMENT_DOCUMENT_H

#include "document/heap.h"
#include "document/lifetimes.h"
#include "document/llvm/records.h"
#include "document/runtime/runtime.h"
#include "model/sides.h"
#include "model/tracks.h"

/* A header fact, such as the command line. */
struct fact {
    const char *key; /* a literal in snake_case, which JSON reports use as it is */
    char *text;      /* NULL for a number */
    int64_t number;  /* a key ending in "_nanoseconds" or "_bytes" is shown with its unit */
};

enum { WARNING_LIMIT = 100 };

struct warnings {
    VEC(char *) listed; /* the first WARNING_LIMIT, each with its place */
    size_t count;
    bool tell_of_loss; /* one of them says that part of a file is missing or was skipped */
};

/* pack.c follows every pointer under here, and adopt.c every function's id. */
struct document {
    const char *format;    /* its name in the registry */
    const char *title;     /* for the top of the screen, such as "GHC -P" */
    const char *covers;    /* what the totals cover, where files of one kind differ in that */
    const char *why_quiet; /* a literal, if its writer is still at work but may hold data back */
    VEC(struct fact) facts;
    struct warnings warnings;
    struct profile *profile;          /* NULL if there is only a heap profile or lifetimes */
    struct profile *baseline;         /* for a file that is itself a comparison */
    struct run_set *runs, *base_runs; /* for a sum of files: what those two are the sums of */
    struct tracks *run_tracks;        /* and the tracks of each of its runs */
    struct records *records;          /* NULL except for an LLVM sample profile */
    struct runtime *runtime;          /* NULL except for a GHC eventlog */
    struct tracks tracks;
    struct interner binaries; /* the paths of the profiled program and its libraries, if known */
    struct heap heap;         /* present if it has a `breakdown` */
    struct lifetimes lifetimes;
};

/* Whether part of the file was lost, so that no figure from it can be called exact. */
static inline bool document_is_incomplete(const struct document *document)
{
    return document && document->warnings.tell_of_loss;
}

/* From the start of the run to its end. Empty if the file has no times. */
struct time_range document_extent(const struct document *document);

bool document_has_timed_samples(const struct document *document);
/* Whether it has those, or tracks. */
bool document_has_timeline(const struct document *document);

/* Stating a fact again replaces it. */
void document_state(struct document *document, const char *key, struct text text);
void document_state_number(struct document *document, const char *key, int64_t number);
/* NULL if it was not stated. */
const struct fact *document_fact(const struct document *document, const char *key);
void document_forget_facts(struct document *document);
void document_free(struct document *document);

void warnings_add(struct warnings *warnings, const char *format, ...) PRINTF_LIKE(2, 3);
void warnings_append(struct warnings *warnings, const struct warnings *more);
void warnings_free(struct warnings *warnings);

#endif
