/* What Python's cProfile and profile modules dump: one marshalled dictionary,
 * {(file, line, name): (outermost calls, all calls, self, total, {caller: figures})}.
 * The sampling profiler of Python 3.15 adds the key ("__sampled__",), and then the counts are
 * samples: those in the function itself, those with it on the stack, and those under each caller.
 */
#include "base/arithmetic.h"
#include "formats/format.h"
#include "formats/pstats/marshal.h"
#include "formats/scan/scan.h"
#include "model/graph_builder.h"

#include <inttypes.h>

enum { TIME, CALLS, SAMPLES = CALLS };

struct reader {
    struct load *load;
    struct marshal marshal;
    struct graph_builder builder;
    vertex_id *vertex_of; /* by the index of a key */
    bool *was_read;       /* by the index of a dictionary of callers */
    struct buffer location;
    size_t functions, skipped;
    bool lacks_call_times;
    uint32_t sampled_mark; /* the index of that key, or 0 */
    double sample_time;    /* in nanoseconds, for the function being read */
};

struct figures {
    int64_t counts[2];
    int64_t self, total;
};

/* A dictionary whose first key is a tuple of three or the mark of sampling, or an empty one. */
static bool detect(struct text head)
{
    if (head.length < 2 || (head.at[0] & 0x7f) != '{')
        return false;
    if (head.length == 2)
        return head.at[1] == '0';

    const bool begins_tuple = (head.at[1] & 0x7f) == ')' || (head.at[1] & 0x7f) == '(';
    const bool is_sampled = head.at[2] == 1 && text_find(head, "__sampled__");
    return begins_tuple && (head.at[2] == 3 || is_sampled);
}

static bool holds_packages(struct text folder, struct text parent)
{
    return text_is(folder, "site-packages") || text_is(folder, "dist-packages") ||
           text_is(folder, "Lib") ||
           (text_starts(parent, "lib") && text_starts(folder, "python") && folder.length > 6 &&
            is_digit(folder.at[6]));
}

/* The installed package that a file is in, or else the file's own module. */
static struct text module_of(struct text path)
{
    if (text_is(path, "~"))
        return TEXT("builtins");
    if (text_ends(path, ">") && text_take(&path, "<frozen "))
        return text_take_until(&(struct text){path.at, path.length - 1}, '.');
    struct text package = {0}, parts[3] = {{0}}; /* the last three, latest first */
    while (path.length) {
        parts[2] = parts[1];
        parts[1] = parts[0];
        parts[0] = path_take_step(&path);
        if (holds_packages(parts[1], parts[2]))
            package = parts[0];
    }
    if (!package.length)
        package = text_is(parts[0], "__init__.py") && parts[1].length ? parts[1] : parts[0];
    package.length -= text_ends(package, ".py") ? 3 : 0;
    return package;
}

/* NO_ID unless the value is a (file, line, name). */
static vertex_id vertex_of(struct reader *reader, uint32_t key)
{
    key = marshal_follow(&reader->marshal, key);
    const struct marshal_value *parts[3];
    if (reader->vertex_of[key] != NO_ID || !marshal_unpack(&reader->marshal, key, parts, 3) ||
        parts[0]->kind != MARSHAL_TEXT || parts[1]->kind != MARSHAL_INTEGER ||
        (parts[2]->kind != MARSHAL_TEXT && parts[2]->kind != MARSHAL_CODE))
        return reader->vertex_of[key];

    struct buffer *location = &reader->location;
    location->count = 0;
    if (!text_is(parts[0]->text, "~"))
        buffer_add(location, parts[0]->text);
    if (parts[1]->integer)
        buffer_printf(location, ":%" PRId64, parts[1]->integer);

    const struct text name = parts[2]->kind == MARSHAL_CODE ? TEXT("<script>") : parts[2]->text;
    const struct function function = {
        .symbol = name, .module = module_of(parts[0]->text), .location = buffer_text(location)};
    const function_id id = functions_add(reader->load->functions, &function);
    reader->vertex_of[key] = graph_builder_vertex(&reader->builder, id);
    return reader->vertex_of[key];
}

