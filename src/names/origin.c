#include "names/origin.h"

#include "names/haskell.h"

static bool is_hex_digit(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f');
}

/* Removes the bytes of one kind from the end, and returns how many there were. */
static size_t drop_all(struct text *text, bool (*is_wanted)(char))
{
    const size_t length = text->length;
    while (text->length && is_wanted(text->at[text->length - 1]))
        text->length--;
    return length - text->length;
}

/* The same from the start. */
static size_t take_all(struct text *text, bool (*is_wanted)(char))
{
    const size_t length = text->length;
    while (text->length && is_wanted(*text->at))
        *text = text_after(*text, 1);
    return length - text->length;
}

static bool is_one_of(struct text text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_is(text, words[i]))
            return true;
    return false;
}

/* Native code */

/* In these languages a name such as weather.cold is the programmer's own. */
static bool has_dotted_names(struct text file)
{
    static const char *const endings[] = {".go", ".java", ".js", ".lua", ".py", ".rb", ".ts"};

    for (size_t i = 0; i < LENGTH(endings); i++)
        if (text_ends(file, endings[i]))
            return true;
    return false;
}

/* Removes one of the suffixes that GCC and LLVM give to a copy or a piece of a function. */
static bool drop_numbered_suffix(struct text *symbol)
{
    static const char *const kinds[] = {".constprop.", ".isra.",     ".part.",   ".cold.",
                                        ".llvm.",      ".lto_priv.", ".__uniq.", ".specialized."};

    struct text rest = *symbol;
    if (drop_all(&rest, is_digit) == 0 || !text_ends(rest, "."))
        return false;

    for (size_t i = 0; i < LENGTH(kinds); i++) {
        if (text_drop(&rest, kinds[i])) {
            *symbol = rest;
            return true;
        }
    }
    return false;
}

/* A demangler writes the suffixes as " [clone .isra.0] [clone .cold]". */
static struct text without_clone_suffixes(struct text symbol, struct text file)
{
    const char *clone = text_ends(symbol, "]") ? text_find(symbol, " [clone .") : NULL;
    if (clone)
        return text_between(symbol.at, clone);

    struct text stem = symbol;
    const bool is_cold = text_drop(&stem, ".cold");
    const size_t length = stem.length;
    while (drop_numbered_suffix(&stem))
        continue;

    const bool only_cold = is_cold && stem.length == length;
    if (only_cold && (text_find_last(stem, '.') || has_dotted_names(file)))
        return symbol;
    return stem;
}

/* Rust's older mangling ends in a hash, which a demangler may leave on. */
static bool rust_origin(struct buffer *origin, struct text symbol)
{
    enum { HASH_DIGITS = 16 };
    if (drop_all(&symbol, is_hex_digit) != HASH_DIGITS || !text_drop(&symbol, "::h"))
        return false;

    buffer_add(origin, symbol);
    return true;
}

bool name_without_closure_numbers(struct buffer *out, struct text name)
{
    if (name.length == 0 || !memchr(name.at, '#', name.length))
        return false;

    for (struct text rest = name; rest.length;) {
        struct text after = rest;
        if (text_take(&after, "#") && take_all(&after, is_digit) && text_starts(after, "}"))
            rest = after;
        buffer_add_byte(out, *rest.at);
        rest = text_after(rest, 1);
    }
    return out->count < name.length;
}

/* Runtimes */

/* A lambda's class has a count up to Java 20, and then an address or a hash. Profilers put a slash
 * or a dot before that: App$$Lambda$57/0x0800c0f8, App$$Lambda.0x0800c0f8, App$$Lambda$3/1831932.
 */
static bool java_origin(struct buffer *origin, struct text symbol)
{
    static const char marker[] = "$$Lambda";

    const char *found = text_find(symbol, marker);
    if (!found)
        return false;

    const struct text class = text_between(symbol.at, found + strlen(marker));
    struct text rest = text_after(symbol, class.length);
    if (text_take(&rest, "$") && take_all(&rest, is_digit) == 0)
        return false;

    const bool has_hash = rest.length > 1 && strchr("/.", rest.at[0]) && is_digit(rest.at[1]);
    if (has_hash) {
        rest = text_after(rest, 1);
        text_take(&rest, "0x");
        take_all(&rest, is_hex_digit);
    }

    buffer_add(origin, class);
    buffer_add(origin, rest);
    return origin->count < symbol.length;
}

