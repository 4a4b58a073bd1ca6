#include "document/llvm/records.h"

#include "base/sort.h"
#include "model/tree.h"

/* Most counts are small, and those are tallied in a table instead of being sorted. */
enum { SMALL_COUNTS = 1 << 16 };

const struct metric records_metric = {.name = "samples", .unit = "samples", .per_sample = 1};

struct records *records_create(void)
{
    return memory_zeroed(1, sizeof(struct records));
}

void records_free(struct records *records)
{
    if (!records)
        return;
    vec_free(&records->all);
    bodies_free(&records->bodies);
    vec_free(&records->contexts);
    interner_free(&records->context_keys);
    vec_free(&records->levels);
    vec_free(&records->thresholds);
    free(records);
}

context_id records_context(struct records *records, struct context context)
{
    const uint64_t key[] = {context.site, map_pair(context.caller, context.function)};
    const context_id id =
        interner_add(&records->context_keys, (struct text){(const char *)key, sizeof key});
    if (id == records->contexts.count)
        vec_push(&records->contexts, context);
    return id;
}

bool records_fit(const struct records *records)
{
    const struct bodies *bodies = &records->bodies;
    return bodies->all.count <= NODE_LIMIT &&
           bodies->lines.count + bodies->targets.count < UINT32_MAX;
}

static uint32_t context_of(const struct records *records, size_t record)
{
    return records->all.at[record].context;
}

static uint32_t function_of(const struct records *records, size_t record)
{
    return record_body(records, record)->function;
}

/* One record for each key. Only `all` and `bodies` of the result are filled in. */
static struct records *sum_by(const struct records *records,
                              uint32_t (*key_of)(const struct records *, size_t))
{
    const size_t count = records->all.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){key_of(records, i), i};
    sort_keyed(order, count);
    struct records *sums = records_create();
    id_vec terms = {0};
    for (size_t first = 0; first < count; first += terms.count) {
        struct record sum = {.context = context_of(records, order[first].id)};
        terms.count = 0;
        for (size_t i = first; i < count && order[i].key == order[first].key; i++) {
            sum.head = counts_add(sum.head, records->all.at[order[i].id].head);
            vec_push(&terms, records->all.at[order[i].id].body);
        }
        sum.body = bodies_add_sum(&sums->bodies, &records->bodies, &terms, SIZE_MAX);
        vec_push(&sums->all, sum);
    }
    vec_free(&terms);
    free(order);
    return sums;
}

static bool has_repeats(const struct records *records)
{
    bool *seen = memory_zeroed(records->contexts.count, sizeof *seen);
    size_t i = 0;
    for (; i < records->all.count && !seen[context_of(records, i)]; i++)
        seen[context_of(records, i)] = true;
    free(seen);
    return i < records->all.count;
}

static void add_up_repeats(struct records *records)
{
    struct records *sums = sum_by(records, context_of);
    const struct records repeated = *records;
    records->all = sums->all;
    records->bodies = sums->bodies;
    sums->all = repeated.all;
    sums->bodies = repeated.bodies;
    records_free(sums);
}

static uint64_t max_of(const struct bodies *bodies, body_id body)
{
    const uint32_t end = bodies_first_line(bodies, bodies->all.at[body].end);
    uint64_t max = 0;
    for (uint32_t line = bodies->all.at[body].first_line; line < end; line++)
        max = MAX(max, bodies->lines.at[line].count);
    return max;
}

/* Whether a body's lowest site has inlined calls, which win a tie with a line. */
static bool begins_with_call(const struct bodies *bodies, body_id body)
{
    const struct body *at = &bodies->all.at[body];
    return body + 1 < at->end && (at[1].first_line == at->first_line ||
                                  at[1].site <= bodies->lines.at[at->first_line].site);
}

/* The entry count of a body is that of its first line, or the sum of those of the calls inlined
 * there; but it is at least 1 if the body has samples. `entries` is room for one value a body. */
static uint64_t entry_of(const struct bodies *bodies, body_id root, uint64_t *entries)
{
    const struct body *all = bodies->all.at;
    const body_id end = begins_with_call(bodies, root) ? all[root].end : root + 1;
    for (body_id body = end; body-- > root;) {
        uint64_t entry = 0;
        if (begins_with_call(bodies, body)) {
            for (body_id call = body + 1;
                 call < all[body].end && all[call].site == all[body + 1].site; call = all[call].end)
                entry += entries[call - root];
        } else if (all[body].first_line < bodies_first_line(bodies, body + 1)) {
            entry = bodies->lines.at[all[body].first_line].count;
        }
        entries[body - root] = entry ? entry : all[body].total > 0;
    }
    return entries[0];
}

static void find_max_and_entry(struct records *records)
{
    VEC(uint64_t) entries = {0};
    for (size_t i = 0; i < records->all.count; i++) {
        struct record *record = &records->all.at[i];
        vec_extend(&entries, record_body(records, i)->end - record->body);
        record->max = max_of(&records->bodies, record->body);
        record->entry = records->has_contexts && record->head
                            ? record->head
                            : entry_of(&records->bodies, record->body, entries.at);
    }
    vec_free(&entries);
}

