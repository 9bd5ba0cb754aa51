#include "stack/input/source.h"

#include "cli/record_source.h"
#include "hwtrace/source.h"
#include "hwtrace/spe/decoder.h"
#include "hwtrace/spe/sync.h"
#include "stack/input/text_readers.h"
#include "stack/layout/dump.h"

static void take_for_stacks(void *context, const struct record *r)
{
	struct stack_inputs *s = context;

	/* The formats have come by the first sample. Other lines bring their keys with them. */
	if (UNLIKELY(!s->had_samples) && r->kind == &perf_kinds[KIND_SAMPLE] && s->inputs.count == 1 && !r->extra_count)
		key_set_check_guesses(&s->tool->keys);
	if (stack_builder_take(s->builder, r)) {
		s->had_samples = true;
	} else if (s->run == RUN_NOW) {
		s->had_samples |= s->tool->prints_records &&
				  (r->kind == &stack_kinds[KIND_REPORT] || r->kind == &stack_kinds[KIND_CALL] ||
				   r->kind == &stack_kinds[KIND_TREE] || r->kind == &common_kinds[KIND_GROUP]);
		sink_put(&s->tool->sink, r);
	}
}

static void take_for_frame_lines(void *context, const struct record *r)
{
	struct stack_inputs *s = context;

	/* A line goes straight through, unless its fate depends on others. */
	if (r->kind != &stack_kinds[KIND_FRAME] || s->options->request.weight == WEIGHT_OFF_CPU ||
	    s->tool->filter.expression.given || s->options->changes_stacks || s->options->wants_branches) {
		take_for_stacks(s, r);
		return;
	}
	s->had_samples = s->builder->has_read_frames = true;
	if (stack_builder_keeps(s->builder, r))
		frame_lines_copy(s->frame_lines, r);
}

static void take_for_dump(void *context, const struct record *r)
{
	struct stack_inputs *s = context;
	enum perf_kind kind = perf_kind_of(r);
	struct record as_data;

	if (kind == KIND_SAMPLE) {
		s->had_samples = true;
		if (stack_builder_keeps(s->builder, r))
			dump_record(&s->tool->out, r);
	} else if (kind == KIND_CALLCHAIN_DEFERRED) {
		/* No later tool needs it, so it is filtered as a sample is. It has no comm. */
		as_data = *r;
		as_data.kind = &perf_kinds[KIND_SAMPLE];
		as_data.present = 0;
		if (s->tool->filter.comms.text || filter_keeps(&s->tool->filter, &as_data))
			dump_record(&s->tool->out, r);
	}
}

/* Decodes Arm SPE among the records, as `spedec --all` would. */
struct spe_route {
	struct hwtrace trace;
	struct spe_session session;
	struct spe_decoder decoder;
	struct sink next;
	struct stack_builder *builder;
	bool has_samples;
	bool is_among_samples; /* of a recording without SPE, so the next one can go straight to the builder */
};

NEVER_INLINE void route_spe(struct spe_route *route, const struct record *r)
{
	route->has_samples |= r->kind->role == ROLE_DATA && r->kind != &perf_kinds[KIND_AUXDATA];
	route->has_samples &= r->kind != &perf_kinds[KIND_ATTR]; /* which begins another recording */
	/* AUXTRACE_INFO comes before the samples, and other recordings are spared a second history of their threads. */
	if (route->has_samples && route->trace.identity != TRACE_OURS && r->kind != &perf_kinds[KIND_AUXTRACE_INFO]) {
		sink_put(&route->next, r);
	} else if (!hwtrace_take(&route->trace, r)) {
		session_note(&route->session, r);
		sink_put(&route->next, r);
	}
	route->is_among_samples = r->kind == &perf_kinds[KIND_SAMPLE] && route->trace.identity != TRACE_OURS;
}

static void take_record(void *context, const struct record *r)
{
	struct spe_route *route = context;

	if (route->is_among_samples && r->kind == &perf_kinds[KIND_SAMPLE])
		stack_builder_take(route->builder, r);
	else
		route_spe(route, r);
}

static void read_records(void *context, struct source *source)
{
	struct stack_inputs *s = context;
	uint64_t named = key_set_fields(&s->tool->keys, &perf_kinds[KIND_SAMPLE], KEY_ANY_USE);
	struct perf_options options = { .unused_fields = ~(named | BIT(SAMPLE_USER_STACK)),
					.aux_piece_size =
						s->tool->prints_records && selection_has(&s->tool->selection,
											 &perf_kinds[KIND_AUXDATA])
							? 0
							: PIECE_MAX };
	struct spe_route *route;

	s->builder->meets_no_lines = source_format(source) == FORMAT_PERF;
	if (s->dumps) {
		source_read_records(source, &options, &(struct sink){ .take = take_for_dump, .context = s });
		return;
	}
	route = mem_zeroed(1, sizeof *route);
	route->next = (struct sink){ .take = s->frame_lines ? take_for_frame_lines : take_for_stacks, .context = s };
	route->builder = s->builder;
	route->session.diag = &s->tool->diag;
	spe_decoder_init(&route->decoder, &route->trace, &route->session, &route->next);
	hwtrace_init(&route->trace, &spe_format, &spe_record_decoder, &route->decoder, &s->tool->diag);
	source_read_records(source, &options, &(struct sink){ .take = take_record, .context = route });
	hwtrace_finish(&route->trace);
	session_finish(&route->session);
	free(route);
}

static void read_text(void *context, struct source *source)
{
	struct stack_inputs *s = context;

	if (!s->dumps) {
		diag_warn(
			&s->tool->diag,
			"the input does not begin with a record line, and holds no stacks of perf script, bpftrace or "
			"bcc, and no folded ones; for the text of 'perf report -D' use --dump");
		read_records(s, source);
		return;
	}
	if (!dump_text(&source->in, &s->tool->out))
		diag_warn(&s->tool->diag, "the text holds no callchain as 'perf report -D' prints them");
	s->had_samples = true;
}

