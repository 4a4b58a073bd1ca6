/* What the labels of a .hp file stand for. The file itself does not say. */
#ifndef FORMATS_GHC_HEAP_LABELS_H
#define FORMATS_GHC_HEAP_LABELS_H

#include "formats/ghc/heap/censuses.h"

/* From the RTS flags of a command line; BY_UNKNOWN if they do not tell. */
enum breakdown breakdown_of_command(struct text command);
/* From what the labels look like; BY_UNKNOWN if they do not tell. */
enum breakdown breakdown_of_labels(const struct text *labels, size_t count);

/* Turns "(281)go/build/Main.CAF" into its frames, MAIN first. False if the outer ones are cut. */
bool stack_of_label(struct text label, struct functions *functions, id_vec *frames);

#endif
