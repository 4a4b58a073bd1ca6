/* The keys of the view on show, then all that the profile has a use for, and a glossary. */
#include "ui/panes/glossary.h"
#include "ui/panes/panes.h"
#include "ui/state/state.h"

enum { FIRST_KEYS = 12 };

/* The first keys are those of the view's bottom line, which has room for a word each. These say the
 * same at more length. A hint that is not here is shown as it is. */
static const struct {
    const char *hint, *label, *help;
} fuller_hints[] = {
    {"/ search", "/", "search as you type; n goes to the next match"},
    {"Enter zoom", "Enter", "zoom in: make this the root"},
    {"Enter focus", "Enter", "show all that this function calls, as a tree"},
    {"Enter its stack", "Enter", "show this census as a tree, at the band's stack"},
    {"u undo", "u", "undo a zoom or filter"},
    {"c callers", "c", "who calls this function, and what it calls"},
    {"v source", "v", "its source code, with costs in the margin"},
    {"i details", "i", "details of the row and the profile"},
    {"i lines and calls", "i", "the function's lines, and the calls on each"},
    {"x export", "x", "export the selected subtree"},
    {"m hide", "m", "hide this function; its callers get its cost"},
    {"z unfold", "z", "unfold a chain, a row such as a > 12 more > b"},
    {"s sort", "s", "sort by the next column"},
    {"I reverse", "I", "reverse the order"},
    {"[] census", "[ ]", "previous and next census"},
    {"[] cutoff", "[ ]", "lower and raise the cutoff"},
    {"hl skip", "h l", "back and on by several censuses"},
    {"b baseline", "b", "compare with this census, to see what grows"},
    {"Space mark", "Space", "start a mark, which follows the cursor; again, clear it"},
    {"[] span", "[ ]", "mark the previous and the next span"},
    {"+- zoom", "+ -", "zoom in and out; z fits the marked range"},
    {"Enter show", "Enter", "show only the marked time, in every view"},
    {"@ range", "@", "type a range, such as 2s..2.4s"},
    {"b compare", "b", "make the marked time the baseline; S scales it"},
    {"6 chart", "6", "the flame chart of the chosen strip"},
    {"s strips", "s", "a strip for each thread, process or other label"},
    {"z fit frame", "z", "with nothing marked, fit the frame at the cursor to the screen"},
    {"s next thread", "s", "the stacks of the next thread or capability"},
    {"6 timeline", "6", "back to the timeline"},
    {"Enter in the timeline", "Enter", "show this pause in the timeline"},
    {"I invert", "I", "invert the graph, with callers below"},
    {"q quit", "q", "close a pane, or else quit"},
    {"Space mark one", "Space", "mark a value, to choose several"},
    {"Enter keep", "Enter", "keep the marked values, or else the one at the cursor"},
    {"s split by label", "s", "give each value of this label a top row in the tree, or stop"},
    {"Enter walk there", "Enter", "show the callers and callees of this function"},
    {"h back", "h", "go back to the function before"},
    {"J callees", "J", "go to the list of callees"},
    {"K callers", "K", "go to the list of callers"},
    {"H hottest", "H", "go to the hottest line, and then to the next hottest"},
    {"JK costly lines", "J K", "next and previous line that has a cost"},
    {"V instructions", "V", "switch between the source and the machine code"},
    {"o edit", "o", "open your editor at this line"},
    {"hl sideways", "h l", "scroll sideways"},
    {"Tab view", "Tab", "give the keys back to the view, and leave the pane open"},
    {"q close", "q", "close the pane"},
};

/* The keys that every view's list has of its own accord. */
static bool is_said_anyway(struct text hint)
{
    return text_starts(hint, "? ") || text_starts(hint, ": ") || text_starts(hint, "arrows ") ||
           text_starts(hint, "jk ");
}

static void add_hint(struct page *page, struct text hint)
{
    for (size_t i = 0; i < LENGTH(fuller_hints); i++) {
        if (text_is(hint, fuller_hints[i].hint)) {
            page_add(page, fuller_hints[i].label, text_of(fuller_hints[i].help));
            return;
        }
    }

    char *label = text_copy(text_take_word(&hint));
    page_add(page, label, text_trim(hint));
    free(label);
}

