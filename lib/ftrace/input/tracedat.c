#include "ftrace/input/tracedat.h"

#include "base/cursor.h"
#include "base/parse.h"
#include "ftrace/input/merge.h"
#include "tracefmt/metadata.h"

#define OPTION_LIMIT (16 * MIB)
#define OPTION_SECTIONS_MAX 4096
#define BUFFERS_MAX 1024
#define WINDOWS_TOTAL (4 * MIB)	 /* of read-ahead, shared among the CPUs */
#define PAGES_TOTAL (1024 * MIB) /* a page or a chunk for each CPU */
#define CHUNK_LIMIT (64 * MIB)
#define SECTION_HEADER_SIZE 16
#define SECTION_IS_PACKED 1
#define TAG_LEN 10
#define CPU_ENTRY_SIZE 20

enum {
	OPTION_DONE = 0,
	OPTION_DATE = 1,
	OPTION_BUFFER = 3,
	OPTION_CLOCK = 4,
	OPTION_OFFSET = 7,
	OPTION_CPU_COUNT = 8,
	OPTION_TIME_SHIFT = 12,
	OPTION_TSC_SCALE = 14,
	OPTION_FIRST_PART = 16,
	OPTION_TEXT_BUFFER = 22,
};

struct instance {
	struct ring_buffer buffer;
	uint64_t offset; /* of its section or, in version 6, its table */
	bool is_text;
};

struct cpu_data {
	struct instance *instance;
	uint32_t cpu;
	uint64_t offset, size;
	struct input window;
};

struct tracedat {
	struct input *in;
	struct printer *printer;
	struct tracing tracing;
	struct packing packing;
	bool has_sections, has_clocks;
	uint32_t cpu_count;
	struct span clock;
	uint64_t parts[PART_COUNT]; /* their offsets; 0 if absent */
	struct merge_options timing;
	ARRAY(struct instance *) instances;
	ARRAY(struct cpu_data) cpus;
	struct arena arena;
};

/* The content of a section of version 7. */
struct section {
	struct input in;
	struct buffer plain;
};

/* The next n bytes; a failed cursor, and a report, if the input ends first. */
static struct cursor take(const struct tracedat *t, struct input *in, size_t n, const char *what)
{
	bool is_whole = input_need(in, n);
	struct cursor c = cursor_over(in->pos, n, t->tracing.big);

	if (is_whole) {
		input_consume(in, n);
	} else {
		diag_damage(in->diag, input_offset(in), "%s needs %zu bytes, %zu left", what, n, input_buffered(in));
		cursor_fail(&c);
	}
	return c;
}

/* Leaves t->in at the section's content. */
static bool read_section_header(struct tracedat *t, uint64_t offset, unsigned id, bool *is_packed, uint64_t *size)
{
	struct cursor c;
	unsigned found;

	input_seek(t->in, offset, offset + SECTION_HEADER_SIZE);
	c = take(t, t->in, SECTION_HEADER_SIZE, "a section's header");
	found = cursor_u16(&c);
	*is_packed = cursor_u16(&c) & SECTION_IS_PACKED;
	cursor_skip(&c, 4);
	*size = cursor_u64(&c);
	if (!c.failed && found != id)
		diag_damage(t->in->diag, offset, "section %u is where section %u should be", found, id);
	return !c.failed && found == id;
}

/* Close it whatever this returns. */
static bool section_open(struct tracedat *t, uint64_t offset, unsigned id, struct section *section)
{
	bool is_packed, is_sound;
	uint64_t size;

	*section = (struct section){ .in.fd = -1 };
	if (!read_section_header(t, offset, id, &is_packed, &size))
		return false;
	input_window(&section->in, t->in, offset + SECTION_HEADER_SIZE, size, 64 * KIB);
	if (!is_packed)
		return true;
	is_sound = packing_read(&t->packing, &section->in, TRACING_TABLE_LIMIT, &section->plain);
	input_close(&section->in);
	input_from_memory(&section->in, buffer_span(&section->plain), offset, t->in->diag);
	return is_sound;
}

