#include "formats/ghc/heap/censuses.h"

#include "formats/ghc/heap/retainer_sets.h"

static const char *const breakdown_names[BREAKDOWN_COUNT] = {
    [BY_UNKNOWN] = "label",
    [BY_STACK] = "cost-centre stack",
    [BY_MODULE] = "module",
    [BY_DESCRIPTION] = "closure description",
    [BY_TYPE] = "type",
    [BY_RETAINER] = "retainer set",
    [BY_BIOGRAPHY] = "biography",
    [BY_CLOSURE_TYPE] = "closure type",
    [BY_INFO_TABLE] = "info table",
    [BY_ERA] = "era",
};

void censuses_begin(struct censuses *censuses, int64_t nanoseconds)
{
    censuses_drop(censuses);
    censuses->open = true;
    censuses->nanoseconds = nanoseconds;
}

band_id censuses_find_band(struct censuses *censuses, struct text key)
{
    const band_id band = interner_add(&censuses->keys, key);
    vec_extend(&censuses->successor, censuses->keys.texts.count);
    return censuses->successor.at[censuses->last] = band;
}

void censuses_end(struct censuses *censuses)
{
    if (censuses->open && heap_end_census(censuses->heap, censuses->nanoseconds)) {
        censuses->sample_count += vec_last(&censuses->heap->censuses)->count;
        censuses->band_count = censuses->keys.texts.count;
    } else {
        censuses->overflowed |= censuses->open;
    }
    censuses_drop(censuses);
}

void censuses_drop(struct censuses *censuses)
{
    heap_drop_census(censuses->heap);
    censuses->open = false;
}

void censuses_name_band(struct censuses *censuses, struct functions *functions, struct text label,
                        enum breakdown breakdown)
{
    const struct function function = {.symbol = label,
                                      .module = breakdown == BY_MODULE ? label : TEXT("")};
    const function_id frame = functions_add(functions, &function);
    heap_add_band(censuses->heap, label, &frame, 1);
}

bool censuses_finish(struct censuses *censuses, enum breakdown breakdown, struct load *load)
{
    if (censuses->overflowed)
        return load_fail_at(load, WHOLE_FILE, "the bytes of a census overflow 64 bits");
    censuses->heap->breakdown = breakdown_names[breakdown];
    heap_finish(censuses->heap);
    if (breakdown == BY_RETAINER)
        retainer_sets_read(censuses->heap, load);
    return true;
}

char *censuses_explain_absence(size_t taken, struct text selectors)
{
    if (taken == 0)
        return string_printf(
            "the run ended before its first census; +RTS -i0.01 takes them more often");

    if (selectors.length == 0)
        selectors = TEXT("a -h flag with a name after it");
    return string_printf("every census is empty (%zu taken): %.*s selects nothing that was live; "
                         "a selector must be a whole name, as the profile without it spells it",
                         taken, TEXT_ARG(selectors));
}

void censuses_free(struct censuses *censuses)
{
    interner_free(&censuses->keys);
    vec_free(&censuses->successor);
}
