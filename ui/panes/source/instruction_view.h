/* A function's disassembly, with costs in the margin. A zeroed view has not been opened. */
#ifndef UI_PANES_SOURCE_INSTRUCTION_VIEW_H
#define UI_PANES_SOURCE_INSTRUCTION_VIEW_H

#include "session/listing.h"
#include "ui/panes/source/subject.h"

struct instruction_view {
    struct recorded_code code;
    struct listing listing;
    struct error error; /* why the listing is empty */
    size_t rank;        /* which of the hottest instructions was last gone to */
    struct code_window window;
};

/* Goes to the subject's hottest instruction. */
void instruction_view_open(struct instruction_view *view, struct subject *subject);
/* For the same function under another analysis, or in a new load: it keeps its place. */
void instruction_view_refresh(struct instruction_view *view, struct subject *subject);
/* Also closes the binaries, which may have been rebuilt by the time that it is opened again. */
void instruction_view_clear(struct instruction_view *view);

/* The source line under the cursor; it has no file if none is known. */
struct source_place instruction_view_place(const struct instruction_view *view);

bool instruction_view_act(struct instruction_view *view, struct ui_state *ui, enum action action);
void instruction_view_draw(struct instruction_view *view, const struct ui_state *ui,
                           struct subject *subject, struct area area, bool focused);

#endif
