/* The maps that bpftrace prints. Any of an entry's keys may be a stack, or an empty one:
 *
 *     @cpu[
 *         exc_page_fault+80
 *     ,
 *         main+27
 *     , shop]: 3 */
#include "formats/dumps/dump.h"
#include "formats/perf/names.h"
#include "formats/scan/scan.h"

struct bpftrace {
    struct interner maps;    /* the names of those that have stacks, by metric */
    struct buffer stackless; /* entries of one line, until it is known which maps those are */

    bool is_open, has_thread;
    struct buffer map; /* of the open entry */
    metric_id last_metric;
    size_t key_number;
    size_t last_stack; /* where the frames of the last key start */
    bool ends_in_kernel;
};

/* Takes "@name[", and gives the name. */
static bool take_opening(struct text *line, struct text *name)
{
    struct text rest = *line;
    if (!text_take(&rest, "@"))
        return false;

    *name = (struct text){rest.at, 0};
    while (name->length < rest.length &&
           (is_letter_or_digit(rest.at[name->length]) || rest.at[name->length] == '_'))
        name->length++;
    rest = text_after(rest, name->length);
    if (!text_take(&rest, "["))
        return false;

    *line = rest;
    return true;
}

/* Takes "]: 12" from the end. */
static bool take_count(struct text *line, int64_t *count)
{
    struct text rest = *line;
    if (!text_to_integer(text_take_last_word(&rest), count))
        return false;

    rest = text_trim_right(rest);
    if (!text_drop(&rest, "]:"))
        return false;

    *line = rest;
    return true;
}

/* The ways into Linux, on x86-64 and on ARM, and its half of the addresses. */
static bool is_kernel_entry(struct text name)
{
    static const char *const starts[] = {"entry_SYS", "asm_",       "ret_from_fork",       "el0",
                                         "0xffff",    "page_fault", "apic_timer_interrupt"};
    for (size_t i = 0; i < LENGTH(starts); i++)
        if (text_starts(name, starts[i]))
            return true;
    return false;
}

/* "name+12", or as ustack(perf) has it, "55e7 name+12 (/bin/app)". */
static void add_frame(struct dump *dump, struct text line)
{
    struct bpftrace *state = dump->state;
    struct dump_frame frame = {.name = text_trim_left(line)};

    uint64_t address;
    struct text rest = frame.name;
    if (*line.at == '\t' && take_hexadecimal(&rest, &address) && text_take(&rest, " ")) {
        const char *module = text_find(rest, " (/");
        if (!module)
            module = text_find(rest, " ([");
        if (module && text_drop(&rest, ")")) {
            frame.module = perf_name_module(text_between(module + 2, text_end(rest)));
            rest = text_between(rest.at, module);
        }
        frame.name = rest;
    }

    frame.name = name_without_offset(frame.name);
    state->ends_in_kernel = is_kernel_entry(frame.name);
    dump_add_frame(dump, &frame);
}

/* The first key that is a word is most likely the command's name. */
static void add_key(struct dump *dump, struct text key)
{
    struct bpftrace *state = dump->state;
    int64_t number;
    if (!state->has_thread && !text_to_integer(key, &number)) {
        state->has_thread = true;
        dump_add_label(dump, LABEL_THREAD, key);
        return;
    }

    dump->scratch.count = 0;
    buffer_printf(&dump->scratch, "key%zu", state->key_number + 1);
    dump_add_label(dump, buffer_text(&dump->scratch), key);
}

/* What stands before, between or after stacks. */
static void take_keys(struct dump *dump, struct text keys)
{
    struct bpftrace *state = dump->state;
    if (state->last_stack > 0 && state->ends_in_kernel)
        dump_move_to_leaf(dump, state->last_stack);
    state->last_stack = dump->functions.count;
    state->ends_in_kernel = false;

    while (keys.length) {
        const struct text key = text_take_until(&keys, ',');
        if (text_trim(key).length)
            add_key(dump, text_trim(key));
        state->key_number += keys.at > text_end(key);
    }
}

