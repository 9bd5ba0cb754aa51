/* The length of any x86 instruction, and what those do that move the stack pointer, save under it, or branch. */
#include "stack/unwind/lookahead/emulator.h"

enum { EBX = 3, SP, BP, NO_BASE = 16, INDEXED }; /* as instructions number them, and two kinds of address */
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };
enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A };

/*
 * What follows each opcode: nothing (.), an immediate of 1 byte (b), the operand's size up to 4 (z) or
 * up to 8 (v), or the address's size (a); ModRM (m), with an immediate (B, Z), or with one for `test` alone (t).
 * The rest are prefixes (p), and what compilers do not write or what does not go on (x).
 */
static const char operands[][256 + 1] = {
	[MAP_PLAIN] = "mmmmbzxxmmmmbzxx"
		      "mmmmbzxxmmmmbzxx"
		      "mmmmbzp.mmmmbzp."
		      "mmmmbzp.mmmmbzp."
		      "................"
		      "................"
		      "xxxmppppzZbB...."
		      "bbbbbbbbbbbbbbbb"
		      "BZBBmmmmmmmmmmmx"
		      "..........x....."
		      "aaaa....bz......"
		      "bbbbbbbbvvvvvvvv"
		      "BBx.xxBZx.xxxbxx"
		      "mmmmxxx.mmmmmmmm"
		      "bbbbxxxxzzxbxxxx"
		      "pxppx.tt......mm",
	[MAP_0F] = "mmmmx.xxxxxxxmxx"
		   "mmmmmmmmmmmmmmmm"
		   "xxxxxxxxmmmmmmmm"
		   "x.x.xxxxxxxxxxxx"
		   "mmmmmmmmmmmmmmmm"
		   "mmmmmmmmmmmmmmmm"
		   "mmmmmmmmmmmmmmmm"
		   "BBBBmmm.mmmmmmmm"
		   "zzzzzzzzzzzzzzzz"
		   "mmmmmmmmmmmmmmmm"
		   "xx.mBmxxxxxmBmmm"
		   "mmmmmmmmmxBmmmmm"
		   "mmBmBBBm........"
		   "mmmmmmmmmmmmmmmm"
		   "mmmmmmmmmmmmmmmm"
		   "mmmmmmmmmmmmmmmx",
};

struct instruction {
	unsigned map, opcode, rex;
	bool is_short; /* 16-bit operands */
	unsigned reg, rm;
	bool is_memory; /* then `rm` is the base of the address, NO_BASE or INDEXED */
	int64_t displacement, immediate;
};

static int64_t read_signed(struct cursor *code, size_t size)
{
	return size ? sign_extend(cursor_uint(code, size), 8 * size) : 0;
}

/* Returns the letter for its operands. */
static char read_opcode(struct instruction *in, struct cursor *code, size_t word)
{
	unsigned byte = cursor_u8(code);

	for (unsigned count = 0; count < 14 && operands[MAP_PLAIN][byte] == 'p'; count++, byte = cursor_u8(code))
		in->is_short |= byte == 0x66;
	if (word == 8 && byte >> 4 == 4) {
		in->rex = byte;
		byte = cursor_u8(code);
	}
	if (byte == 0xc5 || byte == 0xc4 || byte == 0x62) { /* VEX in two sizes, and EVEX */
		unsigned map = cursor_u8(code) & 7;

		in->map = byte == 0xc5 ? MAP_0F : map;
		cursor_skip(code, byte == 0xc5 ? 0 : byte == 0xc4 ? 1 : 2);
		byte = cursor_u8(code);
	} else if (byte == 0x0f) {
		byte = cursor_u8(code);
		in->map = byte == 0x38 ? MAP_0F38 : byte == 0x3a ? MAP_0F3A : MAP_0F;
		if (in->map != MAP_0F)
			byte = cursor_u8(code);
	}
	in->opcode = byte;
	return (char)(in->map <= MAP_0F ? operands[in->map][byte] : in->map == MAP_0F3A ? 'B' : 'm');
}

static void read_modrm(struct instruction *in, struct cursor *code)
{
	unsigned modrm = cursor_u8(code), mod = modrm >> 6, base = modrm & 7;
	bool has_index = false, has_base;

	in->reg = (modrm >> 3 & 7) | (in->rex & REX_R ? 8 : 0);
	in->is_memory = mod != 3;
	if (in->is_memory && base == SP) {
		unsigned sib = cursor_u8(code);

		has_index = (sib >> 3 & 7) != SP || in->rex & REX_X;
		base = sib & 7;
	}
	has_base = mod || base != BP;
	in->displacement = read_signed(code, mod == 1 ? 1 : mod == 2 || !has_base ? 4 : 0);
	in->rm = has_index ? INDEXED : !has_base ? NO_BASE : base | (in->rex & REX_B ? 8 : 0);
}

