/* The JSON of Valgrind's DHAT, which Rust's dhat crate writes too. Each "program point" is a stack
 * that allocated, with its figures. The frames that it refers to come last. */
#include "base/progress.h"
#include "formats/json/json.h"
#include "formats/scan/tally.h"
#include "formats/valgrind/frame.h"
#include "model/builder.h"

/* "mb" is left out: it is each point's own maximum, and those do not add up to anything. */
enum figure { ALLOCATED, BLOCKS, AT_PEAK, AT_END, READ, WRITTEN, FIGURE_COUNT };

static const struct {
    const char *key, *name, *unit;
} figures[FIGURE_COUNT] = {
    [ALLOCATED] = {"tb", "alloc", "bytes"}, [BLOCKS] = {"tbk", "blocks", "count"},
    [AT_PEAK] = {"gb", "peak", "bytes"},    [AT_END] = {"eb", "leaked", "bytes"},
    [READ] = {"rb", "read", "bytes"},       [WRITTEN] = {"wb", "written", "bytes"}};

struct point {
    int64_t figures[FIGURE_COUNT];
    size_t frames_end; /* its frames follow those of the point before, the leaf first */
};

struct listed_level {
    function_id function; /* NO_ID for "[root]", which is no frame */
    frame_id frame;
};

struct reader {
    struct json json;
    struct load *load;
    struct builder builder;
    struct buffer mode;
    bool has_figure[FIGURE_COUNT];
    VEC(struct point) points;
    id_vec point_frames;
    VEC(struct listed_level) levels;
    struct tally unnamed;
};

static void read_point_frames(struct reader *reader)
{
    struct json *json = &reader->json;
    json_open(json, '[');
    for (int64_t index; json_next_item(json) && json_integer(json, &index) &&
                        json_require(json, index >= 0 && index < NO_ID);)
        vec_push(&reader->point_frames, (uint32_t)index);
}

static void read_point(struct reader *reader)
{
    struct json *json = &reader->json;
    struct point point = {0};

    for (struct text key; json_next_key(json, &key);) {
        enum figure figure = 0;
        while (figure < FIGURE_COUNT && !text_is(key, figures[figure].key))
            figure++;

        if (figure < FIGURE_COUNT)
            reader->has_figure[figure] |= json_integer(json, &point.figures[figure]);
        else if (text_is(key, "fs"))
            read_point_frames(reader);
        else
            json_skip(json);
    }

    point.frames_end = reader->point_frames.count;
    if (!json->failed)
        vec_push(&reader->points, point);
}

static void read_frame_table(struct reader *reader)
{
    struct json *json = &reader->json;
    json_open(json, '[');

    for (struct text description; json_next_item(json) && json_string(json, &description);) {
        struct listed_level level = {.function = NO_ID};
        if (!text_is(description, "[root]")) {
            const struct valgrind_frame frame =
                valgrind_frame_read(description, reader->load->functions);
            level.function = frame.function;
            level.frame = stacks_add_frame(builder_stacks(&reader->builder), &frame.place);
        }
        vec_push(&reader->levels, level);
    }
}

static void read_field(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    struct text command;

    if (text_is(key, "pps")) {
        json_open(json, '[');
        while (json_next_item(json) && json_open(json, '{'))
            read_point(reader);
    } else if (text_is(key, "ftbl")) {
        read_frame_table(reader);
    } else if (text_is(key, "mode")) {
        json_string_into(json, &reader->mode);
    } else if (!text_is(key, "cmd")) {
        json_skip(json);
    } else if (json_string_if_any(json, &command)) {
        document_state(reader->load->document, "command", command);
    }
}

/* Outside a heap profile the first two figures count copies, or whatever the program reports. */
static struct metric metric_of(struct text mode, enum figure figure)
{
    static const struct metric copying[] = {{.name = "copied", .unit = "bytes"},
                                            {.name = "copies", .unit = "count"}};
    static const struct metric ad_hoc[] = {{.name = "units", .unit = "count"},
                                           {.name = "events", .unit = "count"}};

    if (figure <= BLOCKS && text_ends(mode, "copy"))
        return copying[figure];
    if (figure <= BLOCKS && text_ends(mode, "ad-hoc"))
        return ad_hoc[figure];
    return (struct metric){.name = figures[figure].name, .unit = figures[figure].unit};
}

static bool is_kept(const struct reader *reader, enum figure figure)
{
    return figure <= BLOCKS || reader->has_figure[figure];
}

static struct listed_level level_at(struct reader *reader, uint32_t index)
{
    if (index < reader->levels.count)
        return reader->levels.at[index];

    char *name = string_printf("(frame %" PRIu32 ")", index);
    const struct listed_level level = {
        functions_add_named(reader->load->functions, text_of(name)),
        stacks_add_frame(builder_stacks(&reader->builder), &(struct frame){0})};
    free(name);

    tally_add(&reader->unnamed, WHOLE_FILE);
    return level;
}

static void add_points(struct reader *reader)
{
    struct builder *builder = &reader->builder;
    id_vec functions = {0}, frames = {0};
    size_t first = 0;

    for (size_t i = 0; i < reader->points.count && progress_step(i, reader->points.count); i++) {
        const struct point *point = &reader->points.at[i];
        functions.count = frames.count = 0;
        for (size_t place = point->frames_end; place-- > first;) {
            const struct listed_level level = level_at(reader, reader->point_frames.at[place]);
            if (level.function == NO_ID)
                continue;
            vec_push(&functions, level.function);
            vec_push(&frames, level.frame);
        }
        first = point->frames_end;

        int64_t values[FIGURE_COUNT];
        metric_id count = 0;
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
            if (is_kept(reader, figure))
                values[count++] = point->figures[figure];

        const node_id node = builder_stack(builder, functions.at, functions.count);
        const stack_id stack = stacks_add(builder_stacks(builder), node, frames.at, frames.count);
        builder_add_sample(builder, (struct sample){NO_TIME, stack, NO_LABELS}, values);
    }

    vec_free(&functions);
    vec_free(&frames);
}

static bool convert(struct reader *reader)
{
    struct load *load = reader->load;
    if (reader->json.failed && reader->points.count == 0)
        return load_fail(load, "%s before the first program point", json_trouble(&reader->json));
    json_warn_at_end(&reader->json, load);

    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const struct metric metric = metric_of(buffer_text(&reader->mode), figure);
        if (is_kept(reader, figure))
            builder_add_metric(&reader->builder, &metric);
    }

    add_points(reader);
    tally_warn(&reader->unnamed, load, "gave only a number to", "call",
               "whose frame is not in the file");
    load->document->profile = builder_finish(&reader->builder, load->error);
    return load->document->profile != NULL;
}

static bool read_dhat(struct load *load)
{
    struct reader reader = {.load = load};
    builder_start(&reader.builder, load->functions, NULL);
    json_start_document(&reader.json, load->input);

    json_open(&reader.json, '{');
    for (struct text key; json_next_key(&reader.json, &key);)
        read_field(&reader, key);
    const bool converted = convert(&reader);

    json_stop(&reader.json);
    builder_discard(&reader.builder);
    vec_free(&reader.mode);
    vec_free(&reader.points);
    vec_free(&reader.point_frames);
    vec_free(&reader.levels);
    return converted;
}

static bool detect(struct text head)
{
    return json_has_top_key(json_find_document(head), "dhatFileVersion");
}

const struct format dhat_format = {
    .name = "dhat", .description = "DHAT profile", .detect = detect, .read = read_dhat};
