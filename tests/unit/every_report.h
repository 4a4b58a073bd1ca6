/* Every report of a session, for the tests and the fuzzer, which want to touch all that it holds.
 */
#ifndef TESTS_UNIT_EVERY_REPORT_H
#define TESTS_UNIT_EVERY_REPORT_H

#include "report/report.h"
#include "session/analysis.h"

/* With no filter, and comparing if there is anything to compare with. */
struct recipe plain_recipe(const struct session *session);

/* `report` needs only its output, its format and its limit. */
void write_every_report(struct report report, struct session *session,
                        const struct analysis *analysis);

#endif
