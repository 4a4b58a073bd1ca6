#include "symbols/elf_inflate.h"

#ifdef HAVE_DWARF

#include "base/threads.h"

#include <gelf.h>
#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#else
#include <zlib.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

/* An older elf.h lacks ELFCOMPRESS_ZSTD. */
enum { PACKED_BY_ZLIB = 1, PACKED_BY_ZSTD = 2 };

/* DWARF shrinks to between a half and a tenth. A claim of much more gets no memory here. */
enum { HIGHEST_RATIO = 100 };

struct packed_section {
    Elf_Scn *section;
    uint32_t method;
    struct text packed;
    size_t size;
    char *plain; /* NULL until it is inflated, and if that fails */
};

struct inflation {
    struct elf_file *file;
    VEC(struct packed_section) sections;
};

static bool undo_zlib(struct text packed, char *plain, size_t size)
{
#ifdef HAVE_LIBDEFLATE
    struct libdeflate_decompressor *state = memory_checked(libdeflate_alloc_decompressor());
    const enum libdeflate_result result =
        libdeflate_zlib_decompress(state, packed.at, packed.length, plain, size, NULL);
    libdeflate_free_decompressor(state);
    return result == LIBDEFLATE_SUCCESS;
#else
    uLongf written = size;
    return uncompress((Bytef *)plain, &written, (const Bytef *)packed.at, packed.length) == Z_OK &&
           written == size;
#endif
}

static bool undo(const struct packed_section *section, char *plain)
{
#ifdef HAVE_ZSTD
    if (section->method == PACKED_BY_ZSTD)
        return ZSTD_decompress(plain, section->size, section->packed.at, section->packed.length) ==
               section->size;
#endif
    return section->method == PACKED_BY_ZLIB && undo_zlib(section->packed, plain, section->size);
}

static void inflate_section(void *context, size_t job)
{
    const struct inflation *inflation = context;
    struct packed_section *section = &inflation->sections.at[job];
    char *plain = memory_alloc(section->size, 1);
    if (undo(section, plain))
        section->plain = plain;
    else
        free(plain);
}

static void point_at_plain(Elf_Data *data, const struct packed_section *section)
{
    data->d_buf = section->plain;
    data->d_size = section->size;
    data->d_type = ELF_T_BYTE;
}

/* A program may point libelf's descriptors of data at memory of its own. */
static bool replace_section(void *context, size_t job)
{
    const struct inflation *inflation = context;
    const struct packed_section *section = &inflation->sections.at[job];
    GElf_Shdr header;
    if (!section->plain || !gelf_getshdr(section->section, &header))
        return true;

    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    header.sh_size = section->size;
    if (gelf_update_shdr(section->section, &header)) {
        point_at_plain(elf_getdata(section->section, NULL), section);
        point_at_plain(elf_rawdata(section->section, NULL), section);
    }
    return true;
}

static void list_section(struct inflation *inflation, Elf_Scn *section)
{
    GElf_Shdr header;
    GElf_Chdr packing;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_PROGBITS ||
        !gelf_getchdr(section, &packing))
        return;

    const Elf_Data *stored = elf_rawdata(section, NULL);
    const size_t skipped = gelf_fsize(inflation->file->elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!stored || stored->d_size < skipped || packing.ch_size / HIGHEST_RATIO > stored->d_size)
        return;

    const struct text packed = text_after((struct text){stored->d_buf, stored->d_size}, skipped);
    vec_push(&inflation->sections,
             (struct packed_section){section, packing.ch_type, packed, packing.ch_size, NULL});
}

void elf_inflate_sections(struct elf_file *file)
{
    struct inflation inflation = {.file = file};
    for (Elf_Scn *at = elf_nextscn(file->elf, NULL); at; at = elf_nextscn(file->elf, at))
        list_section(&inflation, at);

    jobs_run(
        &(struct jobs){inflation.sections.count, &inflation, inflate_section, replace_section});

    for (size_t i = 0; i < inflation.sections.count; i++)
        vec_push(&file->inflated, inflation.sections.at[i].plain);
    vec_free(&inflation.sections);
}

#endif
