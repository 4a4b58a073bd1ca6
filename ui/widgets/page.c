#include "ui/widgets/page.h"

#include "base/escape.h"

void page_clear(struct page *page)
{
    page->paragraphs.count = 0;
    page->label_width = 0;
    arena_free(&page->arena);
}

void page_heading(struct page *page, const char *heading)
{
    if (page->paragraphs.count)
        page_add(page, "", TEXT(""));
    page_add(page, "", text_of(heading));
    vec_last(&page->paragraphs)->is_heading = true;
}

void page_add(struct page *page, const char *label, struct text body)
{
    enum { WIDEST_LABEL = 18 };
    const int width = text_width(text_of(label), WIDEST_LABEL);
    page->label_width = MAX(page->label_width, MIN(width, WIDEST_LABEL));
    vec_push(&page->paragraphs, (struct paragraph){arena_keep(&page->arena, text_of(label)),
                                                   arena_keep(&page->arena, body), false});
}

void page_take(struct page *page, const char *label, struct buffer *body)
{
    page_add(page, label, buffer_text(body));
    body->count = 0;
}

struct text text_take_wrapped(struct text *text, int width)
{
    struct text line = text_head(*text, width);
    const char *space = line.length < text->length
                            ? text_find_last((struct text){line.at, line.length + 1}, ' ')
                            : NULL;
    if (space && space > line.at + line.length / 4) {
        *text = text_between(space + 1, text_end(*text));
        return text_between(line.at, space);
    }
    *text = text_after(*text, line.length);
    /* A character wider than the line still has to go. */
    if (line.length == 0 && text->length)
        utf8_take(text);
    return text_between(line.at, text->at);
}

/* Draws the lines that fall in the area, and returns how many there are in all. */
static size_t lay_out(const struct page *page, struct area area, int width)
{
    size_t count = 0;
    for (size_t i = 0; i < page->paragraphs.count; i++) {
        const struct paragraph *paragraph = &page->paragraphs.at[i];
        const int indent = paragraph->label.length ? page->label_width + 2 : 0;
        struct text label = paragraph->label, rest = paragraph->body;
        do {
            struct pen pen = pen_on(area, (int)(count++ - page->list.top));
            pen_take(&pen, 1);
            struct pen margin = pen_take(&pen, indent);
            pen_take_end(&margin, 1);
            pen_text(&margin, STYLE_KEY, label);
            pen_text(&pen, paragraph->is_heading ? STYLE_SORTED : STYLE_PLAIN,
                     text_take_wrapped(&rest, width - indent - 2));
            label.length = 0;
        } while (rest.length);
    }
    return count;
}

void page_draw(struct page *page, struct area area, const char *title, bool focused)
{
    enum { LONGEST_LINE = 110 };
    const int width = MIN(area.width, LONGEST_LINE);
    struct list *list = &page->list;
    list_fit(list, lay_out(page, (struct area){0}, width), area.height - 1);
    const size_t last = list_end(list);
    char *heading =
        last < list->count || list->top
            ? string_printf("%s, %zu-%zu of %zu", title, list->top + 1, last, list->count)
            : string_printf("%s", title);
    pane_heading(&area, text_of(heading), focused);
    free(heading);
    lay_out(page, area, width);
}

void page_free(void *page)
{
    page_clear(page);
    vec_free(&((struct page *)page)->paragraphs);
}
