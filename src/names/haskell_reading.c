#include "names/haskell_reading.h"

/* An instance's name runs its class and its types together, so that $fMonadStateT could be Monad
 * StateT or MonadState T. A method tells the class, for those that are derived or written most. */
static const struct {
    const char *name, *methods;
} classes[] = {
    {"Eq", "== /="},
    {"Ord", "compare < <= > >= max min"},
    {"Show", "showsPrec show showList"},
    {"Read", "readsPrec readList readPrec readListPrec"},
    {"Enum", "succ pred toEnum fromEnum enumFrom enumFromThen enumFromTo enumFromThenTo"},
    {"Num", "+ - * negate abs signum fromInteger"},
    {"Semigroup", "<> sconcat stimes"},
    {"Monoid", "mempty mappend mconcat"},
    {"Functor", "fmap <$"},
    {"Applicative", "pure <*> liftA2 *> <*"},
    {"Alternative", "empty <|> some many"},
    {"Monad", ">>= >> return"},
    {"MonadIO", "liftIO"},
    {"Foldable", "fold foldMap foldMap' foldr foldr' foldl foldl' toList null length elem sum"},
    {"Traversable", "traverse sequenceA mapM sequence"},
    {"IsString", "fromString"},
    {"Generic", "from to"},
    {"Data", "gfoldl gunfold toConstr gmapT gmapQ gmapM"},
    {"NFData", "rnf"},
    {"Hashable", "hash hashWithSalt"},
    {"Binary", "put get putList"},
    {"ToJSON", "toJSON toEncoding toJSONList toEncodingList"},
    {"FromJSON", "parseJSON parseJSONList"},
};

/* What GHC derives from a name, by the mark that it puts in front. */
static const struct {
    const char *mark, *meaning;
} derivations[] = {
    {"$c", "instance method"}, {"$dm", "default method"}, {"$W", "constructor wrapper"},
    {"$m", "pattern matcher"}, {"$b", "pattern builder"},
};

/* A label taken apart. */
struct parts {
    bool is_worker, is_specialised;
    const char *derivation; /* or NULL */
    struct text instance;   /* its class and types, run together; or empty */
    struct text parent;     /* the binding that it was floated out of, or empty */
    struct text binding;    /* empty for an instance's dictionary */
    struct text number;     /* that GHC added, or empty */
};

static bool is_operator(struct text binding)
{
    return binding.length && *binding.at && strchr("!#$%&*+./<=>?@\\^|-~:", *binding.at);
}

static bool lists_word(const char *list, struct text word)
{
    for (struct text rest = text_of(list); rest.length;)
        if (text_equal(text_take_word(&rest), word))
            return true;
    return false;
}

static bool starts_type(char c)
{
    return is_upper(c) || c == '(' || c == '[';
}

/* How much of an instance's name is its class; 0 if that cannot be told. */
static size_t class_length(struct text instance, struct text method)
{
    for (size_t i = 0; i < LENGTH(classes); i++) {
        struct text types = instance;
        if (text_take(&types, classes[i].name) && types.length && starts_type(*types.at) &&
            lists_word(classes[i].methods, method))
            return instance.length - types.length;
    }

    /* A name of just two words can be parted in only one place. */
    size_t second_word = 0;
    for (size_t i = 1; i < instance.length; i++) {
        if (!starts_type(instance.at[i]))
            continue;
        if (second_word)
            return 0;
        second_word = i;
    }
    return second_word;
}

static void take_marks(struct text *label, struct parts *parts)
{
    while (label->length > 2 && (text_starts(*label, "$w") || text_starts(*label, "$s"))) {
        parts->is_worker |= label->at[1] == 'w';
        parts->is_specialised |= label->at[1] == 's';
        *label = text_after(*label, 2);
    }
}

static void take_derivation(struct text *label, struct parts *parts)
{
    for (size_t i = 0; i < LENGTH(derivations) && !parts->derivation; i++)
        if (label->length > strlen(derivations[i].mark) && text_take(label, derivations[i].mark))
            parts->derivation = derivations[i].meaning;
}

