/* Markers, which all print as tracing_mark_write. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
const char *const marker_layouts[] = {
	"ftrace/print: {buf}",
	"systrace/0: {flag:+marker}|{pid}|{name}|{value}",
	"lwis/tracing_mark_write: {type:c}|{pid}|lwis-{lwis_name}:{func_name}|{value}",
	/* Each vendor has one of these three sets of fields, and some have changed from the last to another. */
	"tracing_mark_write: {type:c}|{pid}|{name}|{value}",
	"tracing_mark_write: {trace_type:c}|{pid}|{trace_name}[[|{value}]]",
	"tracing_mark_write: {trace_begin?B:E}|{pid}|{trace_name}",
	NULL
};

const char *const marker_names[] = {
	"marker: B,E,C",
	NULL
};
