/* Checked allocation. Running out of memory ends the program with a message. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Each result is released with free(). */
void *memory_alloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *memory_zeroed(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Gives freed memory back to the system, after a step that has freed much. */
void memory_trim(void);

/* For a library's allocation: returns `block` unless it is NULL. */
void *memory_checked(void *block) __attribute__((returns_nonnull));
_Noreturn void memory_exhausted(void);

/* `handler` runs before the out-of-memory message, to give the terminal back. */
void memory_on_exhaustion(void (*handler)(void));

#endif
