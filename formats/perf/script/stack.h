/* Gathers the frames of one sample after another. */
#ifndef FORMATS_PERF_SCRIPT_STACK_H
#define FORMATS_PERF_SCRIPT_STACK_H

#include "formats/input/chunk_names.h"
#include "formats/perf/recorder.h"
#include "formats/perf/script/known_frames.h"
#include "formats/perf/sightings.h"

/* One frame as perf printed it. An inlined one has the address and start of the frame after it. */
struct printed_frame {
    uint32_t symbol; /* among the known frames' */
    uint32_t module; /* NO_ID if none was printed */
    uint64_t address;
    struct start start;
    uint32_t place; /* its file and line in the stack's `places`; 0 if none was printed */
    bool is_inlined;
};

struct printed_library {
    bool is_seen; /* in this file */
    bool is_jit;
    uint32_t module; /* its file name */
};

/* It starts zeroed, apart from what it borrows. */
struct perf_stack {
    struct perf_recorder *recorder;   /* borrowed; its functions are provisional ids */
    struct known_frames *known;       /* borrowed */
    VEC(struct printed_frame) frames; /* leaf first */
    id_vec identified;                /* see perf_stack_identify() */
    struct stacks places;             /* only its frames are used */
    id_vec unplaced;                  /* by provisional id: its frame with no line, plus one */
    struct map placed;                /* by provisional id and place: the other frames */
    struct sightings sightings;
    id_vec first_sightings;                /* by known symbol, plus one */
    VEC(struct printed_library) libraries; /* by known library */
    id_vec module_libraries;               /* by module: the first known library with that name */
    bool lacks_library;                    /* the latest frame, though an earlier one had one */
};

/* Adds the caller of the frames so far. */
void perf_stack_push(struct perf_stack *stack, const struct perf_frame *frame);
/* The same for some lines of a chunk. Returns how many it added before one that is no known frame.
 */
size_t perf_stack_push_lines(struct perf_stack *stack, const struct chunk_names *lines,
                             size_t first, size_t count);

/* Says more about the latest frame. */
void perf_stack_annotate(struct perf_stack *stack, const struct perf_source_line *source);

/* Fills in `identified` with the recorder's frames, outermost first. */
void perf_stack_identify(struct perf_stack *stack);

/* Once all is read: the function of each provisional id, to be freed. */
function_id *perf_stack_resolve(struct perf_stack *stack);

void perf_stack_free(struct perf_stack *stack);

#endif
