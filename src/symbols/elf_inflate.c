#include "symbols/elf_inflate.h"

#ifdef HAVE_DWARF

#include "base/threads.h"
#include "formats/input/gzip.h"

#include <gelf.h>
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
    char *packed;
    size_t packed_size, size;
    char *plain; /* NULL until it is inflated, and if that fails */
};

struct inflation {
    struct elf_file *file;
    VEC(struct packed_section) sections;
};

static bool undo(const struct packed_section *section, char *plain)
{
#ifdef HAVE_ZSTD
    if (section->method == PACKED_BY_ZSTD)
        return ZSTD_decompress(plain, section->size, section->packed, section->packed_size) ==
               section->size;
#endif
    return section->method == PACKED_BY_ZLIB &&
           zlib_inflate_whole(section->packed, section->packed_size, plain, section->size);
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

    vec_push(&inflation->sections,
             (struct packed_section){.section = section,
                                     .method = packing.ch_type,
                                     .packed = (char *)stored->d_buf + skipped,
                                     .packed_size = stored->d_size - skipped,
                                     .size = packing.ch_size});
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
