/* Where the profiles of a speedscope file have one unit, only their names tell CPU time from wall
 * time. */
#ifndef FORMATS_SPEEDSCOPE_MEASURE_H
#define FORMATS_SPEEDSCOPE_MEASURE_H

#include "base/buffer.h"

struct profile_name {
    struct text measure; /* empty if the name does not say what is measured */
    struct text thread;  /* the rest */
};

/* Takes apart "Wall time profile for 12:34", "main (cpu)" and "alloc_space". */
struct profile_name profile_name_split(struct text name);

/* Writes "Wall time" as "wall_time". */
void measure_add_metric_name(struct buffer *out, struct text measure);

#endif
