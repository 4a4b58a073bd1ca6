#include "ui/widgets/completions.h"

#include <assert.h>

enum { MOST_LINES = 8, WIDEST_WORD = 40 };

void completions_free(struct completions *completions)
{
    vec_free(&completions->all);
    arena_free(&completions->arena);
    *completions = (struct completions){0};
}

void completions_start(struct completions *completions, struct text line, size_t from)
{
    completions_free(completions);
    completions->from = from;
    completions->typed = arena_keep(&completions->arena, text_after(line, from));
}

static bool has_word_starting(const char *text, const char *start)
{
    for (const char *at = text; *at && (at = strcasestr(at, start)); at++)
        if (at == text || !is_letter_or_digit(at[-1]))
            return true;
    return false;
}

void completions_offer(struct completions *completions, const char *word, const char *help)
{
    const char *typed = completions->typed.at;
    const bool starts_so = text_starts(text_of(word), typed);
    if (!strcasestr(word, typed) && !(help && has_word_starting(help, typed)))
        return;

    const struct completion completion = {
        arena_keep(&completions->arena, text_of(word)),
        arena_keep(&completions->arena, text_of(help ? help : ""))};
    const size_t last = vec_push(&completions->all, completion);
    if (!starts_so)
        return;

    struct completion *place = &completions->all.at[completions->starting_count];
    memmove(place + 1, place, (last - completions->starting_count) * sizeof *place);
    *place = completion;
    completions->starting_count++;
}

struct text completions_step(struct completions *completions, int direction)
{
    const size_t count = completions->all.count;
    assert(count > 0);

    size_t *cursor = &completions->list.cursor;
    if (direction < 0)
        *cursor = (*cursor + count - 1) % count;
    else if (completions->has_choice)
        *cursor = (*cursor + 1) % count;
    completions->has_choice = true;
    return completions->all.at[*cursor].word;
}

static int widest_word(const struct completions *completions)
{
    int widest = 0;
    for (size_t i = 0; i < completions->all.count; i++)
        widest = MAX(widest, text_width(completions->all.at[i].word, WIDEST_WORD));
    return widest;
}

void completions_draw(struct completions *completions, struct area area)
{
    const size_t count = completions->all.count;
    if (count == 0)
        return;

    area = area_take_bottom(&area, (int)MIN(count, MOST_LINES) + 1);
    char *title = count > MOST_LINES
                      ? string_printf("%zu choices; Tab or Down goes through them", count)
                      : string_printf("Tab completes");
    pane_heading(&area, text_of(title), false);
    free(title);

    struct list *list = &completions->list;
    const int width = widest_word(completions) + 2;
    list_fit(list, count, area.height);
    for (size_t i = list->top; i < list_end(list); i++) {
        struct pen pen = pen_begin_row(area, (int)(i - list->top),
                                       completions->has_choice && i == list->cursor, true);
        const int help_at = pen.x + width;
        pen_text(&pen, STYLE_KEY, completions->all.at[i].word);
        pen_repeat(&pen, STYLE_PLAIN, " ", MAX(help_at - pen.x, 1));
        pen_text(&pen, STYLE_PLAIN, completions->all.at[i].help);
        pen_end_row(&pen);
    }
}
