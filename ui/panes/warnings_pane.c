/* The list of warnings. */
#include "ui/panes/panes.h"
#include "ui/state/state.h"

static bool open_warnings(struct ui_state *ui, void *page)
{
    const struct warnings *warnings = &ui->warnings;
    if (warnings->count == 0) {
        state_say(ui, "There are no warnings");
        return false;
    }

    struct buffer text = {0};
    for (size_t i = 0; i < warnings->listed.count; i++) {
        buffer_add_unsigned(&text, i + 1);
        page_add(page, buffer_string(&text), text_of(warnings->listed.at[i]));
        text.count = 0;
    }

    if (warnings->count > warnings->listed.count) {
        buffer_printf(&text, "and %zu more", warnings->count - warnings->listed.count);
        page_take(page, "", &text);
    }
    vec_free(&text);
    return true;
}

static void draw(struct ui_state *ui, void *page, struct area area, bool focused)
{
    (void)ui;
    page_draw(page, area, "Warnings", focused);
}

const struct widget warnings_pane = {.name = "Warnings",
                                     .hints = PAGE_HINTS,
                                     .state_size = sizeof(struct page),
                                     .covers_all = true,
                                     .takes_focus = true,
                                     .open = open_warnings,
                                     .close = page_free,
                                     .draw = draw,
                                     .act = page_pane_act};
