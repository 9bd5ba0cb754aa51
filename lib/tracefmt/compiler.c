/* Trees to programs. */
#include "tracefmt/names.h"
#include "tracefmt/parser.h"
#include "tracefmt/program.h"

/* Variables can make a tree far larger than its text, so the work is bounded by the length of the text. */
#define WORK_PER_BYTE 4
#define MEMOS_MAX 8
#define NO_STEP SIZE_MAX

struct compiler {
	struct expr_scope scope;
	struct arena *arena; /* the program's */
	ARRAY(struct step) steps;
	ARRAY(struct value) slots;
	struct word pending; /* literal text that the next step will write */
	size_t work_left, memo_count;
	bool has_gaps, lacks_helper, has_odd_text, is_in_memo;
};

static const struct conversion plain_string = { .letter = 's', .width = NOT_GIVEN, .precision = NOT_GIVEN };

static void compile_text(struct compiler *c, const struct expr *node);

static void *keep(struct arena *arena, const void *data, size_t size)
{
	return memcpy(arena_alloc(arena, size), data, size);
}

static bool spend(struct compiler *c)
{
	c->work_left -= c->work_left != 0;
	return c->work_left;
}

static size_t emit(struct compiler *c, struct step step)
{
	step.before = c->pending;
	step.a_is_slot = step.a < 0;
	step.a_offset = (uint32_t)(step.a < 0 ? ~step.a : step.a) * (uint32_t)sizeof(struct value);
	step.spare_bits = (uint8_t)(-step.type.size * 8 & 63);
	c->pending.len = 0;
	*ARRAY_ADD(&c->steps) = step;
	return c->steps.count - 1;
}

/* Steps read `a` before they look at their code, so one that needs none names slot 0. */
static size_t emit_bare(struct compiler *c, enum step_code code)
{
	return emit(c, (struct step){ .code = (uint8_t)code, .a = ~0 });
}

static struct str note_text(struct compiler *c, struct str text)
{
	for (size_t i = 0; i < text.len; i++)
		c->has_odd_text |= text.data[i] < ' ' || text.data[i] > '~';
	return text;
}

static void emit_literal(struct compiler *c, struct str text)
{
	note_text(c, text);
	for (size_t i = 0; i < text.len; i++) {
		if (c->pending.len == sizeof c->pending.text) {
			if (!spend(c))
				return;
			emit_bare(c, STEP_LITERAL);
		}
		c->pending.text[c->pending.len++] = text.data[i];
	}
}

static operand_t add_slot(struct compiler *c, struct value value)
{
	*ARRAY_ADD(&c->slots) = value;
	return (operand_t) ~(c->slots.count - 1);
}

static operand_t emit_result(struct compiler *c, struct step step)
{
	operand_t result = add_slot(c, value_absent());

	step.target = (uint16_t)~result;
	emit(c, step);
	return result;
}

static operand_t compile_value(struct compiler *c, const struct expr *node, unsigned use);

static operand_t compile_evaluation(struct compiler *c, const struct expr *node, unsigned use)
{
	struct step step = { .code = STEP_EVALUATE, .kind = node->kind, .operation = (uint8_t)node->operation };
	operand_t result;

	step.type = node->kind == EXPR_OPERATION ? node->operand_type : node->type;
	step.a = compile_value(c, node->a, node->kind == EXPR_CHOICE ? 0 : use);
	if (node->b)
		step.b = compile_value(c, node->b, node->kind == EXPR_CHOICE ? use : 0);
	if (node->c)
		step.c = compile_value(c, node->c, use);
	result = emit_result(c, step);
	if (node->kind == EXPR_ADDRESS)
		add_slot(c, value_of_number(0));
	return result;
}

