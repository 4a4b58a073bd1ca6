/* One walk serves both ways, so the two cannot disagree. Each structure goes over whole, with
 * pointers that mean nothing on the other side; whatever they point to follows, and unpacking puts
 * the new pointers in their place. */
#include "document/pack.h"

#include <assert.h>

struct packing {
    struct buffer *out; /* NULL when unpacking */
    struct text in;
    struct functions *functions;
    struct functions *strings; /* when unpacking, for functions_keep() */
};

static bool is_unpacking(const struct packing *packing)
{
    return packing->out == NULL;
}

static struct text take(struct packing *packing, size_t size)
{
    assert(size <= packing->in.length);
    const struct text taken = {packing->in.at, size};
    packing->in = text_after(packing->in, size);
    return taken;
}

static void pass_bytes(struct packing *packing, void *bytes, size_t size)
{
    if (size == 0)
        return;

    if (is_unpacking(packing))
        memcpy(bytes, take(packing, size).at, size);
    else
        buffer_add(packing->out, (struct text){bytes, size});
}

/* Returns the array as it is on this side. NULL stays NULL. */
static void *pass_array(struct packing *packing, void *items, size_t count, size_t size)
{
    if (!items)
        return NULL;

    if (is_unpacking(packing))
        items = memory_alloc(count, size);
    pass_bytes(packing, items, count * size);
    return items;
}

#define PASS_ARRAY(packing, items, count) \
    ((items) = pass_array(packing, items, count, sizeof *(items)))

/* A smaller capacity than the true one does the packed side no harm. */
#define PASS_VEC(packing, vec) \
    (PASS_ARRAY(packing, (vec)->at, (vec)->count), (vec)->capacity = (vec)->count)

/* When unpacking, it points into the packed bytes. */
static struct text pass_text(struct packing *packing, struct text text)
{
    pass_bytes(packing, &text.length, sizeof text.length);
    if (is_unpacking(packing))
        return take(packing, text.length);

    buffer_add(packing->out, text);
    return text;
}

static void pass_text_into(struct packing *packing, struct text *text, struct arena *arena)
{
    const struct text passed = pass_text(packing, *text);
    if (is_unpacking(packing))
        *text = arena_keep(arena, passed);
}

/* What a string holds, which on the unpacking side is not known before. */
static struct text pass_string(struct packing *packing, const char *string)
{
    return pass_text(packing, is_unpacking(packing) ? TEXT("") : text_of(string));
}

/* For a string that is NULL, a literal, or from functions_keep(). */
static void pass_kept(struct packing *packing, const char **string)
{
    if (!*string)
        return;

    const struct text passed = pass_string(packing, *string);
    if (is_unpacking(packing))
        *string = functions_keep(packing->strings, passed);
}

/* For a string that is NULL or to be freed. */
static void pass_owned(struct packing *packing, char **string)
{
    if (!*string)
        return;

    const struct text passed = pass_string(packing, *string);
    if (is_unpacking(packing))
        *string = text_copy(passed);
}

/* For what only a reader needs, or what is filled again here. */
static void start_afresh(const struct packing *packing, void *structure, size_t size)
{
    if (is_unpacking(packing))
        memset(structure, 0, size);
}

#define START_AFRESH(packing, structure) start_afresh(packing, structure, sizeof *(structure))

static void pass_interner(struct packing *packing, struct interner *interner)
{
    const size_t count = interner->texts.count;
    START_AFRESH(packing, interner);
    for (size_t i = 0; i < count; i++) {
        if (is_unpacking(packing))
            interner_add(interner, pass_text(packing, TEXT("")));
        else
            pass_text(packing, interner->texts.at[i]);
    }
}

static void pass_map(struct packing *packing, struct map *map)
{
    PASS_ARRAY(packing, map->slots, map->capacity);
}

static void pass_functions(struct packing *packing)
{
    uint32_t count = functions_count(packing->functions);
    pass_bytes(packing, &count, sizeof count);

    for (function_id id = 0; id < count; id++) {
        struct function function = {0};
        if (!is_unpacking(packing))
            function = *function_at(packing->functions, id);

        pass_bytes(packing, &function, sizeof function);
        function.symbol = pass_text(packing, function.symbol);
        function.module = pass_text(packing, function.module);
        function.location = pass_text(packing, function.location);
        if (is_unpacking(packing))
            functions_add(packing->functions, &function);
    }
    assert(functions_count(packing->functions) == count);
}

static void pass_frame(struct packing *packing, struct frame *frame)
{
    pass_kept(packing, &frame->file);
    pass_kept(packing, &frame->binary);
}

