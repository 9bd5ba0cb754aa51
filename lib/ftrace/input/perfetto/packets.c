#include "ftrace/input/perfetto/packets.h"

#include "base/put.h"
#include "codec/decompress.h"
#include "codec/protobuf.h"

#define TRACE_PACKET 1
#define PACKET_TAG (TRACE_PACKET << 3 | WIRE_BYTES)
#define FIELD_HEAD_MAX 20 /* two varints */
#define PACKET_LIMIT (PACKET_LIMIT_MIB * MIB)
/* Larger packets are looked over before they are read into memory. */
#define LARGE_PACKET MIB

enum {
	FTRACE_EVENTS = 1,
	PROCESS_TREE = 2,
	SEQUENCE_ID = 10,
	INTERNED_DATA = 12,
	SEQUENCE_FLAGS = 13,
	TRACE_CONFIG = 33,
	FTRACE_STATS = 34,
	STATE_CLEARED = 41,
	PREVIOUS_DROPPED = 42,
	SYSTEM_INFO = 45,
	ZLIB_PACKETS = 50,
	FIRST_ON_SEQUENCE = 87,
	MACHINE_ID = 98,
	ZSTD_PACKETS = 133,
};

/* It ends the packet that holds it. */
static const char sync_marker[16] = "\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79";

static const char *const data_names[] = {
	[5] = "chrome_events",
	[7] = "sys_stats",
	[9] = "process_stats",
	[11] = "track_event",
	[37] = "profile_packet",
	[38] = "battery",
	[39] = "android_log",
	[40] = "power_rails",
	[52] = "gpu_counter_event",
	[53] = "gpu_render_stage_event",
	[54] = "streaming_profile_packet",
	[56] = "heap_graph",
	[57] = "graphics_frame_event",
	[66] = "perf_sample",
	[68] = "smaps_packet",
	[71] = "gpu_mem_total_event",
	[76] = "frame_timeline_event",
	[78] = "ui_state",
	[135] = "stack_sample",
};

/* These describe the trace, its machine, or the data of other packets. */
static const uint8_t descriptive_fields[] = {
	6,  12, 33, 34, 35, 36, 43,  44,  45,  46,  47,	 51,  55,  59,	60,  61,
	64, 67, 69, 70, 72, 89, 107, 113, 123, 124, 125, 126, 128, 130, 134, 138
};

static bool holds_other_data(uint64_t number)
{
	return number > UINT8_MAX || !memchr(descriptive_fields, (int)number, sizeof descriptive_fields);
}

struct str packet_data_name(uint64_t number, char *room)
{
	if (number < COUNT_OF(data_names) && data_names[number])
		return str_of(data_names[number]);
	return str_between(room, put_unsigned(PUT_LITERAL(room, "field_"), number));
}

/* True if the caller is to report it. */
static bool note_damage(const struct packet_walk *walk)
{
	walk->take(walk->context, &(struct perfetto_packet){ .is_damaged = true });
	return walk->reports_damage;
}

static void take_number(struct perfetto_packet *packet, uint64_t number, uint64_t value)
{
	if (number == SEQUENCE_ID)
		packet->sequence = (uint32_t)value;
	else if (number == MACHINE_ID)
		packet->machine = (uint32_t)value;
	else if (number == SEQUENCE_FLAGS || number == STATE_CLEARED)
		packet->clears_state |= value & 1;
	else if (number == PREVIOUS_DROPPED)
		packet->follows_drop = value;
	else if (number == FIRST_ON_SEQUENCE)
		packet->is_first = value;
}

static void take_part(struct perfetto_packet *packet, uint64_t number, struct str bytes)
{
	if (number == FTRACE_EVENTS)
		packet->bundle = bytes;
	else if (number == PROCESS_TREE)
		packet->process_tree = bytes;
	else if (number == INTERNED_DATA)
		packet->interned_data = bytes;
	else if (number == SYSTEM_INFO)
		packet->system_info = bytes;
	else if (number == FTRACE_STATS)
		packet->ftrace_stats = bytes;
	else if (number == TRACE_CONFIG)
		packet->has_config = true;
	else if (holds_other_data(number))
		packet->other_data = number;
}

static void read_packet(struct packet_walk *walk, struct str bytes, struct perfetto_packet packet);

/* Returns what is wrong, or NULL. */
static const char *unpack(struct packet_walk *walk, const struct proto_field *packed, uint64_t offset)
{
	enum compression method = packed->number == ZSTD_PACKETS ? COMPRESSION_ZSTD : COMPRESSION_ZLIB;
	const char *error;

	if (offset < walk->expansion_end) {
		walk->unpacked.len = 0;
		error = decompress(method, packed->bytes, PACKET_LIMIT, &walk->unpacked);
		walk->unpacked_total += walk->unpacked.len;
		if (walk->unpacked_total <= MIB + PACKET_EXPANSION_LIMIT * walk->in->size)
			return error;
		walk->expansion_end = offset;
	}
	return "the trace expands past the limit of " STRING_OF(PACKET_EXPANSION_LIMIT) " times its size";
}

