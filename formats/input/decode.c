#include "formats/input/decode.h"

#include "base/progress.h"
#include "formats/input/gzip.h"

#include <errno.h>
#include <iconv.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

enum { MOST_LAYERS = 4 };

struct decoder {
    struct feed feed;
    struct input *raw;
    const struct coding *coding;
    bool at_boundary; /* the raw input may end here */
    union {
        struct gzip *gzip;
        iconv_t converter;
        void *zstd;
    };
};

struct coding {
    const char *name;
    bool (*begins)(struct text bytes);
    bool has_members; /* several whole streams may follow one another */
    bool (*start)(struct decoder *decoder);
    /* Decodes some of the unread raw bytes, and returns how many bytes that gave. */
    size_t (*step)(struct decoder *decoder, char *to, size_t room);
    void (*stop)(struct decoder *decoder);
};

/* Checksums come last, so after damage there is no telling which of the earlier bytes are right. */
static size_t damaged(const struct decoder *decoder, const char *cause)
{
    return fail(&decoder->raw->status->failure, "the %s data is damaged (%s)",
                decoder->coding->name, cause);
}

/* For a library that does not promise to leave them alone, though it does. */
static char *unread_bytes(struct input *raw)
{
    return raw->buffer + (raw->at - raw->buffer);
}

static bool gzip_begins(struct text bytes)
{
    return text_starts(bytes, "\x1f\x8b");
}

static bool gzip_start(struct decoder *decoder)
{
    decoder->gzip = gzip_open();
    return true;
}

static size_t gzip_step(struct decoder *decoder, char *to, size_t room)
{
    struct input *raw = decoder->raw;
    const struct gzip_progress progress =
        gzip_inflate(decoder->gzip, unread_bytes(raw), input_unread(raw).length, to, room);
    if (progress.damage)
        return damaged(decoder, progress.damage);

    raw->at += progress.taken;
    decoder->at_boundary = progress.has_member_ended;
    return progress.given;
}

static void gzip_stop(struct decoder *decoder)
{
    gzip_close(decoder->gzip);
}

static bool zstd_begins(struct text bytes)
{
    /* A skippable frame, as pzstd writes, has any of sixteen magic numbers. */
    const bool is_skippable = bytes.length && (*bytes.at & 0xf0) == 0x50 &&
                              text_starts(text_after(bytes, 1), "\x2a\x4d\x18");
    return is_skippable || text_starts(bytes, "\x28\xb5\x2f\xfd");
}

#ifdef HAVE_ZSTD
static bool zstd_start(struct decoder *decoder)
{
    decoder->zstd = memory_checked(ZSTD_createDStream());

    /* By default the library refuses the large windows of zstd --long. */
    const ZSTD_bounds window = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax);
    ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax, window.upperBound);
    return true;
}

static size_t zstd_step(struct decoder *decoder, char *to, size_t room)
{
    ZSTD_inBuffer in = {decoder->raw->at, input_unread(decoder->raw).length, 0};
    ZSTD_outBuffer out = {.size = room};
    out.dst = to;
    const size_t result = ZSTD_decompressStream(decoder->zstd, &out, &in);
    if (ZSTD_isError(result))
        return damaged(decoder, ZSTD_getErrorName(result));

    decoder->raw->at += in.pos;
    if (in.pos || out.pos)
        decoder->at_boundary = result == 0;
    return out.pos;
}

static void zstd_stop(struct decoder *decoder)
{
    ZSTD_freeDStream(decoder->zstd);
}
#define ZSTD_METHODS zstd_start, zstd_step, zstd_stop
#else
#define ZSTD_METHODS NULL, NULL, NULL
#endif

static bool utf16le_begins(struct text bytes)
{
    return text_starts(bytes, "\xff\xfe");
}

static bool utf16be_begins(struct text bytes)
{
    return text_starts(bytes, "\xfe\xff");
}

static bool utf16_start(struct decoder *decoder)
{
    decoder->converter = iconv_open("UTF-8", decoder->coding->name);
    return (intptr_t)decoder->converter != -1;
}

