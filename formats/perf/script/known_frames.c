#include "formats/perf/script/known_frames.h"

#include "formats/perf/names.h"

enum { MOST_LINES = 1 << 18, MOST_LINE_BYTES = 32 << 20 };

static uint32_t library_of(struct known_frames *known, struct text path)
{
    if (path.length == 0)
        return NO_ID;
    if (text_is(path, "inlined"))
        return INLINED_LIBRARY;
    return interner_add(&known->libraries, path);
}

struct known_frame known_frame_of(struct known_frames *known, const struct perf_frame *frame)
{
    const struct text name = frame->symbol.length ? frame->symbol : TEXT(PERF_UNKNOWN);
    const bool has_start = frame->has_offset && frame->offset < frame->address;
    return (struct known_frame){.symbol = interner_add(&known->symbols, name),
                                .library = library_of(known, frame->library),
                                .address = frame->address,
                                .start = has_start ? frame->address - frame->offset : 0};
}

uint32_t known_frames_add_line(struct known_frames *known, struct hashed_text line)
{
    const struct text text = hashed_text(line);
    const uint32_t id = interner_find_hashed(&known->lines, text, line.hash);
    if (id != NO_ID)
        return id;

    struct perf_frame frame;
    const bool is_full = known->by_line.count == MOST_LINES || known->line_bytes > MOST_LINE_BYTES;
    if (is_full || !perf_parse_frame(text_trim_right(text), &frame))
        return NO_ID;

    known->line_bytes += text.length;
    vec_push(&known->by_line, known_frame_of(known, &frame));
    return interner_add_hashed(&known->lines, text, line.hash);
}

void known_frames_free(struct known_frames *known)
{
    interner_free(&known->symbols);
    interner_free(&known->libraries);
    interner_free(&known->lines);
    vec_free(&known->by_line);
    vec_free(&known->by_symbol);
}
