/* The panes, and what commands may ask of them. */
#ifndef UI_PANES_PANES_H
#define UI_PANES_PANES_H

#include "ui/state/widget.h"
#include "ui/widgets/page.h"

extern const struct widget callers_pane, source_pane, details_pane, threads_pane, help_pane,
    warnings_pane;

/* The help opens empty. This fills it with the entries that hold `wanted`, or if that is empty with
 * those that suit the profile, and returns how many there are. It starts with the keys of `pane`,
 * or if that is NULL with those of the view. */
size_t help_pane_fill(struct page *page, const struct ui_state *ui, const struct widget *pane,
                      const struct key_table *keys, const char *wanted);

/* For a pane whose state begins with a page. */
#define PAGE_HINTS "jk scroll,Space next page,G end,q close"

static inline bool page_pane_act(struct ui_state *ui, void *state, enum action action)
{
    (void)ui;
    struct page *page = state;
    return list_scroll(&page->list, action);
}

#endif
