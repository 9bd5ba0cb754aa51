/* Everything in a trace.dat but its events: metadata, options, and where each CPU's data lies. */
#include "ftrace/input/dat/file.h"

#include "base/parse.h"

#define OPTION_LIMIT (16 * MIB)
#define OPTION_SECTIONS_MAX 4096
#define BUFFERS_MAX 1024
#define COMPRESSION_HEADER_MAX 256
#define RELEASE_MAX 64
#define CLOCK_NAMES_MAX KIB
#define CPU_EXTENT_SIZE 16 /* an offset and a size */
#define CPU_ENTRY_SIZE (4 + CPU_EXTENT_SIZE)
#define NS_PER_MICROSECOND 1000

static void read_part(struct dat_file *file, enum tracing_part part)
{
	struct dat_section section = { 0 };

	if (!file->parts[part])
		return;
	if (!file->has_sections)
		input_window(&section.in, file->in, file->parts[part], UINT64_MAX, DAT_WINDOW_SIZE);
	if (!file->has_sections || dat_section_open(file, file->parts[part], DAT_OPTION_FIRST_PART + part, &section))
		tracing_read_part(&file->tracing, &section.in, part, &file->recording->metadata);
	dat_section_close(&section);
}

static void load_symbols(void *context)
{
	read_part(context, PART_KALLSYMS);
}

static void load_btf(void *context)
{
	struct dat_file *file = context;
	struct dat_section section;

	if (dat_section_open(file, file->btf_offset, DAT_OPTION_BTF, &section))
		btf_set_read(&file->recording->catalog.btf, &section.in, "section 23", file->recording->catalog.diag);
	dat_section_close(&section);
}

/* "Linux HOST RELEASE MACHINE" */
static void read_uname(struct dat_file *file, struct str text)
{
	struct str release;

	str_split(&text, ' ');
	str_split(&text, ' ');
	release = str_split(&text, ' ');
	release.len = size_min(release.len, RELEASE_MAX);
	file->recording->release = arena_copy(&file->recording->catalog.arena, release);
	text.len = size_min(text.len, RELEASE_MAX);
	file->recording->arch = arena_copy(&file->recording->catalog.arena, str_trim(text));
}

/* The lines of per_cpu/cpuN/stats after "CPU: N", or one that names the instance of those which follow. */
static void read_cpu_stats(struct dat_file *file, struct str text)
{
	struct dat_losses losses = { 0 };
	uint64_t cpu = 0, number;

	while (text.len) {
		struct str value = str_split(&text, '\n'), name = str_split(&value, ':');

		if (str_is(name, "Buffer"))
			file->stats_instance = hash_bytes(str_trim(value));
		if (!parse_unsigned(str_trim(value), &number))
			continue;
		cpu = str_is(name, "CPU") ? number : cpu;
		losses.dropped += str_is(name, "dropped events") ? number : 0;
		losses.overwritten += str_is(name, "overrun") || str_is(name, "commit overrun") ? number : 0;
	}
	if ((losses.dropped || losses.overwritten) && file->losses.count < RINGS_MAX)
		table_put(&file->losses, file->stats_instance + cpu,
			  memcpy(arena_alloc(&file->arena, sizeof losses), &losses, sizeof losses));
}

/* NULL past the limit. */
static struct dat_instance *add_instance(struct dat_file *file, uint64_t offset, struct str name)
{
	struct dat_instance *instance;

	if (file->instances.count == BUFFERS_MAX) {
		diag_damage(file->in->diag, offset, "more than %d instances", BUFFERS_MAX);
		return NULL;
	}
	if (!catalog_allows_name(&file->recording->catalog, "an instance", name))
		return NULL;
	instance = arena_alloc(&file->arena, sizeof *instance);
	instance->offset = offset;
	instance->buffer.instance = arena_copy(&file->arena, name);
	return *ARRAY_ADD(&file->instances) = instance;
}

static void add_cpu(struct dat_file *file, struct dat_instance *instance, uint32_t cpu, struct cursor *entry)
{
	uint64_t offset = cursor_u64(entry), size = cursor_u64(entry);

	dat_note_part(file, offset, size);
	if (size && file->cpus.count == RINGS_MAX)
		diag_damage(file->in->diag, offset, "more than %d CPUs in all instances together", RINGS_MAX);
	else if (size)
		*ARRAY_ADD(&file->cpus) =
			(struct dat_cpu){ .instance = instance, .cpu = cpu, .offset = offset, .size = size };
}

static void read_buffer_option(struct dat_file *file, struct cursor *c, bool is_text)
{
	uint64_t offset = cursor_u64(c);
	struct str name = cursor_string(c);
	struct dat_instance *instance = c->failed ? NULL : add_instance(file, offset, name);

	if (!instance || !file->has_sections)
		return;
	instance->is_text = is_text;
	instance->buffer.clock = ring_clock(cursor_string(c));
	if (is_text)
		return;
	instance->buffer.page_size = cursor_u32(c);
	for (size_t left = cursor_count(c, cursor_u32(c), CPU_ENTRY_SIZE); left; left--)
		add_cpu(file, instance, cursor_u32(c), c);
}