static void section_close(struct section *section)
{
	input_close(&section->in);
	free(section->plain.data);
}

static void read_part(struct tracedat *t, enum tracing_part part)
{
	struct section section = { 0 };
	bool is_open = true;

	if (!t->parts[part])
		return;
	if (t->has_sections)
		is_open = section_open(t, t->parts[part], OPTION_FIRST_PART + part, &section);
	else
		input_window(&section.in, t->in, t->parts[part], UINT64_MAX, 64 * KIB);
	if (is_open)
		tracing_read_part(&t->tracing, &section.in, part, &t->printer->side);
	section_close(&section);
}

static void load_symbols(void *context)
{
	read_part(context, PART_KALLSYMS);
}

/* NULL past the limit. */
static struct instance *add_instance(struct tracedat *t, uint64_t offset, struct span name)
{
	struct instance *instance;

	if (t->instances.count == BUFFERS_MAX) {
		diag_damage(t->in->diag, offset, "more than %d instances", BUFFERS_MAX);
		return NULL;
	}
	instance = arena_alloc(&t->arena, sizeof *instance);
	instance->offset = offset;
	instance->buffer.instance = arena_copy(&t->arena, name);
	return *ARRAY_ADD(&t->instances) = instance;
}

static void add_cpu(struct tracedat *t, struct instance *instance, uint32_t cpu, struct cursor *entry)
{
	uint64_t offset = cursor_u64(entry), size = cursor_u64(entry);

	if (size && t->cpus.count == RINGS_MAX)
		diag_damage(t->in->diag, offset, "more than %d CPUs in all instances together", RINGS_MAX);
	else if (size)
		*ARRAY_ADD(&t->cpus) =
			(struct cpu_data){ .instance = instance, .cpu = cpu, .offset = offset, .size = size };
}

static void read_buffer_option(struct tracedat *t, struct cursor *c, bool is_text)
{
	uint64_t offset = cursor_u64(c);
	struct span name = cursor_string(c);
	struct instance *instance = c->failed ? NULL : add_instance(t, offset, name);

	if (!instance || !t->has_sections)
		return;
	instance->is_text = is_text;
	instance->buffer.clock = ring_clock(cursor_string(c));
	if (is_text)
		return;
	instance->buffer.page_size = cursor_u32(c);
	for (size_t left = cursor_count(c, cursor_u32(c), CPU_ENTRY_SIZE); left; left--)
		add_cpu(t, instance, cursor_u32(c), c);
}

static void read_option(struct tracedat *t, unsigned id, struct cursor *c)
{
	struct span text = span_to_nul(c->pos, c->left);
	int64_t number;

	if (id == OPTION_BUFFER || id == OPTION_TEXT_BUFFER) {
		read_buffer_option(t, c, id == OPTION_TEXT_BUFFER);
	} else if (id == OPTION_CLOCK) {
		t->has_clocks = true;
		t->clock = ring_clock(text);
	} else if (id == OPTION_CPU_COUNT && t->has_sections) {
		t->cpu_count = cursor_u32(c);
	} else if ((id == OPTION_DATE || id == OPTION_OFFSET) && parse_signed(text, &number)) {
		t->timing.offset += (uint64_t)number * (id == OPTION_DATE ? 1000 : 1);
	} else if (id == OPTION_TSC_SCALE) {
		t->timing.multiplier = cursor_u32(c);
		t->timing.shift = (uint32_t)size_min(cursor_u32(c), 32);
	} else if (id == OPTION_TIME_SHIFT) {
		diag_warn(t->in->diag, "this is a guest's trace; its times are its own, not shifted to the host's");
	} else if (id >= OPTION_FIRST_PART && id < OPTION_FIRST_PART + PART_COUNT && t->has_sections) {
		t->parts[id - OPTION_FIRST_PART] = cursor_u64(c);
	}
}

