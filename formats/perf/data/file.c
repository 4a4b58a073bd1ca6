#include "formats/perf/data/file.h"

#include "formats/perf/data/abi.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_HEADER_BYTES = 16, FILE_HEADER_BYTES = 104, SECTION_BYTES = 16 };

bool perf_file_detect(struct text head)
{
    return text_starts(head, "PERFILE2") || text_starts(head, "2ELIFREP");
}

void perf_read_section(int descriptor, struct section section, struct buffer *out)
{
    char *to = buffer_room(out, section.size);
    for (uint64_t done = 0; done < section.size;) {
        const ssize_t count =
            pread(descriptor, to + done, section.size - done, (off_t)(section.offset + done));
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return;

        done += (uint64_t)count;
        out->count += (size_t)count;
    }
}

static bool holds(const struct perf_file *file, struct section section)
{
    return section.offset <= file->size && section.size <= file->size - section.offset;
}

struct bytes perf_file_section(const struct perf_file *file, struct section section,
                               struct buffer *storage)
{
    storage->count = 0;
    if (holds(file, section))
        perf_read_section(file->parts.at[0].descriptor, section, storage);

    struct bytes bytes = bytes_of(buffer_text(storage));
    bytes.big_endian = file->big_endian;
    if (storage->count < section.size)
        bytes_fail(&bytes);
    return bytes;
}

struct section take_section(struct bytes *bytes)
{
    const uint64_t offset = take_u64(bytes);
    return (struct section){offset, take_u64(bytes)};
}

/* Adds a part that is a whole file, and takes over its descriptor. */
static bool add_part(struct perf_file *file, int descriptor)
{
    struct stat facts;
    if (descriptor < 0)
        return false;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        close(descriptor);
        return false;
    }

    vec_push(&file->parts, (struct perf_part){descriptor, {0, (uint64_t)facts.st_size}});
    return true;
}

static int open_for_reading(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/* The input may show decompressed bytes, or a followed file whose name another has since taken. The
 * rest of the header is passed over, as perf rewrites it when it finishes. */
static bool is_the_input(int descriptor, struct input *input)
{
    input_need(input, sizeof(uint64_t));
    const struct text expected = input_unread(input);
    struct buffer storage = {0};
    perf_read_section(descriptor, (struct section){0, expected.length}, &storage);

    const struct text found = buffer_text(&storage);
    const size_t skipped = MIN(found.length, FILE_HEADER_BYTES);
    const bool is_same = perf_file_detect(found) &&
                         text_equal(text_after(found, skipped), text_after(expected, skipped));
    vec_free(&storage);
    return is_same;
}

static bool open_in_place(struct perf_file *file, struct load *load)
{
    const int descriptor = load->path ? open_for_reading(load->path) : -1;
    if (descriptor < 0)
        return false;

    if (!is_the_input(descriptor, load->input)) {
        close(descriptor);
        return false;
    }
    return add_part(file, descriptor);
}

static bool open_a_copy(struct perf_file *file, struct load *load)
{
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";

    char *name = string_printf("%s/proftui-XXXXXX", folder);
    struct output copy = {.descriptor = mkstemp(name)};
    if (copy.descriptor < 0)
        copy.failure = errno;
    else
        unlink(name);
    free(name);

    struct input *input = load->input;
    while (output_drain(&copy) && input_need(input, 1)) {
        buffer_add(&copy.buffer, input_unread(input));
        input->at = input->end;
    }

    const bool is_whole = output_finish(&copy);
    if (add_part(file, copy.descriptor) && is_whole)
        return true;
    return load_fail_at(load, WHOLE_FILE,
                        "cannot keep a temporary copy in %s: %s; set TMPDIR, or open the "
                        "recording as a plain file",
                        folder, strerror(copy.failure));
}

static void find_features(struct perf_file *file, uint64_t present, uint64_t table_offset)
{
    struct buffer storage = {0};
    const uint64_t count = (uint64_t)__builtin_popcountll(present);
    struct bytes table =
        perf_file_section(file, (struct section){table_offset, count * SECTION_BYTES}, &storage);

    for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++) {
        if (!(present >> feature & 1))
            continue;

        const struct section section = take_section(&table);
        if (!table.failed && holds(file, section))
            file->features[feature] = section;
        else
            file->is_cut_off = true;
    }
    vec_free(&storage);
}

static bool open_other_parts(struct perf_file *file, struct load *load)
{
    for (bool found = load->path != NULL; found;) {
        char *path = string_printf("%s.%zu", load->path, file->parts.count - 1);
        const int descriptor = open_for_reading(path);
        if (descriptor < 0 && errno != ENOENT)
            load_fail_at(load, WHOLE_FILE, "cannot open %s: %s", path, strerror(errno));
        free(path);
        found = add_part(file, descriptor);
    }

    if (file->parts.count == 1)
        load_fail_at(load, WHOLE_FILE,
                     "this is only the header of a recording made with --threads; open its folder");
    return !load->error->message;
}

static bool read_file_header(struct perf_file *file, struct load *load, struct bytes *header)
{
    file->attribute_size = take_u64(header);
    file->attributes = take_section(header);
    struct section records = take_section(header);
    take_section(header); /* the names of events, which perf no longer puts here */
    const uint64_t features = take_u64(header);
    if (header->failed || records.offset > file->size)
        return load_fail_at(load, WHOLE_FILE, "the recording is cut off before its first record");

    file->is_unfinished = records.size == 0;
    file->is_cut_off = !holds(file, records);
    if (file->is_unfinished || file->is_cut_off)
        records.size = file->size - records.offset;
    else
        find_features(file, features, records.offset + records.size);
    file->parts.at[0].records = records;

    return !(features >> FEATURE_DIR_FORMAT & 1) || open_other_parts(file, load);
}

static bool read_header(struct perf_file *file, struct load *load)
{
    struct buffer storage = {0};
    struct bytes header =
        perf_file_section(file, (struct section){0, MIN(file->size, FILE_HEADER_BYTES)}, &storage);
    const struct text magic = bytes_take(&header, sizeof(uint64_t));
    file->big_endian = header.big_endian = text_starts(magic, "2");

    if (!perf_file_detect(magic))
        load_fail_at(load, WHOLE_FILE, "it does not begin with PERFILE2, as a perf.data does");
    else if (take_u64(&header) == PIPE_HEADER_BYTES)
        file->parts.at[0].records =
            (struct section){PIPE_HEADER_BYTES, file->size - PIPE_HEADER_BYTES};
    else
        read_file_header(file, load, &header);

    vec_free(&storage);
    return !load->error->message;
}

bool perf_file_open(struct perf_file *file, struct load *load)
{
    *file = (struct perf_file){0};
    if (open_in_place(file, load))
        input_abandon(load->input);
    else if (!open_a_copy(file, load))
        return false;

    struct stat facts;
    if (load->path && stat(load->path, &facts) == 0)
        file->written = facts.st_mtime;

    file->size = file->parts.at[0].records.size;
    return read_header(file, load);
}

void perf_file_close(struct perf_file *file)
{
    for (size_t i = 0; i < file->parts.count; i++)
        close(file->parts.at[i].descriptor);
    vec_free(&file->parts);
}
