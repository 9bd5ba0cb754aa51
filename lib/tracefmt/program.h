/*
 * A print format as a flat program. Its steps read an event's values and the program's own slots, which hold
 * constants and intermediate results. Text goes straight to the output, even that of helpers and of `?:`.
 */
#ifndef TRACEFMT_PROGRAM_H
#define TRACEFMT_PROGRAM_H

#include "tracefmt/helpers.h"
#include "tracefmt/memo.h"
#include "tracefmt/tree.h"

#define STEPS_MAX 8192 /* and so few slots that an operand can name them all */

enum step_code {
	STEP_END,
	STEP_LITERAL,
	/* These write `a`. The first five are the common cases of STEP_CONVERSION. */
	STEP_SIGNED,
	STEP_UNSIGNED,
	STEP_HEX,
	STEP_DIGITS, /* "%03d" and the like, for a number that has no more digits than that */
	STEP_STRING,
	STEP_CONVERSION, /* a '*' takes its width from `b`, its precision from `c` */
	STEP_HEX_WORD, /* STEP_HEX of the 64 bits that lie `target` bytes into `a`, as for a system call's arguments */
	STEP_SYMBOLIC,
	STEP_FLAGS,
	STEP_HELPER,
	STEP_MARK,    /* notes where the text has got to */
	STEP_JUSTIFY, /* the text since the mark in `a` */
	STEP_BRANCH,  /* to `target` if `a` is 0; to `past` if it is absent */
	STEP_JUMP,
	STEP_RECALL,   /* writes the text that the memo has for `a`, if any, and then goes to `target` */
	STEP_MEMORIZE, /* keeps the text since then */
	STEP_EVALUATE, /* a node of that `kind`, into slot `target`; an address keeps its bytes in the slot after */
};

/* Operands from 0 up are the event's values; below, ~operand is a slot. */
typedef int16_t operand_t;

struct helper_call {
	const struct helper *helper;
	operand_t arguments[HELPER_ARGUMENTS_MAX];
};

/* It fits a cache line. */
struct step {
	struct word before; /* written first, whatever the step */
	uint8_t code;
	union {
		uint8_t operation;
		uint8_t digits; /* the least that STEP_HEX and STEP_DIGITS write */
	};
	struct ctype type;
	operand_t a, b, c;
	uint16_t target, past;
	/* Worked out from `a` and `type`, as every step needs them. */
	bool a_is_slot;
	uint8_t spare_bits;
	uint32_t a_offset;
	union {
		const struct conversion *conversion;
		const struct name_table *names;
		const struct helper_call *call;
		struct memo *memo;
		enum expr_kind kind;
	};
};

struct print_program {
	const struct step *steps;
	struct value *slots;
	bool has_gaps;	   /* some argument needs what no recording holds */
	bool has_odd_text; /* its literals or names are not all printable ASCII */
};

/*
 * Compiles the whole text, or the part that shows one field. Notes in the description how each field is used. False if
 * the text is no print format, is past a limit, calls a function that we lack, or does not show the field.
 */
bool program_compile(struct print_program *program, struct str text, int field, struct event_format *description,
		     struct traced_kernel *kernel, struct arena *arena);
/*
 * Returns the end of the text, which is past env->end if it was cut. Up to *doubt it is printable ASCII; that is NULL
 * if all of it is. Looking at text that was just written would stall the CPU, so strings are looked at as they are
 * copied.
 */
char *program_run_watched(const struct print_program *program, const struct value *values, char *to,
			  const struct print_env *env, char **doubt);

static inline char *program_run(const struct print_program *program, const struct value *values, char *to,
				const struct print_env *env)
{
	return program_run_watched(program, values, to, env, &(char *){ NULL });
}

#endif
