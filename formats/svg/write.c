/* A flame graph as one SVG file. It holds no script: its tooltips are title elements. */
#include "base/arithmetic.h"
#include "base/escape.h"
#include "base/sort.h"
#include "formats/format.h"
#include "units/amount.h"
#include "units/change.h"

#include <math.h>

/* In pixels. */
enum { PAGE_WIDTH = 1280, MARGIN = 20, GRAPH_WIDTH = PAGE_WIDTH - 2 * MARGIN };
enum { HEADING_HEIGHT = 72, FOOTER_HEIGHT = 40, ROW_HEIGHT = 18, LABEL_INSET = 4 };
#define NARROWEST_BOX 0.5
#define LETTER_WIDTH 6.7

enum { ROW_LIMIT = 1000, SHORTEST_LABEL = 3, REMARK_BYTES = 170 };
enum hue { RED = 8, BLUE = 205 };

struct box {
    node_id node;
    uint32_t row;
    double left, width;
};

struct flame {
    const struct export *export;
    const struct profile *profile;
    const struct tree *tree;
    const struct metric *metric;
    struct buffer *out;
    VEC(struct box) boxes; /* row by row, from the root's */
    bool too_tall;
};

static metric_id baseline_column(const struct flame *flame)
{
    return profile_baseline(flame->profile, flame->export->metric);
}

/* A cost may be negative, so sizes are sums of magnitudes. */
static double size_in(const struct flame *flame, metric_id column, node_id node)
{
    if (node == TREE_ROOT)
        return (double)profile_magnitude(flame->profile, column);
    return (double)tree_magnitude(flame->tree, column, node, flame->tree->end[node]);
}

/* A comparison's frame is as wide as both sides together, so that what is gone still shows. */
static double size_of(const struct flame *flame, node_id node)
{
    const double size = size_in(flame, flame->export->metric, node);
    return flame->profile->compared ? size + size_in(flame, baseline_column(flame), node) : size;
}

static double width_of(const struct flame *flame, node_id node)
{
    return GRAPH_WIDTH * size_of(flame, node) / fmax(size_of(flame, TREE_ROOT), 1);
}

/* In order of name, so that the graphs of two runs look alike. */
static void place_children(struct flame *flame, struct box parent)
{
    const struct tree *tree = flame->tree;
    struct functions *functions = flame->profile->functions;
    VEC(struct named) visible = {0};
    for (node_id child = tree_first_child(tree, parent.node);
         child < tree_children_end(tree, parent.node); child = tree->end[child])
        if (width_of(flame, child) >= NARROWEST_BOX)
            vec_push(&visible,
                     (struct named){.first = function_name(functions, tree->function[child]),
                                    .id = child});
    if (visible.count && parent.row == ROW_LIMIT) {
        flame->too_tall = true;
    } else if (visible.count) {
        sort_named(visible.at, visible.count);
        struct box box = {.row = parent.row + 1, .left = parent.left};
        for (size_t i = 0; i < visible.count; i++, box.left += box.width) {
            box.node = visible.at[i].id;
            box.width = width_of(flame, box.node);
            vec_push(&flame->boxes, box);
        }
    }
    vec_free(&visible);
}

static void lay_out(struct flame *flame)
{
    vec_push(&flame->boxes, (struct box){TREE_ROOT, 0, MARGIN, GRAPH_WIDTH});
    for (size_t i = 0; i < flame->boxes.count; i++)
        place_children(flame, flame->boxes.at[i]);
}

static int64_t total_in(const struct flame *flame, metric_id column, node_id node)
{
    if (node == TREE_ROOT)
        return profile_total(flame->profile, column);
    return metric_round(flame->metric, tree_total(flame->tree, column, node));
}

/* A count's total is that of the whole subtree here, which no view has. */
static struct change total_of(const struct flame *flame, node_id node)
{
    const struct export *export = flame->export;
    struct change total = {.after = total_in(flame, export->metric, node)};
    if (!flame->profile->compared)
        return total;
    if (flame->metric->kind == METRIC_COST)
        return export->change_at(export, node, false);

