/* What the records say about one function, as a table for people. */
#include "base/sort.h"
#include "document/llvm/records.h"
#include "units/amount.h"

enum { SITE_WIDTH = 8, COUNT_WIDTH = 15 };

struct description {
    struct buffer *out;
    struct functions *functions;
    struct bodies sum; /* the function's body, then those inlined directly into it */
    uint32_t target;   /* the next one to list */
};

static void add_count(struct buffer *out, uint64_t count)
{
    const size_t start = out->count;
    buffer_add_byte(out, ' ');
    if (count == UINT64_MAX)
        buffer_add_string(out, "unknown");
    else
        amount_add_grouped(out, count);
    buffer_align_right(out, start, COUNT_WIDTH);
}

static void begin_row(struct buffer *out, code_site site, uint64_t count)
{
    const size_t start = out->count;
    code_site_add(out, site);
    buffer_align_right(out, start, SITE_WIDTH);
    add_count(out, count);
}

static void end_row(struct description *description, const char *relation, function_id function)
{
    buffer_add_string(description->out, relation);
    buffer_add(description->out, function_name(description->functions, function));
    buffer_add_byte(description->out, '\n');
}

/* The most frequent first. */
static void add_targets(struct description *description, uint32_t line)
{
    const struct call_target *targets = description->sum.targets.at;
    VEC(struct keyed) order = {0};
    for (uint32_t *next = &description->target;
         *next < description->sum.targets.count && targets[*next].line == line; ++*next)
        vec_push(&order, (struct keyed){~targets[*next].count, *next});
    sort_keyed(order.at, order.count);
    for (size_t i = 0; i < order.count; i++) {
        buffer_repeat(description->out, ' ', SITE_WIDTH);
        add_count(description->out, targets[order.at[i].id].count);
        end_row(description, "  calls to ", targets[order.at[i].id].function);
    }
    vec_free(&order);
}

static void add_table(struct description *description)
{
    const struct bodies *sum = &description->sum;
    const uint32_t lines = bodies_first_line(sum, 1);
    buffer_printf(description->out, "%*s%*s\n", SITE_WIDTH, "Offset", COUNT_WIDTH, "Samples");
    for (uint32_t line = 0, call = 1; line < lines || call < sum->all.count;) {
        if (call == sum->all.count ||
            (line < lines && sum->lines.at[line].site <= sum->all.at[call].site)) {
            begin_row(description->out, sum->lines.at[line].site, sum->lines.at[line].count);
            buffer_add_byte(description->out, '\n');
            add_targets(description, line++);
        } else {
            begin_row(description->out, sum->all.at[call].site, sum->all.at[call].total);
            end_row(description, "  inlined ", sum->all.at[call++].function);
        }
    }
}

static void add_occurrences(struct buffer *out, const struct records *records, function_id function,
                            size_t bodies)
{
    size_t own = 0;
    uint64_t head = 0;
    for (size_t i = 0; i < records->all.count; i++) {
        if (record_body(records, i)->function == function) {
            own++;
            head = counts_add(head, records->all.at[i].head);
        }
    }
    buffer_printf(out, "%s: %zu   Inlined copies: %zu   Head samples: ",
                  records->has_contexts ? "Contexts" : "Records", own, bodies - own);
    amount_add_grouped(out, head);
    buffer_add_byte(out, '\n');
}

void records_describe(struct buffer *out, const struct records *records,
                      struct functions *functions, function_id function)
{
    id_vec terms = {0};
    for (body_id body = 0; body < records->bodies.all.count; body++)
        if (records->bodies.all.at[body].function == function)
            vec_push(&terms, body);
    if (!terms.count)
        return;
    struct description description = {.out = out, .functions = functions};
    bodies_add_sum(&description.sum, &records->bodies, &terms, 1);
    add_occurrences(out, records, function, terms.count);
    add_table(&description);
    bodies_free(&description.sum);
    vec_free(&terms);
}
