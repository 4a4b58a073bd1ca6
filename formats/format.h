/* What a format provides, and what its reader and writer are given. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include "base/output.h"
#include "document/document.h"
#include "formats/input/input.h"
#include "units/change.h"

struct load_options {
    const char *executable; /* for gmon.out; may be NULL */
    const char *symfs;      /* for perf.data: stands for the root folder; may be NULL */
    const char *format;     /* skips detection; may be NULL */
    bool strict;            /* a warning is a failure */
    bool joins_a_sum;       /* it is refused unless it is of the same kind as a file before it */
};

/* What a reader has learnt from one file, to read the next one sooner. It changes no result, and
 * serves only files that are read into one table of functions. A zeroed one is empty. */
struct reader_memory {
    void *block;
    void (*free_contents)(void *block);
};

void reader_memory_free(struct reader_memory *memory);

/* One file being read. A reader fills in the document, and never prints or exits. */
struct load {
    const char *name; /* for messages */
    const char *path; /* NULL unless this is a regular file that can be opened again */
    const struct load_options *options;
    struct input *input;
    struct functions *functions;
    struct document *document; /* the registry frees it if the reader fails */
    struct error *error;
    struct reader_memory *memory; /* the reader always has one; its caller need not give one */
};

/* The block that this reader had for an earlier file, or else a zeroed one. */
void *load_recall(struct load *load, size_t size, void (*free_contents)(void *block));

/* One profile being written: always a call tree, and a comparison only if the format asks. */
struct export
{
    const struct profile *profile;
    metric_id metric;                /* the chosen one, for a format that holds only one */
    const struct document *document; /* where it came from, for the header facts */
    const char *title;               /* the name of the file that it came from */
    struct output *output;           /* a writer may stop when draining fails, and still succeed */
    struct error *error;             /* for a profile that the format cannot hold */

    /* For a format that writes samples. They are on the profile's nodes, and add up to their costs.
     */
    const struct recorded *samples;
    const struct recorded *baseline_samples; /* of a comparison; they too count metrics from 0 */

    /* For a comparison: the change in a node's self cost or total, or in that of TREE_ROOT, with
     * its margin. */
    struct change (*change_at)(const struct export *export, node_id node, bool self_only);
    void *context; /* its own */
};

struct format {
    const char *name;
    const char *description; /* a few words, such as "GHC JSON report" */
    const char *kind;        /* files of one kind can be added up; the name if NULL */
    /* `head` is the first DETECTION_BYTES or more of the input, so its last line may be cut. */
    bool (*detect)(struct text head);
    bool (*read)(struct load *load);
    /* Optional: writes "file:line" for a function that the file gives no location. It may be slow.
     */
    void (*locate)(struct buffer *location, const struct document *document,
                   const struct function *function);
    /* Optional, in place of functions_add_all(): for a reader that chooses a file's functions by
     * those that the session has already. */
    function_id *(*join)(struct functions *shared, const struct functions *own);
    const char *refusal; /* in place of `read`: what the file is, and what to do instead */
    bool (*write)(const struct export *export);
    bool writes_one_metric;
    /* Optional, for a format that has room for some metrics and not for others. */
    bool (*writes_metric)(const struct profile *profile, metric_id chosen, metric_id metric);
    bool writes_samples;
    bool writes_lines;       /* of the samples */
    bool writes_comparisons; /* otherwise it is given the new side, and the user is told */
    const char *endings[4];  /* of a written file's name; the first is the one suggested */
};

enum { DETECTION_BYTES = 128 << 10 };

/* A reader has three things to say:
 *
 *   load_note()   something is odd, but all that the file held is there
 *   load_warn()   something is lost: the file is cut off, or lines or events are left out. Its
 *                 reports and exports then say that they are not exact
 *   load_fail()   nothing can be trusted
 *
 * The first two are both warnings to the user, and fatal under --strict. The place is the input's
 * current line, or its byte offset if no line has been counted. */
void load_note(struct load *load, const char *format, ...) PRINTF_LIKE(2, 3);
void load_warn(struct load *load, const char *format, ...) PRINTF_LIKE(2, 3);
bool load_fail(struct load *load, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same with the place given: a line, a byte offset, or the file as a whole. */
struct place {
    enum { PLACE_FILE, PLACE_LINE, PLACE_BYTE } kind;
    uint64_t number;
};

#define WHOLE_FILE ((struct place){PLACE_FILE, 0})
#define AT_LINE(number) ((struct place){PLACE_LINE, (number)})
#define AT_BYTE(offset) ((struct place){PLACE_BYTE, (offset)})

void load_note_at(struct load *load, struct place place, const char *format, ...) PRINTF_LIKE(3, 4);
void load_warn_at(struct load *load, struct place place, const char *format, ...) PRINTF_LIKE(3, 4);
bool load_fail_at(struct load *load, struct place place, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
