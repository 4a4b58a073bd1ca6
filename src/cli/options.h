/* Every option, once. The table drives parsing, --help, the man page and the completions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/settings.h"

/* What a shell offers for a value, besides the option's choices. */
enum value_kind { VALUE_WORD, VALUE_FILE, VALUE_FOLDER };

/* One option as it was given. */
struct option_use {
    const struct option_row *option;
    const char *value; /* empty if the option takes none */
    size_t choice;     /* the value's index, if the option has choices */
    struct settings *settings;
    struct error *error;
};

struct option_row {
    const char *name;
    const char *argument; /* what the help calls its value; NULL if it takes none */
    const char *help;     /* a phrase; if it ends in a colon, the choices follow it */

    void (*apply)(const struct option_use *use);
    size_t field;            /* the offset of the member of the settings that it sets, or 0 */
    enum filter_kind filter; /* for the handler that adds a filter */

    void (*choices)(choice_vec *choices);     /* the only values that it takes */
    void (*suggestions)(choice_vec *choices); /* values worth completing, among others */
    enum value_kind value_kind;
    bool repeats;         /* giving it again adds to what it did */
    bool asks_for_report; /* only a report can honour it */

    const char *section; /* the heading above it, or NULL */
    const char *details; /* sentences that only the man page has room for, or NULL */
};

extern const struct option_row options[];
extern const size_t option_count;

/* Writes its help, with the choices if the help leads up to them. */
void option_add_help(struct buffer *out, const struct option_row *option);

#endif
