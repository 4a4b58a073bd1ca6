#include "session/session.h"

#include "query/compare/metric_pairing.h"
#include "session/loading.h"
#include "session/sum.h"

#include <sys/stat.h>
#include <unistd.h>

/* Where the files of one side go, once they are added up. */
struct side {
    const struct inputs *inputs;
    struct document *sum;
};

static void free_documents(struct document *documents, size_t count)
{
    for (size_t i = 0; i < count; i++)
        document_free(&documents[i]);
    free(documents);
}

/* All the files are read together. `*files_read` is short of them all if one could not be. */
static bool load_sides(struct session *session, const struct side *sides, size_t count,
                       size_t *files_read, struct error *error)
{
    VEC(struct wanted_file) files = {0};
    for (const struct side *side = sides; side < sides + count; side++) {
        for (size_t i = 0; i < side->inputs->paths.count; i++) {
            struct wanted_file file = {side->inputs->paths.at[i], side->inputs->options};
            file.options.joins_a_sum = i > 0;
            vec_push(&files, file);
        }
    }

    struct document *documents = memory_zeroed(files.count, sizeof *documents);
    *files_read = load_files(files.at, files.count, &session->functions, documents, error);
    if (session->counts_peaks)
        for (size_t i = 0; i < files.count && !error->message; i++)
            document_reduce_to_peak(&documents[i], &session->functions, error);

    struct document *first = documents;
    for (const struct side *side = sides; side < sides + count && !error->message; side++) {
        const size_t file_count = side->inputs->paths.count;
        if (file_count && documents_add_up(first, side->inputs->paths.at, file_count, error)) {
            *side->sum = *first;
            *first = (struct document){0};
        }
        first += file_count;
    }

    free_documents(documents, files.count);
    vec_free(&files);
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

bool session_follow(struct session *session, struct error *error)
{
    const struct inputs *inputs = &session->inputs;
    if (inputs->paths.count != 1)
        return fail(error, "only one file can be followed, and not a sum of several");

    session->follower = follower_start(inputs->paths.at[0], &inputs->options, error);
    return session->follower != NULL;
}

bool session_load(struct session *session, struct error *error)
{
    const struct inputs *base = &session->baseline_inputs;
    const struct side sides[] = {{base, &session->baseline},
                                 {&session->inputs, &session->document}};
    session->fingerprint = session_fingerprint(session);
    session->counts_peaks =
        base->paths.count && base->paths.count + session->inputs.paths.count > 2;

    const size_t side_count = session->follower ? 1 : LENGTH(sides);
    size_t files_read;
    struct error cause = {0};
    if (load_sides(session, sides, side_count, &files_read, &cause))
        return true;

    const bool shares_executable =
        base->options.executable && base->options.executable == session->inputs.options.executable;
    const bool may_be_why = shares_executable && files_read < base->paths.count;
    fail(error, "%s%s", cause.message,
         may_be_why ? " (--base-exe names the baseline's own executable)" : "");
    error_clear(&cause);
    return false;
}

bool session_check_rereadable(const struct session *session, struct error *error)
{
    for (size_t i = 0; i < session->inputs.paths.count; i++) {
        const char *path = session->inputs.paths.at[i];
        struct stat status;
        if (strcmp(path, "-") == 0 || (status_of(path, &status) && S_ISFIFO(status.st_mode)))
            return fail(error, "a pipe cannot be read again");
    }
    return true;
}

bool session_load_again(struct session *session, struct document *document, struct error *error)
{
    if (!session_check_rereadable(session, error))
        return false;

    size_t files_read;
    const struct side side = {&session->inputs, document};
    return load_sides(session, &side, 1, &files_read, error);
}

bool session_load_baseline(struct session *session, struct document *document, struct error *error)
{
    size_t files_read;
    const struct side side = {&session->baseline_inputs, document};
    return load_sides(session, &side, 1, &files_read, error);
}

void session_free(struct session *session)
{
    follower_stop(session->follower);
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
    if (!documents_cover_the_same(&session->baseline, &session->document))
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
