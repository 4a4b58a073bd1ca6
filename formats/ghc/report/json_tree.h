/* The "profile" of a JSON report: nested nodes, to any depth. */
#ifndef FORMATS_GHC_REPORT_JSON_TREE_H
#define FORMATS_GHC_REPORT_JSON_TREE_H

#include "formats/ghc/report/run.h"
#include "formats/json/json.h"

/* The cost centres may come later in the file, so in place of a function each node gets the id of
 * its cost centre, or NO_ID. What precedes a failure is kept. */
void ghc_json_read_tree(struct json *json, struct builder *builder);

bool ghc_json_count(struct json *json, int64_t *count);
bool ghc_json_id(struct json *json, uint32_t *id);

#endif
