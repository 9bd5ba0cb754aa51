/*
 * From an ELF address to the functions that were inlined there, with their files and lines: DWARF 2 to 5.
 * Nothing is read before an address asks for it.
 */
#ifndef DWARF_DWARF_H
#define DWARF_DWARF_H

#include "base/table.h"
#include "elf/elf.h"

#define DWARF_CHAIN_MAX 1024

/* What is unknown is empty or 0. The text lasts until dwarf_close(), and need not end in a NUL. */
struct dwarf_function {
	struct str name; /* the linkage name, if there is one */
	/*
	 * With wants_scopes, for a C++ function that has no linkage name, and for any lambda: its name inside its
	 * namespaces and classes. That follows `holder`, the linkage name of a function that it lies in.
	 */
	struct str holder, qualified;
	bool is_lambda;
	uint64_t instance; /* the address of a copy of it that is not inlined */
	/* With wants_definitions, for a function that its name does not identify: the file that defines it. */
	struct str defined_at;
};

struct dwarf_frame {
	const struct dwarf_function *function; /* NULL if it is unknown or unwanted */
	struct str file;		       /* with its directories */
	uint32_t line;
};

/* Another file that holds part of the debug information. */
struct dwarf_link {
	enum { DWARF_SUPPLEMENT /* by dwz */, DWARF_DWO, DWARF_DWP } kind;
	const char *name; /* as recorded, absolute or relative; empty for a .dwp, which is named after the binary */
	const char *directory; /* of the compilation, for a .dwo; else empty */
	struct build_id id;    /* of a supplement */
};

struct dwarf_options {
	bool wants_functions; /* otherwise a chain is its innermost place alone */
	bool wants_lines;
	/* The nth path, from 0, where the file may be; NULL past the last. The reader frees it and checks the file. */
	char *(*candidate)(void *context, const struct dwarf_link *link, size_t n);
	void *context;
	bool wants_scopes, wants_definitions;
};

/* Whether the file has debug information of its own. */
bool dwarf_is_in(const struct elf *elf);

/* The file must outlast the result, which is never NULL. */
struct dwarf *dwarf_open(struct elf *elf, const struct dwarf_options *options);
void dwarf_close(struct dwarf *dwarf);

/*
 * The length of the chain at an address, or 0 if nothing is known. The innermost function comes first and the real
 * one last. The next call overwrites the array.
 */
size_t dwarf_find(struct dwarf *dwarf, uint64_t address, const struct dwarf_frame **chain);

/* The first thing that was found damaged or missing, for a warning; NULL so far. Look-ups go on with the rest. */
const char *dwarf_problem(const struct dwarf *dwarf);

/* Whether the file's linker is one that can fold identical functions into one: gold, lld or mold. */
bool linker_can_fold(struct elf *elf);
/* Marks each address at which the line tables have several functions begin. */
void dwarf_find_folded(struct elf *elf, struct table *addresses);

#endif
