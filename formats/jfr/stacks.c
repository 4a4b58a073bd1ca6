#include "formats/jfr/stacks.h"

#include "names/java.h"

static struct text text_of_member(struct buffer *storage, const struct jfr_chunk *chunk,
                                  struct jfr_object object, const char *field)
{
    storage->count = 0;
    jfr_add_text(storage, chunk, jfr_member(chunk, object, field));
    return buffer_text(storage);
}

/* Finds or makes the method whose signature is in `stacks->text`. */
static uint32_t intern_method(struct jfr_stacks *stacks, size_t class_length, size_t name_length,
                              bool is_java)
{
    const struct text signature = buffer_text(&stacks->text);
    const uint32_t id = interner_add(&stacks->signatures, signature);
    if (id < stacks->methods.count)
        return id;

    struct java_method method = {
        .name = interner_add(&stacks->names, (struct text){signature.at, name_length}),
        .class_length = is_java ? (uint32_t)class_length : 0};
    vec_extend(&stacks->overloads, stacks->names.texts.count);
    stacks->overloads.at[method.name]++;

    stacks->part.count = 0;
    if (method.class_length)
        java_add_source_path(&stacks->part, (struct text){signature.at, class_length}, TEXT(""));
    if (stacks->part.count)
        method.file =
            functions_keep(builder_functions(stacks->builder), buffer_text(&stacks->part));

    vec_push(&stacks->methods, method);
    return id;
}

/* NO_ID if its class or its name is missing. */
static uint32_t read_method(struct jfr_stacks *stacks, const struct jfr_chunk *chunk,
                            struct jfr_object method)
{
    const struct jfr_object class = jfr_member(chunk, method, "type");
    if (!jfr_member(chunk, class, "name").start || !jfr_member(chunk, method, "name").start)
        return NO_ID;

    struct buffer *signature = &stacks->text;
    signature->count = 0;
    java_add_class(signature, text_of_member(&stacks->part, chunk, class, "name"));
    const size_t class_length = signature->count;
    if (class_length)
        buffer_add_byte(signature, '.');
    buffer_add(signature, text_of_member(&stacks->part, chunk, method, "name"));
    const size_t name_length = signature->count;

    /* async-profiler writes a native function as a method of its library, returning no class. */
    const struct text descriptor = text_of_member(&stacks->part, chunk, method, "descriptor");
    const bool is_java = !text_is(descriptor, "()L;");
    java_add_parameters(signature, descriptor);
    return intern_method(stacks, class_length, name_length, is_java);
}

static void push_frame(struct jfr_stacks *stacks, uint32_t method, uint64_t stated_line)
{
    /* A frame with no line has -1. */
    const uint32_t line = stated_line <= INT32_MAX ? (uint32_t)stated_line : 0;
    frame_id id = map_get(&stacks->frames, map_pair(method, line));
    if (id == NO_ID) {
        struct frame frame = {0};
        if (line && stacks->methods.at[method].file)
            frame = (struct frame){.file = stacks->methods.at[method].file, .line = line};
        id = stacks_add_frame(builder_stacks(stacks->builder), &frame);
        map_set(&stacks->frames, map_pair(method, line), id);
    }

    vec_push(&stacks->stack_methods, method);
    vec_push(&stacks->stack_frames, id);
}

static bool push_frames(struct jfr_stacks *stacks, const struct jfr_chunk *chunk,
                        struct jfr_object frames)
{
    const unsigned method_field = jfr_find_field(&chunk->types, frames.type, "method");
    const unsigned line_field = jfr_find_field(&chunk->types, frames.type, "lineNumber");
    struct bytes bytes = jfr_bytes_from(chunk, frames.start);

    for (uint64_t left = jfr_varint(&bytes); left > 0; left--) {
        struct jfr_value frame;
        jfr_take_value(&chunk->types, frames.type, &bytes, &frame);
        struct jfr_constant *method = jfr_constant_in(chunk, frames.type, &frame, method_field);
        if (!method || bytes.failed)
            return false;

        if (method->method == NO_ID) {
            const uint32_t type = jfr_field_at(&chunk->types, frames.type, method_field)->type;
            method->method = read_method(stacks, chunk, (struct jfr_object){type, method->start});
        }
        if (method->method == NO_ID)
            return false;
        push_frame(stacks, method->method, frame.number[line_field]);
    }
    return true;
}

stack_id jfr_stacks_add(struct jfr_stacks *stacks, const struct jfr_chunk *chunk,
                        struct jfr_object trace)
{
    const unsigned frames_field = jfr_find_field(&chunk->types, trace.type, "frames");
    if (frames_field == JFR_NO_FIELD)
        return NO_ID;

    struct jfr_value value;
    struct bytes bytes = jfr_bytes_from(chunk, trace.start);
    jfr_take_value(&chunk->types, trace.type, &bytes, &value);

    const struct jfr_object frames = {jfr_field_at(&chunk->types, trace.type, frames_field)->type,
                                      value.start[frames_field]};
    stacks->stack_methods.count = stacks->stack_frames.count = 0;
    if (!push_frames(stacks, chunk, frames))
        return NO_ID;

    if (value.number[jfr_find_field(&chunk->types, trace.type, "truncated")]) {
        stacks->are_truncated = true;
        stacks->text.count = 0;
        buffer_add_string(&stacks->text, "<truncated>");
        push_frame(stacks, intern_method(stacks, 0, stacks->text.count, false), 0);
    }

    const size_t depth = stacks->stack_methods.count;
    ids_reverse(stacks->stack_methods.at, depth);
    ids_reverse(stacks->stack_frames.at, depth);
    const node_id node = builder_stack(stacks->builder, stacks->stack_methods.at, depth);
    return stacks_add(builder_stacks(stacks->builder), node, stacks->stack_frames.at, depth);
}

static function_id function_of(const struct jfr_stacks *stacks, uint32_t id)
{
    const struct java_method *method = &stacks->methods.at[id];
    const struct text name = stacks->names.texts.at[method->name];
    const bool is_overloaded = stacks->overloads.at[method->name] > 1;

    const struct function function = {
        .symbol = is_overloaded ? stacks->signatures.texts.at[id] : name,
        .module = java_package_of((struct text){name.at, method->class_length}),
        .location = method->file ? text_of(method->file) : TEXT("")};
    return functions_add(builder_functions(stacks->builder), &function);
}

void jfr_stacks_name_nodes(struct jfr_stacks *stacks)
{
    function_id *functions = ids_unset(stacks->methods.count);
    for (node_id node = 0; node < builder_node_count(stacks->builder); node++) {
        const uint32_t method = builder_function(stacks->builder, node);
        if (functions[method] == NO_ID)
            functions[method] = function_of(stacks, method);
        builder_set_function(stacks->builder, node, functions[method]);
    }
    free(functions);
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
    interner_free(&stacks->signatures);
    vec_free(&stacks->methods);
    interner_free(&stacks->names);
    vec_free(&stacks->overloads);
    map_free(&stacks->frames);
    vec_free(&stacks->stack_methods);
    vec_free(&stacks->stack_frames);
    vec_free(&stacks->text);
    vec_free(&stacks->part);
}
