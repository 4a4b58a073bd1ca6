#include "formats/perf/data/sites.h"

#include "base/progress.h"
#include "base/sort.h"
#include "formats/perf/names.h"

struct lookup {
    struct perf_recorder *recorder;
    struct functions *functions;

    /* The object in hand. */
    struct object *object;
    struct binary *binary;
    struct text module;
    const char *path; /* from functions_keep() */

    /* The site in hand, which is mostly in the same function and file as the last. */
    uint64_t address;
    bool has_address;
    const struct symbol *symbol;
    function_id function;
    bool is_entry;
    const char *file, *kept_file;

    source_frames frames;
    struct buffer name, location;
};

void sites_start(struct sites *sites)
{
    vec_extend(&sites->by_offset, sites->objects->all.count);
}

bool sites_address_of(const struct object *object, const struct binary *binary, uint64_t offset,
                      uint64_t *address)
{
    *address = offset;
    return binary && (object->kind != OBJECT_FILE || binary_address_of(binary, offset, address));
}

static struct text location_of(struct lookup *lookup, struct source_place place)
{
    struct buffer *location = &lookup->location;
    location->count = 0;
    if (place.file)
        buffer_add_string(location, place.file);
    if (place.file && place.line) {
        buffer_add_byte(location, ':');
        buffer_add_unsigned(location, place.line);
    }
    return buffer_text(location);
}

/* For a symbol that nothing but its address tells from others of its name, as in the kernel. */
static function_id add_namesake(struct lookup *lookup, struct function function)
{
    enum { MOST_NAMESAKES = 1000 };
    for (size_t number = 2; number < MOST_NAMESAKES; number++) {
        const function_id id = functions_find(lookup->functions, &function);
        if (id == NO_ID || function_at(lookup->functions, id)->start == function.start)
            break;
        function.location = perf_name_namesake(&lookup->name, number);
    }
    return functions_add(lookup->functions, &function);
}

static function_id function_of_symbol(struct lookup *lookup)
{
    const struct symbol *symbol = lookup->symbol;
    struct function function = {.symbol = text_of(symbol->name), .module = lookup->module};

    /* A JIT compiles one function many times, each time to a new address. */
    if (lookup->object->kind == OBJECT_JIT)
        return functions_add(lookup->functions, &function);

    struct source_place place = {.file = symbol->file};
    binary_frames_at(lookup->binary, symbol->address, &lookup->frames);
    if (lookup->frames.count > 0 && vec_last(&lookup->frames)->declared.file)
        place = vec_last(&lookup->frames)->declared;

    function.location = location_of(lookup, place);
    function.start = symbol->address;
    return place.line ? functions_add(lookup->functions, &function)
                      : add_namesake(lookup, function);
}

static function_id function_without_symbol(struct lookup *lookup)
{
    struct function function = {.symbol = lookup->module, .module = lookup->module};
    if (lookup->object->kind != OBJECT_KERNEL_FUNCTION)
        function.symbol = perf_name_unknown_code(&lookup->name, lookup->module);
    return functions_add(lookup->functions, &function);
}

static function_id inlined_function(struct lookup *lookup, const struct source_frame *frame)
{
    const struct function function = {.symbol = text_of(frame->function),
                                      .module = lookup->module,
                                      .location = location_of(lookup, frame->declared),
                                      .flags = FUNCTION_INLINED};
    return functions_add(lookup->functions, &function);
}

static struct frame frame_at(struct lookup *lookup, struct source_place at)
{
    if (at.file && at.file != lookup->file) {
        lookup->file = at.file;
        lookup->kept_file = functions_keep(lookup->functions, text_of(at.file));
    }

    struct frame frame = {0};
    if (at.file && at.line) {
        frame.file = lookup->kept_file;
        frame.line = at.line;
    }
    if (lookup->has_address && lookup->object->kind == OBJECT_FILE) {
        frame.binary = lookup->path;
        frame.address = lookup->address;
    }
    return frame;
}

static bool is_entry(const struct symbol *symbol)
{
    static const char *const names[] = {"main",         "_start",         "start_thread",
                                        "runtime.main", "runtime.goexit", "runtime.goexit.abi0"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strcmp(symbol->name, names[i]) == 0)
            return true;
    return false;
}

