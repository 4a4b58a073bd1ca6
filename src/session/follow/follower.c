#include "session/follow/follower.h"

#include "base/fatal.h"
#include "base/progress.h"
#include "document/adopt.h"
#include "document/pack.h"
#include "formats/registry.h"
#include "session/follow/tail.h"
#include "session/loading.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A packed document follows, or else the message of an error. */
struct message_head {
    uint64_t length; /* with this head */
    uint32_t run;
    uint16_t is_last;
    uint16_t has_document;
};

struct follower {
    pid_t process;
    int socket;
    struct buffer message; /* as much as has arrived */
};

/* What the other process works from. */
struct serving {
    const char *path;
    const struct load_options *options;
    int browser;
    uint32_t run;
};

/* Without a document, it sends the error. */
static void send_snapshot(const struct serving *serving, const struct load *load, bool is_last)
{
    struct message_head head = {
        .run = serving->run, .is_last = is_last, .has_document = !load->error->message};
    struct output output = {.descriptor = serving->browser};
    buffer_repeat(&output.buffer, 0, sizeof head);
    if (head.has_document)
        document_pack(&output.buffer, load->document, load->functions);
    else
        buffer_add_string(&output.buffer, load->error->message);

    head.length = output.buffer.count;
    memcpy(output.buffer.at, &head, sizeof head);
    if (!output_finish(&output))
        _exit(EXIT_SUCCESS);
}

/* A program that has not started yet has not made its file. */
static int await_file(const struct serving *serving, struct load *load)
{
    for (bool is_first_try = true;; is_first_try = false) {
        const int descriptor = open(serving->path, O_RDONLY | O_NONBLOCK);
        if (descriptor >= 0)
            return descriptor;

        if (is_first_try) {
            load_fail_at(load, WHOLE_FILE, "%s", strerror(errno));
            send_snapshot(serving, load, false);
            error_clear(load->error);
        }
        tail_pause(serving->browser);
    }
}

/* Reads the file until it is replaced. False if nothing can come after it. */
static bool serve_run(struct serving *serving)
{
    const bool is_piped = strcmp(serving->path, "-") == 0;
    struct functions functions = {0};
    struct document document = {0};
    struct error error = {0};
    struct load load = {.name = is_piped ? "standard input" : serving->path,
                        .options = serving->options,
                        .functions = &functions,
                        .document = &document,
                        .error = &error};

    struct tail tail;
    const int descriptor = is_piped ? STDIN_FILENO : await_file(serving, &load);
    load.input = tail_open(&tail, is_piped ? NULL : serving->path, descriptor, serving->browser);
    load.path = tail.path;
    load_input(&load);

    /* A snapshot has been forked somewhere inside the reader, and has come out here too. */
    if (tail.is_snapshot) {
        send_snapshot(serving, &load, false);
        _exit(EXIT_SUCCESS);
    }

    tail_await_snapshot(&tail);
    send_snapshot(serving, &load, !tail.path);

    /* A perf.data is read afresh each time that it grows, and is one run until it is complete. */
    const bool has_grown = tail.path && !tail.has_ended && tail_await_change(&tail);
    if (!has_grown || !document_is_incomplete(&document))
        serving->run++;

    close(descriptor);
    document_free(&document);
    functions_free(&functions);
    error_clear(&error);
    return tail.path != NULL;
}

static _Noreturn void serve(struct serving serving)
{
    /* The terminal is the browser's: its signals are not meant for this process, and an end of
     * this process must leave it alone. */
    setpgid(0, 0);
    fatal_on_exit(NULL);
    progress_watch(NULL, NULL);
    signal(SIGTERM, SIG_DFL);

    while (serve_run(&serving))
        continue;
    _exit(EXIT_SUCCESS);
}

struct follower *follower_start(const char *path, const struct load_options *options,
                                struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fail(error, "cannot follow %s: %s", path, strerror(errno));
        return NULL;
    }

    const pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        serve((struct serving){.path = path, .options = options, .browser = ends[1]});
    }
    if (process < 0)
        fail(error, "cannot follow %s: %s", path, strerror(errno));

    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return NULL;
    }

    const struct follower follower = {.process = process, .socket = ends[0]};
    return memory_copy(&follower, 1, sizeof follower);
}

void follower_stop(struct follower *follower)
{
    if (!follower)
        return;

    /* A snapshot under way ends when it finds the socket closed. */
    close(follower->socket);
    kill(follower->process, SIGKILL);
    waitpid(follower->process, NULL, 0);
    vec_free(&follower->message);
    free(follower);
}

int follower_descriptor(const struct follower *follower)
{
    return follower->socket;
}

void follower_await(const struct follower *follower, int milliseconds)
{
    poll(&(struct pollfd){.fd = follower->socket, .events = POLLIN}, 1, milliseconds);
}

bool follower_is_receiving(const struct follower *follower)
{
    return follower->message.count > 0;
}

static struct message_head head_of(const struct buffer *message)
{
    struct message_head head = {.length = sizeof head};
    if (message->count >= sizeof head)
        memcpy(&head, message->at, sizeof head);
    return head;
}

void document_receive(struct text packed, struct document *document, struct functions *shared)
{
    struct functions own = {0};
    document_unpack(packed, document, &own, shared);

    function_id *in_shared = document_join_table(document, &own, shared);
    document_move_functions(document, shared, in_shared);
    free(in_shared);
    functions_free(&own);
}

static void open_message(const struct buffer *message, struct functions *functions,
                         struct snapshot *snapshot)
{
    const struct message_head head = head_of(message);
    const struct text body = text_after(buffer_text(message), sizeof head);
    *snapshot = (struct snapshot){.run = head.run, .is_last = head.is_last};
    if (!head.has_document) {
        snapshot->error.message = text_copy(body);
        return;
    }

    document_receive(body, &snapshot->document, functions);
}

bool follower_receive(struct follower *follower, struct functions *functions,
                      struct snapshot *snapshot)
{
    struct buffer *message = &follower->message;
    const size_t lacking = head_of(message).length - message->count;
    const ssize_t count =
        recv(follower->socket, buffer_room(message, lacking), lacking, MSG_DONTWAIT);
    if (count == 0) {
        *snapshot = (struct snapshot){.is_last = true};
        fail(&snapshot->error, "the process that reads the file has ended");
        return true;
    }

    message->count += (size_t)MAX(count, 0);
    if (message->count < head_of(message).length)
        return false;

    open_message(message, functions, snapshot);
    vec_free(message);
    return true;
}

void snapshot_free(struct snapshot *snapshot)
{
    document_free(&snapshot->document);
    error_clear(&snapshot->error);
    *snapshot = (struct snapshot){0};
}
