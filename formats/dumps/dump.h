/* Stack dumps are text with a line for each frame. One reader collects frames and labels, and adds
 * them as a sample; a dialect only says what each of a tool's lines means. */
#ifndef FORMATS_DUMPS_DUMP_H
#define FORMATS_DUMPS_DUMP_H

#include "formats/scan/tally.h"
#include "model/builder.h"

/* What is not known is empty or 0. */
struct dump_frame {
    struct text name, module, file;
    uint64_t line;
};

struct dump {
    struct load *load;
    struct builder builder;
    void *state; /* the dialect's own, which starts zeroed */

    /* The stack that is being read, leaf first. */
    id_vec functions, frames;
    bool has_lines;
    id_vec labels;

    int64_t last_count;
    struct tally dropped;
    struct buffer scratch;
};

struct dialect {
    const char *format; /* its name in the registry */
    size_t state_size;
    void (*take_line)(struct dump *dump, struct text line); /* with no blanks at its end */
    void (*finish)(struct dump *dump); /* optional; a stack that it leaves open is dropped */
};

extern const struct dialect bpftrace_dialect, bcc_dialect, dtrace_dialect, macos_dialect,
    jstack_dialect, goroutine_dialect;

/* The `read` of each of their formats. */
bool dump_read(struct load *load);

/* Whether any line of `head` passes a test, which also gets what follows the line. */
bool dump_has_line(struct text head, bool (*test)(struct text line, struct text following));

/* Adds the caller of the frames so far. */
void dump_add_frame(struct dump *dump, const struct dump_frame *frame);
/* Makes the frames from `first` on the leaf's end of the stack. */
void dump_move_to_leaf(struct dump *dump, size_t first);
void dump_add_label(struct dump *dump, struct text key, struct text value);

/* Adds the stack as a sample of a metric, and leaves it open. */
void dump_charge(struct dump *dump, metric_id metric, int64_t count);
/* Each closes the stack: as a sample of the first metric, with a warning, or in silence. */
void dump_end_stack(struct dump *dump, int64_t count);
void dump_drop_stack(struct dump *dump);
void dump_clear_stack(struct dump *dump);

/* Tracers list stacks by rising count. So a lower one on a last line that has no line break has
 * lost digits. */
bool dump_count_is_cut(const struct dump *dump, int64_t count);

/* Removes "+12" or "+0x1f" from the end of a name. */
struct text name_without_offset(struct text name);

#endif
