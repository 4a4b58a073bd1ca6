#include "formats/perf/names.h"

#include "base/escape.h"
#include "formats/scan/scan.h"

struct text perf_name_module(struct text path)
{
    if (text_ends(path, " (deleted)"))
        text_take_last_word(&path);
    return text_trim(text_starts(path, "[") ? path : path_base_name(path));
}

struct text perf_name_unknown_code(struct buffer *storage, struct text module)
{
    if (module.length == 0 || text_is(module, PERF_UNKNOWN))
        return TEXT(PERF_UNKNOWN);

    storage->count = 0;
    buffer_add_string(storage, PERF_UNKNOWN " in ");
    buffer_add(storage, module);
    return buffer_text(storage);
}

struct text perf_name_namesake(struct buffer *storage, size_t number)
{
    storage->count = 0;
    if (number > 1)
        buffer_printf(storage, "<namesake %zu>", number);
    return buffer_text(storage);
}

static struct text without_cut_character(struct text comm)
{
    size_t lead = comm.length;
    while (lead > 0 && ((unsigned char)comm.at[lead - 1] & 0xc0) == 0x80)
        lead--;
    if (lead == 0 || (unsigned char)comm.at[lead - 1] < 0xc0)
        return comm;

    struct text last = text_after(comm, lead - 1);
    if (utf8_take(&last) < 0)
        comm.length = lead - 1;
    return comm;
}

struct text perf_name_task(struct buffer *storage, struct text comm, struct text id)
{
    storage->count = 0;
    buffer_add(storage, text_trim(without_cut_character(comm)));
    if (storage->count && id.length)
        buffer_add_byte(storage, ' ');
    buffer_add(storage, id);
    return buffer_text(storage);
}

bool perf_name_is_c_library(struct text module)
{
    return text_starts(module, "libc.so") || text_starts(module, "libc-") ||
           text_starts(module, "libpthread") || text_starts(module, "ld-");
}
