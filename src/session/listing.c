#include "session/listing.h"

#include "base/arithmetic.h"
#include "formats/scan/scan.h"
#include "names/demangle.h"
#include "symbols/disassemble.h"
#include "symbols/ranges.h"

/* Something as small as std::move is inlined into thousands of functions. */
enum { MOST_SYMBOLS = 16 };

/* A compiled function that holds some of the listed function's code. */
struct host {
    const char *path;
    struct binary *binary;
    const struct symbol *symbol;
    address_ranges rows; /* of its instructions */
};

struct lister {
    struct listing *listing;
    const line_total_vec *own; /* the listed function's addresses */
    VEC(struct host) hosts;
    struct map seen; /* the symbols, whether they are listed or left out */
    source_frames frames;
    struct source_place last_line, last_inlined;
};

static bool is_same_place(struct source_place a, struct source_place b)
{
    return a.file == b.file && a.line == b.line;
}

static void add_heading(struct listing *listing, const struct symbol *symbol)
{
    struct buffer readable = {0};
    struct text name = text_of(symbol->name);
    if (looks_mangled(name) && demangle(&readable, name, WITH_PARAMETERS))
        name = buffer_text(&readable);

    vec_push(&listing->rows,
             (struct listing_row){LISTING_SYMBOL, arena_keep(&listing->strings, name).at,
                                  .address = symbol->address});
    vec_free(&readable);
}

/* Adds a row for each of an instruction's two lines that the one before did not have. Returns the
 * innermost. */
static struct source_place add_lines(struct lister *lister, struct binary *binary, uint64_t address)
{
    source_frames *frames = &lister->frames;
    binary_frames_at(binary, address, frames);
    if (frames->count == 0)
        return (struct source_place){0};

    const struct source_place own = vec_last(frames)->at, innermost = frames->at[0].at;
    const struct source_place inlined = frames->count > 1 ? innermost : (struct source_place){0};
    const bool has_come_back = lister->last_inlined.line && !inlined.line;
    if (own.line && (has_come_back || !is_same_place(own, lister->last_line))) {
        vec_push(&lister->listing->rows, (struct listing_row){LISTING_LINE, .place = own});
        lister->last_line = own;
        lister->last_inlined = (struct source_place){0};
    }
    if (inlined.line && !is_same_place(inlined, lister->last_inlined)) {
        vec_push(&lister->listing->rows, (struct listing_row){LISTING_INLINED, .place = inlined});
        lister->last_inlined = inlined;
    }
    return innermost;
}

static bool list_host(struct lister *lister, struct host *host, struct error *error)
{
    struct listing *listing = lister->listing;
    instruction_vec instructions = {0};
    const bool is_decoded =
        disassemble(host->binary, host->symbol, &instructions, &listing->strings, error);

    add_heading(listing, host->symbol);
    lister->last_line = lister->last_inlined = (struct source_place){0};
    for (size_t i = 0; is_decoded && i < instructions.count; i++) {
        const struct instruction *instruction = &instructions.at[i];
        const uint64_t address = instruction->address;
        const struct source_place place = add_lines(lister, host->binary, address);

        vec_push(&host->rows, (struct address_range){address, address + instruction->size,
                                                     (uint32_t)listing->rows.count});
        vec_push(&listing->rows, (struct listing_row){LISTING_INSTRUCTION, instruction->text, place,
                                                      .address = address});
    }
    vec_free(&instructions);
    return is_decoded;
}

static bool check_build(struct lister *lister, struct recorded_code *code, const char *path,
                        struct error *error)
{
    for (size_t i = 0; i < lister->hosts.count; i++)
        if (lister->hosts.at[i].path == path)
            return true;
    if (lister->hosts.count == MOST_SYMBOLS)
        return true;

    const enum build_match match = recorded_code_match(code, path, lister->own);
    lister->listing->may_be_rebuilt |= match == BUILD_IS_NEWER;
    return match != BUILD_DIFFERS ||
           fail(error, "%.*s has been rebuilt since it was profiled; profile it again",
                TEXT_ARG(path_base_name(text_of(path))));
}

