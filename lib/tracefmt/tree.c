#include "tracefmt/tree.h"

const struct expr unknown_node = { .kind = EXPR_UNKNOWN, .field_read = NO_FIELDS };

static void sum_up(struct expr *node, const struct expr *child)
{
	if (!child)
		return;
	if (child->depth >= node->depth)
		node->depth = child->depth + 1;
	if (child->field_read != NO_FIELDS && child->field_read != node->field_read)
		node->field_read = node->field_read == NO_FIELDS ? child->field_read : SEVERAL_FIELDS;
	node->reads_wanted |= child->reads_wanted;
	node->has_names |= child->has_names;
}

static const struct expr *make(struct expr_scope *s, struct expr node)
{
	node.field_read = node.kind == EXPR_FIELD ? (int)node.number : NO_FIELDS;
	node.reads_wanted = node.field_read == s->wanted_field;
	node.has_names = node.kind == EXPR_CALL &&
			 (str_starts(node.text, "__print_flags") || str_starts(node.text, "__print_symbolic"));
	sum_up(&node, node.a);
	sum_up(&node, node.b);
	sum_up(&node, node.c);
	for (size_t i = 0; i < node.item_count; i++)
		sum_up(&node, node.items[i]);
	if (node.depth > NESTING_MAX || node.a == &unknown_node)
		return &unknown_node;
	return memcpy(arena_alloc(&s->arena, sizeof node), &node, sizeof node);
}

const struct expr *tree_number(struct expr_scope *s, uint64_t number, struct ctype type)
{
	return make(s, (struct expr){
			       .kind = EXPR_NUMBER, .type = type, .number = fit(number, type.size, type.is_signed) });
}

const struct expr *tree_string(struct expr_scope *s, struct str text)
{
	struct ctype type = ctype_pointer_to(ctype_unsigned(1), s->kernel->long_size);

	return make(s, (struct expr){ .kind = EXPR_STRING, .type = type, .text = text });
}

const struct expr *tree_field(struct expr_scope *s, struct str name)
{
	int index = format_find_field(s->description, name);

	if (index < 0)
		return &unknown_node;
	return make(s, (struct expr){ .kind = EXPR_FIELD,
				      .type = s->description->fields[index].type,
				      .number = (size_t)index });
}

static bool keeps_every_value(struct ctype to, struct ctype from)
{
	return to.size == 8 || (to.size == from.size && to.is_signed == from.is_signed) ||
	       (from.size && to.size > from.size && (to.is_signed || !from.is_signed));
}

const struct expr *tree_cast(struct expr_scope *s, struct ctype type, const struct expr *a)
{
	struct expr same = *a;

	if (type.is_bool)
		return tree_truth(s, a);
	if (!type.size || a == &unknown_node || a->kind == EXPR_CALL)
		return a;
	if (a->kind == EXPR_NUMBER)
		return tree_number(s, a->number, type);
	/* The type of these is also what they do. */
	if (!keeps_every_value(type, a->type) || a->kind == EXPR_LOAD || a->kind == EXPR_CAST ||
	    a->kind == EXPR_ADDRESS)
		return make(s, (struct expr){ .kind = EXPR_CAST, .type = type, .a = a });
	same.type = type;
	return make(s, same);
}

static struct ctype promoted(struct ctype type)
{
	return type.size < 4 ? CTYPE_INT : (struct ctype){ .size = type.size, .is_signed = type.is_signed };
}

static struct ctype common_type(struct ctype a, struct ctype b)
{
	a = promoted(a);
	b = promoted(b);
	if (a.size != b.size)
		return a.size > b.size ? a : b;
	a.is_signed &= b.is_signed;
	return a;
}

static const struct expr *advance(struct expr_scope *s, const struct expr *pointer, const struct expr *count, bool back)
{
	uint64_t step = pointer->type.target_size;
	const struct expr *bytes;

	if (count->kind == EXPR_NUMBER && !count->number)
		return pointer;
	if (!step)
		return &unknown_node;
	bytes = tree_operation(s, DO_MULTIPLY, count, tree_number(s, back ? -step : step, ctype_unsigned(8)));
	return make(s, (struct expr){ .kind = EXPR_ADVANCE, .type = pointer->type, .a = pointer, .b = bytes });
}

const struct expr *tree_operation(struct expr_scope *s, enum c_operator operation, const struct expr *a,
				  const struct expr *b)
{
	bool compares = operation >= DO_EQUAL, follows_left = operation >= DO_SHIFT_LEFT && !compares;
	struct ctype operands = follows_left ? promoted(a->type) : common_type(a->type, b->type);
	struct ctype type = compares ? CTYPE_INT : operands;
	uint64_t folded;

	if (a == &unknown_node || b == &unknown_node)
		return &unknown_node;
	if (operation <= DO_SUBTRACT && a->type.is_pointer && !b->type.is_pointer)
		return advance(s, a, b, operation == DO_SUBTRACT);
	if (a->kind != EXPR_NUMBER || b->kind != EXPR_NUMBER)
		return make(s, (struct expr){ .kind = EXPR_OPERATION,
					      .operation = operation,
					      .type = type,
					      .operand_type = operands,
					      .a = a,
					      .b = b });
	return operate(operation, operands, a->number, b->number, &folded) ? tree_number(s, folded, type)
									   : &unknown_node;
}

const struct expr *tree_truth(struct expr_scope *s, const struct expr *a)
{
	return tree_choice(s, a, tree_number(s, 1, CTYPE_INT), tree_number(s, 0, CTYPE_INT));
}

const struct expr *tree_choice(struct expr_scope *s, const struct expr *a, const struct expr *b, const struct expr *c)
{
	struct ctype type = b->type.is_pointer ? b->type : c->type;

	if (!type.is_pointer) {
		type = common_type(b->type, c->type);
		b = tree_cast(s, type, b);
		c = tree_cast(s, type, c);
	}
	if (a->kind == EXPR_NUMBER)
		return a->number ? b : c;
	return make(s, (struct expr){ .kind = EXPR_CHOICE, .type = type, .a = a, .b = b, .c = c });
}

const struct expr *tree_load(struct expr_scope *s, const struct expr *pointer)
{
	if (!pointer->type.target_size || pointer->type.target_size > 8)
		return &unknown_node;
	return make(s, (struct expr){ .kind = EXPR_LOAD, .type = ctype_target(pointer->type), .a = pointer });
}

const struct expr *tree_address(struct expr_scope *s, const struct expr *a)
{
	if (a->kind == EXPR_LOAD)
		return a->a;
	if (a->kind != EXPR_FIELD)
		return &unknown_node;
	if (s->description->fields[a->number].placement != PLACE_NUMBER)
		return a;
	return make(s, (struct expr){
			       .kind = EXPR_ADDRESS, .type = ctype_pointer_to(a->type, s->kernel->long_size), .a = a });
}

const struct expr *tree_property(struct expr_scope *s, enum expr_kind kind, const struct expr *a)
{
	if (kind == EXPR_PRESENT && a == &unknown_node)
		return tree_number(s, 0, CTYPE_INT);
	return make(s, (struct expr){ .kind = kind, .type = ctype_unsigned(4), .a = a });
}

const struct expr *tree_group(struct expr_scope *s, enum expr_kind kind, struct str name, const struct expr **items,
			      size_t count)
{
	/* Every call that we can make gives text. */
	struct ctype type = ctype_pointer_to(ctype_unsigned(1), s->kernel->long_size);

	return make(s, (struct expr){ .kind = kind, .type = type, .text = name, .items = items, .item_count = count });
}
