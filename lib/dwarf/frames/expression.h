/* The DWARF expressions of call frame information, and the registers and memory that they read. */
#ifndef DWARF_FRAMES_EXPRESSION_H
#define DWARF_FRAMES_EXPRESSION_H

#include "base/bytes.h"

#define DWARF_REGISTERS 64	   /* higher numbers are vector registers, which no walk needs */
#define EXPRESSION_STEP_LIMIT 1024 /* operations, since an expression can loop */
#define EXPRESSION_STACK_LIMIT 64
#define RED_ZONE_SIZE 128 /* below the stack pointer: code may keep values there, but a dump begins above it */

/* One frame of a stopped thread. Of its memory, only a copy of part of the stack is known. */
struct frame_state {
	uint64_t registers[DWARF_REGISTERS];
	uint64_t known; /* bit i: registers[i] */
	struct str dump;
	uint64_t dump_address;
	size_t word; /* 4 or 8 */
	bool big;
	bool has_read_past_dump, has_read_red_zone;
};

/* Address arithmetic wraps at the word size. */
static inline uint64_t frame_wrap(const struct frame_state *frame, uint64_t value)
{
	return frame->word == 8 ? value : (uint32_t)value;
}

static inline bool frame_register(const struct frame_state *frame, uint64_t number, uint64_t *value)
{
	if (number >= DWARF_REGISTERS || !(frame->known & BIT(number)))
		return false;
	*value = frame->registers[number];
	return true;
}

/* `size` is 1, 2, 4 or 8. */
static inline bool frame_read(struct frame_state *frame, uint64_t address, size_t size, uint64_t *value)
{
	uint64_t at = address - frame->dump_address;

	if (UNLIKELY(at > frame->dump.len || size > frame->dump.len - at)) {
		frame->has_read_past_dump |= address >= frame->dump_address;
		frame->has_read_red_zone |= -at - 1 < RED_ZONE_SIZE;
		return false;
	}
	*value = load_uint(frame->dump.data + at, size, frame->big);
	return true;
}

/* `first`, unless NULL, is pushed beforehand. False if the code is invalid or needs something that is not known. */
bool expression_evaluate(struct str code, struct frame_state *frame, const uint64_t *first, uint64_t *result);

#endif