static void pass_samples(struct packing *packing, struct samples *samples)
{
    samples->capacity = samples->count;
    PASS_ARRAY(packing, samples->time.at, samples->count);
    PASS_ARRAY(packing, samples->stack, samples->count);
    PASS_ARRAY(packing, samples->labels, samples->count);
    for (metric_id metric = 0; metric < METRIC_LIMIT; metric++)
        PASS_ARRAY(packing, samples->value[metric].at, samples->count);
}

static void pass_labels(struct packing *packing, struct labels *labels)
{
    START_AFRESH(packing, &labels->identities);
    START_AFRESH(packing, &labels->scratch);
    pass_interner(packing, &labels->sets);
    PASS_VEC(packing, &labels->is_number);

    PASS_VEC(packing, &labels->all);
    for (size_t i = 0; i < labels->all.count; i++) {
        pass_text_into(packing, &labels->all.at[i].key, &labels->identities.arena);
        pass_text_into(packing, &labels->all.at[i].value, &labels->identities.arena);
    }
}

static void pass_stacks(struct packing *packing, struct stacks *stacks)
{
    START_AFRESH(packing, &stacks->frame_keys);
    START_AFRESH(packing, &stacks->by_hash);
    PASS_VEC(packing, &stacks->node);
    PASS_VEC(packing, &stacks->end);
    PASS_VEC(packing, &stacks->low);
    PASS_VEC(packing, &stacks->high);

    PASS_VEC(packing, &stacks->frames);
    for (size_t i = 0; i < stacks->frames.count; i++)
        pass_frame(packing, &stacks->frames.at[i]);
}

static void pass_recorded(struct packing *packing, struct recorded *recorded)
{
    pass_samples(packing, &recorded->samples);
    pass_labels(packing, &recorded->labels);
    pass_stacks(packing, &recorded->stacks);

    PASS_VEC(packing, &recorded->lines.packed);
    PASS_VEC(packing, &recorded->lines.entries);
    for (size_t i = 0; i < recorded->lines.entries.count; i++)
        pass_frame(packing, &recorded->lines.entries.at[i].frame);
}

static void pass_tree(struct packing *packing, struct tree *tree)
{
    PASS_ARRAY(packing, tree->function, tree->limit);
    PASS_ARRAY(packing, tree->parent, tree->limit);
    PASS_ARRAY(packing, tree->end, tree->limit);
    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++) {
        PASS_ARRAY(packing, tree->running_cost[metric], (size_t)tree->limit + 1);
        PASS_ARRAY(packing, tree->running_magnitude[metric], (size_t)tree->limit + 1);
    }
}

static void pass_graph(struct packing *packing, struct graph *graph)
{
    PASS_ARRAY(packing, graph->vertices, graph->vertex_count);
    pass_map(packing, &graph->vertex_of);
    PASS_ARRAY(packing, graph->arcs, graph->arc_count);
    PASS_ARRAY(packing, graph->first_out, (size_t)graph->vertex_count + 1);
    PASS_ARRAY(packing, graph->in, graph->arc_count);
    PASS_ARRAY(packing, graph->first_in, (size_t)graph->vertex_count + 1);
    PASS_ARRAY(packing, graph->components, graph->component_count);
    PASS_ARRAY(packing, graph->members, graph->vertex_count);

    for (metric_id metric = 0; metric < COLUMN_LIMIT; metric++) {
        PASS_ARRAY(packing, graph->self[metric], graph->vertex_count);
        PASS_ARRAY(packing, graph->total[metric], graph->vertex_count);
        PASS_ARRAY(packing, graph->arc_cost[metric], graph->arc_count);
        PASS_ARRAY(packing, graph->component_total[metric], graph->component_count);
    }
}

static void pass_profile(struct packing *packing, struct profile *profile)
{
    assert(!profile->lineage[0] && profile->references == 1);
    profile->functions = packing->functions;
    profile->owner = profile;

    pass_kept(packing, &profile->metrics.estimate);
    pass_kept(packing, &profile->metrics.period.type);
    pass_kept(packing, &profile->metrics.period.unit);
    for (metric_id metric = 0; metric < profile->metrics.count; metric++) {
        pass_kept(packing, &profile->metrics.at[metric].name);
        pass_kept(packing, &profile->metrics.at[metric].unit);
    }

    pass_tree(packing, &profile->tree);
    if (PASS_ARRAY(packing, profile->graph, 1))
        pass_graph(packing, profile->graph);
    if (PASS_ARRAY(packing, profile->recorded, 1))
        pass_recorded(packing, profile->recorded);
}

