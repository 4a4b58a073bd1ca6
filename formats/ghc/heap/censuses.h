/* Gathers censuses for the .hp reader and the eventlog reader alike. A band is only a key until the
 * end of the file, because what it stands for may not be known before then. */
#ifndef FORMATS_GHC_HEAP_CENSUSES_H
#define FORMATS_GHC_HEAP_CENSUSES_H

#include "formats/format.h"

/* Numbered as in an eventlog. */
enum breakdown {
    BY_UNKNOWN,
    BY_STACK,
    BY_MODULE,
    BY_DESCRIPTION,
    BY_TYPE,
    BY_RETAINER,
    BY_BIOGRAPHY,
    BY_CLOSURE_TYPE,
    BY_INFO_TABLE,
    BY_ERA,
    BREAKDOWN_COUNT
};

struct censuses {
    struct heap *heap;
    struct interner keys; /* by band */
    id_vec successor;     /* by band: the one that last followed it */
    band_id last;
    size_t band_count;   /* of the keys, the ones that whole censuses have brought */
    size_t sample_count; /* the samples of whole censuses */
    int64_t nanoseconds; /* when the open census was taken */
    bool open;
    bool overflowed;
};

/* A census that is still open is dropped. */
void censuses_begin(struct censuses *censuses, int64_t nanoseconds);

band_id censuses_find_band(struct censuses *censuses, struct text key);

/* Censuses list their bands in much the same order, so this is the one that came next last time.
 * NO_ID before the first. */
static inline band_id censuses_expected_band(const struct censuses *censuses)
{
    return censuses->successor.count ? censuses->successor.at[censuses->last] : NO_ID;
}

/* These two add to the open census. */
static inline void censuses_add_to_band(struct censuses *censuses, band_id band, int64_t bytes)
{
    heap_add_sample(censuses->heap, band, bytes);
    censuses->last = band;
}

static inline void censuses_add(struct censuses *censuses, struct text key, int64_t bytes)
{
    band_id band = censuses_expected_band(censuses);
    if (band == NO_ID || !text_equal(censuses->keys.texts.at[band], key))
        band = censuses_find_band(censuses, key);
    censuses_add_to_band(censuses, band, bytes);
}

/* These two do nothing unless a census is open. */
void censuses_end(struct censuses *censuses);
void censuses_drop(struct censuses *censuses);

/* The next band, as one function named after it. */
void censuses_name_band(struct censuses *censuses, struct functions *functions, struct text label,
                        enum breakdown breakdown);

/* Completes the heap, once the reader has added a band for each of the first `band_count` keys. */
bool censuses_finish(struct censuses *censuses, enum breakdown breakdown, struct load *load);

/* Says why a profile that was asked for has no band. `taken` counts the real censuses, and
 * `selectors` are the flags that restrict them, as far as they are known. To be freed. */
char *censuses_explain_absence(size_t taken, struct text selectors);

void censuses_free(struct censuses *censuses);

#endif
