#include "symbols/search.h"

#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

struct search {
    struct elf_file *file;
    struct build_id id;
    const char *symfs;
    bool has_checksum; /* with no id, a debug link still gives a checksum of the file */
    uint32_t checksum;
    bool wants_debug_file;
};

static bool is_wanted(const struct search *search)
{
    const struct elf_file *file = search->file;
    if (search->wants_debug_file && !elf_file_has_dwarf(file) && !file->has_symbol_table)
        return false;
    if (search->id.size)
        return build_id_equal(&file->build_id, &search->id);
    if (!search->has_checksum)
        return !search->wants_debug_file;

    const struct text bytes = elf_file_bytes(file);
    return crc32_z(0, (const Bytef *)bytes.at, bytes.length) == search->checksum;
}

/* Frees `path`, which may be NULL. */
static enum binary_status try_path(const struct search *search, char *path)
{
    enum binary_status status = path ? elf_file_open(search->file, path) : BINARY_MISSING;
    free(path);
    if (status == BINARY_FOUND && !is_wanted(search)) {
        elf_file_close(search->file);
        status = BINARY_REBUILT;
    }
    return status;
}

static bool is_at(const struct search *search, char *path)
{
    return try_path(search, path) == BINARY_FOUND;
}

/* ROOT/FOLDER/.build-id/ab/cdef...SUFFIX */
static char *build_id_path(const char *root, const char *folder, const struct build_id *id,
                           const char *suffix)
{
    if (!root || id->size < 2)
        return NULL;

    struct buffer hex = {0};
    build_id_add_hex(&hex, id);
    const char *digits = buffer_string(&hex);
    char *path =
        string_printf("%s%s/.build-id/%.2s/%s%s", root, folder, digits, digits + 2, suffix);
    vec_free(&hex);
    return path;
}

char *search_cache_path(const char *root, const struct build_id *id, const char *name)
{
    char *suffix = string_printf("/%s", name);
    char *path = build_id_path(root, "/.debug", id, suffix);
    free(suffix);
    return path;
}

static bool is_in_perf_cache(const struct search *search, const char *name)
{
    return is_at(search, search_cache_path(search->symfs, &search->id, name)) ||
           is_at(search, search_cache_path(getenv("HOME"), &search->id, name));
}

/* What gdb or debuginfod-find has downloaded before. */
static bool is_in_debuginfod_cache(const struct search *search, const char *name)
{
    const char *own = getenv("DEBUGINFOD_CACHE_PATH");
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (!search->id.size || (!own && !caches && !home))
        return false;

    struct buffer path = {0};
    if (own)
        buffer_printf(&path, "%s/", own);
    else if (caches)
        buffer_printf(&path, "%s/debuginfod_client/", caches);
    else
        buffer_printf(&path, "%s/.cache/debuginfod_client/", home);
    build_id_add_hex(&path, &search->id);
    buffer_printf(&path, "/%s", name);
    return is_at(search, buffer_string(&path));
}

static enum binary_status search_vdso(const struct search *search)
{
    if (is_in_perf_cache(search, "vdso"))
        return BINARY_FOUND;

    /* Without an id, only a recording from this machine can be taken to have this one. */
    if ((search->symfs && !search->id.size) || !elf_file_open_own_vdso(search->file))
        return BINARY_MISSING;
    if (is_wanted(search))
        return BINARY_FOUND;
    elf_file_close(search->file);
    return BINARY_REBUILT;
}

static struct text folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? text_between(path, slash) : TEXT(".");
}

/* The id makes any file safe to use, wherever it lies. */
static bool has_copy(const struct search *search, const char *recorded)
{
    struct text path = text_of(recorded);
    text_drop(&path, " (deleted)");
    const char *slash = text_find_last(path, '/');
    const struct text name = slash ? text_between(slash + 1, text_end(path)) : path;

    if (search->symfs &&
        is_at(search, string_printf("%s/%.*s", search->symfs, (int)name.length, name.at)))
        return true;
    return is_in_perf_cache(search, "elf") || is_at(search, text_copy(path)) ||
           is_at(search, text_copy(name)) || is_in_debuginfod_cache(search, "executable");
}

enum binary_status search_binary(struct elf_file *file, const struct binary_request *request)
{
    const struct search search = {file, request->build_id, .symfs = request->symfs};
    if (strcmp(request->path, "[vdso]") == 0)
        return search_vdso(&search);

    char *path = request->symfs ? string_printf("%s/%s", request->symfs, request->path)
                                : text_copy(text_of(request->path));
    const enum binary_status status = try_path(&search, path);
    if (status != BINARY_FOUND && search.id.size && has_copy(&search, request->path))
        return BINARY_FOUND;
    return status;
}

static bool is_filed_by_id(const struct search *search)
{
    return is_at(search, build_id_path(search->symfs, DEBUG_FOLDER, &search->id, ".debug")) ||
           is_at(search, build_id_path("", DEBUG_FOLDER, &search->id, ".debug")) ||
           is_in_perf_cache(search, "debug") || is_in_debuginfod_cache(search, "debuginfo");
}

bool search_debug_file_by_id(struct elf_file *file, const struct build_id *id, const char *symfs)
{
    return is_filed_by_id(&(struct search){file, *id, symfs, .wants_debug_file = true});
}

/* Where gdb looks for a debug file of a given name. */
static bool is_near(const struct search *search, const char *binary, const char *name)
{
    const char *root = search->symfs ? search->symfs : "";
    char *folder = text_copy(folder_of(binary));
    const bool found = is_at(search, string_printf("%s%s/%s", root, folder, name)) ||
                       is_at(search, string_printf("%s%s/.debug/%s", root, folder, name)) ||
                       is_at(search, string_printf("%s" DEBUG_FOLDER "/%s/%s", root, folder, name));
    free(folder);
    return found;
}

/* The section holds a name, zeros up to a multiple of four bytes, and a CRC-32. */
static const char *read_debug_link(struct search *search, const struct elf_file *binary)
{
    const struct text link = elf_file_section(binary, ".gnu_debuglink");
    if (link.length < 8 || !memchr(link.at, '\0', link.length - 4))
        return NULL;

    const unsigned char *checksum = (const unsigned char *)text_end(link) - 4;
    for (unsigned i = 0; i < 4; i++)
        search->checksum = search->checksum << 8 | checksum[binary->target.big_endian ? i : 3 - i];
    search->has_checksum = true;
    return link.at;
}

bool search_debug_file(struct elf_file *file, const struct elf_file *binary,
                       const struct binary_request *request)
{
    struct search search = {file, binary->build_id, request->symfs, .wants_debug_file = true};
    if (is_filed_by_id(&search))
        return true;
    if (!binary->path)
        return false;

    const char *link = read_debug_link(&search, binary);
    if (link && is_near(&search, request->path, link))
        return true;

    /* The binary may have been found somewhere else than where it ran, or through a link. */
    search.symfs = NULL;
    char *real_path = realpath(binary->path, NULL);
    const bool found = link && real_path && is_near(&search, real_path, link);
    free(real_path);

    return found || is_at(&search, string_printf("%s.debug", binary->path)) ||
           is_in_perf_cache(&search, "elf");
}
