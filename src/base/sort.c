#include "base/sort.h"

#include "base/memory.h"

#include <string.h>

enum { FEW_ITEMS = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort(struct keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct keyed item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

static void distribute(const struct keyed *from, struct keyed *to, size_t count, uint64_t least,
                       unsigned shift)
{
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[((from[i].key - least) >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[next[((from[i].key - least) >> shift) % DIGITS]++] = from[i];
}

void sort_keyed(struct keyed *items, size_t count)
{
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    uint64_t least = UINT64_MAX, most = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        is_sorted &= items[i].key >= most;
        least = MIN(least, items[i].key);
        most = MAX(most, items[i].key);
    }
    if (is_sorted)
        return;

    struct keyed *const spare = memory_alloc(count, sizeof *spare);
    struct keyed *from = items;
    for (unsigned shift = 0; shift < 64 && (most - least) >> shift; shift += DIGIT_BITS) {
        struct keyed *to = from == items ? spare : items;
        distribute(from, to, count, least, shift);
        from = to;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
}

static int by_name(const void *left, const void *right)
{
    const struct named *a = left, *b = right;
    int order = text_compare(a->first, b->first);
    order = order ? order : text_compare(a->second, b->second);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

void sort_named(struct named *items, size_t count)
{
    qsort(items, count, sizeof *items, by_name);
}
