/* Names from a profile are arbitrary bytes. These keep them text wherever they are written. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/buffer.h"

/* Removes one character from a non-empty text. A byte that is not part of valid UTF-8 comes back
 * as its negated value. */
int32_t utf8_take(struct text *text);
void utf8_add(struct buffer *out, uint32_t character);

/* In characters, an invalid byte being one. */
size_t utf8_length(struct text text);

/* True for what must never reach a terminal: invalid bytes, controls and direction overrides. */
bool character_is_unsafe(int32_t character);

/* Spells one character in ASCII: \n, \t, \x1b, \u202e. */
void escape_character(struct buffer *out, int32_t character);

typedef void escaper(struct buffer *out, struct text text);

/* UTF-8 on one line, with unsafe characters spelled out. */
escaper escape_plain;
/* The same, with everything outside ASCII spelled out too. */
escaper escape_ascii;
/* A quoted JSON string; invalid bytes become U+FFFD. */
escaper escape_json;
/* A TSV cell: plain, and led by an apostrophe if a spreadsheet would take it for a formula. */
escaper escape_tsv;
/* XML character data or an attribute's value. */
escaper escape_xml;
/* Markdown: a code span, in which nothing is a link, a mention or a tag; or plain words as they
 * are. */
escaper escape_markdown;
/* A cell of a Markdown table: always a code span, unless it is empty. */
escaper escape_markdown_cell;
/* One word of a shell command, quoted where it has to be. */
escaper escape_shell;

/* Whether the user's locale, and so the terminal, takes UTF-8. */
bool locale_is_utf8(void);
/* escape_ascii for a terminal that does not take UTF-8, and otherwise escape_plain. */
escaper *escaper_for(int descriptor);

#endif
