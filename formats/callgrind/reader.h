/* The state that the parts of the callgrind reader share. */
#ifndef FORMATS_CALLGRIND_READER_H
#define FORMATS_CALLGRIND_READER_H

#include "formats/callgrind/deferred.h"
#include "formats/scan/tally.h"

enum { POSITION_LIMIT = 4 };
enum creator { BY_UNKNOWN, BY_CALLGRIND, BY_XDEBUG };

/* What the "key: value" lines have said so far. */
struct header {
    enum creator creator;
    bool has_version, has_command;
    unsigned position_count;
    unsigned line_column, address_column; /* POSITION_LIMIT if there is none */
    bool has_events;
    metric_id column_count;
    metric_id event_of[METRIC_LIMIT]; /* by column: a later part may order its events otherwise */
    bool is_reordered;
    int64_t summary;               /* of the first event, in the part being read */
    int64_t checked[METRIC_LIMIT]; /* the self costs up to the last line of totals */
    bool has_body, has_unchecked_body, has_totals;
};

/* What a function's name stood for when it was last used. */
struct resolution {
    bool is_known;
    uint32_t object, file;
    struct level level;
};

struct callgrind_reader {
    struct load *load;
    struct header header;
    struct sums sums;
    struct name_table objects, files, functions;
    VEC(struct resolution) resolutions; /* by function name */
    uint32_t object, function_file;     /* for the next fn= */
    uint32_t file;                      /* as fi= and fe= change it */
    struct frame position;
    uint64_t last_position[POSITION_LIMIT + 1]; /* what relative ones start from; the last is 0 */
    struct naming block;
    struct naming callee;
    int64_t pending_calls; /* negative unless the next cost line is a call's */
    struct deferred_calls deferred;
    uint64_t call_target;      /* these two serve pprof's files alone */
    uint64_t previous_address; /* of the self cost before the latest */
    struct tally damaged;
    bool has_main; /* Xdebug's {main} block, which it writes when the script ends */
    bool in_first_main;
};

/* Reads blank-separated integers into the events' columns. False if there is anything else. */
bool callgrind_read_costs(const struct header *header, struct text text, struct costs *costs);

/* False, with the error set, if the file cannot be read on. */
bool callgrind_read_header(struct callgrind_reader *reader, struct text key, struct text value);
/* Warns if the file lacks the line or block that its writer ends with. */
void callgrind_check_end(const struct callgrind_reader *reader);
bool callgrind_has_footer(const struct header *header);
/* Whether the header is as bare as that of pprof -callgrind, which names no creator. */
bool callgrind_may_be_from_pprof(const struct header *header);

/* False if the line is damaged. A cost line may take the ones after it from the input too. */
bool callgrind_read_cost_line(struct callgrind_reader *reader, struct text line);
bool callgrind_read_setting(struct callgrind_reader *reader, struct text key, struct text value);
/* Adds the calls that had to wait for the end of the file. */
void callgrind_add_deferred_calls(struct callgrind_reader *reader);

#endif
