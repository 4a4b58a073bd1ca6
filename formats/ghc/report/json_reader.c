/* The JSON report of +RTS -pj. */
#include "formats/ghc/cost_centres.h"
#include "formats/ghc/report/json_strings.h"
#include "formats/ghc/report/json_tree.h"
#include "formats/ghc/report/notes.h"

struct cost_centre {
    uint32_t id;
    struct buffer label, module, span, symbol;
    bool has_symbol, is_builtin; /* only in proftui's own exports */
};

struct reader {
    struct load *load;
    struct json json;
    struct ghc_run run;
    struct builder builder;
    struct cost_centres centres;
    struct buffer program, arguments, rts_arguments, date;
    bool has_arguments, has_rts_arguments;
};

static bool begins_with_known_key(struct text object)
{
    static const char *const keys[] = {
        "program",       "arguments",    "rts_arguments", "end_time",
        "total_time",    "total_ticks",  "total_alloc",   "initial_capabilities",
        "tick_interval", "cost_centres", "profile",       NOTES_KEY};
    text_take_until(&object, '"');
    const struct text first = text_take_until(&object, '"');
    for (size_t i = 0; i < LENGTH(keys); i++)
        if (text_is(first, keys[i]))
            return true;
    return false;
}

/* The program's own output may come first, and may be JSON too. Empty if there is no object. */
static struct text find_report(struct text head)
{
    for (struct text rest = head; (rest = json_find_document(rest)).length;
         text_take_until(&rest, '\n'))
        if (*rest.at == '{' && begins_with_known_key(rest))
            return rest;
    return json_find_document(head);
}

static bool detect(struct text head)
{
    const struct text report = find_report(head);
    /* A quote in the command hides which keys are the top ones. */
    if (json_has_key(report, "cost_centres") || json_has_key(report, "rts_arguments"))
        return true;
    /* One value can fill all that detection sees: the tree, or a very long command. */
    return (json_has_top_key(report, "profile") && json_has_key(report, "alloc") &&
            json_has_key(report, "children")) ||
           (head.length >= DETECTION_BYTES && text_starts(report, "{\n\"program\": ") &&
            text_find(report, "\",\n\"arguments\": [\""));
}

static void read_cost_centre_field(struct json *json, struct text key, struct cost_centre *centre)
{
    if (text_is(key, "id")) {
        ghc_json_id(json, &centre->id);
    } else if (text_is(key, "label")) {
        ghc_json_string(json, STRING_NAME, &centre->label);
    } else if (text_is(key, "module")) {
        ghc_json_string(json, STRING_NAME, &centre->module);
    } else if (text_is(key, "src_loc")) {
        ghc_json_string(json, STRING_PATH, &centre->span);
    } else if (text_is(key, "symbol")) {
        centre->has_symbol = ghc_json_string(json, STRING_NAME, &centre->symbol);
    } else {
        centre->is_builtin |= text_is(key, "is_builtin") && json_peek(json) == 't';
        json_skip(json);
    }
}

static function_id add_function(struct functions *functions, const struct cost_centre *centre)
{
    const struct text module = buffer_text(&centre->module), span = buffer_text(&centre->span);
    if (!centre->has_symbol)
        return functions_add_cost_centre(functions, buffer_text(&centre->label), module, span);
    return functions_add(functions,
                         &(struct function){.symbol = buffer_text(&centre->symbol),
                                            .module = module,
                                            .location = span,
                                            .flags = centre->is_builtin ? FUNCTION_BUILTIN : 0});
}

static void read_cost_centre(struct reader *reader)
{
    struct cost_centre centre = {.id = NO_ID};
    struct text key;
    json_open(&reader->json, '{');
    while (json_next_key(&reader->json, &key))
        read_cost_centre_field(&reader->json, key, &centre);
    if (!reader->json.failed && centre.id != NO_ID)
        id_table_set(&reader->centres.by_id, centre.id,
                     add_function(reader->load->functions, &centre));
    vec_free(&centre.label);
    vec_free(&centre.module);
    vec_free(&centre.span);
    vec_free(&centre.symbol);
}

static void read_cost_centres(struct reader *reader)
{
    json_open(&reader->json, '[');
    while (json_next_item(&reader->json))
        read_cost_centre(reader);
}

static void read_tick_interval(struct reader *reader)
{
    double microseconds;
    if (json_double(&reader->json, &microseconds) && microseconds > 0)
        round_to_integer(microseconds * 1e3, &reader->run.tick_nanoseconds);
}