    total.before = total_in(flame, baseline_column(flame), node);
    return total;
}

static struct change self_of(const struct flame *flame, node_id node)
{
    if (!flame->profile->compared)
        return change_of(0, tree_self(flame->tree, flame->export->metric, node));

    struct change self = flame->export->change_at(flame->export, node, true);
    const struct change total = total_of(flame, node);
    self.on_both_sides = total.before && total.after;
    return self;
}

/* The mark that the flame view gives a frame of a comparison; empty if it has not changed. */
static const char *mark_of(const struct flame *flame, node_id node)
{
    const struct change total = total_of(flame, node);
    if (!flame->profile->compared || total.after == total.before || change_is_noise(total))
        return "";
    return total.after > total.before ? "+" : "-";
}

static bool is_estimate(const struct flame *flame)
{
    return flame->metric->accuracy != ACCURACY_EXACT;
}

static void add_amount(const struct flame *flame, int64_t value)
{
    buffer_add_string(flame->out, is_estimate(flame) ? "~" : "");
    amount_add(flame->out, flame->metric, value);
}

/* "2.0k -> 3.0k (+1.0k, 1.50x)" */
static void add_change(const struct flame *flame, struct change change)
{
    struct buffer *out = flame->out;
    add_amount(flame, change.before);
    buffer_add_string(out, " -&gt; ");
    add_amount(flame, change.after);
    if (change.after == change.before)
        return;

    struct buffer difference = {0};
    change_add_amount(&difference, flame->metric, change);
    if (sides_have_spread(flame->profile->sides))
        change_add_margin(&difference, flame->metric, change, " +-");
    buffer_add_string(&difference, ", ");
    change_add_ratio(&difference, change);
    if (change_is_noise(change))
        buffer_add_string(&difference, ", within noise");

    buffer_add_string(out, " (");
    escape_xml(out, buffer_text(&difference));
    buffer_add_byte(out, ')');
    vec_free(&difference);
}

static void add_cost(const struct flame *flame, const char *label, struct change cost)
{
    buffer_printf(flame->out, "\n%s ", label);
    if (flame->profile->compared) {
        add_change(flame, cost);
        return;
    }

    add_amount(flame, cost.after);
    buffer_add_string(flame->out, " (");
    amount_add_share(flame->out, cost.after,
                     profile_magnitude(flame->profile, flame->export->metric));
    buffer_add_string(flame->out, "%)");
}

static void add_line(struct buffer *out, struct text line)
{
    if (line.length)
        buffer_add_byte(out, '\n');
    escape_xml(out, line);
}

static void add_tooltip(const struct flame *flame, node_id node, struct text name,
                        const struct function *function)
{
    buffer_add_string(flame->out, "<title>");
    escape_xml(flame->out, name);
    add_cost(flame, "total", total_of(flame, node));
    if (node != TREE_ROOT)
        add_cost(flame, "self", self_of(flame, node));
    add_line(flame->out, function->module);
    add_line(flame->out, function->location);
    buffer_add_string(flame->out, "</title>");
}

static unsigned scatter(struct text text)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash + (unsigned char)text.at[i]) * 0x9e3779b1U;
    return hash >> 16;
}

/* Red for what grew and blue for what shrank, the deeper the more of the frame the change is. */
static void add_change_colour(const struct flame *flame, node_id node)
{
    const struct change total = total_of(flame, node);
    const double strength = fmin(fabs((double)change_amount(total)) / size_of(flame, node), 1);
    buffer_printf(flame->out, "hsl(%d,88%%,%.0f%%)", total.after > total.before ? RED : BLUE,
                  90 - 28 * sqrt(strength));
}

/* Warm, with a hue for each module and a shade for each name; blue for a negative cost. */
static void add_function_colour(const struct flame *flame, node_id node,
                                const struct function *function)
{
    const unsigned family = scatter(function->module.length ? function->module : function->symbol);
    const unsigned shade = scatter(function->symbol);
    const unsigned hue =
        total_of(flame, node).after < 0 ? BLUE : RED + family % 36 + shade / 16 % 8;
    buffer_printf(flame->out, "hsl(%u,88%%,%u%%)", hue, 62 + shade % 14);
}

