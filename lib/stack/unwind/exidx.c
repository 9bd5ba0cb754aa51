/* The format is in Arm's "Exception Handling ABI for the Arm Architecture", sections 6, 7 and 10. */
#include "stack/unwind/exidx.h"

#include "dwarf/encoding.h"

#define ENTRY_SIZE 8
#define CANNOT_UNWIND 1
#define IS_COMPACT 0x80000000U
#define MOST_WORDS 256 /* a byte counts those after the first */
#define OP_FINISH 0xb0

/* The opcodes move a virtual stack pointer, here a register plus an offset, and pop registers from it. */
struct virtual_stack {
	struct cfi_row *row;
	unsigned base;
	uint32_t offset;
	bool has_popped;
};

static uint32_t entry_word(const struct exidx *exidx, size_t entry, size_t word)
{
	return load32(exidx->entries.data + entry * ENTRY_SIZE + 4 * word, exidx->elf->big);
}

/* Addresses are 31 bits, signed, from their own place. */
static uint32_t entry_address(const struct exidx *exidx, size_t entry, size_t word)
{
	return (uint32_t)(exidx->address + entry * ENTRY_SIZE + 4 * word) +
	       (uint32_t)sign_extend(entry_word(exidx, entry, word), 31);
}

static uint32_t start_of(const struct exidx *exidx, size_t entry)
{
	return entry_address(exidx, entry, 0) & ~1U;
}

