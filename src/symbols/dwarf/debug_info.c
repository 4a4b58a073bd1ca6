#include "symbols/dwarf/debug_info.h"

#ifdef HAVE_DWARF

#include "symbols/dwarf/index.h"
#include "symbols/search.h"

#include <elfutils/libdwelf.h>

/* libdw itself looks for the shared file only under the real root. */
static void find_shared_file(struct debug_info *info)
{
    const char *name;
    const void *bytes;
    const ssize_t size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &bytes);
    if (size <= 0)
        return;

    const struct build_id id = build_id_of((struct text){bytes, (size_t)size});
    if (!search_debug_file_by_id(&info->shared_file, &id, info->symfs))
        return;
    info->shared = dwarf_begin_elf(info->shared_file.elf, DWARF_C_READ, NULL);
    if (info->shared)
        dwarf_setalt(info->dwarf, info->shared);
}

/* The units are walked because clang writes no table from addresses to units. */
static void list_units(struct debug_info *info)
{
    Dwarf_Die entry;
    for (Dwarf_CU *at = NULL;
         dwarf_get_units(info->dwarf, at, &at, NULL, NULL, &entry, NULL) == 0;) {
        const size_t known = info->unit_ranges.count;
        if (entry.addr)
            scopes_add_ranges(info, &entry, (uint32_t)info->units.count, &info->unit_ranges);
        if (info->unit_ranges.count > known)
            vec_push(&info->units, (struct unit){.entry = entry});
    }
    ranges_settle(&info->unit_ranges);
}

struct debug_info *debug_info_open(const struct elf_file *file, const struct symbol_table *symbols,
                                   const char *symfs)
{
    if (!file->elf)
        return NULL;

    struct debug_info *info = memory_zeroed(1, sizeof *info);
    info->symbols = symbols;
    info->symfs = symfs ? text_copy(text_of(symfs)) : NULL;
    info->code_start = file->code_start;
    info->big_endian = file->target.big_endian;
    opening_start(&info->opening, file);
    return info;
}

struct Dwarf *debug_info_dwarf(struct debug_info *info)
{
    if (!info)
        return NULL;

    if (!info->has_listed_units) {
        info->has_listed_units = true;
        info->dwarf = opening_finish(&info->opening);
        if (info->dwarf) {
            find_shared_file(info);
            list_units(info);
        }
    }
    return info->dwarf;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;

    for (size_t i = 0; i < info->units.count; i++)
        vec_free(&info->units.at[i].functions);
    vec_free(&info->units);
    vec_free(&info->unit_ranges);
    vec_free(&info->functions);
    vec_free(&info->scopes);
    vec_free(&info->scope_ranges);
    map_free(&info->copies);
    map_free(&info->listed);
    vec_free(&info->lists);
    vec_free(&info->children);
    places_free(info);
    arena_free(&info->strings);

    free(info->symfs);
    opening_close(&info->opening);
    dwarf_end(info->shared);
    elf_file_close(&info->shared_file);
    free(info);
}

static struct unit *unit_at(struct debug_info *info, uint64_t address)
{
    const uint32_t id = debug_info_dwarf(info) ? ranges_find(&info->unit_ranges, address) : NO_ID;
    return id == NO_ID ? NULL : &info->units.at[id];
}

/* gcc gives a place to a lambda's class and not to its function. The place is all that tells the
 * lambdas of one function apart. */
static struct source_place declared_place(struct debug_info *info, Dwarf_Die *function)
{
    const struct source_place own =
        places_of_attributes(info, function, DW_AT_decl_file, DW_AT_decl_line);
    Dwarf_Die class;
    if (own.file || !names_find_class(info, function, &class))
        return own;
    return places_of_attributes(info, &class, DW_AT_decl_file, DW_AT_decl_line);
}

static const struct scope *described(struct debug_info *info, uint32_t id, bool is_inlined)
{
    struct scope *scope = &info->scopes.at[id];
    if (scope->is_described)
        return scope;

    scope->is_described = true;
    scope->name = names_of_function(info, &scope->entry);
    scope->declared = declared_place(info, &scope->entry);
    if (is_inlined)
        scope->called_from =
            places_of_attributes(info, &scope->entry, DW_AT_call_file, DW_AT_call_line);
    return scope;
}

static void reverse(source_frames *frames)
{
    for (size_t i = 0; i < frames->count / 2; i++) {
        const struct source_frame swapped = frames->at[i];
        frames->at[i] = frames->at[frames->count - 1 - i];
        frames->at[frames->count - 1 - i] = swapped;
    }
}

void debug_info_frames_at(struct debug_info *info, uint64_t address, source_frames *frames)
{
    frames->count = 0;
    struct unit *unit = unit_at(info, address);
    if (!unit)
        return;

    for (uint32_t id = scopes_function_at(info, unit, address); id != NO_ID;
         id = scopes_call_at(info, id, address)) {
        const bool is_inlined = frames->count > 0;
        const struct scope *scope = described(info, id, is_inlined);
        if (is_inlined && !scope->name)
            break;

        if (is_inlined)
            vec_last(frames)->at = scope->called_from;
        vec_push(frames, (struct source_frame){scope->name, .declared = scope->declared});
    }

    /* Assembly code has lines but may have no functions. */
    const struct source_place place = places_of_code(info, unit, address);
    if (frames->count)
        vec_last(frames)->at = place;
    else if (place.file)
        vec_push(frames, (struct source_frame){.at = place});
    reverse(frames);
}

struct source_place debug_info_entry_place(struct debug_info *info, uint64_t address)
{
    struct unit *unit = unit_at(info, address);
    return unit ? places_of_entry_point(info, unit, address) : (struct source_place){0};
}

#else

struct debug_info *debug_info_open(const struct elf_file *file, const struct symbol_table *symbols,
                                   const char *symfs)
{
    (void)file, (void)symbols, (void)symfs;
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    (void)info;
}

void debug_info_frames_at(struct debug_info *info, uint64_t address, source_frames *frames)
{
    (void)info, (void)address;
    frames->count = 0;
}

struct source_place debug_info_entry_place(struct debug_info *info, uint64_t address)
{
    (void)info, (void)address;
    return (struct source_place){0};
}

struct Dwarf *debug_info_dwarf(struct debug_info *info)
{
    (void)info;
    return NULL;
}

#endif
