/* Opening one file, finding its format and running the reader. */
#include "formats/registry.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A reader of lines would take such a file for one long line. Binary files and JSON do not mind. */
static bool has_bare_carriage_returns(struct text head)
{
    const char *first = memchr(head.at, '\r', head.length);
    return first && first + 1 < text_end(head) && !memchr(head.at, '\n', head.length) &&
           !memchr(head.at, '\0', head.length) && !text_starts(head, "{");
}

static const struct format *choose_format(struct load *load)
{
    input_need(load->input, DETECTION_BYTES);
    const struct text head = input_unread(load->input);
    if (head.length == 0) {
        load_fail_at(load, WHOLE_FILE,
                     "the input is empty; a program that is killed or still running has not "
                     "written its profile");
        return NULL;
    }
    if (has_bare_carriage_returns(head)) {
        load_fail_at(load, WHOLE_FILE,
                     "its lines end in a bare carriage return; convert it with tr '\\r' '\\n'");
        return NULL;
    }
    const struct format *format =
        load->options->format ? format_named(load->options->format) : format_detected(head);
    if (!format)
        load_fail_at(load, WHOLE_FILE,
                     "not a profile in any format that proftui reads (--help lists them)");
    else if (!format->read)
        load_fail_at(load, WHOLE_FILE, "%s", format->refusal);
    return format && format->read ? format : NULL;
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

static bool read_document(struct load *load)
{
    const struct format *format = choose_format(load);
    if (!format)
        return false;
    load->document->format = format->name;
    load->document->title = format->description;
    if (!format->read(load))
        return fail(load->error, "not a valid %s", format->description);
    /* Reading to the end checks the compressed file's checksum. */
    do
        load->input->at = load->input->end;
    while (input_more(load->input));
    return true;
}

bool load_descriptor(struct load *load, int descriptor)
{
    struct input_status status = {0};
    struct error *const error = load->error;
    struct error cause = {0};
    load->input = input_open(descriptor, &status);
    load->error = &cause;
    read_document(load);
    load->error = error;
    const struct warnings *warnings = &load->document->warnings;
    if (status.cut_off)
        load_warn_at(load, AT_BYTE(status.read), "the %s data is cut off here", status.cut_off);
    /* Trouble with the bytes explains whatever the reader made of them. */
    if (status.failure.message)
        name_the_file(load, &status.failure);
    else if (cause.message && status.cut_off)
        load_fail_at(load, WHOLE_FILE, "the %s data is cut off, and what is left cannot be read",
                     status.cut_off);
    else if (cause.message)
        name_the_file(load, &cause);
    else if (load->options->strict && warnings->count)
        fail(error, "%s (fatal because of --strict)", warnings->listed.at[0]);
    error_clear(&cause);
    error_clear(&status.failure);
    input_close(load->input);
    if (error->message)
        document_free(load->document);
    return !error->message;
}

bool load_file(const char *path, const struct load_options *options, struct functions *functions,
               struct document *document, struct error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    struct load load = {.name = piped ? "standard input" : path,
                        .options = options,
                        .functions = functions,
                        .document = document,
                        .error = error};
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer beyond any cancel. */
    const int descriptor = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat facts;
    if (descriptor < 0 || fstat(descriptor, &facts) != 0)
        return load_fail_at(&load, WHOLE_FILE, "%s", strerror(errno));
    load.path = !piped && S_ISREG(facts.st_mode) ? path : NULL;
    const bool loaded = load_descriptor(&load, descriptor);
    if (!piped)
        close(descriptor);
    return loaded;
}
