/* The A32 and Thumb instructions that move the stack pointer, save and restore under it, or branch. */
#include "stack/unwind/lookahead/emulator.h"

enum { THUMB_FP = 7, ARM_FP = 11, SP = 13, LR, PC };

#define ALWAYS 0xe /* the condition of most A32 instructions */

static bool is_frame_register(unsigned number)
{
	return number == SP || number == THUMB_FP || number == ARM_FP;
}

/* An instruction that is not followed writes this register. */
static enum flow clobber(struct emulator *e, unsigned number)
{
	if (number == SP)
		emulate_forget(e, SP);
	return number == PC ? FLOW_INDIRECT : FLOW_NEXT;
}

static enum flow add(struct emulator *e, unsigned to, unsigned from, bool is_negative, uint32_t amount)
{
	if (to == PC && from == LR && !amount)
		return FLOW_RETURN;
	if (!is_frame_register(to) || !is_frame_register(from))
		return clobber(e, to);
	emulate_add(e, to, from, is_negative ? -(int64_t)amount : amount);
	return FLOW_NEXT;
}

/* Loading the pc is taken as loading lr and returning. */
static enum flow push_or_pop(struct emulator *e, bool is_pop, uint32_t mask)
{
	bool returns = is_pop && mask & BIT(PC);

	emulate_list(e, is_pop, returns ? mask ^ (BIT(PC) | BIT(LR)) : mask);
	return returns ? FLOW_RETURN : FLOW_NEXT;
}

/* A load or store of one register, or of two, at the stack pointer. */
struct access {
	bool is_load, is_pre_indexed, adds, writes_back;
	unsigned first, second, amount; /* `second` is PC if there is none */
};

static enum flow transfer(struct emulator *e, struct access a)
{
	int64_t step = a.adds ? a.amount : -(int64_t)a.amount, offset = a.is_pre_indexed ? step : 0;
	bool returns = a.is_load && a.first == PC;

	emulate_transfer(e, a.is_load, returns ? LR : a.first, offset);
	if (a.second != PC)
		emulate_transfer(e, a.is_load, a.second, offset + 4);
	if (a.writes_back)
		emulate_add(e, SP, SP, step);
	return returns ? FLOW_RETURN : FLOW_NEXT;
}

static uint32_t rotate_right(uint32_t value, unsigned by)
{
	return by ? value >> by | value << (32 - by) : value;
}

/* These have the same bits in A32 and in Thumb. */
static enum flow decode_common(struct emulator *e, uint32_t word)
{
	if (IS(0xffff0000, 0xe92d0000) || IS(0xffff0000, 0xe8bd0000))
		return push_or_pop(e, FIELD_AT(20, 20), FIELD_AT(15, 0));
	if (IS(0xffbf0e00, 0xed2d0a00) || IS(0xffbf0e00, 0xecbd0a00)) /* vpush, vpop */
		return add(e, SP, SP, !FIELD_AT(20, 20), 4 * FIELD_AT(7, 0));
	if (IS(0xfe400000, 0xe8000000) && (IS(0x108000, 0x108000) || IS(0x10a000, 0x102000) || IS(0x2f0000, 0x2d0000)))
		return FLOW_UNKNOWN; /* any other ldm or stm that changes the pc or sp */
	return FLOW_NEXT;
}

static enum flow decode_a32(struct emulator *e, uint32_t word)
{
	struct access a = { FIELD_AT(20, 20), FIELD_AT(24, 24),
			    FIELD_AT(23, 23), !IS(0x01200000, 0x01000000),
			    FIELD_AT(15, 12), PC,
			    FIELD_AT(11, 0) };

