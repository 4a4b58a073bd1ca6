/* The two metrics of a gprof profile, whether it is a gmon.out file or a saved report. */
#ifndef FORMATS_GPROF_METRICS_H
#define FORMATS_GPROF_METRICS_H

#include "model/graph_builder.h"

enum { GPROF_TIME, GPROF_CALLS };

/* `unit` is what the histogram counts, nearly always "seconds", and `sample` is how many of those
 * one tick is worth. Returns the stored value of one unit. */
double gprof_start_graph(struct graph_builder *builder, struct functions *functions,
                         struct text unit, double sample);

#endif
