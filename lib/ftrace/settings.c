#include "ftrace/settings.h"

#include <errno.h>

#include "base/parse.h"
#include "codec/unpack_input.h"
#include "tracefmt/metadata.h"

void settings_trace_options(struct text_options *options, const char *list)
{
	const struct {
		const char *name;
		bool *flag;
	} known[] = {
		{ "record-tgid", &options->shows_tgid },
		{ "sym-offset", &options->shows_offsets },
		{ "funcgraph-abstime", &options->shows_graph_time },
		{ "funcgraph-tail", &options->shows_tail },
		{ "funcgraph-retaddr", &options->shows_retaddr },
		{ "funcgraph-retval", &options->shows_retval },
		{ "funcgraph-retval-hex", &options->shows_hex_retval },
	};

	for (struct str rest = str_of(list ? list : ""); rest.len;) {
		struct str name = str_trim(str_split(&rest, ','));
		size_t i = 0;

		while (i < COUNT_OF(known) && !str_is(name, known[i].name))
			i++;
		if (i == COUNT_OF(known))
			diag_usage("--options takes record-tgid, sym-offset, and funcgraph-abstime, -tail, -retaddr, "
				   "-retval and -retval-hex, not '%.*s'",
				   STR_ARGS(name));
		*known[i].flag = true;
	}
}

void settings_constants(struct traced_kernel *kernel, const char *list)
{
	struct intern *constants = &kernel->constants;

	for (struct str rest = str_of(list ? list : ""); rest.len;) {
		struct str item = str_split(&rest, ','), value = item, name = str_trim(str_split(&value, '='));
		uint64_t *number = arena_alloc(&constants->arena, sizeof *number);

		value = str_trim(value);
		if (!name.len || (!parse_unsigned(value, number) && !parse_signed(value, (int64_t *)number)))
			diag_usage("--define takes NAME=NUMBER, not '%.*s'", STR_ARGS(item));
		intern_add(constants, name)->value = number;
	}
}

static void load_symbols(void *context)
{
	struct symbol_file *file = context;
	const struct symtab *table = &file->recording->catalog.kernel.symbols.table;
	bool has_hidden_addresses = false;
	struct kallsym symbol;
	struct str line;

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

static void load_btf(void *context)
{
	struct symbol_file *file = context;

	input_unpack(&file->in);
	catalog_read_btf(&file->recording->catalog, &file->in, file->in.name);
}

static bool open_file(struct ftrace_recording *recording, const char *path, struct symbol_file *file)
{
	*file = (struct symbol_file){ .in.fd = -1, .recording = recording };
	if (path && !input_open(&file->in, path, recording->catalog.diag))
		diag_fatal("cannot open %s: %s", path, strerror(errno));
	return path;
}

void settings_symbols(struct ftrace_recording *recording, const char *path, struct symbol_file *file)
{
	if (!open_file(recording, path, file))
		return;
	recording_offer_symbols(recording, load_symbols, file);
	recording->catalog.keeps_symbols = true;
}

void settings_btf(struct ftrace_recording *recording, const char *path, struct symbol_file *file)
{
	if (open_file(recording, path, file))
		recording_offer_btf(recording, load_btf, file);
}