	if (IS(0xff000000, 0xeb000000) || IS(0xfe000000, 0xfa000000) || IS(0xfffffff0, 0xe12fff30) ||
	    word == 0xe1a0e00f)
		return FLOW_CALL;
	if (IS(0x0f000000, 0x0a000000))
		return emulate_branch(e, FIELD_AT(31, 28) == ALWAYS ? FLOW_JUMP : FLOW_BRANCH,
				      8 + 4 * SIGNED_AT(23, 0));
	/* The path on which the condition fails is as good as the other. */
	if (FIELD_AT(31, 28) != ALWAYS)
		return FLOW_NEXT;
	if (IS(0x0ffffff0, 0x012fff10)) /* bx */
		return FIELD_AT(3, 0) == LR ? FLOW_RETURN : FLOW_INDIRECT;
	if (IS(0x0ffff000, 0x05bcf000)) /* ldr pc, [ip, #n]!, as in the PLT */
		return FLOW_TAIL_CALL;
	if (IS(0x0ff000f0, 0x07f000f0)) /* udf */
		return FLOW_UNKNOWN;
	if (IS(0x0e4f0000, 0x040d0000)) /* ldr, str */
		return transfer(e, a);
	if (IS(0x0e5f10d0, 0x004d00d0)) { /* ldrd, strd */
		a.is_load = !FIELD_AT(5, 5);
		a.second = a.first + 1;
		a.amount = FIELD_AT(11, 8) << 4 | FIELD_AT(3, 0);
		return transfer(e, a);
	}
	if (IS(0x0fe00000, 0x02800000) || IS(0x0fe00000, 0x02400000)) /* add, sub */
		return add(e, a.first, FIELD_AT(19, 16), !a.adds, rotate_right(FIELD_AT(7, 0), 2 * FIELD_AT(11, 8)));
	if (IS(0x0fef0ff0, 0x01a00000)) /* mov */
		return add(e, a.first, FIELD_AT(3, 0), false, 0);
	/* Other arithmetic and loads, but for hints and multiplications, whose bits there mean something else. */
	if ((IS(0x0c000000, 0) && !IS(0x01900000, 0x01000000) && !IS(0x02000090, 0x90)) ||
	    (IS(0x0c100000, 0x04100000) && !IS(0x02000010, 0x02000010)))
		return clobber(e, a.first);
	return decode_common(e, word);
}

static enum flow decode_thumb_branch(struct emulator *e, uint32_t word)
{
	unsigned sign = FIELD_AT(26, 26), j1 = FIELD_AT(13, 13), j2 = FIELD_AT(11, 11), low = FIELD_AT(10, 0) << 1;

	if (FIELD_AT(14, 14))
		return FLOW_CALL;
	if (FIELD_AT(12, 12))
		return emulate_branch(e, FLOW_JUMP,
				      4 + sign_extend(sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 |
							      FIELD_AT(25, 16) << 12 | low,
						      25));
	if (FIELD_AT(25, 22) >= ALWAYS) /* udf, or a hint or barrier */
		return IS(0xfff0f000, 0xf7f0a000) ? FLOW_UNKNOWN : FLOW_NEXT;
	return emulate_branch(e, FLOW_BRANCH,
			      4 + sign_extend(sign << 20 | j2 << 19 | j1 << 18 | FIELD_AT(21, 16) << 12 | low, 21));
}

static enum flow decode_thumb_wide(struct emulator *e, uint32_t word)
{
	bool is_load = FIELD_AT(20, 20), subtracts = FIELD_AT(23, 23);
	unsigned first = FIELD_AT(15, 12), to = FIELD_AT(11, 8), low = FIELD_AT(7, 0);
	unsigned constant = FIELD_AT(26, 26) << 11 | FIELD_AT(14, 12) << 8 | low;

	if (IS(0xf8008000, 0xf0008000))
		return decode_thumb_branch(e, word);
	if (IS(0xfff0ffe0, 0xe8d0f000)) /* tbb, tbh */
		return FLOW_UNKNOWN;
	if (IS(0xffef0800, 0xf84d0800)) /* ldr, str */
		return transfer(e, (struct access){ is_load, to & 4, to & 2, to & 1, first, PC, low });
	if (IS(0xffef0000, 0xf8cd0000))
		return transfer(e, (struct access){ is_load, true, true, false, first, PC, FIELD_AT(11, 0) });
	if (IS(0xfe4f0000, 0xe84d0000) && !IS(0x01200000, 0)) /* ldrd, strd */
		return transfer(e, (struct access){ is_load, FIELD_AT(24, 24), FIELD_AT(23, 23), FIELD_AT(21, 21),
						    first, to, 4 * low });
	if (IS(0xff700000, 0xf8500000)) /* other loads */
		return clobber(e, first);
	if (!IS(0xf8000000, 0xf0000000) && !IS(0xfe000000, 0xea000000))
		return decode_common(e, word);
	/* What is left is arithmetic. With the pc as its result it is a comparison. */
	if (to == PC)
		return FLOW_NEXT;
	if (IS(0xfbf00000, 0xf2000000) || IS(0xfbf00000, 0xf2a00000)) /* addw, subw */
		return add(e, to, FIELD_AT(19, 16), subtracts, constant);
	if (IS(0xfbe00000, 0xf1000000) || IS(0xfbe00000, 0xf1a00000)) /* add, sub */
		return add(e, to, FIELD_AT(19, 16), subtracts,
			   constant < 0x400 ? low : rotate_right(low | 0x80, constant >> 7));
	return clobber(e, to);
}

