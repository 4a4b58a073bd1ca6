#include "model/labels.h"

static label_id add(struct labels *labels, struct text key, struct text value, bool is_number)
{
    /* The key's length keeps "ab" = "c" apart from "a" = "bc". */
    struct buffer *identity = &labels->scratch;
    identity->count = 0;
    buffer_add(identity, key);
    buffer_add(identity, value);
    buffer_add(identity, (struct text){(const char *)&key.length, sizeof key.length});
    buffer_add_byte(identity, (char)is_number);

    const label_id label = interner_add(&labels->identities, buffer_text(identity));
    if (label == labels->all.count) {
        const char *kept = labels->identities.texts.at[label].at;
        vec_push(&labels->all,
                 (struct label){{kept, key.length}, {kept + key.length, value.length}});
        vec_push(&labels->is_number, is_number);
    }
    return label;
}

label_id labels_add(struct labels *labels, struct text key, struct text value)
{
    return add(labels, key, value, false);
}

label_id labels_add_number(struct labels *labels, struct text key, struct text value)
{
    return add(labels, key, value, true);
}

void labels_rename(struct labels *labels, label_id label, struct text value)
{
    if (!text_equal(labels->all.at[label].value, value))
        labels->all.at[label].value = arena_keep(&labels->identities.arena, value);
}

label_set labels_set(struct labels *labels, const label_id *members, size_t count)
{
    if (count == 0)
        return NO_LABELS;

    const struct text bytes = {(const char *)members, count * sizeof *members};
    return interner_add(&labels->sets, bytes) + 1;
}

size_t label_set_size(const struct labels *labels, label_set set)
{
    if (set == NO_LABELS)
        return 0;
    return labels->sets.texts.at[set - 1].length / sizeof(label_id);
}

const struct label *label_set_member(const struct labels *labels, label_set set, size_t index)
{
    /* An interned string is not aligned. */
    label_id member;
    memcpy(&member, labels->sets.texts.at[set - 1].at + index * sizeof member, sizeof member);
    return &labels->all.at[member];
}

const struct label *label_set_find(const struct labels *labels, label_set set, struct text key)
{
    for (size_t i = 0; i < label_set_size(labels, set); i++) {
        const struct label *label = label_set_member(labels, set, i);
        if (text_equal(label->key, key))
            return label;
    }
    return NULL;
}

label_set labels_copy_set(struct labels *to, const struct labels *from, label_set set)
{
    id_vec members = {0};
    for (size_t i = 0; i < label_set_size(from, set); i++) {
        const struct label *label = label_set_member(from, set, i);
        vec_push(&members, add(to, label->key, label->value, labels_is_number(from, label)));
    }

    const label_set copy = labels_set(to, members.at, members.count);
    vec_free(&members);
    return copy;
}

void labels_free(struct labels *labels)
{
    vec_free(&labels->all);
    vec_free(&labels->is_number);
    interner_free(&labels->identities);
    interner_free(&labels->sets);
    vec_free(&labels->scratch);
}