static void read_option(struct dat_file *file, unsigned id, struct cursor *c)
{
	struct str text = str_to_nul(c->pos, c->left);
	int64_t number;

	if (id == DAT_OPTION_BUFFER || id == DAT_OPTION_TEXT_BUFFER) {
		read_buffer_option(file, c, id == DAT_OPTION_TEXT_BUFFER);
	} else if (id == DAT_OPTION_CPU_STATS) {
		read_cpu_stats(file, text);
	} else if (id == DAT_OPTION_CLOCK) {
		file->has_clocks = true;
		file->clock = ring_clock(text);
	} else if (id == DAT_OPTION_CPU_COUNT && file->has_sections) {
		file->cpu_count = cursor_u32(c);
	} else if ((id == DAT_OPTION_DATE || id == DAT_OPTION_OFFSET) && parse_signed(text, &number)) {
		file->timing.offset += (uint64_t)number * (id == DAT_OPTION_DATE ? NS_PER_MICROSECOND : 1);
	} else if (id == DAT_OPTION_TSC_SCALE) {
		file->timing.multiplier = cursor_u32(c);
		file->timing.shift = (uint32_t)size_min(cursor_u32(c), 32);
	} else if (id == DAT_OPTION_TIME_SHIFT) {
		diag_warn(file->in->diag, "this is a guest's trace; its times are its own, not shifted to the host's");
	} else if (id == DAT_OPTION_UNAME && !file->recording->release.len) {
		read_uname(file, text);
	} else if (id == DAT_OPTION_BTF && file->has_sections) {
		file->btf_offset = cursor_u64(c);
		file->recording->catalog.own_btf = (struct btf_offer){ load_btf, file };
	} else if (id == DAT_OPTION_LAST_BOOT && file->last_boots.count < BUFFERS_MAX) {
		*ARRAY_ADD(&file->last_boots) = arena_copy(&file->arena, text);
	} else if (id == DAT_OPTION_MODULES && file->has_sections) {
		file->modules_offset = cursor_u64(c);
	} else if (id >= DAT_OPTION_FIRST_PART && id < DAT_OPTION_FIRST_PART + PART_COUNT && file->has_sections) {
		file->parts[id - DAT_OPTION_FIRST_PART] = cursor_u64(c);
	}
}

/* `next` is the offset of more options, or 0. */
static bool read_options(struct dat_file *file, struct input *in, uint64_t *next)
{
	for (*next = 0;;) {
		uint64_t offset = input_offset(in);
		struct cursor c = dat_take(file, in, 2, "an option");
		unsigned id = cursor_u16(&c);
		uint32_t size;

		if (c.failed || (id == DAT_OPTION_DONE && !file->has_sections))
			return !c.failed;
		c = dat_take(file, in, 4, "an option");
		size = cursor_u32(&c);
		if (size > OPTION_LIMIT)
			diag_damage(in->diag, offset, "option %u is past the limit of %zu MiB", id, OPTION_LIMIT / MIB);
		if (c.failed || size > OPTION_LIMIT || (c = dat_take(file, in, size, "an option")).failed)
			return false;
		if (id == DAT_OPTION_DONE) {
			*next = cursor_u64(&c);
			return true;
		}
		read_option(file, id, &c);
		if (c.failed)
			diag_damage(in->diag, offset, "option %u is too short at %" PRIu32 " bytes", id, size);
	}
}

static bool read_compression(struct dat_file *file, uint64_t *options)
{
	static const char *const names[] = {
		[COMPRESSION_NONE] = "none", [COMPRESSION_ZLIB] = "zlib", [COMPRESSION_ZSTD] = "zstd"
	};
	struct cursor c = dat_peek(file, COMPRESSION_HEADER_MAX);
	struct str name = cursor_string(&c);

	cursor_string(&c); /* the library's version */
	*options = cursor_u64(&c);
	for (size_t i = 0; i < COUNT_OF(names) && !c.failed; i++) {
		file->coding = (struct chunk_coding){ .method = (enum compression)i, .big = file->tracing.big };
		if (names[i] && str_is(name, names[i]))
			return true;
	}
	if (c.failed)
		diag_damage(file->in->diag, input_offset(file->in), "the file's header is cut short");
	else
		diag_damage(file->in->diag, input_offset(file->in), "compression '%.*s' is none of zstd and zlib",
			    STR_ARGS(name));
	return false;
}

