/* Carries what one profile has recorded over to another that is being built. */
#ifndef QUERY_SAMPLES_COPIER_H
#define QUERY_SAMPLES_COPIER_H

#include "model/builder.h"
#include "model/lineage.h"

struct sample_copier {
    const struct recorded *from;
    struct builder *builder;
    label_set *label_sets; /* by the old set; NO_ID until it is needed */
    frame_id *frame_ids;   /* by the old frame, likewise */
    id_vec frames;
};

void copier_start(struct sample_copier *copier, const struct recorded *from,
                  struct builder *builder);
void copier_free(struct sample_copier *copier);

label_set copier_labels(struct sample_copier *copier, label_set set);

/* The stack of `node` with the frames of an old stack, under `added_levels` that have no line. */
stack_id copier_stack(struct sample_copier *copier, stack_id stack, node_id node,
                      size_t added_levels);

/* For a sum, whose tree already has the costs. `moved_to` gives each old node's new one. Runs share
 * no clock, so the samples lose their times. */
void copier_add_samples(struct sample_copier *copier, const node_id *moved_to,
                        const struct metric_conversion *conversion, metric_id old_metric_count);

/* Once the builder has a choice of the samples: each added-up line keeps the share of its cost that
 * its node has kept. `moved_to` is NO_ID for a node that is gone. */
void copier_add_line_shares(struct sample_copier *copier, const struct tree *old,
                            const node_id *moved_to);

/* For a sum too. `to->metric_count` must be set. `moved_to` is NULL for a graph. */
void line_costs_append(struct line_costs *to, const struct line_costs *from,
                       const node_id *moved_to, const struct metric_conversion *conversion);

#endif
