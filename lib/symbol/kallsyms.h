/* The text of /proc/kallsyms and System.map: "ADDRESS TYPE NAME [MODULE]". */
#ifndef SYMBOL_KALLSYMS_H
#define SYMBOL_KALLSYMS_H

#include "base/bytes.h"

struct kallsym {
	uint64_t address;
	char type;
	struct str name;
	struct str module; /* without the brackets; empty for the kernel itself */
};

/* False if the line is not a symbol. The strings point into it. */
bool kallsyms_parse_line(struct str line, struct kallsym *symbol);

#endif
