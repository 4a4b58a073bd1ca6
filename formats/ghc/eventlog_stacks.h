/* The cost centres that an eventlog defines, and the stacks of them in its samples and bands. */
#ifndef FORMATS_GHC_EVENTLOG_STACKS_H
#define FORMATS_GHC_EVENTLOG_STACKS_H

#include "formats/bytes.h"
#include "formats/format.h"
#include "formats/id_table.h"

/* The runtime writes no more frames than this, and it is the outer ones that it loses. */
enum { LOGGED_DEPTH_LIMIT = 255 };

struct cost_centres {
    struct functions *functions;
    function_id main;
    struct id_table by_id;
    size_t undefined; /* how many have been used with no definition */
};

struct logged_stack {
    function_id frames[LOGGED_DEPTH_LIMIT + 2]; /* MAIN first */
    size_t depth;
    bool is_cut; /* the second frame stands for the lost ones */
};

void cost_centres_start(struct cost_centres *centres, struct functions *functions);
void cost_centres_free(struct cost_centres *centres);

/* Takes the payload of EVENT_COST_CENTRE. */
void cost_centres_define(struct cost_centres *centres, struct bytes *payload);

/* Takes a depth and that many ids, and gives the ids. */
struct text take_logged_ids(struct bytes *payload);
void cost_centres_resolve(struct cost_centres *centres, struct text ids,
                          struct logged_stack *stack);

#endif
