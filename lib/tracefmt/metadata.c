#include "tracefmt/metadata.h"

#include "base/parse.h"
#include "symbol/kallsyms.h"

#define NAME_LIMIT 256
#define TABLE_LINE_LIMIT MIB

static const char magic[] = "\x17\x08\x44tracing";

static bool cut_short(struct input *in)
{
	diag_damage(in->diag, input_offset(in), "the tracing metadata is cut short");
	return false;
}

static bool read_number(const struct tracing *tracing, struct input *in, size_t size, uint64_t *number)
{
	if (!input_need(in, size))
		return cut_short(in);
	*number = load_uint(in->pos, size, tracing->big);
	input_consume(in, size);
	return true;
}

static bool read_name(struct input *in, char *name, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (!input_need(in, 1))
			return cut_short(in);
		name[i] = (char)*in->pos;
		input_consume(in, 1);
		if (!name[i])
			return true;
	}
	diag_damage(in->diag, input_offset(in), "a name in the tracing metadata is longer than %zu bytes", size - 1);
	return false;
}

static bool read_size(const struct tracing *tracing, struct input *in, size_t width, size_t limit, uint64_t *size)
{
	if (!read_number(tracing, in, width, size))
		return false;
	if (*size > limit)
		diag_damage(in->diag, input_offset(in) - width,
			    "a text of %" PRIu64 " bytes in the tracing metadata is past the limit of %zu MiB", *size,
			    limit / MIB);
	return *size <= limit;
}

/* The text lasts until the next read. */
static bool read_description(const struct tracing *tracing, struct input *in, struct str *text)
{
	uint64_t size;

	if (!read_size(tracing, in, 8, TRACING_FORMAT_LIMIT, &size))
		return false;
	if (!input_need(in, (size_t)size))
		return cut_short(in);
	*text = str_to_nul(in->pos, (size_t)size);
	input_consume(in, (size_t)size);
	return true;
}

bool tracing_read_start(struct tracing *tracing, struct input *in)
{
	uint64_t endian, long_size, page_size;

	*tracing = (struct tracing){ 0 };
	if (!input_need(in, strlen(magic)) || memcmp(in->pos, magic, strlen(magic))) {
		diag_damage(in->diag, input_offset(in), "the tracing metadata lacks its magic number");
		return false;
	}
	input_consume(in, strlen(magic));
	if (!read_name(in, tracing->version, sizeof tracing->version) || !read_number(tracing, in, 1, &endian))
		return false;
	tracing->big = endian;
	if (!read_number(tracing, in, 1, &long_size) || !read_number(tracing, in, 4, &page_size))
		return false;
	tracing->long_size = (unsigned)long_size;
	tracing->page_size = (uint32_t)page_size;
	return true;
}

static bool read_headers(const struct tracing *tracing, struct input *in, const struct sink *sink)
{
	struct buffer page = { 0 };
	char name[NAME_LIMIT];
	struct record r;
	struct str text;
	bool whole = read_name(in, name, sizeof name) && read_description(tracing, in, &text);

	if (whole)
		buffer_add(&page, text.data, text.len);
	whole = whole && read_name(in, name, sizeof name) && read_description(tracing, in, &text);
	if (whole) {
		record_start(&r, &perf_kinds[KIND_TRACING]);
		record_set(&r, TRACING_ENDIAN, tracing->big);
		record_set(&r, TRACING_LONG_SIZE, tracing->long_size);
		record_set(&r, TRACING_PAGE_SIZE, tracing->page_size);
		record_set_str(&r, TRACING_HEADER_PAGE, buffer_str(&page));
		record_set_str(&r, TRACING_HEADER_EVENT, text);
		sink_put(sink, &r);
	}
	free(page.data);
	return whole;
}

void tracing_emit_format(struct str system, struct str description, const struct sink *sink)
{
	struct str rest = description;
	struct record r;
	uint64_t id;

	record_start(&r, &perf_kinds[KIND_FORMAT]);
	record_set_str(&r, FORMAT_SYSTEM, system);
	record_set_str(&r, FORMAT_DESCRIPTION, description);
	for (int lines = 0; lines < 2; lines++) {
		struct str value = str_split(&rest, '\n'), key = str_split(&value, ':');

		if (str_is(key, "name"))
			record_set_str(&r, FORMAT_EVENT, str_trim(value));
		else if (str_is(key, "ID") && parse_unsigned(str_trim(value), &id))
			record_set(&r, FORMAT_ID, id);
	}
	sink_put(sink, &r);
}

