#include "session/source_file.h"

#include "formats/registry.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The working directory may be a home folder, or the root. */
enum { MOST_ENTRIES_SEARCHED = 20000, LARGEST_SOURCE = 16 << 20 };

typedef VEC(char *) path_vec;

struct finder {
    struct text wanted; /* with forward slashes */
    char *best;
    size_t best_length; /* of the ending that it shares */
};

/* How many bytes of whole components end both paths. */
static size_t shared_ending(struct text a, struct text b)
{
    size_t shared = 0;
    for (size_t length = 1; length <= MIN(a.length, b.length); length++) {
        if (a.at[a.length - length] != b.at[b.length - length])
            break;
        if ((length == a.length || a.at[a.length - length - 1] == '/') &&
            (length == b.length || b.at[b.length - length - 1] == '/'))
            shared = length;
    }
    return shared;
}

static void consider(struct finder *finder, const char *folder, struct text name)
{
    char *path = string_printf("%s/%.*s", folder, (int)name.length, name.at);
    const size_t shared = shared_ending(text_of(path), finder->wanted);
    struct stat status;
    if (shared <= finder->best_length || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        free(path);
        return;
    }
    free(finder->best);
    finder->best = path;
    finder->best_length = shared;
}

static void try_endings(struct finder *finder, const char *folder)
{
    for (struct text ending = finder->wanted; ending.length; text_take_until(&ending, '/'))
        consider(finder, folder, ending);
}

static size_t search_folder(struct finder *finder, const char *folder, path_vec *pending)
{
    DIR *listing = opendir(folder);
    size_t entries = 0;
    for (const struct dirent *entry;
         listing && entries < MOST_ENTRIES_SEARCHED && (entry = readdir(listing)); entries++) {
        if (entry->d_name[0] == '.')
            continue;
        if (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)
            vec_push(pending, string_printf("%s/%s", folder, entry->d_name));
        if (shared_ending(text_of(entry->d_name), finder->wanted))
            consider(finder, folder, text_of(entry->d_name));
    }
    if (listing)
        closedir(listing);
    return entries;
}

/* A build's paths are often relative to a package's folder, somewhere below. Nearest first. */
static void search_below(struct finder *finder, const char *root)
{
    path_vec pending = {0};
    size_t entries = 0;
    vec_push(&pending, text_copy(text_of(root)));
    for (size_t next = 0; next < pending.count; next++) {
        if (entries < MOST_ENTRIES_SEARCHED && finder->best_length < finder->wanted.length)
            entries += search_folder(finder, pending.at[next], &pending);
        free(pending.at[next]);
    }
    vec_free(&pending);
}

static char *as_folder(struct text path)
{
    return string_printf("%s%.*s", text_starts(path, "/") || text_starts(path, "./") ? "" : "./",
                         (int)path.length, path.at);
}

static void search_roots(struct finder *finder, const path_vec *roots, bool is_absolute)
{
    for (size_t i = 0; i < roots->count; i++)
        try_endings(finder, roots->at[i]);
    if (is_absolute)
        consider(finder, "", finder->wanted);
    for (size_t i = 0; i < roots->count; i++)
        search_below(finder, roots->at[i]);
}

char *source_find(const struct session *session, const char *source_folder, struct text file)
{
    char *wanted = text_copy(file);
    for (char *backslash = wanted; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    struct finder finder = {.wanted = text_of(wanted)};
    const bool is_absolute = text_take(&finder.wanted, "/");
    while (text_take(&finder.wanted, "./") || text_take(&finder.wanted, "../"))
        continue;
    path_vec roots = {0};
    /* What the user points at wins over a file that happens to be where the build had it. */
    if (source_folder) {
        vec_push(&roots, as_folder(text_of(source_folder)));
        search_roots(&finder, &roots, false);
        free(roots.at[--roots.count]);
    }
    const char *profile = session->inputs.paths.at[0], *slash = strrchr(profile, '/');
    if (slash)
        vec_push(&roots, as_folder(text_between(profile, slash)));
    vec_push(&roots, text_copy(TEXT(".")));
    if (!finder.best)
        search_roots(&finder, &roots, is_absolute);
    while (roots.count)
        free(roots.at[--roots.count]);
    vec_free(&roots);
    free(wanted);
    return finder.best;
}

bool source_read(const char *path, struct buffer *contents, struct error *error)
{
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0)
        return fail(error, "%s: %s", path, strerror(errno));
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
    const struct functions *functions = &session->functions;
    const struct function *own = function_at(functions, function);
    struct span span = span_of(location_of(session, own));
    const bool is_module = text_is(own->location, "<entire-module>");
    for (function_id id = 0; is_module && !span.file.length && id < functions_count(functions);
         id++)
        if (text_equal(function_at(functions, id)->module, own->module))
            span.file = span_of(function_at(functions, id)->location).file;
    return span;
}
