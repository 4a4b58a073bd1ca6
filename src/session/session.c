#include "session/session.h"

#include "formats/registry.h"
#include "query/compare/combine.h"
#include "query/compare/metric_pairing.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *kind_of(const struct document *document)
{
    const struct format *format = format_named(document->format);
    return format->kind ? format->kind : format->name;
}

static bool cover_the_same(const struct document *a, const struct document *b)
{
    return !a->covers || !b->covers || strcmp(a->covers, b->covers) == 0;
}

static bool add_profile(struct profile **sum, const struct profile *more, struct error *error)
{
    struct profile *added = profiles_add(*sum, more, error);
    if (!added)
        return false;
    profile_release(*sum);
    *sum = added;
    return true;
}

static bool check_addable(const struct document *sum, const struct document *more,
                          struct error *error)
{
    if (strcmp(kind_of(sum), kind_of(more)) != 0)
        return fail(error, "it is a %s, and the first file is a %s",
                    format_named(more->format)->description,
                    format_named(sum->format)->description);
    if (!sum->profile || !more->profile)
        return fail(error, "heap censuses, lifetimes and runtime events describe one run; use "
                           "--diff to compare two");
    return !sum->baseline == !more->baseline || fail(error, "only one of them is a comparison");
}

static bool add_document(struct document *sum, const struct document *more, struct error *error)
{
    if (!check_addable(sum, more, error))
        return false;

    metrics_warn_of_sum(&sum->profile->metrics, &more->profile->metrics, &sum->warnings);
    if (!add_profile(&sum->profile, more->profile, error) ||
        (sum->baseline && !add_profile(&sum->baseline, more->baseline, error)) ||
        (sum->records && !records_add(sum->records, more->records, error)))
        return false;
    for (size_t i = 0; i < more->binaries.texts.count; i++)
        interner_add(&sum->binaries, more->binaries.texts.at[i]);
    warnings_append(&sum->warnings, &more->warnings);
    if (!cover_the_same(sum, more))
        warnings_add(&sum->warnings, "the files differ in what they cover: one %s, another %s",
                     sum->covers, more->covers);
    if (sum->heap.breakdown || more->heap.breakdown)
        warnings_add(&sum->warnings, "heap censuses cannot be added up, so only the time is shown");
    heap_free(&sum->heap);
    sum->heap.breakdown = NULL;

    /* Runs share no clock. */
    runtime_free(sum->runtime);
    sum->runtime = NULL;
    tracks_free(&sum->tracks);
    return true;
}

static bool load_inputs(const struct inputs *inputs, struct functions *functions,
                        struct document *sum, struct error *error)
{
    if (!load_file(inputs->paths.at[0], &inputs->options, functions, sum, error))
        return false;
    for (size_t i = 1; i < inputs->paths.count && !error->message; i++) {
        struct document more = {0};
        struct error cause = {0};
        if (load_file(inputs->paths.at[i], &inputs->options, functions, &more, error) &&
            !add_document(sum, &more, &cause))
            fail(error, "%s: cannot be added to %s: %s", inputs->paths.at[i], inputs->paths.at[0],
                 cause.message);
        error_clear(&cause);
        document_free(&more);
    }
    if (error->message) {
        document_free(sum);
    } else if (inputs->paths.count > 1) {
        /* The first file's header does not describe the sum. */
        document_forget_facts(sum);
        document_state_number(sum, "files", (int64_t)inputs->paths.count);
    }
    return !error->message;
}

static bool status_of(const char *path, struct stat *status)
{
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

uint64_t session_fingerprint(const struct session *session)
{
    uint64_t sum = 0;
    struct stat file;
    for (size_t i = 0; i < session->inputs.paths.count; i++)
        if (status_of(session->inputs.paths.at[i], &file))
            sum = sum * 31 + file.st_ino + (uint64_t)file.st_size +
                  (uint64_t)file.st_ctim.tv_sec * 1000000000 + (uint64_t)file.st_ctim.tv_nsec;
    return sum;
}

static bool load_baseline(struct session *session, struct error *error)
{
    const struct inputs *inputs = &session->baseline_inputs;
    struct error cause = {0};
    if (!inputs->paths.count ||
        load_inputs(inputs, &session->functions, &session->baseline, &cause))
        return true;
    const bool shares_executable = inputs->options.executable &&
                                   inputs->options.executable == session->inputs.options.executable;
    fail(error, "%s%s", cause.message,
         shares_executable ? " (--base-exe names the baseline's own executable)" : "");
    error_clear(&cause);
    return false;
}

bool session_load(struct session *session, struct error *error)
{
    session->fingerprint = session_fingerprint(session);
    return load_baseline(session, error) &&
           load_inputs(&session->inputs, &session->functions, &session->document, error);
}

bool session_load_again(struct session *session, struct document *document, struct error *error)
{
    for (size_t i = 0; i < session->inputs.paths.count; i++) {
        const char *path = session->inputs.paths.at[i];
        struct stat status;
        if (strcmp(path, "-") == 0 || (status_of(path, &status) && S_ISFIFO(status.st_mode)))
            return fail(error, "a pipe cannot be read again");
    }
    return load_inputs(&session->inputs, &session->functions, document, error);
}

void session_free(struct session *session)
{
    document_free(&session->document);
    document_free(&session->baseline);
    interner_free(&session->source_files);
    vec_free(&session->source_paths);
    functions_free(&session->functions);
}

void session_warnings(const struct session *session, bool comparing, struct warnings *warnings)
{
    warnings_append(warnings, &session->document.warnings);
    if (!comparing)
        return;
    warnings_append(warnings, &session->baseline.warnings);
    if (session->document.profile && session->baseline.profile)
        metrics_warn_of_comparison(&session->document.profile->metrics,
                                   &session->baseline.profile->metrics, warnings);
    if (session->document.records && session->baseline.records &&
        session->document.records->has_hashed_names != session->baseline.records->has_hashed_names)
        warnings_add(warnings,
                     "only one side names its functions by their MD5 hashes, so none pair; "
                     "llvm-profdata merge --sample --extbinary --use-md5 converts the other");
    if (!cover_the_same(&session->baseline, &session->document))
        warnings_add(warnings,
                     "the two totals cover different things: the baseline %s, the new profile %s",
                     session->baseline.covers, session->document.covers);
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat status;
    return path && status_of(path, &status) && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

static bool is_among(const struct inputs *inputs, const struct stat *file)
{
    for (size_t i = 0; i < inputs->paths.count; i++)
        if (is_same_file(inputs->paths.at[i], file))
            return true;
    return is_same_file(inputs->options.executable, file);
}

bool session_reads(const struct session *session, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (is_among(&session->inputs, &file) || is_among(&session->baseline_inputs, &file));
}

const char *session_title(const struct session *session)
{
    const char *path = session->inputs.paths.at[0];
    const char *slash = strrchr(path, '/');
    return strcmp(path, "-") == 0 ? "stdin" : slash ? slash + 1 : path;
}