static bool read_count(const struct marshal_value *value, int64_t *count)
{
    *count = value->integer;
    return value->kind == MARSHAL_INTEGER && *count >= 0;
}

static bool read_time(const struct marshal_value *value, int64_t *nanoseconds)
{
    const double seconds = value->kind == MARSHAL_REAL ? value->real : (double)value->integer;
    return (value->kind == MARSHAL_REAL || value->kind == MARSHAL_INTEGER) &&
           round_to_integer(seconds * 1e9, nanoseconds);
}

static bool read_figures(const struct marshal_value *const *items, struct figures *figures)
{
    return read_count(items[0], &figures->counts[0]) && read_count(items[1], &figures->counts[1]) &&
           read_time(items[2], &figures->self) && read_time(items[3], &figures->total);
}

/* Here all the calls come first. The pure-Python profiler gives nothing else. */
static bool read_caller(struct reader *reader, uint32_t key, vertex_id callee)
{
    const struct marshal *marshal = &reader->marshal;
    const uint32_t value = marshal_follow(marshal, marshal->values.at[key].end);
    const struct marshal_value *items[4];
    struct figures figures = {0};
    if (!read_count(&marshal->values.at[value], &figures.counts[0])) {
        if (!marshal_unpack(marshal, value, items, 4) || !read_figures(items, &figures))
            return false;
    } else if (reader->sampled_mark) {
        if (!round_to_integer((double)figures.counts[0] * reader->sample_time, &figures.total))
            return false;
    } else {
        reader->lacks_call_times = true;
    }

    const vertex_id caller = vertex_of(reader, key);
    if (caller == NO_ID)
        return false;
    const arc_id arc = graph_builder_arc(&reader->builder, caller, callee);
    graph_builder_add_to_arc(&reader->builder, arc, CALLS, figures.counts[0]);
    graph_builder_add_to_arc(&reader->builder, arc, TIME, figures.total);
    return true;
}

/* References could otherwise make a small file list the same callers without end. */
static bool read_callers(struct reader *reader, const struct marshal_value *dict, vertex_id callee)
{
    const struct marshal_value *values = reader->marshal.values.at;
    const uint32_t index = (uint32_t)(dict - values);
    bool sound = dict->kind == MARSHAL_DICT && (!reader->was_read[index] || dict->end == index + 1);
    reader->was_read[index] = true;
    for (uint32_t key = index + 1; sound && key < dict->end; key = values[values[key].end].end)
        sound = read_caller(reader, key, callee);
    return sound;
}

static bool read_function(struct reader *reader, uint32_t key)
{
    const struct marshal_value *items[5];
    struct figures figures;
    if (!marshal_unpack(&reader->marshal, reader->marshal.values.at[key].end, items, 5) ||
        !read_figures(items, &figures))
        return false;
    const vertex_id vertex = vertex_of(reader, key);
    if (vertex == NO_ID)
        return false;
    struct graph_builder *builder = &reader->builder;
    graph_builder_add_self(builder, vertex, TIME, figures.self);
    graph_builder_add_total(builder, vertex, TIME, figures.total);

    if (reader->sampled_mark) {
        graph_builder_add_self(builder, vertex, SAMPLES, figures.counts[0]);
        graph_builder_add_total(builder, vertex, SAMPLES, figures.counts[1]);
        reader->sample_time = (double)figures.total / (double)MAX(figures.counts[1], 1);
    } else {
        graph_builder_add_self(builder, vertex, CALLS, figures.counts[1]);
        graph_builder_add_recursive_calls(builder, vertex,
                                          MAX(figures.counts[1] - figures.counts[0], 0));
    }
    return read_callers(reader, items[4], vertex);
}

static bool is_complete(const struct marshal *marshal, uint32_t index)
{
    return index < marshal->values.count && marshal->values.at[index].end;
}

/* Whether the dictionary has this key and the whole of its value. */
static bool has_entry(const struct marshal *marshal, uint32_t key)
{
    return is_complete(marshal, key) && is_complete(marshal, marshal->values.at[key].end);
}

