/* ftfmt's kinds. ftfmt(1) says what each key means. */
#ifndef RECORDS_EVENT_KINDS_H
#define RECORDS_EVENT_KINDS_H

#include "line/kinds.h"

#define ARGUMENT_PREFIX "arg_"
#define GRAPH_TRACER "function_graph"

enum style { STYLE_KERNEL, STYLE_SYSTRACE, STYLE_OF_INPUT };

enum {
	EVENT_EVENT,
	EVENT_SYSTEM,
	EVENT_COMM,
	EVENT_FLAGS,
	EVENT_FORMAT, /* only where an earlier FORMAT has the same system and name */
	EVENT_INSTANCE,
	EVENT_CLOCK,
	EVENT_DURATION,
	EVENT_TEXT,
	EVENT_RETVAL,
};

/* What the text needs to know of the recording as a whole. */
enum { TRACE_STYLE, TRACE_CPUS, TRACE_RELEASE, TRACE_TRACER };

/* A process of a Perfetto trace, whose name may be longer than any `comm`. */
enum { PROCESS_NAME };

/* A member of an enumeration that a format names, from BTF. */
enum { CONSTANT_NAME, CONSTANT_VALUE };

/* Where the kernel or a module lay when an instance was traced, and where the symbols have it. */
enum { RELOCATION_INSTANCE, RELOCATION_FROM, RELOCATION_TO };

enum { KIND_TRACE, KIND_PROCESS, KIND_CONSTANT, KIND_RELOCATION, FTRACE_SIDEBAND_KIND_COUNT };

extern const struct kind event_kind, ftrace_sideband_kinds[FTRACE_SIDEBAND_KIND_COUNT];

#endif
