/* The first stage of an analysis: a tree that is the sum of some of a loaded profile's samples. */
#ifndef QUERY_SAMPLES_SELECT_H
#define QUERY_SAMPLES_SELECT_H

#include "base/error.h"
#include "model/lineage.h"

/* It has only the nodes that the chosen samples pass through. */
struct profile *samples_select(struct profile *loaded, const struct selection *selection,
                               struct error *error);

/* The same under one top row for each value of a label. It has its own copy of the samples. For
 * a comparison of two runs, threads go by name. */
struct profile *samples_split(const struct profile *loaded, const struct selection *selection,
                              struct text key, bool compares_runs, struct error *error);

/* The chosen samples as if they were all that had been loaded, so that they can join a sum. */
struct profile *samples_copy(const struct profile *loaded, const struct selection *selection,
                             struct error *error);

#endif
