#include "demangle/printer.h"

#include "base/put.h"
#include "demangle/demangle.h"
#include "demangle/itanium/print.h"
#include "demangle/rust/rust.h"

/* Text counts as work too, since it can be taken back and so escape its own limit. */
#define BYTES_PER_STEP 16

void printer_start(struct printer *p, bool is_full)
{
	*p = (struct printer){ .text = p->text,
			       .is_full = is_full,
			       .scopes = p->scopes,
			       .first_uses = p->first_uses,
			       .open_params = p->open_params,
			       .declarators = p->declarators };
	p->text.len = p->scopes.count = p->first_uses.count = p->open_params.count = p->declarators.count = 0;
}

void printer_free(struct printer *p)
{
	free(p->text.data);
	free(p->scopes.items);
	free(p->first_uses.items);
	free(p->open_params.items);
	free(p->declarators.items);
}

bool printer_step(struct printer *p)
{
	p->failed |= ++p->steps > DEMANGLE_STEP_LIMIT;
	return !p->failed;
}

bool printer_descend(struct printer *p)
{
	p->failed |= p->depth == DEMANGLE_DEPTH_LIMIT;
	if (!printer_step(p))
		return false;
	p->depth++;
	return true;
}

void print_text(struct printer *p, struct str text)
{
	p->failed |= text.len > DEMANGLE_TEXT_LIMIT - p->text.len;
	if (p->failed || !text.len)
		return;
	buffer_add(&p->text, text.data, text.len);
	p->last = p->text.data[p->text.len - 1];
	p->steps += text.len / BYTES_PER_STEP;
}

static void print_formatted(struct printer *p, char *(*put)(char *, uint64_t), uint64_t number)
{
	char digits[PUT_MAX];

	print_text(p, str_between(digits, put(digits, number)));
}

void print_decimal(struct printer *p, uint64_t number)
{
	print_formatted(p, put_unsigned, number);
}

void print_operand(struct printer *p, const struct node *node)
{
	print_string(p, node->is_primary ? "" : "(");
	print_node(p, node);
	print_string(p, node->is_primary ? "" : ")");
}

void print_layout(struct printer *p, const struct node *node)
{
	for (const char *at = node->text.data;; at += 2) {
		const char *start = at;

		while (*at && *at != '%')
			at++;
		print_text(p, str_between(start, at));
		if (!*at)
			return;
		if (at[1] >= '1' && at[1] <= '3')
			print_node(p, node->child[at[1] - '1']);
		else if (at[1] >= 'a' && at[1] <= 'c')
			print_operand(p, node->child[at[1] - 'a']);
		else if (at[1] == 'n')
			print_decimal(p, node->number);
		else if (at[1] == 'x')
			print_formatted(p, put_bare_hex, node->number);
		else if (at[1] == 'C')
			print_char(p, (char)node->number);
		else
			print_string(p, "%");
	}
}

/*
 * Empty packs print nothing. As in c++filt, their commas are taken back only at the end of a list, and `last`
 * then stays a space, so that the brackets of A<B<int>> touch.
 */
static void print_list(struct printer *p, const struct node *list)
{
	size_t end;

	print_node(p, list->child[0]);
	end = p->text.len;
	while ((list = list->child[1]) && !p->failed) {
		size_t start;

		print_string(p, ", ");
		start = p->text.len;
		print_node(p, list->child[0]);
		if (p->text.len > start)
			end = p->text.len;
	}
	p->text.len = end;
}

static void print_forms(struct printer *p, const struct node *node)
{
	print_node(p, node->child[p->is_full ? 0 : 1]);
}

static void print_scoped(struct printer *p, const struct node *node)
{
	print_node(p, node->child[0]);
	print_string(p, "::");
	print_node(p, node->child[1]);
}

static void print_own_text(struct printer *p, const struct node *node)
{
	print_text(p, node->text);
}

static void (*const printers[])(struct printer *, const struct node *) = {
	[NODE_NAME] = print_own_text,
	[NODE_WORD] = print_own_text,
	[NODE_LAYOUT] = print_layout,
	[NODE_LIST] = print_list,
	[NODE_FORMS] = print_forms,
	[NODE_SCOPED] = print_scoped,
	[NODE_LOCAL] = print_scoped,
	[NODE_TEMPLATE] = print_template,
	[NODE_CONVERSION] = print_conversion,
	[NODE_LAMBDA] = print_lambda,
	[NODE_ENCODING] = print_encoding,
	[NODE_TEMPLATE_PARAM] = print_template_param,
	[NODE_INNER_PARAM] = print_template_param,
	[NODE_PACK] = print_pack,
	[NODE_EXPANSION] = print_expansion,
	[NODE_PACK_SIZE] = print_pack_size,
	[NODE_FOLD] = print_fold,
	[NODE_POINTER... NODE_FUNCTION] = print_derived_type,
	[NODE_ESCAPED] = rust_print_escaped,
	[NODE_PUNYCODE] = rust_print_punycode,
	[NODE_BINDER] = rust_print_binder,
	[NODE_LIFETIME] = rust_print_lifetime,
};

void print_node(struct printer *p, const struct node *node)
{
	if (!node || !printer_descend(p))
		return;
	printers[node->kind](p, node);
	p->depth--;
}