static size_t utf16_step(struct decoder *decoder, char *to, size_t room)
{
    struct input *raw = decoder->raw;
    char *from = unread_bytes(raw);
    size_t left = input_unread(raw).length, room_left = room;
    if (iconv(decoder->converter, &from, &left, &to, &room_left) == (size_t)-1 && errno == EILSEQ)
        return damaged(decoder, "half of a surrogate pair");

    raw->at = from;
    decoder->at_boundary = left == 0;
    return room - room_left;
}

static void utf16_stop(struct decoder *decoder)
{
    iconv_close(decoder->converter);
}

static const struct coding codings[] = {
    {"gzip", gzip_begins, true, gzip_start, gzip_step, gzip_stop},
    {"zstd", zstd_begins, true, ZSTD_METHODS},
    {"UTF-16LE", utf16le_begins, false, utf16_start, utf16_step, utf16_stop},
    {"UTF-16BE", utf16be_begins, false, utf16_start, utf16_step, utf16_stop},
};

static bool is_padding(char byte)
{
    return byte == '\0' || byte == '\r' || byte == '\n';
}

/* Moves from the end of one member to the start of the next. False if there is none. */
static bool find_next_member(struct decoder *decoder)
{
    struct input *raw = decoder->raw;
    while (input_need(raw, 1) && is_padding(*raw->at))
        raw->at++;

    input_need(raw, MAGIC_BYTES);
    if (decoder->coding->begins(input_unread(raw)))
        return true;
    if (raw->at < raw->end)
        raw->status->trailing = decoder->coding->name;
    return false;
}

static size_t read_decoded(struct feed *feed, char *to, size_t room)
{
    struct decoder *decoder = (struct decoder *)feed;
    const struct coding *coding = decoder->coding;
    struct input_status *status = decoder->raw->status;
    if (!progress_poll(status->read, status->size))
        return fail(&status->failure, "cancelled");

    for (;;) {
        if (decoder->at_boundary && coding->has_members && !find_next_member(decoder))
            return 0;

        const char *before = decoder->raw->at;
        const size_t count = coding->step(decoder, to, room);
        if (count || status->failure.message)
            return count;
        if (decoder->raw->at == before && !input_more(decoder->raw))
            break;
    }

    if (!decoder->at_boundary && !status->cut_off)
        status->cut_off = coding->name;
    return 0;
}

static void close_decoder(struct feed *feed)
{
    struct decoder *decoder = (struct decoder *)feed;
    decoder->coding->stop(decoder);
    input_close(decoder->raw);
    free(decoder);
}

static const struct coding *coding_for(struct text magic)
{
    for (size_t i = 0; i < LENGTH(codings); i++)
        if (codings[i].begins(magic))
            return &codings[i];
    return NULL;
}

bool needs_decoding(struct text magic)
{
    return coding_for(magic) != NULL;
}

/* NULL, with the failure noted, if this build cannot decode it. */
static struct input *add_layer(struct input *raw, const struct coding *coding)
{
    struct decoder *decoder = memory_alloc(1, sizeof *decoder);
    *decoder =
        (struct decoder){.feed = {read_decoded, close_decoder}, .raw = raw, .coding = coding};
    if (coding->start && coding->start(decoder))
        return input_from(&decoder->feed, raw->status);

    fail(&raw->status->failure, "this build cannot decode %s; convert the file first",
         coding->name);
    free(decoder);
    return NULL;
}

struct input *decode_input(struct input *raw)
{
    struct input *input = raw;
    for (int layers = 0; layers < MOST_LAYERS; layers++) {
        input_need(input, MAGIC_BYTES);
        const struct coding *coding = coding_for(input_unread(input));
        struct input *decoded = coding ? add_layer(input, coding) : NULL;
        if (!decoded)
            break;
        input = decoded;
    }

    const char *const byte_order_mark = "\xef\xbb\xbf";
    if (text_starts(input_unread(input), byte_order_mark))
        input->at += strlen(byte_order_mark);
    return input;
}
