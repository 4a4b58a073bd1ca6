#include "base/escape.h"
#include "formats/export/metric_note.h"
#include "formats/folded/folded.h"
#include "formats/folded/line.h"
#include "formats/folded/weight.h"

struct writer {
    struct functions *functions;
    struct text *frames; /* by function; spelled when first needed */
    struct arena arena;
    struct buffer scratch;
};

/* The format has no escapes, so what would be misread is replaced. */
static void spell(struct buffer *out, struct text name)
{
    name = text_trim(name);
    if (name.length == 0 || folded_is_comment(name))
        buffer_add_byte(out, '_');
    escape_plain(out, name);
    for (size_t i = 0; i < out->count; i++)
        if (out->at[i] == ';')
            out->at[i] = ':';
    /* flamegraph.pl would take the number in "worker 1" for the first of two weights. */
    struct text words = buffer_text(out);
    struct decimal number;
    if (weight_take_last(&words, &number) && words.length)
        memset(out->at + words.length, '_', strspn(buffer_string(out) + words.length, " "));
}

static struct text frame_of(struct writer *writer, function_id function)
{
    struct text *frame = &writer->frames[function];
    if (!frame->at) {
        writer->scratch.count = 0;
        spell(&writer->scratch, function_name(writer->functions, function));
        buffer_add_byte(&writer->scratch, ';');
        *frame = arena_keep(&writer->arena, buffer_text(&writer->scratch));
    }
    return *frame;
}

static bool write_line(const struct export *export, struct text stack, int64_t weight)
{
    struct buffer *out = &export->output->buffer;
    buffer_add(out, stack);
    buffer_add_byte(out, ' ');
    buffer_add_fixed(out, weight, export->profile->metrics.at[export->metric].decimals);
    buffer_add_byte(out, '\n');
    return output_drain(export->output);
}

static void write_stacks(const struct export *export, struct writer *writer)
{
    const struct tree *tree = &export->profile->tree;
    struct buffer stack = {0};
    id_vec path = {0};
    /* For each depth, the length of the stack above it. */
    size_t *above =
        memory_zeroed((size_t)MIN(tree->limit - tree->first, DEPTH_LIMIT) + 1, sizeof *above);
    for (node_id node = tree->first; node < tree->limit; node++) {
        const size_t depth = tree_advance_path(tree, &path, node);
        stack.count = above[depth];
        buffer_add(&stack, frame_of(writer, tree->function[node]));
        above[depth + 1] = stack.count;
        const int64_t self = tree_self(tree, export->metric, node);
        if (self &&
            !write_line(export, (struct text){buffer_text(&stack).at, stack.count - 1}, self))
            break;
    }
    vec_free(&stack);
    vec_free(&path);
    free(above);
}

static void write_comments(const struct export *export)
{
    const struct profile *profile = export->profile;
    struct buffer *out = &export->output->buffer;
    metric_note_add(out, &profile->metrics, export->metric);
    buffer_add_string(out, "\n" FOLDED_TOTAL_START);
    buffer_add_fixed(out, profile_total(profile, export->metric),
                     profile->metrics.at[export->metric].decimals);
    buffer_add_string(out, ")\n");
}

bool folded_write(const struct export *export)
{
    const struct profile *profile = export->profile;
    struct writer writer = {
        .functions = profile->functions,
        .frames = memory_zeroed(functions_count(profile->functions), sizeof *writer.frames)};
    write_comments(export);
    if (profile->tree.root_cost[export->metric])
        write_line(export, TEXT(""), profile->tree.root_cost[export->metric]);
    write_stacks(export, &writer);
    free(writer.frames);
    arena_free(&writer.arena);
    vec_free(&writer.scratch);
    return true;
}