struct histogram {
    uint32_t small[SMALL_COUNTS];
    VEC(struct keyed) large; /* complemented, so that the largest sorts first */
};

static void count_lines(struct histogram *histogram, const struct bodies *bodies, body_id from,
                        body_id to)
{
    const uint32_t end = bodies_first_line(bodies, to);
    for (uint32_t line = bodies_first_line(bodies, from); line < end; line++) {
        const uint64_t count = bodies->lines.at[line].count;
        if (count < SMALL_COUNTS)
            histogram->small[count]++;
        else
            vec_push(&histogram->large, (struct keyed){.key = ~count});
    }
}

/* Every line but those of duplicated bodies, whose samples would count twice. */
static void count_bodies(struct histogram *histogram, const struct bodies *bodies)
{
    body_id from = 0;
    for (body_id body = 0; body < bodies->all.count;) {
        if (bodies->all.at[body].duplicated) {
            count_lines(histogram, bodies, from, body);
            body = from = bodies->all.at[body].end;
        } else {
            body++;
        }
    }
    count_lines(histogram, bodies, from, (body_id)bodies->all.count);
}

static void find_levels(struct records *records, const struct bodies *bodies)
{
    struct histogram *histogram = memory_zeroed(1, sizeof *histogram);
    count_bodies(histogram, bodies);
    sort_keyed(histogram->large.at, histogram->large.count);
    records->levels.count = 0;
    for (size_t i = 0; i < histogram->large.count; i++) {
        if (i == 0 || histogram->large.at[i].key != histogram->large.at[i - 1].key)
            vec_push(&records->levels, (struct count_level){.count = ~histogram->large.at[i].key});
        vec_last(&records->levels)->lines++;
    }
    for (size_t count = SMALL_COUNTS; count-- > 0;)
        if (histogram->small[count])
            vec_push(&records->levels, (struct count_level){count, histogram->small[count]});
    vec_free(&histogram->large);
    free(histogram);
}

bool records_add_up(struct records *records, struct error *error)
{
    if (!records_fit(records))
        return fail(error, "there are more than 500 million function bodies or 4 billion counts");
    if (has_repeats(records))
        add_up_repeats(records);
    return true;
}

void records_measure(struct records *records)
{
    find_max_and_entry(records);

    /* Contexts spread a line's samples thin, so LLVM judges what is hot with them added up. */
    struct records *by_function = records->has_contexts ? sum_by(records, function_of) : NULL;
    find_levels(records, by_function ? &by_function->bodies : &records->bodies);
    records_free(by_function);
}

bool records_settle(struct records *records, struct error *error)
{
    if (!records_add_up(records, error))
        return false;
    records_measure(records);
    return true;
}

bool records_append(struct records *sum, const struct records *more, struct error *error)
{
    if (sum->all.count && more->all.count && sum->has_contexts != more->has_contexts)
        return fail(error, "only one of them is a context-sensitive profile");
    if (sum->all.count && more->all.count && sum->has_hashed_names != more->has_hashed_names)
        return fail(error, "only one of them names its functions by their MD5 hashes; "
                           "llvm-profdata merge --sample --extbinary --use-md5 converts the other");

    sum->has_contexts |= more->has_contexts;
    sum->has_hashed_names |= more->has_hashed_names;
    context_id *in_sum = memory_alloc(more->contexts.count, sizeof *in_sum);
    for (size_t i = 0; i < more->contexts.count; i++) {
        struct context context = more->contexts.at[i];
        context.caller = context.caller == NO_ID ? NO_ID : in_sum[context.caller];
        in_sum[i] = records_context(sum, context);
    }
    const body_id shift = bodies_append(&sum->bodies, &more->bodies);
    for (size_t i = 0; i < more->all.count; i++) {
        const struct record *record = &more->all.at[i];
        vec_push(&sum->all, (struct record){.context = in_sum[record->context],
                                            .body = record->body + shift,
                                            .head = record->head});
    }
    free(in_sum);
    vec_free(&sum->thresholds);

    /* Settling says what is too much. */
    return records_fit(sum) || records_settle(sum, error);
}

void record_add_name(struct buffer *out, const struct records *records, struct functions *functions,
                     size_t record, bool demangled)
{
    id_vec chain = {0};
    for (context_id id = context_of(records, record); id != NO_ID;
         id = records->contexts.at[id].caller)
        vec_push(&chain, id);
    for (size_t i = chain.count; i-- > 0;) {
        const struct context *context = &records->contexts.at[chain.at[i]];
        if (context->caller != NO_ID) {
            buffer_add_byte(out, ':');
            code_site_add(out, context->site);
            buffer_add_string(out, " @ ");
        }
        buffer_add(out, demangled ? function_name(functions, context->function)
                                  : function_at(functions, context->function)->symbol);
    }
    vec_free(&chain);
}
