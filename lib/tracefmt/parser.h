/* A print format as a tree. */
#ifndef TRACEFMT_PARSER_H
#define TRACEFMT_PARSER_H

#include "tracefmt/tree.h"

/*
 * A EXPR_LIST of the format string and its arguments, or the unknown node if the text is no print format.
 * What cannot be parsed within an argument or a pair of brackets becomes unknown, and costs nothing else.
 */
const struct expr *parse_print(struct expr_scope *scope, struct str text);

#endif
