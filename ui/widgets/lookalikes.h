/* The functions on the screen, and what tells apart those whose rows would read alike. */
#ifndef UI_WIDGETS_LOOKALIKES_H
#define UI_WIDGETS_LOOKALIKES_H

#include "model/functions.h"
#include "ui/widgets/short_name.h"

struct lookalike {
    function_id function;
    uint32_t core; /* an index into `cores` */
};

/* Starts zeroed. */
struct lookalikes {
    VEC(struct lookalike) all;
    struct interner cores;
};

struct distinction {
    struct telling_words words; /* of its label */
    bool needs_module, needs_file, needs_line;
};

void lookalikes_add(struct lookalikes *lookalikes, struct functions *functions, function_id id);
void lookalikes_free(struct lookalikes *lookalikes);

/* What a function's row must show. `lookalikes` may be NULL, and need not hold the function. */
struct distinction distinction_of(const struct lookalikes *lookalikes, struct functions *functions,
                                  function_id id);

#endif
