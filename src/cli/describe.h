/* The program describes itself from its own tables: to people, to man and to the shells. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "base/buffer.h"

void describe_usage(struct buffer *out);

/* The sections OPTIONS, REPORTS and FORMATS, and the heading of KEYS, for docs/proftui.1.in. */
void describe_for_man(struct buffer *out);

/* One entry of KEYS, whose table is the screen's. `section` is the heading above it, or NULL. */
void describe_key_for_man(struct buffer *out, const char *section, const char *keys,
                          const char *help);

void describe_for_bash(struct buffer *out);
void describe_for_zsh(struct buffer *out);
void describe_for_fish(struct buffer *out);

#endif
