/* Rust's two schemes: the legacy one, which borrows C++'s nested names, and v0. */
#ifndef DEMANGLE_RUST_RUST_H
#define DEMANGLE_RUST_RUST_H

#include "demangle/parser.h"
#include "demangle/printer.h"

/* NULL if the name does not parse. A suffix such as .llvm.123 is dropped. */
const struct node *rust_parse_legacy(struct parser *p, struct str name);
const struct node *rust_parse_v0(struct parser *p, struct str name);

void rust_print_escaped(struct printer *p, const struct node *node);
void rust_print_punycode(struct printer *p, const struct node *node);
void rust_print_binder(struct printer *p, const struct node *node);
void rust_print_lifetime(struct printer *p, const struct node *node);

#endif
