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

static bool read_index(struct json *json, uint32_t *id)
{
    int64_t index;
    if (!json_integer(json, &index) || !json_require(json, index >= 0 && index < NO_ID))
        return false;
    *id = (uint32_t)index;
    return true;
}

static void read_samples(struct reader *reader, struct listed_profile *profile)
{
    struct json *json = &reader->json;
    id_vec *frames = &reader->frames;
    json_open(json, '[');
    while (json_next_item(json) && json_open(json, '[')) {
        frames->count = 0;
        for (uint32_t frame; json_next_item(json) && read_index(json, &frame);)
            vec_push(frames, frame);
        if (!json->failed)
            vec_push(&profile->stacks,
                     builder_stack(&reader->contents->stacks, frames->at, frames->count));
    }
}

static void read_weights(struct json *json, struct listed_profile *profile)
{
    json_open(json, '[');
    for (struct decimal weight; json_next_item(json) && json_decimal(json, &weight);)
        vec_push(&profile->numbers, weight);
}

static bool read_event(struct json *json, struct frame_event *event)
{
    *event = (struct frame_event){.frame = NO_ID};
    json_open(json, '{');
    for (struct text key, type; json_next_key(json, &key);) {
        if (text_is(key, "frame"))
            read_index(json, &event->frame);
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
static void read_events(struct reader *reader, struct listed_profile *profile)
{
    struct builder *stacks = &reader->contents->stacks;
    node_id open = TREE_ROOT;
    profile->evented = true;
    json_open(&reader->json, '[');
    for (struct frame_event event;
         json_next_item(&reader->json) && read_event(&reader->json, &event);) {
        if (event.type == 'C' &&
            (open == TREE_ROOT || builder_function(stacks, open) != event.frame))
            note_unbalanced(reader);
        if (event.type == 'O')
            open = builder_child(stacks, open, event.frame);
        else if (open != TREE_ROOT)
            open = builder_parent(stacks, open);
        vec_push(&profile->stacks, open);
        vec_push(&profile->numbers, event.at);
    }
    for (; open != TREE_ROOT && !reader->json.failed; open = builder_parent(stacks, open))
        note_unbalanced(reader);
}

static void read_time_deltas(struct json *json, struct listed_profile *profile)
{
    json_open(json, '[');
    for (int64_t delta; json_next_item(json) && json_integer(json, &delta);)
        vec_push(&profile->time_deltas, delta);
}

static void read_sample_labels(struct json *json, struct listed_profile *profile)
{
    json_open(json, '[');
    for (uint32_t set; json_next_item(json) && read_index(json, &set);)
        vec_push(&profile->label_sets, set);
}

/* Reads a boolean. */
static bool read_is_true(struct json *json)
{
    const bool is_true = json_peek(json) == 't';
    return json_skip(json) && is_true;
}

static void read_profile_field(struct reader *reader, struct listed_profile *profile,
                               struct text key)
{
    struct json *json = &reader->json;
    if (text_is(key, "samples"))
        read_samples(reader, profile);
    else if (text_is(key, "weights"))
        read_weights(json, profile);
    else if (text_is(key, "events"))
        read_events(reader, profile);
    else if (text_is(key, "name"))
        json_string_into(json, &profile->name);
    else if (text_is(key, "unit"))
        json_string_into(json, &profile->unit);
    else if (text_is(key, "proftui"))
        json_string_into(json, &profile->note);
    else if (text_is(key, "startValue") && json_peek(json) != 'n')
        json_decimal(json, &profile->start);
    else if (text_is(key, "proftuiTimeDeltas"))
        read_time_deltas(json, profile);
    else if (text_is(key, "proftuiLabels"))
        read_sample_labels(json, profile);
    else if (text_is(key, "proftuiDurations"))
        profile->weights_are_durations = read_is_true(json);
    else
        json_skip(json);
}

static void read_profile(struct reader *reader)
{
    struct listed_profile profile = {0};
    for (struct text key; json_next_key(&reader->json, &key);)
        read_profile_field(reader, &profile, key);
    if (profile.stacks.count != profile.numbers.count)
        load_warn(reader->load,
                  "profile %zu has %zu samples and %zu weights; those with no partner are left out",
                  reader->contents->profiles.count + 1, profile.stacks.count,
                  profile.numbers.count);
    profile.stacks.count = profile.numbers.count = MIN(profile.stacks.count, profile.numbers.count);
    vec_push(&reader->contents->profiles, profile);
}

static void read_profiles(struct reader *reader)
{
    json_open(&reader->json, '[');
    while (json_next_item(&reader->json) && json_open(&reader->json, '{'))
        read_profile(reader);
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

/* The opening bracket has been taken. NO_ID if the JSON goes wrong. */
static label_id read_label(struct json *json, struct labels *labels)
{
    struct buffer key = {0}, value = {0};
    json_require(json, json_next_item(json) && json_string_into(json, &key) &&
                           json_next_item(json) && json_string_into(json, &value));
    bool is_number = false;
    while (json_next_item(json))
        is_number = read_is_true(json);

    label_id label = NO_ID;
    if (!json->failed && is_number)
        label = labels_add_number(labels, buffer_text(&key), buffer_text(&value));
    else if (!json->failed)
        label = labels_add(labels, buffer_text(&key), buffer_text(&value));

    vec_free(&key);
    vec_free(&value);
    return label;
}

static void read_label_sets(struct json *json, struct contents *contents)
{
    id_vec members = {0};
    json_open(json, '[');

    while (json_next_item(json) && json_open(json, '[')) {
        members.count = 0;
        while (json_next_item(json) && json_open(json, '['))
            vec_push(&members, read_label(json, &contents->labels));
        if (!json->failed)
            vec_push(&contents->label_sets,
                     labels_set(&contents->labels, members.at, members.count));
    }
    vec_free(&members);
}

static void read_field(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    struct contents *contents = reader->contents;
    int64_t index;
    if (text_is(key, "profiles"))
        read_profiles(reader);
    else if (text_is(key, "shared"))
        read_shared(json, &contents->frames);
    else if (text_is(key, "name"))
        json_string_into(json, &contents->name);
    else if (text_is(key, "exporter"))
        json_string_into(json, &contents->exporter);
    else if (text_is(key, "covers"))
        json_string_into(json, &contents->covers);
    else if (text_is(key, "proftuiLabelSets"))
        read_label_sets(json, contents);
    else if (!text_is(key, "activeProfileIndex"))
        json_skip(json);
    else if (!json_take_null(json) && json_integer(json, &index))
        contents->active_profile = (size_t)index;
}

void contents_read(struct contents *contents, struct load *load)
{
    *contents = (struct contents){0};
    builder_start(&contents->stacks, load->functions, NULL);
    struct reader reader = {.load = load, .contents = contents};
    json_start_document(&reader.json, load->input);
    json_open(&reader.json, '{');
    for (struct text key; json_next_key(&reader.json, &key);)
        read_field(&reader, key);
    contents->damaged = reader.json.failed;
    json_warn_at_end(&reader.json, load);
    tally_warn(&reader.unbalanced, load, "found", "event", "without a partner to open or close it");
    json_stop(&reader.json);
    vec_free(&reader.frames);
}

void listed_profile_free_samples(struct listed_profile *profile)
{
    vec_free(&profile->stacks);
    vec_free(&profile->numbers);
    vec_free(&profile->time_deltas);
    vec_free(&profile->label_sets);
}

void contents_free(struct contents *contents)
{
    for (size_t i = 0; i < contents->profiles.count; i++) {
        struct listed_profile *profile = &contents->profiles.at[i];
        vec_free(&profile->name);
        vec_free(&profile->unit);
        vec_free(&profile->note);
        listed_profile_free_samples(profile);
    }
    vec_free(&contents->profiles);
    frame_list_free(&contents->frames);
    builder_discard(&contents->stacks);
    vec_free(&contents->name);
    vec_free(&contents->exporter);
    vec_free(&contents->covers);
    labels_free(&contents->labels);
    vec_free(&contents->label_sets);
}
