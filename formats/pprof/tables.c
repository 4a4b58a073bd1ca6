#include "formats/pprof/tables.h"

static bool table_add(struct table *table, struct text message)
{
    struct wire_record record;
    if (!wire_read_record(message, &record))
        return false;
    const uint64_t id = record.at[1];
    const size_t position = vec_push(&table->messages, message);
    if (table_find(table, id) != NO_ID)
        table->repeats_an_id = true;
    else if (id != 0)
        id_table_set(&table->position_of, id, (uint32_t)position);
    return true;
}

struct wire_record table_record(const struct table *table, uint32_t position)
{
    struct wire_record record = {0};
    if (position != NO_ID)
        wire_read_record(table->messages.at[position], &record);
    return record;
}

static bool add_comments(struct tables *tables, struct text packed)
{
    struct bytes indexes = bytes_of(packed);
    while (bytes_left(&indexes))
        vec_push(&tables->comments, bytes_varint(&indexes));
    return !indexes.failed;
}

static bool add_field(struct tables *tables, const struct field *field)
{
    if (field->number <= PROFILE_STRING && field->type != WIRE_BYTES)
        return false;
    switch (field->number) {
    case PROFILE_SAMPLE_TYPE:
        vec_extend(&tables->types, tables->types.count + 1);
        return wire_read_record(field->payload, vec_last(&tables->types));
    case PROFILE_MAPPING:
        return table_add(&tables->mappings, field->payload);
    case PROFILE_LOCATION:
        return table_add(&tables->locations, field->payload);
    case PROFILE_FUNCTION:
        return table_add(&tables->functions, field->payload);
    case PROFILE_STRING:
        vec_push(&tables->strings, field->payload);
        tables->empty_strings += field->payload.length == 0;
        return true;
    case PROFILE_PERIOD_TYPE:
        return wire_read_record(field->payload, &tables->period_type);
    case PROFILE_COMMENT:
        return add_comments(tables, field->payload);
    default:
        tables->dates += field->number == PROFILE_TIME;
        if (field->number < PROFILE_FIELDS)
            tables->number[field->number] = field->value;
        return true;
    }
}

void tables_read(struct tables *tables, struct text file)
{
    *tables = (struct tables){.sound = {file.at, 0}};
    struct bytes message = bytes_of(file);
    for (struct field field; wire_next(&message, &field) && add_field(tables, &field);)
        tables->sound = text_between(file.at, message.at);
}

static bool repeats_first_type(const struct tables *tables)
{
    for (size_t i = 1; i < tables->types.count; i++)
        if (memcmp(&tables->types.at[i], &tables->types.at[0], sizeof *tables->types.at) == 0)
            return true;
    return false;
}

/* pprof goes by the date alone, which not every writer states. A second empty string is not enough
 * by itself, as a writer need not intern its strings. */
bool tables_are_concatenated(const struct tables *tables)
{
    if (tables->dates > 1)
        return true;
    return tables->empty_strings > 1 && tables->types.count > 1 &&
           (tables->locations.repeats_an_id || repeats_first_type(tables));
}

static void table_free(struct table *table)
{
    vec_free(&table->messages);
    id_table_free(&table->position_of);
}

void tables_free(struct tables *tables)
{
    vec_free(&tables->strings);
    vec_free(&tables->types);
    vec_free(&tables->comments);
    table_free(&tables->mappings);
    table_free(&tables->locations);
    table_free(&tables->functions);
}