static bool read_instruction(struct instruction *in, struct cursor *code, size_t word)
{
	char letter = read_opcode(in, code, word);
	size_t size = in->is_short && !(in->rex & REX_W) ? 2 : 4;

	if (letter == 'm' || letter == 'B' || letter == 'Z' || letter == 't')
		read_modrm(in, code);
	if (letter == 't' && (in->reg & 7) < 2)
		letter = in->opcode & 1 ? 'z' : 'b';
	if (letter == 'b' || letter == 'B')
		in->immediate = read_signed(code, 1);
	else if (letter == 'z' || letter == 'Z')
		in->immediate = read_signed(code, size);
	else if (letter == 'v' || letter == 'a')
		cursor_skip(code, letter == 'a' ? word : in->rex & REX_W ? 8 : size);
	return letter != 'x';
}

static unsigned dwarf_number(const struct emulator *e, unsigned number)
{
	static const uint8_t first_eight[] = { 0, 2, 1, 3, 7, 6, 4, 5 };

	return e->word == 8 && number < 8 ? first_eight[number] : number;
}

static void clobber(struct emulator *e, unsigned number)
{
	if (number == SP)
		emulate_forget(e, e->sp);
}

/* Code that aligns its stack may keep the old pointer in any register. */
static void add(struct emulator *e, unsigned to, unsigned from, int64_t amount)
{
	if ((to == SP && from < NO_BASE) || from == SP || (to == BP && from == BP))
		emulate_add(e, dwarf_number(e, to), dwarf_number(e, from), amount);
	else
		clobber(e, to);
}

static void move(struct emulator *e, const struct instruction *in, bool is_to_reg)
{
	if (!in->is_memory)
		add(e, is_to_reg ? in->reg : in->rm, is_to_reg ? in->rm : in->reg, 0);
	else if (in->rm == SP)
		emulate_transfer(e, is_to_reg, dwarf_number(e, in->reg), in->displacement);
	else if (is_to_reg)
		clobber(e, in->reg);
}

/* Instructions with operands of a whole word. */
static void follow_arithmetic(struct emulator *e, const struct instruction *in)
{
	enum { ADD = 0, SUBTRACT = 5, COMPARE = 7 };
	unsigned op = in->opcode;

	if (op == 0x89 || op == 0x8b) {
		move(e, in, op == 0x8b);
	} else if (op == 0x8d) { /* lea */
		add(e, in->reg, in->rm, in->displacement);
	} else if ((op == 0x81 || op == 0x83) && !in->is_memory && in->rm == SP) {
		if (in->reg == ADD || in->reg == SUBTRACT)
			add(e, SP, SP, in->reg == ADD ? in->immediate : -in->immediate);
		else if (in->reg != COMPARE)
			clobber(e, SP);
	} else if ((op < 0x38 && (op & 5) == 1) || op == 0x87) { /* add, or, adc, sbb, and, sub, xor; xchg */
		clobber(e, op & 2 ? in->reg : in->is_memory ? NO_BASE : in->rm);
	}
}

static enum flow decode_group_ff(struct emulator *e, const struct instruction *in)
{
	enum { CALL = 2, JUMP = 4, PUSH = 6 };

	if (in->reg == PUSH)
		add(e, SP, SP, -(int64_t)e->word);
	/* The PLT jumps through a slot at a fixed address or, on i386, at an offset from ebx. */
	if (in->reg == JUMP)
		return in->is_memory && (in->rm == NO_BASE || (e->word == 4 && in->rm == EBX)) ? FLOW_TAIL_CALL
											       : FLOW_INDIRECT;
	return in->reg == CALL ? FLOW_CALL : FLOW_NEXT;
}

enum flow decode_x86(struct emulator *e, struct cursor *code)
{
	struct instruction in = { 0 };
	size_t left = code->left;
	int64_t distance;

	if (!read_instruction(&in, code, e->word))
		return FLOW_UNKNOWN;
	distance = (int64_t)(left - code->left) + in.immediate;
	if (in.map != MAP_PLAIN)
		return in.map == MAP_0F && in.opcode >> 4 == 8 ? emulate_branch(e, FLOW_BRANCH, distance) : FLOW_NEXT;
	switch (in.opcode) {
	case 0x50 ... 0x5f: /* push, pop */
		emulate_list(e, in.opcode & 8, BIT(dwarf_number(e, (in.opcode & 7) | (in.rex & REX_B ? 8 : 0))));
		break;
	case 0x68: /* push of a constant, pushf, popf */
	case 0x6a:
	case 0x9c:
	case 0x9d:
		add(e, SP, SP, in.opcode == 0x9d ? (int64_t)e->word : -(int64_t)e->word);
		break;
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		return emulate_branch(e, FLOW_BRANCH, distance);
	case 0xc3:
		return FLOW_RETURN;
	case 0xc9: /* leave */
		add(e, SP, BP, 0);
		emulate_list(e, true, BIT(dwarf_number(e, BP)));
		break;
	case 0xe8:
		return FLOW_CALL;
	case 0xe9:
	case 0xeb:
		return emulate_branch(e, FLOW_JUMP, distance);
	case 0xff:
		return decode_group_ff(e, &in);
	default:
		if (e->word == 4 || in.rex & REX_W)
			follow_arithmetic(e, &in);
	}
	return FLOW_NEXT;
}
