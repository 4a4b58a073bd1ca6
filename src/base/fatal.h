/* Tidying up when the program is ended by a signal, a crash or a lack of memory. */
#ifndef BASE_FATAL_H
#define BASE_FATAL_H

/* From here on such an end removes a half-written export. Ignored signals stay ignored. */
void fatal_prepare(void);

/* `handler` runs too, and must be safe in a signal handler. */
void fatal_on_exit(void (*handler)(void));

/* Tidies up and ends the program by this signal. */
_Noreturn void fatal_signal(int number);

#endif
