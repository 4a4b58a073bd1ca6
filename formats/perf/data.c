/* perf.data has no names in it, so the user's own `perf script` reads it for us. */
#include "base/process.h"
#include "base/progress.h"
#include "formats/perf/locate.h"
#include "formats/perf/script/namesakes.h"
#include "formats/perf/script/read.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAGIC_BYTES = 8, COMPLAINT_BYTES = 400, WAIT_MILLISECONDS = 2 };

struct perf {
    pid_t pid; /* also its process group, which holds the helpers that it starts */
    int output;
    FILE *messages; /* a file, because a pipe that filled up would stall it */
};

static bool detect(struct text head)
{
    return text_starts(head, "PERFILE2") || text_starts(head, "2ELIFREP");
}

/* The input shows decompressed bytes, so the file itself is asked. */
static bool is_plain_file(const char *path)
{
    char magic[MAGIC_BYTES];
    const int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return false;
    const bool whole = read(descriptor, magic, sizeof magic) == sizeof magic;
    close(descriptor);
    return whole && detect((struct text){magic, sizeof magic});
}

/* Returns 0 or an errno value. */
static int start(struct perf *perf, const char *path)
{
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);

    const char *const arguments[] = {"perf", "script", "-i", path, NULL};
    const struct process_setup setup = {arguments, NO_STREAM, ends[1], fileno(perf->messages),
                                        true};
    const int failure = process_start(&setup, &perf->pid);
    close(ends[1]);
    perf->output = ends[0];
    if (failure)
        close(ends[0]);
    return failure;
}

/* Gives the wait status. */
static int reap(const struct perf *perf, bool abandoned)
{
    int status = 0;
    close(perf->output);
    while (waitpid(perf->pid, &status, WNOHANG) == 0) {
        if (abandoned || !progress_poll(0, 0))
            kill(-perf->pid, SIGKILL);
        poll(NULL, 0, WAIT_MILLISECONDS);
    }
    return status;
}

/* Adds the start of what perf said, on one line. */
static void add_complaint(struct buffer *out, FILE *messages)
{
    char said[COMPLAINT_BYTES];
    rewind(messages);
    struct text rest = {said, fread(said, 1, sizeof said, messages)}, line;
    for (const char *lead = ": "; text_take_line(&rest, &line);) {
        if (text_trim(line).length == 0)
            continue;
        buffer_add_string(out, lead);
        buffer_add(out, text_trim(line));
        lead = " ";
    }
}

/* When perf fails, that is the cause to report, rather than what became of its output. */
static void report_outcome(struct load *load, const struct perf *perf, int status, bool has_profile)
{
    struct buffer message = {0};
    if (WIFSIGNALED(status))
        buffer_printf(&message, "perf script was killed by signal %d", WTERMSIG(status));
    else if (status)
        buffer_printf(&message, "perf script failed with status %d", WEXITSTATUS(status));
    else
        buffer_add_string(&message,
                          has_profile ? "perf script warns" : "perf script gave no samples");
    add_complaint(&message, perf->messages);
    if (!has_profile)
        load_fail_at(load, WHOLE_FILE, "%s", buffer_string(&message));
    else if (status)
        load_warn_at(load, WHOLE_FILE, "later samples are missing, because %s",
                     buffer_string(&message));
    else if (text_find(buffer_text(&message), " lost "))
        load_warn_at(load, WHOLE_FILE, "%s", buffer_string(&message));
    vec_free(&message);
}

static bool read_output(struct load *load, const struct perf *perf)
{
    struct input_status status = {0};
    struct error cause = {0};
    struct load text = *load;
    text.input = input_open(perf->output, &status);
    text.error = &cause;
    const bool has_profile = perf_script_read(&text);
    const bool was_silent = text.input->line == 0;
    input_close(text.input);
    const int outcome = reap(perf, status.failure.message != NULL);
    if (status.failure.message || progress_cancelled())
        fail(load->error, "%s", progress_cancelled() ? "cancelled" : status.failure.message);
    else if (has_profile || outcome || was_silent)
        report_outcome(load, perf, outcome, has_profile);
    else
        fail(load->error, "%s", cause.message);
    error_clear(&cause);
    error_clear(&status.failure);
    return !load->error->message;
}

static bool read_perf_data(struct load *load)
{
    if (!is_plain_file(load->path))
        return fail(load->error, "perf needs a perf.data as a plain file, not piped or compressed; "
                                 "save or unpack it first, or pipe in the output of 'perf script'");
    struct perf perf = {.messages = tmpfile()};
    if (!perf.messages)
        return fail(load->error, "cannot make a temporary file for perf's messages: %s",
                    strerror(errno));
    const int failure = start(&perf, load->path);
    if (failure == ENOENT)
        fail(load->error, "reading a perf.data needs perf, which is not on the PATH; install it, "
                          "or open the output of 'perf script' from the machine that recorded it");
    else if (failure)
        fail(load->error, "cannot run perf script: %s", strerror(failure));
    const bool loaded = !failure && read_output(load, &perf);
    fclose(perf.messages);
    return loaded;
}

const struct format perf_data_format = {.name = "perf-data",
                                        .description = "perf recording",
                                        .kind = "perf",
                                        .detect = detect,
                                        .read = read_perf_data,
                                        .join = namesakes_join,
                                        .locate = perf_locate};
