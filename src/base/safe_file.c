#include "base/safe_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_DESCRIPTOR = -1, LINK_LIMIT = 40 };

static char *volatile temporary;

void safe_file_abandon(void)
{
    if (temporary)
        unlink(temporary);
}

/* The length of the path up to and with its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* The open descriptor that the path is a name for. Opening such a name afresh would lose the
 * offset and the append mode that the shell gave it. */
static int descriptor_named(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;

    int64_t number;
    const int length = folder_length(path);
    if (!text_to_integer(text_of(path + length), &number) || number < 0 || number > INT_MAX)
        return NO_DESCRIPTOR;

    /* On Linux this also recognises /proc/self/fd. */
    char *folder = string_printf("%.*s.", length, path);
    char *real_folder = realpath(folder, NULL);
    char *descriptors = realpath("/dev/fd", NULL);
    const bool is_descriptor = real_folder && descriptors && strcmp(real_folder, descriptors) == 0;
    free(folder);
    free(real_folder);
    free(descriptors);
    return is_descriptor ? (int)number : NO_DESCRIPTOR;
}

/* Unlike realpath(), this follows a link to a file that is yet to be made, and stops at the name
 * of a descriptor. To be freed. */
static char *follow_links(const char *path)
{
    char *current = text_copy(text_of(path));
    for (int links = 0; links < LINK_LIMIT && descriptor_named(current) == NO_DESCRIPTOR; links++) {
        char contents[PATH_MAX];
        const ssize_t length = readlink(current, contents, sizeof contents);
        if (length <= 0)
            break;

        const int kept = contents[0] == '/' ? 0 : folder_length(current);
        char *next = string_printf("%.*s%.*s", kept, current, (int)length, contents);
        free(current);
        current = next;
    }
    return current;
}

static int descriptor_behind(const char *path)
{
    char *target = follow_links(path);
    const int descriptor = descriptor_named(target);
    free(target);
    return descriptor;
}

static bool is_stream(const struct stat *status)
{
    return S_ISFIFO(status->st_mode) || S_ISCHR(status->st_mode);
}

enum destination destination_of(const char *path)
{
    struct stat status;
    if (descriptor_behind(path) != NO_DESCRIPTOR)
        return DESTINATION_STREAM;
    if (stat(path, &status) != 0)
        return DESTINATION_NEW;
    if (is_stream(&status))
        return DESTINATION_STREAM;

    /* A folder cannot be replaced, as opening it will say. */
    return S_ISREG(status.st_mode) ? DESTINATION_EXISTING : DESTINATION_NEW;
}

static int refuse(int cause)
{
    errno = cause;
    return NO_DESCRIPTOR;
}

static int open_stream(const char *path)
{
    struct stat status;
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && is_stream(&status)))
        return descriptor;

    /* A file has taken the stream's place. */
    close(descriptor);
    return refuse(EEXIST);
}

static mode_t usual_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* It is made beside the target, as only a rename within one file system is atomic. */
static int open_temporary(struct safe_file *file, mode_t mode)
{
    file->target = follow_links(file->name);
    temporary = string_printf("%.*s.proftui-XXXXXX", folder_length(file->target), file->target);

    const int descriptor = mkstemp(temporary);
    if (descriptor >= 0)
        fchmod(descriptor, mode);
    return descriptor;
}

static int open_destination(struct safe_file *file)
{
    const int inherited = descriptor_behind(file->name);
    if (inherited != NO_DESCRIPTOR)
        return dup(inherited);

    struct stat status;
    if (stat(file->name, &status) != 0)
        return errno == ENOENT ? open_temporary(file, usual_mode()) : NO_DESCRIPTOR;
    if (is_stream(&status))
        return open_stream(file->name);
    if (!S_ISREG(status.st_mode))
        return refuse(S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP);

    /* A rename would get round a file's write protection. */
    if (access(file->name, W_OK) != 0)
        return NO_DESCRIPTOR;
    return open_temporary(file, status.st_mode & 0777);
}

static void forget_names(struct safe_file *file)
{
    char *name = temporary;
    temporary = NULL;
    free(name);
    free(file->target);
}

bool safe_file_open(struct safe_file *file, const char *path, bool may_replace, struct error *error)
{
    *file = (struct safe_file){.name = path, .may_replace = may_replace};
    file->output.descriptor = open_destination(file);
    if (file->output.descriptor >= 0)
        return true;

    fail(error, "%s: %s", path, strerror(errno));
    forget_names(file);
    return false;
}

/* link() tests the name and takes it in one step. */
static bool rename_if_free(const char *from, const char *to)
{
    if (link(from, to) == 0) {
        unlink(from);
        return true;
    }

    /* FAT and some network file systems have no links, so there an empty file claims the name. */
    const int claim = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (claim < 0)
        return false;
    close(claim);
    return rename(from, to) == 0;
}

static bool put_in_place(const struct safe_file *file)
{
    if (file->may_replace)
        return rename(temporary, file->target) == 0;
    return rename_if_free(temporary, file->target);
}

bool safe_file_close(struct safe_file *file, struct error *error)
{
    struct output *output = &file->output;
    if (error->message)
        output->buffer.count = 0;

    /* Some file systems report a full disk only now. */
    if (output_finish(output) && file->target && fsync(output->descriptor) != 0)
        output->failure = errno;
    if (close(output->descriptor) != 0 && !output->failure)
        output->failure = errno;

    if (file->target && !output->failure && !error->message && !put_in_place(file))
        output->failure = errno;

    /* A reader that has had enough, such as head, is not a failure. */
    if (output->failure && output->failure != EPIPE)
        fail(error, "%s: %s", file->name, strerror(output->failure));
    if (error->message)
        safe_file_abandon();
    forget_names(file);
    return !error->message;
}
