/* V8's CPU profiles: from the recorded nodes and samples to a call tree. */
#include "base/progress.h"
#include "base/sort.h"
#include "formats/json/json.h"
#include "formats/scan/id_table.h"
#include "formats/scan/tally.h"
#include "formats/v8/line_ticks.h"
#include "model/builder.h"

/* The state of a recorded node that has no place in the tree yet. */
#define UNPLACED (NO_ID - 1)
#define BEING_PLACED (NO_ID - 2)

struct conversion {
    struct load *load;
    struct v8_recording recording;
    struct builder builder;
    struct id_table index_by_id;
    node_id *place; /* by recorded node */
    struct tally misplaced, missing, strays;
};

static uint32_t find_node(const struct conversion *conversion, int64_t id)
{
    return id_table_get(&conversion->index_by_id, (uint64_t)id);
}

static void index_nodes(struct conversion *conversion)
{
    for (uint32_t index = 0; index < conversion->recording.nodes.count; index++) {
        const int64_t id = conversion->recording.nodes.at[index].id;
        if (find_node(conversion, id) != NO_ID)
            tally_add(&conversion->misplaced, WHOLE_FILE);
        else if (id != UNSTATED)
            id_table_set(&conversion->index_by_id, (uint64_t)id, index);
    }
}

static void link_nodes(struct conversion *conversion)
{
    const struct v8_recording *recording = &conversion->recording;
    for (size_t i = 0; i < recording->links.count; i++) {
        const struct link *link = &recording->links.at[i];
        const uint32_t named = find_node(conversion, link->id);
        if (named == NO_ID) {
            tally_add(&conversion->missing, WHOLE_FILE);
            continue;
        }
        const uint32_t parent = link->names_parent ? named : link->node;
        struct recorded_node *child = &recording->nodes.at[link->names_parent ? link->node : named];
        if (child->parent == NO_ID || child->parent == parent)
            child->parent = parent;
        else
            tally_add(&conversion->misplaced, WHOLE_FILE);
    }
}

/* "(root)" is not a function, and a node that was never described has none. */
static node_id place_under(struct conversion *conversion, node_id parent, function_id function)
{
    if (function == NO_ID)
        return parent;
    if (parent == TREE_ROOT &&
        text_is(function_at(conversion->load->functions, function)->symbol, "(root)"))
        return TREE_ROOT;
    return builder_child(&conversion->builder, parent, function);
}

/* Places a node after any of its ancestors that the file lists later. A cycle is cut open. */
static void place_node(struct conversion *conversion, uint32_t index, id_vec *waiting)
{
    const struct recorded_node *nodes = conversion->recording.nodes.at;
    node_id *place = conversion->place;
    for (; index != NO_ID && place[index] == UNPLACED; index = nodes[index].parent) {
        place[index] = BEING_PLACED;
        vec_push(waiting, index);
    }
    node_id parent = index == NO_ID ? TREE_ROOT : place[index];
    if (parent == BEING_PLACED) {
        tally_add(&conversion->misplaced, WHOLE_FILE);
        parent = TREE_ROOT;
    }
    while (waiting->count) {
        index = waiting->at[--waiting->count];
        parent = place[index] = place_under(conversion, parent, nodes[index].function);
    }
}

static void build_tree(struct conversion *conversion)
{
    const size_t count = conversion->recording.nodes.count;
    index_nodes(conversion);
    link_nodes(conversion);
    builder_expect(&conversion->builder, count);
    conversion->place = memory_alloc(count, sizeof *conversion->place);
    for (size_t index = 0; index < count; index++)
        conversion->place[index] = UNPLACED;
    id_vec waiting = {0};
    for (uint32_t index = 0; index < count; index++)
        place_node(conversion, index, &waiting);
    vec_free(&waiting);
}

/* A sample lasts until the next in time, which is not always the next in the file. */
static void sort_samples(struct v8_recording *recording)
{
    const size_t count = recording->samples.count;
    int64_t *times = recording->times.at;
    size_t in_order = 1;
    while (in_order < count && times[in_order - 1] <= times[in_order])
        in_order++;
    if (in_order == count)
        return;

    struct keyed *order = memory_alloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (struct keyed){key_descending(-times[i]), (uint32_t)i};
    sort_keyed(order, count);

    int64_t *const columns[] = {times, recording->samples.at};
    for (size_t column = 0; column < LENGTH(columns); column++) {
        for (size_t i = 0; i < count; i++)
            order[i].key = (uint64_t)columns[column][order[i].id];
        for (size_t i = 0; i < count; i++)
            columns[column][i] = (int64_t)order[i].key;
    }
    free(order);
}

static node_id sampled_node(struct conversion *conversion, size_t sample)
{
    const uint32_t index = find_node(conversion, conversion->recording.samples.at[sample]);
    if (index != NO_ID)
        return conversion->place[index];

    tally_add(&conversion->strays, WHOLE_FILE);
    return TREE_ROOT;
}

