/* Lists each event that has been read where it belongs in the trace. */
#ifndef FORMATS_TRACE_LISTER_H
#define FORMATS_TRACE_LISTER_H

#include "formats/trace/trace.h"

/* The keys of an event come in any order, so all that may matter is held until it ends. */
struct event {
    char phase;
    uint32_t name, category; /* in the trace's strings, or NO_ID */
    struct trace_id process, thread, id;
    int64_t time, duration;
    bool has_time, id_is_global;

    /* From its "args". */
    bool has_detail, has_given_name, has_data;
    bool is_summary; /* LLVM's sum of all the events of one name, on a thread that never ran */
};

enum detail_kind { DETAIL_PLAIN, DETAIL_HEADER, DETAIL_TEMPLATE };

struct name_facts {
    bool is_known;
    enum detail_kind detail_kind;
    uint32_t category; /* the last that it came with */
    function_id function;
};

struct lister {
    struct load *load;
    struct trace *trace;

    /* The parts of the event that do not fit in its struct. */
    struct buffer detail, given_name;
    struct v8_recording chunk;

    /* The next event is mostly like the last. */
    uint32_t last_thread;
    enum detail_kind detail_kind;
    function_id detail_function; /* NO_ID once `detail` has changed */

    VEC(struct name_facts) names; /* by string, plus one */
    struct map functions;         /* by name and category */
    struct interner async_keys;
    struct tally unusable;
};

void lister_start(struct lister *lister, struct trace *trace, struct load *load);

/* Keeps a copy of the detail of the event that is being read. */
static inline void lister_set_detail(struct lister *lister, struct text detail)
{
    if (text_equal(detail, buffer_text(&lister->detail)))
        return;

    lister->detail.count = 0;
    buffer_add(&lister->detail, detail);
    lister->detail_function = NO_ID;
}

void lister_add_event(struct lister *lister, const struct event *event);

/* An entry of "stackFrames", and one of "samples", whose id is its frame's. */
void lister_add_stack_frame(struct lister *lister, const struct event *frame,
                            const struct trace_id *parent);
void lister_add_sample(struct lister *lister, const struct event *sample);

/* Warns of the events that were of no use, and frees the lister. */
void lister_finish(struct lister *lister);

#endif
