/* The operators, for the names of functions and for expressions. */
#ifndef DEMANGLE_ITANIUM_OPERATORS_H
#define DEMANGLE_ITANIUM_OPERATORS_H

#include "demangle/parser.h"

enum operand_kind {
	OPERAND_NONE,
	OPERAND_EXPRESSION,
	OPERAND_TYPE,
	OPERAND_ARGUMENTS,   /* expressions up to an E */
	OPERAND_CALLEE,	     /* an expression; a function is shown by its name alone */
	OPERAND_ADDRESSED,   /* an expression; a member function is shown by its name alone */
	OPERAND_CONVERTED,   /* an expression, or an underscore and arguments */
	OPERAND_PLACEMENT,   /* expressions up to an underscore */
	OPERAND_INITIALIZER, /* of a new expression */
	OPERAND_DESIGNATED,  /* the value after a designator, or another designator */
	OPERAND_OPERATOR,
	OPERAND_PACK,
	OPERAND_PACK_ITEMS, /* template arguments up to an E */
};

struct cxx_operator {
	char code[3];
	const char *symbol; /* NULL if no function can be named after it */
	const char *layout;
	enum operand_kind operands[NODE_CHILDREN];
};

/* Takes the operator's code, if one is next. Otherwise NULL. */
const struct cxx_operator *itanium_operator(struct parser *p);

#endif
