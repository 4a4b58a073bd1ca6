#include "formats/folded/path.h"

static size_t shared_length(struct text a, struct text b)
{
    const size_t most = MIN(a.length, b.length);
    size_t length = 0;
    while (length + sizeof(uint64_t) <= most &&
           memcmp(a.at + length, b.at + length, sizeof(uint64_t)) == 0)
        length += sizeof(uint64_t);
    while (length < most && a.at[length] == b.at[length])
        length++;
    return length;
}

node_id folded_path_follow(struct folded_path *path, struct builder *builder, struct text stack)
{
    const size_t shared = shared_length(buffer_text(&path->text), stack);
    while (path->steps.count && vec_last(&path->steps)->end > shared)
        path->steps.count--;
    path->text.count = shared;
    buffer_add(&path->text, text_after(stack, shared));
    buffer_add_byte(&path->text, ';');

    struct folded_step step =
        path->steps.count ? *vec_last(&path->steps) : (struct folded_step){0, TREE_ROOT};
    while (step.end < stack.length) {
        const char *start = path->text.at + step.end;
        const struct text name =
            text_between(start, memchr(start, ';', path->text.count - step.end));
        step.end += (uint32_t)name.length + 1;
        if (name.length == 0)
            continue;
        step.node =
            builder_child(builder, step.node, functions_add_named(builder->functions, name));
        vec_push(&path->steps, step);
    }
    return step.node;
}

void folded_path_free(struct folded_path *path)
{
    vec_free(&path->text);
    vec_free(&path->steps);
}
