#include "session/sum.h"

#include "formats/registry.h"
#include "query/compare/combine.h"

static const char *kind_of(const struct document *document)
{
    const struct format *format = format_named(document->format);
    return format->kind ? format->kind : format->name;
}

bool documents_cover_the_same(const struct document *a, const struct document *b)
{
    return !a->covers || !b->covers || strcmp(a->covers, b->covers) == 0;
}

static void forget_heap(struct document *document)
{
    heap_free(&document->heap);
    document->heap.breakdown = NULL;
}

bool document_reduce_to_peak(struct document *document, struct functions *functions,
                             struct error *error)
{
    const struct heap *heap = &document->heap;
    if (document->profile || !heap->breakdown)
        return true;

    const size_t peak = heap_detailed_census(heap, heap->peak, -1);
    document->profile = heap_profile(heap, peak, functions, error);
    document->title = "peak of each heap";
    document->covers = "is the heap at its peak";
    forget_heap(document);
    return document->profile != NULL;
}

static bool check_addable(const struct document *sum, const struct document *more,
                          struct error *error)
{
    if (strcmp(kind_of(sum), kind_of(more)) != 0)
        return fail(error, "it is a %s, and the first file is a %s",
                    format_named(more->format)->description,
                    format_named(sum->format)->description);
    if (!sum->profile || !more->profile)
        return fail(error, "heap censuses, lifetimes and runtime events describe one run; to "
                           "compare runs, start with: proftui OLD... --vs NEW...");
    if (!sum->baseline != !more->baseline)
        return fail(error, "only one of them is a comparison");
    return profiles_check_shapes(sum->profile, more->profile, error);
}

static bool keep_common_metrics(struct metrics *common, const struct profile *more,
                                struct error *error)
{
    struct metric_pairing pairing;
    if (!metrics_pair_for_sum(&pairing, common, &more->metrics, error))
        return false;
    *common = pairing.metrics;
    return true;
}

/* The metrics that the files so far have in common. */
struct common {
    struct metrics metrics, base_metrics;
};

/* Everything but the profiles, which are added once their common metrics are known. */
static bool add_document(struct document *sum, struct common *common, const struct document *more,
                         struct error *error)
{
    metrics_warn_of_sum(&common->metrics, &more->profile->metrics, &sum->warnings);
    if (!keep_common_metrics(&common->metrics, more->profile, error))
        return false;
    if (sum->baseline && !keep_common_metrics(&common->base_metrics, more->baseline, error))
        return false;
    if (sum->records && !records_append(sum->records, more->records, error))
        return false;

    for (size_t i = 0; i < more->binaries.texts.count; i++)
        interner_add(&sum->binaries, more->binaries.texts.at[i]);

    warnings_append(&sum->warnings, &more->warnings);
    if (!documents_cover_the_same(sum, more))
        warnings_add(&sum->warnings, "the files differ in what they cover: one %s, another %s",
                     sum->covers, more->covers);
    return true;
}

static bool add_all_but_profiles(struct document *documents, const char *const *paths, size_t count,
                                 struct common *common, struct error *error)
{
    struct document *sum = &documents[0];
    if (sum->profile)
        common->metrics = sum->profile->metrics;
    if (sum->baseline)
        common->base_metrics = sum->baseline->metrics;

    struct error cause = {0};
    for (size_t i = 1; i < count && !cause.message; i++)
        if (!check_addable(sum, &documents[i], &cause) ||
            !add_document(sum, common, &documents[i], &cause))
            fail(error, "%s: cannot be added to %s: %s", paths[i], paths[0], cause.message);

    error_clear(&cause);
    return !error->message;
}

static bool add_profiles(struct document *documents, size_t count, const struct common *common,
                         struct error *error)
{
    struct document *sum = &documents[0];
    sum->runs = run_set_create(count);
    sum->base_runs = sum->baseline ? run_set_create(count) : NULL;
    for (size_t i = 0; i < count; i++) {
        sum->runs->at[i] = documents[i].profile;
        if (sum->base_runs)
            sum->base_runs->at[i] = documents[i].baseline;
        documents[i].profile = documents[i].baseline = NULL;
    }

    sum->profile = profiles_add(sum->runs, &common->metrics, error);
    if (sum->profile && sum->base_runs)
        sum->baseline = profiles_add(sum->base_runs, &common->base_metrics, error);
    return !error->message && (!sum->records || records_settle(sum->records, error));
}

/* The first file's header does not describe the sum, and runs share no clock. */
static void forget_first_run(struct document *documents, size_t count)
{
    struct document *sum = &documents[0];
    bool has_heap = false;
    for (size_t i = 0; i < count; i++)
        has_heap |= documents[i].heap.breakdown != NULL;
    if (has_heap)
        warnings_add(&sum->warnings, "heap censuses cannot be added up, so they are left out");

    forget_heap(sum);
    runtime_free(sum->runtime);
    sum->runtime = NULL;

    sum->run_tracks = memory_alloc(count, sizeof *sum->run_tracks);
    for (size_t i = 0; i < count; i++) {
        sum->run_tracks[i] = documents[i].tracks;
        documents[i].tracks = (struct tracks){0};
    }

    document_forget_facts(sum);
    document_state_number(sum, "files", (int64_t)count);
}

bool documents_add_up(struct document *documents, const char *const *paths, size_t count,
                      struct error *error)
{
    if (count == 1)
        return true;

    struct common common = {0};
    if (!add_all_but_profiles(documents, paths, count, &common, error))
        return false;

    struct error cause = {0};
    if (add_profiles(documents, count, &common, &cause))
        forget_first_run(documents, count);
    else
        fail(error, "%s: cannot be added to %s: %s", paths[count - 1], paths[0], cause.message);
    error_clear(&cause);
    return !error->message;
}
