#include "session/source_haskell.h"

#include "base/escape.h"

bool haskell_lacks_span(const struct function *function)
{
    return (function->flags & FUNCTION_COST_CENTRE) && !(function->flags & FUNCTION_BUILTIN) &&
           !function_file(function).length;
}

/* GHC looks for Shop.Index in Shop/Index.hs. */
static struct text file_named_after(struct functions *functions, struct text module)
{
    char *path = string_printf("%.*s.hs", TEXT_ARG(module));
    for (char *dot = strchr(path, '.'); dot != strrchr(path, '.'); dot = strchr(dot, '.'))
        *dot = '/';

    const char *kept = functions_keep(functions, text_of(path));
    free(path);
    return text_of(kept);
}

struct haskell_module haskell_module_open(struct source_texts *texts, struct origins *origins,
                                          function_id function)
{
    struct functions *functions = origins->functions;
    const struct text name = function_at(functions, function)->module;
    struct haskell_module module = {origins,
                                    .file = function_file(function_at(functions, function))};
    for (function_id id = 0; id < functions_count(functions); id++) {
        const struct function *other = function_at(functions, id);
        if (!text_equal(other->module, name))
            continue;

        vec_push(&module.functions, id);
        if (!module.file.length)
            module.file = function_file(other);
    }

    if (!module.file.length && name.length)
        module.file = file_named_after(functions, name);
    module.text = source_texts_get(texts, function, module.file);
    return module;
}

void haskell_module_close(struct haskell_module *module)
{
    vec_free(&module->functions);
}

static bool continues_name(struct text rest)
{
    return rest.length &&
           (is_letter_or_digit(*rest.at) || *rest.at == '_' || *rest.at == '\'' || *rest.at & 0x80);
}

/* The column at which a line starts to define a name at the top level, or 0. */
static uint32_t defining_column(struct text line, struct text name, bool *is_signature)
{
    const bool is_operator = text_take(&line, "(");
    if (!text_has_prefix(line, name))
        return 0;

    struct text rest = text_after(line, name.length);
    if (is_operator ? !text_take(&rest, ")") : continues_name(rest))
        return 0;

    rest = text_trim(rest);
    *is_signature = text_starts(rest, "::") || text_starts(rest, ",");
    return is_operator ? 2 : 1;
}

/* The first equation, which is what GHC's own spans point at; or else the signature. Local
 * definitions are not searched: a `go` may as well be a library's that was inlined here. */
static struct span find_binding(const struct haskell_module *module, struct text name)
{
    struct span span = {.file = module->file};
    for (uint32_t i = 0; name.length && i < module->text->lines.count; i++) {
        bool is_signature;
        const uint32_t column = defining_column(module->text->lines.at[i], name, &is_signature);
        if (!column)
            continue;

        span.first_line = span.last_line = i + 1;
        span.first_column = column;
        span.last_column = column + (uint32_t)utf8_length(name) - 1;
        if (!is_signature)
            break;
    }
    return span;
}

/* The methods of an instance, such as $fEqSku_$c==, have the span of the instance. */
static struct span find_instance(const struct haskell_module *module, struct text name)
{
    struct functions *functions = module->origins->functions;
    for (size_t i = 0; i < module->functions.count; i++) {
        const function_id id = module->functions.at[i];
        struct text label = function_label(functions, id);
        if (!text_equal(text_take_until(&label, '_'), name))
            continue;

        const struct span span = span_of(function_at(functions, id)->location);
        if (span.first_line && text_equal(span.file, module->file))
            return span;
    }
    return (struct span){.file = module->file};
}

static struct text without_digits(struct text name)
{
    while (name.length && is_digit(name.at[name.length - 1]))
        name.length--;
    return name;
}

struct span haskell_module_definition(const struct haskell_module *module, function_id function,
                                      struct buffer *name)
{
    const struct text qualifier = function_at(module->origins->functions, function)->module;
    struct text label = origins_name(module->origins, function);
    if (text_has_prefix(label, qualifier) && label.length > qualifier.length)
        label = text_after(label, qualifier.length + 1);

    /* The number in sha256 may be the programmer's, which only the source can tell. */
    struct text spelled = function_label(module->origins->functions, function);
    text_take(&spelled, "$w");
    struct span span = find_binding(module, spelled);
    if (span.first_line)
        label = spelled;

    /* What GHC lifts out of f is named f_something. */
    while (!span.first_line && label.length) {
        span =
            text_starts(label, "$f") ? find_instance(module, label) : find_binding(module, label);
        if (span.first_line)
            break;

        const char *underscore = text_find_last(label, '_');
        if (without_digits(label).length < label.length)
            label = without_digits(label);
        else
            label = text_between(label.at, underscore ? underscore : label.at);
    }

    name->count = 0;
    buffer_add(name, label);
    return span;
}

/* The span has no line unless the source is at hand. */
static struct span readable_span(struct source_texts *texts, struct origins *origins,
                                 function_id function, struct buffer *name)
{
    const struct function *described = function_at(origins->functions, function);
    if (haskell_lacks_span(described)) {
        struct haskell_module module = haskell_module_open(texts, origins, function);
        struct span span = haskell_module_definition(&module, function, name);
        if (!source_text_is_read(module.text))
            span.first_line = 0;
        haskell_module_close(&module);
        return span;
    }

    struct span span = span_of(described->location);
    if (span.first_line && !source_text_is_read(source_texts_get(texts, function, span.file)))
        span.first_line = 0;
    name->count = 0;
    buffer_add(name, function_label(origins->functions, function));
    return span;
}

static bool find_caller(struct source_texts *texts, struct origins *origins, const id_vec *callers,
                        struct stand_in *stand_in, struct buffer *name)
{
    for (size_t i = 0; i < MIN(callers->count, MOST_CALLERS_TRIED); i++) {
        const struct span span = readable_span(texts, origins, callers->at[i], name);
        if (span.first_line) {
            *stand_in = (struct stand_in){callers->at[i], span};
            return true;
        }
    }
    return false;
}

struct stand_in haskell_stand_in(struct source_texts *texts, struct origins *origins,
                                 function_id function, const id_vec *callers, struct buffer *note)
{
    struct buffer name = {0};
    struct stand_in stand_in = {function, readable_span(texts, origins, function, &name)};
    const struct function *described = function_at(origins->functions, function);
    const struct text label = function_label(origins->functions, function);

    if (text_is(label, "CAF") && text_is(described->location, "<entire-module>"))
        buffer_printf(note, "CAF stands for all the constants of %.*s",
                      TEXT_ARG(described->module));
    else if (stand_in.span.first_line)
        buffer_printf(note, "%.*s has no span; showing the definition of %s", TEXT_ARG(label),
                      buffer_string(&name));
    else if (find_caller(texts, origins, callers, &stand_in, &name))
        buffer_printf(note, "%.*s has no span; showing %s, its nearest caller with a source",
                      TEXT_ARG(label), buffer_string(&name));
    else
        buffer_printf(note, "%.*s has no span; showing its module", TEXT_ARG(label));

    vec_free(&name);
    return stand_in;
}
