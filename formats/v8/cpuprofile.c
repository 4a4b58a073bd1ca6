/* V8's CPU profiles: from the recorded nodes and samples to a call tree. */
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

static node_id sampled_node(const struct conversion *conversion, size_t sample)
{
    const uint32_t index = find_node(conversion, conversion->recording.samples.at[sample]);
    return index == NO_ID ? TREE_ROOT : conversion->place[index];
}

/* "hitCount" disagrees with "samples" in most files, so it serves only in place of them. */
static void add_counts(struct conversion *conversion, metric_id metric)
{
    const struct v8_recording *recording = &conversion->recording;
    for (size_t i = 0; i < recording->samples.count; i++) {
        builder_add(&conversion->builder, sampled_node(conversion, i), metric, 1);
        if (find_node(conversion, recording->samples.at[i]) == NO_ID)
            tally_add(&conversion->strays, WHOLE_FILE);
    }
    for (size_t i = 0; i < recording->nodes.count && recording->samples.count == 0; i++)
        builder_add(&conversion->builder, conversion->place[i], metric,
                    MAX(recording->nodes.at[i].hits, 0));
}

/* A sample lasts until the next in time, which is not always the next in the file. */
static void add_durations(struct conversion *conversion, metric_id metric)
{
    const struct v8_recording *recording = &conversion->recording;
    const size_t count = recording->samples.count;
    const int64_t *times = recording->times.at;
    struct keyed *latest_first = memory_alloc(count, sizeof *latest_first);
    for (size_t i = 0; i < count; i++)
        latest_first[count - 1 - i] = (struct keyed){key_descending(times[i]), (uint32_t)i};
    sort_keyed(latest_first, count);
    int64_t until = MAX(recording->end, times[latest_first[0].id]);
    for (size_t i = 0; i < count; i++) {
        const uint32_t sample = latest_first[i].id;
        builder_add(&conversion->builder, sampled_node(conversion, sample), metric,
                    saturating_add(until, -times[sample]));
        until = times[sample];
    }
    free(latest_first);
}

static int64_t elapsed(const struct v8_recording *recording)
{
    return recording->start == UNSTATED || recording->end <= recording->start
               ? 0
               : saturating_add(recording->end, -recording->start);
}

static void add_costs(struct conversion *conversion)
{
    static const struct metric time = {.name = "time", .unit = "nanoseconds", .nanoseconds = 1};
    static const struct metric samples = {.name = "samples", .unit = "samples", .per_sample = 1};
    const struct v8_recording *recording = &conversion->recording;
    struct builder *builder = &conversion->builder;
    const size_t count = recording->samples.count;
    if (count && recording->times.count == count) {
        const metric_id metric = builder_add_metric(builder, &time);
        add_durations(conversion, metric);
        builder->metrics.at[metric].per_sample = (int64_t)(builder->magnitude[metric] / count);
    } else if (recording->times.count || (count && recording->damaged)) {
        load_warn_at(conversion->load, WHOLE_FILE,
                     "there are %zu samples and %zu times, so the samples are only counted", count,
                     recording->times.count);
    }
    add_counts(conversion, builder_add_metric(builder, &samples));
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
    line_ticks_book(recording, conversion->place, &conversion->builder, &load->document->lines);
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
