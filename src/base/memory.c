#include "base/memory.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { HUGE_PAGE_BYTES = 2 << 20 };

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

_Noreturn void memory_exhausted(void)
{
    /* Any other thread that runs out waits here for the end. */
    static pthread_mutex_t ending = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&ending);

    if (exhaustion_handler)
        exhaustion_handler();
    fputs("proftui: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *memory_checked(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    return bytes ? bytes : 1;
}

/* Page faults are most of the cost of filling a large array. The advice covers every page of the
 * block, because a mapping that advice has split can no longer be grown without a copy. */
static void *with_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE_BYTES) {
        const size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - into_page, into_page + bytes + sizeof(size_t), MADV_HUGEPAGE);
    }
#else
    (void)bytes;
#endif
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    return with_huge_pages(memory_checked(realloc(block, bytes)), bytes);
}

void *memory_alloc(size_t count, size_t size)
{
    return memory_resize(NULL, count, size);
}

void *memory_zeroed(size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    return with_huge_pages(memory_checked(calloc(1, bytes)), bytes);
}

void memory_trim(void)
{
#ifdef __GLIBC__
    /* Where another allocator stands in for glibc's, as under a sanitizer, the first call sets
     * glibc's up, which is not safe on two threads at once. */
    static pthread_mutex_t trimming = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&trimming);
    malloc_trim(0);
    pthread_mutex_unlock(&trimming);
#endif
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_alloc(count, size);
    return count ? memcpy(copy, block, count * size) : copy;
}
