#include "formats/callgrind/names.h"

#include "formats/scan/scan.h"

uint32_t name_table_read(struct name_table *table, struct text value)
{
    value = text_trim(value);
    struct text rest = value;
    uint64_t id;
    if (!take_bracketed_number(&rest, "()", &id))
        return interner_add(&table->names, value);
    uint32_t name = rest.length ? NO_ID : id_table_get(&table->name_of, id);
    if (name == NO_ID) {
        table->undefined += rest.length == 0;
        name = interner_add(&table->names, rest.length ? text_trim_left(rest) : value);
        id_table_set(&table->name_of, id, name);
    }
    return name;
}

struct text name_table_known(const struct name_table *table, uint32_t name)
{
    return name == NO_ID || text_is(table->names.texts.at[name], "???")
               ? TEXT("")
               : table->names.texts.at[name];
}

void name_table_free(struct name_table *table)
{
    interner_free(&table->names);
    id_table_free(&table->name_of);
}
