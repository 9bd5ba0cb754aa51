/* Events as lines of text: the kernel's `trace` file, or systrace. */
#ifndef FTRACE_OUTPUT_TEXT_H
#define FTRACE_OUTPUT_TEXT_H

#include "base/diag.h"
#include "base/output.h"
#include "ftrace/type.h"
#include "records/event_kinds.h"

struct text_options {
	enum style style;
	bool verbatim, shows_tgid, shows_offsets, shows_ns, names_instances;
	bool shows_graph_time, shows_tail, shows_retaddr, shows_retval, shows_hex_retval;
	bool follows_tracer; /* every type of event is kept, so a call graph that the trace announces will come */
};

#define TASK_COLUMNS_KEPT 256

/* The start of a line, up to the flags. A trace has few tasks, and each has many events. */
struct task_columns {
	char text[64];
	int64_t cpu, tid, tgid;
	char comm[16];
	uint8_t comm_len, len; /* the second is 0 while there is none */
	bool has_comm;
	char padding[21]; /* to a power of two */
};

struct text_printer {
	struct text_options options;
	struct output *out;
	struct diag *diag;
	char *body; /* of the event at hand */
	struct print_env env;
	bool has_heading, style_is_fixed;
	bool has_realtime_flags; /* the first event, and so the heading */
	struct buffer recording; /* the name of the file whose metadata goes by, if there are several */
	unsigned cpu_digits;
	struct table graphs;				/* by buffer and CPU */
	struct table graph_buffers;			/* those whose events are all part of a call graph */
	uint64_t second_start;				/* of the last line */
	struct word seconds;				/* second_start, as the prefix spells it */
	struct task_columns columns[TASK_COLUMNS_KEPT]; /* by task and CPU */
};

/* Takes the value of --options, or NULL. A mistake is a usage error. */
void text_options_parse(struct text_options *options, const char *list);
void text_init(struct text_printer *text, struct text_options options, struct output *out, struct diag *diag);
/* Not escaped, and without the newline that ends a message. It lasts until the next call. */
struct str text_body(struct text_printer *text, const struct ftrace_event *event);
/* The same for a part of the body. */
struct str text_of_program(struct text_printer *text, const struct print_program *program,
			   const struct ftrace_event *event);
void text_event(struct text_printer *text, const struct ftrace_event *event);
void text_lost(struct text_printer *text, const struct event_loss *loss);
/* Text that the kernel wrote, with a heading of its own. */
void text_copy(struct text_printer *text, struct str lines);
/* Takes any record, and keeps what it says of the style. */
void text_note(struct text_printer *text, const struct record *record);
/* Writes the heading, if that is still to do. `traits` are those of the first event. */
void text_heading(struct text_printer *text, unsigned traits, struct str first_event);
void text_free(struct text_printer *text);

/* In graph.c. From now on the events of that buffer are part of a call graph. */
void graph_begin(struct text_printer *text, struct str instance);
/* False if the event is no part of one, and needs an ordinary line. */
bool graph_event(struct text_printer *text, const struct ftrace_event *event);

/* What the prefix and the call graph share. */
char *text_put_time(struct text_printer *text, char *to, const struct ftrace_event *event); /* not rounded */
char *text_put_instance(const struct text_printer *text, char *to, const struct ftrace_event *event);

ALWAYS_INLINE char *text_put(const struct text_printer *text, char *to, struct str bytes)
{
	return text->options.verbatim ? put_bytes(to, bytes.data, bytes.len) : escape(to, bytes, ESCAPE_PROSE);
}

#endif
