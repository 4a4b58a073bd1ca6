/* The snapshots of Valgrind's massif. Most hold only a total. The others have a tree that leads
 * from the allocator out to its callers, with inclusive sizes:
 *
 *     n2: 300 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 *      n1: 290 0x1092CD: grow (shop.c:23)
 *       n0: 290 0x109457: main (shop.c:45)
 *      n0: 10 in 2 places, all below massif's threshold (1.00%) */
#include "formats/heap/recorder.h"
#include "formats/valgrind/frame.h"

#include <inttypes.h>

static const struct metric instructions = {.name = "instructions", .unit = "count"};
static const struct metric bytes_moved = {.name = "allocated and freed", .unit = "bytes"};

enum { UNSTATED = -1, NANOSECONDS_IN_MILLISECOND = 1000000 };

/* A line of a tree whose callers are still to come. */
struct open_line {
    uint32_t call;
    uint64_t callers_left;
    int64_t bytes_left;
};

struct snapshot {
    bool is_open;
    int64_t number, time, bytes;
    bool is_peak;
};

struct massif {
    struct load *load;
    struct heap_recorder recorder;
    int64_t time_factor;
    struct interner call_texts; /* by call */
    struct map stack_ids;       /* by caller and call */

    struct snapshot snapshot;
    VEC(struct open_line) path;
    VEC(struct heap_change) sizes, earlier_sizes; /* of this snapshot, and of the last */
    bool omits_callers;
    size_t peak; /* the census that massif calls so, plus one */
};

static uint32_t call_named(struct massif *massif, struct text text)
{
    const uint32_t call = interner_add(&massif->call_texts, text);
    if (call < massif->recorder.heap->stacks.calls.count)
        return call;

    const struct valgrind_frame frame = valgrind_frame_read(text, massif->load->functions);
    return heap_recorder_add_call(&massif->recorder, frame.function, frame.place);
}

static uint32_t stack_of(struct massif *massif, uint32_t caller, uint32_t call)
{
    const uint32_t next = (uint32_t)massif->recorder.heap->stacks.all.count;
    const uint32_t stack = map_intern(&massif->stack_ids, map_pair(caller, call), next);
    if (stack == next)
        heap_recorder_add_stack(&massif->recorder, caller, (struct call_range){call, 1});
    return stack;
}

/* What the callers of the last line do not account for has that line as its outermost frame. */
static void close_line(struct massif *massif)
{
    const int64_t bytes = vec_last(&massif->path)->bytes_left;
    if (bytes > 0) {
        /* The top line is no function. */
        uint32_t stack = NO_ID;
        for (size_t level = massif->path.count; level-- > 1;)
            stack = stack_of(massif, stack, massif->path.at[level].call);
        if (stack == NO_ID)
            stack = stack_of(massif, NO_ID, call_named(massif, TEXT("<no stack>")));
        vec_push(&massif->sizes, (struct heap_change){stack, bytes});
    }
    massif->path.count--;
}

static bool take_tree_line(struct massif *massif, struct text line)
{
    struct text rest = text_trim_left(line);
    struct open_line open = {.call = NO_ID};
    if (line.length - rest.length != massif->path.count || !text_take(&rest, "n") ||
        !text_take_unsigned(&rest, &open.callers_left) || !text_take(&rest, ": ") ||
        !text_take_integer(&rest, &open.bytes_left) || open.bytes_left < 0)
        return false;

    rest = text_trim(rest);
    const bool is_cut = massif->load->input->line_unfinished && !text_ends(rest, ")") &&
                        !text_ends(rest, "etc.") && !text_ends(rest, "???");
    if (is_cut || (massif->path.count == 0 && open.bytes_left != massif->snapshot.bytes))
        return false;

    if (massif->path.count > 0) {
        struct open_line *callee = vec_last(&massif->path);
        if (open.bytes_left > callee->bytes_left)
            return false;
        callee->bytes_left -= open.bytes_left;
        callee->callers_left--;

        const bool is_omitted = text_starts(rest, "in ") && text_find(rest, "threshold");
        massif->omits_callers |= is_omitted && open.bytes_left > 0;
        open.call = call_named(massif, is_omitted ? TEXT("<below threshold>") : rest);
    }

    vec_push(&massif->path, open);
    while (massif->path.count && vec_last(&massif->path)->callers_left == 0)
        close_line(massif);
    return true;
}

static bool read_tree(struct massif *massif)
{
    struct input *input = massif->load->input;
    massif->path.count = 0;

    for (struct text line; input_line(input, &line);) {
        if (line.length == 0)
            continue;
        if (!take_tree_line(massif, line)) {
            input_unread_line(input, line);
            return false;
        }
        if (massif->path.count == 0)
            return true;
    }
    return false;
}

