/* The options of the command line, given while the browser runs. */
#ifndef UI_COMMANDS_LIVE_OPTIONS_H
#define UI_COMMANDS_LIVE_OPTIONS_H

#include "cli/options.h"
#include "ui/browser.h"

/* False for one that is about loading or reports, and so can only be given at the start. */
bool option_is_live(const struct option_row *option);

/* Does what a live option asks, or says why not. */
void option_use_live(struct browser *browser, const struct option_row *option, const char *value);

/* Lists what may end `line`, where the option's value starts at an offset. */
void option_complete(struct browser *browser, const struct option_row *option, struct text line,
                     size_t from);

/* For an option that is not live: says what to type in its place. */
void option_say_instead(struct ui_state *ui, const struct option_row *option, struct text value);

#endif
