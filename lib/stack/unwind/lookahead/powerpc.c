/* The 64-bit PowerPC instructions that move the stack pointer, carry the link register to and from it, or branch. */
#include "stack/unwind/lookahead/emulator.h"

enum { SP = 1 };
enum { PREFIX = 1, TDI, TWI, ADDI = 14, BC = 16, SC, B, BRANCH_TO_REGISTER, EXTENDED = 31, LD = 58, STD = 62 };
enum { BCLR = 16, BCCTR = 528 };
enum { TW = 4, TD = 68, STDUX = 181, ADD = 266, OR = 444 };

#define MFLR 0x7c0802a6
#define MTLR 0x7c0803a6
#define MTCTR_R12 0x7d8903a6
#define ALWAYS 0x14 /* the bits of a branch's BO field that make it unconditional */
#define DISPLACEMENT sign_extend(word & 0xfffc, 16)

/* The ABI has a function's address in r12 when it is entered through the count register. A switch uses another. */
static bool jumps_to_function(const struct emulator *e)
{
	struct cursor before = elf_bytes_at(e->elf, e->address - 4);

	return cursor_u32(&before) == MTCTR_R12;
}

static enum flow decode_branch(struct emulator *e, uint32_t word)
{
	bool links = word & 1, is_always = (FIELD_AT(25, 21) & ALWAYS) == ALWAYS;

	if (FIELD_AT(31, 26) == B)
		return links ? FLOW_CALL : emulate_branch(e, FLOW_JUMP, sign_extend(word & 0x3fffffc, 26));
	if (FIELD_AT(31, 26) == BC) {
		/* With a link, this is how code finds its own address. */
		if (links)
			emulate_lost_link(e);
		return emulate_branch(e, is_always ? FLOW_JUMP : FLOW_BRANCH, DISPLACEMENT);
	}
	if (FIELD_AT(10, 1) != BCLR && FIELD_AT(10, 1) != BCCTR)
		return FLOW_NEXT;
	if (links || FIELD_AT(10, 1) == BCLR)
		return links ? FLOW_CALL : FLOW_RETURN;
	return !is_always ? FLOW_NEXT : jumps_to_function(e) ? FLOW_TAIL_CALL : FLOW_INDIRECT;
}

static enum flow decode_extended(struct emulator *e, uint32_t word)
{
	unsigned first = FIELD_AT(25, 21), second = FIELD_AT(20, 16), operation = FIELD_AT(10, 1);

	if ((word & 0xfc1fffff) == MFLR)
		emulate_add(e, first, e->link, 0);
	else if ((word & 0xfc1fffff) == MTLR)
		emulate_add(e, e->link, first, 0);
	else if (operation == OR && first == FIELD_AT(15, 11)) /* mr */
		emulate_add(e, second, first, 0);
	else if ((operation == STDUX && second == SP) || (operation == ADD && first == SP))
		emulate_forget(e, SP);
	return (operation == TW || operation == TD) && first == 31 ? FLOW_UNKNOWN : FLOW_NEXT;
}

/* Only the back chain and the return address, which compilers pass through r0, are worth a place among the stores. */
static void store(struct emulator *e, uint32_t word)
{
	unsigned from = FIELD_AT(25, 21), base = FIELD_AT(20, 16);

	if (from <= SP || e->registers[from].base == e->link)
		emulate_transfer_at(e, false, from, base, DISPLACEMENT);
	if (FIELD_AT(1, 0) == 1) /* stdu */
		emulate_add(e, base, base, DISPLACEMENT);
}

enum flow decode_powerpc(struct emulator *e, struct cursor *code)
{
	uint32_t word = cursor_u32(code);

	switch (FIELD_AT(31, 26)) {
	case 0: /* the traceback table that follows a function */
		return FLOW_UNKNOWN;
	case PREFIX:
		cursor_u32(code);
		break;
	case TDI:
	case TWI:
		return FIELD_AT(25, 21) == 31 ? FLOW_UNKNOWN : FLOW_NEXT;
	case ADDI:
		if (FIELD_AT(20, 16))
			emulate_add(e, FIELD_AT(25, 21), FIELD_AT(20, 16), sign_extend(word, 16));
		else
			emulate_forget(e, FIELD_AT(25, 21));
		break;
	case SC:
		if (FIELD_AT(1, 0) == 1) /* scv */
			emulate_lost_link(e);
		break;
	case B:
	case BC:
	case BRANCH_TO_REGISTER:
		return decode_branch(e, word);
	case EXTENDED:
		return decode_extended(e, word);
	case LD:
		emulate_transfer_at(e, true, FIELD_AT(25, 21), FIELD_AT(20, 16), DISPLACEMENT);
		break;
	case STD:
		store(e, word);
		break;
	default:
		break;
	}
	return FLOW_NEXT;
}
