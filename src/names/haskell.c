#include "names/haskell.h"

#include "base/escape.h"

static bool continues_identifier(char c)
{
    return is_letter_or_digit(c) || c == '_' || c == '\'' || (c & 0x80);
}

size_t haskell_module_length(struct text name)
{
    size_t length = 0;
    for (size_t i = 0; i < name.length && is_upper(name.at[i]); i++) {
        while (i < name.length && continues_identifier(name.at[i]))
            i++;
        if (i + 1 >= name.length || name.at[i] != '.')
            break;
        length = i;
    }
    return length;
}

bool haskell_is_builtin(struct text name)
{
    static const char *const builtins[] = {
        "GC.GC",       "SYSTEM.SYSTEM",        "IDLE.IDLE", "SYSTEM.PINNED", "MAIN.DONT_CARE",
        "MAIN.SYSTEM", "PROFILING.OVERHEAD_of"};

    for (size_t i = 0; i < LENGTH(builtins); i++)
        if (text_is(name, builtins[i]))
            return true;
    return false;
}

struct text haskell_call_site_callee(struct text name)
{
    static const char marker[] = "(calling:";

    const char *found = text_ends(name, ")") ? text_find(name, marker) : NULL;
    if (!found)
        return TEXT("");
    return text_between(found + strlen(marker), text_end(name) - 1);
}

/* GHC's z-encoding (GHC.Utils.Encoding) leaves letters and digits as they are, but for z and Z,
 * which start an escape. */

static bool decode_letter(struct buffer *out, struct text *rest, const char *codes,
                          const char *meanings)
{
    const char *code = rest->length && *rest->at ? strchr(codes, *rest->at) : NULL;
    if (!code)
        return false;

    buffer_add_byte(out, meanings[code - codes]);
    *rest = text_after(*rest, 1);
    return true;
}

/* After the z of "z3bbU": any character, by its number in hexadecimal. */
static bool decode_number(struct buffer *out, struct text *rest)
{
    static const char digits[] = "0123456789abcdef";

    uint32_t character = 0;
    while (!text_take(rest, "U")) {
        const char *digit = rest->length ? memchr(digits, *rest->at, sizeof digits - 1) : NULL;
        if (!digit)
            return false;
        character = character * 16 + (uint32_t)(digit - digits);
        if (character > 0x10ffff)
            return false;
        *rest = text_after(*rest, 1);
    }

    utf8_add(out, character);
    return true;
}

/* After the Z of "Z3T", which is (,,), or of "Z3H", which is (#,,#). */
static bool decode_tuple(struct buffer *out, struct text *rest)
{
    enum { LARGEST_TUPLE = 64 };

    uint64_t size;
    if (!text_take_unsigned(rest, &size) || size > LARGEST_TUPLE)
        return false;
    const bool is_unboxed = text_take(rest, "H");
    if (!is_unboxed && !text_take(rest, "T"))
        return false;

    buffer_add_string(out, is_unboxed ? "(#" : "(");
    buffer_repeat(out, ',', size ? size - 1 : 0);
    buffer_add_string(out, is_unboxed ? "#)" : ")");
    return true;
}

static bool decode_character(struct buffer *out, struct text *rest)
{
    if (text_take(rest, "z")) {
        if (rest->length && is_digit(*rest->at))
            return decode_number(out, rest);
        return decode_letter(out, rest, "zabcdeghilmnpqrstuv", "z&|^$=>#.<-!+'\\/*_%");
    }
    if (text_take(rest, "Z"))
        return decode_letter(out, rest, "ZLRMNC", "Z()[]:") || decode_tuple(out, rest);
    if (!is_letter_or_digit(*rest->at))
        return false;

    buffer_add_byte(out, *rest->at);
    *rest = text_after(*rest, 1);
    return true;
}

static bool decode(struct buffer *out, struct text encoded)
{
    if (encoded.length == 0)
        return false;

    while (encoded.length)
        if (!decode_character(out, &encoded))
            return false;
    return true;
}

/* C has names of this shape too, such as SSL_get_info, but mostly with a prefix in capitals. */
static bool may_be_module(struct text part)
{
    if (part.length == 0 || !is_upper(*part.at))
        return false;

    for (size_t i = 1; i < part.length; i++)
        if (is_lower(part.at[i]))
            return true;
    return false;
}

/* The "ze" in C's Curl_size_info would decode to "si=", which no Haskell name can be. A dollar
 * starts the mark of an instance or a worker, after which operators do occur. */
static bool may_be_binding(struct text name)
{
    size_t i = 0;
    while (i < name.length && continues_identifier(name.at[i]))
        i++;
    return i == 0 || i == name.length || strchr("#$:", name.at[i]);
}

/* A symbol is [package_]Module_name[_unique][_con]_info. The main package is left out, only a local
 * binding has a unique, and no part holds an underscore. */
size_t haskell_decode_symbol(struct buffer *name, struct text symbol)
{
    if (!text_drop(&symbol, "_con_info") && !text_drop(&symbol, "_info"))
        return 0;

    struct text module = text_take_until(&symbol, '_');
    struct text after_second = symbol;
    const struct text second = text_take_until(&after_second, '_');
    if (after_second.length && may_be_module(second)) {
        if (!decode(name, module))
            return 0;
        name->count = 0;
        module = second;
        symbol = after_second;
    }
    if (!may_be_module(module) || !decode(name, module))
        return 0;

    const size_t module_length = name->count;
    buffer_add_byte(name, '.');
    if (!decode(name, text_take_until(&symbol, '_')) ||
        !may_be_binding(text_after(buffer_text(name), module_length + 1)))
        return 0;
    if (symbol.length == 0)
        return module_length;

    if (!haskell_is_unique(symbol))
        return 0;
    buffer_add_byte(name, '_');
    buffer_add(name, symbol);
    return module_length;
}

bool haskell_decode_package(struct buffer *package, struct text symbol)
{
    const size_t module_length = haskell_decode_symbol(package, symbol);
    if (module_length == 0)
        return false;

    /* If the first part is not the module, it is the package. */
    struct buffer first = {0};
    decode(&first, text_take_until(&symbol, '_'));
    const bool is_main = text_equal(buffer_text(&first), (struct text){package->at, module_length});
    package->count = 0;
    buffer_add(package, is_main ? TEXT("main") : buffer_text(&first));
    vec_free(&first);
    return true;
}

struct text haskell_type_package(struct text name)
{
    struct text type = name;
    const struct text package = text_take_until(&type, ':');
    const bool is_type =
        haskell_module_length(type) > 0 && !text_find(name, " ") && !text_find(package, "(");
    return is_type ? package : TEXT("");
}

bool haskell_is_unique(struct text word)
{
    enum { SHORTEST = 3, LONGEST = 6 };
    if (word.length < SHORTEST || word.length > LONGEST || !strchr("rs", *word.at))
        return false;

    for (size_t i = 1; i < word.length; i++)
        if (!is_letter_or_digit(word.at[i]))
            return false;

    /* A word such as "run" or "step2" is more likely to be the name of a local binding. */
    while (is_digit(word.at[word.length - 1]) && word.length > 2)
        word.length--;
    for (size_t i = 1; i < word.length; i++)
        if (!is_lower(word.at[i]))
            return true;
    return false;
}
