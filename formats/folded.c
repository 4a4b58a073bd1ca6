/* Folded stacks: "root;child;leaf 123". */
#include "formats/format.h"
#include "model/builder.h"

static bool detect(struct text head)
{
    struct text line;
    int64_t weight;
    return text_take_line(&head, &line) && text_to_integer(text_take_last_word(&line), &weight);
}

static bool read_folded(struct load *load)
{
    struct builder builder;
    builder_start(&builder, load->functions, NULL);
    const metric_id metric =
        builder_add_metric(&builder, &(struct metric){.name = "weight", .unit = "count"});
    struct text line;
    while (input_line(load->input, &line)) {
        int64_t weight;
        if (!text_to_integer(text_take_last_word(&line), &weight)) {
            load_warn(load, "skipped a line with no weight");
            continue;
        }
        node_id node = TREE_ROOT;
        for (line = text_trim(line); line.length;)
            node = builder_child(&builder, node,
                                 functions_add_named(load->functions, text_take_until(&line, ';')));
        builder_add(&builder, node, metric, weight);
    }
    load->document->profile = builder_finish(&builder, load->error);
    return load->document->profile != NULL;
}

const struct format folded_format = {
    .name = "folded", .description = "folded stacks", .detect = detect, .read = read_folded};
