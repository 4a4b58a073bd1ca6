/* Inflating gzip data: with ISA-L if the build has it, and otherwise with zlib. ISA-L gives
 * 209 MB of a GHC report in 130 ms. */
#ifndef FORMATS_INPUT_GZIP_H
#define FORMATS_INPUT_GZIP_H

#include "base/text.h"

struct gzip_progress {
    size_t taken, given;   /* numbers of bytes */
    bool has_member_ended; /* the next step starts on another */
    const char *damage;    /* or NULL */
};

struct gzip *gzip_open(void);
/* Until the bytes run out, the room does, or the member ends. It does not change `from`. */
struct gzip_progress gzip_inflate(struct gzip *gzip, char *from, size_t length, char *to,
                                  size_t room);
void gzip_close(struct gzip *gzip);

/* The same compression in zlib's wrapping, all at once. False unless it gives just `size` bytes.
 * It does not change `from`. */
bool zlib_inflate_whole(char *from, size_t length, char *to, size_t size);

#endif
