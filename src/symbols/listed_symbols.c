#include "symbols/listed_symbols.h"

#include "formats/scan/scan.h"
#include "symbols/search.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Replaces `contents`. The kernel's files do not know their size. */
static bool read_whole(struct buffer *contents, const char *path)
{
    enum { CHUNK = 1 << 16 };
    contents->count = 0;
    struct stat facts;
    if (!path || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;

    ssize_t got;
    while ((got = read(descriptor, buffer_room(contents, CHUNK), CHUNK)) > 0)
        contents->count += (size_t)got;
    close(descriptor);
    buffer_string(contents);
    return got == 0;
}

/* Some JITs write "0x" before the digits. */
static bool take_hex_word(struct text *line, uint64_t *value)
{
    struct text word = text_take_word(line);
    if (!text_take(&word, "0x"))
        text_take(&word, "0X");
    return take_hexadecimal(&word, value) && word.length == 0;
}

/* "ffffffff81000000 T _stext", with a tab and "[module]" after it for code that was loaded later.
 */
struct kernel_line {
    uint64_t address;
    char type;
    struct text name;
    bool is_in_module;
};

static bool take_kernel_line(struct text *listing, struct kernel_line *parsed)
{
    for (struct text line; text_take_line(listing, &line);) {
        if (!take_hex_word(&line, &parsed->address))
            continue;

        const struct text type = text_take_word(&line);
        parsed->name = text_take_word(&line);
        parsed->is_in_module = text_trim(line).length > 0;
        if (type.length == 1 && parsed->name.length) {
            parsed->type = *type.at;
            return true;
        }
    }
    return false;
}

/* How far the kernel of the recording lay from that of the listing. False if the listing cannot be
 * used: a user without the privilege is shown zeros. */
static bool find_shift(struct text listing, const struct kernel_request *request, uint64_t *shift)
{
    *shift = 0;
    const bool has_anchor = request->anchor && request->anchor_address;
    for (struct kernel_line line; take_kernel_line(&listing, &line);) {
        if (!has_anchor && line.address)
            return true;
        if (has_anchor && text_is(line.name, request->anchor)) {
            *shift = request->anchor_address - line.address;
            return line.address != 0;
        }
    }
    return false;
}

static void add_kernel_symbols(struct symbol_table *table, struct text listing, uint64_t shift)
{
    /* No function is this long. The limit keeps the last before a gap from owning all of it. */
    const uint64_t longest = 1 << 18;
    for (struct kernel_line line; take_kernel_line(&listing, &line);) {
        /* Modules are loaded elsewhere at each boot, and not by the same distance. */
        if (!strchr("TtWw", line.type) || *line.name.at == '$' || (shift && line.is_in_module))
            continue;

        const struct symbol symbol = {.address = line.address + shift,
                                      .name = arena_keep(&table->names, line.name).at};
        const uint64_t limit = symbol.address + MIN(longest, UINT64_MAX - symbol.address);
        vec_push(&table->candidates,
                 (struct symbol_candidate){symbol, limit, BINDING_GLOBAL, true});
    }
    symbol_table_settle(table, ALIAS_AS_PERF);
}

/* The file is a run of ELF notes: the sizes of a name and a value, a type, and then those two. */
static struct build_id running_kernel_id(void)
{
    enum { BUILD_ID_NOTE = 3 };
    struct buffer contents = {0};
    read_whole(&contents, "/sys/kernel/notes");

    struct build_id id = {0};
    uint32_t header[3];
    for (struct text rest = buffer_text(&contents); rest.length >= sizeof header;) {
        memcpy(header, rest.at, sizeof header);
        rest = text_after(rest, sizeof header);
        const uint64_t name_room = (header[0] + UINT64_C(3)) / 4 * 4;
        const uint64_t value_room = (header[1] + UINT64_C(3)) / 4 * 4;
        if (name_room + value_room > rest.length)
            break;

        if (header[2] == BUILD_ID_NOTE && text_has_prefix(rest, TEXT("GNU\0")))
            id = build_id_of((struct text){rest.at + name_room, header[1]});
        rest = text_after(rest, (size_t)(name_room + value_room));
    }
    vec_free(&contents);
    return id;
}

static bool is_running(const struct kernel_request *request)
{
    const struct build_id running = running_kernel_id();
    if (request->build_id.size && running.size)
        return build_id_equal(&request->build_id, &running);
    if (request->symfs)
        return false;

    struct utsname system;
    return !request->release ||
           (uname(&system) == 0 && strcmp(system.release, request->release) == 0);
}

struct kernel_listing {
    struct buffer text; /* empty if none has been found */
    uint64_t shift;
};

/* Takes the listing at `path`, which it frees, unless one from the recording's own boot is known.
 */
static void consider(struct kernel_listing *best, char *path, const struct kernel_request *request)
{
    struct kernel_listing other = {0};
    const bool is_settled = best->text.count && best->shift == 0;
    if (!is_settled && read_whole(&other.text, path) &&
        find_shift(buffer_text(&other.text), request, &other.shift)) {
        vec_free(&best->text);
        *best = other;
    } else {
        vec_free(&other.text);
    }
    free(path);
}

enum binary_status listed_symbols_of_kernel(struct symbol_table *table,
                                            const struct kernel_request *request)
{
    /* Copies come first, because the kernel is slow to write its own list. */
    struct kernel_listing best = {0};
    if (request->symfs)
        consider(&best, string_printf("%s/proc/kallsyms", request->symfs), request);
    consider(&best, search_cache_path(request->symfs, &request->build_id, "kallsyms"), request);
    consider(&best, search_cache_path(getenv("HOME"), &request->build_id, "kallsyms"), request);

    const bool is_this_kernel = is_running(request);
    if (is_this_kernel)
        consider(&best, string_printf("/proc/kallsyms"), request);

    add_kernel_symbols(table, buffer_text(&best.text), best.shift);
    vec_free(&best.text);
    if (table->symbols.count)
        return BINARY_FOUND;
    return is_this_kernel ? BINARY_MISSING : BINARY_REBUILT;
}

/* Each line is "START SIZE name", and the name may have spaces in it. */
enum binary_status listed_symbols_of_jit(struct symbol_table *table, uint32_t pid,
                                         const char *symfs)
{
    struct buffer contents = {0};
    char *path = string_printf("%s/tmp/perf-%" PRIu32 ".map", symfs ? symfs : "", pid);
    const bool is_read = read_whole(&contents, path);
    free(path);

    struct text rest = buffer_text(&contents);
    for (struct text line; text_take_line(&rest, &line);) {
        struct symbol symbol = {0};
        if (!take_hex_word(&line, &symbol.address) || !take_hex_word(&line, &symbol.size))
            continue;

        const struct text name = text_trim(line);
        if (!name.length || !symbol.size)
            continue;
        symbol.name = arena_keep(&table->names, name).at;
        vec_push(&table->candidates, (struct symbol_candidate){.symbol = symbol});
    }
    symbol_table_settle(table, ALIAS_LATEST);
    vec_free(&contents);
    return is_read ? BINARY_FOUND : BINARY_MISSING;
}
