#include "base/fatal.h"

#include "base/safe_file.h"

#include <signal.h>
#include <unistd.h>

static void (*volatile exit_handler)(void);

static void tidy_up(void)
{
    safe_file_abandon();
    if (exit_handler)
        exit_handler();
}

_Noreturn void fatal_signal(int number)
{
    tidy_up();
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);

    /* ThreadSanitizer runs a handler with every signal blocked. */
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number);
}

void fatal_prepare(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGXCPU,
                                  SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        struct sigaction old;
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = fatal_signal, .sa_flags = SA_NODEFER},
                      NULL);
    }
    /* A closed pipe and a file size limit are errors of a write, which can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    memory_on_exhaustion(tidy_up);
}

void fatal_on_exit(void (*handler)(void))
{
    exit_handler = handler;
}
