/* A type of event. Most of a recording's never occur, so a description is only parsed and compiled on first use. */
#ifndef FTRACE_TYPE_H
#define FTRACE_TYPE_H

#include "ftrace/sink.h"
#include "tracefmt/program.h"

#define BODY_LIMIT (1 * MIB)
#define ARGUMENT_WORDS_FIELD "args"

enum {
	TRAIT_UNNAMED = 1,     /* no "name: " before the body */
	TRAIT_OWN_NEWLINE = 2, /* a newline at the end of the body is the end of the line */
	TRAIT_MESSAGE = 4,     /* the body is "writer: message" */
	TRAIT_STACK = 8,       /* a line for each caller */
	TRAIT_GRAPH_ENTRY = 16,
	TRAIT_GRAPH_EXIT = 32,
	TRAIT_ARGUMENT_WORDS = 64, /* that field may hold a function's arguments, still without names */
	TRAIT_PROBE = 128,	   /* a string without even its NUL could not be read */
};

/* Returns the end of the text, which is past env->end if it was cut. */
typedef char *put_body_function(char *to, const struct print_env *env, const struct ftrace_event *event);

/* Which events of a type --event keeps. */
enum selection_rule { SELECT_NONE, SELECT_ALL, SELECT_BY_WRITER, SELECT_WITH_OWNER };

/* The kernel writes a stack as an event of its own, after the one that it belongs to. */
enum stack_kind { STACK_NONE, STACK_OF_KERNEL, STACK_OF_USER };

/* What each event needs comes first. Most of it is set by type_prepare(). */
struct event_type {
	enum demand demand; /* the sink's answer */
	unsigned traits;
	const struct span_role *span_role; /* the pairing's, once it has been asked */
	struct traced_kernel *kernel;
	struct catalog *catalog;
	enum selection_rule selection;
	enum stack_kind stack_kind;
	bool has_lazy_depth; /* its format has LAZY_DEPTH_FIELD */
	bool is_ready;
	bool is_reviewed;	 /* the filter has asked whether it could keep any of its events */
	bool lacks_program;	 /* its print format does not compile, so the body is name=value */
	bool has_fields_program; /* which `program` then writes faster, if no field is absent */
	bool has_duplicate_name; /* an earlier type has the same system and name */
	bool is_formatless;	 /* stands in for one that EVENT lines name and no FORMAT line describes */
	bool is_text;		 /* formatless too: its events were read as text, and their one value is the body */
	const struct text_form *text_form;	 /* of a formatless type, if its body may be other than name=value */
	const struct payload_plan *payload_plan; /* made when first needed */
	struct str head;			 /* "name: ", fit to print, with PUT_MAX bytes of slack */
	put_body_function *put_body;		 /* NULL if the program writes the body */
	struct print_program program;
	struct print_program arguments; /* of a function; without steps if the format has none */
	struct event_format format;
	const struct extra *keys; /* how a record line spells each field */
	uint64_t id;
	struct str system, name, text;
};

void type_prepare(struct event_type *type, struct arena *arena);

static inline bool is_written_by_program(const struct ftrace_event *event)
{
	const struct event_type *type = event->type;

	if (!type->put_body)
		return true;
	for (size_t i = 0; type->has_fields_program && i < type->format.field_count; i++)
		if (value_is_absent(event->values[i]))
			return false;
	return type->has_fields_program;
}

static inline char *type_put_body(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	const struct event_type *type = event->type;

	return is_written_by_program(event) ? program_run(&type->program, event->values, to, env)
					    : type->put_body(to, env, event);
}

/* The named field of an event, if it is a number. */
uint64_t event_number(const struct ftrace_event *event, const char *name, uint64_t otherwise);
/* The same for bytes; empty if it has none. */
struct str event_bytes(const struct ftrace_event *event, const char *name);

#endif
