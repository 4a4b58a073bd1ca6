/* The formats that proftui knows. The rest of the program reads and writes only through here. */
#ifndef FORMATS_REGISTRY_H
#define FORMATS_REGISTRY_H

#include "formats/format.h"

/* In the order in which detection tries them, and ended by NULL. */
extern const struct format *const all_formats[];

const struct format *format_named(const char *name);
/* The writable format whose ending fits the file name best, or NULL. */
const struct format *format_for_file_name(const char *path);
const struct format *format_detected(struct text head);

/* Reads a file, or standard input for "-", into a zeroed document. A failure leaves it zeroed. */
bool load_file(const char *path, const struct load_options *options, struct functions *functions,
               struct document *document, struct error *error);
/* The same for one of several files that share `functions` and `memory`. */
bool load_next_file(const char *path, const struct load_options *options,
                    struct functions *functions, struct reader_memory *memory,
                    struct document *document, struct error *error);
/* The same from a descriptor, given a load with everything but its `input`. */
bool load_descriptor(struct load *load, int descriptor);
/* The same from the load's own `input`, which it closes. */
bool load_input(struct load *load);

#endif