static void open_entry(struct dump *dump, struct text map)
{
    struct bpftrace *state = dump->state;
    state->is_open = true;
    state->has_thread = state->ends_in_kernel = false;
    state->key_number = state->last_stack = state->map.count = 0;
    buffer_add(&state->map, map);
}

static void close_entry(struct dump *dump, struct text keys, int64_t count)
{
    struct bpftrace *state = dump->state;
    take_keys(dump, keys);
    state->is_open = false;

    const metric_id metric = interner_add(&state->maps, buffer_text(&state->map));
    if (metric == builder_metrics(&dump->builder)->count)
        builder_add_metric(&dump->builder, &(struct metric){.name = "samples", .unit = "count"});

    if (metric >= METRIC_LIMIT ||
        (metric == state->last_metric && dump_count_is_cut(dump, count))) {
        dump_drop_stack(dump);
    } else {
        dump_charge(dump, metric, count);
        dump_clear_stack(dump);
    }
    state->last_metric = metric;
}

static void drop_entry(struct dump *dump)
{
    struct bpftrace *state = dump->state;
    if (state->is_open)
        dump_drop_stack(dump);
    state->is_open = false;
}

static void take_line(struct dump *dump, struct text line)
{
    struct bpftrace *state = dump->state;
    struct text rest = line, map;
    int64_t count;

    if (take_opening(&rest, &map)) {
        drop_entry(dump);
        if (text_find(rest, "]:")) {
            buffer_add(&state->stackless, line);
            buffer_add_byte(&state->stackless, '\n');
        } else {
            open_entry(dump, map);
            take_keys(dump, rest);
        }
    } else if (!state->is_open) {
        if (take_count(&rest, &count))
            dump_drop_stack(dump);
    } else if (line.length && !is_blank(*line.at) && take_count(&rest, &count)) {
        close_entry(dump, rest, count);
    } else if (text_starts(line, "]") || (text_starts(line, ",") && text_find(line, "]:"))) {
        drop_entry(dump);
    } else if (text_starts(line, ",")) {
        take_keys(dump, line);
    } else if (line.length) {
        add_frame(dump, line);
    }
}

static void add_stackless_entries(struct dump *dump)
{
    struct bpftrace *state = dump->state;
    struct text lines = buffer_text(&state->stackless), map;
    int64_t count;

    for (struct text line; text_take_line(&lines, &line);) {
        if (take_opening(&line, &map) && interner_find(&state->maps, map) != NO_ID &&
            take_count(&line, &count)) {
            dump->last_count = INT64_MIN;
            open_entry(dump, map);
            close_entry(dump, line, count);
        }
    }
}

/* Maps count different things, so where there are several, each is a metric of its own name. */
static void finish(struct dump *dump)
{
    struct bpftrace *state = dump->state;
    drop_entry(dump);
    add_stackless_entries(dump);

    struct metrics *metrics = builder_metrics(&dump->builder);
    for (metric_id metric = 0; metrics->count > 1 && metric < metrics->count; metric++) {
        const struct text name = state->maps.texts.at[metric];
        metrics->at[metric] = (struct metric){
            .name = functions_keep(dump->load->functions, name.length ? name : TEXT("@")),
            .unit = "count"};
    }

    interner_free(&state->maps);
    vec_free(&state->stackless);
    vec_free(&state->map);
}

static bool opens_stack(struct text line, struct text following)
{
    struct text map, next;
    if (!take_opening(&line, &map) || (line.length && !text_ends(line, ",")))
        return false;

    int64_t count;
    while (text_take_line(&following, &next) && !text_starts(next, "@")) {
        if (text_starts(next, "]:") || (text_starts(next, ",") && take_count(&next, &count)))
            return true;
    }
    return false;
}

static bool detect(struct text head)
{
    return dump_has_line(head, opens_stack);
}

const struct dialect bpftrace_dialect = {"bpftrace", sizeof(struct bpftrace), take_line, finish};
const struct format bpftrace_format = {
    .name = "bpftrace", .description = "bpftrace stacks", .detect = detect, .read = dump_read};
