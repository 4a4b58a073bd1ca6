#include "session/source_file.h"

#include "base/progress.h"
#include "formats/registry.h"
#include "session/source_fit.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 16 << 20 };

bool source_read(const char *path, struct buffer *contents, struct error *error)
{
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(error, "%s: %s", path, strerror(errno));

    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_SOURCE) {
        fail(error, "%s: not a regular file of at most 16 MB", path);
    } else {
        const size_t size = (size_t)status.st_size;
        const ssize_t count = size ? read(descriptor, buffer_room(contents, size), size) : 0;
        if (count < 0)
            fail(error, "%s: %s", path, strerror(errno));
        contents->count += (size_t)MAX(count, 0);
    }
    close(descriptor);
    return !error->message;
}

static struct text location_of(struct session *session, const struct function *function)
{
    const struct format *format = format_named(session->document.format);
    if (span_of(function->location).file.length || !format->locate)
        return function->location;
    struct buffer found = {0};
    format->locate(&found, &session->document, function);
    const char *kept = functions_keep(&session->functions, buffer_text(&found));
    vec_free(&found);
    return text_of(kept);
}

struct span source_span(struct session *session, function_id function)
{
    if (function == NO_ID)
        return span_of(TEXT(""));
    return span_of(location_of(session, function_at(&session->functions, function)));
}

uint32_t source_file_id(struct session *session, function_id function, struct text file)
{
    struct buffer key = {0};
    if (file.length) {
        buffer_add(&key, file);
        buffer_add_byte(&key, '\0');
        buffer_add(&key, function_at(&session->functions, function)->module);
    }

    const uint32_t id = interner_add(&session->source_files, buffer_text(&key));
    vec_free(&key);
    return id;
}

static const char **remembered_path(struct session *session, function_id function, struct text file)
{
    const uint32_t id = source_file_id(session, function, file);
    vec_extend(&session->source_paths, (size_t)id + 1);
    return &session->source_paths.at[id];
}

void source_choose(struct session *session, function_id function, struct text file,
                   const char *path)
{
    const char *kept = functions_keep(&session->functions, text_of(path));
    *remembered_path(session, function, file) = kept;
}

static unsigned fit_of(const struct source_candidate *candidate, const definition_vec *definitions)
{
    /* With no name to look for, the path is all the evidence there is. */
    if (definitions->count == 0)
        return candidate->match >= PATH_WHOLE ? 1 : 0;

    struct buffer contents = {0};
    struct error error = {0};
    unsigned fit = 0;
    if (source_read(candidate->path, &contents, &error))
        fit = source_fit(buffer_text(&contents), definitions);
    error_clear(&error);
    vec_free(&contents);
    return fit;
}

/* The one that fits best, and of those the one with the best path. NULL if there is no such one. */
static const struct source_candidate *
best_candidate(const candidate_vec *candidates, const definition_vec *definitions, bool *is_tied)
{
    const struct source_candidate *best = NULL;
    unsigned best_fit = 0;
    for (size_t i = 0; i < candidates->count && progress_poll(i, candidates->count); i++) {
        const struct source_candidate *candidate = &candidates->at[i];
        if (candidate->match == PATH_ABSOLUTE)
            return candidate;

        const unsigned fit = fit_of(candidate, definitions);
        if (fit > best_fit) {
            best = candidate;
            best_fit = fit;
            *is_tied = false;
        } else if (best && fit == best_fit && source_compare_paths(best, candidate) == 0) {
            *is_tied = true;
        }
    }
    return *is_tied ? NULL : best;
}

struct source_answer source_find(struct session *session, const char *source_folder,
                                 function_id function, struct text file)
{
    const char *remembered = *remembered_path(session, function, file);
    if (remembered && access(remembered, F_OK) == 0)
        return (struct source_answer){.path = remembered};

    struct source_answer answer = {
        .candidates = source_search(file, source_folder, session->inputs.paths.at[0])};
    if (answer.candidates.count == 0)
        return answer;

    definition_vec definitions =
        source_definitions(&session->functions, function, source_span(session, function), file);
    const struct source_candidate *best =
        best_candidate(&answer.candidates, &definitions, &answer.several_fit);
    vec_free(&definitions);

    /* Part of a search could settle on the wrong file. */
    if (progress_cancelled()) {
        source_candidates_free(&answer.candidates);
        return (struct source_answer){0};
    }
    if (!best)
        return answer;

    source_choose(session, function, file, best->path);
    source_candidates_free(&answer.candidates);
    return (struct source_answer){.path = *remembered_path(session, function, file)};
}
