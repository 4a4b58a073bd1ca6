/* A table: whatever is listed row by row and is no view of the call tree, such as a heap's bands.
 * report/table.c writes any table in every format, and ui/tabs/table_tab.c shows any.
 *
 *                  columns   0 name   1 live   2 live's share
 *                  type      NAME     AMOUNT   SHARE, whole = 800
 *     order   rows
 *       1      0   cells     0 --.    200      200
 *       0      1             1 -.|    600      600
 *                               |`--> texts[0] = "ARR_WORDS"
 *                               `---> texts[1] = "THUNK"
 *
 * Rows stay where they were added. Sorting changes only `order`, and ties go by the order of
 * adding. */
#ifndef QUERY_TABLES_TABLE_H
#define QUERY_TABLES_TABLE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/interner.h"
#include "model/functions.h"
#include "model/metric.h"

enum { TABLE_COLUMN_LIMIT = 24, NO_COLUMN = TABLE_COLUMN_LIMIT };

/* The cell of a row that has no value in a column with an `absent` word. */
#define CELL_ABSENT INT64_MIN

enum column_type {
    COLUMN_AMOUNT,    /* a value of `metric`, rounded for people: "1.28 MB" */
    COLUMN_SECONDS,   /* nanoseconds, for people in seconds with `decimals`: "0.0164 s" */
    COLUMN_DIGITS,    /* an unsigned number, with every digit */
    COLUMN_SHARE,     /* the cell's part of `whole`: "57.7" */
    COLUMN_PERCENT,   /* the same with two decimals: "57.71%" */
    COLUMN_CHANGE,    /* the cell less that of the column `base`: "+213 kB" */
    COLUMN_RATIO,     /* the cell over that of the column `base`: "1.20x" */
    COLUMN_BAR,       /* only on the screen: the cell's part of `whole` */
    COLUMN_HISTOGRAM, /* a bar, and on it a point at the share in the column `base` */
    COLUMN_TEXT,      /* the cell comes from table_text_cell() */

    /* Either of these may be column 0. It names the row: people get it last, where it has room,
     * and a search goes by it. */
    COLUMN_NAME,    /* the cell comes from table_text_cell() */
    COLUMN_FUNCTION /* the row's function; the cell is not used */
};

/* Where a table is seen. */
enum table_medium { IN_DATA = 1, IN_TEXT = 2, ON_SCREEN = 4, EVERYWHERE = 7 };

struct table_column {
    const char *key;          /* in TSV, JSON and --sort; NULL if it is only for people */
    const char *title;        /* for people; NULL if it is only for programs */
    const char *screen_title; /* optional: a shorter one */
    const char *note;         /* optional: follows the title of the names on the screen */
    enum column_type type;
    unsigned hidden; /* the media that leave it out; --sort still takes its key */
    const struct metric *metric;
    int64_t whole;
    size_t base;
    int decimals;
    unsigned spare;     /* if not 0, a narrow screen may leave it out; the highest goes first */
    const char *absent; /* optional: what CELL_ABSENT reads as; JSON has null */
    bool ascending;     /* it sorts smallest first, as times do; texts always go from A to Z */
};

struct table_row {
    uint32_t id;          /* the same whenever the table is filled, so that a cursor can follow */
    function_id function; /* what keys such as c and v act on, or NO_ID */
};

/* A key at the top of the JSON report. */
struct table_fact {
    const char *key;
    struct text value;
    bool is_number;
};

/* Strings and metrics are borrowed, and must outlive the table. */
struct table {
    struct table_column columns[TABLE_COLUMN_LIMIT];
    size_t column_count;
    VEC(struct table_row) rows;
    VEC(int64_t) cells; /* row by row */
    VEC(struct text) texts;
    struct arena arena;

    id_vec order;
    size_t sorted_by; /* NO_COLUMN if the rows make sense only in the order of adding */
    bool reversed;

    /* --min leaves out the rows whose cell here is a smaller part of the column's `whole`. */
    size_t min_column;
    /* A search adds this column up over its matches. */
    size_t sum_column;
    /* Optional, if not 0: a COLUMN_TEXT with no title, which people get after each row's name. */
    size_t remark_column;

