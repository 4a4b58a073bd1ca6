/* Lists each event that has been read where it belongs in the trace. */
#ifndef FORMATS_TRACE_LISTER_H
#define FORMATS_TRACE_LISTER_H

#include "formats/scan/id_table.h"
#include "formats/trace/event.h"

enum detail_kind { DETAIL_PLAIN, DETAIL_HEADER, DETAIL_TEMPLATE };

/* What a string has stood for so far. */
struct string_facts {
    /* As an event's name: */
    bool is_name;
    enum detail_kind detail_kind;
    uint32_t category; /* the last that it came with */
    function_id function;

    /* As a detail: */
    bool is_detail;
    enum detail_kind last_kind;
    function_id detail_function;
};

struct lister {
    struct load *load;
    struct trace *trace;

    struct v8_recording chunk; /* of a profile, if the event that is being added has one */
    uint32_t last_thread;      /* the next event's is mostly the same */

    VEC(struct string_facts) strings; /* by string, plus one */
    struct map functions;             /* by name and category */

    /* The two ends of an asynchronous event have the same function, process and id. */
    struct map processes; /* these two number what they meet */
    struct id_table ids;
    uint32_t id_count;
    struct map scopes;     /* by function and process */
    struct map async_keys; /* by scope and id */

    struct tally unusable;
};

void lister_start(struct lister *lister, struct trace *trace, struct load *load);

void lister_add_event(struct lister *lister, const struct event *event);

/* An entry of "stackFrames", and one of "samples", whose id is its frame's. */
void lister_add_stack_frame(struct lister *lister, const struct event *frame,
                            const trace_id *parent);
void lister_add_sample(struct lister *lister, const struct event *sample);

/* Warns of the events that were of no use, and frees the lister. */
void lister_finish(struct lister *lister);

#endif
