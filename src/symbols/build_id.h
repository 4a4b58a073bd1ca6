/* The hash by which a linker marks one build of a program or library. */
#ifndef SYMBOLS_BUILD_ID_H
#define SYMBOLS_BUILD_ID_H

#include "base/buffer.h"

/* perf keeps no more of an id than this. */
enum { BUILD_ID_LIMIT = 20 };

struct build_id {
    unsigned char bytes[BUILD_ID_LIMIT]; /* zero after `size` */
    uint8_t size;                        /* 0 if there is no id */
};

/* From raw bytes, of which those over the limit are left out. */
struct build_id build_id_of(struct text bytes);

/* Older recordings pad a short id with zeros and do not give its size, so sizes are not compared.
 */
bool build_id_equal(const struct build_id *a, const struct build_id *b);

void build_id_add_hex(struct buffer *out, const struct build_id *id);

#endif
