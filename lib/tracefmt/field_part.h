/* The part of a print format that shows one field. */
#ifndef TRACEFMT_FIELD_PART_H
#define TRACEFMT_FIELD_PART_H

#include "tracefmt/tree.h"

/*
 * From the list that parse_print() gives, a list of the same form: the first run of conversions that use the field
 * with no blank between them, such as the "%d,%d" of a device. The unknown node if there is none.
 */
const struct expr *field_part(struct expr_scope *scope, const struct expr *list, size_t field);

#endif
