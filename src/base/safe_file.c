#include "base/safe_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *volatile temporary;

void safe_file_abandon(void)
{
    if (temporary)
        unlink(temporary);
}

static mode_t usual_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* A link is followed, and a file that is replaced keeps its permissions. */
static int open_temporary(struct safe_file *file, const struct stat *existing)
{
    if (existing && access(file->name, W_OK) != 0)
        return -1;
    file->target = existing ? realpath(file->name, NULL) : text_copy(text_of(file->name));
    if (!file->target)
        return -1;
    const char *slash = strrchr(file->target, '/');
    temporary = string_printf("%.*s.proftui-XXXXXX", slash ? (int)(slash + 1 - file->target) : 0,
                              file->target);
    const int descriptor = mkstemp(temporary);
    if (descriptor >= 0)
        fchmod(descriptor, existing ? existing->st_mode & 0777 : usual_mode());
    return descriptor;
}

static void forget_names(struct safe_file *file)
{
    char *name = temporary;
    temporary = NULL;
    free(name);
    free(file->target);
}

bool safe_file_open(struct safe_file *file, const char *path, struct error *error)
{
    *file = (struct safe_file){.name = path};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        file->output.descriptor = dup(STDOUT_FILENO);
    else if (exists && !S_ISREG(status.st_mode))
        file->output.descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        file->output.descriptor = open_temporary(file, exists ? &status : NULL);
    if (file->output.descriptor >= 0)
        return true;
    fail(error, "%s: %s", path, strerror(errno));
    forget_names(file);
    return false;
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
    if (file->target && !output->failure && !error->message && rename(temporary, file->target) != 0)
        output->failure = errno;
    /* A reader that has had enough, such as head, is not a failure. */
    if (output->failure && output->failure != EPIPE)
        fail(error, "%s: %s", file->name, strerror(output->failure));
    if (error->message)
        safe_file_abandon();
    forget_names(file);
    return !error->message;
}
