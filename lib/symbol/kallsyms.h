/* The text of /proc/kallsyms and System.map: "ADDRESS TYPE NAME [MODULE]"; and its symbols, by module. */
#ifndef SYMBOL_KALLSYMS_H
#define SYMBOL_KALLSYMS_H

#include "base/input.h"
#include "base/intern.h"
#include "symbol/symtab.h"

struct kallsym {
	uint64_t address;
	char type;
	struct str name;
	struct str module; /* without the brackets; empty for the kernel itself */
};

/* False if the line is not a symbol. The strings point into it. */
bool kallsyms_parse_line(struct str line, struct kallsym *symbol);

struct kernel_module {
	struct str name; /* without brackets */
	struct symtab symbols;
};

/* All zeros is an empty one. */
struct kallsyms_table {
	char *path; /* NULL unless it was read from a file */
	struct symtab core;
	struct symtab data; /* the core's variables, if they are asked for */
	struct intern modules_by_name;
	ARRAY(struct kernel_module *) modules;
	/* The linker's marks, such as _text and _edata. The core drops them, as aliases or as data. */
	struct intern marks;
	size_t line_count; /* of the form that a kallsyms has */
	bool is_utf16;
};

void kallsyms_table_add(struct kallsyms_table *list, const struct kallsym *from, bool keeps_data);
void kallsyms_table_read(struct kallsyms_table *list, struct input *in, const char *path, bool keeps_data);
/* The kernel's own if the name is empty. It has no symbols if the module is not listed. */
struct symtab *kallsyms_table_module(struct kallsyms_table *list, struct str name);
/* Of a symbol of the kernel itself; 0 if it lacks that. */
uint64_t kallsyms_table_address(const struct kallsyms_table *list, struct str name);
void kallsyms_table_free(struct kallsyms_table *list);

/* Whether it handles interrupts or exceptions, so that the next address of a chain is the interrupted one. */
bool kernel_is_entry_stub(struct symbol_match symbol);

#endif