static void add_colour(const struct flame *flame, node_id node, const struct function *function)
{
    if (*mark_of(flame, node))
        add_change_colour(flame, node);
    else if (flame->profile->compared || node == TREE_ROOT || function->flags & FUNCTION_BUILTIN)
        buffer_add_string(flame->out, "#d9d4cc");
    else
        add_function_colour(flame, node, function);
}

/* This errs on the wide side: most that is far from ASCII takes two columns. */
static size_t columns_of(int32_t character)
{
    if (character_is_unsafe(character))
        return strlen("\\u0000");
    return character >= 0x1100 ? 2 : 1;
}

/* Cuts the text to `columns`. */
static void add_fitted(struct buffer *out, struct text text, size_t columns)
{
    struct text rest = text, kept = {text.at, 0};
    size_t used = 0;
    while (rest.length && used <= columns) {
        used += columns_of(utf8_take(&rest));
        if (used < columns)
            kept = text_between(text.at, rest.at);
    }
    escape_xml(out, used <= columns ? text : kept);
    buffer_add_string(out, used <= columns ? "" : "&#8230;");
}

static void add_box(const struct flame *flame, const struct box *box, unsigned top)
{
    static const struct function root = {.symbol = {"all", 3}};
    struct functions *functions = flame->profile->functions;
    const function_id id = box->node == TREE_ROOT ? NO_ID : flame->tree->function[box->node];
    const struct function *function = id == NO_ID ? &root : function_at(functions, id);
    const struct text name = id == NO_ID ? root.symbol : function_name(functions, id);
    struct buffer *out = flame->out;
    buffer_add_string(out, "<g>");
    add_tooltip(flame, box->node, name, function);
    buffer_printf(out, "<rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" rx=\"2\" fill=\"",
                  box->left, top, box->width - MIN(box->width / 4, 1), ROW_HEIGHT - 1);
    add_colour(flame, box->node, function);
    buffer_add_string(out, "\"/>");
    const double columns = (box->width - 2 * LABEL_INSET) / LETTER_WIDTH;
    if (columns >= SHORTEST_LABEL) {
        buffer_printf(out, "<text x=\"%.2f\" y=\"%u\">", box->left + LABEL_INSET,
                      top + ROW_HEIGHT * 2 / 3);
        const char *mark = mark_of(flame, box->node);
        buffer_add_string(out, mark);
        add_fitted(out, name, (size_t)columns - strlen(mark));
        buffer_add_string(out, "</text>");
    }
    buffer_add_string(out, "</g>\n");
}

static void add_page(struct buffer *out, unsigned height)
{
    buffer_printf(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
                  "viewBox=\"0 0 %d %u\" "
                  "style=\"margin:auto;background:#fdfbf7\">\n"
                  "<style>\n"
                  "text { font: 11px ui-monospace, Menlo, Consolas, monospace; fill: #2b1d12 }\n"
                  ".heading { font: 600 18px system-ui, sans-serif }\n"
                  ".remark { font: 12px system-ui, sans-serif; fill: #6b6258 }\n"
                  "g:hover rect { stroke: #2b1d12 }\n"
                  "</style>\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fdfbf7\"/>\n",
                  PAGE_WIDTH, height, PAGE_WIDTH, height);
}

/* Removes as many words as fit across the page. */
static struct text take_remark(struct text *words)
{
    struct text remark = {words->at, MIN(words->length, REMARK_BYTES)};
    const char *blank = remark.length < words->length ? text_find_last(remark, ' ') : NULL;
    if (blank)
        remark = text_between(remark.at, blank + 1);
    *words = text_after(*words, remark.length);
    return remark;
}

static struct text estimate_of(const struct flame *flame)
{
    const char *reason = flame->profile->metrics.estimate;
    return text_of(is_estimate(flame) && reason ? reason : "");
}