/* Until the page has `end` paragraphs, of which the last is always about ":". */
static void add_hints(struct page *page, const char *hints, size_t end)
{
    for (struct text rest = text_of(hints); rest.length && page->paragraphs.count + 1 < end;) {
        const struct text hint = text_take_until(&rest, ',');
        if (!is_said_anyway(hint))
            add_hint(page, hint);
    }
    page_add(page, ":", TEXT("run any action or option by its name; Tab completes it"));
}

static const char *use_of_arrows(const struct ui_state *ui)
{
    if (ui->tab->number == TAB_TREE || ui->tab->number == TAB_INVERTED)
        return "move, and open and close rows; so do h j k l";
    if (ui->tab->number == TAB_TIMELINE)
        return "move; so do h j k l, and J K move further in time";
    return "move; so do h j k l";
}

static void add_views(struct page *page, const struct ui_state *ui)
{
    struct buffer views = {0};
    for (size_t i = 0; i < ui->tabs.count; i++)
        buffer_printf(&views, "%s%u %s", i ? ", " : "", ui->tabs.at[i].number, ui->tabs.at[i].name);
    page_take(page, "Digits", &views);
    vec_free(&views);
}

static void add_first_keys(struct page *page, const struct ui_state *ui)
{
    char *heading = string_printf("In the %s view", ui->tab->name);
    page_heading(page, heading);
    free(heading);

    const size_t end = page->paragraphs.count + FIRST_KEYS;
    page_add(page, "Arrows", text_of(use_of_arrows(ui)));
    add_views(page, ui);
    add_hints(page, ui->tab->hints, end);
}

static void add_keys_of_pane(struct page *page, const struct widget *pane)
{
    char *heading = string_printf("In the %s pane", pane->name);
    page_heading(page, heading);
    free(heading);

    const size_t end = page->paragraphs.count + FIRST_KEYS;
    page_add(page, "Up Down", TEXT("move; so do j and k"));
    add_hints(page, pane->hints, end);
}

struct listing {
    struct page *page;
    const struct ui_state *ui;
    const char *wanted;  /* empty if nothing is searched for */
    const char *heading; /* due before the next entry */
    size_t count;
};

/* A search also finds what this profile has no use for. */
static void offer(struct listing *listing, const char *label, const char *text, trait *applies)
{
    const bool is_listed =
        *listing->wanted ? strcasestr(label, listing->wanted) || strcasestr(text, listing->wanted)
                         : !applies || applies(listing->ui);
    if (!is_listed)
        return;

    if (listing->heading)
        page_heading(listing->page, listing->heading);
    listing->heading = NULL;
    page_add(listing->page, label, text_of(text));
    listing->count++;
}

static void offer_key(struct listing *listing, const struct binding *binding)
{
    struct buffer text = {0};
    buffer_add_string(&text, binding->help);
    if (*listing->wanted && binding->name)
        buffer_printf(&text, " (:%s)", binding->name);
    offer(listing, binding->label, buffer_string(&text), binding->applies);
    vec_free(&text);
}

size_t help_pane_fill(struct page *page, const struct ui_state *ui, const struct widget *pane,
                      const struct key_table *keys, const char *wanted)
{
    struct listing listing = {.page = page, .ui = ui, .wanted = wanted};
    page_clear(page);
    page->list = (struct list){0};
    if (!*wanted && pane)
        add_keys_of_pane(page, pane);
    else if (!*wanted)
        add_first_keys(page, ui);

    for (const struct binding *binding = keys->at; binding < keys->at + keys->count; binding++) {
        if (binding->section)
            listing.heading = binding->section;
        offer_key(&listing, binding);
    }

    listing.heading = "Glossary";
    for (const struct term *term = glossary; term->word; term++)
        offer(&listing, term->word, term->meaning, term->applies);
    return listing.count;
}

static void draw(struct ui_state *ui, void *page, struct area area, bool focused)
{
    (void)ui;
    page_draw(page, area, "Help", focused);
}

const struct widget help_pane = {.name = "Help",
                                 .hints = "/ search the help," PAGE_HINTS,
                                 .state_size = sizeof(struct page),
                                 .covers_all = true,
                                 .takes_focus = true,
                                 .close = page_free,
                                 .draw = draw,
                                 .act = page_pane_act};
