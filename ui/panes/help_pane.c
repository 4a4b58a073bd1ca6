/* The keys, and a glossary. */
#include "ui/panes/panes.h"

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
            "needed. GHC charges "
            "that work to its module's CAF, and not to whoever needed it."},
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

void help_pane_fill(struct page *page, const struct binding *bindings, size_t count)
{
    page_add(page, "",
             TEXT("Arrows move and open rows, Enter zooms in, u undoes, / searches, 1 to 9 change "
                  "the view, and q quits. A glossary follows the keys."));

    for (const struct binding *binding = bindings; binding < bindings + count; binding++) {
        if (binding->section)
            page_heading(page, binding->section);
        page_add(page, binding->label, text_of(binding->help));
    }

    page_heading(page, "Glossary");
    for (size_t i = 0; i < LENGTH(glossary); i++)
        page_add(page, glossary[i][0], text_of(glossary[i][1]));
}

static void draw(struct ui_state *ui, void *page, struct area area, bool focused)
{
    (void)ui;
    page_draw(page, area, "Help", focused);
}

const struct widget help_pane = {.name = "Help",
                                 .hints = PAGE_HINTS,
                                 .state_size = sizeof(struct page),
                                 .covers_all = true,
                                 .takes_focus = true,
                                 .close = page_free,
                                 .draw = draw,
                                 .act = page_pane_act};