static bool is_script(void *context, struct input *in)
{
	return !((struct stack_inputs *)context)->dumps && looks_like_script(in);
}

static bool is_folded(void *context, struct input *in)
{
	return !((struct stack_inputs *)context)->dumps && looks_folded(in);
}

static bool is_bpf(void *context, struct input *in)
{
	return !((struct stack_inputs *)context)->dumps && looks_like_bpf_stacks(in);
}

static void read_named(void *context, struct source *source)
{
	struct stack_inputs *s = context;

	if (s->dumps)
		read_text(s, source);
	else if (source_format(source) == FORMAT_SCRIPT)
		script_read(s->builder, &source->in);
	else if (source_format(source) == FORMAT_BPF)
		bpf_stacks_read(s->builder, &source->in);
	else
		folded_read(s->builder, &source->in);
	s->had_samples = true;
}

/* A tracepoint's line, and bcc's for a thread, may end in a number, as a folded stack does. */
const struct input_format stack_formats[] = {
	{ FORMAT_SCRIPT, 1U << FORMAT_TEXT, is_script, read_named },
	{ FORMAT_BPF, 1U << FORMAT_TEXT, is_bpf, read_named },
	{ FORMAT_FOLDED, 1U << FORMAT_TEXT, is_folded, read_named },
	{ FORMAT_TEXT, 1U << FORMAT_TEXT, NULL, read_text },
	RECORD_FORMATS(read_records),
	{ 0 },
};

void stack_inputs_init(struct stack_inputs *s, struct tool *tool, struct stack_options *options,
		       struct symbol_search search, const char *kallsyms)
{
	*s = (struct stack_inputs){ .tool = tool, .options = options, .search = search };
	side_file_open(&s->kallsyms, kallsyms, &tool->diag);
	s->search.kallsyms = kallsyms ? &s->kallsyms : NULL;
	s->search.files = &s->files;
	s->search.last_kallsyms = &s->last_kallsyms;
}

void stack_inputs_add(struct stack_inputs *s, const char *path, enum run_id run)
{
	*ARRAY_ADD(&s->inputs) = (struct stack_input){ .path = path && strcmp(path, "-") ? path : NULL, .run = run };
}

static void open_input(struct stack_inputs *s, struct stack_input *input)
{
	s->tool->diag.file = s->inputs.count > 2 || input->run == RUN_BASE || s->tool->options.operand_count > 1
				     ? input->path
				     : NULL;
	if (!input->is_open)
		input->source =
			source_open(s->tool, input->path, input->run == RUN_NOW ? s->tool->forced_format : NULL, s);
	input->is_open = true;
}

void stack_inputs_open(struct stack_inputs *s, bool allows_fractions)
{
	bool has_fractions = false;

	FOR_EACH (input, s->inputs.items, s->inputs.count) {
		open_input(s, input);
		s->has_folded |= (BIT(FORMAT_FOLDED) | BIT(FORMAT_BPF)) >> source_format(&input->source) & 1;
		allows_fractions &= source_format(&input->source) == FORMAT_FOLDED;
		has_fractions |= allows_fractions && folded_has_fractions(&input->source.in);
		/* There may be more shards than descriptors. */
		if (s->inputs.count > 2 && input->path && input->source.format &&
		    S_ISREG(input_status(input->path).st_mode)) {
			input_close(&input->source.in);
			input->is_open = false;
		}
	}
	s->options->counts_fractions = allows_fractions && has_fractions;
}

static void read_input(struct stack_inputs *s, struct stack_input *input)
{
	struct stat status = input_status(input->path);
	struct symbol_search search = s->search;
	struct stack_builder builder;

	open_input(s, input);
	search.recording = input->path;
	if (S_ISREG(status.st_mode))
		search.written = status.st_mtim;
	s->events[s->run].recording++;
	s->tool->diag.bytes_read = 0;
	filter_forget_start(&s->tool->filter);
	stack_builder_init(s->builder = &builder, s->options, &s->tool->filter, &s->events[s->run], &search);
	builder.sample_count = s->sample_count;
	source_read(&input->source, s);
	if (off_cpu_lacks_cpus(&builder.off_cpu))
		diag_fatal(
			"--weight off-cpu needs the switches of all CPUs in time order, as a thread may come back on another; read "
			"the whole recording, or shards by pid");
	stack_builder_finish(&builder);
	s->sample_count = builder.sample_count;
	s->has_named_frames |= builder.has_read_frames && s->run == RUN_NOW;
	s->builder = NULL;
	s->tool->diag.file = NULL;
}

void stack_inputs_read(struct stack_inputs *s, enum run_id run)
{
	s->run = run;
	s->sample_count = 0;
	s->had_samples = false;
	/* Folded stacks come last, so that they can join an event of the others. */
	for (int folded = 0; folded <= 1; folded++)
		FOR_EACH (input, s->inputs.items, s->inputs.count)
			if (input->run == run && (source_format(&input->source) == FORMAT_FOLDED) == folded)
				read_input(s, input);
	if (!s->had_samples && s->tool->diag.status == STATUS_CLEAN)
		diag_warn(&s->tool->diag, s->dumps ? "the input holds no SAMPLE lines, which --dump needs"
						   : "the input holds no samples");
}

void stack_inputs_free(struct stack_inputs *s)
{
	FOR_EACH (events, s->events, RUN_COUNT)
		events_free(events);
	side_file_close(&s->kallsyms);
	object_files_free(&s->files);
	kallsyms_table_free(&s->last_kallsyms);
	free(s->inputs.items);
}
