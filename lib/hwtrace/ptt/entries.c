#include "hwtrace/ptt/entries.h"

/* Read as a 4DW entry, the marker would be no TLP, so it tells the formats apart. */
#define MARKER 0xfffff800U
/* As many 4DW entries in a row are no accident. */
#define ENTRIES_FOR_CERTAINTY 12
/* How far to look past empty entries for one that shows the format. */
#define EMPTY_MAX (64 * KIB)

enum { INFO_PMU_TYPE, INFO_PATTERN };
/* Before it named the pattern, that word was a version, and always this. */
#define INFO_VERSION 2

struct ptt_stream {
	struct trace_stream base;
	size_t entry_size; /* 0 until an entry that is not empty shows it */
	bool is_announced;
};

static bool has_marker(const uint8_t *bytes)
{
	return (entry_word(bytes, WORD_MARKER) & MARKER) == MARKER;
}

static bool is_empty(const uint8_t *bytes, size_t size)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < size && !bits; i += 8)
		bits = load64(bytes + i, false);
	return !bits;
}

ALWAYS_INLINE void read_header(struct tlp_header *header, const uint8_t *bytes, size_t size)
{
	header->word_count = HEADER_WORDS;
	header->is_packed = size == ENTRY_4DW;
	for (size_t i = 0; i < HEADER_WORDS; i++)
		header->words[i] = entry_word(bytes, header->is_packed ? i : WORD_DW0 + i);
}

static bool is_plausible(const uint8_t *entry, size_t size)
{
	struct tlp_header header;

	read_header(&header, entry, size);
	return tlp_is_plausible(&header);
}

/* A run of 0xff bytes has the marker too. */
static enum confidence recognize_8dw(const uint8_t *entry)
{
	return !entry_word(entry, WORD_RESERVED) || is_plausible(entry, ENTRY_8DW) ? CONFIDENCE_SURE : CONFIDENCE_NONE;
}

static enum confidence recognize(const uint8_t *bytes, size_t len)
{
	size_t plausible = 0, others = 0;

	for (size_t at = 0; len - at >= ENTRY_4DW; at += ENTRY_4DW) {
		if (is_empty(bytes + at, ENTRY_4DW))
			continue;
		if (has_marker(bytes + at) && !plausible && !others && at % ENTRY_8DW == 0)
			return len - at < ENTRY_8DW ? CONFIDENCE_FAIR : recognize_8dw(bytes + at);
		/* 8DW entries out of step must not be read as 4DW. */
		others += has_marker(bytes + at) ? 2 : !is_plausible(bytes + at, ENTRY_4DW);
		plausible += is_plausible(bytes + at, ENTRY_4DW);
		if (plausible == ENTRIES_FOR_CERTAINTY && !others)
			return CONFIDENCE_SURE;
	}
	return plausible && plausible >= others ? CONFIDENCE_FAIR : CONFIDENCE_NONE;
}

const struct trace_format ptt_format = { TRACE_HISI_PTT, recognize };

void ptt_reader_note(struct ptt_reader *reader, const struct record *r)
{
	const struct trace_event *event;
	uint64_t config, pattern;
	size_t count;

	if (perf_kind_of(r) != KIND_AUXTRACE_INFO || record_number(r, AUXTRACE_INFO_TYPE, 0) != TRACE_HISI_PTT)
		return;
	count = record_count(r, AUXTRACE_INFO_WORDS);
	event = count ? hwtrace_event(reader->trace, record_item(r, AUXTRACE_INFO_WORDS, INFO_PMU_TYPE)) : NULL;
	config = event ? event->config : 0;
	pattern = count > INFO_PATTERN ? record_item(r, AUXTRACE_INFO_WORDS, INFO_PATTERN) : INFO_VERSION;
	pattern = pattern == INFO_VERSION ? bits_of(config, 39, 36) : pattern;
	if (pattern > 1 && reader->forced_pattern == PATTERN_UNSET)
		diag_warn(reader->trace->diag,
			  "pattern %" PRIu64 " is unknown and is read as 0; --pattern picks another", pattern);
	reader->is_pattern1 = pattern == 1;
	reader->recording_says_8dw = bits_of(config, 35, 32) == 1;
}

static void begin(void *context, struct trace_stream *base)
{
	struct ptt_reader *reader = context;
	struct ptt_stream *stream = (struct ptt_stream *)base;

	if (reader->forced_pattern != PATTERN_UNSET)
		reader->is_pattern1 = reader->forced_pattern;
	if (!stream->entry_size)
		stream->entry_size = reader->forced_size	  ? reader->forced_size
				     : reader->recording_says_8dw ? ENTRY_8DW
								  : 0;
	stream->is_announced = false;
}

