#include "hwtrace/source.h"

#include "cli/source.h"

#define PIECE_MAX (16 * KIB)

struct router {
	struct hwtrace *trace;
	const struct sink *others;
};

static void route(void *context, const struct record *record)
{
	struct router *router = context;

	if (!hwtrace_take(router->trace, record))
		sink_put(router->others, record);
}

/* Waits for no more bytes than it takes to be sure, so that a live pipe is not held up. */
static bool is_recognized(struct input *in, const struct trace_format *format)
{
	for (;;) {
		size_t len = size_min(input_buffered(in), SNIFF_MAX);
		enum confidence confidence = format->recognize(in->pos, len);

		if (confidence == CONFIDENCE_SURE || len == SNIFF_MAX || !input_need(in, len + 1))
			return confidence != CONFIDENCE_NONE;
	}
}

void hwtrace_read(struct tool *tool, enum format format, bool is_trusted, struct hwtrace *trace,
		  const struct sink *others)
{
	if (format == FORMAT_PERF || format == FORMAT_LINES) {
		source_read(tool, format, &(struct perf_options){ .aux_piece_size = PIECE_MAX },
			    &(struct sink){ route, &(struct router){ trace, others } });
	} else if (format == FORMAT_RAW) {
		if (is_trusted || tool_format_is_forced(tool) || is_recognized(&tool->in, trace->format))
			for (struct str bytes; (bytes = input_some(&tool->in, PIECE_MAX)).len;)
				hwtrace_take_bare(trace, bytes);
		else
			tool_reject_input(tool);
	}
	hwtrace_finish(trace);
}

void hwtrace_print_dump(struct tool *tool, const char *layout)
{
	tool_print_text(tool, layout);
	if (tool->filter.where.text)
		diag_usage("%s prints whole buffers: --where does not apply", layout);
}

void hwtrace_warn_empty(const struct hwtrace *trace, const char *what)
{
	const char *hint = trace->identity != TRACE_FOREIGN	   ? ""
			   : trace->foreign_type == TRACE_ARM_SPE  ? "; its trace is Arm SPE, which spedec reads"
			   : trace->foreign_type == TRACE_HISI_PTT ? "; its trace is HiSilicon PTT, which pttdec reads"
								   : "; its hardware trace is of another kind";

	if (trace->diag->status == STATUS_CLEAN)
		diag_warn(trace->diag, "the input holds no %s%s", what, hint);
}

void hwtrace_emit(void *tool, const struct record *record)
{
	tool_emit(tool, record);
}
