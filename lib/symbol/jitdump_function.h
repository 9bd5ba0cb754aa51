/* What a jitdump holds of one function besides its name. It is read from the file when an address asks. */
#ifndef SYMBOL_JITDUMP_FUNCTION_H
#define SYMBOL_JITDUMP_FUNCTION_H

#include "symbol/jitdump.h"

/* All zeros is none. Each read replaces what the last one gave. */
struct jitdump_function {
	struct buffer load, other; /* the bytes of two records */
	struct str code;
	struct str eh_frame; /* laid out as if it followed the code, at the next multiple of 8; may be empty */
	struct str file;
	uint32_t line;
};

/* Sets `code` and `eh_frame`. False if the file does not have the code. */
bool jitdump_read_code(const struct jitdump *dump, const char *path, struct jitdump_records records,
		       struct jitdump_function *function);
/* Sets `file` and `line` for an offset in the code. False if they are unknown. */
bool jitdump_read_line(const struct jitdump *dump, const char *path, struct jitdump_records records, uint64_t offset,
		       struct jitdump_function *function);
void jitdump_function_free(struct jitdump_function *function);

#endif
