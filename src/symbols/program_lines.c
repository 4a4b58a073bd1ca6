/* Where the functions of an executable begin in its source. */
#include "symbols/program.h"

#if defined HAVE_LIBELF && defined HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdw.h>

/* Decoding a line table is the slow part, and a run touches few of a large program's units. */
static bool has_wanted_symbol(const struct program *program, Dwarf_Die *unit)
{
    Dwarf_Addr base, low, high;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(unit, at, &base, &low, &high)) > 0;)
        for (size_t i = program_symbol_at(program, low);
             i < program->symbols.count && program->symbols.at[i].address < high; i++)
            if (program->symbols.at[i].wanted && !program->symbols.at[i].line)
                return true;
    return false;
}

/* The first row at an address is the function's own; later ones are code inlined into it. */
static void take_row(struct program *program, Dwarf_Line *row, const char *folder)
{
    Dwarf_Addr address;
    bool is_end;
    int line;
    if (dwarf_lineaddr(row, &address) || dwarf_lineendsequence(row, &is_end) || is_end)
        return;
    const uint32_t index = program_symbol_at(program, address);
    struct symbol *symbol = index == NO_ID ? NULL : &program->symbols.at[index];
    if (!symbol || symbol->address != address || symbol->line)
        return;
    const char *file = dwarf_linesrc(row, NULL, NULL);
    if (file && dwarf_lineno(row, &line) == 0 && line > 0) {
        symbol->file = file;
        symbol->folder = *file == '/' || !folder || *folder != '/' ? NULL : folder;
        symbol->line = (uint32_t)line;
    }
}

static void read_unit(struct program *program, Dwarf_Die *unit)
{
    Dwarf_Lines *rows;
    size_t count;
    if (!has_wanted_symbol(program, unit) || dwarf_getsrclines(unit, &rows, &count) != 0)
        return;
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    for (size_t i = 0; i < count; i++)
        take_row(program, dwarf_onesrcline(rows, i), folder);
}

/* The units are walked because clang writes no table from addresses to units. */
void program_find_lines(struct program *program)
{
    program->dwarf = dwarf_begin_elf(program->elf, DWARF_C_READ, NULL);
    Dwarf_Off next;
    size_t header_size;
    Dwarf_Die unit;
    for (Dwarf_Off at = 0;
         dwarf_nextcu(program->dwarf, at, &next, &header_size, NULL, NULL, NULL) == 0; at = next)
        if (dwarf_offdie(program->dwarf, at + header_size, &unit))
            read_unit(program, &unit);
}

void program_forget_lines(struct program *program)
{
    dwarf_end(program->dwarf);
}

#else

void program_find_lines(struct program *program)
{
    (void)program;
}

void program_forget_lines(struct program *program)
{
    (void)program;
}

#endif
