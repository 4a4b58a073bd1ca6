/* Gathers the frames of one sample after another. */
#ifndef FORMATS_PERF_SCRIPT_STACK_H
#define FORMATS_PERF_SCRIPT_STACK_H

#include "formats/perf/recorder.h"
#include "formats/perf/script/line.h"
#include "formats/perf/sightings.h"

/* One frame as perf printed it. An inlined one has the address and start of the frame after it. */
struct printed_frame {
    struct text name;
    uint32_t module; /* NO_ID if none was printed */
    uint64_t address;
    struct start start;
    uint32_t place; /* its file and line in the stack's `places`; 0 if none was printed */
    bool is_inlined;
};

/* A function that a recent sample had. It fills one cache line, which is fetched while the rest of
 * the sample is read; the tables that it stands in for take five, one after another. That
 * saves a tenth of the load of 119 MB of text. */
struct recent_function {
    uint64_t start; /* 0 in a free slot */
    uint32_t module;
    frame_id frame;
    uint8_t name_length;
    char name[47];
};

/* It starts zeroed, apart from what it borrows. */
struct perf_stack {
    struct perf_recorder *recorder;   /* borrowed; its functions are provisional ids */
    VEC(struct printed_frame) frames; /* leaf first */
    id_vec identified;                /* see perf_stack_identify() */
    struct stacks places;             /* only its frames are used */
    id_vec unplaced;                  /* by provisional id: its frame with no line, plus one */
    struct map placed;                /* by provisional id and place: the other frames */
    struct sightings sightings;
    struct buffer library; /* that of the latest frame that had one */
    uint32_t module;       /* its file name */
    bool module_is_jit;
    struct text library_in_text;    /* where it was last seen, if that text is still there */
    struct arena names;             /* of the first frames, whose text has gone */
    size_t kept_names;              /* how many those are */
    uint64_t frames_seen;           /* in all samples */
    struct recent_function *recent; /* by a hash of the start; NULL in a small file */
};

/* Adds the caller of the frames so far. Its text must stay until perf_stack_leave_text(). */
void perf_stack_push(struct perf_stack *stack, const struct perf_frame *frame);
void perf_stack_leave_text(struct perf_stack *stack);

/* Says more about the latest frame. */
void perf_stack_annotate(struct perf_stack *stack, const struct perf_source_line *source);

/* Fills in `identified` with the recorder's frames, outermost first. */
void perf_stack_identify(struct perf_stack *stack);

void perf_stack_free(struct perf_stack *stack);

#endif
