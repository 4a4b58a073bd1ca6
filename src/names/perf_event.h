/* The name of a perf event, taken apart. perf spells one event in many ways, depending on its
 * version, on the machine and on what the kernel allowed:
 *
 *     cycles    cycles:ppp    cpu/cycles/Pu    cycles/freq=999/u    cpu_atom/cycles:Pu/ */
#ifndef NAMES_PERF_EVENT_H
#define NAMES_PERF_EVENT_H

#include "base/text.h"

/* Where an event is counted. */
enum event_scope {
    SCOPE_USER = 1,
    SCOPE_KERNEL = 2,
    SCOPE_EVERYWHERE = SCOPE_USER | SCOPE_KERNEL,
};

struct perf_event_name {
    struct text pmu;       /* the counting hardware; empty for the usual one */
    struct text event;     /* without the settings that only say how it was sampled */
    struct text modifiers; /* such as "Pu" */
    enum event_scope scope;
};

/* Any other name comes back whole, as the event. */
struct perf_event_name perf_event_name_parse(struct text name);

/* Whether the event was counted on one kind of core of a hybrid CPU. */
bool perf_event_is_hybrid(const struct perf_event_name *name);

/* Whether the event's periods are nanoseconds. */
bool perf_event_is_time(const struct perf_event_name *name);

#endif