static enum flow decode_thumb_narrow(struct emulator *e, uint32_t word)
{
	unsigned to = FIELD_AT(7, 7) << 3 | FIELD_AT(2, 0), from = FIELD_AT(6, 3), low = FIELD_AT(7, 0);

	switch (word >> 8) {
	case 0x37: /* adds r7 */
		return add(e, THUMB_FP, THUMB_FP, false, low);
	case 0x44: /* add of a register */
		return clobber(e, to);
	case 0x46: /* mov */
		return add(e, to, from, false, 0);
	case 0x47: /* blx, bx; a veneer goes over to A32 with bx pc */
		return low & 0x80 ? FLOW_CALL : from == LR ? FLOW_RETURN : from == PC ? FLOW_TAIL_CALL : FLOW_INDIRECT;
	case 0xaf:
		return add(e, THUMB_FP, SP, false, 4 * low);
	case 0xb0:
		return add(e, SP, SP, low & 0x80, 4 * (low & 0x7f));
	case 0xb1: /* cbz, cbnz */
	case 0xb3:
	case 0xb9:
	case 0xbb:
		return emulate_branch(e, FLOW_BRANCH, 4 + (FIELD_AT(9, 9) << 6 | FIELD_AT(7, 3) << 1));
	case 0xb4 ... 0xb5:
		return push_or_pop(e, false, FIELD_AT(8, 8) << LR | low);
	case 0xbc ... 0xbd:
		return push_or_pop(e, true, FIELD_AT(8, 8) << PC | low);
	case 0xbf: /* it */
		e->conditional_count = low & 0xf ? 4 - (unsigned)__builtin_ctz(low) : 0;
		return FLOW_NEXT;
	case 0xd0 ... 0xdd:
		return emulate_branch(e, FLOW_BRANCH, 4 + 2 * SIGNED_AT(7, 0));
	case 0xde: /* udf */
		return FLOW_UNKNOWN;
	case 0xe0 ... 0xe7:
		return emulate_branch(e, FLOW_JUMP, 4 + 2 * SIGNED_AT(10, 0));
	default:
		return FLOW_NEXT;
	}
}

/* bx lr, or a pop of the pc with r4. */
static bool is_a32_return(uint32_t word)
{
	return IS(0x0fffffff, 0x012fff1e) || IS(0xfffff010, 0xe8bd8010) || word == 0xe49df004;
}

/* The same, by its first two halfwords. */
static bool is_thumb_return(uint32_t word)
{
	return IS(0xffff0000, 0x47700000) || IS(0xff000000, 0xbd000000) || IS(0xffff8010, 0xe8bd8010);
}

/* A sample has no status register, so the next return tells the instruction set. Without one, the usual is taken. */
static bool looks_like_thumb(struct cursor code)
{
	for (size_t i = 0; i < LOOKAHEAD_LIMIT && code.left >= 6; i++) {
		uint32_t word = cursor_u32(&code), low = word & 0xffff, high = word >> 16;

		if (is_a32_return(word))
			return false;
		/* The low half of an A32 word can be anything. */
		if ((word >> 28 != ALWAYS && is_thumb_return(low << 16 | high)) ||
		    is_thumb_return(high << 16 | load16(code.pos, false)))
			break;
	}
	return true;
}

enum flow decode_arm(struct emulator *e, struct cursor *code)
{
	uint32_t word;

	if (!e->is_started)
		e->is_thumb = e->address % 4 || looks_like_thumb(*code);
	e->is_started = true;
	if (!e->is_thumb)
		return decode_a32(e, cursor_u32(code));
	word = cursor_u16(code);
	if (word >= 0xe800)
		word = word << 16 | cursor_u16(code);
	if (e->conditional_count) {
		e->conditional_count--;
		return FLOW_NEXT;
	}
	return word >> 16 ? decode_thumb_wide(e, word) : decode_thumb_narrow(e, word);
}
