#include "ui/screen.h"

#include "ui/heading.h"
#include "ui/tabs/when_strip.h"
#include "ui/widgets/page.h"

enum {
    WIDE_SCREEN = 150, /* from this width on a pane may stand beside the tab, and not below it */
    LEAST_TAB_WIDTH = 78,
    MOST_MESSAGE_LINES = 4,
    LONGEST_PATTERN = 24
};

/* A line of the frame, which draws nothing unless the area has more than `least_height` lines. */
static struct pen take_top_line(struct area *area, int least_height)
{
    return pen_on(area_take_top(area, area->height > least_height ? 1 : 0), 0);
}

static struct pen take_bottom_line(struct area *area, int least_height)
{
    return pen_on(area_take_bottom(area, area->height > least_height ? 1 : 0), 0);
}

/* As many as fit whole. */
static void draw_hints(struct pen *pen, const char *hints)
{
    for (struct text rest = text_of(hints); rest.length;) {
        struct text meaning = text_take_until(&rest, ',');
        if ((int)meaning.length + 1 > pen_room(pen))
            break;

        pen_take(pen, 1);
        pen_text(pen, STYLE_KEY, text_take_word(&meaning));
        pen_text(pen, STYLE_QUIET, meaning);
        pen_take(pen, 1);
    }
}

static void draw_search(struct ui_state *ui, struct pen *pen)
{
    const struct text typed = text_of(ui->search.typed);
    pen_string(pen, STYLE_KEY, " /");
    struct pen field = pen_take(pen, MIN(text_width(typed, LONGEST_PATTERN), LONGEST_PATTERN));
    pen_text(&field, STYLE_STRONG, typed);

    struct buffer found = {0};
    state_describe_matches(ui, &found);
    pen_printf(pen, STYLE_PLAIN, "  %s ", buffer_string(&found));
    vec_free(&found);
}

static void draw_bottom_line(struct browser *browser, struct pen pen)
{
    if (browser->pane_focused) {
        draw_hints(&pen, browser->pane.widget->hints);
    } else if (browser->ui.search.pattern) {
        draw_search(&browser->ui, &pen);
        draw_hints(&pen, "n next,N previous,Esc clear");
    } else if (browser->pane.widget) {
        draw_hints(&pen, "? help,Tab to the pane,q close it,c callers,v source,i details,o edit");
    } else {
        draw_hints(&pen, browser->ui.tab->hints);
    }
}

static void draw_message(const struct ui_state *ui, struct area *screen)
{
    /* The last line gets all that is left, and so ends in an ellipsis. */
    struct text lines[MOST_MESSAGE_LINES];
    struct text rest = buffer_text(&ui->message);
    int count = 0;
    while (rest.length && count < MOST_MESSAGE_LINES - 1)
        lines[count++] = text_take_wrapped(&rest, screen->width - 2);
    if (rest.length)
        lines[count++] = rest;

    const struct area area = area_take_bottom(screen, count);
    const enum style style = ui->message_is_error ? STYLE_ERROR : STYLE_NOTICE;
    for (int line = 0; line < count; line++) {
        struct pen pen = pen_on(area, line);
        pen_take(&pen, 1);
        pen_text(&pen, style, lines[line]);
    }
}

static struct area take_right_side(struct area *body, int least_width)
{
    struct area side = *body;
    body->width = MIN(body->width * 11 / 20, body->width - least_width - 1);
    side.left += body->width + 1;
    side.width -= body->width + 1;

    const struct area border = {side.top, side.left - 1, side.height, 1};
    for (int line = 0; line < border.height; line++) {
        struct pen pen = pen_on(border, line);
        pen_string(&pen, STYLE_QUIET, glyphs()->border);
    }
    return side;
}

static struct area take_pane_area(const struct widget *pane, struct area *body)
{
    if (body->width >= MAX(WIDE_SCREEN, LEAST_TAB_WIDTH + 1 + pane->least_width))
        return take_right_side(body, pane->least_width);
    if (pane->takes_focus)
        return area_take_bottom(body, body->height * 2 / 3);
    return area_take_bottom(body, body->height * 11 / 20);
}

static void draw_body(struct browser *browser, struct area body)
{
    struct ui_state *ui = &browser->ui;
    const struct tab *tab = ui->tab;
    const struct pane *pane = &browser->pane;
    if (browser_pane_covers_all(browser)) {
        pane->widget->draw(ui, pane->state, body, true);
        return;
    }

    heading_draw_tabs_and_filters(ui, &body);
    struct pen status = take_bottom_line(&body, 6);
    struct area pane_area = {0};
    if (pane->widget)
        pane_area = take_pane_area(pane->widget, &body);

    when_strip_draw(ui, &body);
    tab->widget->draw(ui, tab->state, body, !browser->pane_focused);
    if (tab->widget->status)
        tab->widget->status(ui, tab->state, &status);
    if (pane->widget)
        pane->widget->draw(ui, pane->state, pane_area, browser->pane_focused);
}

struct pen browser_compose(struct browser *browser)
{
    struct area screen = screen_begin();
    heading_draw_title(&browser->ui, take_top_line(&screen, 2));

    struct pen caret = {0};
    const bool is_prompting = browser->prompt.class != NULL;
    if (is_prompting)
        caret = prompt_draw(&browser->prompt, take_bottom_line(&screen, 0));
    if (browser->ui.message.count)
        draw_message(&browser->ui, &screen);
    else if (!is_prompting)
        draw_bottom_line(browser, take_bottom_line(&screen, 3));

    draw_body(browser, screen);
    if (is_prompting)
        completions_draw(&browser->prompt.completions, screen);
    return caret;
}

void browser_draw(struct browser *browser)
{
    const struct pen caret = browser_compose(browser);
    screen_show(browser->prompt.class ? &caret : NULL);
}
