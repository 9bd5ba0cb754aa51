/* The A64 instructions that move the stack pointer, save and restore under it, or branch. */
#include "stack/unwind/lookahead/emulator.h"

enum { FP = 29, LR, SP };
enum indexing { INDEX_NONE, INDEX_POST, INDEX_OFFSET, INDEX_PRE };

/* Moves `count` general registers, which may be none, to or from the stack. */
static void transfer(struct emulator *e, uint32_t word, unsigned count, enum indexing indexing, int64_t offset)
{
	for (unsigned i = 0; i < count; i++) {
		unsigned number = i ? FIELD_AT(14, 10) : FIELD_AT(4, 0);

		/* Here that number means zero. */
		if (number != SP)
			emulate_transfer(e, FIELD_AT(22, 22), number, (indexing == INDEX_POST ? 0 : offset) + 8 * i);
	}
	if (indexing == INDEX_POST || indexing == INDEX_PRE)
		emulate_add(e, SP, SP, offset);
}

static void add_immediate(struct emulator *e, uint32_t word)
{
	unsigned to = FIELD_AT(4, 0), from = FIELD_AT(9, 5);
	int64_t amount = (int64_t)FIELD_AT(21, 10) << 12 * FIELD_AT(22, 22);

	/* Code that aligns its stack may keep the old pointer in any register. */
	if (to == SP || from == SP || (to == FP && from == FP))
		emulate_add(e, to, from, FIELD_AT(30, 30) ? -amount : amount);
}

static void follow_stack(struct emulator *e, uint32_t word)
{
	bool is_vector = FIELD_AT(26, 26);
	unsigned size = FIELD_AT(31, 30);

	if (IS(0x3a0003e0, 0x280003e0)) /* ldp, stp */
		transfer(e, word, !is_vector && size == 2 ? 2 : 0, FIELD_AT(24, 23),
			 SIGNED_AT(21, 15) * (4 << (is_vector ? size : size / 2)));
	else if (IS(0x3b2003e0, 0x380003e0)) /* ldr, str, ldur, stur */
		transfer(e, word, IS(0xc4800000, 0xc0000000), FIELD_AT(11, 10), SIGNED_AT(20, 12));
	else if (IS(0xff8003e0, 0xf90003e0)) /* ldr, str with a scaled offset */
		transfer(e, word, 1, INDEX_OFFSET, 8 * (int64_t)FIELD_AT(21, 10));
	else if (IS(0xbf800000, 0x91000000))
		add_immediate(e, word);
	else if (IS(0x3fe0001f, 0x0b20001f) || IS(0x7f80001f, 0x1200001f) || IS(0xffa0f81f, 0x0420501f))
		emulate_forget(e, SP); /* add or sub of a register, and, addvl */
}

enum flow decode_aarch64(struct emulator *e, struct cursor *code)
{
	uint32_t word = cursor_u32(code);

	if (IS(0xfc000000, 0x94000000) || IS(0xfefff000, 0xd63f0000)) /* bl, blr */
		return FLOW_CALL;
	if (IS(0xfc000000, 0x14000000)) /* b */
		return emulate_branch(e, FLOW_JUMP, 4 * SIGNED_AT(25, 0));
	if (IS(0xff000000, 0x54000000) || IS(0x7e000000, 0x34000000)) /* b.cond, cbz */
		return emulate_branch(e, FLOW_BRANCH, 4 * SIGNED_AT(23, 5));
	if (IS(0x7e000000, 0x36000000)) /* tbz */
		return emulate_branch(e, FLOW_BRANCH, 4 * SIGNED_AT(18, 5));
	if (word == 0xd65f03c0 || IS(0xfffffbff, 0xd65f0bff)) /* ret, retaa */
		return FLOW_RETURN;
	if (IS(0xffffffdf, 0xd61f0200)) /* br x16 or x17, as in the PLT */
		return FLOW_TAIL_CALL;
	if (IS(0xfefff000, 0xd61f0000)) /* br */
		return FLOW_INDIRECT;
	if (IS(0xfe000000, 0xd6000000) || IS(0xffe00000, 0xd4200000) || IS(0xffff0000, 0)) /* other returns, brk, udf */
		return FLOW_UNKNOWN;
	follow_stack(e, word);
	return FLOW_NEXT;
}
