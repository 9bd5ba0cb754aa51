/* As much of C's types and arithmetic as formats use. Folding and evaluation share it, so they cannot differ. */
#ifndef TRACEFMT_CTYPE_H
#define TRACEFMT_CTYPE_H

#include "base/bytes.h"

/* Arrays count as pointers. */
struct ctype {
	uint8_t size; /* 0 if unknown */
	bool is_signed, is_bool, is_pointer;
	uint8_t target_size; /* 0 if unknown */
	bool target_signed;
};

#define CTYPE_INT ((struct ctype){ .size = 4, .is_signed = true })

enum c_operator {
	DO_ADD,
	DO_SUBTRACT,
	DO_MULTIPLY,
	DO_DIVIDE,
	DO_REMAINDER,
	DO_AND,
	DO_OR,
	DO_XOR,
	/* The type of these is that of the left operand alone. */
	DO_SHIFT_LEFT,
	DO_SHIFT_RIGHT,
	DO_SWAP_BYTES,
	DO_TRAILING_ZEROS,
	/* These give an int. */
	DO_EQUAL,
	DO_UNEQUAL,
	DO_LESS,
	DO_GREATER,
	DO_AT_MOST,
	DO_AT_LEAST,
};

static inline bool is_integer_size(uint64_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static inline struct ctype ctype_unsigned(unsigned size)
{
	return (struct ctype){ .size = (uint8_t)size };
}

static inline struct ctype ctype_pointer_to(struct ctype target, unsigned long_size)
{
	return (struct ctype){ .size = (uint8_t)long_size,
			       .is_pointer = true,
			       .target_size = target.size,
			       .target_signed = target.is_signed };
}

static inline struct ctype ctype_target(struct ctype pointer)
{
	return (struct ctype){ .size = pointer.target_size, .is_signed = pointer.target_signed };
}

/* Cuts a number to `size` bytes and extends it to 64 bits again. Size 0 changes nothing. */
static inline uint64_t fit(uint64_t number, unsigned size, bool is_signed)
{
	unsigned spare = -size * 8 & 63;

	number <<= spare;
	return is_signed ? (uint64_t)((int64_t)number >> spare) : number >> spare;
}

static inline uint64_t divide(enum c_operator operation, bool is_signed, uint64_t a, uint64_t b)
{
	bool a_negative = is_signed && (int64_t)a < 0, b_negative = is_signed && (int64_t)b < 0;
	uint64_t quotient = (a_negative ? -a : a) / (b_negative ? -b : b);

	quotient = a_negative != b_negative ? -quotient : quotient;
	return operation == DO_DIVIDE ? quotient : a - quotient * b;
}

/* `type` is the one that the operands are converted to. False on a division by zero. */
ALWAYS_INLINE bool operate(enum c_operator operation, struct ctype type, uint64_t a, uint64_t b, uint64_t *result)
{
	uint64_t bias = type.is_signed ? BIT(63) : 0, r;

	a = fit(a, type.size, type.is_signed);
	b = fit(b, type.size, type.is_signed);
	/* clang-format off */
	switch (operation) {
	case DO_ADD:		r = a + b; break;
	case DO_SUBTRACT:	r = a - b; break;
	case DO_MULTIPLY:	r = a * b; break;
	case DO_AND:		r = a & b; break;
	case DO_OR:		r = a | b; break;
	case DO_XOR:		r = a ^ b; break;
	case DO_SHIFT_LEFT:	r = a << (b & 63); break;
	case DO_SHIFT_RIGHT:	r = ((a ^ bias) >> (b & 63)) - (bias >> (b & 63)); break;
	case DO_SWAP_BYTES:	r = __builtin_bswap64(a) >> (b & 63); break;
	case DO_TRAILING_ZEROS:	r = a ? (uint64_t)__builtin_ctzll(a) : 64; break;
	case DO_EQUAL:		r = a == b; break;
	case DO_UNEQUAL:	r = a != b; break;
	case DO_LESS:		r = (a ^ bias) < (b ^ bias); break;
	case DO_GREATER:	r = (a ^ bias) > (b ^ bias); break;
	case DO_AT_MOST:	r = (a ^ bias) <= (b ^ bias); break;
	case DO_AT_LEAST:	r = (a ^ bias) >= (b ^ bias); break;
	default:
		if (!b)
			return false;
		r = divide(operation, type.is_signed, a, b);
	}
	/* clang-format on */
	*result = fit(r, type.size, type.is_signed);
	return true;
}

#endif
