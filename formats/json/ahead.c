#include "formats/json/ahead.h"

#include "formats/input/chunks.h"

enum {
    LONGEST_SEARCH = 32 << 10, /* for a cut; a longer item is cut in two, and left to the reader */
    COPIED_BYTES = 4 << 10     /* at a time for the cursor, which mostly needs only a few */
};

struct run {
    uint64_t start, end;      /* offsets in the input */
    size_t first_byte, count; /* of the items */
};

struct scanned {
    VEC(struct run) runs;
    struct buffer items;
    struct interner strings;
};

/* The cursor's input is fed with copies from the chunks, so that it never meets a cut. */
struct json_ahead {
    struct feed feed;
    struct json *json;
    struct input *source; /* holds what has not been copied of the chunk that is being taken */
    struct chunk_scanner chunk_scanner;
    struct chunks *chunks;

    const struct scanned *scanned; /* of that chunk, or NULL */
    size_t next_run;
    id_vec string_ids;
};

const char *json_find_cut(struct text text, const char *item)
{
    return item || text.length < LONGEST_SEARCH ? item : text_end(text);
}

static bool starts_with_any(struct text text, const struct text *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_has_prefix(text, keys[i]))
            return true;
    return false;
}

const char *json_find_listed_object(struct text text, const struct text *keys, size_t count)
{
    const char *const end = text_end(text);
    for (const char *brace = text.at; (brace = find_byte(brace, end, '{')); brace++) {
        const char *before = brace;
        while (before > text.at && json_is_space(before[-1]))
            before--;

        if (before > text.at && before[-1] == ',' &&
            starts_with_any(json_trim(text_between(brace + 1, end)), keys, count))
            return before - 1;
    }
    return NULL;
}

/* The items go to the result in one copy, as the reader's core may still have that memory in its
 * cache. Writing them there one by one took 12 ms longer for 640,000 trace events. */
static void scan_run(const struct json_scanner *scanner, struct json *json, struct chunk *chunk)
{
    struct scanned *scanned = chunk->result;
    struct buffer *items = chunk->scratch;
    struct run run = {.start = input_offset(json->input), .first_byte = scanned->items.count};

    items->count = 0;
    json->failed = false;
    run.end = scanner->scan_run(json, &scanned->strings, items);
    if (items->count == 0)
        return;

    run.count = items->count / scanner->item_size;
    buffer_add(&scanned->items, buffer_text(items));
    vec_push(&scanned->runs, run);
}

static void scan(const void *context, struct chunk *chunk)
{
    const struct json_scanner *scanner = context;
    struct scanned *scanned = chunk->result;
    scanned->runs.count = scanned->items.count = 0;
    interner_free(&scanned->strings);

    struct input *input = &chunk->input;
    struct json json;
    json_start(&json, input);

    /* Each guess comes after all that was read for the last, which keeps the scan linear. */
    for (const char *start; (start = scanner->find_item(input_unread(input)));) {
        input->at = start;
        scan_run(scanner, &json, chunk);
        input->at = MAX(input->at, start + 1);
    }
    json_stop(&json);
}

static void free_scanned(void *result)
{
    struct scanned *scanned = result;
    vec_free(&scanned->runs);
    vec_free(&scanned->items);
    interner_free(&scanned->strings);
}

static void free_items(void *scratch)
{
    struct buffer *items = scratch;
    vec_free(items);
}

static bool take_chunk(struct json_ahead *ahead)
{
    const struct chunk *chunk = chunks_next(ahead->chunks);
    ahead->scanned = chunk ? chunk->result : NULL;
    if (!chunk)
        return false;

    ahead->next_run = 0;
    ahead->string_ids.count = 0;
    for (size_t i = 0; i < ahead->scanned->strings.texts.count; i++)
        vec_push(&ahead->string_ids, NO_ID);
    return true;
}

static size_t copy_bytes(struct feed *feed, char *to, size_t room)
{
    struct json_ahead *ahead = (struct json_ahead *)feed;
    struct input *source = ahead->source;
    if ((!ahead->scanned || source->at == source->end) && !take_chunk(ahead))
        return 0;

    const size_t count = MIN(input_unread(source).length, MIN(room, COPIED_BYTES));
    memcpy(to, source->at, count);
    source->at += count;
    return count;
}

static void close_feed(struct feed *feed)
{
    struct json_ahead *ahead = (struct json_ahead *)feed;
    vec_free(&ahead->string_ids);
    free(ahead);
}

struct json_ahead *json_ahead_open(struct json *json, const struct json_scanner *scanner)
{
    struct input *source = json->input;
    struct json_ahead *ahead = memory_alloc(1, sizeof *ahead);
    *ahead = (struct json_ahead){.feed = {copy_bytes, close_feed},
                                 .json = json,
                                 .source = source,

                                 .chunk_scanner = {.find_start = scanner->find_cut,
                                                   .scan = scan,
                                                   .result_size = sizeof(struct scanned),
                                                   .scratch_size = sizeof(struct buffer),
                                                   .free_result = free_scanned,
                                                   .free_scratch = free_items}};

    json->input = input_from(&ahead->feed, source->status);
    json->input->dropped = input_offset(source);
    ahead->chunks = chunks_open(source, &ahead->chunk_scanner, scanner);
    return ahead;
}

bool json_ahead_find(struct json_ahead *ahead, struct json_run *found)
{
    if (!json_peek(ahead->json) || !ahead->scanned)
        return false;

    const struct scanned *scanned = ahead->scanned;
    const uint64_t offset = input_offset(ahead->json->input);
    while (ahead->next_run < scanned->runs.count &&
           scanned->runs.at[ahead->next_run].start < offset)
        ahead->next_run++;
    if (ahead->next_run == scanned->runs.count || scanned->runs.at[ahead->next_run].start > offset)
        return false;

    const struct run *run = &scanned->runs.at[ahead->next_run];
    *found = (struct json_run){.items = scanned->items.at + run->first_byte,
                               .count = run->count,
                               .strings = scanned->strings.texts.at,
                               .string_ids = ahead->string_ids.at};
    return true;
}

void json_ahead_pass(struct json_ahead *ahead)
{
    struct input *input = ahead->json->input;
    const uint64_t length = ahead->scanned->runs.at[ahead->next_run].end - input_offset(input);
    const size_t copied = (size_t)MIN(length, input_unread(input).length);

    input->at += copied;
    input->dropped += length - copied;
    ahead->source->at += length - copied;
}

void json_ahead_close(struct json_ahead *ahead)
{
    struct json *json = ahead->json;
    struct input *own = json->input;
    chunks_close(ahead->chunks);

    json->input = ahead->source;
    input_put_back(json->input, input_unread(own));
    json->input->ended |= own->ended;
    input_close(own);
}
