/* perf.data, in three steps. survey.h gathers what was mapped where and when. chain.h and
 * path_finder.h then find each sample's path of sites, and paths.h turns those into stacks of
 * functions and lines. */
#include "base/progress.h"
#include "formats/perf/data/chain.h"
#include "formats/perf/data/path_finder.h"
#include "formats/perf/data/warnings.h"
#include "formats/perf/namesakes.h"
#include "formats/scan/tally.h"

struct reader {
    struct load *load;
    struct perf_file file;
    struct survey survey;
    struct chain_maker chains;
    struct path_finder finder;
    struct paths paths;
    struct perf_recorder recorder;

    id_vec metrics;           /* by event: its metric plus one, or 0 before its first sample */
    struct interner counters; /* of groups: an event's id, and perhaps a thread */
    VEC(uint64_t) totals;     /* the latest of each counter */
    struct tally unreadable, unlisted;
};

/* False if there is no room for the event's metric. */
static bool charge(struct reader *reader, const struct attribute *event, uint64_t period,
                   const struct perf_record *record)
{
    uint32_t *known = &reader->metrics.at[event - reader->survey.attributes.all.at];
    if (*known == 0)
        *known = perf_events_metric(&reader->recorder.events, reader->load->functions,
                                    text_of(event->name), true) +
                 1;
    if (*known == 0) {
        tally_add(&reader->unlisted, AT_BYTE(record->offset));
        return false;
    }

    perf_recorder_charge(&reader->recorder, *known - 1, (int64_t)MIN(period, INT64_MAX));
    return true;
}

/* The counts that a thread inherits start again from 0. A counter's samples all go through one
 * buffer, so they are in order. */
static uint64_t counted_since_last(struct reader *reader, const struct perf_sample *sample,
                                   struct running_total counter)
{
    const bool is_per_thread = attribute_has(sample->event, FLAG_INHERIT);
    const uint64_t key[] = {counter.id, is_per_thread ? sample->tid : 0};
    const uint32_t id =
        interner_add(&reader->counters, (struct text){(const char *)key, sizeof key});
    vec_extend(&reader->totals, (size_t)id + 1);

    const uint64_t last = reader->totals.at[id];
    reader->totals.at[id] = counter.total;
    return counter.total >= last ? counter.total - last : counter.total;
}

/* False if the sample stands for nothing. */
static bool charge_events(struct reader *reader, struct perf_sample *sample,
                          const struct perf_record *record)
{
    if (bytes_left(&sample->counters) == 0)
        return charge(reader, sample->event, sample->period, record);

    bool has_cost = false;
    for (struct running_total counter; sample_take_counter(sample, &counter);) {
        const struct attribute *event = attributes_find(&reader->survey.attributes, counter.id);
        const uint64_t period = counted_since_last(reader, sample, counter);
        if (!event)
            tally_add(&reader->unreadable, AT_BYTE(record->offset));
        else if (period > 0)
            has_cost |= charge(reader, event, period, record);
    }
    return has_cost;
}

static void read_sample(struct reader *reader, const struct perf_record *record)
{
    struct survey *survey = &reader->survey;
    const struct attribute *event = attributes_of_record(&survey->attributes, record);
    struct perf_sample sample;
    if (!event || !sample_parse(&sample, event, record)) {
        tally_add(&reader->unreadable, AT_BYTE(record->offset));
        return;
    }
    if (!charge_events(reader, &sample, record))
        return;

    const uint64_t time = survey->has_times ? sample.time : record->number;
    const task_id task = tasks_find(&survey->tasks, sample.pid, sample.tid, time);
    const task_id process = survey->tasks.all.at[task].process;
    const label_set labels =
        tasks_labels(&survey->tasks, task, builder_labels(&reader->recorder.builder));

    const unsigned traits = chain_make(&reader->chains, &sample, process, time);
    path_finder_add(&reader->finder, &reader->chains.places, traits);
    perf_recorder_add(&reader->recorder, sample.time, labels, stack_of_node(TREE_ROOT));
}

static void warn_of_damage(struct reader *reader, const struct perf_records *records)
{
    struct load *load = reader->load;
    const struct place place = AT_BYTE(records->fault_offset);
    if (records->fault == RECORDS_DAMAGED)
        load_warn_at(load, place, "the recording is damaged here, and the rest is left out");
    else if (reader->file.is_unfinished)
        load_warn_at(load, WHOLE_FILE,
                     "perf record was killed or is still running, so the last samples are missing");
    else if (records->fault == RECORDS_CUT_OFF)
        load_warn_at(load, place, "the recording is cut off here");
    else if (reader->file.is_cut_off)
        load_warn_at(load, AT_BYTE(reader->file.size), "the recording is cut off here");

    tally_warn(&reader->unreadable, load, "skipped", "damaged sample", "");
    tally_warn(&reader->unlisted, load, "left out", "sample", "of events beyond the first 32");
}

static bool refuse_empty(const struct reader *reader, const struct perf_records *records)
{
    const char *reason = "it has no samples; the program may have ended too soon for the rate (-F)";
    if (reader->survey.has_counts)
        reason = "it has the counts of perf stat and no samples; use perf record";
    else if (reader->file.is_unfinished)
        reason = "perf record was killed before it wrote a sample, or is still running";
    else if (records->fault || reader->file.is_cut_off || reader->unreadable.count)
        reason = "the recording is damaged or cut off, and has no whole sample";
    return load_fail_at(reader->load, WHOLE_FILE, "%s", reason);
}

static bool read_samples(struct reader *reader)
{
    vec_extend(&reader->metrics, reader->survey.attributes.all.count);

    path_finder_start(&reader->finder, &reader->paths);
    struct perf_records records;
    perf_records_start(&records, &reader->file, false);
    for (struct perf_record record; perf_records_next(&records, &record);)
        if (record.type == RECORD_SAMPLE)
            read_sample(reader, &record);
    perf_records_free(&records);
    path_finder_end(&reader->finder);

    const uint64_t samples = builder_samples(&reader->recorder.builder)->count;
    if (progress_cancelled() || !paths_make_stacks(&reader->paths))
        return fail(reader->load->error, "cancelled");
    if (samples == 0)
        return refuse_empty(reader, &records);

    warn_of_damage(reader, &records);
    perf_warn_of_lost_samples(&reader->survey, samples);
    perf_warn_of_objects(&reader->survey, samples, reader->file.written);
    perf_warn_of_stacks(reader->load, &reader->paths.faults, samples);
    return true;
}

static bool read_recording(struct load *load)
{
    struct reader reader = {.load = load};
    perf_recorder_start(&reader.recorder, load);
    reader.paths.sites = (struct sites){&reader.survey.objects, .recorder = &reader.recorder};

    const bool has_samples =
        perf_file_open(&reader.file, load) && survey_take(&reader.survey, &reader.file, load) &&
        chain_maker_start(&reader.chains, &reader.survey, &reader.paths.faults) &&
        read_samples(&reader);

    /* The symbols go first, to make room for the tree. */
    chain_maker_free(&reader.chains);
    paths_free(&reader.paths);
    survey_free(&reader.survey);
    perf_file_close(&reader.file);
    vec_free(&reader.metrics);
    interner_free(&reader.counters);
    vec_free(&reader.totals);

    const bool loaded = has_samples && perf_recorder_finish(&reader.recorder);
    perf_recorder_free(&reader.recorder);
    return loaded;
}

const struct format perf_data_format = {.name = "perf-data",
                                        .description = "perf recording",
                                        .kind = "perf",
                                        .detect = perf_file_detect,
                                        .join = namesakes_join,
                                        .read = read_recording};
