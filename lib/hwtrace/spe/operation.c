#include "hwtrace/spe/operation.h"

#define F(name) ((uint32_t)1 << OP_##name)

/* A payload belongs to the one row of its class for which (payload & mask) == value. */
static const struct subclass {
	uint8_t class, mask, value;
	uint32_t flags;
	uint32_t flag_of_bit[8];
} subclasses[] = {
	{ CLASS_OTHER, 0xf9, 0x00, F(INSN_OTHER), { [1] = F(FP), F(ASE) } },
	{ CLASS_OTHER, 0xf9, 0x01, F(COND_SELECT), { [1] = F(FP), F(ASE) } },
	{ CLASS_OTHER, 0x89, 0x08, F(SVE_OTHER), { [1] = F(FP), F(PRED) } },
	{ CLASS_OTHER, 0x89, 0x88, F(SME_OTHER), { [1] = F(FP) } },
	{ CLASS_MEMORY, 0xfe, 0x00, F(GP_REG), { 0 } },
	{ CLASS_MEMORY, 0xfe, 0x04, F(SIMD_FP), { 0 } },
	{ CLASS_MEMORY, 0xfe, 0x10, F(UNSPEC_REG), { 0 } },
	{ CLASS_MEMORY, 0xfe, 0x14, F(MTE_TAG), { 0 } },
	{ CLASS_MEMORY, 0xfe, 0x20, F(MEMCPY), { 0 } },
	{ CLASS_MEMORY, 0xff, 0x25, F(MEMSET), { 0 } },
	{ CLASS_MEMORY, 0xfe, 0x30, F(NV_SYSREG), { 0 } },
	{ CLASS_MEMORY, 0xe2, 0x02, 0, { [2] = F(AT), F(EXCL), F(AR) } },
	{ CLASS_MEMORY, 0x0a, 0x08, F(SVE_SME_REG), { [2] = F(PRED), [7] = F(SG) } },
	{ CLASS_MEMORY, 0xfa, 0x40, F(GCS), { [2] = F(COMM) } },
	{ CLASS_BRANCH, 0x18, 0x00, 0, { F(COND), F(IND), F(GCS) } },
	{ CLASS_BRANCH, 0x18, 0x08, F(CR_BL), { F(COND), F(IND), F(GCS) } },
	{ CLASS_BRANCH, 0x18, 0x10, F(CR_RET), { F(COND), F(IND), F(GCS) } },
	{ CLASS_BRANCH, 0x18, 0x18, F(CR_NON_BL_RET), { F(COND), F(IND), F(GCS) } },
};

struct operation operation_decode(unsigned class, uint8_t payload)
{
	const uint8_t ops[CLASS_COUNT] = { OP_OTHER, payload & 1 ? OP_STORE : OP_LOAD, OP_BRANCH, OP_COUNT };
	struct operation operation = { .op = ops[class], .is_reserved = true };
	unsigned size = payload >> 4 & 7;

	for (const struct subclass *row = subclasses; row < subclasses + COUNT_OF(subclasses); row++) {
		if (row->class != class || (payload & row->mask) != row->value)
			continue;
		operation.is_reserved = class == CLASS_BRANCH && payload >> 5;
		operation.flags = row->flags;
		for (unsigned bit = 0; bit < 8; bit++)
			operation.flags |= payload >> bit & 1 ? row->flag_of_bit[bit] : 0;
	}
	if (operation.flags & (F(SVE_OTHER) | F(SVE_SME_REG)))
		operation.vector_length = (uint16_t)(32U << size);
	if (operation.flags & F(SME_OTHER))
		operation.tile_size = 128U << (2 * size + (payload >> 2 & 1));
	return operation;
}
