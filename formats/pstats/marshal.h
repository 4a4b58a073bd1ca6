/* As much of Python's marshal encoding as a profile uses. */
#ifndef FORMATS_PSTATS_MARSHAL_H
#define FORMATS_PSTATS_MARSHAL_H

#include "base/text.h"
#include "base/vec.h"

enum marshal_kind {
    MARSHAL_OTHER, /* a constant that a profile has no use for */
    MARSHAL_INTEGER,
    MARSHAL_REAL,
    MARSHAL_TEXT,
    MARSHAL_TUPLE,
    MARSHAL_DICT, /* its items are keys and values in turn */
    MARSHAL_CODE, /* `python -m profile` names its root by the whole compiled script */
    MARSHAL_REFERENCE
};

/* Values are in preorder: the items of one lie between it and its `end`. */
struct marshal_value {
    enum marshal_kind kind;
    uint32_t end; /* 0 if the input stopped inside it */
    union {
        int64_t integer;
        double real;
        struct text text; /* borrowed from the input */
        uint32_t target;
        uint32_t length; /* of a tuple or a code object */
    };
};

struct marshal {
    VEC(struct marshal_value) values;
    const char *fault; /* why reading stopped early, or NULL */
    size_t offset;     /* where it stopped */
};

/* Reads one value, which is values.at[0], or as much of it as can be read. */
struct marshal marshal_read(struct text bytes);

/* The value at `index`, or the one that it refers to. */
static inline uint32_t marshal_follow(const struct marshal *marshal, uint32_t index)
{
    const struct marshal_value *value = &marshal->values.at[index];
    return value->kind == MARSHAL_REFERENCE ? value->target : index;
}

/* Finds the items of a tuple. False unless the value is one, of exactly that length. */
bool marshal_unpack(const struct marshal *marshal, uint32_t tuple,
                    const struct marshal_value **items, uint32_t length);

#endif
