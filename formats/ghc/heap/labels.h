/* What the labels of a .hp file stand for. The file itself does not say. */
#ifndef FORMATS_GHC_HEAP_LABELS_H
#define FORMATS_GHC_HEAP_LABELS_H

#include "formats/ghc/heap/censuses.h"

/* From the RTS flags in the document's command, or else from what the labels look like; BY_UNKNOWN
 * if neither tells. */
enum breakdown breakdown_of_run(const struct document *document, const struct text *labels,
                                size_t count);

/* Adds the flags of the document's command that restrict a census, such as "-hcbuild". */
void selectors_of_run(struct buffer *selectors, const struct document *document);

/* Whether the label is the address of an info table, as with -hi. */
bool label_to_address(struct text label, uint64_t *address);

/* Turns "(281)go/build/Main.CAF" into its frames, MAIN first. False if the outer ones are cut. */
bool stack_of_label(struct text label, struct functions *functions, id_vec *frames);

#endif
