#include "session/source_search.h"

#include "base/buffer.h"
#include "base/progress.h"

#include <dirent.h>
#include <sys/stat.h>

/* The working directory may be a home folder or the root, and hold a thousand index.js. */
enum { MOST_ENTRIES_SEARCHED = 20000, MOST_CANDIDATES = 100 };

typedef VEC(char *) path_vec;

struct search {
    struct text wanted; /* relative, and with forward slashes */
    candidate_vec found;
};

static bool starts_component(struct text path, size_t from_end)
{
    return from_end == path.length || path.at[path.length - from_end - 1] == '/';
}

/* How many bytes of whole components end both paths. */
static size_t shared_ending(struct text a, struct text b)
{
    size_t shared = 0;
    for (size_t length = 1; length <= MIN(a.length, b.length); length++) {
        if (a.at[a.length - length] != b.at[b.length - length])
            break;
        if (starts_component(a, length) && starts_component(b, length))
            shared = length;
    }
    return shared;
}

int source_compare_paths(const struct source_candidate *a, const struct source_candidate *b)
{
    if (a->match != b->match)
        return a->match > b->match ? 1 : -1;
    if (a->shared != b->shared)
        return a->shared > b->shared ? 1 : -1;
    return 0;
}

static int compare_for_listing(const void *first, const void *second)
{
    const struct source_candidate *a = first, *b = second;
    const int order = source_compare_paths(b, a);
    return order ? order : strcmp(a->path, b->path);
}

/* A file that is reached by several paths keeps the best of them. */
static void add_candidate(candidate_vec *found, struct source_candidate candidate)
{
    for (size_t i = 0; i < found->count; i++) {
        struct source_candidate *known = &found->at[i];
        if (known->device != candidate.device || known->inode != candidate.inode)
            continue;

        if (source_compare_paths(&candidate, known) > 0) {
            free(known->path);
            *known = candidate;
        } else {
            free(candidate.path);
        }
        return;
    }
    vec_push(found, candidate);
}

/* `whole` is what the path counts as if it has all of the profile's. */
static void consider(struct search *search, const char *folder, struct text name,
                     enum path_match whole)
{
    char *path = string_printf("%s/%.*s", folder, (int)name.length, name.at);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        free(path);
        return;
    }

    const size_t shared = shared_ending(text_of(path), search->wanted);
    const enum path_match match = shared == search->wanted.length ? whole : PATH_SHARES_ENDING;
    add_candidate(&search->found,
                  (struct source_candidate){path, match, shared, status.st_dev, status.st_ino});
}

/* Returns how many entries it read. */
static size_t search_folder(struct search *search, const char *folder, path_vec *pending)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;

    size_t entries = 0;
    for (; entries < MOST_ENTRIES_SEARCHED; entries++) {
        const struct dirent *entry = readdir(listing);
        if (!entry)
            break;
        if (entry->d_name[0] == '.')
            continue;

        if (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)
            vec_push(pending, string_printf("%s/%s", folder, entry->d_name));
        if (shared_ending(text_of(entry->d_name), search->wanted))
            consider(search, folder, text_of(entry->d_name), PATH_WHOLE);
    }
    closedir(listing);
    return entries;
}

/* A build's paths are often relative to a package's folder, somewhere below. Nearest first. */
static void search_below(struct search *search, const char *root)
{
    path_vec pending = {0};
    size_t entries = 0;
    vec_push(&pending, text_copy(text_of(root)));
    for (size_t next = 0; next < pending.count; next++) {
        if (entries < MOST_ENTRIES_SEARCHED && progress_poll(entries, MOST_ENTRIES_SEARCHED))
            entries += search_folder(search, pending.at[next], &pending);
        free(pending.at[next]);
    }
    vec_free(&pending);
}

static void search_root(struct search *search, struct text folder)
{
    const bool is_anchored =
        text_starts(folder, "/") || text_starts(folder, "./") || text_is(folder, ".");
    char *root = string_printf("%s%.*s", is_anchored ? "" : "./", (int)folder.length, folder.at);

    /* The path and each of its endings are tried first, as the search below may be cut short. */
    consider(search, root, search->wanted, PATH_DIRECT);
    struct text ending = search->wanted;
    for (text_take_until(&ending, '/'); ending.length; text_take_until(&ending, '/'))
        consider(search, root, ending, PATH_WHOLE);

    search_below(search, root);
    free(root);
}

static void search_usual_places(struct search *search, const char *profile_path, bool is_absolute)
{
    if (is_absolute)
        consider(search, "", search->wanted, PATH_ABSOLUTE);
    if (search->found.count)
        return;

    const char *slash = strrchr(profile_path, '/');
    if (slash)
        search_root(search, text_between(profile_path, slash));
    search_root(search, TEXT("."));
}

candidate_vec source_search(struct text file, const char *source_folder, const char *profile_path)
{
    char *wanted = text_copy(file);
    for (char *at = wanted; *at; at++)
        if (*at == '\\')
            *at = '/';

    struct search search = {.wanted = text_of(wanted)};
    const bool is_absolute = text_take(&search.wanted, "/");
    while (text_take(&search.wanted, "./") || text_take(&search.wanted, "../"))
        continue;

    /* What the user points at wins over a file that happens to be where the build had it. */
    if (source_folder)
        search_root(&search, text_of(source_folder));
    if (search.found.count == 0)
        search_usual_places(&search, profile_path, is_absolute);
    free(wanted);

    candidate_vec found = search.found;
    if (found.count)
        qsort(found.at, found.count, sizeof *found.at, compare_for_listing);
    for (; found.count > MOST_CANDIDATES; found.count--)
        free(vec_last(&found)->path);
    return found;
}

void source_candidates_free(candidate_vec *candidates)
{
    for (size_t i = 0; i < candidates->count; i++)
        free(candidates->at[i].path);
    vec_free(candidates);
}
