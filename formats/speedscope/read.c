/* From the contents of a speedscope file to a call tree: tracks that measure one thing in one unit
 * are threads of one metric. */
#include "formats/export/metric_note.h"
#include "formats/scan/tally.h"
#include "formats/speedscope/contents.h"
#include "formats/speedscope/measure.h"
#include "formats/speedscope/speedscope.h"

enum { MOST_DECIMALS = 9 };

/* How the numbers of a metric's tracks become its values: times 10^shift, divided by `divisor`. */
struct column {
    int shift;
    int64_t divisor;
    int64_t weight; /* that every sample so far has had; 0 before the first, -1 if they differ */
};

struct conversion {
    struct load *load;
    struct contents contents;
    struct builder builder;
    struct column columns[METRIC_LIMIT];
    id_vec metric_of; /* by track */
    id_vec place;     /* in the tree, by node of contents.stacks */
    struct tally unnamed, backwards;
};

/* The power of ten that turns a unit of time into nanoseconds; 0 for any other unit. */
static int shift_to_nanoseconds(struct text unit)
{
    int shift = 0;
    for (int64_t length = unit_nanoseconds(unit); length > 1; length /= 10)
        shift++;
    return shift;
}

/* Time is "time", unless that name has gone to another unit of it. */
static struct metric metric_for_unit(const struct conversion *conversion, struct text unit)
{
    const char *kept = functions_keep(conversion->load->functions, unit);
    if (unit.length == 0 || text_is(unit, "none"))
        return (struct metric){.name = "weight", .unit = "count"};
    if (!unit_nanoseconds(unit))
        return (struct metric){.name = kept, .unit = kept};
    const bool is_first = metrics_find(&conversion->builder.metrics, TEXT("time")) == NO_ID;
    return (struct metric){
        .name = is_first ? "time" : kept, .unit = "nanoseconds", .nanoseconds = 1};
}

/* We write ticks as nanoseconds, and every other metric in its own unit. */
static void add_metric(struct conversion *conversion, const struct track *track,
                       struct text measure)
{
    const struct text unit = buffer_text(&track->unit);
    struct metric plain = metric_for_unit(conversion, unit);
    if (measure.length && metrics_find(&conversion->builder.metrics, measure) == NO_ID)
        plain.name = functions_keep(conversion->load->functions, measure);
    struct metrics *metrics = &conversion->builder.metrics;
    const metric_id id = builder_add_metric(&conversion->builder, &plain);
    struct column *column = &conversion->columns[id];
    *column = (struct column){.shift = shift_to_nanoseconds(unit), .divisor = 1};
    struct metric *own = &metrics->at[id];
    if (!metric_note_read(buffer_text(&track->note), conversion->load->functions, own,
                          &metrics->estimate))
        return;
    column->shift = (int)own->decimals;
    if (text_is(unit, "nanoseconds") && own->nanoseconds)
        column->divisor = own->nanoseconds;
}

/* Whether each track of the unit says what it measures, and they do not all say the same. */
static bool measures_differ(const struct contents *contents, struct text unit)
{
    struct text first = TEXT("");
    bool differ = false;

    for (size_t i = 0; i < contents->tracks.count; i++) {
        const struct track *track = &contents->tracks.at[i];
        if (!text_equal(buffer_text(&track->unit), unit))
            continue;

        const struct text measure = profile_name_split(buffer_text(&track->name)).measure;
        if (measure.length == 0)
            return false;
        if (first.length == 0)
            first = measure;
        differ |= !text_equal(first, measure);
    }
    return differ;
}

static bool assign_metrics(struct conversion *conversion)
{
    const struct contents *contents = &conversion->contents;
    struct interner kinds = {0}, units = {0};
    VEC(bool) unit_is_split = {0};
    struct buffer kind = {0};

    for (size_t i = 0; i < contents->tracks.count; i++) {
        const struct track *track = &contents->tracks.at[i];
        const uint32_t unit = interner_add(&units, buffer_text(&track->unit));
        if (unit == unit_is_split.count)
            vec_push(&unit_is_split, measures_differ(contents, buffer_text(&track->unit)));

        kind.count = 0;
        if (unit_is_split.at[unit] && track->note.count == 0)
            measure_add_metric_name(&kind, profile_name_split(buffer_text(&track->name)).measure);
        const size_t measure_length = kind.count;
        buffer_add(&kind, buffer_text(track->note.count ? &track->note : &track->unit));

        const metric_id metric = interner_add(&kinds, buffer_text(&kind));
        if (metric == METRIC_LIMIT)
            break;
        if (metric == conversion->builder.metrics.count)
            add_metric(conversion, track, (struct text){kind.at, measure_length});
        if (i == contents->active_track)
            conversion->builder.metrics.preferred = metric;
        vec_push(&conversion->metric_of, metric);
    }

    interner_free(&kinds);
    interner_free(&units);
    vec_free(&unit_is_split);
    vec_free(&kind);
    return conversion->metric_of.count == contents->tracks.count ||
           load_fail_at(conversion->load, WHOLE_FILE, "there are more than %d metrics",
                        METRIC_LIMIT);
}

