/* A type of event. Most of a recording's never occur, so a description is only parsed and compiled on first use. */
#ifndef FTRACE_TYPE_H
#define FTRACE_TYPE_H

#include "ftrace/layouts.h"
#include "ftrace/sink.h"
#include "tracefmt/program.h"

#define BODY_LIMIT (1 * MIB)

/* Which events of a type --event keeps. */
enum selection_rule { SELECT_NONE, SELECT_ALL, SELECT_BY_WRITER };

/* What each event needs comes first. Most of it is set by type_prepare(). */
struct event_type {
	enum demand demand; /* the sink's answer */
	unsigned traits;
	struct traced_kernel *kernel;
	struct catalog *catalog;
	enum selection_rule selection;
	bool is_ready;
	bool is_namesake;   /* an earlier type has the same system and name */
	bool is_formatless; /* stands in for one that EVENT lines name and no FORMAT line describes */
	const struct payload_plan *payload_plan; /* made when first needed */
	struct span head;			 /* "name: ", fit to print, with PUT_MAX bytes of slack */
	struct print_program program;		 /* without steps, the body is name=value */
	struct event_format format;
	const struct extra *keys; /* how a record line spells each field */
	uint64_t id;
	struct span system, name, text;
};

void type_prepare(struct event_type *type, struct arena *arena);
char *type_put_fields(char *to, const struct print_env *env, const struct ftrace_event *event);

/* Returns the end of the text, which is past env->end if it was cut. */
static inline char *type_put_body(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	const struct print_program *program = &event->type->program;

	return program->steps ? program_run(program, event->values, to, env) : type_put_fields(to, env, event);
}

/* The named field of an event, if it is a number. */
uint64_t event_number(const struct ftrace_event *event, const char *name, uint64_t otherwise);

#endif