static void read_field(struct reader *reader, struct text key)
{
    struct json *json = &reader->json;
    if (text_is(key, "program"))
        ghc_json_string(json, STRING_PATH, &reader->program);
    else if (text_is(key, "arguments") && !reader->has_arguments)
        reader->has_arguments = ghc_json_arguments(json, "rts_arguments", 1, &reader->arguments);
    else if (text_is(key, "rts_arguments") && !reader->has_rts_arguments)
        reader->has_rts_arguments = ghc_json_arguments(json, "end_time", 0, &reader->rts_arguments);
    else if (text_is(key, "end_time"))
        ghc_json_string(json, STRING_NAME, &reader->date);
    else if (text_is(key, "initial_capabilities"))
        ghc_json_count(json, &reader->run.processors);
    else if (text_is(key, "total_ticks"))
        ghc_json_count(json, &reader->run.total[GHC_TIME]);
    else if (text_is(key, "total_alloc"))
        ghc_json_count(json, &reader->run.total[GHC_ALLOC]);
    else if (text_is(key, "tick_interval"))
        read_tick_interval(reader);
    else if (text_is(key, "cost_centres"))
        read_cost_centres(reader);
    else if (text_is(key, "profile") &&
             json_require(json, builder_node_count(&reader->builder) == 0))
        ghc_json_read_tree(json, &reader->builder);
    else if (text_is(key, NOTES_KEY) && !reader->run.notes)
        reader->run.notes = ghc_notes_accept(json_value(json));
    else
        json_skip(json);
}

static void name_nodes(struct reader *reader)
{
    struct builder *builder = &reader->builder;
    struct tally nameless = {0};
    for (node_id node = 0; node < builder_node_count(builder); node++) {
        const uint32_t id = builder_function(builder, node);
        if (id != NO_ID) {
            builder_set_function(builder, node, cost_centres_find(&reader->centres, id));
        } else {
            builder_set_function(builder, node, ghc_lost_function(reader->load->functions));
            tally_add(&nameless, WHOLE_FILE);
        }
    }

    cost_centres_warn(&reader->centres, reader->load);
    tally_warn(&nameless, reader->load, "found", "node", "whose id is missing");
}

/* The command is spelled as a text report spells it. */
static void state_facts(struct reader *reader)
{
    struct document *document = reader->load->document;
    if (reader->program.count) {
        char *command =
            string_printf("%s +RTS%s -RTS%s", buffer_string(&reader->program),
                          buffer_string(&reader->rts_arguments), buffer_string(&reader->arguments));
        document_state(document, "program", buffer_text(&reader->program));
        document_state(document, "command", text_of(command));
        free(command);
    }
    if (reader->date.count)
        document_state(document, "date", buffer_text(&reader->date));
    document->title = "GHC -pj";
}

static void check_for_second_report(struct load *load)
{
    const uint64_t end = input_offset(load->input);
    input_need(load->input, DETECTION_BYTES);
    if (detect(input_unread(load->input)))
        load_warn_at(load, AT_BYTE(end), SECOND_REPORT);
}

static bool read_report(struct reader *reader)
{
    struct json *json = &reader->json;
    struct text key;
    json_open(json, '{');
    while (json_next_key(json, &key))
        read_field(reader, key);
    const char *trouble = json->failed ? json_trouble(json) : NULL;
    if (!builder_node_count(&reader->builder))
        return trouble ? load_fail(reader->load, "%s before the call tree", trouble)
                       : load_fail_at(reader->load, WHOLE_FILE, "the report has no \"profile\"");
    ghc_run_check(&reader->run, &reader->builder, reader->load,
                  trouble ? AT_BYTE(input_offset(json->input)) : WHOLE_FILE, trouble);
    if (!trouble)
        check_for_second_report(reader->load);
    name_nodes(reader);
    state_facts(reader);
    return ghc_run_finish(&reader->run, &reader->builder, reader->load);
}

static bool read_json(struct load *load)
{
    struct reader reader = {.load = load, .centres.functions = load->functions};
    const struct text report = find_report(input_unread(load->input));
    if (report.length)
        load->input->at = report.at;
    json_start(&reader.json, load->input);
    ghc_run_start(&reader.run, &reader.builder, load->functions);
    reader.run.includes_builtins = true;
    const bool read = read_report(&reader);
    ghc_run_discard(&reader.run, &reader.builder);
    json_stop(&reader.json);
    id_table_free(&reader.centres.by_id);
    vec_free(&reader.program);
    vec_free(&reader.arguments);
    vec_free(&reader.rts_arguments);
    vec_free(&reader.date);
    return read;
}

const struct format ghc_json_format = {.name = "ghc-json",
                                       .description = "GHC JSON report",
                                       .kind = "ghc-report",
                                       .detect = detect,
                                       .read = read_json,
                                       .write = ghc_json_write,
                                       .writes_metric = ghc_writes_metric,
                                       .endings = {".json"}};
