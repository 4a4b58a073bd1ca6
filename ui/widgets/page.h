/* Scrolling prose: headings, and paragraphs that hang from a label. A zeroed page is empty. */
#ifndef UI_WIDGETS_PAGE_H
#define UI_WIDGETS_PAGE_H

#include "base/arena.h"
#include "ui/widgets/list.h"

struct paragraph {
    struct text label, body;
    bool is_heading;
};

struct page {
    VEC(struct paragraph) paragraphs;
    struct arena arena;
    struct list list;
    int label_width;
};

/* Empties the page, and keeps its scroll position. */
void page_clear(struct page *page);
void page_heading(struct page *page, const char *heading);
/* With an empty label the body starts at the margin. */
void page_add(struct page *page, const char *label, struct text body);
/* The same, emptying `body` for the next paragraph. */
void page_take(struct page *page, const char *label, struct buffer *body);

void page_draw(struct page *page, struct area area, const char *title, bool focused);

/* This fits a widget whose state begins with a page. */
void page_free(void *page);

/* Removes as much as fits in `width` cells, breaking at a space where there is one. */
struct text text_take_wrapped(struct text *text, int width);

#endif
