/* A collapsible outline over any row source. It is never flattened, so "open all" costs the same
 * on any tree. The cursor is a path of steps, and a row's children are sorted into a branch when
 * they are first shown:
 *
 *       - main                 branch  parent  listed       the rest
 *         - parse              0       root    main
 *     >     + lex              1       main    parse draw   log exit
 *           + peek             2       parse   lex peek
 *         + draw
 *           (2 more)           cursor  main (branch 0, index 0), parse (1, 0), lex (2, 0)
 *
 * Opening or closing leaves a time stamp on one row, or on a whole subtree. A row is open if the
 * latest stamp that covers it says so.
 *
 * A summary leaves out two things more. An open chain of frames (query/rows/chains.h) is one step,
 * on its first frame, and the next step is in the branch of its last. And a branch may have a cut,
 * which is a higher threshold of its own. Going to a row brings it into view in spite of both. */
#ifndef UI_OUTLINE_OUTLINE_H
#define UI_OUTLINE_OUTLINE_H

#include "query/rows/chains.h"
#include "query/rows/order.h"
#include "ui/outline/row_table.h"

/* The made-up row that sums the children under the threshold. */
#define ROW_REST (NO_ID - 1)

/* The cursor has come from afar, and the view may put it on any line. */
enum { LINE_UNPLACED = INT32_MIN };

/* A branch's rows are in three parts. Only the first two are looked at when its cut changes, which
 * for a million rows saves 17 ms:
 *
 *     | listed, in order | left out by the cut | under the threshold |
 *     0                  listed                near                  rows.count */
struct branch {
    row_id parent;
    unsigned cut; /* that it was listed with */
    id_vec rows;
    uint32_t listed, near;
    uint32_t searched;      /* the search whose matches have been moved among the listed */
    struct rest_sums *sums; /* one per metric, worked out when first drawn */
};

/* Twice the `clock` when a row was opened or closed, plus 1 if it was opened. */
typedef uint32_t open_stamp;

struct step {
    row_id row;
    uint32_t branch, index;
    open_stamp inherited; /* the latest stamp on a whole subtree that holds this row */
    open_stamp above;     /* the same for its parent */
};

/* From a top row down; empty only if there are no rows. */
typedef VEC(struct step) position;

struct fold {
    struct chain chain;
    open_stamp inherited; /* by its last frame */
};

struct stamp_change {
    struct row_table *stamps;
    row_id row;
    open_stamp before;
};

struct outline {
    struct rows *rows;
    struct order order;
    struct threshold threshold;
    position cursor;
    int line, height; /* the cursor's line in the view, and the lines that the view has */
    VEC(struct branch) branches;
    struct row_table branch_of; /* by parent, plus 1 */
    struct row_table row_stamps, subtree_stamps;
    VEC(struct stamp_change) journal; /* so that a search can close what it opened */
    uint32_t clock;
    uint32_t search; /* counts the changes of the matches */

    row_id opened_on; /* where the first screen put the cursor, or ROW_ROOT */
    bool is_summary;
    struct row_table cuts;    /* by parent, in percent */
    struct row_table breaks;  /* 1 for a row that no chain above it may take in */
    VEC(struct fold) folds;   /* those worked out since a stamp or a break last changed */
    struct row_table fold_of; /* by first frame, plus 1 */
};

/* The outline owns the rows. Everything starts closed, with the cursor on the first row. */
struct outline *outline_create(struct rows *rows, const struct order *order,
                               const struct threshold *threshold);
void outline_free(struct outline *outline);

/* Lists the rows anew, keeping the cursor on its row. */
void outline_arrange(struct outline *outline, const struct order *order,
                     const struct threshold *threshold);

void outline_set_summary(struct outline *outline, bool is_summary);

/* 0 for no cut. The cursor must then be put somewhere with outline_go_to(). */
void outline_set_cut(struct outline *outline, row_id parent, unsigned percent);
unsigned outline_cut(const struct outline *outline, row_id parent);

/* The frames that a step stands for. */
struct chain outline_chain(struct outline *outline, const struct step *step);
/* Gives each frame of the cursor's chain a row. False if it is on no chain. */
bool outline_unfold(struct outline *outline);
/* The reverse, from any of those rows. */
bool outline_refold(struct outline *outline);

/* The cursor's row: ROW_REST on that row, and ROW_ROOT in an empty outline. */
row_id outline_row(const struct outline *outline);
/* The same, but the row that it stands under in place of ROW_REST. */
row_id outline_real_row(const struct outline *outline);

/* Valid until another branch is made. */
struct branch *outline_branch(struct outline *outline, row_id parent);
struct cost outline_rest_cost(struct outline *outline, const struct step *step, metric_id metric);

bool outline_is_open(struct outline *outline, const struct step *step);
/* Unless it closes the cursor's row, the cursor must then be put somewhere with outline_go_to(). */
void outline_set_open(struct outline *outline, row_id row, bool open);
/* Opens the cursor's row, and with it the chain that it starts. */
void outline_open(struct outline *outline);
/* For the cursor's row and everything below it. */
void outline_open_all(struct outline *outline);
void outline_close_all(struct outline *outline);
/* Lists the rows that the cursor's ROW_REST stands for; of a cut branch, first those that reach
 * the threshold. */
void outline_list_rest(struct outline *outline);

/* Takes back all opening, closing and unfolding since the journal had `length` entries. */
void outline_roll_back(struct outline *outline, size_t length);

/* Puts the cursor on any row, opening what is above it and listing it whatever its size. */
void outline_go_to(struct outline *outline, row_id row);

/* The same, and the view stays still if the row is in it. */
void outline_jump_to(struct outline *outline, row_id row);
/* To the cursor's parent or child that is `function`. False if neither is. */
bool outline_jump_to_neighbour(struct outline *outline, function_id function);

/* One visible row on. At the end they return false and leave the position alone. */
bool position_step(struct outline *outline, position *at, int direction);
void position_copy(position *to, const position *from);

/* These move the cursor, and return whether it moved. */
bool outline_move(struct outline *outline, int rows);
bool outline_move_to_end(struct outline *outline, int direction);
bool outline_move_to_parent(struct outline *outline);
bool outline_move_to_sibling(struct outline *outline, int direction);
/* To the next row of the same depth, whoever its parent is. */
bool outline_move_along_level(struct outline *outline, int direction);

/* As rows_set_matches(). */
void outline_set_matches(struct outline *outline, const bool *matches);
/* In the order shown, reaching into what is closed or under the threshold, and wrapping round. */
bool outline_move_to_match(struct outline *outline, int direction);

#endif
