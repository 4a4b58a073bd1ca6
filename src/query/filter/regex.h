/* PCRE2, for names that are arbitrary bytes. In a regex and in a subject alike, a byte that is no
 * part of valid UTF-8 counts as the character with its number, so that \xff and . match it. */
#ifndef QUERY_FILTER_REGEX_H
#define QUERY_FILTER_REGEX_H

#include "base/buffer.h"
#include "base/error.h"

struct regex;

/* The characters that do not stand for themselves. */
#define REGEX_OPERATORS "\\^$.|?*+()[]{}"

enum regex_option { REGEX_IGNORE_CASE = 1, REGEX_PLAIN_TEXT = 2 };

/* NULL on failure; `error_at` then gets the byte offset of the fault. */
struct regex *regex_compile(struct text expression, unsigned options, struct error *error,
                            size_t *error_at);
void regex_free(struct regex *regex);

/* 1 sets `found`, 0 is no match and -1 an error. */
int regex_find(struct regex *regex, struct text subject, struct text *found, struct error *error);

/* Whether it holds a capital letter as a literal, and not as in \W, \p{Lu} or (?P<name>. */
bool regex_has_capital(struct text expression);

/* Writes a regex, in printable characters, that matches `text`. */
void regex_add_literal(struct buffer *out, struct text text);

#endif
