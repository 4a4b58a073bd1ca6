#include "formats/ghc/ticky/counters.h"

#include "names/haskell.h"

#include <inttypes.h>

/* Bindings nest nowhere near this deep; it stops a damaged file's cycle. */
enum { NESTING_LIMIT = 64 };

const struct metric ticky_alloc_metric = {.name = "alloc", .unit = "bytes"};
const struct metric ticky_entries_metric = {
    .name = "entries", .unit = "count", .kind = METRIC_COUNT};

/* Older GHCs write "main:Main" for the module Main of the package main. ":Main" is a module. */
static struct text without_package(struct text name)
{
    const char *colon = text_find(name, ":");
    if (!colon || colon == name.at || colon[-1] == '.' || colon + 1 == text_end(name))
        return name;

    const bool module_follows = colon[1] == ':' || (colon[1] >= 'A' && colon[1] <= 'Z');
    return module_follows ? text_between(colon + 1, text_end(name)) : name;
}

/* :Main is the module that GHC makes to call main. */
static void split_qualified(struct ticky_counter *counter, struct text name)
{
    const size_t length =
        text_starts(name, ":Main.") ? strlen(":Main") : haskell_module_length(name);
    counter->module = (struct text){name.at, length};
    counter->label = length ? text_after(name, length + 1) : name;
}

/* Removes " (words)" and gives the words; they are empty if the text does not start so. */
static struct text take_parenthesised(struct text *text)
{
    struct text rest = text_trim_left(*text);
    if (!text_take(&rest, "("))
        return TEXT("");

    *text = rest;
    return text_take_until(text, ')');
}

static bool is_kind(struct text words)
{
    return text_starts(words, "fun") || text_starts(words, "thk") || text_starts(words, "con") ||
           text_is(words, "LNE");
}

/* The unique is the last of several words in braces, or else ends the name, as in sat_s3gY{v}. */
static struct text find_unique(struct text name, struct text braced)
{
    const char *blank = text_find_last(braced, ' ');
    if (blank)
        return text_between(blank + 1, text_end(braced));

    const char *underscore = text_find_last(name, '_');
    return underscore ? text_between(underscore + 1, text_end(name)) : TEXT("");
}

static struct ticky_counter parse_description(struct text rest)
{
    struct text name = {rest.at, 0};
    while (name.length < rest.length && !strchr("{ ", rest.at[name.length]))
        name.length++;
    rest = text_after(rest, name.length);

    struct text braced = TEXT("");
    if (text_take(&rest, "{"))
        braced = text_take_until(&rest, '}');

    struct ticky_counter counter = {.unique = find_unique(name, braced), .module = TEXT("")};
    counter.kind = take_parenthesised(&rest);
    if (counter.kind.length && !is_kind(counter.kind)) {
        counter.label = name;
        counter.module = without_package(counter.kind);
        counter.kind = take_parenthesised(&rest);
    } else {
        split_qualified(&counter, without_package(name));
    }

    const char *in = text_find(rest, " in ");
    if (in)
        counter.enclosing = text_trim(text_between(in + strlen(" in "), text_end(rest)));
    return counter;
}

size_t ticky_counters_add(struct ticky_counters *counters, struct text description)
{
    const struct text kept = arena_keep(&counters->strings, text_trim(description));
    return vec_push(&counters->all, parse_description(kept));
}

/* Finds counters by their uniques, which are distinct only inside one module. */
struct unique_index {
    struct interner keys;
    id_vec counter; /* by key */
    struct buffer key;
};

static struct text key_of(struct unique_index *index, struct text module, struct text unique)
{
    index->key.count = 0;
    buffer_add(&index->key, module);
    buffer_add_byte(&index->key, ' ');
    buffer_add(&index->key, unique);
    return buffer_text(&index->key);
}

/* The outermost binding around a counter that has a counter itself, or NULL. */
static const struct ticky_counter *find_outermost(const struct ticky_counters *counters,
                                                  struct unique_index *index,
                                                  const struct ticky_counter *counter)
{
    const struct ticky_counter *outermost = NULL;
    for (int level = 0; level < NESTING_LIMIT && counter->enclosing.length; level++) {
        const struct text key = key_of(index, counter->module, counter->enclosing);
        const uint32_t found = interner_find(&index->keys, key);
        if (found == NO_ID)
            break;

        counter = &counters->all.at[index->counter.at[found]];
        outermost = counter;
    }
    return outermost;
}

static const char *kind_in_words(struct text kind)
{
    if (text_starts(kind, "thk"))
        return "thunk";
    if (text_starts(kind, "con"))
        return "constructor";
    if (text_is(kind, "LNE"))
        return "join point";
    return "function";
}

/* Without a span, a counter's place is what it is and where, as in <thunk in $waudit>. That leaves
 * out the uniques, which change with every build. */
static void describe_place(struct buffer *place, const struct ticky_counter *counter,
                           const struct ticky_counter *outermost)
{
    place->count = 0;
    if (counter->span.length) {
        buffer_add(place, counter->span);
        return;
    }

    buffer_printf(place, "<%s", kind_in_words(counter->kind));
    if (outermost)
        buffer_printf(place, " in %.*s", TEXT_ARG(outermost->label));
    buffer_add_byte(place, '>');
}

static struct text without_brackets(struct text place)
{
    if (text_ends(place, ">") && text_take(&place, "<"))
        place.length--;
    return place;
}

/* `uses` counts, by function, the counters that have had its name and place so far. */
static function_id distinct_function(struct functions *functions, function_id id, id_vec *uses)
{
    vec_extend(uses, (size_t)id + 1);
    const uint32_t earlier = uses->at[id]++;
    if (earlier == 0)
        return id;

    struct function namesake = *function_at(functions, id);
    char *place = string_printf("<%.*s, namesake %" PRIu32 ">",
                                TEXT_ARG(without_brackets(namesake.location)), earlier + 1);
    namesake.location = text_of(place);
    id = functions_add(functions, &namesake);
    free(place);
    return id;
}

function_id *ticky_counters_functions(const struct ticky_counters *counters,
                                      struct functions *functions)
{
    struct unique_index index = {0};
    for (uint32_t i = 0; i < counters->all.count; i++) {
        const struct ticky_counter *counter = &counters->all.at[i];
        const struct text key = key_of(&index, counter->module, counter->unique);
        if (interner_add(&index.keys, key) == index.counter.count)
            vec_push(&index.counter, i);
    }

    function_id *ids = memory_alloc(counters->all.count, sizeof *ids);
    struct buffer place = {0};
    id_vec uses = {0};
    for (size_t i = 0; i < counters->all.count; i++) {
        const struct ticky_counter *counter = &counters->all.at[i];
        describe_place(&place, counter, find_outermost(counters, &index, counter));
        const function_id id = functions_add_cost_centre(functions, counter->label, counter->module,
                                                         buffer_text(&place));
        ids[i] = distinct_function(functions, id, &uses);
    }

    vec_free(&uses);
    vec_free(&place);
    interner_free(&index.keys);
    vec_free(&index.counter);
    vec_free(&index.key);
    return ids;
}

void ticky_counters_free(struct ticky_counters *counters)
{
    vec_free(&counters->all);
    arena_free(&counters->strings);
}