/* Fractions of anything but time get the decimals that they need, as far as their sum has room. */
static void choose_decimals(struct conversion *conversion, metric_id id)
{
    struct metric *metric = &conversion->builder.metrics.at[id];
    unsigned needed = 0;
    int64_t bound = 0;
    for (size_t i = 0; i < conversion->metric_of.count; i++) {
        const struct track *track = &conversion->contents.tracks.at[i];
        if (conversion->metric_of.at[i] != id)
            continue;
        if (metric->nanoseconds || track->note.count)
            return;
        for (size_t j = 0; j < track->numbers.count; j++) {
            int64_t whole;
            const unsigned places = decimal_places(track->numbers.at[j]);
            needed = MAX(needed, places);
            if (decimal_scale(track->numbers.at[j], 0, &whole))
                bound = saturating_add(bound, saturating_add(MAX(whole, -whole), 1));
        }
    }
    metric->decimals = MIN(needed, MOST_DECIMALS);
    while (metric->decimals && bound > INT64_MAX / (int64_t)power_of_ten(metric->decimals))
        metric->decimals--;
    conversion->columns[id].shift = (int)metric->decimals;
}

static function_id unnamed_function(struct conversion *conversion, uint32_t frame)
{
    struct functions *functions = conversion->load->functions;
    char *name = string_printf("(frame %" PRIu32 ")", frame);
    const function_id function = functions_add_named(functions, text_of(name));
    free(name);
    tally_add(&conversion->unnamed, WHOLE_FILE);
    return function;
}

/* Stacks that differ only in frames of one function become one. */
static void build_tree(struct conversion *conversion)
{
    const struct contents *contents = &conversion->contents;
    const bool lines_sampled = exporter_samples_lines(buffer_text(&contents->exporter));
    const size_t frame_count = contents->frames.all.count;
    function_id *function_of = memory_alloc(frame_count, sizeof *function_of);
    for (size_t i = 0; i < frame_count; i++)
        function_of[i] =
            frame_function(&contents->frames.all.at[i], lines_sampled, conversion->load->functions);
    conversion->builder.full = contents->stacks.full;
    for (node_id node = 0; node < contents->stacks.count; node++) {
        const node_id parent = contents->stacks.parent[node];
        const uint32_t frame = contents->stacks.function[node];
        vec_push(&conversion->place,
                 builder_child(&conversion->builder,
                               parent == TREE_ROOT ? TREE_ROOT : conversion->place.at[parent],
                               frame < frame_count ? function_of[frame]
                                                   : unnamed_function(conversion, frame)));
    }
    free(function_of);
}

/* Where the costs of one track go. */
struct destination {
    metric_id metric;
    uint32_t thread; /* NO_ID if each track is a metric of its own */
};

static void add_cost(struct conversion *conversion, struct destination to, node_id stack,
                     int64_t value)
{
    const node_id node = stack == TREE_ROOT ? TREE_ROOT : conversion->place.at[stack];
    if (to.thread == NO_ID)
        builder_add(&conversion->builder, node, to.metric, value);
    else
        builder_add_in_thread(&conversion->builder, to.thread, node, to.metric, value);
}

static bool value_of(const struct column *column, struct decimal number, int64_t *value)
{
    if (!decimal_scale(number, column->shift, value) || *value == INT64_MIN)
        return false;
    *value /= column->divisor;
    return true;
}

static bool add_samples(struct conversion *conversion, const struct track *track,
                        struct destination to)
{
    struct column *column = &conversion->columns[to.metric];
    for (size_t i = 0; i < track->stacks.count; i++) {
        int64_t weight;
        if (!value_of(column, track->numbers.at[i], &weight))
            return false;
        column->weight = column->weight == 0 || column->weight == weight ? weight : -1;
        add_cost(conversion, to, track->stacks.at[i], weight);
    }
    return true;
}

