/* Tells the user which part of a recording's samples lack names or callers, and what to do. */
#ifndef FORMATS_PERF_DATA_WARNINGS_H
#define FORMATS_PERF_DATA_WARNINGS_H

#include "formats/perf/data/paths.h"
#include "formats/perf/data/survey.h"

void perf_warn_of_lost_samples(const struct survey *survey, uint64_t samples);
void perf_warn_of_objects(struct survey *survey, uint64_t samples, time_t recorded);
void perf_warn_of_stacks(struct load *load, const struct chain_faults *faults, uint64_t samples);

#endif