/* `use` is what becomes of the value, for the fields it comes from. */
static operand_t compile_value(struct compiler *c, const struct expr *node, unsigned use)
{
	switch (spend(c) ? node->kind : EXPR_UNKNOWN) {
	case EXPR_NUMBER:
		return add_slot(c, value_of_number(node->number));
	case EXPR_STRING:
		return add_slot(c, value_of_bytes(arena_copy(c->arena, node->text)));
	case EXPR_FIELD:
		c->scope.description->fields[node->number].uses |= (uint8_t)use;
		return (operand_t)node->number;
	case EXPR_CAST:
	case EXPR_CHOICE:
		return compile_evaluation(c, node, use);
	case EXPR_ADVANCE:
	case EXPR_LENGTH:
		return compile_evaluation(c, node, USED_AS_BYTES);
	case EXPR_LOAD:
		/* Text keeps its first byte. */
		return compile_evaluation(c, node, node->type.size == 1 ? 0 : USED_AS_BYTES);
	case EXPR_OPERATION:
	case EXPR_ADDRESS:
	case EXPR_PRESENT:
		return compile_evaluation(c, node, 0);
	default:
		c->lacks_helper |= node->kind == EXPR_CALL && !known_function(node->text);
		c->has_gaps = true;
		return add_slot(c, value_absent());
	}
}

static void compile_names(struct compiler *c, const struct expr *call, enum step_code code, unsigned size)
{
	struct name_table *table = arena_alloc(c->arena, sizeof *table + call->item_count * sizeof *table->entries);
	struct step step = { .code = (uint8_t)code, .type = ctype_unsigned(size), .names = table };

	table->hides_unnamed = str_is(call->text, "__print_if_named");
	if (code == STEP_FLAGS && node_item(call, 1)->kind == EXPR_STRING)
		table->separator = arena_copy(c->arena, note_text(c, call->items[1]->text));
	for (size_t i = code == STEP_FLAGS ? 2 : 1; i < call->item_count && spend(c); i++) {
		const struct expr *value = node_item(call->items[i], 0), *name = node_item(call->items[i], 1);

		/* A null name ends the table. */
		if (name->kind == EXPR_NUMBER || (call->items[i]->kind == EXPR_LIST && !call->items[i]->item_count))
			break;
		if (value->kind == EXPR_NUMBER && name->kind == EXPR_STRING)
			table->entries[table->count++] =
				(struct named_value){ fit(value->number, size, false),
						      arena_copy(c->arena, note_text(c, name->text)) };
		else
			c->has_gaps = true;
	}
	step.a = compile_value(c, node_item(call, 0), 0);
	emit(c, step);
}

static void compile_helper(struct compiler *c, const struct expr *call, const struct helper *helper)
{
	struct helper_call made = { .helper = helper };
	size_t first = call->item_count - size_min(strlen(helper->arguments), call->item_count);

	for (size_t i = 0; helper->arguments[i]; i++) {
		char kind = helper->arguments[i];
		unsigned use = kind == 'b'   ? USED_AS_BYTES
			       : kind == 's' ? USED_AS_TEXT
			       : kind == 'n' ? 0
					     : USED_AS_ADDRESS;

		made.arguments[i] = compile_value(c, node_item(call, first + i), use);
	}
	emit(c, (struct step){ .code = STEP_HELPER, .a = ~0, .call = keep(c->arena, &made, sizeof made) });
}

static enum step_code code_for(const struct conversion *how)
{
	bool is_bare = !how->flags && how->width == NOT_GIVEN;

	if (how->precision != NOT_GIVEN)
		return STEP_CONVERSION;
	if (how->letter == 'x' && (is_bare || (how->flags == FLAG_ZEROS && how->width > 0 && how->width <= 16)))
		return STEP_HEX;
	if (conversion_is_numeric(how) && how->flags == FLAG_ZEROS && how->width > 0 && how->width <= 8 &&
	    how->size >= sizeof(int32_t))
		return STEP_DIGITS;
	if (!is_bare)
		return STEP_CONVERSION;
	if (how->letter == 'p' && !how->form[0])
		return STEP_HEX;
	if (conversion_is_signed(how))
		return STEP_SIGNED;
	return how->letter == 'u' ? STEP_UNSIGNED : how->letter == 's' ? STEP_STRING : STEP_CONVERSION;
}

static bool is_word_of_array(const struct expr *node)
{
	return node->kind == EXPR_LOAD && node->type.size == sizeof(uint64_t) && node->a->kind == EXPR_ADVANCE &&
	       node->a->b->kind == EXPR_NUMBER && node->a->b->number <= UINT16_MAX;
}