    /* For programs. With a metric, the facts start with "metric", "unit", "total" and "exact". */
    const struct metric *metric;
    int64_t total;
    bool is_estimate;
    VEC(struct table_fact) facts;

    /* For people, all optional and not yet escaped. */
    struct buffer findings;   /* whole lines that say what is wrong; programs get them too */
    struct buffer caption;    /* in a report, after the file's name */
    struct buffer summary;    /* whole lines above the rows */
    bool summary_has_columns; /* it is a table of its own, and has no text from the file */
    struct buffer status;     /* on the screen, below the rows */
    const char *status_note;  /* after that */
    const char *why_empty;    /* on the screen, in place of a table without rows */
    const char *row_noun;     /* what a search counts, such as "band" */

    struct functions *functions;
    /* Optional: spells a COLUMN_FUNCTION's cell from `source`, when it is wanted. */
    void (*spell)(struct buffer *out, const struct table *table, uint32_t row, bool demangled);
    const void *source;
};

void table_start(struct table *table, struct functions *functions);
void table_free(struct table *table);

/* Once, before the first row. */
void table_set_columns(struct table *table, const struct table_column *columns, size_t count);
/* Returns the new row's cells, which are zero, and valid until the next row is added. */
int64_t *table_add_row(struct table *table, uint32_t id, function_id function);
/* Finds or adds the row with this name in column 0. `names` holds those of all the rows so far. */
int64_t *table_named_row(struct table *table, struct interner *names, struct text name);
/* Copies `text`, and returns the cell that stands for it. */
int64_t table_text_cell(struct table *table, struct text text);

void table_state_text(struct table *table, const char *key, struct text value);
void table_state_unsigned(struct table *table, const char *key, uint64_t value);
void table_state_amount(struct table *table, const char *key, const struct metric *metric,
                        int64_t value);

/* Lists every row in `order`, by `sorted_by` and `reversed`. */
void table_sort(struct table *table);
/* Takes the rows that --min leaves out from `order`. */
void table_drop_small_rows(struct table *table, double percent);
/* Leaves only these functions' rows in the order. Every row must have a function. */
void table_keep_functions(struct table *table, const id_vec *functions);

/* Empty if the row has none. */
struct text table_remark(const struct table *table, uint32_t row);

/* NO_COLUMN if no column has this key. */
size_t table_find_column(const struct table *table, const char *key);

/* The columns that one medium shows, from left to right. */
struct table_layout {
    size_t at[TABLE_COLUMN_LIMIT];
    size_t count;
};

struct table_layout table_layout(const struct table *table, enum table_medium medium);

static inline bool column_names_rows(const struct table_column *column)
{
    return column->type == COLUMN_NAME || column->type == COLUMN_FUNCTION;
}

static inline bool column_holds_text(const struct table_column *column)
{
    return column->type == COLUMN_TEXT || column_names_rows(column);
}

static inline int64_t table_cell(const struct table *table, uint32_t row, size_t column)
{
    return table->cells.at[row * table->column_count + column];
}

static inline bool table_cell_is_absent(const struct table *table, uint32_t row, size_t column)
{
    return table->columns[column].absent && table_cell(table, row, column) == CELL_ABSENT;
}

/* The cell of a column that holds text, not escaped. It may be put together in `scratch`. */
struct text table_text(const struct table *table, uint32_t row, size_t column,
                       struct buffer *scratch);
/* The name of a COLUMN_FUNCTION's row as the profile spells it. */
struct text table_symbol(const struct table *table, uint32_t row, struct buffer *scratch);
/* The characters in the longest cell of a COLUMN_TEXT, up to what a line can spare. */
size_t table_text_width(const struct table *table, size_t column);

/* What a COLUMN_SECONDS and a COLUMN_PERCENT show. */
void seconds_add(struct buffer *out, int64_t nanoseconds, int decimals);
void percent_add(struct buffer *out, uint64_t part, uint64_t whole);

#endif
