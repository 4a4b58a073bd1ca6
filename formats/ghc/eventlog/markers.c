#include "formats/ghc/eventlog/markers.h"

void markers_read(struct markers *markers, struct event *event, uint32_t thread)
{
    struct text text = bytes_take(&event->payload, bytes_left(&event->payload));
    struct mark mark = {.time = event->nanoseconds,
                        .end = NO_TIME,
                        .thread = thread,
                        .order = (uint32_t)markers->marks.count};

    if (text_take(&text, "START "))
        mark.kind = MARK_START;
    else if (text_take(&text, "STOP "))
        mark.kind = MARK_STOP;
    else if (event->type == EVENT_USER_MARKER)
        mark.kind = MARK_POINT;
    else
        return;

    mark.key = interner_add(&markers->keys, text_trim(text));
    vec_push(&markers->marks, mark);
}

static int by_time(const void *left, const void *right)
{
    const struct mark *a = left;
    const struct mark *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Gives each STOP that is still alone to the latest open START of its key, and if `by_thread`, of
 * its thread. The open ones of each form a stack, linked through `below`. */
static void pair_marks(struct markers *markers, bool by_thread)
{
    struct map top = {0}; /* the mark plus 1, or 0 for an empty stack */
    uint32_t *below = memory_alloc(markers->marks.count, sizeof *below);

    for (uint32_t i = 0; i < markers->marks.count; i++) {
        struct mark *mark = &markers->marks.at[i];
        if (mark->kind == MARK_POINT || mark->is_paired)
            continue;

        const uint64_t stack = map_pair(mark->key, by_thread ? mark->thread : 0);
        const uint32_t open = map_intern(&top, stack, 0);
        if (mark->kind == MARK_START) {
            below[i] = open;
            map_set(&top, stack, i + 1);
        } else if (open) {
            struct mark *start = &markers->marks.at[open - 1];
            start->end = mark->time;
            start->is_paired = mark->is_paired = true;
            map_set(&top, stack, below[open - 1]);
        }
    }

    free(below);
    map_free(&top);
}

/* Programs often log a marker and a START together, and a collection can come between the two. */
static bool start_together(const struct mark *point, const struct mark *start)
{
    enum { ALWAYS_NEAR = 1000000, PARTS_OF_PAIR = 4 };
    const int64_t distance = llabs(point->time - start->time);
    return distance <= MAX(ALWAYS_NEAR, (start->end - start->time) / PARTS_OF_PAIR);
}

/* Pairs a marker with a START of its text that comes just before or after it, among the marks of
 * that text. The two are one span, and the pair knows better where it ends. */
static void merge_points(struct markers *markers)
{
    uint32_t *previous = ids_unset(markers->keys.texts.count);
    for (uint32_t i = 0; i < markers->marks.count; i++) {
        struct mark *mark = &markers->marks.at[i];
        const uint32_t before = previous[mark->key];
        previous[mark->key] = i;
        if (before == NO_ID)
            continue;

        struct mark *other = &markers->marks.at[before];
        struct mark *point = mark->kind == MARK_POINT ? mark : other;
        const struct mark *start = mark->kind == MARK_POINT ? other : mark;
        if (point->kind == MARK_POINT && start->kind == MARK_START &&
            start_together(point, start)) {
            point->is_paired = true;
            previous[mark->key] = NO_ID;
        }
    }
    free(previous);
}

/* In "START 3 fetch" the number only tells apart pairs of one name that are open at once. */
static struct text name_of_pair(struct text key)
{
    struct text rest = key;
    uint64_t number;
    if (text_take_unsigned(&rest, &number) && text_take(&rest, " "))
        return rest;
    return key;
}

static void add_spans(const struct markers *markers, struct time_range run, struct tracks *tracks)
{
    int64_t next_point = run.end;
    for (size_t i = markers->marks.count; i-- > 0;) {
        const struct mark *mark = &markers->marks.at[i];
        const struct text key = markers->keys.texts.at[mark->key];

        if (mark->kind == MARK_START)
            tracks_add_span(tracks, name_of_pair(key), (struct time_range){mark->time, mark->end});
        if (mark->kind != MARK_POINT)
            continue;

        if (!mark->is_paired)
            tracks_add_span(tracks, key, (struct time_range){mark->time, next_point});
        next_point = mark->time;
    }
}

void markers_finish(struct markers *markers, struct time_range run, struct tracks *tracks)
{
    if (markers->marks.count == 0)
        return;
    qsort(markers->marks.at, markers->marks.count, sizeof(struct mark), by_time);

    /* Threads that do the same work log the same text, but one may also finish another's. */
    pair_marks(markers, true);
    pair_marks(markers, false);
    for (size_t i = 0; i < markers->marks.count; i++)
        if (markers->marks.at[i].end == NO_TIME)
            markers->marks.at[i].end = run.end;

    merge_points(markers);
    add_spans(markers, run, tracks);
}

void markers_free(struct markers *markers)
{
    vec_free(&markers->marks);
    interner_free(&markers->keys);
}