static unsigned heading_height(const struct flame *flame)
{
    unsigned height = HEADING_HEIGHT;
    for (struct text reason = estimate_of(flame); take_remark(&reason).length;)
        height += ROW_HEIGHT;
    return height;
}

static void start_text(struct buffer *out, const char *style, unsigned baseline)
{
    buffer_printf(out, "<text class=\"%s\" x=\"%d\" y=\"%u\">", style, MARGIN, baseline);
}

static void add_sides(const struct flame *flame)
{
    buffer_add_string(flame->out, sides_have_spread(flame->profile->sides) ? ", means of " : ", ");
    sides_add_runs(flame->out, flame->profile);
    if (comparison_is_scaled(flame->profile))
        buffer_add_string(flame->out, ", baseline scaled");
}

static void add_heading(const struct flame *flame)
{
    struct buffer *out = flame->out;
    unsigned baseline = HEADING_HEIGHT - MARGIN;
    start_text(out, "heading", baseline - MARGIN);
    escape_xml(out, text_of(flame->export->title));
    if (flame->profile->compared)
        add_sides(flame);
    buffer_add_string(out, "</text>\n");
    start_text(out, "remark", baseline);
    escape_xml(out, text_of(flame->metric->name));
    buffer_add_string(out, ": ");
    if (flame->profile->compared)
        add_change(flame, total_of(flame, TREE_ROOT));
    else
        add_amount(flame, total_of(flame, TREE_ROOT).after);
    buffer_printf(out, " in all.%s</text>\n",
                  is_estimate(flame) ? " Figures marked ~ are estimated." : "");
    for (struct text reason = estimate_of(flame); reason.length;) {
        baseline += ROW_HEIGHT;
        start_text(out, "remark", baseline);
        escape_xml(out, take_remark(&reason));
        buffer_add_string(out, "</text>\n");
    }
}

static void add_footer(const struct flame *flame, unsigned height)
{
    struct buffer *out = flame->out;
    start_text(out, "remark", height - FOOTER_HEIGHT + ROW_HEIGHT);
    buffer_printf(out,
                  "Each frame stands on its caller. Point at one for its figures. "
                  "Frames under %.2f%% are left out.",
                  100 * NARROWEST_BOX / GRAPH_WIDTH);
    if (flame->too_tall)
        buffer_printf(out, " So are those more than %d deep.", ROW_LIMIT);
    if (flame->profile->compared)
        buffer_add_string(out, " A width is both sides together; + red grew, - blue shrank.");
    else if (flame->profile->negative >> flame->export->metric & 1)
        buffer_add_string(out, " Widths are sums of magnitudes; blue is negative.");
    if (flame->metric->kind == METRIC_COUNT)
        buffer_add_string(out, " A total adds up the counts of a frame and all above it.");
    buffer_add_string(out, "</text>\n</svg>\n");
}

static bool write_svg(const struct export *export)
{
    struct flame flame = {.export = export,
                          .profile = export->profile,
                          .tree = &export->profile->tree,
                          .metric = &export->profile->metrics.at[export->metric],
                          .out = &export->output->buffer};
    lay_out(&flame);
    const unsigned root_top = heading_height(&flame) + vec_last(&flame.boxes)->row * ROW_HEIGHT;
    const unsigned height = root_top + ROW_HEIGHT + FOOTER_HEIGHT;
    add_page(flame.out, height);
    add_heading(&flame);
    for (size_t i = 0; i < flame.boxes.count && output_drain(export->output); i++)
        add_box(&flame, &flame.boxes.at[i], root_top - flame.boxes.at[i].row * ROW_HEIGHT);
    add_footer(&flame, height);
    vec_free(&flame.boxes);
    return true;
}

const struct format svg_format = {.name = "svg",
                                  .description = "SVG flame graph",
                                  .write = write_svg,
                                  .writes_one_metric = true,
                                  .writes_comparisons = true,
                                  .endings = {".svg"}};
