/* Source files and lines. */
#include "symbols/dwarf/debug_info.h"

#ifdef HAVE_DWARF

#include "symbols/dwarf/index.h"

/* Removes each "." and "folder/.." from inside a path. */
static void add_plain_path(struct buffer *out, struct text path)
{
    if (text_take(&path, "/"))
        buffer_add_string(out, "/");
    else if (text_take(&path, "./"))
        buffer_add_string(out, "./");
    size_t fixed = out->count; /* the part that a ".." cannot undo */

    while (path.length) {
        const struct text part = text_take_until(&path, '/');
        if (!part.length || text_is(part, "."))
            continue;

        if (text_is(part, "..") && out->count > fixed) {
            do
                out->count--;
            while (out->count > fixed && out->at[out->count - 1] != '/');
            continue;
        }

        buffer_add(out, part);
        if (path.length)
            buffer_add_byte(out, '/');
        if (text_is(part, ".."))
            fixed = out->count;
    }
}

/* Units reach one header by different paths, and its functions must not become namesakes. */
static const char *keep_path(struct debug_info *info, const char *folder, const char *name)
{
    struct buffer joined = {0};
    if (*name != '/' && folder && *folder == '/')
        buffer_printf(&joined, "%s/", folder);
    buffer_add_string(&joined, name);

    /* After a symbolic link, ".." leads elsewhere than it seems to. */
    const char *path = buffer_string(&joined);
    char *real_path = *path == '/' && strstr(path, "/../") ? realpath(path, NULL) : NULL;

    struct buffer plain = {0};
    add_plain_path(&plain, text_of(real_path ? real_path : path));
    const char *kept = arena_keep(&info->strings, buffer_text(&plain)).at;
    free(real_path);
    vec_free(&joined);
    vec_free(&plain);
    return kept;
}

static const char *path_of(struct debug_info *info, Dwarf_Die *unit, const char *name)
{
    if (!name)
        return NULL;

    const uint32_t id = map_intern(&info->path_ids, (uintptr_t)name, (uint32_t)info->paths.count);
    if (id == info->paths.count) {
        Dwarf_Attribute attribute;
        const char *folder =
            dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
        vec_push(&info->paths, keep_path(info, folder, name));
    }
    return info->paths.at[id];
}

static struct source_place place_of_row(struct debug_info *info, struct unit *unit, Dwarf_Line *row)
{
    int line;
    if (dwarf_lineno(row, &line) != 0 || line < 0)
        return (struct source_place){0};
    return (struct source_place){path_of(info, &unit->entry, dwarf_linesrc(row, NULL, NULL)),
                                 (uint32_t)line};
}

struct source_place places_of_code(struct debug_info *info, struct unit *unit, uint64_t address)
{
    return place_of_row(info, unit, dwarf_getsrc_die(&unit->entry, address));
}

static uint64_t address_of_row(Dwarf_Lines *rows, size_t index)
{
    Dwarf_Addr address = UINT64_MAX;
    dwarf_lineaddr(dwarf_onesrcline(rows, index), &address);
    return address;
}

/* The first row at an address is the function's own; later ones are code inlined into it. */
struct source_place places_of_entry_point(struct debug_info *info, struct unit *unit,
                                          uint64_t address)
{
    Dwarf_Lines *rows;
    size_t count;
    if (dwarf_getsrclines(&unit->entry, &rows, &count) != 0)
        return (struct source_place){0};

    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (address_of_row(rows, middle) < address)
            low = middle + 1;
        else
            high = middle;
    }

    for (; low < count && address_of_row(rows, low) == address; low++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, low);
        const struct source_place place = place_of_row(info, unit, row);
        bool is_end;
        if (dwarf_lineendsequence(row, &is_end) == 0 && !is_end && place.line)
            return place;
    }
    return (struct source_place){0};
}

struct source_place places_of_attributes(struct debug_info *info, Dwarf_Die *entry, unsigned file,
                                         unsigned line)
{
    struct source_place place = {0};
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    if (dwarf_formudata(dwarf_attr_integrate(entry, file, &attribute), &number) != 0)
        return place;

    /* The number counts in the unit that has the attribute, which may not be the entry's own.
     * Before DWARF 5, 0 meant no file. */
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (!dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return place;
    place.file = path_of(info, &unit, dwarf_filesrc(files, number, NULL, NULL));

    if (place.file && dwarf_formudata(dwarf_attr_integrate(entry, line, &attribute), &number) == 0)
        place.line = number <= UINT32_MAX ? (uint32_t)number : 0;
    return place;
}

#endif
