/* One row of call frame information: how to find the caller's registers at one address. */
#ifndef DWARF_FRAMES_CFI_ROW_H
#define DWARF_FRAMES_CFI_ROW_H

#include "dwarf/frames/cfi.h"
#include "dwarf/frames/expression.h"

#define POWERPC_LINK 62	      /* the place in a row of column 65, PowerPC's link register */
#define CFI_REMEMBER_LIMIT 32 /* rows on the stack of DW_CFA_remember_state; compilers use one */

/* The CFA, or canonical frame address, is the caller's stack pointer unless that has a rule of its own. */
enum cfi_rule_kind {
	RULE_SAME,
	RULE_UNDEFINED,
	RULE_AT_CFA,	    /* saved at the CFA plus the offset */
	RULE_IS_CFA,	    /* equal to that address */
	RULE_IS_REGISTER,   /* equal to the base register plus the offset */
	RULE_AT_EXPRESSION, /* saved at the expression's result */
	RULE_IS_EXPRESSION,
};

/* It has no padding, so that equal rules are equal bytes. */
struct cfi_rule {
	struct str expression;
	int32_t offset;
	uint16_t kind;
	uint8_t base;
	uint8_t target; /* free for the use of whoever keeps rules outside a row */
};

struct cfi_row {
	struct cfi_rule cfa; /* RULE_IS_REGISTER or RULE_IS_EXPRESSION */
	struct cfi_rule rules[DWARF_REGISTERS];
	uint8_t return_column;
	bool is_signal_frame;
};

static inline struct cfi_rule rule_at_cfa(int32_t offset)
{
	return (struct cfi_rule){ .kind = RULE_AT_CFA, .offset = offset };
}

static inline struct cfi_rule rule_is_register(unsigned base, int32_t offset)
{
	return (struct cfi_rule){ .kind = RULE_IS_REGISTER, .base = (uint8_t)base, .offset = offset };
}

/* Runs the instructions up to an address that the FDE covers. False if they are invalid or pass a limit. */
bool cfi_row_at(const struct fde *fde, uint64_t address, struct cfi_row *row);

#endif
