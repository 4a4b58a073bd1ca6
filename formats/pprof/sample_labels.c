#include "formats/pprof/sample_labels.h"

static bool read_record(const struct tables *tables, struct text message, struct wire_record *label)
{
    return wire_read_record(message, label) && label->at[LABEL_KEY] < tables->strings.count &&
           label->at[LABEL_STRING] < tables->strings.count &&
           label->at[LABEL_UNIT] < tables->strings.count;
}

/* A number is shown as "4096" or "5 ms". */
static label_id add_number(struct label_reader *reader, struct text key,
                           const struct wire_record *label)
{
    const struct text unit = tables_string(reader->tables, label->at[LABEL_UNIT]);
    struct buffer *value = &reader->value;

    value->count = 0;
    buffer_add_integer(value, (int64_t)label->at[LABEL_NUMBER]);
    if (unit.length) {
        buffer_add_byte(value, ' ');
        buffer_add(value, unit);
    }
    return labels_add_number(reader->labels, key, buffer_text(value));
}

/* As in pprof, a label with no value at all is no label. */
static void read_label(struct label_reader *reader, struct text message, bool *is_base)
{
    struct wire_record label;
    if (!read_record(reader->tables, message, &label)) {
        reader->incomplete = true;
        return;
    }

    const struct text key = tables_string(reader->tables, label.at[LABEL_KEY]);
    const struct text string = tables_string(reader->tables, label.at[LABEL_STRING]);
    if (text_is(key, BASE_LABEL) && text_is(string, "true"))
        *is_base = true;
    else if (label.at[LABEL_STRING])
        vec_push(&reader->members, labels_add(reader->labels, key, string));
    else if (label.at[LABEL_NUMBER] || label.at[LABEL_UNIT])
        vec_push(&reader->members, add_number(reader, key, &label));
}

static void remove_repeats(id_vec *members)
{
    struct map seen = {0};
    size_t kept = 0;
    for (uint32_t i = 0; i < members->count; i++)
        if (map_intern(&seen, members->at[i], i) == i)
            members->at[kept++] = members->at[i];

    members->count = kept;
    map_free(&seen);
}

struct sample_labels label_reader_read(struct label_reader *reader, struct text fields)
{
    struct sample_labels found = {.set = NO_LABELS};
    if (fields.length == 0)
        return found;

    const uint32_t spelling = interner_add(&reader->spellings, fields);
    if (spelling < reader->known.count)
        return reader->known.at[spelling];

    reader->members.count = 0;
    struct bytes message = bytes_of(fields);
    for (struct field field; wire_next(&message, &field);)
        read_label(reader, field.payload, &found.is_base);

    remove_repeats(&reader->members);
    found.set = labels_set(reader->labels, reader->members.at, reader->members.count);
    vec_push(&reader->known, found);
    return found;
}

void label_reader_free(struct label_reader *reader)
{
    interner_free(&reader->spellings);
    vec_free(&reader->known);
    vec_free(&reader->members);
    vec_free(&reader->value);
}
