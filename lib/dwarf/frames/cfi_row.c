#include "dwarf/frames/cfi_row.h"

#include "dwarf/encoding.h"

/* DWARF 5, section 7.24, and the extensions that Linux's compilers use. */
enum {
	CFA_NOP,
	CFA_SET_LOC,
	CFA_ADVANCE_LOC1,
	CFA_ADVANCE_LOC2,
	CFA_ADVANCE_LOC4,
	CFA_OFFSET_EXTENDED,
	CFA_RESTORE_EXTENDED,
	CFA_UNDEFINED,
	CFA_SAME_VALUE,
	CFA_REGISTER,
	CFA_REMEMBER_STATE,
	CFA_RESTORE_STATE,
	CFA_DEF_CFA,
	CFA_DEF_CFA_REGISTER,
	CFA_DEF_CFA_OFFSET,
	CFA_DEF_CFA_EXPRESSION,
	CFA_EXPRESSION,
	CFA_OFFSET_EXTENDED_SF,
	CFA_DEF_CFA_SF,
	CFA_DEF_CFA_OFFSET_SF,
	CFA_VAL_OFFSET,
	CFA_VAL_OFFSET_SF,
	CFA_VAL_EXPRESSION,
	CFA_AARCH64_NEGATE_RA_STATE_WITH_PC = 0x2c,
	CFA_AARCH64_NEGATE_RA_STATE,
	CFA_GNU_ARGS_SIZE,
	CFA_GNU_NEGATIVE_OFFSET_EXTENDED,
	/* These hold an operand in their low six bits. */
	CFA_ADVANCE_LOC = 0x40,
	CFA_OFFSET = 0x80,
	CFA_RESTORE = 0xc0,
	CFA_OPERAND_MASK = 0x3f,
};

#define POWERPC_RETURN_COLUMN 65

/* Any fault fails the cursor, which ends the run. */
struct interpreter {
	const struct fde *fde;
	struct cursor code;
	uint64_t location;
	struct cfi_row *row;
	const struct cfi_row *initial; /* as the CIE leaves it */
	struct cfi_row *remembered;
	size_t remembered_count;
	struct cfi_rule ignored; /* stands for every register that a row has no place for */
};

/* DWARF_REGISTERS for a register that a row has no place for. */
static size_t place_of(const struct interpreter *in, uint64_t number)
{
	if (number == POWERPC_RETURN_COLUMN && in->fde->cie.return_column == number)
		return POWERPC_LINK;
	return size_min(number, DWARF_REGISTERS);
}

static struct cfi_rule *rule_of(struct interpreter *in, uint64_t number)
{
	return place_of(in, number) < DWARF_REGISTERS ? &in->row->rules[place_of(in, number)] : &in->ignored;
}

static int32_t offset_of(struct interpreter *in, uint64_t value)
{
	/* A 32-bit producer may write a negative offset as an unsigned word. */
	if (sign_extend(value, 32) != sign_extend(value, 8 * in->fde->cie.address_size))
		cursor_fail(&in->code);
	return (int32_t)value;
}

static int32_t read_factored(struct interpreter *in, bool is_signed, int sign)
{
	return offset_of(in, cursor_leb(&in->code, is_signed) * (uint64_t)in->fde->cie.data_factor * (uint64_t)sign);
}

/* A register outside the row gets a number whose value is never known. */
static uint8_t read_base(struct interpreter *in)
{
	return (uint8_t)size_min(cursor_uleb(&in->code), DWARF_REGISTERS);
}

static struct str read_block(struct interpreter *in)
{
	return cursor_bytes(&in->code, cursor_uleb(&in->code));
}

static void restore(struct interpreter *in, uint64_t number)
{
	size_t place = place_of(in, number);

	if (place < DWARF_REGISTERS)
		in->row->rules[place] = in->initial->rules[place];
}

/* The rest of an instruction that names a register and gives its rule. */
static struct cfi_rule read_rule(struct interpreter *in, unsigned op)
{
	switch (op) {
	case CFA_SAME_VALUE:
		return (struct cfi_rule){ .kind = RULE_SAME };
	case CFA_UNDEFINED:
		return (struct cfi_rule){ .kind = RULE_UNDEFINED };
	case CFA_OFFSET_EXTENDED:
	case CFA_OFFSET_EXTENDED_SF:
		return rule_at_cfa(read_factored(in, op == CFA_OFFSET_EXTENDED_SF, 1));
	case CFA_GNU_NEGATIVE_OFFSET_EXTENDED:
		return rule_at_cfa(read_factored(in, false, -1));
	case CFA_VAL_OFFSET:
	case CFA_VAL_OFFSET_SF:
		return (struct cfi_rule){ .kind = RULE_IS_CFA,
					  .offset = read_factored(in, op == CFA_VAL_OFFSET_SF, 1) };
	case CFA_REGISTER:
		return rule_is_register(read_base(in), 0);
	case CFA_EXPRESSION:
		return (struct cfi_rule){ .kind = RULE_AT_EXPRESSION, .expression = read_block(in) };
	case CFA_VAL_EXPRESSION:
		return (struct cfi_rule){ .kind = RULE_IS_EXPRESSION, .expression = read_block(in) };
	default:
		cursor_fail(&in->code);
		return in->ignored;
	}
}

