/* The panes, and what commands may ask of them. */
#ifndef UI_PANES_PANES_H
#define UI_PANES_PANES_H

#include "ui/state/widget.h"
#include "ui/widgets/page.h"

extern const struct widget callers_pane, source_pane, details_pane, threads_pane, help_pane,
    warnings_pane;

/* The help opens empty, and is given the keys. */
void help_pane_fill(struct page *page, const struct binding *bindings, size_t count);

/* For a pane whose state begins with a page. */
#define PAGE_HINTS "jk scroll,Space next page,G end,q close"

static inline bool page_pane_act(struct ui_state *ui, void *state, enum action action)
{
    (void)ui;
    struct page *page = state;
    return list_scroll(&page->list, action);
}

#endif
