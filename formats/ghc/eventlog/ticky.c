#include "formats/ghc/eventlog/ticky.h"

#include "formats/scan/tally.h"

enum { ALLOC, ENTRIES, VALUE_COUNT };

void logged_ticky_start(struct logged_ticky *ticky, struct functions *functions)
{
    builder_start(&ticky->builder, functions, NULL);
    builder_add_metric(&ticky->builder, &ticky_alloc_metric);
    builder_add_metric(&ticky->builder, &ticky_entries_metric);
}

static node_id node_of(struct logged_ticky *ticky, uint64_t id)
{
    node_id node = map_get(&ticky->nodes, id);
    if (node != NO_ID)
        return node;

    node = builder_append(&ticky->builder, TREE_ROOT, NO_ID);
    map_set(&ticky->nodes, id, node);
    vec_push(&ticky->ids, id);
    vec_push(&ticky->definitions, NO_ID);
    return node;
}

static void define(struct logged_ticky *ticky, node_id node, struct text description,
                   uint64_t info_table)
{
    ticky->definitions.at[node] = (uint32_t)ticky_counters_add(&ticky->counters, description);
    vec_push(&ticky->info_tables, info_table);
}

static void read_definition(struct logged_ticky *ticky, struct bytes *payload)
{
    const uint64_t id = bytes_big_endian(payload, 8);
    bytes_take(payload, 2); /* the arity */
    bytes_string(payload);  /* the kinds of the arguments */
    const struct text description = bytes_string(payload);
    const uint64_t info_table = bytes_left(payload) >= 8 ? bytes_big_endian(payload, 8) : 0;
    if (payload->failed)
        return;

    const node_id node = node_of(ticky, id);
    if (ticky->definitions.at[node] == NO_ID)
        define(ticky, node, description, info_table);
}

/* A sample holds what the counter has gained since its last one. */
static void read_sample(struct logged_ticky *ticky, struct event *event)
{
    int64_t values[VALUE_COUNT];
    const uint64_t id = bytes_big_endian(&event->payload, 8);
    values[ENTRIES] = event_take_amount(&event->payload);
    values[ALLOC] = event_take_amount(&event->payload);
    if (event->payload.failed)
        return;

    const struct sample sample = {event->nanoseconds, stack_of_node(node_of(ticky, id)), NO_LABELS};
    builder_add_sample(&ticky->builder, sample, values);
    ticky->has_samples = true;
}

void logged_ticky_read(struct logged_ticky *ticky, struct event *event)
{
    if (event->type == EVENT_TICKY_COUNTER)
        read_definition(ticky, &event->payload);
    else
        read_sample(ticky, event);
}

static void name_the_undefined(struct logged_ticky *ticky, struct load *load)
{
    struct tally undefined = {0};
    for (node_id node = 0; node < ticky->ids.count; node++) {
        if (ticky->definitions.at[node] != NO_ID)
            continue;

        char *name = string_printf("counter_%" PRIx64, ticky->ids.at[node]);
        define(ticky, node, text_of(name), 0);
        free(name);
        tally_add(&undefined, WHOLE_FILE);
    }
    tally_warn(&undefined, load, "found no name for", "ticky counter",
               "(GHC logs the names when the program exits)");
}

bool logged_ticky_finish(struct logged_ticky *ticky, const struct info_tables *tables,
                         struct load *load)
{
    name_the_undefined(ticky, load);
    for (size_t i = 0; i < ticky->counters.all.count; i++) {
        struct info_table table;
        if (info_tables_find(tables, ticky->info_tables.at[i], &table))
            ticky->counters.all.at[i].span = table.span;
    }

    function_id *functions = ticky_counters_functions(&ticky->counters, load->functions);
    for (node_id node = 0; node < ticky->definitions.count; node++)
        builder_set_function(&ticky->builder, node, functions[ticky->definitions.at[node]]);
    free(functions);

    metrics_mark_all_estimated(builder_metrics(&ticky->builder),
                               "GHC logs ticky counts at collections and not at exit, so the "
                               "program's last work is missing. +RTS -r has all of it.");
    load->document->profile = builder_finish(&ticky->builder, load->error);
    return load->document->profile != NULL;
}

void logged_ticky_free(struct logged_ticky *ticky)
{
    builder_discard(&ticky->builder);
    map_free(&ticky->nodes);
    vec_free(&ticky->ids);
    vec_free(&ticky->definitions);
    ticky_counters_free(&ticky->counters);
    vec_free(&ticky->info_tables);
}
