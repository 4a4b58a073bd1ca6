#include "symbols/symbol_table.h"

#include "base/sort.h"
#include "names/demangle.h"

static bool covers(const struct symbol *symbol, uint64_t address)
{
    return address >= symbol->address && address - symbol->address < symbol->size;
}

static unsigned gprof_rank(const struct symbol_candidate *candidate)
{
    const size_t underscores = strspn(candidate->symbol.name, "_");
    unsigned rank = 2 - (unsigned)MIN(underscores, 2);
    if (candidate->binding != BINDING_LOCAL)
        rank += 4;
    if (candidate->is_function)
        rank += 8;
    return rank;
}

/* perf compares names as it prints them. Fewer leading underscores win, and then more letters. */
static int64_t perf_name_rank(const char *symbol)
{
    struct buffer readable = {0};
    const char *name = symbol;
    if (looks_mangled(text_of(symbol)) && demangle(&readable, text_of(symbol), WITHOUT_PARAMETERS))
        name = buffer_string(&readable);

    const int64_t rank = (int64_t)strlen(name) - (int64_t)strspn(name, "_") * INT32_MAX;
    vec_free(&readable);
    return rank;
}

/* Nearly all the aliases in a C++ program are the variants of a constructor or a destructor, such
 * as C1 and C2. They read the same, so they need not be demangled. */
static bool are_variants(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;

    if (same == 0 || (a[same - 1] != 'C' && a[same - 1] != 'D'))
        return false;
    return is_digit(a[same]) && is_digit(b[same]) && strcmp(a + same + 1, b + same + 1) == 0;
}

static bool perf_prefers(const struct symbol_candidate *later, const struct symbol_candidate *best)
{
    if (!later->symbol.size != !best->symbol.size)
        return later->symbol.size != 0;
    if (later->binding != best->binding)
        return later->binding > best->binding;
    if (are_variants(later->symbol.name, best->symbol.name))
        return false;
    return perf_name_rank(later->symbol.name) > perf_name_rank(best->symbol.name);
}

static bool is_preferred(const struct symbol_candidate *later, const struct symbol_candidate *best,
                         enum alias_choice choice)
{
    switch (choice) {
    case ALIAS_AS_PERF:
        return perf_prefers(later, best);
    case ALIAS_AS_GPROF:
        return gprof_rank(later) > gprof_rank(best);
    case ALIAS_LATEST:
        break;
    }
    return true;
}

/* perf does this before it chooses, and only to the last of several aliases. So among symbols that
 * all lack a size, as the kernel's do, the last one wins. */
static void reach_next(struct symbol_candidate *candidate, uint64_t next_address)
{
    const uint64_t end = MIN(candidate->limit, next_address);
    if (candidate->symbol.size == 0 && end > candidate->symbol.address)
        candidate->symbol.size = end - candidate->symbol.address;
}

/* A label inside a function that has a size does not start another function. */
static bool is_inner_label(const struct symbol_table *table,
                           const struct symbol_candidate *candidate)
{
    return !candidate->is_function && table->symbols.count &&
           covers(vec_last(&table->symbols), candidate->symbol.address);
}

static struct keyed *order_candidates(const struct symbol_table *table)
{
    const size_t count = table->candidates.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){table->candidates.at[i].symbol.address, i};
    sort_keyed(order, count);
    return order;
}

void symbol_table_settle(struct symbol_table *table, enum alias_choice choice)
{
    struct symbol_candidate *candidates = table->candidates.at;
    const size_t count = table->candidates.count;
    struct keyed *order = order_candidates(table);
    vec_reserve(&table->symbols, count);

    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && order[next].key == order[first].key)
            next++;
        if (choice == ALIAS_AS_PERF)
            reach_next(&candidates[order[next - 1].id],
                       next < count ? order[next].key : UINT64_MAX);

        const struct symbol_candidate *best = &candidates[order[first].id];
        for (size_t i = first + 1; i < next; i++)
            if (is_preferred(&candidates[order[i].id], best, choice))
                best = &candidates[order[i].id];

        if (choice != ALIAS_AS_PERF || !is_inner_label(table, best))
            vec_push(&table->symbols, best->symbol);
    }
    free(order);
    vec_free(&table->candidates);
}

void symbol_table_free(struct symbol_table *table)
{
    vec_free(&table->symbols);
    vec_free(&table->candidates);
    arena_free(&table->names);
    *table = (struct symbol_table){0};
}

uint32_t symbol_table_before(const struct symbol_table *table, uint64_t address)
{
    const struct symbol *symbols = table->symbols.at;
    if (table->symbols.count == 0 || address < symbols[0].address)
        return NO_ID;

    size_t found = 0;
    for (size_t left = table->symbols.count; left > 1; left -= left / 2)
        found += symbols[found + left / 2].address <= address ? left / 2 : 0;
    return (uint32_t)found;
}

const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address)
{
    /* Assembly code may nest a few entry points in one function, which goes on after them. */
    enum { MOST_NESTED = 8 };
    const uint32_t last = symbol_table_before(table, address);
    for (uint32_t back = 0; last != NO_ID && back <= MIN(last, MOST_NESTED); back++)
        if (covers(&table->symbols.at[last - back], address))
            return &table->symbols.at[last - back];
    return NULL;
}
