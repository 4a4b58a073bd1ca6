#include "ui/widgets/list.h"

int action_distance(enum action action, int height)
{
    const int page = MAX(height - 1, 1), half = MAX(height / 2, 1);
    switch (action) {
    case ACTION_DOWN:
    case ACTION_NEXT_SIBLING:
        return 1;
    case ACTION_UP:
    case ACTION_PREVIOUS_SIBLING:
        return -1;
    case ACTION_PAGE_DOWN:
        return page;
    case ACTION_PAGE_UP:
        return -page;
    case ACTION_HALF_DOWN:
        return half;
    case ACTION_HALF_UP:
        return -half;
    case ACTION_LAST:
        return INT32_MAX;
    case ACTION_FIRST:
        return -INT32_MAX;
    default:
        return 0;
    }
}

static size_t moved(size_t from, int distance, size_t last)
{
    const size_t to = distance < 0 ? from - MIN(from, (size_t)-distance) : from + (size_t)distance;
    return MIN(to, last);
}

static size_t last_top(const struct list *list)
{
    return list->count - MIN(list->count, (size_t)list->height);
}

bool list_act(struct list *list, enum action action)
{
    const int distance = action_distance(action, list->height);
    list->cursor = moved(list->cursor, distance, list->count - (list->count > 0));
    if (abs(distance) > 1)
        list->top = moved(list->top, distance, last_top(list));
    return distance != 0;
}

bool list_scroll(struct list *list, enum action action)
{
    const int distance = action_distance(action, list->height);
    list->cursor = list->top = moved(list->top, distance, last_top(list));
    return distance != 0;
}

void list_fit(struct list *list, size_t count, int height)
{
    const size_t lines = (size_t)MAX(height, 1);
    list->count = count;
    list->height = (int)lines;
    list->cursor = MIN(list->cursor, count - (count > 0));
    list->top = MIN(MIN(list->top, list->cursor), last_top(list));
    if (list->cursor >= list->top + lines)
        list->top = list->cursor + 1 - lines;
}

bool list_find(struct list *list, enum action action, bool (*matches)(void *context, size_t row),
               void *context)
{
    const size_t count = list->count;
    for (size_t step = 1; step <= count; step++) {
        size_t row;
        if (action == ACTION_BEST_MATCH)
            row = step - 1;
        else if (action == ACTION_NEXT_MATCH)
            row = (list->cursor + step) % count;
        else if (action == ACTION_PREVIOUS_MATCH)
            row = (list->cursor + count - step) % count;
        else
            return false;

        if (matches(context, row)) {
            list->cursor = row;
            return true;
        }
    }
    return false;
}

struct pen pen_begin_row(struct area area, int line, bool is_cursor, bool focused)
{
    struct pen pen = pen_on(area, line);
    if (is_cursor)
        pen.over = focused ? STYLE_CURSOR : STYLE_IDLE_CURSOR;
    pen_string(&pen, STYLE_PLAIN, is_cursor ? ">" : " ");
    return pen;
}

struct pen list_begin_row(const struct list *list, struct area area, size_t row, bool focused)
{
    return pen_begin_row(area, (int)(row - list->top), row == list->cursor, focused);
}

void pen_end_row(struct pen *pen)
{
    pen_fill(pen, STYLE_PLAIN);
}

void pen_heading(struct pen *pen, const char *title, int width, int sorted)
{
    const enum style style = sorted ? STYLE_SORTED : STYLE_HEADING;
    const char *mark = "";
    if (sorted)
        mark = sorted > 0 ? glyphs()->descending : glyphs()->ascending;

    /* The mark goes on the side that the title is not aligned to. */
    if (width == 0) {
        pen_printf(pen, style, "%s%s", title, mark);
        return;
    }
    char *marked = string_printf("%s%s", mark, title);
    pen_right(pen, style, text_of(marked), width);
    free(marked);
}

void pane_heading(struct area *area, struct text title, bool focused)
{
    struct pen pen = pen_on(area_take_top(area, 1), 0);
    pen_repeat(&pen, STYLE_QUIET, glyphs()->rule, 1);
    pen_string(&pen, STYLE_TAB, focused ? "[" : " ");
    struct pen name = pen_take(&pen, MIN(text_width(title, pen_room(&pen)), pen_room(&pen) - 2));
    pen_ending(&name, focused ? STYLE_TAB : STYLE_STRONG, title);
    pen_string(&pen, STYLE_TAB, focused ? "]" : " ");
    pen_repeat(&pen, STYLE_QUIET, glyphs()->rule, pen_room(&pen));
}
