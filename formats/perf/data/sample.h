/* A RECORD_SAMPLE, taken apart. */
#ifndef FORMATS_PERF_DATA_SAMPLE_H
#define FORMATS_PERF_DATA_SAMPLE_H

#include "formats/perf/data/attributes.h"

#define NO_TASK UINT32_MAX

/* What the event does not record is empty. The cursors and texts point into the record. */
struct perf_sample {
    const struct attribute *event;
    enum cpu_mode mode;
    uint64_t address;
    uint32_t pid, tid; /* or NO_TASK */
    uint64_t time;     /* or PERF_NO_TIME */
    uint64_t period;
    struct bytes counters; /* see sample_take_counter() */
    struct bytes chain;    /* addresses and contexts, leaf first */
    struct bytes calls;    /* of --call-graph lbr, the latest first: from, to and flags */
    uint64_t register_abi;
    struct text registers, stack; /* of --call-graph dwarf */
};

/* False if the record is too short for what its event promises. */
bool sample_parse(struct perf_sample *sample, const struct attribute *event,
                  const struct perf_record *record);

/* With the modifier :S, a sample holds the running total of each event in its group. */
struct running_total {
    uint64_t id, total;
};

bool sample_take_counter(struct perf_sample *sample, struct running_total *counter);

#endif
