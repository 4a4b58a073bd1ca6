#include "ui/widgets/table_cells.h"

#include "base/arithmetic.h"
#include "ui/widgets/figures.h"
#include "ui/widgets/list.h"

enum {
    DIGITS_CELLS = 12,
    SECONDS_CELLS = 12,
    PERCENT_CELLS = 8,
    BAR_CELLS = 11,
    LEAST_NAME_CELLS = 24
};

static int usual_width(const struct table *table, size_t index)
{
    const struct table_column *column = &table->columns[index];
    switch (column->type) {
    case COLUMN_AMOUNT:
        return strcmp(column->metric->unit, "count") == 0 ? COUNT_CELLS : AMOUNT_CELLS;
    case COLUMN_SECONDS:
        return SECONDS_CELLS;
    case COLUMN_DIGITS:
        return DIGITS_CELLS;
    case COLUMN_SHARE:
        return SHARE_CELLS;
    case COLUMN_PERCENT:
        return PERCENT_CELLS;
    case COLUMN_CHANGE:
        return CHANGE_CELLS;
    case COLUMN_RATIO:
        return RATIO_CELLS - 1;
    case COLUMN_TEXT:
        return NAME_GAP + (int)table_text_width(table, index);
    default:
        return BAR_CELLS;
    }
}

static bool is_estimated(const struct table_column *column)
{
    return column->type == COLUMN_AMOUNT && column->metric->accuracy == ACCURACY_ESTIMATED;
}

static int heading_width(const struct table *table, const struct table_column *column,
                         bool is_first)
{
    int width = (int)strlen(column->screen_title);
    if (column->type == COLUMN_TEXT)
        width += NAME_GAP;
    else if (!is_first)
        width++;

    if (is_estimated(column))
        width++;
    if (column->key && table->sorted_by != NO_COLUMN)
        width++; /* for the mark of the order */
    return width;
}

struct table_widths table_measure(const struct table *table)
{
    struct table_widths widths = {.layout = table_layout(table, ON_SCREEN)};
    if (column_names_rows(&table->columns[0]))
        widths.layout.count--;

    for (size_t i = 0; i < widths.layout.count; i++) {
        const size_t index = widths.layout.at[i];
        const int for_heading = heading_width(table, &table->columns[index], i == 0);
        widths.of[index] = MAX(usual_width(table, index), for_heading);
    }
    return widths;
}

/* Its place in the layout, or NO_COLUMN. */
static size_t most_spare_column(const struct table *table, const struct table_layout *layout)
{
    size_t place = NO_COLUMN;
    unsigned highest = 1;
    for (size_t i = 0; i < layout->count; i++) {
        const unsigned spare = table->columns[layout->at[i]].spare;
        if (spare >= highest && layout->at[i] != table->sorted_by) {
            highest = spare;
            place = i;
        }
    }
    return place;
}

void table_drop_spare_columns(const struct table *table, struct table_widths *widths,
                              int line_width)
{
    struct table_layout *layout = &widths->layout;
    int room = line_width - 1; /* the cursor's mark */
    for (size_t i = 0; i < layout->count; i++)
        room -= widths->of[layout->at[i]];

    while (room < LEAST_NAME_CELLS) {
        const size_t place = most_spare_column(table, layout);
        if (place == NO_COLUMN)
            return;

        room += widths->of[layout->at[place]];
        layout->count--;
        memmove(&layout->at[place], &layout->at[place + 1],
                (layout->count - place) * sizeof *layout->at);
    }
}

void table_fit_histograms(const struct table *table, struct table_widths *widths, int line_width)
{
    int room = line_width - 2; /* the cursor's mark, and a margin */
    if (column_names_rows(&table->columns[0]))
        room -= LEAST_NAME_CELLS;

    int histograms = 0;
    for (size_t i = 0; i < widths->layout.count; i++) {
        const size_t index = widths->layout.at[i];
        if (table->columns[index].type == COLUMN_HISTOGRAM)
            histograms++;
        else
            room -= widths->of[index];
    }

    for (size_t index = 0; histograms > 0 && index < table->column_count; index++)
        if (table->columns[index].type == COLUMN_HISTOGRAM)
            widths->of[index] = MAX(room / histograms, 1);
}

/* As pen_heading() takes it. */
static int sort_direction(const struct table *table, size_t index)
{
    const struct table_column *column = &table->columns[index];
    if (index != table->sorted_by)
        return 0;
    const bool usually_ascends = column->ascending || column_holds_text(column);
    return usually_ascends == table->reversed ? 1 : -1;
}

static void draw_text_heading(const struct table *table, size_t index, struct pen pen)
{
    const struct table_column *column = &table->columns[index];
    pen_repeat(&pen, STYLE_HEADING, " ", NAME_GAP);
    pen_heading(&pen, column->screen_title, 0, sort_direction(table, index));
    if (column->note)
        pen_string(&pen, STYLE_HEADING, column->note);
    pen_fill(&pen, STYLE_HEADING);
}

static void draw_histogram_scale(struct pen pen)
{
    pen_printf(&pen, STYLE_HEADING, " %s 0%%", glyphs()->point);
    pen_heading(&pen, "100%", MAX(pen_room(&pen), 1), 0);
}

