/* Which function holds an address, and which calls were inlined there. */
#include "symbols/dwarf/debug_info.h"

#ifdef HAVE_DWARF

#include "symbols/dwarf/index.h"

/* A walk in preorder over the entries below one. */
struct walk {
    Dwarf_Die path[DEEPEST_ENTRY]; /* from a child of the root down to the current entry */
    size_t depth;
};

static Dwarf_Die *walk_start(struct walk *walk, Dwarf_Die *root)
{
    walk->depth = 0;
    return dwarf_child(root, walk->path) == 0 ? walk->path : NULL;
}

static Dwarf_Die *walk_next(struct walk *walk, bool descends)
{
    Dwarf_Die *at = &walk->path[walk->depth];
    if (descends && walk->depth + 1 < DEEPEST_ENTRY && dwarf_child(at, at + 1) == 0) {
        walk->depth++;
        return at + 1;
    }

    while (dwarf_siblingof(at, at) != 0) {
        if (walk->depth == 0)
            return NULL;
        at = &walk->path[--walk->depth];
    }
    return at;
}

void scopes_add_ranges(const struct debug_info *info, Dwarf_Die *entry, uint32_t id,
                       address_ranges *ranges)
{
    /* Linkers move discarded code to address 0 or 1, or to the very top. */
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
        if (start >= info->code_start && start < end)
            vec_push(ranges, (struct address_range){start, end, id});
}

static void add_function(struct debug_info *info, struct unit *unit, Dwarf_Die *entry)
{
    if (!dwarf_hasattr(entry, DW_AT_low_pc) && !dwarf_hasattr(entry, DW_AT_ranges))
        return;

    const uint32_t id = (uint32_t)info->functions.count;
    const size_t known = unit->functions.count;
    scopes_add_ranges(info, entry, id, &unit->functions);
    if (unit->functions.count == known)
        return;
    vec_push(&info->functions, (struct compiled_function){*entry, NO_ID});

    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    if (dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &attribute), &origin))
        map_intern(&info->copies, entry_key(&origin), id);
}

/* Most of a C++ unit is the members of its classes, whose code is nearly always described outside
 * them. So a first look skips all but namespaces. */
static bool may_hold_functions(Dwarf_Die *entry, enum unit_indexing indexing)
{
    switch (dwarf_tag(entry)) {
    case DW_TAG_namespace:
    case DW_TAG_module:
        return true;
    case DW_TAG_subprogram:
        return indexing == UNIT_READ && !dwarf_hasattr(entry, DW_AT_declaration);
    case DW_TAG_lexical_block:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
    case DW_TAG_interface_type:
        return indexing == UNIT_READ;
    default:
        return false;
    }
}

static void list_functions(struct debug_info *info, struct unit *unit, enum unit_indexing indexing)
{
    unit->indexing = indexing;

    /* With -gsplit-dwarf the unit is a skeleton, and this opens the .dwo file that has the rest. */
    uint8_t type;
    Dwarf_Die root;
    if (dwarf_cu_info(unit->entry.cu, NULL, &type, NULL, &root, NULL, NULL, NULL) != 0 ||
        type != DW_UT_skeleton || !root.addr)
        root = unit->entry;

    struct walk walk;
    for (Dwarf_Die *entry = walk_start(&walk, &root); entry;
         entry = walk_next(&walk, may_hold_functions(entry, indexing)))
        if (dwarf_tag(entry) == DW_TAG_subprogram)
            add_function(info, unit, entry);

    /* On a second look, the functions that were already known keep their ranges. */
    ranges_settle(&unit->functions);
}

static uint32_t add_scope(struct debug_info *info, Dwarf_Die *entry)
{
    const uint32_t id = (uint32_t)info->scopes.count;
    struct scope scope = {.entry = *entry, .first_range = (uint32_t)info->scope_ranges.count};
    scopes_add_ranges(info, entry, id, &info->scope_ranges);
    scope.range_end = (uint32_t)info->scope_ranges.count;
    vec_push(&info->scopes, scope);
    return id;
}

static bool may_hold_calls(int tag)
{
    return tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block ||
           tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

static uint32_t list_scopes(struct debug_info *info, Dwarf_Die *function)
{
    const uint32_t outermost = add_scope(info, function);

    /* The calls whose subtrees the walk is still in. */
    struct {
        uint32_t scope;
        size_t depth;
    } open[DEEPEST_ENTRY];
    size_t open_count = 0;

    struct walk walk;
    for (Dwarf_Die *entry = walk_start(&walk, function); entry;
         entry = walk_next(&walk, may_hold_calls(dwarf_tag(entry)))) {
        while (open_count && open[open_count - 1].depth >= walk.depth)
            info->scopes.at[open[--open_count].scope].end = (uint32_t)info->scopes.count;

        if (dwarf_tag(entry) == DW_TAG_inlined_subroutine) {
            open[open_count].scope = add_scope(info, entry);
            open[open_count++].depth = walk.depth;
        }
    }

    while (open_count)
        info->scopes.at[open[--open_count].scope].end = (uint32_t)info->scopes.count;
    info->scopes.at[outermost].end = (uint32_t)info->scopes.count;
    return outermost;
}

uint32_t scopes_function_at(struct debug_info *info, struct unit *unit, uint64_t address)
{
    uint32_t id = ranges_find(&unit->functions, address);
    while (id == NO_ID && unit->indexing != UNIT_READ) {
        list_functions(info, unit, unit->indexing == UNIT_UNREAD ? UNIT_SKIMMED : UNIT_READ);
        id = ranges_find(&unit->functions, address);
    }
    if (id == NO_ID)
        return NO_ID;

    struct compiled_function *function = &info->functions.at[id];
    if (function->scope == NO_ID)
        function->scope = list_scopes(info, &function->entry);
    return function->scope;
}

static bool holds(const struct debug_info *info, const struct scope *scope, uint64_t address)
{
    for (uint32_t i = scope->first_range; i < scope->range_end; i++)
        if (address >= info->scope_ranges.at[i].start && address < info->scope_ranges.at[i].end)
            return true;
    return false;
}

uint32_t scopes_call_at(const struct debug_info *info, uint32_t outer, uint64_t address)
{
    const struct scope *scopes = info->scopes.at;
    for (uint32_t inner = outer + 1; inner < scopes[outer].end; inner = scopes[inner].end)
        if (holds(info, &scopes[inner], address))
            return inner;
    return NO_ID;
}

#endif