static const struct metric sample_count = {.name = "samples", .unit = "samples", .per_sample = 1};

/* The clock starts at the first sample, and the last one lasts until the end of the recording. */
static void add_timed_samples(struct conversion *conversion)
{
    struct v8_recording *recording = &conversion->recording;
    sort_samples(recording);
    const size_t count = recording->samples.count;
    const int64_t *times = recording->times.at;
    const int64_t end = MAX(recording->end, times[count - 1]);

    const struct metric time = {.name = "time",
                                .unit = "nanoseconds",
                                .nanoseconds = 1,
                                .per_sample = saturating_add(end, -times[0]) / (int64_t)count};
    builder_add_metric(&conversion->builder, &time);
    builder_add_metric(&conversion->builder, &sample_count);

    for (size_t i = 0; i < count && progress_step(i, count); i++) {
        const int64_t until = i + 1 < count ? times[i + 1] : end;
        const int64_t values[] = {saturating_add(until, -times[i]), 1};
        const struct sample sample = {.time = saturating_add(times[i], -times[0]),
                                      .stack = stack_of_node(sampled_node(conversion, i))};
        builder_add_sample(&conversion->builder, sample, values);
    }
}

/* "hitCount" disagrees with "samples" in most files, so it serves only in place of them. */
static void add_counts(struct conversion *conversion)
{
    const struct v8_recording *recording = &conversion->recording;
    struct builder *builder = &conversion->builder;
    const metric_id metric = builder_add_metric(builder, &sample_count);

    for (size_t i = 0; i < recording->samples.count; i++)
        builder_add(builder, sampled_node(conversion, i), metric, 1);
    if (recording->samples.count > 0)
        return;

    for (size_t i = 0; i < recording->nodes.count; i++)
        builder_add(builder, conversion->place[i], metric, recording->nodes.at[i].hits);
}

static void add_costs(struct conversion *conversion)
{
    const struct v8_recording *recording = &conversion->recording;
    const size_t count = recording->samples.count;
    if (count && recording->times.count == count) {
        add_timed_samples(conversion);
        return;
    }

    if (recording->times.count || (count && recording->damaged))
        load_warn_at(conversion->load, WHOLE_FILE,
                     "there are %zu samples and %zu times, so the samples are only counted", count,
                     recording->times.count);
    add_counts(conversion);
}

static int64_t elapsed(const struct v8_recording *recording)
{
    if (recording->start == UNSTATED || recording->end <= recording->start)
        return 0;
    return saturating_add(recording->end, -recording->start);
}

static bool convert(struct conversion *conversion)
{
    struct load *load = conversion->load;
    const struct v8_recording *recording = &conversion->recording;
    if (recording->nodes.count == 0)
        return load_fail(load, recording->damaged
                                   ? "the JSON is cut off or malformed before the first node"
                                   : "the CPU profile has no nodes");

    build_tree(conversion);
    add_costs(conversion);
    line_ticks_add(recording, conversion->place, load->functions, &conversion->builder);

    tally_warn(&conversion->misplaced, load, "could not place", "node",
               "with a repeated id, a second caller or a cycle of callers");
    tally_warn(&conversion->missing, load, "left out", "call", "whose other node is missing");
    tally_warn(&conversion->strays, load, "gave no stack to", "sample", "whose node is missing");
    if (elapsed(recording))
        document_state_number(load->document, "elapsed_nanoseconds", elapsed(recording));
    load->document->profile = builder_finish(&conversion->builder, load->error);
    return load->document->profile != NULL;
}

static bool read_cpuprofile(struct load *load)
{
    struct conversion conversion = {.load = load};
    v8_recording_read(&conversion.recording, load);
    builder_start(&conversion.builder, load->functions, NULL);
    const bool converted = convert(&conversion);
    builder_discard(&conversion.builder);
    v8_recording_free(&conversion.recording);
    id_table_free(&conversion.index_by_id);
    free(conversion.place);
    return converted;
}

/* Any one of the long arrays can fill the whole of `head`. */
static bool detect(struct text head)
{
    const struct text json = json_find_document(head);
    if (v8_is_wrapped(json) && json_has_key(json, "nodes") && json_has_key(json, "callFrame"))
        return true;
    if (json_has_key(json, "functionName"))
        return json_has_top_key(json, "nodes") ||
               (json_has_top_key(json, "head") && !json_has_key(json, "selfSize"));
    return json_has_top_key(json, "timeDeltas") ||
           (head.length >= DETECTION_BYTES &&
            (json_has_top_key(json, "samples") || json_has_top_key(json, "timestamps") ||
             (json_has_top_key(json, "head") && json_has_key(json, "children"))));
}

const struct format cpuprofile_format = {.name = "cpuprofile",
                                         .description = "V8 CPU profile",
                                         .detect = detect,
                                         .read = read_cpuprofile};