static bool add_host(struct lister *lister, struct recorded_code *code,
                     const struct line_total *row, struct error *error)
{
    struct host host = {row->frame.binary,
                        .binary = recorded_code_open(code, row->frame.binary, error)};
    if (!host.binary || !check_build(lister, code, host.path, error))
        return false;
    host.symbol = binary_symbol_at(host.binary, row->frame.address);
    if (!host.symbol)
        return fail(error, "No symbol says where this code starts; install the debug file of %s",
                    host.path);

    const uint32_t next = (uint32_t)lister->seen.count;
    if (map_intern(&lister->seen, (uintptr_t)host.symbol, next) != next)
        return true;
    if (lister->hosts.count == MOST_SYMBOLS) {
        lister->listing->symbols_left_out++;
        return true;
    }

    vec_push(&lister->hosts, host);
    return list_host(lister, vec_last(&lister->hosts), error);
}

/* A caller's address is anywhere in its call. NO_ID if the instruction is not listed. */
static uint32_t row_at(const struct lister *lister, const struct frame *frame)
{
    for (size_t i = 0; i < lister->hosts.count; i++) {
        const struct host *host = &lister->hosts.at[i];
        const uint32_t row =
            host->path == frame->binary ? ranges_find(&host->rows, frame->address) : NO_ID;
        if (row != NO_ID)
            return row;
    }
    return NO_ID;
}

static void add_costs(const struct lister *lister, const struct line_totals *totals)
{
    lister->listing->is_estimate = totals->is_estimate;
    for (size_t i = 0; i < totals->rows.count; i++) {
        const struct line_total *total = &totals->rows.at[i];
        const uint32_t row = row_at(lister, &total->frame);
        if (row == NO_ID)
            continue;

        struct cost *cost = &lister->listing->rows.at[row].cost;
        cost->self = saturating_add(cost->self, total->self);
        cost->total = saturating_add(cost->total, total->total);
    }
}

static void rank_rows(const struct lister *lister)
{
    const line_total_vec *own = lister->own;
    struct listing *listing = lister->listing;
    bool *is_ranked = memory_zeroed(listing->rows.count, sizeof *is_ranked);
    for (size_t i = 0; i < own->count; i++) {
        const uint32_t row = row_at(lister, &own->at[i].frame);
        if (row != NO_ID && !is_ranked[row]) {
            is_ranked[row] = true;
            vec_push(&listing->hottest, row);
        }
    }
    free(is_ranked);
}

static bool explain_no_addresses(struct source_costs *costs, struct error *error)
{
    const line_total_vec *all = &source_costs_tally(costs, BY_FUNCTION_ADDRESS)->rows;
    for (size_t i = 0; i < all->count; i++)
        if (all->at[i].frame.binary)
            return fail(error, "The profile has no address for this row");
    return fail(error, "The profile has no addresses; perf.data, pprof and callgrind's "
                       "--dump-instr=yes have them");
}

bool listing_make(struct listing *listing, struct recorded_code *code, struct source_costs *costs,
                  function_id function, struct error *error)
{
    line_total_vec own = {0};
    source_costs_of_function(costs, BY_FUNCTION_ADDRESS, function, &own);
    if (own.count == 0)
        return explain_no_addresses(costs, error);

    struct lister lister = {.listing = listing, .own = &own};
    bool is_listed = true;
    for (size_t i = 0; is_listed && i < own.count; i++)
        is_listed = add_host(&lister, code, &own.at[i], error);
    if (is_listed) {
        add_costs(&lister, source_costs_tally(costs, BY_ADDRESS));
        rank_rows(&lister);
    } else {
        listing->rows.count = 0;
    }

    for (size_t i = 0; i < lister.hosts.count; i++)
        vec_free(&lister.hosts.at[i].rows);
    vec_free(&lister.hosts);
    map_free(&lister.seen);
    vec_free(&lister.frames);
    vec_free(&own);
    return is_listed;
}

void listing_free(struct listing *listing)
{
    vec_free(&listing->rows);
    vec_free(&listing->hottest);
    arena_free(&listing->strings);
    *listing = (struct listing){0};
}