static void pass_records(struct packing *packing, struct records *records)
{
    PASS_VEC(packing, &records->all);
    PASS_VEC(packing, &records->bodies.all);
    PASS_VEC(packing, &records->bodies.lines);
    PASS_VEC(packing, &records->bodies.targets);
    PASS_VEC(packing, &records->contexts);
    pass_interner(packing, &records->context_keys);
    PASS_VEC(packing, &records->levels);
    PASS_VEC(packing, &records->thresholds);
}

static void pass_runtime(struct packing *packing, struct runtime *runtime)
{
    PASS_VEC(packing, &runtime->capabilities);
    PASS_VEC(packing, &runtime->collections);
    PASS_VEC(packing, &runtime->phases);
    PASS_VEC(packing, &runtime->sparks);
    PASS_VEC(packing, &runtime->threads);
    pass_interner(packing, &runtime->thread_labels);

    PASS_VEC(packing, &runtime->thread_logs);
    for (size_t i = 0; i < runtime->thread_logs.count; i++)
        PASS_VEC(packing, &runtime->thread_logs.at[i].words);
}

static void pass_tracks(struct packing *packing, struct tracks *tracks)
{
    START_AFRESH(packing, &tracks->strings);
    PASS_VEC(packing, &tracks->spans);
    pass_interner(packing, &tracks->span_names);

    PASS_VEC(packing, &tracks->activities);
    for (size_t i = 0; i < tracks->activities.count; i++) {
        struct activity *activity = &tracks->activities.at[i];
        pass_text_into(packing, &activity->owner.key, &tracks->strings);
        pass_text_into(packing, &activity->owner.value, &tracks->strings);
        PASS_VEC(packing, &activity->intervals);
    }

    PASS_VEC(packing, &tracks->counters);
    for (size_t i = 0; i < tracks->counters.count; i++) {
        pass_kept(packing, &tracks->counters.at[i].name);
        pass_kept(packing, &tracks->counters.at[i].unit);
        PASS_VEC(packing, &tracks->counters.at[i].points);
    }
}

static void pass_heap_stacks(struct packing *packing, struct heap_stacks *stacks)
{
    PASS_VEC(packing, &stacks->all);
    PASS_VEC(packing, &stacks->changes);

    PASS_VEC(packing, &stacks->calls);
    for (size_t i = 0; i < stacks->calls.count; i++)
        pass_kept(packing, &stacks->calls.at[i].file);
}

static void pass_heap(struct packing *packing, struct heap *heap)
{
    pass_heap_stacks(packing, &heap->stacks);
    START_AFRESH(packing, &heap->names);
    pass_kept(packing, &heap->breakdown);
    pass_kept(packing, &heap->estimate);
    PASS_VEC(packing, &heap->frames);
    PASS_VEC(packing, &heap->censuses);
    PASS_VEC(packing, &heap->samples);

    PASS_VEC(packing, &heap->bands);
    for (size_t i = 0; i < heap->bands.count; i++) {
        pass_text_into(packing, &heap->bands.at[i].name, &heap->names);
        pass_text_into(packing, &heap->bands.at[i].retainers, &heap->names);
    }
}

static void pass_header(struct packing *packing, struct document *document)
{
    pass_kept(packing, &document->title);
    pass_kept(packing, &document->covers);
    pass_interner(packing, &document->binaries);

    PASS_VEC(packing, &document->facts);
    for (size_t i = 0; i < document->facts.count; i++)
        pass_owned(packing, &document->facts.at[i].text);

    PASS_VEC(packing, &document->warnings.listed);
    for (size_t i = 0; i < document->warnings.listed.count; i++)
        pass_owned(packing, &document->warnings.listed.at[i]);
}

static void pass_document(struct packing *packing, struct document *document)
{
    pass_functions(packing);
    pass_bytes(packing, document, sizeof *document);
    assert(!document->runs && !document->base_runs);

    pass_header(packing, document);
    pass_tracks(packing, &document->tracks);
    pass_heap(packing, &document->heap);
    PASS_VEC(packing, &document->lifetimes.groups);

    if (PASS_ARRAY(packing, document->profile, 1))
        pass_profile(packing, document->profile);
    if (PASS_ARRAY(packing, document->baseline, 1))
        pass_profile(packing, document->baseline);
    if (PASS_ARRAY(packing, document->records, 1))
        pass_records(packing, document->records);
    if (PASS_ARRAY(packing, document->runtime, 1))
        pass_runtime(packing, document->runtime);
}

void document_pack(struct buffer *out, struct document *document, struct functions *functions)
{
    pass_document(&(struct packing){.out = out, .functions = functions}, document);
}

void document_unpack(struct text bytes, struct document *document, struct functions *own,
                     struct functions *shared)
{
    struct packing packing = {.in = bytes, .functions = own, .strings = shared};
    pass_document(&packing, document);
    assert(packing.in.length == 0);
}