/* An expression leaves the register and offset as they were: hand-written code goes back to them by naming one. */
static void define_cfa(struct interpreter *in, unsigned op)
{
	struct cfi_rule *cfa = &in->row->cfa;

	if (op == CFA_DEF_CFA_EXPRESSION) {
		cfa->kind = RULE_IS_EXPRESSION;
		cfa->expression = read_block(in);
	}
	if (op == CFA_DEF_CFA || op == CFA_DEF_CFA_SF || op == CFA_DEF_CFA_REGISTER)
		*cfa = rule_is_register(read_base(in), cfa->offset);
	if (op == CFA_DEF_CFA || op == CFA_DEF_CFA_OFFSET)
		cfa->offset = offset_of(in, cursor_uleb(&in->code));
	if (op == CFA_DEF_CFA_SF || op == CFA_DEF_CFA_OFFSET_SF)
		cfa->offset = read_factored(in, true, 1);
}

static void execute(struct interpreter *in, unsigned op)
{
	uint64_t code_factor = in->fde->cie.code_factor;
	struct cfi_rule *rule;

	switch (op > CFA_OPERAND_MASK ? op & ~(unsigned)CFA_OPERAND_MASK : op) {
	case CFA_ADVANCE_LOC:
		in->location += (op & CFA_OPERAND_MASK) * code_factor;
		break;
	case CFA_ADVANCE_LOC1:
	case CFA_ADVANCE_LOC2:
	case CFA_ADVANCE_LOC4:
		in->location += cursor_uint(&in->code, (size_t)1 << (op - CFA_ADVANCE_LOC1)) * code_factor;
		break;
	case CFA_SET_LOC:
		in->location = fde_read_address(in->fde, &in->code);
		break;
	case CFA_OFFSET:
		*rule_of(in, op & CFA_OPERAND_MASK) = read_rule(in, CFA_OFFSET_EXTENDED);
		break;
	case CFA_RESTORE:
		restore(in, op & CFA_OPERAND_MASK);
		break;
	case CFA_RESTORE_EXTENDED:
		restore(in, cursor_uleb(&in->code));
		break;
	case CFA_REMEMBER_STATE:
		if (in->remembered_count < CFI_REMEMBER_LIMIT)
			in->remembered[in->remembered_count++] = *in->row;
		else
			cursor_fail(&in->code);
		break;
	case CFA_RESTORE_STATE:
		if (in->remembered_count)
			*in->row = in->remembered[--in->remembered_count];
		else
			cursor_fail(&in->code);
		break;
	case CFA_DEF_CFA:
	case CFA_DEF_CFA_SF:
	case CFA_DEF_CFA_REGISTER:
	case CFA_DEF_CFA_OFFSET:
	case CFA_DEF_CFA_OFFSET_SF:
	case CFA_DEF_CFA_EXPRESSION:
		define_cfa(in, op);
		break;
	case CFA_GNU_ARGS_SIZE:
		cursor_uleb(&in->code);
		break;
	case CFA_AARCH64_NEGATE_RA_STATE: /* a signature can be cleared without knowing whether there is one */
	case CFA_AARCH64_NEGATE_RA_STATE_WITH_PC:
	case CFA_NOP:
		break;
	default:
		rule = rule_of(in, cursor_uleb(&in->code));
		*rule = read_rule(in, op);
	}
}

static bool run(struct interpreter *in, struct cursor code, uint64_t address)
{
	in->code = code;
	while (in->code.left && in->location <= address)
		execute(in, cursor_u8(&in->code));
	return !in->code.failed;
}

bool cfi_row_at(const struct fde *fde, uint64_t address, struct cfi_row *row)
{
	struct cfi_row remembered[CFI_REMEMBER_LIMIT], initial = { .is_signal_frame = fde->cie.is_signal_frame };
	struct interpreter in = { .fde = fde, .location = fde->start, &initial, &initial, remembered };

	initial.return_column = (uint8_t)place_of(&in, fde->cie.return_column);
	if (initial.return_column == DWARF_REGISTERS || !run(&in, fde->cie.instructions, address))
		return false;
	*row = initial;
	in.row = row;
	return run(&in, fde->instructions, address) && row->cfa.kind != RULE_SAME;
}