/* The time up to an event goes to the stack that was open, and to nothing if none was. */
static bool add_events(struct conversion *conversion, const struct track *track,
                       struct destination to)
{
    int64_t clock = -INT64_MAX;
    for (size_t i = 0; i < track->stacks.count; i++) {
        int64_t time, duration;
        if (!value_of(&conversion->columns[to.metric], track->numbers.at[i], &time))
            return false;
        if (time < clock)
            tally_add(&conversion->backwards, WHOLE_FILE);
        if (time > clock && i > 0 && track->stacks.at[i - 1] != TREE_ROOT) {
            if (__builtin_sub_overflow(time, clock, &duration))
                return false;
            add_cost(conversion, to, track->stacks.at[i - 1], duration);
        }
        clock = MAX(clock, time);
    }
    return true;
}

static bool add_track(struct conversion *conversion, size_t index)
{
    struct track *track = &conversion->contents.tracks.at[index];
    struct destination to = {conversion->metric_of.at[index], NO_ID};
    if (track->name.count == 0)
        buffer_printf(&track->name, "profile %zu", index + 1);
    if (conversion->contents.tracks.count > conversion->builder.metrics.count)
        to.thread = builder_thread(&conversion->builder, buffer_text(&track->name));
    return (track->evented ? add_events : add_samples)(conversion, track, to) ||
           load_fail_at(conversion->load, WHOLE_FILE, "a number in profile %zu overflows 64 bits",
                        index + 1);
}

static bool add_costs(struct conversion *conversion)
{
    struct metrics *metrics = &conversion->builder.metrics;
    for (metric_id metric = 0; metric < metrics->count; metric++)
        choose_decimals(conversion, metric);
    for (size_t i = 0; i < conversion->contents.tracks.count; i++)
        if (!add_track(conversion, i))
            return false;
    /* Only a sampler gives every stack the same weight. Our own files say what they hold. */
    for (size_t i = 0; i < conversion->contents.tracks.count; i++) {
        const metric_id metric = conversion->metric_of.at[i];
        if (conversion->contents.tracks.at[i].note.count == 0)
            metrics->at[metric].per_sample = MAX(conversion->columns[metric].weight, 0);
    }
    return true;
}

static void state_facts(const struct contents *contents, struct load *load)
{
    if (contents->name.count)
        document_state(load->document, "profile_name", buffer_text(&contents->name));
    if (contents->exporter.count)
        document_state(load->document, "exporter", buffer_text(&contents->exporter));
    if (contents->covers.count)
        load->document->covers = functions_keep(load->functions, buffer_text(&contents->covers));
}

static bool convert(struct conversion *conversion)
{
    struct load *load = conversion->load;
    const struct contents *contents = &conversion->contents;
    if (contents->tracks.count == 0)
        return load_fail(load, contents->damaged
                                   ? "the JSON is cut off or malformed before its first profile"
                                   : "the speedscope file has no profiles");
    if (!assign_metrics(conversion))
        return false;
    build_tree(conversion);
    if (!add_costs(conversion))
        return false;
    tally_warn(&conversion->unnamed, load, "gave only a number to", "call",
               "whose frame is not in the file");
    tally_warn(&conversion->backwards, load, "gave no time to", "event",
               "earlier than the one before");
    state_facts(contents, load);
    load->document->profile = builder_finish(&conversion->builder, load->error);
    return load->document->profile != NULL;
}

static bool read_speedscope(struct load *load)
{
    struct conversion conversion = {.load = load};
    contents_read(&conversion.contents, load);
    builder_start(&conversion.builder, load->functions, NULL);
    const bool converted = convert(&conversion);
    builder_discard(&conversion.builder);
    contents_free(&conversion.contents);
    vec_free(&conversion.metric_of);
    vec_free(&conversion.place);
    return converted;
}

/* Either of the two large values can fill the whole of `head`. */
static bool detect(struct text head)
{
    const struct text json = json_find_document(head);
    if (json_has_top_key(json, "$schema") && text_find(json, "speedscope.app"))
        return true;
    return (json_has_top_key(json, "shared") && json_has_key(json, "frames")) ||
           (json_has_top_key(json, "profiles") &&
            (json_has_key(json, "samples") || json_has_key(json, "weights") ||
             json_has_key(json, "events")));
}

const struct format speedscope_format = {.name = "speedscope",
                                         .description = "speedscope JSON",
                                         .detect = detect,
                                         .read = read_speedscope,
                                         .write = speedscope_write,
                                         .endings = {".speedscope.json"}};