/* The recorder gets the frames from the outermost in. */
static void add_frames(struct lookup *lookup, site_id site)
{
    source_frames *frames = &lookup->frames;
    frames->count = 0;
    if (lookup->has_address)
        binary_frames_at(lookup->binary, lookup->address, frames);
    if (frames->count == 0)
        vec_push(frames, (struct source_frame){0});

    struct frame frame = frame_at(lookup, vec_last(frames)->at);
    perf_recorder_set_frame(lookup->recorder, site, lookup->function, &frame);
    for (size_t i = frames->count - 1; i-- > 0;) {
        const function_id function = inlined_function(lookup, &frames->at[i]);
        frame = frame_at(lookup, frames->at[i].at);
        perf_recorder_frame(lookup->recorder, function, &frame);
    }
}

static void enter_object(struct lookup *lookup, struct objects *objects, uint32_t object)
{
    lookup->object = &objects->all.at[object];
    lookup->binary = objects_binary(objects, object);
    lookup->module = perf_name_module(lookup->object->path);
    lookup->symbol = NULL;
    lookup->file = NULL;

    /* The code is disassembled from the file that had the right build id. */
    const char *found = lookup->binary ? binary_path(lookup->binary) : NULL;
    lookup->path = functions_keep(lookup->functions, found ? text_of(found) : lookup->object->path);
}

static struct site look_up(struct lookup *lookup, site_id site, struct place_in_object place)
{
    lookup->has_address =
        sites_address_of(lookup->object, lookup->binary, place.offset, &lookup->address);
    const struct symbol *symbol =
        lookup->has_address ? binary_symbol_at(lookup->binary, lookup->address) : NULL;

    if (!symbol || symbol != lookup->symbol) {
        lookup->symbol = symbol;
        lookup->function = symbol ? function_of_symbol(lookup) : function_without_symbol(lookup);
        lookup->is_entry = symbol && is_entry(symbol);
    }
    lookup->object->has_names |= symbol != NULL;

    const frame_id first_inlined = (frame_id)lookup->recorder->function_of_frame.count;
    add_frames(lookup, site);
    return (struct site){.first_inlined = first_inlined,
                         .object = place.object,
                         .inlined_count = (uint32_t)lookup->frames.count - 1,
                         .is_unnamed = !symbol,
                         .is_entry = lookup->is_entry,
                         .in_c_library = perf_name_is_c_library(lookup->module)};
}

/* By object and then by offset. One look-up then finds the tables in the cache from the last. */
static struct keyed *sort_places(const struct sites *sites)
{
    const size_t count = sites->places.count;
    struct keyed *order = memory_alloc(count, sizeof *order);
    for (site_id site = 0; site < count; site++)
        order[site] = (struct keyed){sites->places.at[site].offset, site};
    sort_keyed(order, count);

    for (size_t i = 0; i < count; i++)
        order[i].key = sites->places.at[order[i].id].object;
    sort_keyed(order, count);
    return order;
}

static void free_maps(struct sites *sites)
{
    for (size_t object = 0; object < sites->by_offset.count; object++)
        map_free(&sites->by_offset.at[object]);
    vec_free(&sites->by_offset);
}

bool sites_look_up(struct sites *sites)
{
    enum { SITES_BETWEEN_POLLS = 64 };
    const size_t count = sites->places.count;
    free_maps(sites);

    struct keyed *order = sort_places(sites);
    struct lookup lookup = {.recorder = sites->recorder,
                            .functions = sites->recorder->load->functions};
    sites->all = memory_alloc(count, sizeof *sites->all);
    sites->is_plain = memory_alloc(count, sizeof *sites->is_plain);
    perf_recorder_reserve_frames(sites->recorder, count);

    for (size_t i = 0; i < count && (i % SITES_BETWEEN_POLLS || progress_poll(i, count)); i++) {
        const struct place_in_object place = sites->places.at[order[i].id];
        if (i == 0 || order[i - 1].key != place.object)
            enter_object(&lookup, sites->objects, place.object);

        const struct site site = look_up(&lookup, order[i].id, place);
        sites->all[order[i].id] = site;
        sites->is_plain[order[i].id] = !site.is_unnamed && site.inlined_count == 0;
    }

    free(order);
    vec_free(&sites->places);
    vec_free(&lookup.frames);
    vec_free(&lookup.name);
    vec_free(&lookup.location);
    return !progress_cancelled();
}

void sites_free(struct sites *sites)
{
    free_maps(sites);
    vec_free(&sites->places);
    free(sites->all);
    free(sites->is_plain);
}
