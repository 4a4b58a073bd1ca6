#include "formats/ghc/report/json_tree.h"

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

/* These two may look into the input's padding, where nothing matches. */
static inline bool take_literal(const char **at, struct text literal)
{
    if (memcmp(*at, literal.at, literal.length) != 0)
        return false;
    *at += literal.length;
    return true;
}

static inline bool take_field(const char **at, struct text before, uint64_t *value)
{
    /* The digits end at the input's padding at the latest. 18 of them always fit. */
    enum { SAFE_DIGITS = 18 };
    if (!take_literal(at, before))
        return false;

    struct text digits = {*at, SAFE_DIGITS};
    const bool taken = text_take_unsigned(&digits, value);
    *at = digits.at;
    return taken;
}

/* The fast path: a node spelled as the runtime spells it, up to its children. */
static inline bool take_usual_opening(const char **cursor, struct builder *builder, node_id *node)
{
    const char *at = *cursor;
    uint64_t id, entries, alloc, ticks;
    if (!take_field(&at, TEXT("{\"id\": "), &id) || id >= NO_ID ||
        !take_field(&at, TEXT(", \"entries\": "), &entries) ||
        !take_field(&at, TEXT(", \"alloc\": "), &alloc) ||
        !take_field(&at, TEXT(", \"ticks\": "), &ticks) ||
        !take_literal(&at, TEXT(", \"children\": [")))
        return false;
    *node = builder_append(builder, *node, (uint32_t)id);
    builder_add(builder, *node, GHC_TIME, (int64_t)ticks);
    builder_add(builder, *node, GHC_ALLOC, (int64_t)alloc);
    builder_add(builder, *node, GHC_ENTRIES, (int64_t)entries);
    *cursor = at;
    return true;
}

/* Reads on among the children of `node` for as long as the spelling is the runtime's, and returns
 * the node among whose children it stopped. The root is left for the caller to close. */
static node_id take_usual_nodes(struct input *input, struct builder *builder, node_id node)
{
    const char *at = input->at;
    do {
        at += *at == '\n';
        while (builder_parent(builder, node) != TREE_ROOT && take_literal(&at, TEXT("]}"))) {
            node = builder_parent(builder, node);
            at += *at == '\n';
        }
        at += *at == ',';
    } while (take_usual_opening(&at, builder, &node));
    input->at = at;
    return node;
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

void ghc_json_read_tree(struct json *json, struct builder *builder)
{
    if (!json_open(json, '{'))
        return;
    node_id node = builder_append(builder, TREE_ROOT, NO_ID);
    while (!json->failed) {
        if (!read_fields(json, builder, node))
            node = builder_parent(builder, node);
        if (node == TREE_ROOT || json->failed)
            break;
        node = take_usual_nodes(json->input, builder, node);
        if (json_next_item(json) && json_open(json, '{'))
            node = builder_append(builder, node, NO_ID);
    }

    if (json->failed && last_node_is_blank(builder))
        builder_take_back(builder);
}
