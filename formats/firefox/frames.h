/* What a frame of a Firefox Profiler file is: a label, a JavaScript function, native code, or a
 * bare address that its library may name. */
#ifndef FORMATS_FIREFOX_FRAMES_H
#define FORMATS_FIREFOX_FRAMES_H

#include "formats/firefox/contents.h"
#include "formats/native/code_namer.h"
#include "formats/v8/call_frame.h"

struct opened_library {
    struct binary *binary;
};

/* Zeroed but for `scripts.functions`, it is ready. */
struct frame_namer {
    struct call_frames scripts;
    struct interner binary_keys;
    VEC(struct opened_library) opened; /* by key */
    struct interner unnamed;           /* the libraries that had no names for their addresses */
    bool incomplete;                   /* something that a frame refers to is not in the file */
    struct code_namer code;
    struct buffer text;
};

/* Adds a frame's levels, the outermost first. It has several where functions were inlined. */
void frame_namer_add(struct frame_namer *namer, struct thread_tables tables, uint32_t frame,
                     bool is_leaf, named_level_vec *levels);
void frame_namer_free(struct frame_namer *namer);

#endif
