#include "formats/input/decode.h"

#include "base/progress.h"

#include <errno.h>
#include <iconv.h>
#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

enum { MOST_LAYERS = 4 };

struct decoder {
    struct source source;
    struct input *raw;
    const struct coding *coding;
    bool at_boundary; /* the raw input may end here */
    union {
        z_stream gzip;
        iconv_t converter;
        void *zstd;
    };
};

struct coding {
    const char *name;
    struct text magic;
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

static bool gzip_start(struct decoder *decoder)
{
    enum { WITH_GZIP_HEADER = 16 };
    if (inflateInit2(&decoder->gzip, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK)
        memory_exhausted();
    return true;
}

static size_t gzip_step(struct decoder *decoder, char *to, size_t room)
{
    struct input *raw = decoder->raw;
    z_stream *stream = &decoder->gzip;
    /* Between members there may be padding. */
    while (decoder->at_boundary && raw->at < raw->end && strchr("\r\n", *raw->at))
        raw->at++;
    if (decoder->at_boundary && raw->at == raw->end)
        return 0;
    stream->next_in = (const Bytef *)raw->at;
    stream->avail_in = (uInt)input_unread(raw).length;
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)room;
    const int result = inflate(stream, Z_NO_FLUSH);
    raw->at = (const char *)stream->next_in;
    decoder->at_boundary = result == Z_STREAM_END;
    if (result == Z_STREAM_END)
        inflateReset(stream);
    else if (result != Z_OK && result != Z_BUF_ERROR)
        return damaged(decoder, stream->msg ? stream->msg : zError(result));
    return room - stream->avail_out;
}

static void gzip_stop(struct decoder *decoder)
{
    inflateEnd(&decoder->gzip);
}

#ifdef HAVE_ZSTD
static bool zstd_start(struct decoder *decoder)
{
    decoder->zstd = memory_checked(ZSTD_createDStream());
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

static bool utf16_start(struct decoder *decoder)
{
    decoder->converter = iconv_open("UTF-8", decoder->coding->name);
    return (intptr_t)decoder->converter != -1;
}

static size_t utf16_step(struct decoder *decoder, char *to, size_t room)
{
    struct input *raw = decoder->raw;
    char *from = raw->buffer + (raw->at - raw->buffer);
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
    {"gzip", {"\x1f\x8b", 2}, gzip_start, gzip_step, gzip_stop},
    {"zstd", {"\x28\xb5\x2f\xfd", 4}, ZSTD_METHODS},
    {"zstd", {"\x50\x2a\x4d\x18", 4}, ZSTD_METHODS}, /* a skippable frame, as pzstd writes */
    {"UTF-16LE", {"\xff\xfe", 2}, utf16_start, utf16_step, utf16_stop},
    {"UTF-16BE", {"\xfe\xff", 2}, utf16_start, utf16_step, utf16_stop},
};

static size_t read_decoded(struct source *source, char *to, size_t room)
{
    struct decoder *decoder = (struct decoder *)source;
    struct input_status *status = decoder->raw->status;
    if (!progress_poll(status->read, status->size))
        return fail(&status->failure, "cancelled");
    for (;;) {
        const char *before = decoder->raw->at;
        const size_t count = decoder->coding->step(decoder, to, room);
        if (count || status->failure.message)
            return count;
        if (decoder->raw->at == before && !input_more(decoder->raw))
            break;
    }
    if (!decoder->at_boundary && !status->cut_off)
        status->cut_off = decoder->coding->name;
    return 0;
}

static void close_decoder(struct source *source)
{
    struct decoder *decoder = (struct decoder *)source;
    decoder->coding->stop(decoder);
    input_close(decoder->raw);
    free(decoder);
}

static const struct coding *coding_for(struct text magic)
{
    for (size_t i = 0; i < LENGTH(codings); i++)
        if (text_has_prefix(magic, codings[i].magic))
            return &codings[i];
    return NULL;
}

bool needs_decoding(struct text magic)
{
    return coding_for(magic) != NULL;
}

static const struct coding *coding_of(struct input *input)
{
    input_need(input, MAGIC_BYTES);
    return coding_for(input_unread(input));
}

struct input *decode_input(struct input *raw)
{
    const struct coding *coding;
    for (int layers = 0; layers < MOST_LAYERS && (coding = coding_of(raw)); layers++) {
        struct decoder *decoder = memory_alloc(1, sizeof *decoder);
        *decoder =
            (struct decoder){.source = {read_decoded, close_decoder}, .raw = raw, .coding = coding};
        if (!coding->start || !coding->start(decoder)) {
            fail(&raw->status->failure, "this build cannot decode %s; convert the file first",
                 coding->name);
            free(decoder);
            break;
        }
        raw = input_from(&decoder->source, raw->status);
    }
    if (text_starts(input_unread(raw), "\xef\xbb\xbf"))
        raw->at += 3;
    return raw;
}
