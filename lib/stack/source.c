#include "stack/source.h"

#include <errno.h>

#include "stack/layout/dump.h"

void stack_source_open(struct stack_source *s, const char *path, struct stack_options *options,
		       struct symbol_search search, const char *kallsyms)
{
	struct tool *tool = s->tool;
	struct filter *filter = s->is_base ? &s->base_filter : &tool->filter;
	struct stat status = input_status(path);

	if (kallsyms && !input_open(search.kallsyms = &s->kallsyms, kallsyms, &tool->diag))
		diag_fatal("cannot open %s: %s", kallsyms, strerror(errno));
	s->kallsyms.hides_progress = true;
	search.recording = path;
	if (S_ISREG(status.st_mode))
		search.written = status.st_mtim;
	/* A relative --time counts from each input's own start. */
	for (enum column column = COLUMN_TIME; s->is_base && column < COLUMN_COUNT; column++)
		filter_set(filter, column, tool->filter.columns[column].text);
	if (s->is_base)
		filter_set_where(filter, tool->filter.where.text, &tool->spec->kinds);
	filter->defers_where = !s->dumps;
	stack_builder_init(&s->builder, options, filter, &search);
	s->builder.frame_reader.keeps_lines = s->frame_lines;

	tool->diag.file = s->is_base ? path : NULL;
	s->format = tool_open_path(tool, path);
	if (s->format == FORMAT_TEXT && !s->dumps && looks_folded(&tool->in))
		s->format = FORMAT_FOLDED;
	s->directory = tool->directory;
	s->in = tool->in;
	tool->in = (struct input){ .fd = -1 };
}

static void take_for_stacks(void *context, const struct record *r)
{
	struct stack_source *s = context;
	bool was_used = stack_builder_take(&s->builder, r);

	s->had_input |= was_used;
	if (was_used || s->is_base)
		return;
	s->had_input |=
		s->tool->prints_records && (r->kind == &stack_kinds[KIND_REPORT] || r->kind == &stack_kinds[KIND_CALL]);
	tool_emit(s->tool, r);
}

static void take_for_frame_lines(void *context, const struct record *r)
{
	struct stack_source *s = context;

	/* A line goes straight through, unless its fate depends on others. */
	if (r->kind != &stack_kinds[KIND_FRAME] || s->builder.options->request.weight == WEIGHT_OFF_CPU ||
	    s->tool->filter.where.text) {
		take_for_stacks(s, r);
		return;
	}
	s->had_input = s->builder.has_read_frames = true;
	if (stack_builder_keeps(&s->builder, r))
		frame_lines_copy(s->frame_lines, r);
}

static void take_for_dump(void *context, const struct record *r)
{
	struct stack_source *s = context;
	enum perf_kind kind = perf_kind_of(r);
	struct record as_data;

	if (kind == KIND_SAMPLE) {
		s->had_input = true;
		if (stack_builder_keeps(&s->builder, r))
			dump_record(&s->tool->out, r);
	} else if (kind == KIND_CALLCHAIN_DEFERRED) {
		/* No later tool needs it, so it is filtered as a sample is. */
		as_data = *r;
		as_data.kind = &perf_kinds[KIND_SAMPLE];
		if (filter_keeps(&s->tool->filter, &as_data))
			dump_record(&s->tool->out, r);
	}
}

static void read_records(struct stack_source *s)
{
	struct tool *tool = s->tool;
	struct sink sink = { s->dumps ? take_for_dump : s->frame_lines ? take_for_frame_lines : take_for_stacks, s };
	bool needs_all = sample_request_has_keys(&s->builder.options->request) || tool->filter.where.text;

	if (s->format == FORMAT_TEXT)
		diag_warn(&tool->diag, "the input does not begin with a record line or a folded stack; for the text of "
				       "'perf report -D' use --dump, and in place of that of 'perf script' give the "
				       "recording itself");
	s->builder.meets_no_spe = s->format == FORMAT_PERF;
	source_read(tool, s->format == FORMAT_PERF ? FORMAT_PERF : FORMAT_LINES,
		    &(struct perf_options){ .unused_fields = needs_all ? 0 : ~STACK_BUILDER_SAMPLE_FIELDS }, &sink);
	if (!s->had_input && tool->diag.status == STATUS_CLEAN)
		diag_warn(&tool->diag,
			  s->dumps ? "the input holds no SAMPLE lines, which --dump needs"
				   : "the input holds no samples; Arm SPE data must go through 'spedec --all' first");
}

void stack_source_read(struct stack_source *s)
{
	struct tool *tool = s->tool;

	tool->in = s->in;
	tool->directory = s->directory;
	tool->diag.file = s->is_base ? s->builder.resolver.objects.search.recording : NULL;
	if (s->dumps && (s->format == FORMAT_TEXT || s->format == FORMAT_FOLDED)) {
		if (!dump_text(&tool->in, &tool->out))
			diag_warn(&tool->diag, "the text holds no callchain as 'perf report -D' prints them");
	} else if (s->format == FORMAT_FOLDED) {
		stack_builder_read_folded(&s->builder, &tool->in);
	} else if (s->format != FORMAT_NONE) {
		read_records(s);
	}
	if (off_cpu_lacks_cpus(&s->builder.off_cpu))
		diag_fatal(
			"--weight off-cpu needs the switches of all CPUs in time order, as a thread may come back on another; read "
			"the whole recording, or shards by pid");
	stack_builder_flush(&s->builder);
	input_close(&tool->in);
	tool->diag.file = NULL;
}

void stack_source_close(struct stack_source *s)
{
	if (s->kallsyms.diag)
		input_close(&s->kallsyms);
	filter_finish(&s->base_filter, &s->tool->diag);
	stack_builder_free(&s->builder);
}
