#include "ftrace/settings.h"

#include <errno.h>

#include "base/parse.h"
#include "tracefmt/metadata.h"

void settings_trace_options(struct text_options *options, const char *list)
{
	for (struct span rest = span_of(list ? list : ""); rest.len;) {
		struct span name = span_trim(span_split(&rest, ','));

		if (span_is(name, "record-tgid"))
			options->shows_tgid = true;
		else if (span_is(name, "sym-offset"))
			options->shows_offsets = true;
		else if (span_is(name, "funcgraph-abstime"))
			options->shows_graph_time = true;
		else
			diag_usage("--options takes record-tgid, sym-offset and funcgraph-abstime, not '%.*s'",
				   SPAN_ARGS(name));
	}
}

void settings_constants(struct traced_kernel *kernel, const char *list)
{
	struct intern *constants = &kernel->constants;

	for (struct span rest = span_of(list ? list : ""); rest.len;) {
		struct span item = span_split(&rest, ','), value = item, name = span_trim(span_split(&value, '='));
		uint64_t *number = arena_alloc(&constants->arena, sizeof *number);

		value = span_trim(value);
		if (!name.len || (!parse_unsigned(value, number) && !parse_signed(value, (int64_t *)number)))
			diag_usage("--define takes NAME=NUMBER, not '%.*s'", SPAN_ARGS(item));
		intern_add(constants, name)->value = number;
	}
}

static void load_symbols(void *context)
{
	struct symbol_file *file = context;
	struct span line;

	while (input_line(&file->in, &line))
		tracing_emit_table(PART_KALLSYMS, line, &file->recording->metadata);
	if (!file->recording->catalog.kernel.symbols.table.symbols.count)
		diag_warn(file->in.diag, "%s has no symbol with an address; kptr_restrict may hide them",
			  file->in.name);
}

void settings_symbols(struct ftrace_recording *recording, const char *path, struct symbol_file *file)
{
	*file = (struct symbol_file){ .in.fd = -1, .recording = recording };
	if (!path)
		return;
	if (!input_open(&file->in, path, recording->catalog.diag))
		diag_fatal("cannot open %s: %s", path, strerror(errno));
	recording_offer_symbols(recording, load_symbols, file);
	recording->catalog.keeps_symbols = true;
}
