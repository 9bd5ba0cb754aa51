/* The printers of the nodes that only C++ has. */
#ifndef DEMANGLE_ITANIUM_PRINT_H
#define DEMANGLE_ITANIUM_PRINT_H

#include "demangle/printer.h"

/* print_template.c */
void print_template(struct printer *p, const struct node *node);
void print_conversion(struct printer *p, const struct node *node);
void print_lambda(struct printer *p, const struct node *node);
void print_template_param(struct printer *p, const struct node *node);
void print_pack(struct printer *p, const struct node *node);
void print_expansion(struct printer *p, const struct node *node);
void print_pack_size(struct printer *p, const struct node *node);
void print_fold(struct printer *p, const struct node *node);
/* From now on, template parameters stand for this template's arguments. NULL changes nothing. */
void enter_template_scope(struct printer *p, const struct node *template);
/*
 * For what a reference refers to. c++filt, and so perf, give T& and T&& the meaning that they had where they were
 * first shown, even in the signature of another template. We do the same, so that names can be matched with theirs.
 */
void return_to_first_scope(struct printer *p, const struct node *param);
/*
 * Follows a template parameter to its argument, and moves to the scope of that. Other nodes stay as they are.
 * The caller restores `scope` and the count of `open_params`.
 */
const struct node *resolve_template_param(struct printer *p, const struct node *node);

/* print_type.c */
void print_derived_type(struct printer *p, const struct node *node);
void print_encoding(struct printer *p, const struct node *node);

#endif
