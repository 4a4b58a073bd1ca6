/* Scans the items of a document's long lists on all cores, ahead of its cursor.
 *
 * No thread can know what the JSON around its chunk is, so it guesses where an item starts, and
 * scans a run of them from there. The reader walks the document as usual, and takes a run only if
 * its cursor arrives where that starts, at a place where such items belong.
 *
 *     chunks   |{"events":[{..},{..},{..}|,{..},{ odd [{..},{..}] },{..}|,{..},{..}]}|
 *     runs                     |--------| |---|           |---|    |---| |--------|
 *     reader    cursor........  taken      taken cursor...........  taken taken    cursor
 *
 * So a wrong guess or an odd item costs only time, and the cursor meets all damage itself. */
#ifndef FORMATS_JSON_AHEAD_H
#define FORMATS_JSON_AHEAD_H

#include "base/interner.h"
#include "formats/json/json.h"

struct json_scanner {
    /* The first place in the padded text at which an item seems to start, or NULL. */
    const char *(*find_item)(struct text text);
    /* Runs on any thread. From such a place it appends items for as long as it can, and returns the
     * offset after the last. Their strings may go into `strings`. */
    uint64_t (*scan_run)(struct json *json, struct interner *strings, struct buffer *items);
    size_t item_size;
    /* For chunks.h: json_find_cut() with find_item. */
    const char *(*find_cut)(struct text text);
};

/* Valid until the cursor is next used. */
struct json_run {
    const void *items;
    size_t count;
    const struct text *strings;
    uint32_t *string_ids; /* by string: NO_ID until the reader notes its own id there */
};

/* `item`, which is the first in `text`; or if there is none in a long text, its end. */
const char *json_find_cut(struct text text, const char *item);

/* The first comma that is followed by an object with one of these JSON_KEY()s first, or NULL. */
const char *json_find_listed_object(struct text text, const struct text *keys, size_t count);

/* Until it is closed the cursor has an input of its own, and the former one may not be used. */
struct json_ahead *json_ahead_open(struct json *json, const struct json_scanner *scanner);

/* Whether a run starts at the cursor's next token. */
bool json_ahead_find(struct json_ahead *ahead, struct json_run *run);
/* Moves the cursor to the end of the run that was just found. */
void json_ahead_pass(struct json_ahead *ahead);

void json_ahead_close(struct json_ahead *ahead);

#endif
