#include "symbol/jitdump.h"

#include "base/cursor.h"
#include "base/sort/sort.h"

#define MAGIC 0x4a695444
#define FLAG_COUNTER_TIMES 1
enum { RECORD_LOAD, RECORD_MOVE, RECORD_LINES, RECORD_UNWINDING = 4 };

/* Of a record, only this much is looked at: the machine code follows the name. */
#define RECORD_START_LIMIT MIB
#define CODE_SIZE_LIMIT (64 * MIB)
#define PAGE_BITS 12
#define PAGE_LIMIT (512 * KIB)
#define EVENT_LIMIT (16 * MIB)

struct jitdump_code {
	struct extent extent;
	uint32_t name, name_len; /* empty where code has moved away */
	struct jitdump_records records;
};

struct page_event {
	uint64_t time;
	uint32_t code;
};

/* What was put on one page, in order of time. */
struct page_history {
	ARRAY(struct page_event) events;
};

bool is_jitdump_path(struct str path)
{
	struct str name = base_name(path);

	return str_starts(name, "jit-") && str_split(&name, '.').len && str_is(name, "dump");
}

static void add_event(struct jitdump *dump, uint64_t page, struct page_event event)
{
	struct page_history *history = table_get(&dump->pages, page);

	if (!history) {
		history = mem_zeroed(1, sizeof *history);
		table_put(&dump->pages, page, history);
	} else if (event.time < history->events.items[history->events.count - 1].time) {
		/* A thread may read the clock and then wait for its turn to write. */
		event.time = history->events.items[history->events.count - 1].time;
	}
	*ARRAY_ADD(&history->events) = event;
	dump->event_count++;
}

static void add_code(struct jitdump *dump, struct jitdump_code code, uint64_t time)
{
	uint64_t first = code.extent.start >> PAGE_BITS, last = (code.extent.end - 1) >> PAGE_BITS;

	if (code.extent.start == code.extent.end)
		return;
	if (code.extent.end - code.extent.start > CODE_SIZE_LIMIT) {
		dump->problem = "a function is past the limit of 64 MiB";
		return;
	}
	if (last - first + dump->pages.count >= PAGE_LIMIT || last - first + dump->event_count >= EVENT_LIMIT) {
		dump->problem = "its code is past the limit of 2 GiB, or of 16 million loads";
		return;
	}
	for (uint64_t page = first; page <= last; page++)
		add_event(dump, page, (struct page_event){ time, (uint32_t)dump->codes.count });
	*ARRAY_ADD(&dump->codes) = code;
}

/* The last code that covered the address, among the first *count events. Lowers the count to those before it. */
static const struct jitdump_code *previous_code(const struct jitdump *dump, const struct page_history *history,
						size_t *count, uint64_t address)
{
	while (*count) {
		const struct jitdump_code *code = &dump->codes.items[history->events.items[--*count].code];

		if (extent_holds(code->extent, address))
			return code;
	}
	return NULL;
}

static struct symbol_match symbol_of(const struct jitdump *dump, const struct jitdump_code *code)
{
	return (struct symbol_match){ .name = { buffer_str(&dump->names).data + code->name, code->name_len },
				      .extent = code->extent };
}

/* Without a time, an address has a name only if it never had another. */
static void find_only_code(const struct jitdump *dump, const struct page_history *history, uint64_t address,
			   struct jitdump_match *match)
{
	size_t count = history->events.count;

	for (const struct jitdump_code *code; (code = previous_code(dump, history, &count, address));) {
		if (!match->symbol.name.len) {
			match->symbol = symbol_of(dump, code);
			match->records = code->records;
		} else if (code->name_len) {
			/* Even under one name, it may be other code. */
			if (code->records.load != match->records.load)
				match->records = (struct jitdump_records){ 0 };
			if (str_equal(symbol_of(dump, code).name, match->symbol.name))
				continue;
			match->symbol.name.len = 0;
			match->is_ambiguous = true;
			return;
		}
	}
}

struct jitdump_match jitdump_find(const struct jitdump *dump, uint64_t address, uint64_t time)
{
	const struct page_history *history = table_get(&dump->pages, address >> PAGE_BITS);
	struct jitdump_match match = { .symbol.name = str_of(""), .times = { 0, UINT64_MAX } };
	const struct jitdump_code *code;
	size_t count;

	if (!history)
		return match;
	if (time == JITDUMP_ANY_TIME || dump->has_counter_times) {
		find_only_code(dump, history, address, &match);
		return match;
	}
	count = COUNT_UP_TO(history->events.items, history->events.count, time, time);
	if (count < history->events.count)
		match.times.end = history->events.items[count].time;
	code = previous_code(dump, history, &count, address);
	if (code) {
		match.symbol = symbol_of(dump, code);
		match.records = code->records;
		match.times.start = history->events.items[count].time;
	}
	return match;
}

