#include "hwtrace/spe/dump.h"

#include "hwtrace/dump.h"
#include "hwtrace/spe/cores.h"
#include "hwtrace/spe/events.h"
#include "hwtrace/spe/packet.h"

#define LINE_MAX_SIZE (DUMP_COLUMNS_MAX + EVENTS_TEXT_MAX + PUT_MAX)

struct dump_stream {
	struct trace_stream base;
	bool names_late_prefetch;
	bool follows_bad_byte; /* a run of them gets one message */
};

static void begin(void *context, struct trace_stream *base)
{
	struct spe_dump *dump = context;

	((struct dump_stream *)base)->names_late_prefetch =
		core_of(session_model(dump->session, base->cpu).midr, 0).names_late_prefetch;
	if (base->buffer_size != SIZE_UNKNOWN)
		output_printf(dump->out, ". ... ARM SPE data: size 0x%" PRIx64 " bytes\n", base->buffer_size);
}

static char *put_digit(char *to, uint64_t digit)
{
	*to = (char)('0' + digit);
	return to + 1;
}

static char *put_index(char *to, struct spe_packet packet)
{
	return PUT_LITERAL(put_unsigned(PUT_LITERAL(put_hex(to, packet.payload), " ("), packet.index), ")");
}

static char *put_address_text(char *to, struct spe_packet packet)
{
	static const struct word names[ADDRESS_KNOWN] = { WORD("PC "), WORD("TGT "), WORD("VA "), WORD("PA "),
							  WORD("PBT ") };
	uint64_t v = packet.payload;

	if (packet.index >= ADDRESS_KNOWN)
		return put_index(PUT_LITERAL(to, "ADDR "), packet);
	to = put_word(to, &names[packet.index]);
	if (packet.index == ADDRESS_VIRTUAL)
		return put_hex(to, v);
	to = put_hex(to, address_bits(v));
	if (packet.index == ADDRESS_PHYSICAL) {
		to = put_digit(PUT_LITERAL(to, " ns="), address_ns(v));
		to = put_digit(PUT_LITERAL(to, " ch="), address_ch(v));
		return put_bare_hex(PUT_LITERAL(to, " pat="), address_pat(v));
	}
	to = put_digit(PUT_LITERAL(to, " el"), address_el(v));
	return put_digit(PUT_LITERAL(to, " ns="), address_ns(v));
}

static char *format_operation(char *to, struct spe_packet packet)
{
	static const struct word names[OP_COUNT] = {
		[OP_LOAD] = WORD("LD "), [OP_STORE] = WORD("ST "), [OP_BRANCH] = WORD("B "), [OP_OTHER] = WORD("OTHER ")
	};
	struct operation operation = operation_decode(packet.index, (uint8_t)packet.payload);

	if (operation.is_reserved && operation.op >= OP_OTHER)
		return put_index(PUT_LITERAL(to, "OP-TYPE "), packet);
	if (!(operation.flags & (BIT(OP_SVE_OTHER) | BIT(OP_SME_OTHER))))
		to = put_word(to, &names[operation.op]);
	for (uint64_t flags = operation.flags; flags; *to++ = ' ') {
		unsigned flag = take_lowest_bit(&flags);

		to = put_word(to, &op_flag_words[flag]);
		if (flag == OP_SVE_OTHER || flag == OP_SVE_SME_REG)
			to = put_unsigned(PUT_LITERAL(to, " EVLEN "), operation.vector_length);
		if (flag == OP_SME_OTHER)
			to = put_unsigned(PUT_LITERAL(to, " ETS "), operation.tile_size);
	}
	return to - 1;
}

static char *put_operation_text(char *to, struct spe_dump *dump, struct spe_packet packet)
{
	struct operation_text *known = &dump->operations[packet.index][packet.payload];

	if (UNLIKELY(!known->len)) {
		known->len = (uint8_t)(format_operation(to, packet) - to);
		memcpy(known->text, to, known->len);
	}
	memcpy(to, known, sizeof *known);
	return to + known->len;
}

static char *put_text(char *to, struct spe_dump *dump, const struct dump_stream *stream, struct spe_packet packet)
{
	static const struct word counters[COUNTER_KNOWN + 1] = { WORD(" TOT"), WORD(" ISSUE"), WORD(" XLAT"),
								 WORD(" ") };

	switch (packet.type) {
	case PACKET_PAD:
		return PUT_LITERAL(to, "PAD");
	case PACKET_END:
		return PUT_LITERAL(to, "END");
	case PACKET_TIMESTAMP:
		return put_signed(PUT_LITERAL(to, "TS "), (int64_t)packet.payload);
	case PACKET_EVENTS:
		return put_event_dump(PUT_LITERAL(to, "EV"), packet.payload, stream->names_late_prefetch);
	case PACKET_SOURCE:
		return put_signed(PUT_LITERAL(to, "DATA-SOURCE "), (int64_t)packet.payload);
	case PACKET_CONTEXT:
		to = put_hex(PUT_LITERAL(to, "CONTEXT "), packet.payload);
		return put_digit(PUT_LITERAL(to, " el"), packet.index + 1);
	case PACKET_OPERATION:
		return put_operation_text(to, dump, packet);
	case PACKET_COUNTER:
		to = put_unsigned(PUT_LITERAL(to, "LAT "), packet.payload);
		return put_word(to, &counters[size_min(packet.index, COUNTER_KNOWN)]);
	case PACKET_ADDRESS:
		return put_address_text(to, packet);
	default:
		return PUT_LITERAL(to, "Bad packet!");
	}
}

/* A line of padding takes in the zeros that follow. */
static size_t padding_size(const uint8_t *at, size_t size, size_t left)
{
	size_t zeros = padding_at(at + size);

	zeros += zeros == 8 ? padding_at(at + size + 8) : 0;
	return size_min(size + zeros, size_min(left, DUMP_BYTES_MAX));
}

static void report(struct diag *diag, uint64_t offset, struct spe_packet packet, const uint8_t *at, size_t left)
{
	if (packet.type == PACKET_BAD)
		diag_damage(diag, offset, "bad packet header 0x%02x", *at);
	else
		packet_report_cut(diag, offset, packet, left);
}

static size_t decode(void *context, struct trace_stream *base, const uint8_t *bytes, size_t len, bool is_last)
{
	struct spe_dump *dump = context;
	struct dump_stream *stream = (struct dump_stream *)base;
	uint64_t start = base->pos, offset = start - base->buffer_pos;
	size_t used = 0;

	while (used < len) {
		const uint8_t *at = bytes + used;
		size_t left = len - used;
		struct spe_packet packet = packet_at(at, left, start + used);
		bool is_bad = packet.type == PACKET_BAD || packet.size > left;
		char *to;

		if (packet.type == PACKET_PAD && !is_bad)
			packet.size = padding_size(at, packet.size, left);
		if (!is_last && UNLIKELY(packet.size + (packet.type == PACKET_PAD) > left))
			break;
		if (UNLIKELY(is_bad)) {
			if (!stream->follows_bad_byte)
				report(dump->session->diag, stream_offset(base, start + used), packet, at, left);
			packet = (struct spe_packet){ .type = PACKET_BAD, .size = 1 };
		}
		stream->follows_bad_byte = is_bad;
		to = put_dump_columns(output_room(dump->out, LINE_MAX_SIZE), offset + used, at, packet.size, 1, 50);
		output_commit(dump->out, PUT_LITERAL(put_text(to, dump, stream, packet), "\n"));
		used += packet.size;
	}
	return used;
}

const struct trace_decoder spe_packet_dumper = { sizeof(struct dump_stream), begin, decode, NULL };
