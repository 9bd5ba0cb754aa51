/* One test of --where against one value. */
#ifndef LINE_WHERE_COMPARE_H
#define LINE_WHERE_COMPARE_H

#include "base/buffer.h"
#include "line/where/syntax.h"

/* A test's value, as a field of some type reads it. */
struct operand {
	bool is_number;
	struct number number;
};

/* Returns NULL, or why a field of this type can never be tested so. */
const char *operand_for_field(const struct where_node *test, const struct field *field, struct operand *operand);

/* A list satisfies the test if one of its items does. */
bool value_satisfies(const struct where_node *test, const struct operand *operand, const struct field *field,
		     const struct value *value, struct buffer *scratch);

#endif