static void read_load(struct jitdump *dump, struct cursor *body, uint64_t time)
{
	uint64_t address = cursor_u64(body), size = cursor_u64(body);
	struct jitdump_code code = { .extent = extent_of(address, size),
				     .name = (uint32_t)dump->names.len,
				     .records = dump->pending };
	struct str name;

	code.records.load = dump->read_to;
	dump->pending = (struct jitdump_records){ 0 };
	cursor_u64(body); /* a serial number */
	name = cursor_string(body);
	if (body->failed) {
		dump->problem = "a load has no whole name within 1 MiB";
	} else if (name.len > SYMBOL_FILE_LIMIT - dump->names.len) {
		dump->problem = "its names are past the limit of 1 GiB";
	} else {
		buffer_add(&dump->names, name.data, name.len);
		code.name_len = (uint32_t)name.len;
		add_code(dump, code, time);
	}
}

static void read_move(struct jitdump *dump, struct cursor *body, uint64_t time)
{
	uint64_t from = cursor_u64(body), to = cursor_u64(body), size = cursor_u64(body);
	const struct page_history *history = table_get(&dump->pages, from >> PAGE_BITS);
	size_t count = history ? history->events.count : 0;
	const struct jitdump_code *old = previous_code(dump, history, &count, from);
	struct jitdump_code moved = { .extent = extent_of(to, size) };

	if (body->failed) {
		dump->problem = "a move is too short";
		return;
	}
	if (old && old->extent.start == from) {
		moved.name = old->name;
		moved.name_len = old->name_len;
		moved.records = old->records;
		add_code(dump, (struct jitdump_code){ .extent = old->extent }, time);
	}
	add_code(dump, moved, time);
}

/* False if it is not all there yet, or damaged. Lines and unwind tables are only located. */
static bool read_record(struct jitdump *dump, struct input *in)
{
	struct cursor c;
	uint32_t kind, size;
	uint64_t time;

	if (!input_need(in, JITDUMP_RECORD_HEADER_SIZE))
		return false;
	c = cursor_over(in->pos, JITDUMP_RECORD_HEADER_SIZE, dump->big);
	kind = cursor_u32(&c);
	size = cursor_u32(&c);
	time = cursor_u64(&c);
	if (size < JITDUMP_RECORD_HEADER_SIZE)
		dump->problem = "a record is shorter than its header";
	if (dump->problem || dump->read_to + size > in->size)
		return false;
	if (kind == RECORD_LOAD || kind == RECORD_MOVE) {
		size_t start = size_min(size, RECORD_START_LIMIT);

		if (!input_need(in, start))
			return false;
		c = cursor_over(in->pos, start, dump->big);
		cursor_skip(&c, JITDUMP_RECORD_HEADER_SIZE + JITDUMP_UNUSED_FIELDS_SIZE);
		(kind == RECORD_LOAD ? read_load : read_move)(dump, &c, time);
	}
	if (kind == RECORD_LINES || kind == RECORD_UNWINDING)
		*(kind == RECORD_LINES ? &dump->pending.lines : &dump->pending.unwinding) = dump->read_to;
	if (dump->problem)
		return false;
	dump->read_to += size;
	return input_skip(in, size);
}

static void read_header(struct jitdump *dump)
{
	struct cursor c;
	uint32_t magic, version, size;

	dump->big = load32(dump->header, true) == MAGIC;
	c = cursor_over(dump->header, sizeof dump->header, dump->big);
	magic = cursor_u32(&c);
	version = cursor_u32(&c);
	size = cursor_u32(&c);
	cursor_skip(&c, 20); /* machine, padding, pid, and a time that V8 takes from the wall clock */
	/* Some versions of LLVM leave garbage in the flags, and Mono gives too small a size. */
	dump->has_counter_times = cursor_u64(&c) == FLAG_COUNTER_TIMES;
	if (magic != MAGIC)
		dump->problem = "it is not a jitdump";
	else if (version > 2)
		dump->problem = "its version is unknown";
	else
		dump->read_to = size > sizeof dump->header ? size : sizeof dump->header;
}

void jitdump_read(struct jitdump *dump, struct input *in)
{
	input_seek(in, 0, sizeof dump->header);
	if (!input_need(in, sizeof dump->header))
		return;
	if (!dump->read_to || in->size < dump->read_to || memcmp(dump->header, in->pos, sizeof dump->header)) {
		jitdump_free(dump);
		memcpy(dump->header, in->pos, sizeof dump->header);
		read_header(dump);
	}
	input_seek(in, dump->read_to, UINT64_MAX);
	while (!dump->problem && read_record(dump, in))
		continue;
}

void jitdump_free(struct jitdump *dump)
{
	for (size_t i = 0; i < dump->pages.size; i++) {
		struct page_history *history = dump->pages.slots[i].value;

		if (history)
			free(history->events.items);
		free(history);
	}
	table_free(&dump->pages);
	free(dump->codes.items);
	free(dump->names.data);
	*dump = (struct jitdump){ 0 };
}
