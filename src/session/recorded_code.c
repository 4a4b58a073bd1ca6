#include "session/recorded_code.h"

#include "formats/scan/scan.h"

static struct binary *binary_at(struct recorded_code *code, const char *path)
{
    for (size_t i = 0; i < code->opened.count; i++)
        if (code->opened.at[i].path == path)
            return code->opened.at[i].binary;

    struct binary *binary = binary_open(&(struct binary_request){.path = path});
    vec_push(&code->opened, (struct recorded_binary){path, binary});
    return binary;
}

/* Not every format records build ids. But a profile says which line an address is on, and after a
 * rebuild that is seldom still true. */
static bool has_same_line(struct binary *binary, const struct frame *frame)
{
    source_frames frames = {0};
    binary_frames_at(binary, frame->address, &frames);

    bool agrees = frame->line == 0 || frames.count == 0;
    for (size_t i = 0; i < frames.count; i++)
        agrees |= frames.at[i].at.line == frame->line;
    vec_free(&frames);
    return agrees;
}

struct binary *recorded_code_open(struct recorded_code *code, const struct line_total *row,
                                  struct error *error)
{
    const char *path = row->frame.binary;
    struct binary *binary = binary_at(code, path);
    const enum binary_status status = binary_status(binary);
    const bool is_found = status == BINARY_FOUND || status == BINARY_STRIPPED;

    if (status == BINARY_UNSUPPORTED)
        fail(error, "This proftui was built without libelf, so it cannot read programs");
    else if (status == BINARY_REBUILT || (is_found && !has_same_line(binary, &row->frame)))
        fail(error, "%.*s has been rebuilt since it was profiled; profile it again",
             TEXT_ARG(path_base_name(text_of(path))));
    else if (!is_found && *path == '[')
        fail(error, "The code of %s is in no file that can be read", path);
    else if (!is_found)
        fail(error, "Cannot read %s; --symfs DIR says where to look", path);
    else
        return binary;
    return NULL;
}

void recorded_code_close(struct recorded_code *code)
{
    for (size_t i = 0; i < code->opened.count; i++)
        binary_close(code->opened.at[i].binary);
    vec_free(&code->opened);
}
