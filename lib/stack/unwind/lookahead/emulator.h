/*
 * Reading ahead in machine code, for a thread that was stopped where no table holds: in a prologue, an epilogue or
 * a function without a frame. The next return shows the caller outright, and at the next call a frame is complete.
 * Only the stack pointer and what is saved under it are followed, as offsets from the registers at the start.
 */
#ifndef STACK_UNWIND_LOOKAHEAD_EMULATOR_H
#define STACK_UNWIND_LOOKAHEAD_EMULATOR_H

#include "dwarf/frames/cfi_row.h"
#include "elf/elf.h"

#define LOOKAHEAD_LIMIT 4096 /* instructions */
#define NO_REGISTER 63	     /* no architecture fills it */

enum flow {
	FLOW_NEXT,
	FLOW_BRANCH, /* conditional */
	FLOW_JUMP,
	FLOW_CALL,
	FLOW_RETURN,
	FLOW_TAIL_CALL, /* to another function, through a pointer */
	FLOW_INDIRECT,	/* through a pointer: a tail call, or a switch */
	FLOW_UNKNOWN,
	FLOW_WATCHED, /* ends a run that has changed the watched register */
};

/* A register at the start plus an offset, or what lay at that address. */
struct symbolic {
	enum { SYMBOLIC_UNKNOWN, SYMBOLIC_SUM, SYMBOLIC_LOADED } kind;
	uint32_t base, offset;
};

struct emulator {
	/* The caller's to set. */
	size_t word;
	unsigned sp, link;
	unsigned watched;    /* or NO_REGISTER */
	bool likes_branches; /* it takes those that lead forward */
	bool passes_calls;   /* as if each returned at once */

	const struct elf *elf;
	bool has_lost_link; /* a call or the like has overwritten the link register */
	uint64_t address;   /* of the instruction */
	int64_t distance;   /* from there to the target of a branch or jump */
	struct symbolic registers[DWARF_REGISTERS];
	struct store {
		struct symbolic address, value;
	} stores[32];
	size_t store_count;

	/* The decoder's own. */
	bool is_started, is_thumb;
	unsigned conditional_count;
};

/* Reads one instruction and applies it. */
typedef enum flow instruction_decoder(struct emulator *e, struct cursor *code);
instruction_decoder decode_x86, decode_aarch64, decode_arm, decode_powerpc;

/* For decoders. The macros read an instruction that is called `word`. */
#define IS(mask, value) ((word & (mask)) == (value))
#define FIELD_AT(hi, lo) ((unsigned)bits_of(word, hi, lo))
#define SIGNED_AT(hi, lo) sign_extend(word >> (lo), (hi) - (lo) + 1)

void emulate_add(struct emulator *e, unsigned to, unsigned from, int64_t offset);
void emulate_forget(struct emulator *e, unsigned number);
void emulate_lost_link(struct emulator *e);
/* Between a register and the word at an offset from another. */
void emulate_transfer_at(struct emulator *e, bool is_load, unsigned number, unsigned base, int64_t offset);

static inline void emulate_transfer(struct emulator *e, bool is_load, unsigned number, int64_t offset)
{
	emulate_transfer_at(e, is_load, number, e->sp, offset);
}

/* Pops or pushes the registers of a mask, with the lowest at the lowest address. */
void emulate_list(struct emulator *e, bool is_pop, uint64_t mask);

static inline enum flow emulate_branch(struct emulator *e, enum flow flow, int64_t distance)
{
	e->distance = distance;
	return flow;
}

/* Ends with FLOW_RETURN, FLOW_CALL, FLOW_WATCHED or FLOW_UNKNOWN, and e->address at that instruction. */
enum flow emulator_run(struct emulator *e, instruction_decoder *decoder, const struct elf *elf, uint64_t address);
/* Turns a row that holds where the run ended into one for its start. If it cannot, the row is left in pieces. */
bool emulator_rewind(struct emulator *e, struct cfi_row *row);

/* Whether this is what the register held at the start. */
static inline bool is_first_value_of(struct symbolic value, unsigned number)
{
	return value.kind == SYMBOLIC_SUM && value.base == number && !value.offset;
}

/* Whether the run has stored what the register held at the start. */
bool emulator_has_saved(const struct emulator *e, unsigned number);

#endif
