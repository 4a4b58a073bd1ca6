/* The screen, as the rest of the program sees it. */
#ifndef UI_UI_H
#define UI_UI_H

#include "query/rows/order.h"
#include "session/analysis.h"
#include "ui/following.h"
#include "ui/terminal/busy.h"
#include "ui/terminal/terminal.h"

/* How the browser starts. */
struct opening_state {
    struct analysis *analysis; /* the browser takes it over */
    metric_id metric;
    const struct order *orders; /* of the tree, inverted and flat views */
    double min;                 /* negative for the usual threshold */
    bool all_frames;
    double cutoff;                   /* of the hot list */
    const char *function;            /* to select, or NULL */
    const char *columns;             /* as --columns gives them, or NULL */
    const char *source_folder;       /* may be NULL */
    const struct warnings *warnings; /* about the filters */
    struct following following;      /* zeroed, or from following_await_first() */
};

/* Runs until the user quits. */
void browse(struct session *session, const struct opening_state *opening);

#endif