/* GHC calls a local `go` that it has floated out of `revenue` revenue_go. The programmer may have
 * used an underscore too, so it counts only if `revenue` is known and `revenue_go` is not. */
static void take_parent(struct text *label, struct parts *parts, const struct haskell_name *name,
                        const struct interner *written)
{
    const char *underscore = text_find_last(*label, '_');
    if (!underscore || underscore + 1 == text_end(*label) ||
        !text_is(name->location, "<no location info>"))
        return;

    struct buffer full = {0};
    buffer_add(&full, (struct text){name->name.at, name->label_at});
    buffer_add(&full, *label);
    const bool is_written = interner_find(written, buffer_text(&full)) != NO_ID;
    full.count -= (size_t)(text_end(*label) - underscore);
    if (!is_written && interner_find(written, buffer_text(&full)) != NO_ID) {
        parts->parent = text_between(label->at, underscore);
        *label = text_between(underscore + 1, text_end(*label));
    }
    vec_free(&full);
}

/* The digits that the name ends in and its origin does not. */
static struct text added_number(const struct haskell_name *name, const struct interner *written)
{
    struct text stem = name->name;
    struct buffer origin = {0};
    if (origin_of_haskell_name(&origin, name, written) != NOT_GENERATED) {
        const struct text kept = text_after(buffer_text(&origin), name->label_at);
        const char *ending = buffer_string(&origin) + name->label_at;
        if (text_starts(kept, "CAF:"))
            ending += strlen("CAF:");

        while (!text_ends(stem, ending) && stem.length && is_digit(text_end(stem)[-1]))
            stem.length--;
        /* What else an origin lacks is a unique, such as _r1PT, and that stays as it is. */
        if (!text_ends(stem, ending))
            stem = name->name;
    }
    vec_free(&origin);
    return text_after(name->name, stem.length);
}

static struct parts parts_of(struct text label, const struct haskell_name *name,
                             const struct interner *written)
{
    struct parts parts = {.number = added_number(name, written)};
    label.length -= parts.number.length;

    take_marks(&label, &parts);
    if (label.length > 2 && text_take(&label, "$f"))
        parts.instance = text_take_until(&label, '_');
    else
        take_parent(&label, &parts, name, written);

    take_marks(&label, &parts);
    take_derivation(&label, &parts);
    parts.binding = label;
    return parts;
}

static void add_instance(struct buffer *out, const struct parts *parts)
{
    const size_t class = class_length(parts->instance, parts->binding);
    if (parts->binding.length)
        buffer_add_string(out, parts->derivation ? " of " : " in ");
    buffer_add_string(out, "instance ");
    if (class)
        buffer_printf(out, "%.*s ", (int)class, parts->instance.at);
    buffer_add(out, text_after(parts->instance, class));
}

static void add_role(struct buffer *out, const struct parts *parts)
{
    if (parts->derivation && parts->instance.length == 0)
        buffer_printf(out, ", %s", parts->derivation);

    if (parts->is_specialised)
        buffer_add_string(out, parts->is_worker ? ", specialised worker" : ", specialised");
    else if (parts->is_worker)
        buffer_add_string(out, ", worker");
    else if (parts->number.length)
        buffer_add_string(out, ", part");

    if (parts->number.length)
        buffer_printf(out, " #%.*s", TEXT_ARG(parts->number));
}

bool haskell_reading(struct buffer *out, const struct haskell_name *name,
                     const struct interner *written)
{
    const struct text whole = text_after(name->name, name->label_at);
    struct text label = whole;
    if (text_take(&label, "CAF:"))
        buffer_add_string(out, "CAF:");

    const struct parts parts = parts_of(label, name, written);
    const bool is_plain = parts.binding.length == label.length;
    if (is_plain)
        return false;

    buffer_printf(out, is_operator(parts.binding) ? "(%.*s)" : "%.*s", TEXT_ARG(parts.binding));
    if (parts.parent.length)
        buffer_printf(out, " in %.*s", TEXT_ARG(parts.parent));
    if (parts.instance.length)
        add_instance(out, &parts);
    add_role(out, &parts);
    return true;
}
