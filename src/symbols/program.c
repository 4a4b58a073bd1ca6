#include "symbols/program.h"

void symbol_add_location(struct buffer *out, const struct symbol *symbol)
{
    if (symbol->folder)
        buffer_printf(out, "%s/", symbol->folder);
    if (symbol->file)
        buffer_add_string(out, symbol->file);
    if (symbol->line)
        buffer_printf(out, ":%u", symbol->line);
}

uint32_t program_symbol_at(const struct program *program, uint64_t address)
{
    const struct symbol *symbols = program->symbols.at;
    if (program->symbols.count == 0 || address < symbols[0].address)
        return NO_ID;
    size_t found = 0;
    for (size_t left = program->symbols.count; left > 1; left -= left / 2)
        found += symbols[found + left / 2].address <= address ? left / 2 : 0;
    return (uint32_t)found;
}

#ifdef HAVE_LIBELF

#include "base/sort.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

/* The symbols of code in the table's order, with the aliases still among them. */
struct candidates {
    VEC(struct symbol) symbols;
    id_vec ranks; /* of several names for one address, the first of the highest rank is kept */
};

static bool is_in_code(Elf *elf, const GElf_Sym *entry)
{
    GElf_Shdr header;
    return entry->st_shndx != SHN_UNDEF && entry->st_shndx < SHN_LORESERVE &&
           gelf_getshdr(elf_getscn(elf, entry->st_shndx), &header) &&
           header.sh_flags & SHF_EXECINSTR;
}

/* gprof drops every local name with a dot or a dollar sign in it, and so gives the cost of an
 * optimiser's clone to the function in front. Here only labels and mapping symbols go. */
static bool starts_function(const GElf_Sym *entry, const char *name)
{
    const int type = GELF_ST_TYPE(entry->st_info);
    if (!*name || (type != STT_FUNC && type != STT_NOTYPE))
        return false;
    return type == STT_FUNC || GELF_ST_BIND(entry->st_info) != STB_LOCAL || !strpbrk(name, ".$");
}

static uint32_t rank_of(const GElf_Sym *entry, const char *name)
{
    const size_t underscores = strspn(name, "_");
    return (GELF_ST_TYPE(entry->st_info) == STT_FUNC ? 8U : 0U) +
           (GELF_ST_BIND(entry->st_info) != STB_LOCAL ? 4U : 0U) +
           (underscores < 2 ? 2 - (uint32_t)underscores : 0);
}

static void list_candidates(struct program *program, Elf_Data *table, size_t strings,
                            uint64_t address_mask, struct candidates *candidates)
{
    const char *file = NULL; /* the local symbols of a file follow its name */
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(table, i, &entry); i++) {
        const char *name = elf_strptr(program->elf, strings, entry.st_name);
        if (!name)
            continue;
        if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
            file = *name ? name : NULL;
        if (strcmp(name, "etext") == 0)
            program->text_end = entry.st_value;
        if (!starts_function(&entry, name) || !is_in_code(program->elf, &entry))
            continue;
        vec_push(&candidates->ranks, rank_of(&entry, name));
        vec_push(&candidates->symbols,
                 (struct symbol){.address = entry.st_value & address_mask,
                                 .size = entry.st_size,
                                 .name = name,
                                 .file = GELF_ST_BIND(entry.st_info) == STB_LOCAL ? file : NULL});
    }
}

static void keep_best_names(struct program *program, const struct candidates *candidates)
{
    const size_t count = candidates->symbols.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){candidates->symbols.at[i].address, i};
    sort_keyed(order, count);
    for (size_t first = 0, next = 0; first < count; first = next) {
        uint32_t best = order[first].id;
        for (; next < count && order[next].key == order[first].key; next++)
            if (candidates->ranks.at[order[next].id] > candidates->ranks.at[best])
                best = order[next].id;
        vec_push(&program->symbols, candidates->symbols.at[best]);
    }
    free(order);
}

static void read_symbols(struct program *program, const GElf_Ehdr *header)
{
    /* The lowest bit of an ARM address only selects the Thumb instruction set. */
    const uint64_t address_mask = header->e_machine == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
    struct candidates candidates = {0};
    GElf_Shdr section;
    for (Elf_Scn *at = elf_nextscn(program->elf, NULL); at; at = elf_nextscn(program->elf, at))
        if (gelf_getshdr(at, &section) && section.sh_type == SHT_SYMTAB)
            list_candidates(program, elf_getdata(at, NULL), section.sh_link, address_mask,
                            &candidates);
    keep_best_names(program, &candidates);
    vec_free(&candidates.symbols);
    vec_free(&candidates.ranks);
}

bool program_open(struct program *program, const char *path, struct error *error)
{
    *program = (struct program){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat facts;
    if (program->descriptor < 0 || fstat(program->descriptor, &facts) != 0)
        return fail(error, "cannot open the executable %s: %s; name it with --exe", path,
                    strerror(errno));
    elf_version(EV_CURRENT);
    if (S_ISREG(facts.st_mode))
        program->elf = elf_begin(program->descriptor, ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (!gelf_getehdr(program->elf, &header))
        return fail(error,
                    "%s is not an ELF executable; name the program itself and not a wrapper "
                    "script, or open the report that gprof prints",
                    path);
    program->pointer_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    program->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    read_symbols(program, &header);
    return program->symbols.count > 0 ||
           fail(error,
                "%s has no symbols; name the executable as it was before it was stripped, or its "
                "separate debug file",
                path);
}

void program_close(struct program *program)
{
    program_forget_lines(program);
    elf_end(program->elf);
    if (program->descriptor >= 0)
        close(program->descriptor);
    vec_free(&program->symbols);
}

#else

bool program_open(struct program *program, const char *path, struct error *error)
{
    *program = (struct program){0};
    return fail(error,
                "this proftui was built without libelf, so it cannot read the symbols of %s; "
                "open the report that gprof prints instead",
                path);
}

void program_close(struct program *program)
{
    (void)program;
}

#endif
