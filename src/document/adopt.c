#include "document/adopt.h"

struct move {
    struct functions *shared;
    const function_id *to;
};

function_id *functions_add_all(struct functions *shared, const struct functions *own)
{
    function_id *in_shared = memory_alloc(functions_count(own), sizeof *in_shared);
    for (function_id id = 0; id < functions_count(own); id++)
        in_shared[id] = functions_add(shared, function_at(own, id));
    return in_shared;
}

void functions_adopt_strings(struct functions *shared, struct functions *own)
{
    arena_absorb(&shared->strings.arena, &own->strings.arena);
}

static void move_function(const struct move *move, function_id *function)
{
    if (*function != NO_ID)
        *function = move->to[*function];
}

/* Paths compare by pointer, so each must be the shared table's copy. */
static void move_path(const struct move *move, const char **path)
{
    if (*path)
        *path = functions_keep(move->shared, text_of(*path));
}

static void move_frame(const struct move *move, struct frame *frame)
{
    move_path(move, &frame->file);
    move_path(move, &frame->binary);
}

static void move_recorded(const struct move *move, struct recorded *recorded)
{
    for (size_t i = 0; i < recorded->stacks.frames.count; i++)
        move_frame(move, &recorded->stacks.frames.at[i]);

    for (size_t i = 0; i < recorded->lines.entries.count; i++) {
        struct line_cost *entry = &recorded->lines.entries.at[i];
        move_frame(move, &entry->frame);
        move_function(move, &entry->function);
        move_function(move, &entry->callee);
    }
}

static void move_graph(const struct move *move, struct graph *graph)
{
    map_free(&graph->vertex_of);
    for (vertex_id vertex = 0; vertex < graph->vertex_count; vertex++) {
        move_function(move, &graph->vertices[vertex].function);
        map_set(&graph->vertex_of, graph->vertices[vertex].function, vertex);
    }
}

static void move_profile(const struct move *move, struct profile *profile)
{
    profile->functions = move->shared;
    for (node_id node = profile->tree.first; node < profile->tree.limit; node++)
        move_function(move, &profile->tree.function[node]);

    if (profile->graph)
        move_graph(move, profile->graph);
    if (profile->recorded)
        move_recorded(move, profile->recorded);
}

static void move_records(const struct move *move, struct records *records)
{
    struct bodies *bodies = &records->bodies;
    for (size_t i = 0; i < bodies->all.count; i++)
        move_function(move, &bodies->all.at[i].function);
    for (size_t i = 0; i < bodies->targets.count; i++)
        move_function(move, &bodies->targets.at[i].function);

    /* A context is found by its function, so each is listed again, and gets the id that it had. */
    const size_t count = records->contexts.count;
    records->contexts.count = 0;
    interner_free(&records->context_keys);
    for (size_t i = 0; i < count; i++) {
        struct context context = records->contexts.at[i];
        move_function(move, &context.function);
        records_context(records, context);
    }
}

void document_move_functions(struct document *document, struct functions *shared,
                             const function_id *in_shared)
{
    const struct move move = {shared, in_shared};
    if (document->profile)
        move_profile(&move, document->profile);
    if (document->baseline)
        move_profile(&move, document->baseline);
    if (document->records)
        move_records(&move, document->records);

    for (size_t i = 0; i < document->heap.frames.count; i++)
        move_function(&move, &document->heap.frames.at[i]);
    for (size_t i = 0; i < document->heap.stacks.calls.count; i++) {
        move_function(&move, &document->heap.stacks.calls.at[i].function);
        move_path(&move, &document->heap.stacks.calls.at[i].file);
    }
}
