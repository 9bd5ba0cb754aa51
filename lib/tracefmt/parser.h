/* A print format as a tree. */
#ifndef TRACEFMT_PARSER_H
#define TRACEFMT_PARSER_H

#include "tracefmt/tree.h"

/*
 * An EXPR_LIST of the format string and its arguments, or the unknown node if the text is no print format.
 * What cannot be parsed within an argument or a pair of brackets becomes unknown, and costs nothing else.
 */
const struct expr *parse_print(struct expr_scope *scope, struct str text);
/*
 * From that list, one of the same form for the scope's wanted field: the first run of conversions that use the field
 * with no blank between them, such as the "%d,%d" of a device. The unknown node if there is none.
 */
const struct expr *field_part(struct expr_scope *scope, const struct expr *list);

#endif
