/* The parts that LLVM's two binary encodings are made of. Each reader leaves its cursor failed if
 * the part is damaged or cut off. */
#ifndef FORMATS_LLVM_SECTIONS_H
#define FORMATS_LLVM_SECTIONS_H

#include "formats/llvm/recorder.h"
#include "formats/scan/bytes.h"

/* What a summary says that the file holds. */
struct stated_sizes {
    uint64_t samples, lines, records;
};

struct sections {
    struct recorder recorder;
    id_vec names;            /* the functions of the name table */
    id_vec contexts;         /* those of the context table */
    VEC(uint64_t) remaining; /* for each open body, the inlined calls that are still to come */
    struct stated_sizes stated;
    bool has_vtables; /* each body ends in a list of the types seen at its virtual calls */
};

enum name_form { NAMES_STRINGS, NAMES_VARINT_HASHES, NAMES_FIXED_HASHES };

void sections_read_summary(struct sections *sections, struct bytes *bytes);
void sections_read_names(struct sections *sections, struct bytes *bytes, enum name_form form);
void sections_read_contexts(struct sections *sections, struct bytes *bytes);

/* Keeps each whole record, and returns the number of bytes after the last of them. */
size_t sections_read_records(struct sections *sections, struct bytes *bytes);

/* For a profile without contexts whose metadata has attributes. */
void sections_read_attributes(struct sections *sections, struct bytes *bytes, bool has_checksums);

void sections_free(struct sections *sections);

#endif
