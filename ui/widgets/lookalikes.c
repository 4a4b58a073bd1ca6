#include "ui/widgets/lookalikes.h"

static const struct lookalike *find(const struct lookalikes *lookalikes, function_id id)
{
    for (size_t i = 0; lookalikes && i < lookalikes->all.count; i++)
        if (lookalikes->all.at[i].function == id)
            return &lookalikes->all.at[i];
    return NULL;
}

void lookalikes_add(struct lookalikes *lookalikes, struct functions *functions, function_id id)
{
    if (find(lookalikes, id))
        return;

    struct buffer core = {0};
    name_add_core(&core, function_label(functions, id));
    vec_push(&lookalikes->all,
             (struct lookalike){id, interner_add(&lookalikes->cores, buffer_text(&core))});
    vec_free(&core);
}

void lookalikes_free(struct lookalikes *lookalikes)
{
    vec_free(&lookalikes->all);
    interner_free(&lookalikes->cores);
}

/* Any file may have many functions of such a name, so it says little without its line. */
static bool is_nameless(struct text label)
{
    static const char *const names[] = {"",           "(anonymous)", "<anonymous>",
                                        "<lambda>",   "<genexpr>",   "<listcomp>",
                                        "<dictcomp>", "<setcomp>",   "{closure}"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (text_is(label, names[i]))
            return true;

    /* Python's special methods, which its profilers name without their class. */
    return text_starts(label, "__") && text_ends(label, "__");
}

static void tell_from_namesake(struct distinction *distinction, const struct function *function,
                               const struct function *namesake)
{
    if (!text_equal(function->module, namesake->module))
        distinction->needs_module = true;
    else if (!text_equal(function_file(function), function_file(namesake)))
        distinction->needs_file = true;
    else
        distinction->needs_line = true;
}

struct distinction distinction_of(const struct lookalikes *lookalikes, struct functions *functions,
                                  function_id id)
{
    const struct function *function = function_at(functions, id);
    const struct text label = function_label(functions, id);
    struct distinction distinction = {.needs_line = is_nameless(label) &&
                                                    span_of(function->location).first_line};

    const struct lookalike *own = find(lookalikes, id);
    for (size_t i = 0; own && i < lookalikes->all.count; i++) {
        const struct lookalike *other = &lookalikes->all.at[i];
        if (other == own || other->core != own->core)
            continue;

        const struct text other_label = function_label(functions, other->function);
        if (text_equal(label, other_label))
            tell_from_namesake(&distinction, function, function_at(functions, other->function));
        else
            telling_words_add(&distinction.words, label, other_label);
    }
    return distinction;
}