/* `next` is the offset of more options, or 0. */
static bool read_options(struct tracedat *t, struct input *in, uint64_t *next)
{
	for (*next = 0;;) {
		uint64_t offset = input_offset(in);
		struct cursor c = take(t, in, 2, "an option");
		unsigned id = cursor_u16(&c);
		uint32_t size;

		if (c.failed || (id == OPTION_DONE && !t->has_sections))
			return !c.failed;
		c = take(t, in, 4, "an option");
		size = cursor_u32(&c);
		if (size > OPTION_LIMIT)
			diag_damage(in->diag, offset, "option %u is past the limit of %zu MiB", id, OPTION_LIMIT / MIB);
		if (c.failed || size > OPTION_LIMIT || (c = take(t, in, size, "an option")).failed)
			return false;
		if (id == OPTION_DONE) {
			*next = cursor_u64(&c);
			return true;
		}
		read_option(t, id, &c);
		if (c.failed)
			diag_damage(in->diag, offset, "option %u is too short at %" PRIu32 " bytes", id, size);
	}
}

static bool read_method(struct tracedat *t, uint64_t *options)
{
	static const char *const names[] = { [METHOD_NONE] = "none", [METHOD_ZSTD] = "zstd", [METHOD_ZLIB] = "zlib" };
	struct cursor c =
		cursor_over((input_need(t->in, 256), t->in->pos), size_min(input_buffered(t->in), 256), t->tracing.big);
	struct span name = cursor_string(&c);

	cursor_string(&c);
	*options = cursor_u64(&c);
	t->packing.big = t->tracing.big;
	for (size_t i = 0; i < COUNT_OF(names) && !c.failed; i++) {
		t->packing.method = (enum method)i;
		if (span_is(name, names[i]))
			return true;
	}
	if (c.failed)
		diag_damage(t->in->diag, input_offset(t->in), "the file's header is cut short");
	else
		diag_damage(t->in->diag, input_offset(t->in), "compression '%.*s' is none of zstd and zlib",
			    SPAN_ARGS(name));
	return false;
}

static void read_version_7(struct tracedat *t)
{
	struct table seen = { 0 };
	uint64_t offset;

	t->has_sections = true;
	if (!read_method(t, &offset))
		return;
	if (!offset)
		diag_damage(t->in->diag, input_offset(t->in), "the file has no options: its writer did not finish");
	while (offset && !table_get(&seen, offset) && seen.count < OPTION_SECTIONS_MAX) {
		struct section section;

		table_put(&seen, offset, t);
		if (!section_open(t, offset, OPTION_DONE, &section) || !read_options(t, &section.in, &offset))
			offset = 0;
		section_close(&section);
	}
	if (offset)
		diag_damage(t->in->diag, offset, "the options form a loop, or more than %d sections",
			    OPTION_SECTIONS_MAX);
	table_free(&seen);
	for (enum tracing_part part = PART_HEADERS; part < PART_COUNT; part++) {
		if (part == PART_KALLSYMS)
			printer_offer_symbols(t->printer, load_symbols, t);
		else
			read_part(t, part);
	}
}

static bool is_tag(struct cursor c, const char *tag)
{
	return !c.failed && !memcmp(c.pos, tag, TAG_LEN);
}

