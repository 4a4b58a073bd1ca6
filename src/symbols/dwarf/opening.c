#include "symbols/dwarf/opening.h"

#ifdef HAVE_DWARF

#include "base/threads.h"
#include "symbols/elf_inflate.h"

#include <elfutils/libdw.h>

static void hide_unused_sections(const struct elf_file *file)
{
    static const char *const unused[] = {".debug_loc",     ".debug_loclists", ".debug_macro",
                                         ".debug_macinfo", ".debug_pubnames", ".debug_aranges"};
    for (size_t i = 0; i < LENGTH(unused); i++)
        elf_file_hide(file, unused[i]);
}

static Dwarf *begin(const struct elf_file *file)
{
    hide_unused_sections(file);

    /* Unlike libdwfl, this part of the library never asks a debuginfod server. */
    return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

static void *begin_twin(void *argument)
{
    struct dwarf_opening *opening = argument;
    hide_unused_sections(&opening->twin);
    elf_inflate_sections(&opening->twin);
    opening->dwarf = begin(&opening->twin);
    return NULL;
}

void opening_start(struct dwarf_opening *opening, const struct elf_file *file)
{
    *opening = (struct dwarf_opening){.file = file};
    if (file->has_compressed_sections && elf_file_open_twin(&opening->twin, file))
        opening->is_under_way = thread_start(&opening->thread, begin_twin, opening);
}

static void wait_for_thread(struct dwarf_opening *opening)
{
    if (opening->is_under_way) {
        pthread_join(opening->thread, NULL);
        opening->is_under_way = false;
        opening->is_finished = true;
    }
}

struct Dwarf *opening_finish(struct dwarf_opening *opening)
{
    wait_for_thread(opening);
    if (!opening->is_finished)
        opening->dwarf = begin(opening->file);
    opening->is_finished = true;
    return opening->dwarf;
}

void opening_close(struct dwarf_opening *opening)
{
    wait_for_thread(opening);
    dwarf_end(opening->dwarf);
    elf_file_close(&opening->twin);
}

#endif
