/* What the payload of an operation packet says. */
#ifndef HWTRACE_SPE_OPERATION_H
#define HWTRACE_SPE_OPERATION_H

#include "records/spe_kinds.h"

enum { CLASS_OTHER, CLASS_MEMORY, CLASS_BRANCH, CLASS_COUNT = 4 };

struct operation {
	uint32_t flags;	    /* bits of enum op_flag */
	uint32_t tile_size; /* ETS, or 0 */
	uint16_t vector_length;
	uint8_t op;	  /* OP_COUNT for the reserved class */
	bool is_reserved; /* the rest does not say all that the payload does */
};

struct operation operation_decode(unsigned class, uint8_t payload);

#endif
