/* Copying the selected stack to the clipboard. */
#include "base/escape.h"
#include "query/rows/row_path.h"
#include "ui/commands/commands.h"
#include "ui/terminal/clipboard.h"

/* The names on the way to the cursor, callers first. */
static void add_stack(struct buffer *out, struct functions *functions,
                      const struct outline *outline)
{
    const size_t depth = outline->cursor.count;
    for (size_t i = 0; i < depth; i++) {
        const size_t step = outline->rows->view == VIEW_INVERTED ? depth - 1 - i : i;
        const function_id function = rows_function(outline->rows, outline->cursor.at[step].row);
        if (i > 0)
            buffer_add_string(out, " > ");
        buffer_add(out, function_name(functions, function));
    }
}

static void say_outcome(struct ui_state *ui, enum clipboard_outcome outcome, const char *what)
{
    switch (outcome) {
    case CLIPBOARD_IN_TMUX:
        state_say(ui, "Copied the %s to tmux's buffer, and the clipboard if it is allowed", what);
        break;
    case CLIPBOARD_SENT:
        state_say(ui, "Copied the %s, if the terminal allows it (OSC 52)", what);
        break;
    case CLIPBOARD_SENT_TO_FAR:
        state_say(ui, "Copied the %s; a tmux outside ssh needs: set -g set-clipboard on", what);
        break;
    case CLIPBOARD_TOO_LONG:
        state_say(ui, "This %s is too long for a terminal's clipboard; x exports it", what);
        break;
    }
}

void copy_stack(struct browser *browser, int unused)
{
    (void)unused;
    struct ui_state *ui = &browser->ui;
    const function_id function = browser_require_selection(browser);
    if (function == NO_ID)
        return;

    /* A row of a table or a pane has no stack. */
    const struct outline *outline = state_current_outline(ui);
    const bool has_stack = outline && outline->cursor.count > 1 && function == state_selection(ui);
    struct buffer names = {0};
    if (has_stack && outline->rows->view == VIEW_TREE)
        row_path_write(&names, outline->rows, outline_real_row(outline));
    else if (has_stack)
        add_stack(&names, state_functions(ui), outline);
    else
        buffer_add(&names, function_name(state_functions(ui), function));

    struct buffer plain = {0};
    escape_plain(&plain, buffer_text(&names));
    say_outcome(ui, clipboard_copy(buffer_text(&plain)), has_stack ? "stack" : "name");
    vec_free(&names);
    vec_free(&plain);
}
