/* Opening one file, finding its format and running the reader. */
#include "base/escape.h"
#include "base/progress.h"
#include "formats/input/mangled.h"
#include "formats/refusals.h"
#include "formats/registry.h"
#include "model/check.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORCE_IT "or give --input-format to read it as it is"

/* Trouble that no choice of format can get round. */
static bool check_bytes(struct load *load, struct text head)
{
    if (head.length == 0)
        return load_fail_at(load, WHOLE_FILE,
                            "the input is empty; a program that is killed or still running has "
                            "not written its profile");

    const char *packing = mangled_packing(head);
    if (packing)
        return load_fail_at(load, WHOLE_FILE, "it is %s", packing);

    if (mangled_line_ends(head))
        return load_fail_at(load, WHOLE_FILE,
                            "its lines end in a bare carriage return; convert it with "
                            "tr '\\r' '\\n'");
    return true;
}

/* A reader would take a prefix or a colour code for part of a name, or skip the line. Lines with
 * a prefix do no harm if they are only a log around the profile. */
static bool check_lines(struct load *load, struct text head, const struct format *format)
{
    struct buffer unprefixed = {0};
    const struct text prefix = mangled_prefix(head, &unprefixed);

    /* Detection may read into the padding that follows the input's window. */
    memset(buffer_room(&unprefixed, INPUT_PADDING), 0, INPUT_PADDING);
    const bool is_prefixed =
        prefix.length && !(format && unprefixed.count && format->detect(buffer_text(&unprefixed)));
    vec_free(&unprefixed);

    if (mangled_by_colour(head))
        return load_fail_at(load, WHOLE_FILE,
                            "not a profile in this form: its lines hold colour codes; remove them "
                            "with sed 's/\\x1b\\[[0-9;]*[mK]//g', " FORCE_IT);
    if (is_prefixed)
        return load_fail_at(load, WHOLE_FILE,
                            "not a profile in this form: its lines begin with a prefix such as "
                            "'%.*s'; remove that with cut or sed, " FORCE_IT,
                            TEXT_ARG(prefix));
    return true;
}

/* Every format and every check searches the head, which for a small file takes longer than reading
 * it. This lets them see only the first lines. NULL if that leaves any doubt. */
static const struct format *detect_from_first_lines(struct text head)
{
    enum { FIRST_BYTES = 1024 };
    if (head.length <= FIRST_BYTES || mangled_by_colour(head))
        return NULL;
    const char *line_end = find_byte(head.at + FIRST_BYTES, text_end(head), '\n');
    if (!line_end)
        return NULL;

    struct buffer lines = {0}, unprefixed = {0};
    buffer_add(&lines, text_between(head.at, line_end + 1));
    memset(buffer_room(&lines, INPUT_PADDING), 0, INPUT_PADDING);
    const struct format *format = format_detected(buffer_text(&lines));
    const bool has_prefix = mangled_prefix(buffer_text(&lines), &unprefixed).length > 0;
    vec_free(&lines);
    vec_free(&unprefixed);

    return format && format->read && !has_prefix && format->detect(head) ? format : NULL;
}

static const struct format *detect_format(struct load *load, struct text head)
{
    /* A wrong guess would not fit the first file of the sum, which has been through it all. */
    const struct format *format = load->options->joins_a_sum ? detect_from_first_lines(head) : NULL;
    if (format)
        return format;

    format = format_detected(head);
    if (!check_lines(load, head, format))
        return NULL;
    if (!format)
        load_fail_at(load, WHOLE_FILE,
                     "not a profile in any format that proftui recognises (--help lists them, and "
                     "--input-format chooses one)");
    return format;
}

static const struct format *choose_format(struct load *load)
{
    input_need(load->input, DETECTION_BYTES);
    const struct text head = input_unread(load->input);
    if (!check_bytes(load, head))
        return NULL;

    const char *chosen = load->options->format;
    const struct format *format = chosen ? format_named(chosen) : detect_format(load, head);
    if (format && !format->read) {
        load_fail_at(load, WHOLE_FILE, "%s", format->refusal);
        return NULL;
    }
    return format;
}

/* Builders know nothing of files, so their messages lack the name. */
static void name_the_file(struct load *load, struct error *cause)
{
    if (text_starts(text_of(cause->message), load->name) &&
        cause->message[strlen(load->name)] == ':')
        fail(load->error, "%s", cause->message);
    else
        load_fail_at(load, WHOLE_FILE, "%s", cause->message);
}

