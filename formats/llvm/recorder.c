#include "formats/llvm/recorder.h"

#include "base/relay.h"
#include "formats/llvm/inline_tree.h"

struct recorder recorder_start(struct load *load)
{
    load->document->records = records_create();
    return (struct recorder){.load = load, .records = load->document->records};
}

static body_id open_body(struct recorder *recorder, code_site site, function_id function,
                         uint64_t total)
{
    const body_id body = bodies_open(&recorder->records->bodies, site, function, total);
    vec_push(&recorder->path, (struct open_body){body, body, NO_ID, NO_ID});
    return body;
}

/* Only what is used of the room takes memory. It saves 12 ms for 3 million lines. */
void recorder_expect(struct recorder *recorder, uint64_t most_lines)
{
    enum { MOST_ROOM = 1 << 23, LINES_PER_TARGET = 2, LINES_PER_BODY = 4 };
    const size_t room = (size_t)MIN(most_lines, MOST_ROOM);

    struct bodies *bodies = &recorder->records->bodies;
    vec_reserve(&bodies->lines, room);
    vec_reserve(&bodies->targets, room / LINES_PER_TARGET);
    vec_reserve(&bodies->all, room / LINES_PER_BODY);
}

void recorder_open_record(struct recorder *recorder, context_id context, uint64_t head,
                          uint64_t total)
{
    const function_id function = recorder->records->contexts.at[context].function;
    recorder->record = (struct record){
        .context = context, .body = open_body(recorder, 0, function, total), .head = head};
    recorder->untidy = false;
}

static void tidy_record(struct recorder *recorder)
{
    struct bodies *bodies = &recorder->records->bodies;
    id_vec pieces = {0};
    for (body_id piece = recorder->record.body; piece < bodies->all.count;
         piece = bodies->all.at[piece].end)
        vec_push(&pieces, piece);
    struct bodies tidy = {0};
    bodies_add_sum(&tidy, bodies, &pieces, SIZE_MAX);
    bodies_truncate(bodies, recorder->record.body);
    bodies_append(bodies, &tidy);
    bodies_free(&tidy);
    vec_free(&pieces);
}

void recorder_close_record(struct recorder *recorder)
{
    if (!recorder->path.count)
        return;
    recorder_return_to(recorder, 0);
    if (recorder->untidy && records_fit(recorder->records))
        tidy_record(recorder);
    vec_push(&recorder->records->all, recorder->record);
    map_free(&recorder->shared_sites);
}

void recorder_drop_record(struct recorder *recorder)
{
    if (recorder->path.count)
        bodies_truncate(&recorder->records->bodies, recorder->record.body);
    recorder->path.count = 0;
    map_free(&recorder->shared_sites);
}

/* An indirect call may be inlined as several direct ones, which then share a site. */
static bool repeats_call(struct recorder *recorder, const struct open_body *caller,
                         function_id function)
{
    const function_id last = recorder->records->bodies.all.at[caller->last_call].function;
    map_set(&recorder->shared_sites, map_pair(caller->first_at_site, last), caller->last_call);
    return map_get(&recorder->shared_sites, map_pair(caller->first_at_site, function)) != NO_ID;
}

void recorder_open_call(struct recorder *recorder, code_site site, function_id function,
                        uint64_t total)
{
    const struct bodies *bodies = &recorder->records->bodies;
    struct open_body *caller = vec_last(&recorder->path);
    const body_id call = (body_id)bodies->all.count;
    if (caller->last_call == NO_ID || site > bodies->all.at[caller->last_call].site)
        caller->first_at_site = call;
    else if (site < bodies->all.at[caller->last_call].site ||
             repeats_call(recorder, caller, function))
        recorder->untidy = true;
    caller->last_call = call;
    open_body(recorder, site, function, total);
}

void recorder_split_body(struct recorder *recorder)
{
    struct bodies *bodies = &recorder->records->bodies;
    struct open_body *open = vec_last(&recorder->path);
    const struct body whole = bodies->all.at[open->piece];
    bodies_close(bodies, open->piece);
    open->piece = bodies_open(bodies, whole.site, whole.function, 0);
    open->last_call = NO_ID;
    recorder->untidy = true;
}

static void measure(void *records, size_t job)
{
    (void)job;
    records_measure(records);
}

bool recorder_finish(struct recorder *recorder)
{
    struct load *load = recorder->load;
    struct records *records = recorder->records;
    recorder_close_record(recorder);
    if (!records_add_up(records, load->error))
        return false;

    load->document->title = records->has_contexts ? "LLVM contexts" : "LLVM samples";
    document_state_number(load->document, records->has_contexts ? "contexts" : "records",
                          (int64_t)records->all.count);

    /* Measuring 3 million lines takes 20 ms, which building the tree hides. */
    struct relay measurer;
    relay_start(&measurer, measure, records);
    relay_hand_over(&measurer);
    const bool built = inline_tree_build(load);
    relay_end(&measurer);
    return built;
}

void recorder_free(struct recorder *recorder)
{
    vec_free(&recorder->path);
    map_free(&recorder->shared_sites);
}
