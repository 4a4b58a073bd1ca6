#include "formats/ghc/report/json_tree.h"

#include "formats/json/ahead.h"

bool ghc_json_count(struct json *json, int64_t *count)
{
    int64_t value;
    if (!json_integer(json, &value) || !json_require(json, value >= 0))
        return false;
    *count = value;
    return true;
}

bool ghc_json_id(struct json *json, uint32_t *id)
{
    int64_t value;
    if (!ghc_json_count(json, &value) || !json_require(json, value < NO_ID))
        return false;
    *id = (uint32_t)value;
    return true;
}

#define NODE_START "{\"id\": "

/* A node that is spelled as the runtime spells it, up to its children. It is kept small, to pass
 * between cores, so the few with larger costs are left to the cursor. */
struct usual_node {
    uint32_t closed; /* so many nodes end just before it */
    uint32_t id;
    uint32_t costs[GHC_METRICS];
};

/* These two may look into the input's padding, where nothing matches. */
static inline bool take_literal(const char **at, struct text literal)
{
    if (memcmp(*at, literal.at, literal.length) != 0)
        return false;
    *at += literal.length;
    return true;
}

static inline bool take_field(const char **at, struct text before, uint32_t *value)
{
    /* The digits end at the input's padding at the latest. */
    enum { MOST_DIGITS = 10 };
    if (!take_literal(at, before))
        return false;

    struct text digits = {*at, MOST_DIGITS};
    uint64_t number = 0;
    const bool taken = text_take_unsigned(&digits, &number);
    *at = digits.at;
    *value = (uint32_t)number;
    return taken && number < NO_ID;
}

static inline const char *skip_line_break(const char *at)
{
    if (__builtin_expect(*at == '\r', false))
        return json_skip_space(at);
    return at + (*at == '\n');
}

/* Reads from the children of one node to those of the next. */
static inline bool take_usual_node(const char **cursor, struct usual_node *node)
{
    const char *at = *cursor;
    for (node->closed = 0; take_literal(&at, TEXT("]}")); node->closed++)
        at = skip_line_break(at);
    at += *at == ',';

    if (!take_field(&at, TEXT(NODE_START), &node->id) ||
        !take_field(&at, TEXT(", \"entries\": "), &node->costs[GHC_ENTRIES]) ||
        !take_field(&at, TEXT(", \"alloc\": "), &node->costs[GHC_ALLOC]) ||
        !take_field(&at, TEXT(", \"ticks\": "), &node->costs[GHC_TIME]) ||
        !take_literal(&at, TEXT(", \"children\": [")))
        return false;
    *cursor = at;
    return true;
}

static uint64_t scan_nodes(struct json *json, struct interner *strings, struct buffer *items)
{
    (void)strings;
    const char *at = json->input->at;
    while (take_usual_node(&at, (void *)buffer_room(items, sizeof(struct usual_node))))
        items->count += sizeof(struct usual_node);

    json->input->at = at;
    return input_offset(json->input);
}

static const char *find_node(struct text text)
{
    return text_find(text, NODE_START);
}

static const char *find_cut(struct text text)
{
    return json_find_cut(text, find_node(text));
}

static const struct json_scanner node_scanner = {.find_item = find_node,
                                                 .scan_run = scan_nodes,
                                                 .item_size = sizeof(struct usual_node),
                                                 .find_cut = find_cut};

/* Only in a damaged file does a node follow the root's end. */
static bool stays_under_root(const struct json_run *run, size_t depth)
{
    const struct usual_node *nodes = run->items;
    for (size_t i = 0; i < run->count; i++) {
        if (nodes[i].closed >= depth)
            return false;
        depth = depth - nodes[i].closed + 1;
    }
    return true;
}

/* Adds the nodes that have been scanned from the cursor on. False if there are none. */
static bool take_scanned(struct json_ahead *ahead, struct builder *builder, id_vec *path)
{
    struct json_run run;
    if (!json_ahead_find(ahead, &run) || !stays_under_root(&run, path->count))
        return false;

    const struct usual_node *nodes = run.items;
    for (size_t i = 0; i < run.count; i++) {
        path->count -= nodes[i].closed;
        const node_id node = builder_append_with_costs(builder, *vec_last(path), nodes[i].id,
                                                       nodes[i].costs, GHC_METRICS);
        vec_push(path, node);
    }
    json_ahead_pass(ahead);
    return true;
}

static void read_cost(struct json *json, struct builder *builder, node_id node, metric_id metric)
{
    int64_t cost;
    /* A second value for one key means that the text between two nodes is gone. */
    if (ghc_json_count(json, &cost) && json_require(json, !builder_self(builder, node, metric)))
        builder_add(builder, node, metric, cost);
}

/* A node holds its cost centre's id in place of a function, until the whole report is read. */
static void read_id(struct json *json, struct builder *builder, node_id node)
{
    uint32_t id;
    if (ghc_json_id(json, &id))
        builder_set_function(builder, node, id);
}

/* True on reaching the node's children, false at its end. */
static bool read_fields(struct json *json, struct builder *builder, node_id node)
{
    struct text key;
    while (json_next_key(json, &key)) {
        if (text_is(key, "children"))
            return json_open(json, '[');
        if (text_is(key, "id") && json_require(json, builder_function(builder, node) == NO_ID))
            read_id(json, builder, node);
        else if (text_is(key, "ticks"))
            read_cost(json, builder, node, GHC_TIME);
        else if (text_is(key, "alloc"))
            read_cost(json, builder, node, GHC_ALLOC);
        else if (text_is(key, "entries"))
            read_cost(json, builder, node, GHC_ENTRIES);
        else
            json_skip(json);
    }
    return false;
}

static bool last_node_is_blank(const struct builder *builder)
{
    const node_id last = builder_node_count(builder) - 1;
    for (metric_id metric = 0; metric < GHC_METRICS; metric++)
        if (builder_self(builder, last, metric))
            return false;
    return builder_function(builder, last) == NO_ID;
}

/* Among the children of the path's last node, opens the next one that has not been scanned, or
 * else takes the end of the list. */
static void open_next_child(struct json *json, struct json_ahead *ahead, struct builder *builder,
                            id_vec *path)
{
    do {
        json_take(json, ',');
        if (!json_next_item(json))
            return;
    } while (take_scanned(ahead, builder, path));

    if (json_open(json, '{')) {
        const node_id node = builder_append(builder, *vec_last(path), NO_ID);
        vec_push(path, node);
    }
}

void ghc_json_read_tree(struct json *json, struct builder *builder)
{
    if (!json_open(json, '{'))
        return;

    /* Making room at once saves about 5 ms for a million nodes. */
    enum { SHORTEST_NODE_BYTES = 64 };
    builder_expect(builder,
                   (size_t)MIN(json->input->status->size / SHORTEST_NODE_BYTES, NODE_LIMIT));

    struct json_ahead *ahead = json_ahead_open(json, &node_scanner);
    id_vec path = {0}; /* the nodes that are open */
    vec_push(&path, builder_append(builder, TREE_ROOT, NO_ID));

    while (!json->failed) {
        if (!read_fields(json, builder, *vec_last(&path)))
            path.count--;
        if (path.count == 0 || json->failed)
            break;
        open_next_child(json, ahead, builder, &path);
    }
    json_ahead_close(ahead);
    vec_free(&path);

    if (json->failed && last_node_is_blank(builder))
        builder_take_back(builder);
}
