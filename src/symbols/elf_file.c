#include "symbols/elf_file.h"

bool elf_file_has(const struct elf_file *file, const char *section)
{
    return elf_file_section(file, section).length > 0;
}

bool elf_file_has_dwarf(const struct elf_file *file)
{
    return elf_file_has(file, ".debug_info") || elf_file_has(file, ".zdebug_info");
}

#ifdef HAVE_LIBELF

#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif
#ifdef HAVE_DWARF
#include <elfutils/libdwelf.h>
#endif

static Elf_Scn *find_section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (!file->elf || elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;

    for (Elf_Scn *at = elf_nextscn(file->elf, NULL); at; at = elf_nextscn(file->elf, at)) {
        if (!gelf_getshdr(at, header) || header->sh_type == SHT_NOBITS)
            continue;
        const char *its_name = elf_strptr(file->elf, names, header->sh_name);
        if (its_name && strcmp(its_name, name) == 0)
            return at;
    }
    return NULL;
}

struct text elf_file_section(const struct elf_file *file, const char *section)
{
    GElf_Shdr header;
    const Elf_Data *data = elf_rawdata(find_section(file, section, &header), NULL);
    if (!data || !data->d_buf)
        return TEXT("");
    return (struct text){data->d_buf, data->d_size};
}

struct text elf_file_bytes(const struct elf_file *file)
{
    size_t size = 0;
    const char *bytes = file->elf ? elf_rawfile(file->elf, &size) : NULL;
    return bytes ? (struct text){bytes, size} : TEXT("");
}

/* libelf keeps its own copy of the section headers, so the file is not written. */
void elf_file_hide(const struct elf_file *file, const char *section)
{
    GElf_Shdr header;
    Elf_Scn *found = find_section(file, section, &header);
    if (!found)
        return;
    header.sh_type = SHT_NOBITS;
    gelf_update_shdr(found, &header);
}

static void read_build_id(struct elf_file *file, Elf_Data *notes)
{
    GElf_Nhdr note;
    size_t name_at, value_at;
    for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name_at, &value_at));) {
        const char *bytes = notes->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID &&
            text_equal((struct text){bytes + name_at, note.n_namesz}, TEXT("GNU\0")))
            file->build_id = build_id_of((struct text){bytes + value_at, note.n_descsz});
    }
}

static void read_sections(struct elf_file *file)
{
    file->code_start = UINT64_MAX;
    GElf_Shdr header;
    for (Elf_Scn *at = elf_nextscn(file->elf, NULL); at; at = elf_nextscn(file->elf, at)) {
        if (!gelf_getshdr(at, &header))
            continue;
        if (header.sh_flags & SHF_EXECINSTR)
            file->code_start = MIN(file->code_start, header.sh_addr);
        if (header.sh_flags & SHF_COMPRESSED)
            file->has_compressed_sections = true;
        if (header.sh_type == SHT_SYMTAB)
            file->has_symbol_table = true;
        if (header.sh_type == SHT_NOTE)
            read_build_id(file, elf_getdata(at, NULL));
    }
}

static void read_segments(struct elf_file *file, bool executable)
{
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(file->elf, i, &header); i++) {
        if (executable != ((header.p_flags & PF_X) != 0))
            continue;
        if (header.p_type == PT_LOAD)
            vec_push(&file->segments,
                     (struct elf_segment){header.p_offset, header.p_vaddr, header.p_filesz});

        /* A file may have lost its section headers. */
        if (header.p_type == PT_NOTE && !file->build_id.size && header.p_offset <= INT64_MAX)
            read_build_id(file, elf_getdata_rawchunk(file->elf, (int64_t)header.p_offset,
                                                     header.p_filesz, ELF_T_NHDR));
    }
}

static void release_descriptor(struct elf_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

static void discard(struct elf_file *file)
{
    elf_end(file->elf);
    release_descriptor(file);
    for (size_t i = 0; i < file->inflated.count; i++)
        free(file->inflated.at[i]);
    vec_free(&file->inflated);
    vec_free(&file->segments);
    free(file->path);
    free(file->image);
    *file = (struct elf_file){0};
}

/* Takes over what libelf has made of the file, which may be nothing. */
static bool adopt(struct elf_file *file, Elf *elf)
{
    file->elf = elf;
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header)) {
        discard(file);
        return false;
    }

    file->target = (struct binary_target){
        .machine = header.e_machine,
        .pointer_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4,
        .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB,
    };
    file->entry = header.e_entry;
    read_sections(file);
    read_segments(file, true);
    read_segments(file, false);

    /* A recording of a whole machine can name more files than a process may hold open. libdw needs
     * the descriptor, to find the folder that .dwo files are relative to. */
    if (file->descriptor >= 0 && !elf_file_has_dwarf(file) && elf_cntl(elf, ELF_C_FDREAD) == 0)
        release_descriptor(file);
    return true;
}

enum binary_status elf_file_open(struct elf_file *file, const char *path)
{
    *file = (struct elf_file){0};

    /* The path comes from a profile, and merely opening a device can do something. */
    struct stat facts;
    if (stat(path, &facts) != 0)
        return BINARY_MISSING;
    if (!S_ISREG(facts.st_mode))
        return BINARY_NOT_ELF;

    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return BINARY_MISSING;

    file->descriptor = descriptor;
    file->path = text_copy(text_of(path));
    elf_version(EV_CURRENT);
    return adopt(file, elf_begin(descriptor, ELF_C_READ_MMAP, NULL)) ? BINARY_FOUND
                                                                     : BINARY_NOT_ELF;
}

bool elf_file_open_own_vdso(struct elf_file *file)
{
    *file = (struct elf_file){0};
#if defined __linux__ && defined __LP64__
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return false;

    /* The section headers come last. */
    const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    file->descriptor = -1;
    file->image = memory_copy(header, size, 1);
    elf_version(EV_CURRENT);
    return adopt(file, elf_memory(file->image, size));
#else
    return false;
#endif
}

bool elf_file_open_twin(struct elf_file *file, const struct elf_file *original)
{
    *file = (struct elf_file){.descriptor = fcntl(original->descriptor, F_DUPFD_CLOEXEC, 0)};
    return adopt(file, elf_begin(file->descriptor, ELF_C_READ_MMAP, NULL));
}

bool elf_file_open_embedded(struct elf_file *file, const struct elf_file *outer)
{
    *file = (struct elf_file){0};
    const struct text packed = elf_file_section(outer, ".gnu_debugdata");
    if (!packed.length)
        return false;

#if defined HAVE_DWARF && defined MFD_CLOEXEC
    /* libdw undoes xz, but only on a file. */
    file->descriptor = memfd_create("symbols", MFD_CLOEXEC);
    const bool is_written =
        pwrite(file->descriptor, packed.at, packed.length, 0) == (ssize_t)packed.length;
    return adopt(file, is_written ? dwelf_elf_begin(file->descriptor) : NULL);
#else
    return false;
#endif
}

void elf_file_close(struct elf_file *file)
{
    if (file->elf)
        discard(file);
}

#else

enum binary_status elf_file_open(struct elf_file *file, const char *path)
{
    (void)path;
    *file = (struct elf_file){0};
    return BINARY_UNSUPPORTED;
}

bool elf_file_open_own_vdso(struct elf_file *file)
{
    *file = (struct elf_file){0};
    return false;
}

void elf_file_close(struct elf_file *file)
{
    (void)file;
}

struct text elf_file_section(const struct elf_file *file, const char *section)
{
    (void)section;
    return elf_file_bytes(file);
}

struct text elf_file_bytes(const struct elf_file *file)
{
    (void)file;
    return TEXT("");
}

#endif
