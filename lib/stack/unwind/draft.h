/* Which of the methods gives the rule for an address in some code, and what it gives. */
#ifndef STACK_UNWIND_DRAFT_H
#define STACK_UNWIND_DRAFT_H

#include "stack/objects.h"
#include "stack/unwind/arch.h"
#include "stack/unwind/ends.h"
#include "stack/unwind/tables.h"

/* How the walk came to an address. */
enum arrival {
	ARRIVAL_EXACT,	 /* the thread was stopped there */
	ARRIVAL_RETURN,	 /* it is a return address */
	ARRIVAL_GUESSED, /* it is one only if a call comes before it */
};

enum method {
	METHOD_JITDUMP, /* the rule depends on the time, and rules_find() goes on to find it */
	METHOD_NOT_A_FRAME,
	METHOD_NONE, /* it is the last frame */
	METHOD_TABLE,
	METHOD_GUESS, /* an Arm table, or the code itself */
	METHOD_FRAME_POINTER,
};

/* An address in code that is at hand. */
struct site {
	const struct arch *arch;
	const struct elf *elf;
	struct unwind_tables *tables;
	struct object_file *file; /* for its symbols; NULL if the binary is just one function */
	uint64_t address;	  /* the binary's own */
};

/* A rule before it is packed. */
struct draft {
	enum method method;
	enum stack_end end;
	struct cfi_row row;
	bool is_planted;
};

/* False unless the map, which may be NULL, is of a file that is at hand and has that address. */
bool site_in_map(struct site *site, struct objects *objects, const struct map *map, uint64_t address);
/* The draft begins as zeros. */
void draft_at(const struct site *site, enum arrival arrival, struct draft *draft);
void draft_frame_pointer(const struct arch *arch, struct draft *draft);
/* True unless the code shows otherwise. */
bool site_can_be_returned_to(const struct site *site);

#endif
