#include "document/document.h"

#include "base/arithmetic.h"

bool document_has_timed_samples(const struct document *document)
{
    const struct recorded *recorded = document->profile ? document->profile->recorded : NULL;
    return recorded && samples_have_times(&recorded->samples);
}

bool document_has_timeline(const struct document *document)
{
    const struct tracks *tracks = &document->tracks;
    const bool has_tracks =
        tracks->spans.count || tracks->activities.count || tracks->counters.count;
    return (has_tracks || document_has_timed_samples(document)) &&
           !time_range_is_empty(document_extent(document));
}

static struct time_range reaching(struct time_range extent, int64_t first, int64_t last)
{
    const int64_t end = saturating_add(last, 1);
    if (time_range_is_empty(extent))
        return (struct time_range){first, end};
    return (struct time_range){MIN(extent.start, first), MAX(extent.end, end)};
}

struct time_range document_extent(const struct document *document)
{
    struct time_range extent = document->tracks.extent;
    if (document_has_timed_samples(document)) {
        const struct samples *samples = &document->profile->recorded->samples;
        extent = reaching(extent, samples->earliest, samples->latest);
    }

    /* A heap profile may have only its censuses to tell. */
    const struct heap *heap = &document->heap;
    if (heap->censuses.count && !heap->clock && time_range_is_empty(extent))
        extent = reaching(extent, 0, vec_last(&heap->censuses)->nanoseconds);
    return extent;
}

static struct fact *find_fact(const struct document *document, const char *key)
{
    for (size_t i = 0; i < document->facts.count; i++)
        if (strcmp(document->facts.at[i].key, key) == 0)
            return &document->facts.at[i];
    return NULL;
}

const struct fact *document_fact(const struct document *document, const char *key)
{
    return find_fact(document, key);
}

static void state(struct document *document, struct fact fact)
{
    struct fact *earlier = find_fact(document, fact.key);
    if (earlier) {
        free(earlier->text);
        *earlier = fact;
    } else {
        vec_push(&document->facts, fact);
    }
}

void document_state(struct document *document, const char *key, struct text text)
{
    state(document, (struct fact){.key = key, .text = text_copy(text)});
}

void document_state_number(struct document *document, const char *key, int64_t number)
{
    state(document, (struct fact){.key = key, .number = number});
}

void document_forget_facts(struct document *document)
{
    for (size_t i = 0; i < document->facts.count; i++)
        free(document->facts.at[i].text);
    vec_free(&document->facts);
}

void document_free(struct document *document)
{
    document_forget_facts(document);
    warnings_free(&document->warnings);
    profile_release(document->profile);
    profile_release(document->baseline);
    for (size_t i = 0; document->run_tracks && i < document->runs->count; i++)
        tracks_free(&document->run_tracks[i]);
    free(document->run_tracks);
    run_set_release(document->runs);
    run_set_release(document->base_runs);
    records_free(document->records);
    runtime_free(document->runtime);
    tracks_free(&document->tracks);
    interner_free(&document->binaries);
    heap_free(&document->heap);
    vec_free(&document->lifetimes.groups);
    *document = (struct document){0};
}

void warnings_add(struct warnings *warnings, const char *format, ...)
{
    warnings->count++;
    if (warnings->listed.count >= WARNING_LIMIT)
        return;
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    vec_push(&warnings->listed, buffer_string(&message));
}

void warnings_append(struct warnings *warnings, const struct warnings *more)
{
    for (size_t i = 0; i < more->listed.count; i++)
        warnings_add(warnings, "%s", more->listed.at[i]);
    warnings->count += more->count - more->listed.count;
    warnings->tell_of_loss |= more->tell_of_loss;
}

void warnings_free(struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->listed.count; i++)
        free(warnings->listed.at[i]);
    vec_free(&warnings->listed);
    *warnings = (struct warnings){0};
}
