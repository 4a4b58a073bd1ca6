#include "formats/ghc/eventlog/info_tables.h"

enum { ADDRESS_BYTES = 8, STRING_COUNT = 6 };

size_t info_table_measure(struct text bytes)
{
    struct bytes payload = bytes_of(bytes);
    bytes_take(&payload, ADDRESS_BYTES);
    for (int i = 0; i < STRING_COUNT; i++)
        bytes_string(&payload);

    return payload.failed ? 0 : bytes.length - bytes_left(&payload);
}

void info_tables_define(struct info_tables *tables, struct bytes *payload)
{
    const uint64_t address = bytes_big_endian(payload, ADDRESS_BYTES);
    const struct text strings = bytes_take(payload, bytes_left(payload));
    if (payload->failed)
        return;

    const size_t index = vec_push(&tables->logged, arena_keep(&tables->arena, strings));
    map_set(&tables->by_address, address, (uint32_t)index);
}

/* The numbers are those of the runtime's ClosureTypes.h, which have not moved since info tables
 * were first logged. Variants that differ only in their layout share a name. */
static struct text closure_type_numbered(struct text digits)
{
    static const struct {
        int64_t first, last;
        const char *name;
    } types[] = {{1, 7, "CONSTR"}, {8, 14, "FUN"}, {15, 21, "THUNK"}, {22, 22, "THUNK_SELECTOR"},
                 {23, 23, "BCO"},  {24, 24, "AP"}, {25, 25, "PAP"},   {26, 26, "AP_STACK"},
                 {27, 28, "IND"},  {29, 32, "RET"}};

    int64_t number;
    if (!text_to_integer(digits, &number))
        return TEXT("");

    for (size_t i = 0; i < LENGTH(types); i++)
        if (number >= types[i].first && number <= types[i].last)
            return text_of(types[i].name);
    return TEXT("");
}

bool info_tables_find(const struct info_tables *tables, uint64_t address, struct info_table *table)
{
    const uint32_t index = map_get(&tables->by_address, address);
    if (index == NO_ID)
        return false;

    struct bytes strings = bytes_of(tables->logged.at[index]);
    table->name = bytes_string(&strings);
    table->closure_type = closure_type_numbered(bytes_string(&strings));
    table->type = bytes_string(&strings);
    table->label = bytes_string(&strings);
    table->module = bytes_string(&strings);
    table->span = bytes_string(&strings);

    /* The runtime joins a file and a span with a colon, even where it has neither. */
    if (text_is(table->span, ":"))
        table->span = TEXT("");
    return true;
}

void info_tables_free(struct info_tables *tables)
{
    vec_free(&tables->logged);
    map_free(&tables->by_address);
    arena_free(&tables->arena);
}
