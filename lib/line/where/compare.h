/* One test of --where against one value. */
#ifndef LINE_WHERE_COMPARE_H
#define LINE_WHERE_COMPARE_H

#include "line/where/syntax.h"

struct operand operand_for_field(const struct where_node *test, const struct field *field);

/*
 * Whether the value, or any of its items, satisfies the test. For != the answer is that for ==, which the caller turns
 * round once it has asked all the items.
 */
bool any_item_satisfies(struct where_node *test, const struct cell *cell, struct buffer *scratch);

#endif
