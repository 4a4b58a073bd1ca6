#include "formats/perf/data/warnings.h"

#include "base/sort.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

/* Nearly every recording has a few samples in a stripped library, or a few odd stacks. A warning is
 * fatal under --strict, so those are passed over. */
enum { NOTABLE_PERCENT = 1, GUESSED_PERCENT = 10, FEWEST_SAMPLES = 10 };

static double percent(uint64_t part, uint64_t whole)
{
    return 100 * (double)part / (double)whole;
}

struct share {
    char text[sizeof "under 0.1%"];
};

static struct share share_in_words(uint64_t part, uint64_t whole)
{
    struct share share = {"under 0.1%"};
    if (percent(part, whole) >= 0.1)
        snprintf(share.text, sizeof share.text, "%.1f%%", MIN(percent(part, whole), 100));
    return share;
}

static bool is_notable(uint64_t part, uint64_t whole, unsigned least_percent)
{
    return part >= MIN(FEWEST_SAMPLES, whole) && percent(part, whole) >= least_percent;
}

void perf_warn_of_lost_samples(const struct survey *survey, uint64_t samples)
{
    /* Since Linux 6.0, perf adds a count for each event at the end, of the same losses. */
    const uint64_t lost = MAX(survey->lost_records, survey->lost_samples);
    if (lost == 0)
        return;

    load_warn_at(survey->load, WHOLE_FILE,
                 "perf lost %" PRIu64 " sample%s, %s of all; record with a larger buffer "
                 "(-m 16M) or at a lower rate (-F)",
                 lost, lost == 1 ? "" : "s", share_in_words(lost, MAX(lost + samples, lost)).text);
}

struct trouble {
    const char *cause; /* follows the path */
    const char *remedy;
};

static struct trouble trouble_with(const struct object *object, bool has_symfs)
{
    const enum binary_status status = binary_status(object->binary);
    if (object->kind == OBJECT_JIT)
        return (struct trouble){
            status == BINARY_FOUND ? "does not list their code" : "is missing",
            "have the JIT write it (node --perf-basic-prof, python -X perf, java "
            "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit)"};
    if (object->kind == OBJECT_KERNEL && status == BINARY_REBUILT)
        return (struct trouble){"is not the kernel that runs here",
                                "run 'perf archive' where it was recorded, and unpack that here"};
    if (object->kind == OBJECT_KERNEL)
        return (struct trouble){"hides its addresses",
                                "record and read as root, or set kernel.kptr_restrict to 0"};

    switch (status) {
    case BINARY_MISSING:
        if (has_symfs)
            return (struct trouble){"is not under the folder of --symfs",
                                    "copy it there, with its whole path"};
        return (struct trouble){"is missing", "put it back, or name a copy's root with --symfs"};
    case BINARY_REBUILT:
        return (struct trouble){"has been rebuilt since it was recorded",
                                "record again, or name the old build's root with --symfs"};
    case BINARY_NOT_ELF:
        return (struct trouble){"is no ELF file", "name the root of the right one with --symfs"};
    case BINARY_UNSUPPORTED:
        return (struct trouble){"cannot be read by a proftui built without libelf",
                                "use perf script -i FILE | proftui"};
    default:
        return (struct trouble){"has no symbols for their code",
                                "install its debugging symbols, or do not strip it"};
    }
}

/* The samples that are worth a warning, or 0. */
static uint64_t count_affected(const struct object *object, uint64_t samples)
{
    if (!object->binary)
        return 0;

    const enum binary_status status = binary_status(object->binary);
    if (status == BINARY_REBUILT && object->kind == OBJECT_FILE)
        return object->unnamed_samples;

    /* A stripped C library is under every stack, and does no harm there. */
    const bool is_there = objects_is_at_hand(object);
    const uint64_t count = is_there ? object->unnamed_leaves : object->unnamed_samples;
    return is_notable(count, samples, is_there ? GUESSED_PERCENT : NOTABLE_PERCENT) ? count : 0;
}

/* A recording has no build ids if it was piped or killed, and otherwise only for the files that
 * were sampled themselves. */
static bool may_be_another_build(const struct object *object, time_t recorded)
{
    struct stat facts;
    return object->kind == OBJECT_FILE && object->has_names && object->build_id.size == 0 &&
           recorded && stat(object->path.at, &facts) == 0 && facts.st_mtime > recorded;
}

void perf_warn_of_objects(struct survey *survey, uint64_t samples, time_t recorded)
{
    const struct objects *objects = &survey->objects;
    VEC(struct keyed) affected = {0};
    for (uint32_t id = 0; id < objects->all.count; id++) {
        const struct object *object = &objects->all.at[id];
        const uint64_t count = count_affected(object, samples);
        if (count)
            vec_push(&affected, (struct keyed){samples - count, id});

        if (!objects->symfs && may_be_another_build(object, recorded))
            load_note_at(survey->load, WHOLE_FILE,
                         "%s is newer than the recording, which has no build id for it; if it was "
                         "rebuilt, its names and lines are wrong: record again",
                         object->path.at);
    }
    sort_keyed(affected.at, affected.count);

    for (size_t i = 0; i < affected.count; i++) {
        const struct object *object = &objects->all.at[affected.at[i].id];
        const struct trouble trouble = trouble_with(object, objects->symfs != NULL);
        load_note_at(survey->load, WHOLE_FILE, "%s of the samples lack names, because %s %s; %s",
                     share_in_words(samples - affected.at[i].key, samples).text, object->path.at,
                     trouble.cause, trouble.remedy);
    }
    vec_free(&affected);
}

void perf_warn_of_stacks(struct load *load, const struct chain_faults *faults, uint64_t samples)
{
    const struct {
        uint64_t count;
        unsigned least_percent;
        const char *words;
    } kinds[] = {
        {faults->too_deep, NOTABLE_PERCENT,
         "are cut short at the kernel's limit, and lack their outer callers; raise the sysctl "
         "kernel.perf_event_max_stack"},
        {faults->no_frame_pointers, GUESSED_PERCENT,
         "seem broken for want of frame pointers; build with -fno-omit-frame-pointer, or record "
         "with --call-graph dwarf"},
        {faults->stack_ran_out, NOTABLE_PERCENT,
         "are cut short, and lack their outer callers; have perf copy more of each, with "
         "--call-graph dwarf,65528"},
        {faults->no_unwinding_rule, NOTABLE_PERCENT,
         "end early, in code that has no unwinding tables; build with "
         "-fasynchronous-unwind-tables, or record with -g"},
        {faults->no_binary, NOTABLE_PERCENT,
         "end early, in a program or library that is missing or rebuilt; they cannot be unwound "
         "without it"},
        {faults->lost_in_jit, NOTABLE_PERCENT,
         "end early, in a JIT's code; have it keep frame pointers (java "
         "-XX:+PreserveFramePointer)"},
        {faults->is_32_bit, NOTABLE_PERCENT,
         "are of 32-bit programs, which proftui does not unwind; use perf script -i FILE | "
         "proftui"},
    };

    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (is_notable(kinds[i].count, samples, kinds[i].least_percent))
            load_note_at(load, WHOLE_FILE, "%s of the stacks %s",
                         share_in_words(kinds[i].count, samples).text, kinds[i].words);
}