static void draw_figure_heading(const struct table *table, size_t index, int width, struct pen *pen)
{
    const struct table_column *column = &table->columns[index];

    /* A change leaves its last cell for the mark of noise. */
    char *title = string_printf("%s%s%s", is_estimated(column) ? "~" : "", column->screen_title,
                                column->type == COLUMN_CHANGE ? " " : "");
    pen_heading(pen, title, width, sort_direction(table, index));
    free(title);
}

void table_draw_headings(const struct table *table, const struct table_widths *widths,
                         struct pen pen)
{
    pen_repeat(&pen, STYLE_HEADING, " ", 1);
    for (size_t i = 0; i < widths->layout.count; i++) {
        const size_t index = widths->layout.at[i];
        const int width = widths->of[index];
        if (table->columns[index].type == COLUMN_TEXT)
            draw_text_heading(table, index, pen_take(&pen, width));
        else if (table->columns[index].type == COLUMN_HISTOGRAM)
            draw_histogram_scale(pen_take(&pen, width));
        else
            draw_figure_heading(table, index, width, &pen);
    }

    if (column_names_rows(&table->columns[0]))
        draw_text_heading(table, 0, pen);
    else
        pen_fill(&pen, STYLE_HEADING);
}

static void draw_digits(struct pen *pen, uint64_t value, int width)
{
    struct buffer text = {0};
    buffer_add_unsigned(&text, value);
    if (text.count >= (size_t)width) {
        text.count = 0;
        buffer_printf(&text, "%.4e", (double)value);
    }
    pen_right(pen, STYLE_PLAIN, buffer_text(&text), width);
    vec_free(&text);
}

/* A long time gives up decimals rather than touch the cell before it. */
static void draw_seconds(struct pen *pen, int64_t nanoseconds, int decimals, int width)
{
    struct buffer text = {0};
    do {
        text.count = 0;
        seconds_add(&text, nanoseconds, decimals--);
    } while (text.count >= (size_t)width && decimals >= 0);
    pen_right(pen, STYLE_PLAIN, buffer_text(&text), width);
    vec_free(&text);
}

static void draw_percent(struct pen *pen, int64_t part, int64_t whole, int width)
{
    struct buffer text = {0};
    percent_add(&text, (uint64_t)part, (uint64_t)whole);
    pen_right(pen, STYLE_PLAIN, buffer_text(&text), width);
    vec_free(&text);
}

static void draw_bar(const struct table *table, uint32_t row, size_t index, int width,
                     struct pen *pen)
{
    const struct table_column *column = &table->columns[index];
    const int track = width - 1;
    pen_repeat(pen, STYLE_PLAIN, " ", 1);
    struct pen point = *pen;
    pen_bar(pen, STYLE_BAR, ratio_of(table_cell(table, row, index), column->whole), track);
    if (column->type != COLUMN_HISTOGRAM || track == 0)
        return;

    const double share =
        ratio_of(table_cell(table, row, column->base), table->columns[column->base].whole);
    pen_take(&point, (int)(MIN(share, 1) * (track - 1) + 0.5));
    point.over = STYLE_PLAIN;
    pen_repeat(&point, STYLE_NOTICE, glyphs()->point, 1);
}

static void draw_text(struct pen pen, struct text text)
{
    pen_repeat(&pen, STYLE_PLAIN, " ", NAME_GAP);
    pen_text(&pen, STYLE_PLAIN, text);
    pen_fill(&pen, STYLE_PLAIN);
}

static void draw_cell(const struct table *table, uint32_t row, size_t index, int width,
                      struct pen *pen)
{
    const struct table_column *column = &table->columns[index];
    const int64_t cell = table_cell(table, row, index);
    const struct change change = change_of(table_cell(table, row, column->base), cell);
    if (table_cell_is_absent(table, row, index)) {
        pen_right(pen, STYLE_PLAIN, text_of(column->absent), width);
        return;
    }

    switch (column->type) {
    case COLUMN_AMOUNT:
        pen_amount(pen, STYLE_PLAIN, column->metric, cell, width);
        break;
    case COLUMN_SECONDS:
        draw_seconds(pen, cell, column->decimals, width);
        break;
    case COLUMN_DIGITS:
        draw_digits(pen, (uint64_t)cell, width);
        break;
    case COLUMN_SHARE:
        pen_share(pen, STYLE_PLAIN, cell, column->whole, width);
        break;
    case COLUMN_PERCENT:
        draw_percent(pen, cell, column->whole, width);
        break;
    case COLUMN_CHANGE:
        pen_repeat(pen, STYLE_PLAIN, " ", width - CHANGE_CELLS);
        pen_change(pen, column->metric, change);
        break;
    case COLUMN_RATIO:
        pen_repeat(pen, STYLE_PLAIN, " ", width - (RATIO_CELLS - 1));
        pen_ratio(pen, change);
        break;
    case COLUMN_BAR:
    case COLUMN_HISTOGRAM:
        draw_bar(table, row, index, width, pen);
        break;
    default:
        draw_text(pen_take(pen, width), table_text(table, row, index, NULL));
    }
}

void table_draw_cells(const struct table *table, const struct table_widths *widths, uint32_t row,
                      struct pen *pen)
{
    for (size_t i = 0; i < widths->layout.count; i++) {
        const size_t index = widths->layout.at[i];
        draw_cell(table, row, index, widths->of[index], pen);
    }
}
