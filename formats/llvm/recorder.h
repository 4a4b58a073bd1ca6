/* Turns what the text and binary readers find into tidy records, and those into a document. */
#ifndef FORMATS_LLVM_RECORDER_H
#define FORMATS_LLVM_RECORDER_H

#include "formats/format.h"

/* The bit of a body's attributes that sets its `duplicated`. */
enum { ATTRIBUTE_DUPLICATED = 4 };

/* Lines that follow an inlined call start a further piece of their body, to be added up later. */
struct open_body {
    body_id first_piece, piece;
    body_id last_call;     /* NO_ID before the first inlined call */
    body_id first_at_site; /* the first call at the site of the last one */
};

struct recorder {
    struct load *load;
    struct records *records;
    struct record record;       /* the open one */
    VEC(struct open_body) path; /* its body, then what is being inlined; empty between records */
    bool untidy;                /* the open record has repeats, or is out of order */
    struct map shared_sites;    /* (first_at_site, function), where a site has several calls */
};

/* The records belong to the document from the start. */
struct recorder recorder_start(struct load *load);
/* Makes room for about so many lines, with their targets and bodies. */
void recorder_expect(struct recorder *recorder, uint64_t most_lines);

void recorder_open_record(struct recorder *recorder, context_id context, uint64_t head,
                          uint64_t total);
/* These two do nothing between records. */
void recorder_close_record(struct recorder *recorder);
void recorder_drop_record(struct recorder *recorder);

/* Opens a body inside the innermost one. */
void recorder_open_call(struct recorder *recorder, code_site site, function_id function,
                        uint64_t total);
void recorder_split_body(struct recorder *recorder);

/* Closes bodies until no more than `depth` are open. */
static inline void recorder_return_to(struct recorder *recorder, size_t depth)
{
    for (; recorder->path.count > depth; recorder->path.count--)
        bodies_close(&recorder->records->bodies, vec_last(&recorder->path)->piece);
}

/* Adds a line to the innermost body. */
static inline void recorder_add_line(struct recorder *recorder, code_site site, uint64_t count)
{
    struct bodies *bodies = &recorder->records->bodies;
    if (vec_last(&recorder->path)->last_call != NO_ID)
        recorder_split_body(recorder);
    if (bodies->lines.count > vec_last(&bodies->all)->first_line)
        recorder->untidy |= site <= vec_last(&bodies->lines)->site;
    vec_push(&bodies->lines, (struct body_line){site, count});
}

/* Adds a target to the last line. */
static inline void recorder_add_target(struct recorder *recorder, function_id function,
                                       uint64_t count)
{
    struct bodies *bodies = &recorder->records->bodies;
    vec_push(&bodies->targets,
             (struct call_target){(uint32_t)bodies->lines.count - 1, function, count});
}

/* Settles the records and builds the call tree. */
bool recorder_finish(struct recorder *recorder);
void recorder_free(struct recorder *recorder);

#endif
