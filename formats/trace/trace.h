/* A trace in Chrome's event format, as it is written. Events come in any order, so they are listed
 * by thread first, and nested later. All times are nanoseconds on the file's own clock. */
#ifndef FORMATS_TRACE_TRACE_H
#define FORMATS_TRACE_TRACE_H

#include "base/sort.h"
#include "formats/scan/tally.h"
#include "formats/v8/recording.h"
#include "model/call_list.h"

/* A stretch of time that one thread spent in an event. */
struct slice {
    struct time_range range;
    function_id function;
    function_id detail; /* what it worked on, such as a header; or NO_ID */
};

/* One end of an event that is written as two. */
struct edge {
    int64_t time;
    function_id function; /* NO_ID for an end with no name */
    uint32_t partner;     /* a thread's own: the slice that a beginning made. Else the pair's key */
    bool is_end;
};

typedef VEC(struct edge) edge_vec;

/* A process, thread, event or frame is known by a number or by a string. The lowest numbers stand
 * for strings, so a file that has one of those gets the string of its digits.
 *
 *     |NO_THREAD| the trace's strings | "0x0", "0x1" ... | numbers
 *                ^ FIRST_STRING_ID     ^ FIRST_HEX_ID     ^ FIRST_NUMBER_ID
 *
 * Node gives each asynchronous call a new hexadecimal id. Keeping those out of the strings saves
 * a third of the load of such a trace. */
typedef int64_t trace_id;

#define NO_THREAD (UNSTATED + 1)
#define FIRST_STRING_ID (NO_THREAD + 1)
#define FIRST_HEX_ID (FIRST_STRING_ID + NO_ID)
#define HEX_ID_LIMIT (UINT64_C(1) << 56)
#define FIRST_NUMBER_ID (FIRST_HEX_ID + (int64_t)HEX_ID_LIMIT)

struct trace_thread {
    trace_id process, id;
    struct text name;
    VEC(struct slice)
    slices; /* in the order of the file; one that has not ended ends at INT64_MAX */
    edge_vec edges;
    struct v8_samples samples; /* of the trace's "stackFrames" */
    bool is_sampled;
};

/* The chunks of one CPU profile, joined. */
struct trace_profile {
    uint32_t thread;
    int64_t first_time; /* of its first event */
    struct v8_recording recording;
};

struct trace {
    struct interner strings;
    struct interner thread_keys;
    VEC(struct trace_thread) threads; /* by key; a process's name is in a thread with NO_THREAD */
    struct interner profile_keys;
    VEC(struct trace_profile) profiles; /* by key */
    struct v8_recording stack_frames;
    edge_vec async_edges;
    int64_t end; /* the latest time in any event that has a length */
    bool damaged;
};

/* Reads as much as can be trusted, and warns of the rest. */
void trace_read(struct trace *trace, struct load *load);
void trace_free(struct trace *trace);

/* Finds or makes a thread, and gives its index. */
uint32_t trace_thread(struct trace *trace, trace_id process, trace_id id);

/* Gives the slices that a thread's beginnings made their ends, or else the end of the trace.
 * Returns how many had no end. */
size_t slices_close(struct trace_thread *thread, int64_t trace_end);

/* The indexes of the slices that take time: by start, and the outer one first. To be freed. */
id_vec slices_in_order(const struct trace_thread *thread);

/* Nests a thread's slices by time, and adds a sample for each stretch in which the stack stays the
 * same, with one of `calls` for its stack. `cut` counts the slices that had to be shortened. */
void slices_add_samples(const struct trace_thread *thread, label_set labels,
                        struct call_list *calls, struct samples *samples, struct tally *cut);

/* Adds the asynchronous events, and the slices that are phases of the run or that a thread's
 * samples stand in for. `origin` is the time that becomes 0. */
void trace_add_spans(const struct trace *trace, int64_t origin, struct load *load);

/* The indexes of the edges in order of time, to be freed. Those of one time keep their order. */
struct keyed *edges_by_time(const edge_vec *edges);

#endif
