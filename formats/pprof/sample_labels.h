/* Turns the labels of pprof's samples into label sets. */
#ifndef FORMATS_PPROF_SAMPLE_LABELS_H
#define FORMATS_PPROF_SAMPLE_LABELS_H

#include "formats/pprof/tables.h"
#include "model/labels.h"

struct sample_labels {
    label_set set;
    bool is_base; /* `pprof -diff_base` took the sample from its baseline, and negated it */
};

/* Zeroed but for the first two fields, it has read none. */
struct label_reader {
    const struct tables *tables;
    struct labels *labels;
    bool incomplete;                 /* a label was malformed, or lacked its strings */
    struct interner spellings;       /* a sample's labels as they are written */
    VEC(struct sample_labels) known; /* by spelling */
    id_vec members;
    struct buffer value;
};

/* `fields` are the label fields of one sample, as a message of their own. */
struct sample_labels label_reader_read(struct label_reader *reader, struct text fields);
void label_reader_free(struct label_reader *reader);

#endif
