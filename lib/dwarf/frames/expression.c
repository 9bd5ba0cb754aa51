#include "dwarf/frames/expression.h"

#include "dwarf/encoding.h"

/* DWARF 5, section 7.7.1. Those left out name locations or refer to other sections, which a frame table may not. */
enum {
	OP_DEREF = 0x06,
	OP_CONST1U = 0x08, /* then 1s, 2u, 2s, 4u, 4s, 8u */
	OP_CONST8S = 0x0f,
	OP_CONSTU,
	OP_CONSTS,
	OP_DUP,
	OP_DROP,
	OP_OVER,
	OP_PICK,
	OP_SWAP,
	OP_ROT,
	OP_ABS = 0x19,
	OP_AND,
	OP_DIV,
	OP_MINUS,
	OP_MOD,
	OP_MUL,
	OP_NEG,
	OP_NOT,
	OP_OR,
	OP_PLUS,
	OP_PLUS_UCONST,
	OP_SHL,
	OP_SHR,
	OP_SHRA,
	OP_XOR,
	OP_BRA,
	OP_EQ,
	OP_GE,
	OP_GT,
	OP_LE,
	OP_LT,
	OP_NE,
	OP_SKIP,
	OP_LIT0 = 0x30,
	OP_LIT31 = 0x4f,
	OP_BREG0 = 0x70,
	OP_BREG31 = 0x8f,
	OP_BREGX = 0x92,
	OP_DEREF_SIZE = 0x94,
	OP_NOP = 0x96,
};

/* Any fault fails the cursor, which ends the run. */
struct evaluator {
	struct str whole;
	struct cursor code;
	struct frame_state *frame;
	uint64_t stack[EXPRESSION_STACK_LIMIT];
	size_t depth;
};

static bool require(struct evaluator *e, bool condition)
{
	if (!condition)
		cursor_fail(&e->code);
	return condition;
}

static void push(struct evaluator *e, uint64_t value)
{
	if (require(e, e->depth < COUNT_OF(e->stack)))
		e->stack[e->depth++] = frame_wrap(e->frame, value);
}

static uint64_t pop(struct evaluator *e)
{
	return require(e, e->depth) ? e->stack[--e->depth] : 0;
}

static void pick(struct evaluator *e, size_t index)
{
	if (require(e, index < e->depth))
		push(e, e->stack[e->depth - 1 - index]);
}

/* Moves the top of the stack under the `count` entries below it. */
static void sink(struct evaluator *e, size_t count)
{
	if (require(e, count < e->depth)) {
		uint64_t *lowest = e->stack + e->depth - 1 - count, top = lowest[count];

		memmove(lowest + 1, lowest, count * sizeof *lowest);
		*lowest = top;
	}
}

static void push_register(struct evaluator *e, uint64_t number)
{
	uint64_t value = 0;

	require(e, frame_register(e->frame, number, &value));
	push(e, value + (uint64_t)cursor_sleb(&e->code));
}

static void dereference(struct evaluator *e, size_t size)
{
	uint64_t address = pop(e), value = 0;

	require(e,
		size && size <= e->frame->word && !(size & (size - 1)) && frame_read(e->frame, address, size, &value));
	push(e, value);
}

static void branch_if(struct evaluator *e, bool is_taken)
{
	size_t distance = (size_t)(int16_t)cursor_u16(&e->code);
	size_t target = e->whole.len - e->code.left + distance;

	if (is_taken && !e->code.failed) {
		e->code = cursor_over(e->whole.data, e->whole.len, e->code.big);
		cursor_skip(&e->code, target);
	}
}

static uint64_t binary_result(struct evaluator *e, unsigned op)
{
	uint64_t b = pop(e), a = pop(e);
	int64_t signed_a = sign_extend(a, 8 * e->frame->word), signed_b = sign_extend(b, 8 * e->frame->word);

	/* clang-format off */
	switch (op) {
	case OP_AND:   return a & b;
	case OP_OR:    return a | b;
	case OP_XOR:   return a ^ b;
	case OP_PLUS:  return a + b;
	case OP_MINUS: return a - b;
	case OP_MUL:   return a * b;
	case OP_DIV:   return !require(e, signed_b) || signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
	case OP_MOD:   return require(e, b) ? a % b : 0;
	case OP_SHL:   return b < 64 ? a << b : 0;
	case OP_SHR:   return b < 64 ? a >> b : 0;
	case OP_SHRA:  return (uint64_t)(signed_a >> size_min(b, 63));
	case OP_EQ:    return a == b;
	case OP_NE:    return a != b;
	case OP_GE:    return signed_a >= signed_b;
	case OP_GT:    return signed_a > signed_b;
	case OP_LE:    return signed_a <= signed_b;
	case OP_LT:    return signed_a < signed_b;
	default:       return require(e, false);
	}
	/* clang-format on */
}

static void push_constant(struct evaluator *e, unsigned op)
{
	size_t size = (size_t)1 << (op - OP_CONST1U) / 2;
	uint64_t value = cursor_uint(&e->code, size);

	push(e, op & 1 ? (uint64_t)sign_extend(value, 8 * size) : value);
}

static uint64_t magnitude(const struct evaluator *e, uint64_t value)
{
	return sign_extend(value, 8 * e->frame->word) < 0 ? -value : value;
}

static void operate(struct evaluator *e, unsigned op)
{
	/* clang-format off */
	switch (op) {
	case OP_LIT0 ... OP_LIT31:      push(e, op - OP_LIT0); break;
	case OP_CONST1U ... OP_CONST8S: push_constant(e, op); break;
	case OP_CONSTU:                 push(e, cursor_uleb(&e->code)); break;
	case OP_CONSTS:                 push(e, (uint64_t)cursor_sleb(&e->code)); break;
	case OP_BREG0 ... OP_BREG31:    push_register(e, op - OP_BREG0); break;
	case OP_BREGX:                  push_register(e, cursor_uleb(&e->code)); break;
	case OP_DEREF:                  dereference(e, e->frame->word); break;
	case OP_DEREF_SIZE:             dereference(e, cursor_u8(&e->code)); break;
	case OP_DUP:                    pick(e, 0); break;
	case OP_OVER:                   pick(e, 1); break;
	case OP_PICK:                   pick(e, cursor_u8(&e->code)); break;
	case OP_DROP:                   pop(e); break;
	case OP_SWAP:                   sink(e, 1); break;
	case OP_ROT:                    sink(e, 2); break;
	case OP_ABS:                    push(e, magnitude(e, pop(e))); break;
	case OP_NEG:                    push(e, -pop(e)); break;
	case OP_NOT:                    push(e, ~pop(e)); break;
	case OP_PLUS_UCONST:            push(e, cursor_uleb(&e->code)); push(e, binary_result(e, OP_PLUS)); break;
	case OP_SKIP:                   branch_if(e, true); break;
	case OP_BRA:                    branch_if(e, pop(e)); break;
	case OP_NOP:                    break;
	default:                        push(e, binary_result(e, op));
	}
	/* clang-format on */
}

bool expression_evaluate(struct str code, struct frame_state *frame, const uint64_t *first, uint64_t *result)
{
	struct evaluator e = { .whole = code, .code = cursor_over(code.data, code.len, frame->big), .frame = frame };

	if (first)
		push(&e, *first);
	for (unsigned steps = 0; e.code.left && require(&e, steps < EXPRESSION_STEP_LIMIT); steps++)
		operate(&e, cursor_u8(&e.code));
	*result = pop(&e);
	return !e.code.failed;
}