static bool check_document(const struct document *document, struct error *error)
{
    if (document->profile && !profile_check(document->profile, error))
        return false;
    return !document->baseline || profile_check(document->baseline, error);
}

static bool read_document(struct load *load)
{
    const struct format *format = choose_format(load);
    if (!format)
        return false;
    load->document->format = format->name;
    load->document->title = format->description;
    if (!format->read(load))
        return fail(load->error, "not a valid %s", format->description);
    if (progress_cancelled())
        return fail(load->error, "cancelled");
    if (!check_document(load->document, load->error))
        return false;
    tracks_finish(&load->document->tracks);

    /* Reading to the end checks the compressed file's checksum. */
    do
        load->input->at = load->input->end;
    while (input_more(load->input));
    return !progress_cancelled() || fail(load->error, "cancelled");
}

static void read_with_memory(struct load *load)
{
    if (load->memory) {
        read_document(load);
        return;
    }

    struct reader_memory memory = {0};
    load->memory = &memory;
    read_document(load);
    load->memory = NULL;
    reader_memory_free(&memory);
}

bool load_input(struct load *load)
{
    struct input_status *status = load->input->status;
    struct error *const error = load->error;
    struct error cause = {0};
    load->error = &cause;
    read_with_memory(load);
    load->error = error;
    const struct warnings *warnings = &load->document->warnings;
    if (status->cut_off && !status->is_growing)
        load_warn_at(load, AT_BYTE(status->read), "the %s data is cut off here", status->cut_off);
    if (status->trailing)
        load_warn_at(load, WHOLE_FILE, "ignored other bytes after the end of the %s data",
                     status->trailing);

    /* Trouble with the bytes explains whatever the reader made of them. */
    if (status->failure.message)
        name_the_file(load, &status->failure);
    else if (cause.message && status->cut_off)
        load_fail_at(load, WHOLE_FILE, "the %s data is cut off, and what is left cannot be read",
                     status->cut_off);
    else if (cause.message)
        name_the_file(load, &cause);
    else if (load->options->strict && warnings->count)
        fail(error, "%s (fatal because of --strict)", warnings->listed.at[0]);
    error_clear(&cause);
    error_clear(&status->failure);
    input_close(load->input);
    if (error->message)
        document_free(load->document);
    return !error->message;
}

bool load_descriptor(struct load *load, int descriptor)
{
    struct input_status status = {0};
    load->input = input_open(descriptor, &status);
    return load_input(load);
}

/* `perf record` writes a folder with --threads or --kcore. NULL for anything else; to be freed. */
static char *recording_in(const char *folder)
{
    char *path = string_printf("%s/data", folder);
    if (access(path, F_OK) == 0)
        return path;

    free(path);
    return NULL;
}

/* Go's own tool also takes host:port/debug/pprof/profile, with no scheme. */
static bool is_url(struct text path)
{
    return text_starts(path, "http://") || text_starts(path, "https://") ||
           (text_find(path, "/debug/pprof/") && is_letter_or_digit(*path.at));
}

static bool refuse_url(struct load *load, const char *url)
{
    struct buffer word = {0};
    escape_shell(&word, text_of(url));
    fail(load->error, "nothing is read from the network; run: curl -fsSL %s | proftui",
         buffer_string(&word));
    vec_free(&word);
    return false;
}

static bool load_path(struct load *load, const char *path)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer beyond any cancel. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 && is_url(text_of(path)))
        return refuse_url(load, path);
    if (descriptor < 0)
        return load_fail_at(load, WHOLE_FILE, "%s", strerror(errno));

    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode))
        load->path = path;

    const bool loaded = load_descriptor(load, descriptor);
    close(descriptor);

    const char *refusal = loaded ? NULL : refusal_by_name(path);
    if (refusal) {
        error_clear(load->error);
        load_fail_at(load, WHOLE_FILE, "%s", refusal);
    }
    return loaded;
}

bool load_file(const char *path, const struct load_options *options, struct functions *functions,
               struct document *document, struct error *error)
{
    return load_next_file(path, options, functions, NULL, document, error);
}

bool load_next_file(const char *path, const struct load_options *options,
                    struct functions *functions, struct reader_memory *memory,
                    struct document *document, struct error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    struct load load = {.name = piped ? "standard input" : path,
                        .options = options,
                        .functions = functions,
                        .document = document,
                        .error = error,
                        .memory = memory};
    if (piped)
        return load_descriptor(&load, STDIN_FILENO);

    char *recording = recording_in(path);
    const bool loaded = load_path(&load, recording ? recording : path);
    free(recording);
    return loaded;
}
