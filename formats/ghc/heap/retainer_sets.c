/* A set is written as
 *
 *     SET 84 = {<Main.work,Main.main>, <>}
 *
 * with the innermost cost centre of each stack first, and MAIN left out. Its band is
 * "(84)work,MAIN", cut to the length that +RTS -L allows. */
#include "formats/ghc/heap/retainer_sets.h"

#include "formats/scan/scan.h"
#include "names/haskell.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Zeroed, it is empty. */
struct sets {
    struct map index_of;      /* by the set's number */
    VEC(struct text) members; /* from the first stack's "<" to the last one's ">", without them */
    struct arena arena;
};

/* NULL if the heap profile's name does not end as GHC's do. */
static char *report_path(const char *heap_path)
{
    struct text stem = text_of(heap_path);
    if (!text_drop(&stem, ".gz"))
        text_drop(&stem, ".zst");
    if (!text_drop(&stem, ".hp") && !text_drop(&stem, ".eventlog"))
        return NULL;
    return string_printf("%.*s.prof", TEXT_ARG(stem));
}

static void note_set(struct sets *sets, struct text line)
{
    uint64_t number;
    line = text_trim(line);
    if (!text_take(&line, "SET ") || !text_take_unsigned(&line, &number) ||
        !text_take(&line, " = {<") || !text_drop(&line, ">}"))
        return;

    map_set(&sets->index_of, number, (uint32_t)sets->members.count);
    vec_push(&sets->members, arena_keep(&sets->arena, line));
}

static void read_sets(struct sets *sets, const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return;

    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode)) {
        struct input_status status = {0};
        struct input *input = input_open(descriptor, &status);
        for (struct text line; input_line(input, &line);)
            note_set(sets, line);
        input_close(input);
        error_clear(&status.failure);
    }
    close(descriptor);
}

/* Removes one stack. After the last, `members` is NULL. */
static struct text take_stack(struct text *members)
{
    static const char separator[] = ">, <";

    const struct text all = *members;
    const char *end = text_find(all, separator);
    *members = end ? text_between(end + strlen(separator), text_end(all)) : (struct text){0};
    return end ? text_between(all.at, end) : all;
}

/* A label may hold a comma itself, as (,) does, but none has a module's name after that. */
static struct text take_centre(struct text *stack)
{
    const struct text all = *stack;
    size_t length = 0;
    while (length < all.length &&
           (all.at[length] != ',' || haskell_module_length(text_after(all, length + 1)) == 0))
        length++;

    *stack = text_after(all, MIN(length + 1, all.length));
    return (struct text){all.at, length};
}

/* Whether the set's stacks end in the names that the band's label has. A module cannot always be
 * told from the label after it, so the names are matched from their ends. */
static bool agrees_with(struct text members, struct text label)
{
    while (members.at && label.length) {
        struct text stack = take_stack(&members);
        struct text centre = stack.length ? take_centre(&stack) : TEXT("MAIN.MAIN");

        bool agrees = false;
        while (!agrees && centre.length) {
            text_take_until(&centre, '.');
            const bool is_cut = text_has_prefix(centre, label);
            agrees = centre.length && (is_cut || text_has_prefix(label, centre));
        }
        if (!agrees)
            return false;

        label = text_after(label, MIN(centre.length, label.length));
        if (label.length && !text_take(&label, ","))
            return false;
    }
    return label.length == 0;
}

static void add_retainers(struct buffer *out, struct text members)
{
    while (members.at) {
        struct text stack = take_stack(&members);
        buffer_add(out, stack.length ? take_centre(&stack) : TEXT("MAIN"));
        while (stack.length) {
            buffer_add_string(out, " < ");
            buffer_add(out, take_centre(&stack));
        }
        if (members.at)
            buffer_add_string(out, "; ");
    }
}

/* False if no set has the label's number and names. */
static bool find_members(const struct sets *sets, struct text label, struct text *members)
{
    uint64_t number;
    if (!take_bracketed_number(&label, "()", &number))
        return false;

    const uint32_t index = map_get(&sets->index_of, number);
    if (index == NO_ID)
        return false;
    *members = sets->members.at[index];
    return agrees_with(*members, label);
}

/* Any run may have overwritten the .prof file. This run's has every set of its last census, but may
 * have no others: GHC 9 numbers the sets anew at each census. */
static bool are_of_this_run(const struct sets *sets, const struct heap *heap)
{
    struct census_cursor last = census_cursor_start(heap, heap->censuses.count - 1);
    while (census_cursor_advance(&last)) {
        const struct text label = heap->bands.at[last.band].name;
        struct text members;
        if (!text_is(label, "MANY") && !find_members(sets, label, &members))
            return false;
    }
    return true;
}

static void describe_bands(const struct sets *sets, struct heap *heap)
{
    struct buffer retainers = {0};
    for (band_id id = 0; id < heap->bands.count; id++) {
        struct text members;
        if (!find_members(sets, heap->bands.at[id].name, &members))
            continue;

        retainers.count = 0;
        add_retainers(&retainers, members);
        heap->bands.at[id].retainers = arena_keep(&heap->names, buffer_text(&retainers));
    }
    vec_free(&retainers);
}

void retainer_sets_read(struct heap *heap, struct load *load)
{
    struct sets sets = {0};
    char *path = load->path ? report_path(load->path) : NULL;
    if (path)
        read_sets(&sets, path);

    if (heap->censuses.count && sets.members.count && are_of_this_run(&sets, heap)) {
        describe_bands(&sets, heap);
        document_state(load->document, "retainers_from", text_of(path));
    }

    free(path);
    map_free(&sets.index_of);
    vec_free(&sets.members);
    arena_free(&sets.arena);
}
