#include "ftrace/input/ring.h"

#define LOST_BEFORE BIT(31)
#define LOST_COUNT_STORED BIT(30)
#define TYPE_BITS 5
#define DELTA_BITS 27
#define ABSOLUTE_BITS 59
#define PAGE_SIZE_MIN 64

enum { ENTRY_LONG_EVENT = 0, ENTRY_PADDING = 29, ENTRY_TIME_EXTEND, ENTRY_ABSOLUTE_TIME };

size_t ring_page_used(const uint8_t *page, size_t long_size, bool big)
{
	return (size_t)(load_uint(page + PAGE_TIME_SIZE, long_size, big) & (LOST_COUNT_STORED - 1));
}

bool ring_buffer_is_valid(const struct ring_buffer *buffer, struct diag *diag)
{
	if (buffer->page_size >= PAGE_SIZE_MIN && buffer->page_size <= PAGE_LIMIT)
		return true;
	diag_damage(diag, NO_OFFSET, "a page size of %zu bytes is not between %d bytes and %zu MiB", buffer->page_size,
		    PAGE_SIZE_MIN, PAGE_LIMIT / MIB);
	return false;
}

struct str ring_clock(struct str names)
{
	static const char *const counters[] = { "counter", "uptime", "x86-tsc", "ppc-tb" };
	struct str chosen = names;

	str_split(&chosen, '[');
	names = chosen.len ? str_split(&chosen, ']') : str_split(&names, '\n');
	for (size_t i = 0; i < COUNT_OF(counters); i++)
		if (str_is(str_trim(names), counters[i]))
			return str_of(counters[i]);
	return str_of("");
}

/* Empty at the end, and shorter than a page if the data is cut. */
static struct str take_page(struct ring *ring)
{
	const struct ring_buffer *buffer = ring->buffer;
	struct str page;

	if (!buffer->is_compressed) {
		ring->page_offset = input_offset(ring->in);
		page = input_peek(ring->in, buffer->page_size);
		input_consume(ring->in, page.len);
		return page;
	}
	while (ring->chunk_used == ring->chunk.len && ring->chunks_left) {
		ring->page_offset = input_offset(ring->in);
		ring->chunk_used = 0;
		ring->chunks_left--;
		if (!chunk_read(buffer->coding, ring->in, buffer->chunk_limit, &ring->chunk))
			ring->chunks_left = 0;
	}
	page = str_from(buffer_str(&ring->chunk), ring->chunk_used);
	page.len = size_min(page.len, buffer->page_size);
	ring->chunk_used += page.len;
	return page;
}

static void note_loss(struct ring *ring, uint64_t commit, size_t room)
{
	const struct ring_buffer *buffer = ring->buffer;
	bool is_counted = commit & LOST_COUNT_STORED && room >= buffer->long_size && ring->lost != UNKNOWN_COUNT;

	ring->follows_loss = true;
	ring->lost = is_counted ? ring->lost + load_uint(ring->end, buffer->long_size, buffer->big) : UNKNOWN_COUNT;
}

static bool next_page(struct ring *ring)
{
	const struct ring_buffer *buffer = ring->buffer;
	struct str page = take_page(ring);
	size_t header = PAGE_TIME_SIZE + buffer->long_size, used;
	uint64_t commit;

	ring->page = ring->pos = ring->end = (const uint8_t *)page.data;
	if (page.len && page.len < buffer->page_size)
		diag_damage(ring->in->diag, ring->page_offset, "a page of CPU %" PRId64 " needs %zu bytes, %zu left",
			    ring->cpu, buffer->page_size, page.len);
	if (page.len < header)
		return page.len;
	used = ring_page_used(ring->page, buffer->long_size, buffer->big);
	if (used > buffer->page_size - header) {
		diag_damage(ring->in->diag, ring->page_offset,
			    "a page of CPU %" PRId64 " claims %zu bytes of entries but has room for %zu; it is skipped",
			    ring->cpu, used, buffer->page_size - header);
		return true;
	}
	used = size_min(used, page.len - header);
	ring->begins_page = true;
	ring->time = load64(ring->page, buffer->big);
	ring->pos = ring->page + header;
	ring->end = ring->pos + used;
	commit = load_uint(ring->page + PAGE_TIME_SIZE, buffer->long_size, buffer->big);
	if (commit & LOST_BEFORE)
		note_loss(ring, commit, page.len - header - used);
	return true;
}

