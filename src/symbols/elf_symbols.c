#include "symbols/elf_symbols.h"

#ifdef HAVE_LIBELF

#include <gelf.h>

struct listing {
    struct symbol_table *table;
    const struct elf_file *file;
    enum alias_choice choice;
};

/* 0 for a symbol that is not in a section of code. */
static uint64_t end_of_code_section(Elf *elf, const GElf_Sym *entry)
{
    GElf_Shdr header;
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx >= SHN_LORESERVE ||
        !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &header))
        return 0;
    return header.sh_flags & SHF_EXECINSTR ? header.sh_addr + header.sh_size : 0;
}

/* gprof drops every local name with a dot or a dollar sign in it, and so gives the cost of an
 * optimiser's clone to the function in front. Here only labels and ARM's mapping symbols go. */
static bool starts_function(const struct listing *listing, const GElf_Sym *entry, const char *name)
{
    switch (GELF_ST_TYPE(entry->st_info)) {
    case STT_FUNC:
        return true;
    case STT_NOTYPE:
        return GELF_ST_BIND(entry->st_info) != STB_LOCAL || !strpbrk(name, ".$");
    case STT_GNU_IFUNC:
    case STT_OBJECT: /* older releases of GHC mark their code so */
        return listing->choice == ALIAS_AS_PERF;
    default:
        return false;
    }
}

static enum symbol_binding binding_of(const GElf_Sym *entry)
{
    switch (GELF_ST_BIND(entry->st_info)) {
    case STB_LOCAL:
        return BINDING_LOCAL;
    case STB_WEAK:
        return BINDING_WEAK;
    default:
        return BINDING_GLOBAL;
    }
}

static void add_entry(const struct listing *listing, const GElf_Sym *entry, const char *name,
                      const char *source_file)
{
    struct symbol_candidate candidate = {
        .symbol = {.address = entry->st_value, .size = entry->st_size, .name = name},
        .limit = end_of_code_section(listing->file->elf, entry),
        .binding = binding_of(entry),
        .is_function = GELF_ST_TYPE(entry->st_info) != STT_NOTYPE,
    };
    if (!candidate.limit)
        return;

    if (candidate.binding == BINDING_LOCAL)
        candidate.symbol.file = source_file;
    /* The lowest bit of an ARM address only selects the Thumb instruction set. */
    if (listing->file->target.machine == EM_ARM)
        candidate.symbol.address &= ~UINT64_C(1);
    vec_push(&listing->table->candidates, candidate);
}

static void add_section(const struct listing *listing, Elf_Data *entries, size_t strings)
{
    const char *source_file = NULL; /* the local symbols of a file follow its name */
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(entries, i, &entry); i++) {
        const char *name = elf_strptr(listing->file->elf, strings, entry.st_name);
        if (!name)
            continue;

        if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
            source_file = *name ? name : NULL;
        else if (strcmp(name, "etext") == 0)
            listing->table->text_end = entry.st_value;

        if (*name && starts_function(listing, &entry, name))
            add_entry(listing, &entry, name, source_file);
    }
}

/* False if the file has no such table. */
static bool add_table(const struct listing *listing, GElf_Word type)
{
    Elf *elf = listing->file->elf;
    GElf_Shdr header;
    for (Elf_Scn *at = elf_nextscn(elf, NULL); at; at = elf_nextscn(elf, at)) {
        if (gelf_getshdr(at, &header) && header.sh_type == type) {
            add_section(listing, elf_getdata(at, NULL), header.sh_link);
            return true;
        }
    }
    return false;
}

void elf_symbols_add(struct symbol_table *table, const struct elf_file *binary,
                     const struct elf_file *debug, struct elf_file *embedded,
                     enum alias_choice choice)
{
    if (add_table(&(struct listing){table, debug, choice}, SHT_SYMTAB) ||
        add_table(&(struct listing){table, binary, choice}, SHT_SYMTAB))
        return;

    /* The embedded table leaves out what the binary exports. */
    if (elf_file_open_embedded(embedded, binary))
        add_table(&(struct listing){table, embedded, choice}, SHT_SYMTAB);
    add_table(&(struct listing){table, binary, choice}, SHT_DYNSYM);
}

#else

void elf_symbols_add(struct symbol_table *table, const struct elf_file *binary,
                     const struct elf_file *debug, struct elf_file *embedded,
                     enum alias_choice choice)
{
    (void)table, (void)binary, (void)debug, (void)embedded, (void)choice;
}

#endif
