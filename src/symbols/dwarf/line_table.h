/* One unit's table from addresses to source lines, in DWARF 2 to 5.
 *
 * libdw has a decoder too, but it sorts the rows of all functions into one list. The functions that
 * --gc-sections has discarded keep their rows, from address 0 on, and so their lines would be given
 * to the real code that lies at those addresses. */
#ifndef SYMBOLS_DWARF_LINE_TABLE_H
#define SYMBOLS_DWARF_LINE_TABLE_H

#include "base/text.h"
#include "symbols/ranges.h"

struct line_sections {
    struct text lines, line_strings, strings; /* .debug_line, .debug_line_str and .debug_str */
    bool big_endian;
    uint64_t code_start; /* code that starts below this has been discarded */
};

struct line_file {
    const char *folder; /* NULL for the compiler's working folder */
    const char *name;   /* NULL if the table does not give it */
    const char *path;   /* for the caller, to keep what it makes of those two */
};

struct line_row {
    uint64_t address;
    uint32_t file, line;
};

/* A zeroed one is empty. */
struct line_table {
    VEC(struct line_file) files; /* by the numbers that rows and entries use */
    VEC(struct line_row) rows;
    id_vec sequence_starts;   /* the first row of each run of code, and then the number of rows */
    address_ranges sequences; /* the ids are places in `sequence_starts` */
    uint32_t latest_row;      /* that was found */
};

/* A damaged table gives the sequences that are whole. */
void line_table_read(struct line_table *table, const struct line_sections *sections,
                     uint64_t offset);
void line_table_free(struct line_table *table);

/* The row that holds at an address, or NULL. Of several that start there, it is the last. */
const struct line_row *line_table_at(struct line_table *table, uint64_t address);
/* The first row that starts at exactly that address and has a line, or NULL. */
const struct line_row *line_table_first_at(struct line_table *table, uint64_t address);

#endif