/* py-spy names a frame after the line that was running: "load (app.py:12)". */
static bool sampled_line_origin(struct buffer *origin, struct text symbol)
{
    if (!text_drop(&symbol, ")") || drop_all(&symbol, is_digit) == 0 || !text_drop(&symbol, ":") ||
        !text_find(symbol, " ("))
        return false;

    buffer_add(origin, symbol);
    buffer_add_byte(origin, ')');
    return true;
}

enum generation origin_of_symbol(struct buffer *origin, struct text symbol, struct text file)
{
    const struct text stem = without_clone_suffixes(symbol, file);
    if (stem.length && stem.length < symbol.length) {
        if (!rust_origin(origin, stem))
            buffer_add(origin, stem);
        return SPLIT_OFF;
    }

    if (rust_origin(origin, symbol) || sampled_line_origin(origin, symbol) ||
        java_origin(origin, symbol))
        return RENUMBERED;
    return NOT_GENERATED;
}

enum generation origin_of_module(struct buffer *origin, struct text module)
{
    struct text rest = module;
    if (text_drop(&rest, ".map") && drop_all(&rest, is_digit) && text_ends(rest, "perf-")) {
        buffer_add_string(origin, "perf.map");
        return RENUMBERED;
    }

    /* perf inject --jit makes a library of each function: jitted-4121-17.so. */
    rest = module;
    if (text_take(&rest, "jitted-") && take_all(&rest, is_digit) && text_ends(rest, ".so")) {
        buffer_add_string(origin, "jitted.so");
        return RENUMBERED;
    }
    return NOT_GENERATED;
}

/* GHC */

/* Removes the marks of workers and specialisations, as in $w$sgo. */
static bool take_worker_marks(struct text *label)
{
    const size_t length = label->length;
    while (label->length > 2 && (text_take(label, "$w") || text_take(label, "$s")))
        continue;
    return label->length < length;
}

/* After one of GHC's own names, even a word such as "rub" is a unique. */
static bool drop_unique(struct text *label)
{
    static const char *const own_names[] = {"ds", "ipv", "lvl", "sat", "wild"};

    const char *underscore = text_find_last(*label, '_');
    if (!underscore || underscore == label->at)
        return false;

    const struct text word = text_between(underscore + 1, text_end(*label));
    struct text stem = text_between(label->at, underscore);
    drop_all(&stem, is_digit);
    if (!haskell_is_unique(word) && !is_one_of(stem, own_names, LENGTH(own_names)))
        return false;

    *label = text_between(label->at, underscore);
    return true;
}

/* Removes the number that tells go2 from go1, but no digit of a name that the programmer wrote. */
static void drop_number(struct buffer *name, size_t label_at, const struct interner *written)
{
    while (name->count > label_at + 1 && is_digit(*vec_last(name)) &&
           interner_find(written, buffer_text(name)) == NO_ID)
        name->count--;
}

enum generation origin_of_haskell_name(struct buffer *origin, const struct haskell_name *name,
                                       const struct interner *written)
{
    struct text label = text_after(name->name, name->label_at);
    text_take(&label, "CAF:");
    buffer_add(origin, text_between(name->name.at, label.at));
    const size_t label_at = origin->count;

    /* GHC has no span for a binding that it made up. Where a profile gives no locations at all,
     * only the name itself can show that. */
    bool is_made_up = text_is(name->location, "<no location info>");
    is_made_up |= take_worker_marks(&label);
    if (is_made_up || name->location.length == 0)
        is_made_up |= drop_unique(&label);
    if (!is_made_up)
        return NOT_GENERATED;

    buffer_add(origin, label);
    drop_number(origin, label_at, written);
    return origin->count < name->name.length ? SPLIT_OFF : NOT_GENERATED;
}