static uint32_t next_key(const struct marshal *marshal, uint32_t key)
{
    const uint32_t value = marshal->values.at[key].end;
    return marshal->values.at[value].end;
}

static uint32_t find_sampled_mark(const struct marshal *marshal)
{
    for (uint32_t key = 1; has_entry(marshal, key); key = next_key(marshal, key)) {
        const struct marshal_value *word;
        if (marshal_unpack(marshal, key, &word, 1) && word->kind == MARSHAL_TEXT &&
            text_is(word->text, "__sampled__"))
            return key;
    }
    return 0;
}

static void read_functions(struct reader *reader)
{
    const struct marshal *marshal = &reader->marshal;
    reader->vertex_of = ids_unset(marshal->values.count);
    reader->was_read = memory_zeroed(marshal->values.count, sizeof(bool));

    for (uint32_t key = 1; has_entry(marshal, key); key = next_key(marshal, key)) {
        if (key == reader->sampled_mark)
            continue;
        reader->functions++;
        reader->skipped += !read_function(reader, key);
    }
    free(reader->vertex_of);
    free(reader->was_read);
    vec_free(&reader->location);
}

static bool report_losses(struct load *load, const struct reader *reader, size_t size)
{
    const struct marshal *marshal = &reader->marshal;
    const struct place place = AT_BYTE(marshal->offset);
    if (marshal->fault && reader->functions == 0)
        return load_fail_at(load, place, "the file is %s before its first function",
                            marshal->fault);
    if (reader->skipped && reader->skipped == reader->functions)
        return load_fail_at(load, WHOLE_FILE, "this marshalled dictionary is not a profile");
    if (marshal->fault)
        load_warn_at(load, place, "the file is %s: all but its first %zu functions are missing",
                     marshal->fault, reader->functions);
    else if (marshal->offset < size)
        load_warn_at(load, place, "ignored %zu bytes after the profile", size - marshal->offset);
    if (reader->skipped)
        load_warn_at(load, WHOLE_FILE, "the records of %zu of %zu functions are damaged",
                     reader->skipped, reader->functions);
    return true;
}

static struct profile *finish(struct reader *reader, struct error *error)
{
    struct graph_builder *builder = &reader->builder;
    if (reader->sampled_mark)
        return graph_builder_finish(builder, error);

    graph_builder_count_recursion(builder);
    if (reader->lacks_call_times) {
        graph_builder_apportion(builder);
        metrics_mark_estimated(graph_builder_metrics(builder), ACCURACY_TOTALS_ESTIMATED,
                               "The profile module does not time each caller's calls, so a "
                               "function's time is shared among them by count. cProfile does.");
    }
    return graph_builder_finish_timed(builder, error);
}

static struct metrics metrics_of(const struct reader *reader)
{
    struct metrics metrics = {
        .at = {[TIME] = {.name = "time", .unit = "nanoseconds", .nanoseconds = 1},
               [CALLS] = {.name = "calls", .unit = "count", .kind = METRIC_COUNT}},
        .count = 2};
    if (reader->sampled_mark)
        metrics.at[SAMPLES] =
            (struct metric){.name = "samples", .unit = "samples", .per_sample = 1};
    return metrics;
}

static bool read_pstats(struct load *load)
{
    if (!input_all(load->input))
        return false;
    const struct text bytes = input_unread(load->input);
    if (bytes.length == 0 || (*bytes.at & 0x7f) != '{')
        return load_fail(load, "it does not begin with a marshalled dictionary");

    struct reader reader = {.load = load, .marshal = marshal_read(bytes)};
    reader.sampled_mark = find_sampled_mark(&reader.marshal);
    const struct metrics metrics = metrics_of(&reader);
    graph_builder_start(&reader.builder, load->functions, &metrics, GRAPH_MEASURED);
    read_functions(&reader);
    vec_free(&reader.marshal.values);
    load->document->title = "Python";
    if (report_losses(load, &reader, bytes.length))
        load->document->profile = finish(&reader, load->error);
    graph_builder_discard(&reader.builder);
    return load->document->profile != NULL;
}

const struct format pstats_format = {
    .name = "pstats", .description = "Python profile", .detect = detect, .read = read_pstats};
