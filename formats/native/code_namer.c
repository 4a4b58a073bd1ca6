#include "formats/native/code_namer.h"

#include "formats/perf/names.h"

static struct text location_of(struct code_namer *namer, struct source_place place)
{
    struct buffer *location = &namer->location;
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
static function_id add_namesake(struct code_namer *namer, struct function function)
{
    enum { MOST_NAMESAKES = 1000 };
    for (size_t number = 2; number < MOST_NAMESAKES; number++) {
        const function_id id = functions_find(namer->functions, &function);
        if (id == NO_ID || function_at(namer->functions, id)->start == function.start)
            break;
        function.location = perf_name_namesake(&namer->location, number);
    }
    return functions_add(namer->functions, &function);
}

static function_id function_of_symbol(struct code_namer *namer, const struct code_owner *owner,
                                      const struct symbol *symbol)
{
    struct function function = {.symbol = text_of(symbol->name), .module = owner->module};

    /* A JIT compiles one function many times, each time to a new address. */
    if (owner->is_jit)
        return functions_add(namer->functions, &function);

    struct source_place place = {.file = symbol->file};
    binary_frames_at(owner->binary, symbol->address, &namer->frames);
    if (namer->frames.count > 0 && vec_last(&namer->frames)->declared.file)
        place = vec_last(&namer->frames)->declared;

    function.location = location_of(namer, place);
    function.start = symbol->address;
    return place.line ? functions_add(namer->functions, &function) : add_namesake(namer, function);
}

static function_id inlined_function(struct code_namer *namer, const struct code_owner *owner,
                                    const struct source_frame *frame)
{
    const struct function function = {.symbol = text_of(frame->function),
                                      .module = owner->module,
                                      .location = location_of(namer, frame->declared),
                                      .flags = FUNCTION_INLINED};
    return functions_add(namer->functions, &function);
}

static struct frame frame_at(struct code_namer *namer, const struct code_owner *owner,
                             uint64_t address, struct source_place at)
{
    if (at.file && at.file != namer->file) {
        namer->file = at.file;
        namer->kept_file = functions_keep(namer->functions, text_of(at.file));
    }

    struct frame frame = {0};
    if (at.file && at.line) {
        frame.file = namer->kept_file;
        frame.line = at.line;
    }
    if (owner->path) {
        frame.binary = owner->path;
        frame.address = address;
    }
    return frame;
}

const struct symbol *code_namer_add(struct code_namer *namer, const struct code_owner *owner,
                                    uint64_t address, named_level_vec *levels)
{
    const struct symbol *symbol = binary_symbol_at(owner->binary, address);
    if (symbol && symbol != namer->symbol) {
        namer->symbol = symbol;
        namer->function = function_of_symbol(namer, owner, symbol);
    }

    source_frames *frames = &namer->frames;
    binary_frames_at(owner->binary, address, frames);
    if (frames->count == 0)
        vec_push(frames, (struct source_frame){0});

    function_id function = symbol ? namer->function : NO_ID;
    for (size_t i = frames->count; i-- > 0;) {
        if (i + 1 < frames->count)
            function = inlined_function(namer, owner, &frames->at[i]);

        const struct frame frame = frame_at(namer, owner, address, frames->at[i].at);
        vec_push(levels, (struct named_level){function, frame});
    }
    return symbol;
}

void code_namer_free(struct code_namer *namer)
{
    vec_free(&namer->frames);
    vec_free(&namer->location);
}