/* After missing lines, the bytes may begin inside an entry. With no AUXTRACE line, `pos` alone must tell. */
static size_t bytes_to_entry(const struct trace_stream *stream, size_t size, size_t len)
{
	uint64_t base = stream->buffer_size == SIZE_UNKNOWN ? 0 : stream->buffer_pos;

	return size_min((base - stream->pos) & (size - 1), len);
}

/* 0 if it takes more bytes to tell. */
static size_t detect_size(const struct trace_stream *stream, const uint8_t *bytes, size_t len, bool is_last)
{
	size_t at = bytes_to_entry(stream, ENTRY_8DW, len);

	while (len - at >= ENTRY_4DW && is_empty(bytes + at, ENTRY_4DW))
		at += ENTRY_4DW;
	if (len - at < ENTRY_4DW && !is_last && len < EMPTY_MAX)
		return 0;
	return len - at >= 4 && has_marker(bytes + at) ? ENTRY_8DW : ENTRY_4DW;
}

/* Whether it is an entry to pass on. */
static bool check_entry(struct ptt_reader *reader, const struct trace_stream *stream, const struct ptt_entry *entry,
			size_t size)
{
	uint64_t pos = stream->buffer_pos + entry->offset;

	if (UNLIKELY(is_empty(entry->bytes, size))) {
		reader->empty_count += !reader->dump;
		return reader->dump;
	}
	if (has_marker(entry->bytes) == (size == ENTRY_8DW))
		return true;
	if (size == ENTRY_8DW)
		diag_damage(reader->trace->diag, stream_offset(stream, pos),
			    "8DW entry begins with 0x%08" PRIx32 ", not its marker; it is dropped",
			    entry_word(entry->bytes, WORD_MARKER));
	else
		diag_damage(reader->trace->diag, stream_offset(stream, pos),
			    "4DW entry begins with the marker of an 8DW one; see --format");
	return size == ENTRY_4DW;
}

static void make_record(struct ptt_reader *reader, int64_t cpu, const struct ptt_entry *entry)
{
	struct record r;

	record_start(&r, &ptt_kinds[KIND_TLP]);
	r.cpu = cpu;
	record_set(&r, TLP_INDEX, reader->index);
	tlp_describe(&entry->header, &reader->store, &r);
	if (!entry->header.is_packed) {
		tlp_describe_prefix(entry_word(entry->bytes, WORD_PREFIX), &r);
		record_set(&r, TLP_TICKS, entry_word(entry->bytes, WORD_TIME));
	}
	reader->take(reader->context, &r);
}

static size_t decode(void *context, struct trace_stream *base, const uint8_t *bytes, size_t len, bool is_last)
{
	struct ptt_reader *reader = context;
	struct ptt_stream *stream = (struct ptt_stream *)base;
	struct ptt_entry entry = { .header.is_pattern1 = reader->is_pattern1 };
	size_t size = stream->entry_size ? stream->entry_size : detect_size(base, bytes, len, is_last), used;

	if (!size)
		return 0;
	stream->entry_size = size;
	if (reader->dump && !stream->is_announced && base->buffer_size != SIZE_UNKNOWN)
		output_printf(reader->dump, ". ... HISI PTT data: size %" PRIu64 " bytes%s\n",
			      base->buffer_size / size * size, reader->is_pattern1 ? ", pattern 1" : "");
	stream->is_announced = true;
	for (used = bytes_to_entry(base, size, len); len - used >= size; used += size, reader->index++) {
		entry.bytes = bytes + used;
		entry.offset = base->pos - base->buffer_pos + used;
		read_header(&entry.header, entry.bytes, size);
		if (!check_entry(reader, base, &entry, size))
			continue;
		if (reader->dump)
			ptt_dump_entry(reader->dump, &entry);
		else
			make_record(reader, base->cpu, &entry);
	}
	if (is_last && used < len)
		diag_damage(reader->trace->diag, stream_offset(base, base->pos + used),
			    "%zuDW entry needs %zu bytes, %zu left", size / 4, size, len - used);
	return used;
}

static void interrupt(void *context, struct trace_stream *stream)
{
	(void)stream;
	((struct ptt_reader *)context)->is_interrupted = true;
}

const struct trace_decoder ptt_entry_reader = { sizeof(struct ptt_stream), begin, decode, interrupt };

void ptt_reader_finish(const struct ptt_reader *reader)
{
	if (reader->empty_count)
		diag_warn(reader->trace->diag, "passed over %" PRIu64 " entries that are all zeros",
			  reader->empty_count);
}