/* `step` holds the conversion and the operands of its stars. */
static void compile_conversion(struct compiler *c, struct step step, const struct expr *node)
{
	const struct conversion *how = step.conversion;
	unsigned use = how->letter == 's' ? USED_AS_TEXT : how->letter == 'p' ? USED_AS_ADDRESS : 0;

	step.code = (uint8_t)code_for(how);
	step.type = ctype_unsigned(how->size);
	step.digits = (uint8_t)(how->width > 0 ? how->width : how->letter == 'p' ? 2 * how->size : 1);
	step.conversion =
		step.code == STEP_CONVERSION || step.code == STEP_DIGITS ? keep(c->arena, how, sizeof *how) : NULL;
	if (step.code == STEP_HEX && how->size == sizeof(uint64_t) && is_word_of_array(node)) {
		step.code = STEP_HEX_WORD;
		step.target = (uint16_t)node->a->b->number;
		step.a = compile_value(c, node->a->a, USED_AS_BYTES);
	} else {
		step.a = compile_value(c, node, conversion_reads_memory(how) ? USED_AS_BYTES : use);
	}
	emit(c, step);
}

/* A function that needs a constant which we lack shows as a call, so that the numbers it was given are not lost. */
static void compile_unknown_call(struct compiler *c, const struct expr *call)
{
	const char *separator = "";

	c->lacks_helper |= !known_function(call->text);
	c->has_gaps = true;
	emit_literal(c, call->text);
	emit_literal(c, str_of("("));
	for (size_t i = 0; i < call->item_count && spend(c); i++) {
		const struct expr *item = call->items[i];
		struct conversion how = { .letter = item->type.is_signed ? 'd' : 'u',
					  .size = 8,
					  .width = NOT_GIVEN,
					  .precision = NOT_GIVEN };

		if (!item->type.size || item->type.is_pointer)
			continue;
		emit_literal(c, str_of(separator));
		compile_conversion(c, (struct step){ .conversion = &how }, item);
		separator = ",";
	}
	emit_literal(c, str_of(")"));
}

static void compile_argument(struct compiler *c, struct step step, const struct expr *node)
{
	bool is_text = node->kind == EXPR_CALL ||
		       (step.conversion->letter == 's' && (node->kind == EXPR_CHOICE || node->kind == EXPR_STRING));

	if (!is_text) {
		compile_conversion(c, step, node);
	} else if (step.conversion->letter != 's' || code_for(step.conversion) == STEP_STRING) {
		compile_text(c, node);
	} else {
		step.code = STEP_JUSTIFY;
		step.conversion = keep(c->arena, step.conversion, sizeof *step.conversion);
		step.a = emit_result(c, (struct step){ .code = STEP_MARK, .a = ~0 });
		compile_text(c, node);
		emit(c, step);
	}
}

/* Returns the index of the step that looks the text up. */
static size_t begin_memo(struct compiler *c, int field)
{
	c->is_in_memo = true;
	return emit(c, (struct step){ .code = STEP_RECALL,
				      .a = (operand_t)field,
				      .memo = arena_alloc(c->arena, sizeof(struct memo)) });
}

static void end_memo(struct compiler *c, size_t recall)
{
	struct step step = c->steps.items[recall];

	step.code = STEP_MEMORIZE;
	emit(c, step);
	c->steps.items[recall].target = (uint16_t)c->steps.count;
	c->is_in_memo = false;
}

