#include "ui/tabs/when_strip.h"

#include "query/samples/time_text.h"
#include "ui/tabs/time_common.h"
#include "ui/widgets/strips.h"

enum {
    LEAST_LINES = 24,
    LEAST_CELLS = 60,
    LABEL_CELLS = 8,
    END_CELLS = 10,
    /* It is drawn for every key, and looking at so many samples takes a few milliseconds. */
    MOST_SAMPLES = 250000
};

static void draw_cells(const struct analysis *analysis, struct slices slices, const int64_t *costs,
                       struct pen *pen)
{
    const int64_t full = strip_largest(costs, slices.count);
    for (int x = 0; x < slices.count; x++) {
        const bool counts = !analysis->selection.by_time ||
                            selection_meets(&analysis->selection, slices_at(slices, x));
        if (costs[x] > 0)
            pen_repeat(pen, counts ? STYLE_BAR : STYLE_QUIET, strip_glyph(costs[x], full), 1);
        else
            pen_repeat(pen, STYLE_QUIET, " ", 1);
    }
}

void when_strip_draw(struct ui_state *ui, struct area *area)
{
    const struct outline *outline = state_current_outline(ui);
    if (!outline || !document_has_timed_samples(&ui->session->document))
        return;

    ui->last_view = outline->rows->view;
    if (area->height < LEAST_LINES || area->width < LEAST_CELLS || ui->analysis.recipe.shows_census)
        return;

    const struct time_state *time = time_state_of(ui);
    const struct slices slices = slices_cover(time->extent, area->width - LABEL_CELLS - END_CELLS);
    int64_t *costs = memory_zeroed((size_t)slices.count, sizeof *costs);

    struct time_subject subject = time_subject_of(ui, state_selection(ui));
    bool *nodes = time_subject_nodes(ui, &subject);
    const struct slicing slicing = {time->run.profile, time->run.metric, nodes, MOST_SAMPLES};
    const bool is_exact = !nodes || slices_add_costs(slices, &slicing, costs);

    struct pen pen = pen_on(area_take_top(area, 1), 0);
    struct pen label = pen_take(&pen, LABEL_CELLS - 1);
    pen_printf(&label, STYLE_QUIET, " %s%s", is_exact ? "" : "~",
               subject.search ? "found" : "when");
    pen_repeat(&pen, STYLE_QUIET, glyphs()->border, 1);
    draw_cells(&ui->analysis, slices, costs, &pen);
    pen_repeat(&pen, STYLE_QUIET, glyphs()->border, 1);

    struct buffer end = {0};
    time_add_rounded(&end, time->extent.end, time->extent.end / 100);
    pen_printf(&pen, STYLE_QUIET, " %s", buffer_string(&end));

    vec_free(&end);
    free(nodes);
    time_subject_free(&subject);
    free(costs);
}
