/* Copying the selected stack to the clipboard. */
#include "base/escape.h"
#include "ui/commands/commands.h"
#include "ui/terminal/terminal.h"

/* xterm takes 100,000 bytes of base64. */
enum { LONGEST_COPY = 74000 };

void copy_stack(struct browser *browser, int unused)
{
    (void)unused;
    const function_id function = browser_require_selection(browser);
    struct outline *outline = state_current_outline(browser);
    if (function == NO_ID)
        return;
    struct buffer stack = {0}, plain = {0};
    const size_t depth =
        outline && function == browser_tab_selection(browser) ? outline->cursor.count : 0;
    for (size_t i = 0; i < MAX(depth, 1); i++) {
        const size_t step = outline && outline->rows->view == VIEW_INVERTED ? depth - 1 - i : i;
        buffer_add_string(&stack, i ? " > " : "");
        buffer_add(&stack,
                   function_name(browser_functions(browser),
                                 depth ? rows_function(outline->rows, outline->cursor.at[step].row)
                                       : function));
    }
    escape_plain(&plain, buffer_text(&stack));
    if (plain.count <= LONGEST_COPY)
        terminal_copy(buffer_text(&plain));
    browser_say(browser, plain.count > LONGEST_COPY
                             ? "This stack is too long for a terminal's clipboard; x exports it"
                         : depth > 1 ? "Copied the stack, if the terminal allows it (OSC 52)"
                                     : "Copied the name, if the terminal allows it (OSC 52)");
    vec_free(&stack);
    vec_free(&plain);
}
