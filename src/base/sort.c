#include "base/sort.h"

#include "base/memory.h"
#include "base/progress.h"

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

/* Of the sorted runs that meet at `middle`. `spare` has room for the first. */
static void merge(struct named *items, size_t middle, size_t count, struct named *spare)
{
    memcpy(spare, items, middle * sizeof *items);
    for (size_t left = 0, right = middle, to = 0; left < middle; to++) {
        if (right < count && by_name(&items[right], &spare[left]) < 0)
            items[to] = items[right++];
        else
            items[to] = spare[left++];
    }
}

/* A million names take half a second, and qsort() cannot be stopped. So it gets them in pieces. */
bool sort_named(struct named *items, size_t count)
{
    enum { PIECE = 1 << 15 };
    if (count <= PIECE) {
        qsort(items, count, sizeof *items, by_name);
        return true;
    }

    bool goes_on = true;
    for (size_t first = 0; first < count && goes_on; first += PIECE) {
        qsort(items + first, MIN(PIECE, count - first), sizeof *items, by_name);
        goes_on = progress_poll(first, 2 * count);
    }

    struct named *spare = memory_alloc(count, sizeof *spare);
    for (size_t run = PIECE; run < count && goes_on; run *= 2) {
        for (size_t first = 0; first + run < count && goes_on; first += 2 * run) {
            merge(items + first, run, MIN(2 * run, count - first), spare);
            goes_on = progress_poll(count + run, 2 * count);
        }
    }
    free(spare);
    return goes_on;
}
