#include "session/recorded_code.h"

#include <sys/stat.h>

/* The path may be the recording machine's, or one that a reader has already found. */
static struct binary *find_binary(const char *path, const char *symfs)
{
    struct text under_symfs = text_of(path);
    if (symfs && text_take(&under_symfs, symfs) && text_starts(under_symfs, "/"))
        return binary_open(&(struct binary_request){.path = under_symfs.at, .symfs = symfs});

    struct binary *binary = binary_open(&(struct binary_request){.path = path, .symfs = symfs});
    if (!symfs || binary_status(binary) != BINARY_MISSING)
        return binary;
    binary_close(binary);
    return binary_open(&(struct binary_request){.path = path});
}

static struct binary *binary_at(struct recorded_code *code, const char *path)
{
    for (size_t i = 0; i < code->opened.count; i++)
        if (code->opened.at[i].path == path)
            return code->opened.at[i].binary;

    struct binary *binary = find_binary(path, code->session->inputs.options.symfs);
    vec_push(&code->opened, (struct recorded_binary){path, binary});
    return binary;
}

struct binary *recorded_code_open(struct recorded_code *code, const char *path, struct error *error)
{
    struct binary *binary = binary_at(code, path);
    const enum binary_status status = binary_status(binary);
    if (status == BINARY_FOUND || status == BINARY_STRIPPED)
        return binary;

    if (status == BINARY_UNSUPPORTED)
        fail(error, "This proftui was built without libelf, so it cannot read programs");
    else if (*path == '[')
        fail(error, "The code of %s is in no file that can be read", path);
    else
        fail(error, "Cannot read %s; --symfs DIR says where to look", path);
    return NULL;
}

void recorded_code_close(struct recorded_code *code)
{
    for (size_t i = 0; i < code->opened.count; i++)
        binary_close(code->opened.at[i].binary);
    vec_free(&code->opened);
}

static bool is_newer_than_profile(const struct session *session, const struct binary *binary)
{
    struct stat program, profile;
    return binary_path(binary) && stat(binary_path(binary), &program) == 0 &&
           stat(session->inputs.paths.at[0], &profile) == 0 && program.st_mtime > profile.st_mtime;
}

static bool has_line(const source_frames *frames, uint32_t line)
{
    for (size_t i = 0; i < frames->count; i++)
        if (frames->at[i].at.line == line)
            return true;
    return false;
}

enum build_match recorded_code_match(struct recorded_code *code, const char *path,
                                     const line_total_vec *rows)
{
    struct binary *binary = binary_at(code, path);
    source_frames frames = {0};
    size_t checked = 0, wrong = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct frame *frame = &rows->at[i].frame;
        if (frame->binary != path || frame->line == 0)
            continue;

        binary_frames_at(binary, frame->address, &frames);
        checked += frames.count > 0;
        wrong += frames.count > 0 && !has_line(&frames, frame->line);
    }
    vec_free(&frames);

    /* Profilers differ over the odd instruction that has several lines, so a few prove nothing. */
    const bool is_newer = is_newer_than_profile(code->session, binary);
    if (2 * wrong > checked || (is_newer && wrong > 0))
        return BUILD_DIFFERS;
    return is_newer && checked == 0 ? BUILD_IS_NEWER : BUILD_FITS;
}
