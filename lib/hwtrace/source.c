#include "hwtrace/source.h"

#include "cli/record_source.h"

static void route(void *context, const struct record *record)
{
	struct hwtrace *trace = context;

	if (!hwtrace_take(trace, record))
		sink_put(&trace->others, record);
}

/* Waits for no more bytes than it takes to be sure, so that a live pipe is not held up. */
bool hwtrace_recognizes(const struct trace_format *format, struct input *in)
{
	for (;;) {
		size_t len = size_min(input_buffered(in), SNIFF_MAX);
		enum confidence confidence = format->recognize(in->pos, len);

		if (confidence == CONFIDENCE_SURE || len == SNIFF_MAX || !input_need(in, len + 1))
			return confidence != CONFIDENCE_NONE;
	}
}

void hwtrace_read(struct source *source, struct hwtrace *trace, struct sink others)
{
	trace->others = others;
	if (source_format(source) != FORMAT_RAW)
		source_read_records(source, &(struct perf_options){ .aux_piece_size = PIECE_MAX },
				    &(struct sink){ .take = route, .context = trace });
	else
		for (struct str bytes; (bytes = input_some(&source->in, PIECE_MAX)).len;)
			hwtrace_take_bare(trace, bytes);
	hwtrace_finish(trace);
}

void hwtrace_print_dump(struct tool *tool, const char *layout)
{
	tool_print_text(tool, layout);
	if (tool->filter.expression.given)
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
