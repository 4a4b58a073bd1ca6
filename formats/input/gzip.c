#include "formats/input/gzip.h"

#include "base/memory.h"

/* Debian has no static ISA-L, so the static program is linked with this file compiled again. */
#if defined HAVE_ISAL && !defined FOR_STATIC_PROGRAM
#include <isa-l/igzip_lib.h>

/* isal_inflate() can read the header too, but forgets it if the bytes run out on the way. */
struct gzip {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool is_past_header;
};

static void start_member(struct gzip *gzip)
{
    isal_inflate_init(&gzip->state);
    gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&gzip->header);
    gzip->is_past_header = false;
}

struct gzip *gzip_open(void)
{
    struct gzip *gzip = memory_zeroed(1, sizeof *gzip);
    start_member(gzip);
    return gzip;
}

/* In zlib's words. */
static const char *damage_of(int result)
{
    switch (result) {
    case ISAL_DECOMP_OK:
    case ISAL_END_INPUT:
        return NULL;
    case ISAL_INCORRECT_CHECKSUM:
        return "incorrect data check";
    case ISAL_INVALID_LOOKBACK:
        return "invalid distance too far back";
    case ISAL_UNSUPPORTED_METHOD:
        return "unknown compression method";
    default:
        return "invalid block or code";
    }
}

struct gzip_progress gzip_inflate(struct gzip *gzip, char *from, size_t length, char *to,
                                  size_t room)
{
    struct inflate_state *state = &gzip->state;
    state->next_in = (uint8_t *)from;
    state->avail_in = (uint32_t)length;
    state->next_out = (uint8_t *)to;
    state->avail_out = (uint32_t)room;

    int result = ISAL_DECOMP_OK;
    if (!gzip->is_past_header)
        result = isal_read_gzip_header(state, &gzip->header);
    gzip->is_past_header = result == ISAL_DECOMP_OK;
    if (gzip->is_past_header)
        result = isal_inflate(state);

    const struct gzip_progress progress = {length - state->avail_in, room - state->avail_out,
                                           state->block_state == ISAL_BLOCK_FINISH,
                                           damage_of(result)};
    if (progress.has_member_ended)
        start_member(gzip);
    return progress;
}

void gzip_close(struct gzip *gzip)
{
    free(gzip);
}

bool zlib_inflate_whole(char *from, size_t length, char *to, size_t size)
{
    if (length > UINT32_MAX || size > UINT32_MAX)
        return false;

    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = (uint8_t *)from;
    state.avail_in = (uint32_t)length;
    state.next_out = (uint8_t *)to;
    state.avail_out = (uint32_t)size;
    return isal_inflate_stateless(&state) == ISAL_DECOMP_OK && state.avail_out == 0;
}

#else
#include <zlib.h>

struct gzip {
    z_stream stream;
};

struct gzip *gzip_open(void)
{
    enum { WITH_GZIP_HEADER = 16 };
    struct gzip *gzip = memory_zeroed(1, sizeof *gzip);
    if (inflateInit2(&gzip->stream, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK)
        memory_exhausted();
    return gzip;
}

struct gzip_progress gzip_inflate(struct gzip *gzip, char *from, size_t length, char *to,
                                  size_t room)
{
    z_stream *stream = &gzip->stream;
    stream->next_in = (Bytef *)from;
    stream->avail_in = (uInt)length;
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)room;
    const int result = inflate(stream, Z_NO_FLUSH);

    struct gzip_progress progress = {.taken = length - stream->avail_in,
                                     .given = room - stream->avail_out,
                                     .has_member_ended = result == Z_STREAM_END};
    if (result == Z_STREAM_END)
        inflateReset(stream);
    else if (result != Z_OK && result != Z_BUF_ERROR)
        progress.damage = stream->msg ? stream->msg : zError(result);
    return progress;
}

void gzip_close(struct gzip *gzip)
{
    inflateEnd(&gzip->stream);
    free(gzip);
}

bool zlib_inflate_whole(char *from, size_t length, char *to, size_t size)
{
    uLongf given = size;
    return uncompress((Bytef *)to, &given, (Bytef *)from, length) == Z_OK && given == size;
}
#endif
