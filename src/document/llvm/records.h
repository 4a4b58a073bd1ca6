/* An LLVM sample profile as it is stored, in unsigned counts: one record for each function, or in a
 * context profile for each chain of calls. */
#ifndef DOCUMENT_LLVM_RECORDS_H
#define DOCUMENT_LLVM_RECORDS_H

#include "base/error.h"
#include "document/llvm/bodies.h"
#include "model/metric.h"

typedef uint32_t context_id;

/* A function and the chain of calls that led to it. A caller's id is less than its callee's. */
struct context {
    code_site site;    /* of the call, in the caller */
    context_id caller; /* NO_ID for the outermost function */
    function_id function;
};

struct record {
    context_id context;
    body_id body;
    uint64_t head;  /* how often it was seen to be called */
    uint64_t max;   /* the largest count of any line, inlined ones included */
    uint64_t entry; /* LLVM's estimate of how often it was entered */
};

/* So many lines have this count. */
struct count_level {
    uint64_t count, lines;
};

/* The least count among the hottest lines that make up so many millionths of all counts. */
struct stored_threshold {
    uint64_t millionths, count;
};

struct records {
    VEC(struct record) all;
    struct bodies bodies;
    VEC(struct context) contexts;
    struct interner context_keys;
    bool has_contexts, has_hashed_names;
    VEC(struct count_level) levels;          /* the largest count first */
    VEC(struct stored_threshold) thresholds; /* from a binary file's summary */
};

extern const struct metric records_metric;

struct records *records_create(void);
/* Harmless on NULL. */
void records_free(struct records *records);

context_id records_context(struct records *records, struct context context);

/* Whether the ids have room for the bodies so far. */
bool records_fit(const struct records *records);

/* Adds up the records of each context. Every body must be tidy. */
bool records_add_up(struct records *records, struct error *error);
/* Then works out `max`, `entry` and the levels. It writes nothing else, so another thread may read
 * the rest meanwhile. */
void records_measure(struct records *records);
/* Both steps. */
bool records_settle(struct records *records, struct error *error);

/* Lists the records of `more` too, for records_settle() to add up as llvm-profdata merge does.
 * After a failure `sum` can only be freed. */
bool records_append(struct records *sum, const struct records *more, struct error *error);

static inline const struct body *record_body(const struct records *records, size_t record)
{
    return &records->bodies.all.at[records->all.at[record].body];
}

/* A record's whole context, such as "main:3 @ parse". */
void record_add_name(struct buffer *out, const struct records *records, struct functions *functions,
                     size_t record, bool demangled);

/* Lines of unescaped text: a function's counts, call targets and inlined calls by site, summed over
 * all its occurrences. Nothing if it has none. */
void records_describe(struct buffer *out, const struct records *records,
                      struct functions *functions, function_id function);

#endif
