/* OCaml's names: camlGrid__fib_81 is Grid.fib_81. */
#ifndef DEMANGLE_OCAML_H
#define DEMANGLE_OCAML_H

#include "base/buffer.h"

static inline bool looks_like_ocaml(struct str name)
{
	return name.len > 4 && name.data[4] >= 'A' && name.data[4] <= 'Z' && str_starts(name, "caml");
}

/* The text, in `to`, or `name` itself if it names no member of a module. */
struct str ocaml_demangle(struct str name, struct buffer *to);

#endif
