/* Growable arrays. A zeroed one is empty. The macros evaluate `vec` more than once. */
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include "base/memory.h"

#include <stdint.h>

#define VEC(type)        \
    struct {             \
        type *at;        \
        size_t count;    \
        size_t capacity; \
    }

typedef VEC(uint32_t) id_vec;

void ids_reverse(uint32_t *ids, size_t count);

void *vec_grown(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));
void *vec_extended(void *items, size_t *count, size_t *capacity, size_t wanted, size_t size);

#define vec_reserve(vec, wanted)          \
    ((void)((wanted) > (vec)->capacity && \
            ((vec)->at = vec_grown((vec)->at, &(vec)->capacity, (wanted), sizeof *(vec)->at))))

/* Lengthens the array to at least `wanted` items; the new ones are zero. */
#define vec_extend(vec, wanted)                                                            \
    ((void)((vec)->at = vec_extended((vec)->at, &(vec)->count, &(vec)->capacity, (wanted), \
                                     sizeof *(vec)->at)))

#define vec_push(vec, ...) \
    (vec_reserve(vec, (vec)->count + 1), (vec)->at[(vec)->count] = (__VA_ARGS__), (vec)->count++)

#define vec_last(vec) (&(vec)->at[(vec)->count - 1])

#define vec_free(vec) (free((vec)->at), (vec)->at = NULL, (vec)->count = (vec)->capacity = 0)

#endif