static void read_cpu_table(struct tracedat *t, struct instance *instance)
{
	struct cursor c;
	uint64_t size;

	input_seek(t->in, instance->offset, UINT64_MAX);
	c = take(t, t->in, TAG_LEN, "a table of CPUs");
	instance->is_text = is_tag(c, "latency  ");
	if (!c.failed && !instance->is_text && !is_tag(c, "flyrecord"))
		diag_damage(t->in->diag, instance->offset, "no table of CPUs is where one should be");
	if (!is_tag(c, "flyrecord"))
		return;
	instance->buffer.page_size = t->tracing.page_size;
	instance->buffer.clock = t->clock;
	for (uint32_t cpu = 0; cpu < t->cpu_count && !(c = take(t, t->in, 16, "a table of CPUs")).failed; cpu++)
		add_cpu(t, instance, cpu, &c);
	/* Some writers announce the clock and then leave it out. */
	if (!t->has_clocks)
		return;
	input_need(t->in, KIB + 8);
	c = cursor_over(t->in->pos, input_buffered(t->in), t->tracing.big);
	size = cursor_u64(&c);
	if (size && size < KIB && size <= c.left)
		instance->buffer.clock = ring_clock(cursor_text(&c, size));
}

static bool skip_symbols(struct tracedat *t)
{
	uint64_t offset = input_offset(t->in);
	struct cursor c = take(t, t->in, 4, "the size of kallsyms");

	if (c.failed)
		return false;
	if (!input_skip(t->in, cursor_u32(&c))) {
		diag_damage(t->in->diag, offset, "kallsyms is cut short");
		return false;
	}
	t->parts[PART_KALLSYMS] = offset;
	printer_offer_symbols(t->printer, load_symbols, t);
	return true;
}

static void read_version_6(struct tracedat *t)
{
	struct instance *top;
	struct cursor c;
	uint64_t none;

	for (enum tracing_part part = PART_HEADERS; part < PART_COUNT; part++)
		if (part == PART_KALLSYMS ? !skip_symbols(t)
					  : !tracing_read_part(&t->tracing, t->in, part, &t->printer->side))
			return;
	c = take(t, t->in, 4, "the count of CPUs");
	t->cpu_count = cursor_u32(&c);
	if (t->cpu_count > RINGS_MAX)
		diag_damage(t->in->diag, input_offset(t->in) - 4, "more than %d CPUs", RINGS_MAX);
	if (c.failed || t->cpu_count > RINGS_MAX)
		return;
	top = add_instance(t, 0, span_of(""));
	if (input_need(t->in, TAG_LEN) && !memcmp(t->in->pos, "options  ", TAG_LEN)) {
		input_consume(t->in, TAG_LEN);
		if (!read_options(t, t->in, &none))
			return;
	}
	top->offset = input_offset(t->in);
	for (size_t i = 0; i < t->instances.count; i++)
		read_cpu_table(t, t->instances.items[i]);
}

static void copy_text(struct tracedat *t, struct span text)
{
	while (text.len) {
		size_t before = text.len;
		struct span line = span_split(&text, '\n');
		char *to =
			text_put(&t->printer->text, output_room(t->printer->text.out, ESCAPED_MAX(line.len) + 1), line);

		output_commit(t->printer->text.out, line.len < before ? PUT_LITERAL(to, "\n") : to);
	}
}

/* The latency tracers are saved as the kernel's text. */
static void read_text(struct tracedat *t, const struct instance *instance)
{
	struct buffer plain = { 0 };
	uint64_t size = UINT64_MAX, start = instance->offset + (t->has_sections ? SECTION_HEADER_SIZE : TAG_LEN);
	bool is_packed = false;
	struct cursor c;

	if (t->printer->tool->prints_records) {
		diag_damage(t->in->diag, instance->offset, "a latency trace is saved as text, and has no records");
		return;
	}
	if (t->has_sections && !read_section_header(t, instance->offset, OPTION_TEXT_BUFFER, &is_packed, &size))
		return;
	t->printer->has_events = t->printer->text.has_heading = true;
	input_seek(t->in, start, is_packed || size > UINT64_MAX - start ? UINT64_MAX : start + size);
	if (!is_packed) {
		for (struct span some; (some = input_some(t->in, UINT64_MAX)).len;)
			copy_text(t, some);
		return;
	}
	c = take(t, t->in, 4, "a count of chunks");
	for (uint32_t left = cursor_u32(&c); left && packing_read(&t->packing, t->in, CHUNK_LIMIT, &plain); left--)
		copy_text(t, buffer_span(&plain));
	free(plain.data);
}

