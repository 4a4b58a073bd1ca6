#include "base/process.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int redirect(posix_spawn_file_actions_t *actions, int descriptor, int stream)
{
    if (descriptor == NO_STREAM)
        return posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_RDWR, 0);
    return posix_spawn_file_actions_adddup2(actions, descriptor, stream);
}

static void set_attributes(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

int process_start(const struct process_setup *setup, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) || posix_spawnattr_init(&attributes) ||
        redirect(&actions, setup->output, STDOUT_FILENO) ||
        redirect(&actions, setup->messages, STDERR_FILENO) ||
        redirect(&actions, setup->input, STDIN_FILENO))
        memory_exhausted();
    set_attributes(&attributes);

    /* POSIX promises not to change the arguments; their type is older than const. */
    char *const *arguments;
    memcpy(&arguments, &setup->arguments, sizeof arguments);
    const int failure =
        posix_spawnp(process, arguments[0], &actions, &attributes, arguments, environ);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool process_succeeds(pid_t process)
{
    int status = 0;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