/* False if no entry covers the address, or the one that does only says that it cannot be unwound. */
static bool find_entry(const struct exidx *exidx, uint64_t address, size_t *entry)
{
	size_t low = 0, high = exidx->entries.len / ENTRY_SIZE;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (start_of(exidx, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	*entry = low - 1;
	return low && entry_word(exidx, *entry, 1) != CANNOT_UNWIND;
}

bool exidx_function(const struct exidx *exidx, uint64_t address, struct extent *function)
{
	size_t entry;

	if (!find_entry(exidx, address, &entry))
		return false;
	function->start = start_of(exidx, entry);
	function->end = entry + 1 < exidx->entries.len / ENTRY_SIZE ? start_of(exidx, entry + 1) : UINT32_MAX;
	return true;
}

/* Opcodes are packed into words from the top down, after a header of one or two bytes that counts further words. */
static struct cursor gather_opcodes(const struct exidx *exidx, size_t entry, uint8_t *room)
{
	struct cursor words = cursor_over(exidx->entries.data + entry * ENTRY_SIZE + 4, 4, exidx->elf->big), opcodes;
	size_t header = 1, more = 0, len = 0;
	uint32_t word;

	if (!(entry_word(exidx, entry, 1) & IS_COMPACT))
		words = elf_bytes_at(exidx->elf, entry_address(exidx, entry, 1));
	word = cursor_u32(&words);
	if (!(word & IS_COMPACT)) {
		/* That was the address of a personality routine. Those of gcc, clang and Rust all go on in this way. */
		word = cursor_u32(&words);
		more = word >> 24;
	} else if (bits_of(word, 30, 24)) {
		header = 2;
		more = (size_t)bits_of(word, 23, 16);
	}
	for (size_t i = 0; i <= more; i++, word = i <= more ? cursor_u32(&words) : 0)
		for (unsigned shift = 32; shift; shift -= 8)
			room[len++] = (uint8_t)(word >> (shift - 8));
	opcodes = cursor_over(room + header, len - header, true);
	if (words.failed)
		cursor_fail(&opcodes);
	return opcodes;
}

static bool pop(struct virtual_stack *stack, uint64_t registers)
{
	stack->has_popped = true;
	for (uint64_t left = registers; left; stack->offset += 4)
		stack->row->rules[take_lowest_bit(&left)] = rule_at_cfa((int32_t)stack->offset);
	return registers;
}

static bool move_to_register(struct virtual_stack *stack, unsigned number)
{
	struct cfi_rule *rules = stack->row->rules;

	/* A function that realigns its stack has pushed a copy of the old pointer. */
	if (rules[number].kind == RULE_AT_CFA) {
		rules[ARM_SP] = rules[number];
		return true;
	}
	stack->base = number;
	stack->offset = 0;
	return !stack->has_popped && number != ARM_SP && number != ARM_PC;
}

/* The bytes that an opcode steps over: locals, and registers that no walk needs. 0 if it is no such opcode. */
static uint32_t bytes_skipped(unsigned op, struct cursor *c)
{
	switch (op) {
	case 0x00 ... 0x3f:
		return 4 * op + 4;
	case 0x40 ... 0x7f:
		return -(4 * (op & 0x3f) + 4);
	case 0xb2:
		return 0x204 + 4 * (uint32_t)cursor_uleb(c);
	case 0xb3: /* floating point, with a format word */
		return 8 * (cursor_u8(c) & 0xfU) + 12;
	case 0xb8 ... 0xbf:
		return 8 * (op & 7) + 12;
	case 0xc6: /* iWMMXt, then floating point */
	case 0xc8 ... 0xc9:
		return 8 * (cursor_u8(c) & 0xfU) + 8;
	case 0xc0 ... 0xc5:
	case 0xd0 ... 0xd7:
		return 8 * (op & 7) + 8;
	default:
		return 0;
	}
}

static bool execute(struct virtual_stack *stack, unsigned op, struct cursor *c)
{
	uint32_t skipped;

	/* After the stack pointer itself is loaded, the rest is not at a fixed distance from the frame. */
	if (stack->row->rules[ARM_SP].kind != RULE_SAME)
		return false;
	switch (op) {
	case 0x80 ... 0x8f: /* a mask of r4 to r15; an empty one refuses to unwind */
		return pop(stack, ((op & 0xf) << 8 | cursor_u8(c)) << 4);
	case 0x90 ... 0x9f:
		return move_to_register(stack, op & 0xf);
	case 0xa0 ... 0xaf: /* a run from r4, and perhaps lr */
		return pop(stack, (BIT((op & 7) + 1) - 1) << 4 | (op & 8 ? BIT(ARM_LR) : 0));
	case 0xb1: /* a mask of r0 to r3 */
		return pop(stack, cursor_u8(c) & 0xf);
	default:
		skipped = bytes_skipped(op, c);
		stack->offset += skipped;
		return skipped;
	}
}

enum cfi_result exidx_row(const struct exidx *exidx, uint64_t address, struct cfi_row *row)
{
	struct virtual_stack stack = { row, ARM_SP, 0, false };
	uint8_t room[4 * MOST_WORDS];
	struct cursor opcodes;
	size_t entry;

	if (!find_entry(exidx, address, &entry))
		return CFI_NOT_COVERED;
	*row = (struct cfi_row){ 0 };
	opcodes = gather_opcodes(exidx, entry, room);
	while (opcodes.left && *opcodes.pos != OP_FINISH)
		if (!execute(&stack, cursor_u8(&opcodes), &opcodes))
			return opcodes.failed ? CFI_DAMAGED : CFI_NOT_COVERED;
	row->cfa = rule_is_register(stack.base, (int32_t)stack.offset);
	for (size_t i = 0; i <= ARM_PC; i++)
		if (row->rules[i].kind == RULE_AT_CFA)
			row->rules[i].offset = (int32_t)((uint32_t)row->rules[i].offset - stack.offset);
	row->return_column = row->rules[ARM_PC].kind == RULE_SAME ? ARM_LR : ARM_PC;
	/* Only the kernel saves the pc together with the stack pointer. */
	row->is_signal_frame = row->return_column == ARM_PC && row->rules[ARM_SP].kind != RULE_SAME;
	return opcodes.failed ? CFI_DAMAGED : CFI_FOUND;
}
