#include "ftrace/input/side_files.h"

#include "codec/unpack_input.h"
#include "tracefmt/metadata.h"

static void read_symbols(struct ftrace_recording *recording, struct input *in)
{
	const struct symtab *table = &recording->catalog.kernel.symbols.table;
	bool has_hidden_addresses = false;
	struct kallsym symbol;
	struct str line;

	if (input_is_utf16(in)) {
		diag_warn(in->diag, "%s is UTF-16 text; convert it with 'iconv -f UTF-16 -t UTF-8'", in->name);
		return;
	}
	while (input_line(in, &line)) {
		tracing_emit_table(PART_KALLSYMS, line, &recording->metadata);
		if (!table->symbols.count)
			has_hidden_addresses |= kallsyms_parse_line(line, &symbol);
	}
	if (table->symbols.count)
		return;
	diag_warn(in->diag, "%s %s", in->name,
		  has_hidden_addresses ? "has no symbol with an address; kptr_restrict may hide them"
		  : in->line_number    ? "has no line of the form of /proc/kallsyms"
				       : "is empty");
}

static void read_btf(struct ftrace_recording *recording, struct input *in)
{
	catalog_read_btf(&recording->catalog, in, in->name);
}

static void load(const struct side_file_offer *offer, void (*read)(struct ftrace_recording *, struct input *))
{
	struct input in;

	side_file_lend(offer->file, &in);
	input_unpack(&in);
	read(offer->recording, &in);
	input_close(&in);
}

static void load_symbols(void *offer)
{
	load(offer, read_symbols);
}

static void load_btf(void *offer)
{
	load(offer, read_btf);
}

void offer_kallsyms(struct side_file_offer *offer, struct side_file *file, struct ftrace_recording *recording)
{
	*offer = (struct side_file_offer){ .file = file, .recording = recording };
	if (!file->path)
		return;
	recording_offer_symbols(recording, load_symbols, offer);
	recording->catalog.keeps_symbols = true;
}

void offer_btf(struct side_file_offer *offer, struct side_file *file, struct ftrace_recording *recording)
{
	*offer = (struct side_file_offer){ .file = file, .recording = recording };
	if (file->path)
		recording_offer_btf(recording, load_btf, offer);
}