/* The items are a format string and its arguments. Names of a field's values are memorized with what adjoins them. */
static void compile_format(struct compiler *c, const struct expr *group)
{
	struct str format = str_to_nul(group->items[0]->text.data, group->items[0]->text.len);
	size_t recall = NO_STEP;

	for (size_t next = 1; spend(c);) {
		struct conversion how;
		struct step step = { .conversion = &how };
		struct str literal = next_conversion(&format, c->scope.kernel->long_size, &how);
		bool is_bare_string = how.letter == 's' && code_for(&how) == STEP_STRING;
		const struct expr *text = is_bare_string ? node_item(group, next) : &unknown_node;

		if (recall != NO_STEP && (literal.len || text->field_read != c->steps.items[recall].a)) {
			end_memo(c, recall);
			recall = NO_STEP;
		}
		emit_literal(c, literal);
		if (!how.letter)
			return;
		if (text->field_read >= 0 && text->has_names && !c->is_in_memo && c->memo_count++ < MEMOS_MAX)
			recall = begin_memo(c, text->field_read);
		if (how.width == FROM_ARGUMENT)
			step.b = compile_value(c, node_item(group, next++), 0);
		if (how.precision == FROM_ARGUMENT)
			step.c = compile_value(c, node_item(group, next++), 0);
		if (how.letter == '%')
			emit_literal(c, str_of("%"));
		else
			compile_argument(c, step, node_item(group, next++));
	}
}

static void compile_call(struct compiler *c, const struct expr *call)
{
	const struct helper *helper = helper_find(call->text);
	bool is_wide = str_is(call->text, "__print_symbolic_u64") || str_is(call->text, "__print_flags_u64");
	struct str name = { call->text.data, call->text.len - (is_wide ? strlen("_u64") : 0) };
	unsigned size = is_wide ? 8 : c->scope.kernel->long_size;

	if (helper)
		compile_helper(c, call, helper);
	else if (str_is(name, "__print_symbolic") || str_is(name, "__print_if_named"))
		compile_names(c, call, STEP_SYMBOLIC, size);
	else if (str_is(name, "__print_flags"))
		compile_names(c, call, STEP_FLAGS, size);
	else if (str_is(name, "__format") && node_item(call, 0)->kind == EXPR_STRING)
		compile_format(c, call);
	else
		compile_unknown_call(c, call);
}

static void compile_choice(struct compiler *c, const struct expr *choice)
{
	size_t branch = emit(c, (struct step){ .code = STEP_BRANCH, .a = compile_value(c, choice->a, 0) }), jump;

	compile_text(c, choice->b);
	jump = emit_bare(c, STEP_JUMP);
	compile_text(c, choice->c);
	if (c->pending.len)
		emit_bare(c, STEP_LITERAL);
	c->steps.items[branch].target = (uint16_t)(jump + 1);
	c->steps.items[branch].past = c->steps.items[jump].target = (uint16_t)c->steps.count;
}

/* As the argument of a bare %s. */
static void compile_text(struct compiler *c, const struct expr *node)
{
	if (!spend(c))
		return;
	if (node->kind == EXPR_STRING)
		emit_literal(c, str_to_nul(node->text.data, node->text.len));
	else if (node->kind == EXPR_CALL)
		compile_call(c, node);
	else if (node->kind == EXPR_CHOICE)
		compile_choice(c, node);
	else
		compile_conversion(c, (struct step){ .conversion = &plain_string }, node);
}

bool program_compile(struct print_program *program, struct str text, int field, struct event_format *description,
		     struct traced_kernel *kernel, struct arena *arena)
{
	struct compiler c = { .scope = { .kernel = kernel, .description = description, .wanted_field = field },
			      .arena = arena,
			      .work_left = size_min(WORK_PER_BYTE * (text.len + 64), STEPS_MAX) };
	const struct expr *whole = parse_print(&c.scope, text);
	const struct expr *list = field == ALL_FIELDS ? whole : field_part(&c.scope, whole);
	bool compiled = node_item(list, 0)->kind == EXPR_STRING;

	add_slot(&c, value_of_number(0));
	if (compiled)
		compile_format(&c, list);
	emit_bare(&c, STEP_END);
	description->lacks_helper |= c.lacks_helper;
	compiled = compiled && c.work_left && !c.lacks_helper;
	if (compiled)
		*program = (struct print_program){ keep(arena, c.steps.items, c.steps.count * sizeof *c.steps.items),
						   keep(arena, c.slots.items, c.slots.count * sizeof *c.slots.items),
						   c.has_gaps, c.has_odd_text };
	free(c.steps.items);
	free(c.slots.items);
	arena_free(&c.scope.arena);
	return compiled;
}
