/* A frame as Valgrind's tools describe one:
 *
 *     0x109324: format_price (shop.c:27)
 *     0x48417B4: malloc (in /usr/lib/libc.so.6)
 *     0x4001: ???                                   */
#ifndef FORMATS_VALGRIND_FRAME_H
#define FORMATS_VALGRIND_FRAME_H

#include "model/functions.h"
#include "model/stacks.h"

struct valgrind_frame {
    function_id function; /* the same for all its call sites */
    struct frame place;
};

struct valgrind_frame valgrind_frame_read(struct text description, struct functions *functions);

#endif