static bool read_formats(const struct tracing *tracing, struct input *in, const char *system, const struct sink *sink)
{
	uint64_t count;
	struct str text;

	if (!read_number(tracing, in, 4, &count))
		return false;
	for (; count; count--) {
		if (!read_description(tracing, in, &text))
			return false;
		if (!text.len) {
			diag_damage(in->diag, input_offset(in), "an event's format description is empty");
			return false;
		}
		tracing_emit_format(str_of(system), text, sink);
	}
	return true;
}

static bool read_systems(const struct tracing *tracing, struct input *in, const struct sink *sink)
{
	char system[NAME_LIMIT];
	uint64_t count;

	if (!read_number(tracing, in, 4, &count))
		return false;
	for (; count; count--)
		if (!read_name(in, system, sizeof system) || !read_formats(tracing, in, system, sink))
			return false;
	return true;
}

static bool parse_symbol(struct str line, struct record *r)
{
	struct kallsym symbol;

	if (!kallsyms_parse_line(line, &symbol))
		return false;
	record_start(r, &perf_kinds[KIND_KALLSYMS]);
	record_set(r, KALLSYMS_ADDR, symbol.address);
	record_set_data(r, KALLSYMS_TYPE, memchr(line.data + 1, symbol.type, line.len - 1), 1);
	record_set_str(r, KALLSYMS_SYM, symbol.name);
	if (symbol.module.len)
		record_set_str(r, KALLSYMS_MODULE, symbol.module);
	return true;
}

/* 0xADDRESS : "text" */
static bool parse_printk(struct str line, struct record *r)
{
	uint64_t address;

	if (!parse_hex(str_trim(str_split(&line, ':')), &address))
		return false;
	line = str_trim(line);
	if (line.len >= 2 && line.data[0] == '"' && line.data[line.len - 1] == '"')
		line = (struct str){ line.data + 1, line.len - 2 };
	record_start(r, &perf_kinds[KIND_PRINTK]);
	record_set(r, PRINTK_ADDR, address);
	record_set_str(r, PRINTK_TEXT, line);
	return true;
}

/* PID name, where the name may begin or end with a space */
static bool parse_task(struct str line, struct record *r)
{
	record_start(r, &perf_kinds[KIND_TASK]);
	if (!parse_signed(str_split(&line, ' '), &r->tid))
		return false;
	record_set_str(r, TASK_COMM, line);
	return true;
}

void tracing_emit_table(enum tracing_part part, struct str text, const struct sink *sink)
{
	bool (*parse)(struct str, struct record *) = part == PART_KALLSYMS ? parse_symbol
						     : part == PART_PRINTK ? parse_printk
									   : parse_task;
	struct record r;

	while (text.len) {
		struct str line = str_split(&text, '\n');

		line.len -= line.len && line.data[line.len - 1] == '\r';
		if (line.len <= TABLE_LINE_LIMIT && parse(line, &r))
			sink_put(sink, &r);
	}
}

/* Tables can be large, so they are taken as many whole lines at a time as the buffer holds. */
static bool read_table(const struct tracing *tracing, struct input *in, enum tracing_part part, const struct sink *sink)
{
	uint64_t left;

	if (!read_size(tracing, in, part == PART_TASKS ? 8 : 4, TRACING_TABLE_LIMIT, &left))
		return false;
	while (left) {
		size_t len = size_min(left, TABLE_LINE_LIMIT);
		const uint8_t *last_newline;

		if (!input_need(in, len))
			return cut_short(in);
		last_newline = len < left ? memrchr(in->pos, '\n', len) : NULL;
		len = last_newline ? (size_t)(last_newline - in->pos) + 1 : len;
		tracing_emit_table(part, (struct str){ (const char *)in->pos, len }, sink);
		input_consume(in, len);
		left -= len;
	}
	return true;
}

bool tracing_read_part(const struct tracing *tracing, struct input *in, enum tracing_part part, const struct sink *sink)
{
	switch (part) {
	case PART_HEADERS:
		return read_headers(tracing, in, sink);
	case PART_OWN_FORMATS:
		return read_formats(tracing, in, "ftrace", sink);
	case PART_FORMATS:
		return read_systems(tracing, in, sink);
	default:
		return read_table(tracing, in, part, sink);
	}
}

bool tracing_read_block(struct input *in, const struct sink *sink)
{
	struct tracing tracing;

	if (!tracing_read_start(&tracing, in))
		return false;
	/* Task names came with version 0.6, and simpleperf's block has none. */
	for (enum tracing_part part = PART_HEADERS; part < PART_COUNT; part++)
		if ((part != PART_TASKS || (strcmp(tracing.version, "0.5") && input_need(in, 8))) &&
		    !tracing_read_part(&tracing, in, part, sink))
			return false;
	return true;
}
