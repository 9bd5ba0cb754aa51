/* Why stacks end, counted for the warning about those that are cut short. */
#ifndef STACK_UNWIND_ENDS_H
#define STACK_UNWIND_ENDS_H

#include "base/diag.h"
#include "base/intern.h"

#define LARGEST_DUMP 65528			  /* that can be asked for */
#define NEARLY_LARGEST_DUMP (LARGEST_DUMP - 2048) /* what comes of it, as the whole sample must fit in 64 KiB */

enum stack_end {
	END_WHOLE,
	END_DUMP_FULL,
	END_DUMP_PARTIAL,
	END_OTHER_STACK,
	END_UNKNOWN_MACHINE,
	END_NO_MAP,
	END_CHAIN_FULL,
	/* These are the fault of the object that the last frame is in. */
	END_NO_FILE,
	END_NO_TABLE,
	END_DAMAGED_TABLE,
	END_NO_CALLER,
	END_RED_ZONE,
	END_STRAY_CALLER,
	STACK_END_COUNT
};

/* All zeros has counted nothing. */
struct stack_ends {
	struct end_count {
		uint64_t count, *count_in_culprit;
		const struct interned *culprit; /* the object with most of them */
		struct table by_object;		/* to its count */
	} by_cause[STACK_END_COUNT];
	struct arena counts;
	size_t dump_size; /* the largest that was too small */
};

/* `object` is the name of the one to blame, or NULL. */
void stack_ends_count(struct stack_ends *ends, enum stack_end end, const struct interned *object);
/* Warns, and frees. `what` names the stacks that were counted. */
void stack_ends_finish(struct stack_ends *ends, const char *what, struct diag *diag);

#endif
