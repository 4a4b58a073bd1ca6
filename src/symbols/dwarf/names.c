/* The full name of a function in the debugging information. */
#include "symbols/dwarf/debug_info.h"

#ifdef HAVE_DWARF

#include "names/demangle.h"
#include "symbols/dwarf/index.h"

static const char *string_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    const char *string = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
    return string && *string ? string : NULL;
}

static bool follow(Dwarf_Die *entry, unsigned reference)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;
    if (!dwarf_formref_die(dwarf_attr(entry, reference, &attribute), &target))
        return false;
    *entry = target;
    return true;
}

/* The entry that stands inside the function's class or namespace. */
static Dwarf_Die declaration_of(Dwarf_Die entry)
{
    enum { MOST_REFERENCES = 8 };
    for (int i = 0; i < MOST_REFERENCES; i++)
        if (!follow(&entry, DW_AT_abstract_origin) && !follow(&entry, DW_AT_specification))
            break;
    return entry;
}

static struct entry_list children_of(struct debug_info *info, Dwarf_Die *parent)
{
    const uint32_t id = map_intern(&info->listed, entry_key(parent), (uint32_t)info->lists.count);
    if (id < info->lists.count)
        return info->lists.at[id];

    struct entry_list list = {.first = (uint32_t)info->children.count};
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
        vec_push(&info->children, child.addr);
        list.count++;
    }
    vec_push(&info->lists, list);
    return list;
}

/* An entry does not know its parent, but it lies between its ancestor and the next sibling of
 * that. Moves `ancestor` one step down, and returns false if that reaches the entry itself. */
static bool step_towards(struct debug_info *info, Dwarf_Die *ancestor, const Dwarf_Die *entry)
{
    const struct entry_list list = children_of(info, ancestor);
    if (list.count == 0)
        return false;

    void *const *children = info->children.at + list.first;
    size_t found = 0;
    for (size_t left = list.count; left > 1; left -= left / 2)
        if ((uintptr_t)children[found + left / 2] <= entry_key(entry))
            found += left / 2;

    return (uintptr_t)children[found] < entry_key(entry) &&
           dwarf_die_addr_die(dwarf_cu_getdwarf(entry->cu), children[found], ancestor);
}

bool names_find_class(struct debug_info *info, const Dwarf_Die *function, Dwarf_Die *class)
{
    Dwarf_Die declaration = declaration_of(*function);
    if (!dwarf_diecu(&declaration, class, NULL, NULL))
        return false;

    int depth = 0;
    while (depth < DEEPEST_ENTRY && step_towards(info, class, &declaration))
        depth++;
    return dwarf_tag(class) == DW_TAG_class_type || dwarf_tag(class) == DW_TAG_structure_type;
}

/* NULL for an entry that adds nothing to the names inside it. */
static const char *qualifier_of(Dwarf_Die *scope, const char *function)
{
    const char *name = string_of(scope, DW_AT_name);
    switch (dwarf_tag(scope)) {
    case DW_TAG_namespace:
        return name ? name : "(anonymous namespace)";
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        if (name)
            return name;
        return text_starts(text_of(function), "operator()") ? "{lambda}" : "{unnamed type}";
    case DW_TAG_subprogram:
    case DW_TAG_enumeration_type:
        return name;
    default:
        return NULL;
    }
}

static bool has_plain_names(Dwarf_Die *unit)
{
    const int language = dwarf_srclang(unit);
    return language == DW_LANG_C || language == DW_LANG_C89 || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == DW_LANG_Go;
}

static const char *qualified_name(struct debug_info *info, Dwarf_Die *entry, const char *name)
{
    Dwarf_Die declaration = declaration_of(*entry);
    Dwarf_Die scope;
    if (!dwarf_diecu(&declaration, &scope, NULL, NULL) || has_plain_names(&scope))
        return name;

    struct buffer full = {0};
    for (int depth = 0; depth < DEEPEST_ENTRY && step_towards(info, &scope, &declaration);
         depth++) {
        const char *qualifier = qualifier_of(&scope, name);
        if (qualifier)
            buffer_printf(&full, "%s::", qualifier);
    }
    if (full.count) {
        buffer_add_string(&full, name);
        name = arena_keep(&info->strings, buffer_text(&full)).at;
    }
    vec_free(&full);
    return name;
}

/* gcc gives no mangled name to a C++ function that is local to its file. If it was also compiled on
 * its own, that copy's symbol keeps it one function wherever it runs. */
static const char *symbol_of_copy(struct debug_info *info, Dwarf_Die origin, const char *name)
{
    follow(&origin, DW_AT_abstract_origin);
    const uint32_t copy = map_get(&info->copies, entry_key(&origin));
    Dwarf_Addr base, start, end;
    if (copy == NO_ID || dwarf_ranges(&info->functions.at[copy].entry, 0, &base, &start, &end) <= 0)
        return NULL;

    const struct symbol *symbol = symbol_table_at(info->symbols, start);
    if (!symbol || !looks_mangled(text_of(symbol->name)))
        return NULL;

    /* Functions with the same code may have been merged under the name of another. */
    char *identifier = text_copy((struct text){name, strcspn(name, "<")});
    const bool is_its_own = strstr(symbol->name, identifier) != NULL;
    free(identifier);
    if (!is_its_own)
        return NULL;

    /* A clone has a suffix, such as ".isra.0". */
    return arena_keep(&info->strings, (struct text){symbol->name, strcspn(symbol->name, ".")}).at;
}

const char *names_of_function(struct debug_info *info, Dwarf_Die *entry)
{
    const char *mangled = string_of(entry, DW_AT_linkage_name);
    if (!mangled)
        mangled = string_of(entry, DW_AT_MIPS_linkage_name);
    if (mangled)
        return mangled;

    const char *name = string_of(entry, DW_AT_name);
    if (!name)
        return NULL;
    mangled = symbol_of_copy(info, *entry, name);
    return mangled ? mangled : qualified_name(info, entry, name);
}

#endif
