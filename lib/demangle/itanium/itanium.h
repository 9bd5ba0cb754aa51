/* The parser of C++ names. Functions are named after the productions in section 5.1 of the Itanium C++ ABI. */
#ifndef DEMANGLE_ITANIUM_ITANIUM_H
#define DEMANGLE_ITANIUM_ITANIUM_H

#include "demangle/parser.h"

struct builtin_type {
	const char *name;
	const char *literal; /* the layout of a value %2 of the type %1, where that is not a cast */
};

/* NULL if it does not parse. Without the signature, whatever follows a function's name is not read. */
const struct node *itanium_parse(struct parser *p, struct str name, bool with_signature);

/* encoding.c */
const struct node *itanium_encoding(struct parser *p);
/* The function around a local name, which is shown without its return type. */
const struct node *itanium_enclosing_function(struct parser *p);

/* name.c */
const struct node *itanium_name(struct parser *p);
/* Adds the qualifiers that the name gives a member function. */
const struct node *itanium_function_name(struct parser *p, unsigned *qualifiers);
/* A type that begins with S. It is remembered unless it is only a substitution. */
const struct node *itanium_substituted_type(struct parser *p);
const struct node *itanium_unqualified_name(struct parser *p);
const struct node *itanium_source_name(struct parser *p);
const struct node *itanium_module_name(struct parser *p, const struct node *module);
/* Whether it names a constructor, a destructor or a conversion operator. */
bool itanium_lacks_return_type(const struct node *name);

/* substitution.c */
const struct node *itanium_substitution(struct parser *p);
/* Makes the node the next candidate for substitution, and returns it. */
const struct node *itanium_remember(struct parser *p, const struct node *node);
/* "_" is 0, "0_" is 1, and so on. */
uint64_t itanium_index(struct parser *p);

/* template.c */
const struct node *itanium_template_param(struct parser *p);
const struct node *itanium_template_arg(struct parser *p);
/* The name with the arguments that follow it, if any do. */
const struct node *itanium_template_args(struct parser *p, const struct node *name);
/* A list of nodes whose second child is the parameter's name. */
const struct node *itanium_lambda_template_params(struct parser *p);

/* builtins.c: takes the type's code, if one is next. Otherwise NULL. */
const struct builtin_type *itanium_builtin_type(struct parser *p);

/* type.c */
const struct node *itanium_type(struct parser *p);
const struct node *itanium_parameters(struct parser *p);
unsigned itanium_cv_qualifiers(struct parser *p);

/* expression.c */
const struct node *itanium_expression(struct parser *p);
const struct node *itanium_expression_before(struct parser *p, char terminator);
const struct node *itanium_literal(struct parser *p);

/* operators.c */
const struct node *itanium_operator_symbol(struct parser *p);
/* An operator and its operands. */
const struct node *itanium_operation(struct parser *p);

#endif