static void take_census(struct massif *massif, bool has_tree)
{
    struct heap_recorder *recorder = &massif->recorder;
    const struct snapshot *snapshot = &massif->snapshot;
    const bool is_total_only = !has_tree && snapshot->bytes > 0;
    if (is_total_only) {
        const uint32_t stack = stack_of(massif, NO_ID, call_named(massif, TEXT("<no stacks>")));
        vec_push(&massif->sizes, (struct heap_change){stack, snapshot->bytes});
    }

    for (size_t i = 0; i < massif->earlier_sizes.count; i++)
        heap_recorder_change(recorder, massif->earlier_sizes.at[i].stack,
                             -massif->earlier_sizes.at[i].bytes);
    massif->earlier_sizes.count = 0;
    for (size_t i = 0; i < massif->sizes.count; i++) {
        heap_recorder_change(recorder, massif->sizes.at[i].stack, massif->sizes.at[i].bytes);
        vec_push(&massif->earlier_sizes, massif->sizes.at[i]);
    }

    heap_recorder_take_census(recorder, snapshot->time);
    vec_last(&recorder->heap->censuses)->is_total_only = is_total_only;
    if (snapshot->is_peak)
        massif->peak = recorder->heap->censuses.count;
}

/* A snapshot that is still open at the next one, or at the end, was never completed. */
static void drop_open_snapshot(struct massif *massif)
{
    if (massif->snapshot.is_open)
        load_warn(massif->load, "skipped snapshot %" PRId64 ", which is damaged or cut off",
                  massif->snapshot.number);
    massif->snapshot.is_open = false;
}

static void end_snapshot(struct massif *massif, struct text kind)
{
    struct snapshot *snapshot = &massif->snapshot;
    const struct heap *heap = massif->recorder.heap;
    if (!snapshot->is_open) {
        load_warn(massif->load, "skipped a snapshot whose start is damaged");
        return;
    }

    const int64_t last_time = heap->censuses.count ? vec_last(&heap->censuses)->nanoseconds : 0;
    snapshot->is_peak = text_is(kind, "peak");
    const bool has_tree = snapshot->is_peak || text_is(kind, "detailed");
    massif->sizes.count = 0;
    if (snapshot->time < last_time || snapshot->bytes < 0 ||
        !(has_tree ? read_tree(massif) : text_is(kind, "empty"))) {
        drop_open_snapshot(massif);
        return;
    }

    take_census(massif, has_tree);
    snapshot->is_open = false;
}

static void begin_snapshot(struct massif *massif, int64_t number)
{
    const int64_t last = massif->snapshot.number;
    drop_open_snapshot(massif);
    if (number > 0 && number - 1 > last)
        load_warn(massif->load, "snapshots are missing before number %" PRId64, number);

    massif->snapshot =
        (struct snapshot){.is_open = true, .number = number, .time = UNSTATED, .bytes = UNSTATED};
}

static void set_time_unit(struct massif *massif, struct text unit)
{
    if (text_is(unit, "ms"))
        massif->time_factor = NANOSECONDS_IN_MILLISECOND;
    else
        massif->recorder.heap->clock = text_is(unit, "B") ? &bytes_moved : &instructions;
}

static void take_line(struct massif *massif, struct text line)
{
    int64_t number;
    if (text_take(&line, "cmd:"))
        document_state(massif->load->document, "command", text_trim(line));
    else if (text_take(&line, "time_unit:"))
        set_time_unit(massif, text_trim(line));
    else if (text_take(&line, "snapshot=") && text_to_integer(line, &number))
        begin_snapshot(massif, number);
    else if (text_take(&line, "time=") && text_to_integer(line, &number))
        massif->snapshot.time = saturating_multiply(number, massif->time_factor);
    else if (text_take(&line, "mem_heap_B=") && text_to_integer(line, &number))
        massif->snapshot.bytes = number;
    else if (text_take(&line, "heap_tree="))
        end_snapshot(massif, line);
}

static bool read_massif(struct load *load)
{
    struct massif massif = {.load = load, .time_factor = 1, .snapshot.number = UNSTATED};
    struct heap *heap = &load->document->heap;
    heap_recorder_start(&massif.recorder, load);

    struct text line = TEXT("");
    bool ends_in_rule = false;
    while (input_line(load->input, &line)) {
        take_line(&massif, text_trim_right(line));
        ends_in_rule =
            text_starts(line, "#") || (line.length && text_has_prefix(TEXT("snapshot="), line));
    }
    if (ends_in_rule && !massif.snapshot.is_open)
        load_warn(load, "the file is cut off before a snapshot");
    drop_open_snapshot(&massif);

    heap_finish(heap);
    if (massif.peak)
        heap->peak = massif.peak - 1;
    if (massif.omits_callers)
        heap->estimate = "Massif leaves out callers that hold less than its threshold, so totals "
                         "may be too low. --threshold=0 keeps them all.";

    heap_recorder_free(&massif.recorder);
    interner_free(&massif.call_texts);
    map_free(&massif.stack_ids);
    vec_free(&massif.path);
    vec_free(&massif.sizes);
    vec_free(&massif.earlier_sizes);
    return heap->censuses.count > 0 || load_fail(load, "there is no whole snapshot");
}

static bool detect(struct text head)
{
    bool follows_command = false;
    for (struct text line; text_take_line(&head, &line);) {
        if (follows_command && text_starts(line, "time_unit: "))
            return true;
        if (line.length)
            follows_command = text_starts(line, "cmd: ");
    }
    return false;
}

const struct format massif_format = {
    .name = "massif", .description = "massif heap profile", .detect = detect, .read = read_massif};
