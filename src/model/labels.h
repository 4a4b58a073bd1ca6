/* What tells samples apart besides time and stack: a thread, a process, a pprof label.
 *
 *     label   0 thread=app 12    1 thread=app 13    2 process=app 12
 *     set     0 {}               1 {0, 2}           2 {1, 2}
 *
 * A sample holds only the number of its set. */
#ifndef MODEL_LABELS_H
#define MODEL_LABELS_H

#include "base/buffer.h"
#include "base/interner.h"

typedef uint32_t label_id;
typedef uint32_t label_set;

enum { NO_LABELS = 0 };

/* The keys that mean the same in every format. */
#define LABEL_THREAD TEXT("thread")
#define LABEL_PROCESS TEXT("process")
#define LABEL_CAPABILITY TEXT("capability")

struct label {
    struct text key, value; /* they never move */
};

/* A zeroed table has only the empty set. */
struct labels {
    VEC(struct label) all;
    VEC(bool) is_number;        /* by label */
    struct interner identities; /* the key and the first value of each label, joined */
    struct interner sets;       /* the members of each set but the empty one */
    struct buffer scratch;
};

/* Finds or makes a label. Copies the strings. */
label_id labels_add(struct labels *labels, struct text key, struct text value);
/* The same for a label that pprof holds as a number. Its value reads "64" or "5 ms". */
label_id labels_add_number(struct labels *labels, struct text key, struct text value);

/* Changes the value that is shown, while labels_add() goes on finding the label by its first one.
 * A reader can so know a thread by its number, and name it when it has seen its last name. Labels
 * that end up alike count as one. */
void labels_rename(struct labels *labels, label_id label, struct text value);

/* Finds or makes the set of these labels, none of which may be given twice. */
label_set labels_set(struct labels *labels, const label_id *members, size_t count);

static inline uint32_t labels_set_count(const struct labels *labels)
{
    return (uint32_t)labels->sets.texts.count + 1;
}

size_t label_set_size(const struct labels *labels, label_set set);
const struct label *label_set_member(const struct labels *labels, label_set set, size_t index);

/* `label` is one that the table gave. */
static inline bool labels_is_number(const struct labels *labels, const struct label *label)
{
    return labels->is_number.at[label - labels->all.at];
}

/* The set's first label with this key, or NULL. */
const struct label *label_set_find(const struct labels *labels, label_set set, struct text key);

/* The set of `to` that is like a set of `from`. */
label_set labels_copy_set(struct labels *to, const struct labels *from, label_set set);

void labels_free(struct labels *labels);

#endif
