#include "formats/perf/data/sample.h"

#include "formats/perf/recorder.h"

enum { WORD = sizeof(uint64_t) };

static void skip_words(struct bytes *body, uint64_t present)
{
    for (; present; present &= present - 1)
        take_u64(body);
}

/*     one event    total [enabled] [running] [id] [lost]
 *     a group      count [enabled] [running] { total [id] [lost] }... */
static uint64_t times_in(uint64_t format)
{
    return format & (FORMAT_TOTAL_TIME_ENABLED | FORMAT_TOTAL_TIME_RUNNING);
}

static struct bytes take_counters(struct bytes *body, uint64_t format)
{
    uint64_t count = 1;
    uint64_t fields = format & (FORMAT_ID | FORMAT_LOST);
    if (format & FORMAT_GROUP) {
        count = take_u64(body);
        skip_words(body, times_in(format));
    } else {
        fields |= times_in(format);
    }
    return take_array(body, count, (1 + (uint64_t)__builtin_popcountll(fields)) * WORD);
}

bool sample_take_counter(struct perf_sample *sample, struct running_total *counter)
{
    struct bytes *counters = &sample->counters;
    const uint64_t format = sample->event->read_format;
    if (bytes_left(counters) == 0)
        return false;

    counter->total = take_u64(counters);
    if (!(format & FORMAT_GROUP))
        skip_words(counters, times_in(format));
    counter->id = take_u64(counters);
    skip_words(counters, format & FORMAT_LOST);
    return true;
}

static void take_branches(struct perf_sample *sample, struct bytes *body)
{
    const uint64_t type = sample->event->branch_type;
    const uint64_t count = take_u64(body);
    skip_words(body, type & BRANCH_HW_INDEX);

    const struct bytes branches = take_array(body, count, 3 * (uint64_t)WORD);
    if (type & BRANCH_CALL_STACK)
        sample->calls = branches;
    if (type & BRANCH_COUNTERS)
        take_array(body, count, WORD);
}

static void take_registers(struct perf_sample *sample, struct bytes *body)
{
    const uint64_t count = (uint64_t)__builtin_popcountll(sample->event->register_mask);
    sample->register_abi = take_u64(body);
    if (sample->register_abi != REGS_ABI_NONE)
        sample->registers = bytes_take(body, count * WORD);
}

/* The room is the same in every sample. How much of it was filled comes after it. */
static void take_stack(struct perf_sample *sample, struct bytes *body)
{
    sample->stack = bytes_take(body, take_u64(body));
    if (sample->stack.length == 0)
        return;

    const uint64_t filled = take_u64(body);
    sample->stack.length = MIN(sample->stack.length, filled);
}

/* Since perf 6.16, the BPF program of --off-cpu writes its samples inside the raw data. */
static bool take_time_off_cpu(struct perf_sample *sample, struct bytes raw)
{
    sample->pid = take_u32(&raw);
    sample->tid = take_u32(&raw);
    sample->period = take_u64(&raw);
    sample->chain = take_array(&raw, take_u64(&raw), WORD);
    sample->mode = MODE_UNKNOWN;
    sample->address = 0;
    return !raw.failed;
}

static void take_fixed_fields(struct perf_sample *sample, struct bytes *body)
{
    const uint64_t type = sample->event->sample_type;
    skip_words(body, type & SAMPLE_IDENTIFIER);
    if (type & SAMPLE_IP)
        sample->address = take_u64(body);
    if (type & SAMPLE_TID) {
        sample->pid = take_u32(body);
        sample->tid = take_u32(body);
    }
    if (type & SAMPLE_TIME)
        sample->time = take_u64(body);
    skip_words(body, type & (SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU));
    if (type & SAMPLE_PERIOD)
        sample->period = take_u64(body);
}

bool sample_parse(struct perf_sample *sample, const struct attribute *event,
                  const struct perf_record *record)
{
    *sample = (struct perf_sample){.event = event,
                                   .mode = record->misc & MISC_MODE_MASK,
                                   .pid = NO_TASK,
                                   .tid = NO_TASK,
                                   .time = PERF_NO_TIME,
                                   .registers = TEXT(""),
                                   .stack = TEXT(""),
                                   .period = attribute_has(event, FLAG_FREQ) ? 1 : event->period};
    struct bytes body = record->body;
    take_fixed_fields(sample, &body);

    const uint64_t type = event->sample_type;
    if (type & SAMPLE_READ) {
        const struct bytes counters = take_counters(&body, event->read_format);
        if (event->read_format & FORMAT_ID)
            sample->counters = counters;
    }
    if (type & SAMPLE_CALLCHAIN)
        sample->chain = take_array(&body, take_u64(&body), WORD);
    if (type & SAMPLE_RAW) {
        const struct bytes raw = take_array(&body, take_u32(&body), 1);
        if (strcmp(event->name, "offcpu-time") == 0)
            return take_time_off_cpu(sample, raw);
    }
    if (type & SAMPLE_BRANCH_STACK)
        take_branches(sample, &body);
    if (type & SAMPLE_REGS_USER)
        take_registers(sample, &body);
    if (type & SAMPLE_STACK_USER)
        take_stack(sample, &body);
    return !body.failed;
}
