#include "demangle/ocaml.h"

/* The character that $XX stands for, or 0. Only those of operators are written so. */
static char escaped_at(struct str rest)
{
	unsigned high = rest.len >= 3 ? hex_digit(rest.data[1]) : 0, low = rest.len >= 3 ? hex_digit(rest.data[2]) : 0;

	return (char)(*rest.data == '$' && high >= 2 && high <= 7 && low < 16 ? high << 4 | low : 0);
}

/* A module's name is followed by two underscores, or in OCaml 5 by a dot or a dollar sign. */
struct str ocaml_demangle(struct str name, struct buffer *to)
{
	bool has_member = false;

	to->len = 0;
	for (struct str rest = str_from(name, strlen("caml")); rest.len;) {
		char c = escaped_at(rest);
		size_t len = c ? 3 : str_starts(rest, "__") ? 2 : 1;
		bool separates = !c && (len == 2 || *rest.data == '.' || *rest.data == '$');

		buffer_add(to, separates ? "." : c ? &c : rest.data, 1);
		has_member |= separates;
		rest = str_from(rest, len);
	}
	return has_member ? buffer_str(to) : name;
}
