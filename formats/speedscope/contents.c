#include "formats/speedscope/contents.h"

#include "formats/scan/tally.h"

struct reader {
    struct json json;
    struct load *load;
    struct contents *contents;
    id_vec frames; /* of one sample */
    struct tally unbalanced;
};

struct frame_event {
    char type; /* 'O' opens the frame and 'C' closes it */
    uint32_t frame;
    struct decimal at;
    bool has_time;
};

static bool read_frame_index(struct json *json, uint32_t *frame)
{
    int64_t index;
    if (!json_integer(json, &index) || !json_require(json, index >= 0 && index < NO_ID))
        return false;
    *frame = (uint32_t)index;
    return true;
}

static void read_samples(struct reader *reader, struct track *track)
{
    struct json *json = &reader->json;
    id_vec *frames = &reader->frames;
    json_open(json, '[');
    while (json_next_item(json) && json_open(json, '[')) {
        frames->count = 0;
        for (uint32_t frame; json_next_item(json) && read_frame_index(json, &frame);)
            vec_push(frames, frame);
        if (!json->failed)
            vec_push(&track->stacks,
                     builder_stack(&reader->contents->stacks, frames->at, frames->count));
    }
}

static void read_weights(struct json *json, struct track *track)
{
    json_open(json, '[');
    for (struct decimal weight; json_next_item(json) && json_decimal(json, &weight);)
        vec_push(&track->numbers, weight);
}

static bool read_event(struct json *json, struct frame_event *event)
{
    *event = (struct frame_event){.frame = NO_ID};
    json_open(json, '{');
    for (struct text key, type; json_next_key(json, &key);) {
        if (text_is(key, "frame"))
            read_frame_index(json, &event->frame);
        else if (text_is(key, "at"))
            event->has_time = json_decimal(json, &event->at);
        else if (!text_is(key, "type"))
            json_skip(json);
        else if (json_string(json, &type) && type.length == 1)
            event->type = *type.at;
    }
    return json_require(json, (event->type == 'O' || event->type == 'C') && event->frame != NO_ID &&
                                  event->has_time);
}

static void note_unbalanced(struct reader *reader)
{
    tally_add(&reader->unbalanced, AT_BYTE(input_offset(reader->load->input)));
}

/* A closing event ends the innermost frame, whichever one it names. */
static void read_events(struct reader *reader, struct track *track)
{
    struct builder *stacks = &reader->contents->stacks;
    node_id open = TREE_ROOT;
    track->evented = true;
    json_open(&reader->json, '[');
    for (struct frame_event event;
         json_next_item(&reader->json) && read_event(&reader->json, &event);) {
        if (event.type == 'C' && (open == TREE_ROOT || stacks->function[open] != event.frame))
            note_unbalanced(reader);
        if (event.type == 'O')
            open = builder_child(stacks, open, event.frame);
        else if (open != TREE_ROOT)
            open = stacks->parent[open];
        vec_push(&track->stacks, open);
        vec_push(&track->numbers, event.at);
    }
    for (; open != TREE_ROOT && !reader->json.failed; open = stacks->parent[open])
        note_unbalanced(reader);
}

static void read_track_field(struct reader *reader, struct track *track, struct text key)
{
    struct json *json = &reader->json;
    if (text_is(key, "samples"))
        read_samples(reader, track);
    else if (text_is(key, "weights"))
        read_weights(json, track);
    else if (text_is(key, "events"))
        read_events(reader, track);
    else if (text_is(key, "name"))
        json_string_into(json, &track->name);
    else if (text_is(key, "unit"))
        json_string_into(json, &track->unit);
    else if (text_is(key, "proftui"))
        json_string_into(json, &track->note);
    else
        json_skip(json);
}

static void read_track(struct reader *reader)
{
    struct track track = {0};
    for (struct text key; json_next_key(&reader->json, &key);)
        read_track_field(reader, &track, key);
    if (track.stacks.count != track.numbers.count)
        load_warn(reader->load,
                  "profile %zu has %zu samples and %zu weights; those with no partner are left out",
                  reader->contents->tracks.count + 1, track.stacks.count, track.numbers.count);
    track.stacks.count = track.numbers.count = MIN(track.stacks.count, track.numbers.count);
    vec_push(&reader->contents->tracks, track);
}

static void read_tracks(struct reader *reader)
{
    json_open(&reader->json, '[');
    while (json_next_item(&reader->json) && json_open(&reader->json, '{'))
        read_track(reader);
}

static void read_shared(struct json *json, struct frame_list *frames)
{
    json_open(json, '{');
    for (struct text key; json_next_key(json, &key);) {
        if (text_is(key, "frames"))
            frame_list_read(frames, json);
        else
            json_skip(json);
    }
}

static void read_field(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    struct contents *contents = reader->contents;
    int64_t index;
    if (text_is(key, "profiles"))
        read_tracks(reader);
    else if (text_is(key, "shared"))
        read_shared(json, &contents->frames);
    else if (text_is(key, "name"))
        json_string_into(json, &contents->name);
    else if (text_is(key, "exporter"))
        json_string_into(json, &contents->exporter);
    else if (text_is(key, "covers"))
        json_string_into(json, &contents->covers);
    else if (!text_is(key, "activeProfileIndex"))
        json_skip(json);
    else if (!json_take_null(json) && json_integer(json, &index))
        contents->active_track = (size_t)index;
}

void contents_read(struct contents *contents, struct load *load)
{
    *contents = (struct contents){0};
    builder_start(&contents->stacks, load->functions, NULL);
    struct reader reader = {.load = load, .contents = contents};
    load->input->at = json_find_document(input_unread(load->input)).at;
    json_start(&reader.json, load->input);
    json_open(&reader.json, '{');
    for (struct text key; json_next_key(&reader.json, &key);)
        read_field(&reader, key);
    contents->damaged = reader.json.failed;
    json_warn_at_end(&reader.json, load);
    tally_warn(&reader.unbalanced, load, "found", "event", "without a partner to open or close it");
    json_stop(&reader.json);
    vec_free(&reader.frames);
}

void contents_free(struct contents *contents)
{
    for (size_t i = 0; i < contents->tracks.count; i++) {
        struct track *track = &contents->tracks.at[i];
        vec_free(&track->name);
        vec_free(&track->unit);
        vec_free(&track->note);
        vec_free(&track->stacks);
        vec_free(&track->numbers);
    }
    vec_free(&contents->tracks);
    frame_list_free(&contents->frames);
    builder_discard(&contents->stacks);
    vec_free(&contents->name);
    vec_free(&contents->exporter);
    vec_free(&contents->covers);
}
