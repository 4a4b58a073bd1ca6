/* The procedure linkage table has no symbols. Each of its stubs jumps through a slot that the
 * dynamic linker fills, and the relocation of that slot names the function. The stubs are decoded,
 * because their order and size differ between linkers. */
#include "symbols/elf_symbols.h"

#ifdef HAVE_LIBELF

#include <gelf.h>

struct stub {
    uint64_t address, limit;
    const char *target; /* NULL until its relocation is found */
};

struct stubs {
    const struct elf_file *file;
    VEC(struct stub) all;
    struct map by_slot;
    struct map by_resolver; /* the stubs whose target an ifunc chooses, by that one's address */
};

static uint32_t word_at(const char *bytes)
{
    uint32_t word = 0;
    for (int i = 3; i >= 0; i--)
        word = word << 8 | (unsigned char)bytes[i];
    return word;
}

static void add_stub(struct stubs *stubs, uint64_t address, uint64_t limit, uint64_t slot)
{
    map_set(&stubs->by_slot, slot, (uint32_t)stubs->all.count);
    vec_push(&stubs->all, (struct stub){address, limit, NULL});
}

/* [endbr64] [mov $index, %r11d] [bnd] jmp *slot(%rip) */
static void decode_x86_64(struct stubs *stubs, struct text code, const GElf_Shdr *section)
{
    const size_t size = section->sh_entsize == 8 ? 8 : 16;
    for (size_t at = 0; at + size <= code.length; at += size) {
        struct text rest = {code.at + at, size};
        text_take(&rest, "\xf3\x0f\x1e\xfa");
        if (rest.length >= 6 && text_starts(rest, "\x41\xbb"))
            rest = text_after(rest, 6);
        text_take(&rest, "\xf2");
        if (!text_take(&rest, "\xff\x25") || rest.length < 4)
            continue;

        const uint64_t start = section->sh_addr + at;
        const uint64_t after_jump = section->sh_addr + (uint64_t)(rest.at + 4 - code.at);
        add_stub(stubs, start, start + size, after_jump + (uint64_t)(int32_t)word_at(rest.at));
    }
}

/* [bti c] adrp x16, page; ldr x17, [x16, #offset] */
static void decode_aarch64(struct stubs *stubs, struct text code, const GElf_Shdr *section)
{
    for (size_t at = 0; at + 8 <= code.length; at += 4) {
        const uint32_t adrp = word_at(code.at + at), load = word_at(code.at + at + 4);
        if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
            continue;

        const uint64_t sign = UINT64_C(1) << 20;
        const uint64_t pages = (((adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3)) ^ sign) - sign;
        uint64_t start = section->sh_addr + at;
        const uint64_t slot = ((start >> 12) + pages) << 12 | (load >> 7 & 0x7ff8);
        if (at >= 4 && word_at(code.at + at - 4) == 0xd503245f)
            start -= 4;
        add_stub(stubs, start, section->sh_addr + code.length, slot);
    }
}

static void decode_section(struct stubs *stubs, Elf_Scn *section, const GElf_Shdr *header)
{
    const Elf_Data *data = elf_rawdata(section, NULL);
    if (!data || !data->d_buf)
        return;

    const struct text code = {data->d_buf, data->d_size};
    if (stubs->file->target.machine == EM_X86_64)
        decode_x86_64(stubs, code, header);
    else if (stubs->file->target.machine == EM_AARCH64)
        decode_aarch64(stubs, code, header);
}

static void read_relocations(struct stubs *stubs, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf *elf = stubs->file->elf;
    Elf_Scn *symbols = elf_getscn(elf, header->sh_link);
    GElf_Shdr symbols_header;
    if (!gelf_getshdr(symbols, &symbols_header))
        return;

    Elf_Data *relocations = elf_getdata(section, NULL);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        const uint32_t stub = map_get(&stubs->by_slot, relocation.r_offset);
        if (stub == NO_ID)
            continue;

        const int index = (int)(GELF_R_SYM(relocation.r_info) & INT32_MAX);
        GElf_Sym target;
        if (index == 0)
            map_set(&stubs->by_resolver, (uint64_t)relocation.r_addend, stub);
        else if (gelf_getsym(elf_getdata(symbols, NULL), index, &target))
            stubs->all.at[stub].target = elf_strptr(elf, symbols_header.sh_link, target.st_name);
    }
}

/* Of the resolver's aliases, the shortest is the one that programs call. */
static void name_after_resolvers(struct stubs *stubs, const struct symbol_table *table)
{
    for (size_t i = 0; stubs->by_resolver.count && i < table->candidates.count; i++) {
        const struct symbol *symbol = &table->candidates.at[i].symbol;
        const uint32_t id = map_get(&stubs->by_resolver, symbol->address);
        if (id == NO_ID)
            continue;

        struct stub *stub = &stubs->all.at[id];
        if (!stub->target || strcspn(symbol->name, "@") < strcspn(stub->target, "@"))
            stub->target = symbol->name;
    }
}

static void add_candidates(struct symbol_table *table, const struct stubs *stubs)
{
    struct buffer name = {0};
    for (size_t i = 0; i < stubs->all.count; i++) {
        const struct stub *stub = &stubs->all.at[i];
        if (!stub->target || !*stub->target)
            continue;

        name.count = 0;
        buffer_add(&name, (struct text){stub->target, strcspn(stub->target, "@")});
        buffer_add_string(&name, "@plt");
        const struct symbol symbol = {.address = stub->address,
                                      .name = arena_keep(&table->names, buffer_text(&name)).at};
        vec_push(&table->candidates,
                 (struct symbol_candidate){symbol, stub->limit, BINDING_GLOBAL, true});
    }
    vec_free(&name);
}

void elf_symbols_add_stubs(struct symbol_table *table, const struct elf_file *binary)
{
    Elf *elf = binary->elf;
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return;

    struct stubs stubs = {.file = binary};
    GElf_Shdr header;
    for (Elf_Scn *at = elf_nextscn(elf, NULL); at; at = elf_nextscn(elf, at)) {
        const char *name =
            gelf_getshdr(at, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && (text_starts(text_of(name), ".plt") || strcmp(name, ".iplt") == 0))
            decode_section(&stubs, at, &header);
    }
    for (Elf_Scn *at = elf_nextscn(elf, NULL); at; at = elf_nextscn(elf, at))
        if (gelf_getshdr(at, &header) && header.sh_type == SHT_RELA && header.sh_flags & SHF_ALLOC)
            read_relocations(&stubs, at, &header);

    name_after_resolvers(&stubs, table);
    add_candidates(table, &stubs);
    vec_free(&stubs.all);
    map_free(&stubs.by_slot);
    map_free(&stubs.by_resolver);
}

#else

void elf_symbols_add_stubs(struct symbol_table *table, const struct elf_file *binary)
{
    (void)table, (void)binary;
}

#endif
