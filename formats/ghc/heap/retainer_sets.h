/* With +RTS -hr, a band is a numbered set of cost-centre stacks, and its label has only the last
 * name of each. The run's .prof file lists the stacks in full. */
#ifndef FORMATS_GHC_HEAP_RETAINER_SETS_H
#define FORMATS_GHC_HEAP_RETAINER_SETS_H

#include "formats/format.h"

/* Gives the bands their `retainers`, if the .prof file beside the heap profile is of the same run.
 */
void retainer_sets_read(struct heap *heap, struct load *load);

#endif
