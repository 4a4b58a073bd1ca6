/* A source file, with costs in the margin. A zeroed view has not been opened. */
#ifndef UI_PANES_SOURCE_CODE_VIEW_H
#define UI_PANES_SOURCE_CODE_VIEW_H

#include "ui/panes/source/subject.h"

struct code_view {
    function_id owner; /* whose code it is: the subject, or what stands in for it */
    struct span span;  /* of the owner */
    struct text file;  /* on show; inlined code may be in another than the span's */
    const struct source_text *text;
    struct source_margin margin;
    struct buffer note;
    bool suggests_instructions; /* there is no source, but there are addresses */

    line_total_vec hottest; /* the subject's lines, the costliest first */
    size_t rank;            /* the one of them that was last gone to */

    struct code_window window;
    struct list choices; /* shown instead of the code while it is not known which file that is */
};

/* Goes to the subject's hottest line, or else to its first. */
void code_view_open(struct code_view *view, struct ui_state *ui, struct subject *subject);
/* For the same function under another analysis, or in a new load: it keeps its place. */
void code_view_refresh(struct code_view *view, struct ui_state *ui, struct subject *subject);
void code_view_free(struct code_view *view);

static inline bool code_view_is_asking(const struct code_view *view)
{
    return view->text->found.candidates.count > 0;
}

/* Answers the question with the file under the cursor. The subject's texts are forgotten. */
void code_view_choose(struct code_view *view, struct ui_state *ui, struct subject *subject);

bool code_view_act(struct code_view *view, struct ui_state *ui, struct subject *subject,
                   enum action action);

/* In code_drawing.c. */
void code_view_draw(struct code_view *view, const struct ui_state *ui, struct area area,
                    bool focused);

#endif
