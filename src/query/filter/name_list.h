/* Patterns that only list names, as the screen makes them for threads, labels and spans:
 *
 *     pattern   (?-i)^app 4121$|^GC Thread \d+$
 *     reads     app 4121, GC Thread *
 *
 * A word that is a number is taken for the id of a thread or process, which is another in each run,
 * if it is the last or has three digits: "io worker 2 4121" is the second worker in any run. */
#ifndef QUERY_FILTER_NAME_LIST_H
#define QUERY_FILTER_NAME_LIST_H

#include "base/buffer.h"

void name_list_add(struct buffer *pattern, struct text name);

/* Writes the names for people. False, with nothing written, for any other pattern. */
bool name_list_describe(struct buffer *out, struct text pattern);

/* Writes a list that takes any number for each id. False, as above, for any other pattern. */
bool name_list_widen(struct buffer *out, struct text pattern);

/* Writes a name without its ids. */
void name_add_lasting(struct buffer *out, struct text name);

#endif
