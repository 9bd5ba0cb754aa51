#include "ftrace/settings.h"

#include <errno.h>

#include "base/parse.h"
#include "codec/unpack_input.h"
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
	const struct symtab *table = &file->recording->catalog.kernel.symbols.table;
	bool has_hidden_addresses = false;
	struct kallsym symbol;
	struct span line;

	input_unpack(&file->in);
	if (input_is_utf16(&file->in)) {
		diag_warn(file->in.diag, "%s is UTF-16 text; convert it with 'iconv -f UTF-16 -t UTF-8'",
			  file->in.name);
		return;
	}
	while (input_line(&file->in, &line)) {
		tracing_emit_table(PART_KALLSYMS, line, &file->recording->metadata);
		if (!table->symbols.count)
			has_hidden_addresses |= kallsyms_parse_line(line, &symbol);
	}
	if (table->symbols.count)
		return;
	diag_warn(file->in.diag, "%s %s", file->in.name,
		  has_hidden_addresses	 ? "has no symbol with an address; kptr_restrict may hide them"
		  : file->in.line_number ? "has no line of the form of /proc/kallsyms"
					 : "is empty");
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