/* Leaves the page size 0 if the instance's pages cannot be read. */
static void prepare_instance(struct tracedat *t, struct instance *instance)
{
	struct ring_buffer *buffer = &instance->buffer;
	bool is_packed = false;
	uint64_t size;

	buffer->long_size = t->printer->catalog.kernel.long_size;
	buffer->big = t->tracing.big;
	buffer->chunk_limit = size_min(PAGES_TOTAL / (t->cpus.count + 1), CHUNK_LIMIT);
	if (t->timing.multiplier)
		buffer->clock.len = 0;
	if (instance->is_text) {
		read_text(t, instance);
	} else if (buffer->page_size > buffer->chunk_limit && buffer->page_size <= PAGE_LIMIT) {
		diag_damage(t->in->diag, instance->offset, "a page for each CPU is past the limit of %zu MiB",
			    PAGES_TOTAL / MIB);
		buffer->page_size = 0;
	} else if (((t->has_sections || buffer->page_size) && !ring_buffer_is_valid(buffer, t->in->diag)) ||
		   (t->has_sections && !read_section_header(t, instance->offset, OPTION_BUFFER, &is_packed, &size))) {
		buffer->page_size = 0;
	}
	buffer->packing = is_packed ? &t->packing : NULL;
}

static void open_ring(struct tracedat *t, struct cpu_data *data, struct ring *ring)
{
	const struct ring_buffer *buffer = &data->instance->buffer;
	size_t capacity = size_min(WINDOWS_TOTAL / t->cpus.count, 64 * KIB);
	struct cursor c;

	if (data->offset > t->in->size || data->size > t->in->size - data->offset) {
		diag_damage(t->in->diag, t->in->size, "the file ends before the data of CPU %" PRIu32 " does",
			    data->cpu);
		data->size = data->offset < t->in->size ? t->in->size - data->offset : 0;
	}
	/* The size of compressed data leaves out its count of chunks. */
	input_window(&data->window, t->in, data->offset, data->size + (buffer->packing ? 4 : 0), capacity);
	*ring = (struct ring){ .buffer = buffer, .in = &data->window, .cpu = data->cpu };
	if (buffer->packing) {
		c = take(t, ring->in, 4, "a count of chunks");
		ring->chunks_left = cursor_u32(&c);
	}
}

static void read_events(struct tracedat *t)
{
	struct ring *rings = mem_zeroed(t->cpus.count + 1, sizeof *rings);
	size_t count = 0;

	printer_describe_trace(t->printer, STYLE_KERNEL, t->cpu_count);
	for (size_t i = 0; i < t->instances.count; i++)
		prepare_instance(t, t->instances.items[i]);
	for (size_t i = 0; i < t->cpus.count; i++)
		if (t->cpus.items[i].instance->buffer.page_size)
			open_ring(t, &t->cpus.items[i], &rings[count++]);
	merge_rings(t->printer, rings, count, &t->timing);
	for (size_t i = 0; i < count; i++)
		input_close(rings[i].in);
	free(rings);
}

void tracedat_read(struct input *in, struct printer *printer)
{
	struct tracedat t = { .in = in, .printer = printer };

	input_spool(in);
	if (!tracing_read_start(&t.tracing, in))
		return;
	if (!strcmp(t.tracing.version, "6"))
		read_version_6(&t);
	else if (!strcmp(t.tracing.version, "7"))
		read_version_7(&t);
	else
		diag_damage(in->diag, 0, "this is version %s of trace.dat; 6 and 7 are known", t.tracing.version);
	read_events(&t);
	packing_free(&t.packing);
	free(t.instances.items);
	free(t.cpus.items);
	arena_free(&t.arena);
}
