/* The things that code was mapped from, which perf calls shared objects. */
#ifndef FORMATS_PERF_DATA_OBJECTS_H
#define FORMATS_PERF_DATA_OBJECTS_H

#include "base/interner.h"
#include "symbols/binary.h"

enum object_kind {
    OBJECT_NONE, /* no file is known: unmapped addresses, a guest, a hypervisor */
    OBJECT_FILE,
    OBJECT_JIT,
    OBJECT_KERNEL,          /* or one of its modules */
    OBJECT_KERNEL_FUNCTION, /* one that was made at run time, such as a BPF program */
};

struct object {
    enum object_kind kind;
    struct text path; /* as perf prints it; it ends in a NUL */
    uint32_t pid;     /* of a JIT */
    struct build_id build_id;
    struct binary *binary; /* see objects_binary() */

    bool has_names; /* a sampled place in it has a symbol */

    /* The samples with a frame in it that has no name, and those among them where that is the
     * leaf. */
    uint64_t unnamed_samples, unnamed_leaves;
    uint32_t last_counted; /* the path, plus one */
};

/* These are always there. */
enum { UNMAPPED_OBJECT, KERNEL_OBJECT, GUEST_OBJECT, HYPERVISOR_OBJECT };

struct objects {
    VEC(struct object) all;
    struct interner keys;
    struct interner identified;     /* the paths that the recording has a build id for */
    VEC(struct build_id) build_ids; /* of those */
    const char *symfs;
    char *kernel_release, *kernel_anchor; /* may be NULL */
    uint64_t kernel_anchor_address;
};

void objects_start(struct objects *objects, const char *symfs);

/* Each finds or makes one. Memory that no file backs is taken for the output of a JIT. */
uint32_t objects_add_mapped(struct objects *objects, struct text path, struct build_id build_id,
                            uint32_t pid);
uint32_t objects_add_to_kernel(struct objects *objects, struct text path, struct build_id build_id,
                               uint64_t offset);
uint32_t objects_add_kernel_function(struct objects *objects, struct text name);

void objects_note_build_id(struct objects *objects, struct text path, struct build_id build_id);

/* Opens it when it is first asked for. NULL for the kinds that have none. */
struct binary *objects_binary(struct objects *objects, uint32_t id);

/* For one whose binary has been asked for: whether the right file was found. */
bool objects_is_at_hand(const struct object *object);

void objects_free(struct objects *objects);

#endif
