/*
 * Templates, their parameters and packs. A parameter is looked up as it is printed, not as it is parsed:
 * a substitution can carry it into the signature of another function, where it has another meaning.
 */
#include "demangle/itanium/print.h"

/* NULL past the end. */
static const struct node *item_at(struct printer *p, const struct node *list, uint64_t index)
{
	for (; list && index && printer_step(p); index--)
		list = list->child[1];
	return list ? list->child[0] : NULL;
}

static size_t length_of(struct printer *p, const struct node *list)
{
	size_t length = 0;

	for (; list && printer_step(p); list = list->child[1])
		length++;
	return length;
}

void enter_template_scope(struct printer *p, const struct node *template)
{
	if (!template)
		return;
	*ARRAY_ADD(&p->scopes) = (struct template_scope){ template->child[1], p->scope };
	p->scope = (uint32_t)p->scopes.count;
}

static const struct node *argument_for(struct printer *p, const struct node *param)
{
	return p->scope ? item_at(p, p->scopes.items[p->scope - 1].args, param->number) : NULL;
}

const struct node *resolve_template_param(struct printer *p, const struct node *node)
{
	while (node->kind == NODE_TEMPLATE_PARAM && !p->lambda && printer_step(p)) {
		const struct node *argument = argument_for(p, node);

		if (argument && argument->kind == NODE_PACK && p->pack_index != WHOLE_PACK)
			argument = item_at(p, argument->child[0], p->pack_index);
		if (!argument) {
			p->failed = p->lacks_argument = true;
			break;
		}
		*ARRAY_ADD(&p->open_params) = node;
		node = argument;
		p->scope = p->scopes.items[p->scope - 1].outer;
	}
	return node;
}

void return_to_first_scope(struct printer *p, const struct node *param)
{
	if (param->kind != NODE_TEMPLATE_PARAM || p->lambda)
		return;
	for (size_t i = 0; i < p->open_params.count && printer_step(p); i++)
		if (p->open_params.items[i] == param)
			return;
	for (size_t i = 0; i < p->first_uses.count && printer_step(p); i++) {
		if (p->first_uses.items[i].param == param) {
			p->scope = p->first_uses.items[i].scope;
			return;
		}
	}
	*ARRAY_ADD(&p->first_uses) = (struct first_use){ param, p->scope };
}

/* Parameters beyond those that a lambda declares come from its uses of auto. */
static void print_lambda_param(struct printer *p, const struct node *param)
{
	const struct node *declaration = item_at(p, p->lambda->child[1], param->number);

	if (declaration) {
		print_node(p, declaration->child[1]);
		return;
	}
	print_string(p, "auto:");
	print_decimal(p, param->number + 1);
}

void print_template_param(struct printer *p, const struct node *node)
{
	size_t open = p->open_params.count;
	uint32_t scope = p->scope;

	if (p->lambda)
		print_lambda_param(p, node);
	else if (node->kind == NODE_INNER_PARAM)
		p->failed = p->lacks_argument = true;
	else
		print_node(p, resolve_template_param(p, node));
	p->open_params.count = open;
	p->scope = scope;
}

void print_template(struct printer *p, const struct node *node)
{
	const struct node *outer = p->template;

	p->template = node;
	print_node(p, node->child[0]);
	p->template = outer;
	print_string(p, p->last == '<' ? " <" : "<");
	print_node(p, node->child[1]);
	print_string(p, p->last == '>' ? " >" : ">");
}

/* The type may use the operator's own template arguments, which follow it. */
void print_conversion(struct printer *p, const struct node *node)
{
	uint32_t scope = p->scope;

	print_string(p, "operator ");
	enter_template_scope(p, p->template);
	print_node(p, node->child[0]);
	p->scope = scope;
}

void print_lambda(struct printer *p, const struct node *node)
{
	const struct node *outer = p->lambda;

	p->lambda = node;
	print_layout(p, node);
	p->lambda = outer;
}

void print_pack(struct printer *p, const struct node *node)
{
	print_node(p, node->child[0]);
}

/* The first pack that a pattern names, outside any expansion or lambda of its own. NULL if there is none. */
static const struct node *find_pack(struct printer *p, const struct node *node)
{
	const struct node *pack = NULL;

	if (!node || p->lambda || node->kind == NODE_EXPANSION || node->kind == NODE_LAMBDA || !printer_descend(p))
		return NULL;
	if (node->kind == NODE_TEMPLATE_PARAM) {
		pack = argument_for(p, node);
	} else if (node->kind == NODE_LIST) {
		for (; node && !pack && !p->failed; node = node->child[1])
			pack = find_pack(p, node->child[0]);
	} else {
		for (size_t i = 0; i < NODE_CHILDREN && !pack; i++)
			pack = find_pack(p, node->child[i]);
	}
	p->depth--;
	return pack && pack->kind == NODE_PACK ? pack : NULL;
}

void print_expansion(struct printer *p, const struct node *node)
{
	const struct node *pattern = node->child[0], *pack = find_pack(p, pattern);
	size_t outer_index = p->pack_index, length;

	if (!pack) {
		print_operand(p, pattern);
		print_string(p, "...");
		return;
	}
	length = length_of(p, pack->child[0]);
	for (size_t i = 0; i < length && !p->failed; i++) {
		print_string(p, i ? ", " : "");
		p->pack_index = i;
		print_node(p, pattern);
	}
	p->pack_index = outer_index;
}

void print_pack_size(struct printer *p, const struct node *node)
{
	size_t size = 0;

	for (const struct node *list = node->child[0]; list && printer_step(p); list = list->child[1]) {
		const struct node *item = list->child[0], *pack;

		if (item->kind != NODE_EXPANSION)
			size++;
		else if ((pack = find_pack(p, item->child[0])))
			size += length_of(p, pack->child[0]);
	}
	print_decimal(p, size);
}

void print_fold(struct printer *p, const struct node *node)
{
	size_t outer_index = p->pack_index;

	p->pack_index = WHOLE_PACK;
	print_node(p, node->child[0]);
	p->pack_index = outer_index;
}
