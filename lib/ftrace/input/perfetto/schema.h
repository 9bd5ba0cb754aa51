/*
 * What the fields of an event's message are. Each table in schema/ is one text, of systems and their rows:
 *
 *	"[power]"
 *	" cpu_frequency(11) cpu_idle(13): state cpu_id;"
 *
 * A row begins with a blank. It has the kernel's name and Perfetto's number for each event with the same fields, and
 * then those fields, numbered from 1. `5=name` gives a field another number, and the next ones go on from there.
 * A field is an unsigned 32-bit number unless it ends in:
 *
 *	:i :l :ul	signed 32 bits, signed 64, unsigned 64
 *	:s :b		string, bytes
 *	:fn :ptr	the index that stands for the address of a function, or of data
 *	:dev :list	device number, repeated unsigned 64
 *
 * Events that describe themselves in the trace are put into the same notation.
 */
#ifndef FTRACE_INPUT_PERFETTO_SCHEMA_H
#define FTRACE_INPUT_PERFETTO_SCHEMA_H

#include "base/arena.h"
#include "ftrace/definition.h"

#define SCHEMA_NUMBERS 640 /* the tables' numbers are below this */
#define SCHEMA_FIELDS_MAX 256
#define NO_FIELD SIZE_MAX

extern const char kernel_schema[], storage_schema[], drivers_schema[];

/* Numbers come before CODING_FUNCTION, which may be either, and bytes after it. */
enum coding {
	CODING_U32,
	CODING_S32,
	CODING_U64,
	CODING_S64,
	CODING_DEVICE,
	CODING_POINTER,
	CODING_FUNCTION,
	CODING_STRING,
	CODING_BYTES,
	CODING_LIST,
	CODING_COUNT
};

struct coding_traits {
	const char *suffix; /* in the notation above */
	enum field_form form;
	const char *conversion; /* that prints it, unless a layout says otherwise */
};

extern const struct coding_traits codings[CODING_COUNT];

struct schema_field {
	struct str name;
	uint64_t number;
	enum coding coding;
	unsigned tag; /* on the wire, if that takes one byte; else more than a byte holds */
};

struct schema {
	struct str system, name;
	struct schema_field *fields;
	size_t field_count;
};

/* Of the first event of that name; empty if there is none. */
struct str schema_system_of(struct str event);
/* False if the tables lack the number. A NUL follows the name. */
bool schema_find(struct schema *schema, unsigned number, struct arena *arena);
/* Sets the fields. They point into `text`, which must be followed by a byte that is no digit. */
void schema_parse_fields(struct schema *schema, struct str text, struct arena *arena);
/* The index of the field of that name, or NO_FIELD. */
size_t schema_field_named(const struct schema *schema, struct str name);

#endif