static void skip_page(struct ring *ring, const char *reason)
{
	ring->payload.data = (const char *)ring->pos;
	diag_damage(ring->in->diag, ring_offset(ring),
		    "an entry of CPU %" PRId64 " %s; %zu bytes of its page are skipped", ring->cpu, reason,
		    (size_t)(ring->end - ring->pos));
	ring->pos = ring->end;
}

/* The entries that have a second word. Returns whether it is an event. */
static bool take_long_entry(struct ring *ring, unsigned type, uint32_t delta)
{
	size_t left = (size_t)(ring->end - ring->pos);
	uint64_t word = left >= 8 ? load32(ring->pos + 4, ring->buffer->big) : 0;
	uint64_t size = type >= ENTRY_TIME_EXTEND ? 8 : (word + 7) & ~(uint64_t)3, time = word << DELTA_BITS | delta;

	if (type == ENTRY_PADDING && !delta) {
		ring->pos = ring->end;
		return false;
	}
	if (left < 8 || size > left) {
		skip_page(ring, "runs past the end");
		return false;
	}
	if (type == ENTRY_LONG_EVENT && word < 4 + PAYLOAD_HEADER_SIZE) {
		skip_page(ring, "is too short for an event");
		return false;
	}
	/* The kernel's text ignores the delta of a discarded event. */
	if (type == ENTRY_ABSOLUTE_TIME)
		ring->time = (ring->time & -BIT(ABSOLUTE_BITS)) | time;
	else if (type != ENTRY_PADDING)
		ring->time += type == ENTRY_TIME_EXTEND ? time : delta;
	ring->payload = (struct str){ (const char *)ring->pos + 8, (size_t)word - 4 };
	ring->pos += (size_t)size;
	return type == ENTRY_LONG_EVENT;
}

bool ring_next(struct ring *ring)
{
	bool big = ring->buffer->big;

	for (;;) {
		size_t left = (size_t)(ring->end - ring->pos), size;
		uint32_t word, type, delta;

		if (UNLIKELY(left < 4)) {
			if (!next_page(ring))
				return false;
			continue;
		}
		word = load32(ring->pos, big);
		type = big ? word >> DELTA_BITS : word & (BIT(TYPE_BITS) - 1);
		delta = big ? word & (BIT(DELTA_BITS) - 1) : word >> TYPE_BITS;
		size = 4 * (size_t)type;
		if (UNLIKELY(type == ENTRY_LONG_EVENT || type >= ENTRY_PADDING)) {
			if (take_long_entry(ring, type, delta))
				return true;
		} else if (UNLIKELY(size < PAYLOAD_HEADER_SIZE || size > left - 4)) {
			skip_page(ring, size > left - 4 ? "runs past the end" : "is too short for an event");
		} else {
			ring->time += delta;
			ring->payload = (struct str){ (const char *)ring->pos + 4, size };
			ring->pos += 4 + size;
			return true;
		}
	}
}

bool ring_has_ahead(const struct ring *ring, uint64_t id)
{
	struct diag silent = { .is_silent = true };
	struct ring ahead = *ring;
	struct input nothing;

	input_from_memory(&nothing, str_of(""), 0, &silent);
	ahead.in = &nothing;
	ahead.chunks_left = 0;
	while (load16(ahead.payload.data, ring->buffer->big) != id)
		if (!ring_next(&ahead))
			return false;
	return true;
}
