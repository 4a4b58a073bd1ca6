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
static const char *keep_plain_path(struct debug_info *info, const char *path)
{
    const uint32_t id = interner_add(&info->spellings, text_of(path));
    if (id < info->paths.count)
        return info->paths.at[id];

    /* After a symbolic link, ".." leads elsewhere than it seems to. */
    char *real_path = *path == '/' && strstr(path, "/../") ? realpath(path, NULL) : NULL;
    struct buffer plain = {0};
    add_plain_path(&plain, text_of(real_path ? real_path : path));
    vec_push(&info->paths, arena_keep(&info->strings, buffer_text(&plain)).at);
    free(real_path);
    vec_free(&plain);
    return info->paths.at[id];
}

/* A relative working folder, as a reproducible build has, is left out where there is another. */
static const char *join_path(struct debug_info *info, const char *working_folder,
                             const struct line_file *file)
{
    const char *folder = file->folder ? file->folder : working_folder;
    struct buffer joined = {0};
    if (*file->name != '/' && folder) {
        if (*folder != '/' && working_folder && *working_folder == '/')
            buffer_printf(&joined, "%s/", working_folder);
        buffer_printf(&joined, "%s/", folder);
    }
    buffer_add_string(&joined, file->name);

    const char *path = keep_plain_path(info, buffer_string(&joined));
    vec_free(&joined);
    return path;
}

/* libdw has inflated the section by now, if it was compressed. */
static struct text section_of(Dwarf *dwarf, const char *name, const char *older_name)
{
    const struct elf_file file = {.elf = dwarf_getelf(dwarf)};
    const struct text contents = elf_file_section(&file, name);
    return contents.length ? contents : elf_file_section(&file, older_name);
}

/* For a unit in a .dwo file, these attributes are found on its skeleton in the binary. */
static void read_lines(const struct debug_info *info, Dwarf_Die *unit, struct unit_lines *lines)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    lines->working_folder = folder && *folder ? folder : NULL;

    Dwarf_Word offset;
    if (dwarf_formudata(dwarf_attr_integrate(unit, DW_AT_stmt_list, &attribute), &offset) != 0)
        return;

    Dwarf *dwarf = dwarf_cu_getdwarf(attribute.cu);
    const struct line_sections sections = {
        .lines = section_of(dwarf, ".debug_line", ".zdebug_line"),
        .line_strings = section_of(dwarf, ".debug_line_str", ".zdebug_line_str"),
        .strings = section_of(dwarf, ".debug_str", ".zdebug_str"),
        .big_endian = info->big_endian,
        .code_start = info->code_start,
    };
    line_table_read(&lines->table, &sections, offset);
}

/* Valid until another unit's are asked for. */
static struct unit_lines *lines_of(struct debug_info *info, Dwarf_CU *unit)
{
    const uint32_t id = map_intern(&info->line_ids, (uintptr_t)unit, (uint32_t)info->lines.count);
    if (id < info->lines.count)
        return &info->lines.at[id];

    struct unit_lines lines = {0};
    Dwarf_Die entry;
    if (dwarf_cu_info(unit, NULL, NULL, &entry, NULL, NULL, NULL, NULL) == 0)
        read_lines(info, &entry, &lines);
    vec_push(&info->lines, lines);
    return vec_last(&info->lines);
}

static struct source_place place_in(struct debug_info *info, struct unit_lines *lines,
                                    uint64_t file_number, uint64_t line)
{
    if (file_number >= lines->table.files.count || line > INT32_MAX)
        return (struct source_place){0};

    struct line_file *file = &lines->table.files.at[file_number];
    if (!file->name)
        return (struct source_place){0};
    if (!file->path)
        file->path = join_path(info, lines->working_folder, file);
    return (struct source_place){file->path, (uint32_t)line};
}

struct source_place places_of_code(struct debug_info *info, struct unit *unit, uint64_t address)
{
    struct unit_lines *lines = lines_of(info, unit->entry.cu);
    const struct line_row *row = line_table_at(&lines->table, address);
    return row ? place_in(info, lines, row->file, row->line) : (struct source_place){0};
}

/* The first row at an address is the function's own; later ones are code inlined into it. */
struct source_place places_of_entry_point(struct debug_info *info, struct unit *unit,
                                          uint64_t address)
{
    struct unit_lines *lines = lines_of(info, unit->entry.cu);
    const struct line_row *row = line_table_first_at(&lines->table, address);
    return row ? place_in(info, lines, row->file, row->line) : (struct source_place){0};
}

struct source_place places_of_attributes(struct debug_info *info, Dwarf_Die *entry, unsigned file,
                                         unsigned line)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file_number, line_number;
    if (dwarf_formudata(dwarf_attr_integrate(entry, line, &attribute), &line_number) != 0)
        line_number = 0;
    if (dwarf_formudata(dwarf_attr_integrate(entry, file, &attribute), &file_number) != 0)
        return (struct source_place){0};

    /* The number counts in the unit that has the attribute, which may not be the entry's own. */
    return place_in(info, lines_of(info, attribute.cu), file_number, line_number);
}

void places_free(struct debug_info *info)
{
    for (size_t i = 0; i < info->lines.count; i++)
        line_table_free(&info->lines.at[i].table);
    vec_free(&info->lines);
    map_free(&info->line_ids);
    interner_free(&info->spellings);
    vec_free(&info->paths);
}

#endif
