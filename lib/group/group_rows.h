/* The rows of a grouping in their order, as GROUP records or as a table for people. */
#ifndef GROUP_GROUP_ROWS_H
#define GROUP_GROUP_ROWS_H

#include "group/grouping.h"

/* The values have been ranked. `records` is NULL for a table. */
void group_rows_write(struct grouping *grouping, const struct sink *records, struct output *out);

#endif