static void read_compressed(struct packet_walk *walk, const struct proto_field *packed,
			    const struct perfetto_packet *outer)
{
	const char *error = outer->start ? unpack(walk, packed, outer->offset) : "it is itself inside one";
	struct cursor trace = proto_message(error ? str_of("") : buffer_str(&walk->unpacked));

	for (struct proto_field field; proto_next(&trace, &field);)
		if (field.number == TRACE_PACKET && field.type == WIRE_BYTES)
			read_packet(walk, field.bytes, (struct perfetto_packet){ .offset = outer->offset });
		else
			cursor_fail(&trace);
	if ((error || trace.failed) && note_damage(walk))
		diag_damage(walk->in->diag, outer->offset, "cannot read a compressed packet: %s",
			    error ? error : "it does not hold whole packets");
}

static void read_packet(struct packet_walk *walk, struct str bytes, struct perfetto_packet packet)
{
	struct cursor c = proto_message(bytes);

	for (struct proto_field field; proto_next(&c, &field);) {
		if (field.type == WIRE_VARINT)
			take_number(&packet, field.number, field.value);
		else if (field.type == WIRE_BYTES && (field.number == ZLIB_PACKETS || field.number == ZSTD_PACKETS))
			read_compressed(walk, &field, &packet);
		else if (field.type == WIRE_BYTES)
			take_part(&packet, field.number, field.bytes);
	}
	if (!c.failed)
		walk->take(walk->context, &packet);
	else if (note_damage(walk))
		diag_damage(walk->in->diag, packet.offset, "skipped a damaged packet of %zu bytes", bytes.len);
}

/* Consumes a tag and the varint after it, if there is one. False if they are not all there. */
static bool take_field_head(struct input *in, uint64_t *tag, uint64_t *value)
{
	struct str head = input_peek(in, FIELD_HEAD_MAX);
	struct cursor c = { .pos = in->pos, .left = head.len };

	*tag = proto_varint(&c);
	*value = (*tag & 7) == WIRE_VARINT || (*tag & 7) == WIRE_BYTES ? proto_varint(&c) : 0;
	input_consume(in, (size_t)(c.pos - in->pos));
	return !c.failed;
}

/* Whether the packet that ends at `end` is well-formed and of no use here. Moves the input. */
static bool is_foreign(struct input *in, uint64_t end, struct perfetto_packet *packet)
{
	for (uint64_t tag, value; input_offset(in) < end;) {
		unsigned type;

		if (!take_field_head(in, &tag, &value) || tag >> 3 <= PROCESS_TREE || tag >> 3 == ZLIB_PACKETS ||
		    tag >> 3 == ZSTD_PACKETS)
			return false;
		type = tag & 7;
		if (type == WIRE_BYTES)
			take_part(packet, tag >> 3, str_of(""));
		value = type == WIRE_BYTES ? value : type == WIRE_FIXED64 ? 8 : type == WIRE_FIXED32 ? 4 : 0;
		if (value > end || !input_skip(in, value))
			return false;
	}
	/* Interned data belongs to the other data in its packet, if there is any. */
	return input_offset(in) == end && (packet->other_data || !packet->interned_data.data) &&
	       !packet->system_info.data && !packet->ftrace_stats.data;
}

/* The offset just past the next marker, or that of the end. */
static uint64_t resynchronise(struct input *in)
{
	while (input_need(in, sizeof sync_marker)) {
		const uint8_t *found = memmem(in->pos, input_buffered(in), sync_marker, sizeof sync_marker);

		if (found) {
			input_consume(in, (size_t)(found - in->pos) + sizeof sync_marker);
			return input_offset(in);
		}
		input_consume(in, input_buffered(in) - sizeof sync_marker + 1);
	}
	return in->size;
}

/* Returns what is wrong with the packet's frame, or NULL. */
static const char *read_framed(struct packet_walk *walk)
{
	struct input *in = walk->in;
	uint64_t offset = input_offset(in), tag, size, start;
	struct perfetto_packet packet = { .offset = offset };
	bool is_whole = take_field_head(in, &tag, &size);

	if (tag != PACKET_TAG)
		return "no packet starts here";
	if (!is_whole || size > in->size - input_offset(in))
		return "the packet is cut short";
	start = input_offset(in);
	if (size > LARGE_PACKET) {
		struct perfetto_packet foreign = packet;

		if (is_foreign(in, start + size, &foreign)) {
			walk->take(walk->context, &foreign);
			return NULL;
		}
		input_seek(in, start + (size > PACKET_LIMIT ? size : 0), in->size);
	}
	if (size > PACKET_LIMIT) {
		if (note_damage(walk))
			diag_damage(in->diag, offset, "skipped a packet larger than the limit of %d MiB",
				    PACKET_LIMIT_MIB);
		return NULL;
	}
	if (!input_need(in, (size_t)size))
		return "the packet is cut short";
	packet.offset = start;
	packet.start = (const char *)in->pos;
	read_packet(walk, (struct str){ packet.start, (size_t)size }, packet);
	input_consume(in, (size_t)size);
	return NULL;
}

uint64_t walk_step(struct packet_walk *walk, uint64_t offset)
{
	struct input *in = walk->in;
	const char *fault;
	uint64_t next;

	if (input_offset(in) != offset || in->stop_offset != in->size)
		input_seek(in, offset, in->size);
	fault = read_framed(walk);
	if (!fault)
		return input_offset(in);
	next = resynchronise(in);
	if (note_damage(walk))
		diag_damage(in->diag, offset, "%s; skipped %" PRIu64 " bytes, to %s", fault, next - offset,
			    next < in->size ? "the next synchronisation marker" : "the end");
	return next;
}