static void read_version_7(struct dat_file *file)
{
	struct table seen = { 0 };
	uint64_t offset;

	file->has_sections = true;
	if (!read_compression(file, &offset))
		return;
	if (!offset)
		diag_damage(file->in->diag, input_offset(file->in),
			    "the file has no options: its writer did not finish");
	while (offset && !table_get(&seen, offset) && seen.count < OPTION_SECTIONS_MAX) {
		struct dat_section section;

		table_put(&seen, offset, file);
		if (!dat_section_open(file, offset, DAT_OPTION_DONE, &section) ||
		    !read_options(file, &section.in, &offset))
			offset = 0;
		dat_section_close(&section);
	}
	if (offset)
		diag_damage(file->in->diag, offset, "the options form a loop, or more than %d sections",
			    OPTION_SECTIONS_MAX);
	table_free(&seen);
	for (enum tracing_part part = PART_HEADERS; part < PART_COUNT; part++) {
		if (part == PART_KALLSYMS)
			recording_offer_symbols(file->recording, load_symbols, file);
		else
			read_part(file, part);
	}
}

static bool is_tag(struct cursor c, const char *tag)
{
	return c.left == DAT_TAG_LEN && !memcmp(c.pos, tag, DAT_TAG_LEN);
}

static void read_cpu_table(struct dat_file *file, struct dat_instance *instance)
{
	struct cursor c;
	uint64_t size;

	input_seek(file->in, instance->offset, UINT64_MAX);
	c = dat_take(file, file->in, DAT_TAG_LEN, "a table of CPUs");
	instance->is_text = is_tag(c, "latency  ");
	if (!c.failed && !instance->is_text && !is_tag(c, "flyrecord"))
		diag_damage(file->in->diag, instance->offset, "no table of CPUs is where one should be");
	/* The text runs to the end of the file. */
	if (instance->is_text)
		dat_note_part(file, instance->offset, UINT64_MAX);
	if (!is_tag(c, "flyrecord"))
		return;
	instance->buffer.page_size = file->tracing.page_size;
	instance->buffer.clock = file->clock;
	for (uint32_t cpu = 0;
	     cpu < file->cpu_count && !(c = dat_take(file, file->in, CPU_EXTENT_SIZE, "a table of CPUs")).failed; cpu++)
		add_cpu(file, instance, cpu, &c);
	dat_note_part(file, input_offset(file->in), 0);
	/* Some writers announce the clock and then leave it out. */
	if (!file->has_clocks)
		return;
	c = dat_peek(file, sizeof size + CLOCK_NAMES_MAX);
	size = cursor_u64(&c);
	if (size && size < CLOCK_NAMES_MAX && size <= c.left) {
		instance->buffer.clock = ring_clock(cursor_text(&c, size));
		dat_note_part(file, input_offset(file->in), sizeof size + size);
	}
}

static bool skip_symbols(struct dat_file *file)
{
	uint64_t offset = input_offset(file->in);
	struct cursor c = dat_take(file, file->in, 4, "the size of kallsyms");

	if (c.failed)
		return false;
	if (!input_skip(file->in, cursor_u32(&c))) {
		diag_damage(file->in->diag, offset, "kallsyms is cut short");
		return false;
	}
	file->parts[PART_KALLSYMS] = offset;
	recording_offer_symbols(file->recording, load_symbols, file);
	return true;
}

static void read_version_6(struct dat_file *file)
{
	struct dat_instance *top;
	struct cursor c;
	uint64_t none;

	for (enum tracing_part part = PART_HEADERS; part < PART_COUNT; part++)
		if (part == PART_KALLSYMS
			    ? !skip_symbols(file)
			    : !tracing_read_part(&file->tracing, file->in, part, &file->recording->metadata))
			return;
	c = dat_take(file, file->in, 4, "the count of CPUs");
	file->cpu_count = cursor_u32(&c);
	if (file->cpu_count > RINGS_MAX)
		diag_damage(file->in->diag, input_offset(file->in) - 4, "more than %d CPUs", RINGS_MAX);
	if (c.failed || file->cpu_count > RINGS_MAX)
		return;
	top = add_instance(file, 0, str_of(""));
	if (is_tag(dat_peek(file, DAT_TAG_LEN), "options  ")) {
		input_consume(file->in, DAT_TAG_LEN);
		if (!read_options(file, file->in, &none))
			return;
	}
	top->offset = input_offset(file->in);
	for (size_t i = 0; i < file->instances.count; i++)
		read_cpu_table(file, file->instances.items[i]);
}

bool dat_read_header(struct dat_file *file)
{
	const char *version = file->tracing.version;

	file->stats_instance = hash_bytes(str_of(""));
	if (!tracing_read_start(&file->tracing, file->in))
		return false;
	if (!strcmp(version, "6"))
		read_version_6(file);
	else if (!strcmp(version, "7"))
		read_version_7(file);
	else
		diag_damage(file->in->diag, 0, "this is version %s of trace.dat; 6 and 7 are known", version);
	return true;
}
