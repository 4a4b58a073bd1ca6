/* The metadata is a table of strings, and then a tree of elements in preorder. Each has a name,
 * attributes and children; those that matter are
 *
 *     class  name="jdk.ExecutionSample" id="101"
 *       field  name="stackTrace" class="188" constantPool="true" */
#include "formats/jfr/types.h"

typedef VEC(struct text) text_vec;

struct element {
    struct text tag;
    struct text name;
    int64_t id, type_id;
    bool is_array, is_key;
    uint64_t child_count;
};

static void take_strings(struct jfr_types *types, struct bytes *record, text_vec *strings)
{
    struct buffer string = {0};
    for (uint64_t left = jfr_varint(record); left > 0 && !record->failed; left--) {
        uint64_t key;
        string.count = 0;
        jfr_take_string(record, &string, &key);
        vec_push(strings, arena_keep(&types->names, buffer_text(&string)));
    }
    vec_free(&string);
}

static struct text take_listed_string(struct bytes *record, const text_vec *strings)
{
    const uint64_t index = jfr_varint(record);
    if (strings->at && index < strings->count)
        return strings->at[index];

    bytes_fail(record);
    return TEXT("");
}

static struct element take_element(struct bytes *record, const text_vec *strings)
{
    struct element element = {.tag = take_listed_string(record, strings), .name = TEXT("")};
    for (uint64_t left = jfr_varint(record); left > 0 && !record->failed; left--) {
        const struct text key = take_listed_string(record, strings);
        const struct text value = take_listed_string(record, strings);
        if (text_is(key, "name"))
            element.name = value;
        else if (text_is(key, "id"))
            text_to_integer(value, &element.id);
        else if (text_is(key, "class"))
            text_to_integer(value, &element.type_id);
        else if (text_is(key, "dimension"))
            element.is_array = !text_is(value, "0");
        else if (text_is(key, "constantPool"))
            element.is_key = text_is(value, "true");
    }

    element.child_count = jfr_varint(record);
    return element;
}

static enum jfr_encoding plain_encoding(struct text name)
{
    if (text_is(name, "boolean") || text_is(name, "byte"))
        return JFR_BYTE;
    if (text_is(name, "float"))
        return JFR_FLOAT;
    if (text_is(name, "double"))
        return JFR_DOUBLE;
    return text_is(name, "java.lang.String") ? JFR_STRING : JFR_VARINT;
}

static void add_element(struct jfr_types *types, const struct element *element)
{
    if (text_is(element->tag, "class")) {
        const struct jfr_type type = {.name = element->name,
                                      .encoding = plain_encoding(element->name),
                                      .first_field = (uint32_t)types->fields.count};
        id_table_set(&types->by_id, (uint64_t)element->id, (uint32_t)vec_push(&types->all, type));
    } else if (text_is(element->tag, "field") && types->all.count > 0) {
        const struct jfr_field field = {.name = element->name,
                                        .type_id = (uint64_t)element->type_id,
                                        .is_array = element->is_array,
                                        .is_key = element->is_key};
        vec_push(&types->fields, field);
        vec_last(&types->all)->field_count++;
        vec_last(&types->all)->encoding = JFR_FIELDS;
    }
}

static bool link_fields(struct jfr_types *types)
{
    for (size_t i = 0; i < types->all.count; i++) {
        struct jfr_type *type = &types->all.at[i];
        type->is_flat = true;

        for (uint32_t j = 0; j < type->field_count; j++) {
            struct jfr_field *field = &types->fields.at[type->first_field + j];
            field->type = id_table_get(&types->by_id, field->type_id);
            if (field->type == NO_ID)
                return false;

            field->encoding = field->is_key ? JFR_VARINT : types->all.at[field->type].encoding;
            type->is_flat &= !field->is_array && field->encoding < JFR_STRING;
        }
    }
    return true;
}

bool jfr_types_read(struct jfr_types *types, struct bytes record)
{
    /* The start, the duration and the metadata's own number. */
    for (int i = 0; i < 3; i++)
        jfr_varint(&record);

    text_vec strings = {0};
    take_strings(types, &record, &strings);
    for (uint64_t left = 1; left > 0 && !record.failed; left--) {
        const struct element element = take_element(&record, &strings);
        if (element.child_count > bytes_left(&record))
            bytes_fail(&record);
        else
            left += element.child_count;
        add_element(types, &element);
    }

    vec_free(&strings);
    return !record.failed && link_fields(types);
}

void jfr_types_free(struct jfr_types *types)
{
    vec_free(&types->all);
    vec_free(&types->fields);
    id_table_free(&types->by_id);
    arena_free(&types->names);
}

uint32_t jfr_find_type(const struct jfr_types *types, const char *name)
{
    for (uint32_t type = 0; type < types->all.count; type++)
        if (text_is(types->all.at[type].name, name))
            return type;
    return NO_ID;
}

unsigned jfr_find_field(const struct jfr_types *types, uint32_t type, const char *name)
{
    const uint32_t count = type == NO_ID ? 0 : types->all.at[type].field_count;
    for (unsigned field = 0; field < MIN(count, JFR_FIELD_LIMIT); field++)
        if (text_is(jfr_field_at(types, type, field)->name, name))
            return field;
    return JFR_NO_FIELD;
}
