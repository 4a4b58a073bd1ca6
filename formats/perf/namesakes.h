/* Makes a function of each sighting, such that the files of one session agree on which is which.
 *
 * The namesakes of a library are numbered as the session meets them, and each remembers its start.
 * Another recording of the same build finds them again by that, whichever of them it has sampled.
 * In another build they have moved, and so they pair by their order if there are as many. */
#ifndef FORMATS_PERF_NAMESAKES_H
#define FORMATS_PERF_NAMESAKES_H

#include "formats/perf/sightings.h"

/* A different function for each provisional id. To be freed.
 *
 * `firsts` spares searches. For each sighting it has NO_ID or the first function with that symbol
 * and module, and those that are found are put there. */
function_id *namesakes_resolve(const struct sightings *sightings, function_id *firsts,
                               struct functions *functions);

/* The same for a file that was read into a table of its own; it fits `struct format`. */
function_id *namesakes_join(struct functions *shared, const struct functions *own);

#endif
