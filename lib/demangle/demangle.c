#include "demangle/demangle.h"

#include "demangle/itanium/itanium.h"
#include "demangle/rust/rust.h"

struct demangler {
	struct parser parser;
	struct printer printer;
	struct buffer text;
};

struct demangler *demangler_new(void)
{
	return mem_zeroed(1, sizeof(struct demangler));
}

void demangler_free(struct demangler *demangler)
{
	if (!demangler)
		return;
	parser_free(&demangler->parser);
	printer_free(&demangler->printer);
	free(demangler->text.data);
	free(demangler);
}

static bool looks_like_ocaml(struct str name)
{
	return name.len > 4 && is_between(name.data[4], 'A', 'Z') && str_starts(name, "caml");
}

/* The character that OCaml's $XX stands for, or 0. Only those of operators are written so. */
static char escaped_at(struct str rest)
{
	unsigned high = rest.len >= 3 ? hex_digit(rest.data[1]) : 0, low = rest.len >= 3 ? hex_digit(rest.data[2]) : 0;

	return (char)(*rest.data == '$' && high >= 2 && high <= 7 && low < 16 ? high << 4 | low : 0);
}

/*
 * camlGrid__fib_81 is Grid.fib_81. A module's name is followed by two underscores, or in OCaml 5 by a dot or a dollar
 * sign. A name that has none of these stays as it is.
 */
static struct str demangle_ocaml(struct str name, struct buffer *to)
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

/* On big-endian PowerPC, a function's code has the name of its descriptor after a dot. */
static size_t prefix_length(struct str name)
{
	return str_starts(name, ".");
}

bool looks_mangled(struct str name)
{
	name = str_from(name, prefix_length(name));
	if (name.len < 4 || name.data[0] != '_')
		return looks_like_ocaml(name);
	if (name.data[1] == 'R')
		return name.data[2] && strchr("CMXYNI", name.data[2]);
	return name.data[1] == 'Z' || str_starts(name, "_GLOBAL__I_") || str_starts(name, "_GLOBAL__D_");
}

static const struct node *parse(struct parser *parser, struct str name, enum demangle_form form)
{
	const struct node *tree;

	if (str_starts(name, "_R"))
		return rust_parse_v0(parser, name);
	/* A legacy Rust name is also a valid C++ name, so it is tried first. */
	tree = rust_parse_legacy(parser, name);
	return tree ? tree : itanium_parse(parser, name, form == DEMANGLE_FULL);
}

static struct str print_parsed(struct demangler *demangler, struct str name, enum demangle_form form)
{
	struct printer *printer = &demangler->printer;
	struct str prefix = { name.data, prefix_length(name) }, rest = str_from(name, prefix.len), mangled;
	const struct node *tree;

	if (!looks_mangled(name) || name.len > DEMANGLE_NAME_LIMIT)
		return name;
	mangled = str_split(&rest, '@');
	tree = parse(&demangler->parser, mangled, form);
	if (!tree)
		return name;
	printer_start(printer, form == DEMANGLE_FULL);
	print_text(printer, prefix);
	print_node(printer, tree);
	print_text(printer, str_from(name, prefix.len + mangled.len));
	return printer->failed || !printer->text.len ? name : buffer_str(&printer->text);
}

struct str demangle(struct demangler *demangler, struct str name, enum demangle_form form)
{
	if (looks_like_ocaml(name))
		return demangle_ocaml(name, &demangler->text);
	name = print_parsed(demangler, name, form);
	return form == DEMANGLE_NAME ? without_template_arguments(name, &demangler->text) : name;
}
