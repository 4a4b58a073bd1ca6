/* What the source pane's two views share: the function on show, and what has been worked out for
 * the current analysis. */
#ifndef UI_PANES_SOURCE_SUBJECT_H
#define UI_PANES_SOURCE_SUBJECT_H

#include "session/source_costs.h"
#include "ui/state/state.h"
#include "ui/widgets/list.h"

struct subject {
    function_id function; /* may be NO_ID */
    struct source_texts texts;
    struct source_costs costs;
    struct origins origins;
};

/* A cursor in rows of code, which can also be scrolled sideways. */
struct code_window {
    struct list list;
    int left;        /* cells scrolled out of sight */
    bool is_jumping; /* the cursor has jumped, and is to be given room above it when it is drawn */
    size_t rows_wanted_above; /* by that jump */
};

#endif
