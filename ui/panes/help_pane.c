/* The help, and the list of warnings. */
#include "ui/browser.h"
#include "ui/widgets/page.h"

static const char *const glossary[][2] = {
    {"Self", "What a function spent in its own code."},
    {"Total", "Its self cost and that of all it called. A stack counts once, however often the "
              "function recurs in it."},
    {"~", "An estimate, and not a measured figure. The details (i) say why."},
    {"?", "In a comparison, a change that sampling noise alone could well explain."},
    {"Threshold",
     "Rows under it fold into one summed row; l lists them, and a search reaches them."},
    {"Cost centre", "What GHC charges costs to: a function or expression marked by -fprof-auto, "
                    "-fprof-late or an SCC "
                    "pragma. Code with none of its own is charged to its caller."},
    {"CAF", "A constant applicative form: a top-level value that is worked out once, when first "
            "needed. GHC books "
            "that work under its module's CAF, and not under whoever needed it."},
    {"Entries", "How often a cost centre was entered. It can be 0 on a row with cost: the function "
                "was entered once, "
                "under a CAF, and the closure that it returned did its work here. Counts never add "
                "up the tree."},
    {"GC, IDLE", "With SYSTEM and OVERHEAD_of, the runtime's own cost centres. -pa, -pj and "
                 "eventlogs have them; "
                 "-p and -P leave them out of the total."},
    {"calling:f",
     "A cost centre that -fprof-callers put on one call of f. p groups them by callee."},
    {"Tick", "One sample of the clock. With several processors each has its own, so time can "
             "exceed the elapsed time."},
    {"Allocation", "Bytes allocated over the run, however briefly they lived. What stayed alive is "
                   "in a heap profile."},
    {"Census", "One count of the live heap. To find a leak, go to an early one, press b, and move "
               "on with ]."},
    {"Cycle", "Functions in a call graph that call each other in a circle. The details give the "
              "cycle's own total."},
    {"1+464", "Calls from elsewhere, plus recursive ones."},
};

static bool open_help(struct browser *browser, void *page)
{
    (void)browser;
    page_add(page, "",
             TEXT("Arrows move and open rows, Enter zooms in, u undoes, / searches, 1 to 9 change "
                  "the view, "
                  "and q quits. A glossary follows the keys."));
    for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
        if (binding->section)
            page_heading(page, binding->section);
        page_add(page, binding->label, text_of(binding->help));
    }
    page_heading(page, "Glossary");
    for (size_t i = 0; i < LENGTH(glossary); i++)
        page_add(page, glossary[i][0], text_of(glossary[i][1]));
    return true;
}

static bool open_warnings(struct browser *browser, void *page)
{
    const struct warnings *warnings = &browser->warnings;
    struct buffer text = {0};
    for (size_t i = 0; i < warnings->listed.count; i++, text.count = 0) {
        buffer_add_unsigned(&text, i + 1);
        page_add(page, buffer_string(&text), text_of(warnings->listed.at[i]));
    }
    if (warnings->count > warnings->listed.count) {
        buffer_printf(&text, "and %zu more", warnings->count - warnings->listed.count);
        page_take(page, "", &text);
    }
    vec_free(&text);
    if (warnings->count == 0)
        browser_say(browser, "There are no warnings");
    return warnings->count > 0;
}

static void draw(struct browser *browser, void *page, struct area area, bool focused)
{
    page_draw(page, area, browser->pane.widget->name, focused);
}

#define READING_PANE(title, opener)                                                 \
    {                                                                               \
        .name = (title), .hints = "jk scroll,Space next page,G end,q close",        \
        .state_size = sizeof(struct page), .covers_all = true, .takes_focus = true, \
        .open = (opener), .close = page_free, .draw = draw, .act = page_act         \
    }

const struct widget help_pane = READING_PANE("Help", open_help);
const struct widget warnings_pane = READING_PANE("Warnings", open_warnings);
