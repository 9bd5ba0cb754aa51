#include "hwtrace/ptt/log.h"

#include <ctype.h>

#include "base/parse.h"
#include "hwtrace/ptt/tlp.h"
#include "line/value_parse.h"

#define DEVICE_MAX sizeof "00000000:00:00.0"

struct log {
	struct input *in;
	uint64_t line_offset, next_index;
	/* lspci and the firmware's reports name the device on an earlier line. */
	char earlier_device[DEVICE_MAX], device[DEVICE_MAX];
	struct tlp_store store;
};

static struct span trim_punctuation(struct span text, const char *punctuation)
{
	while (text.len && (is_blank(text.data[0]) || (text.data[0] && strchr(punctuation, text.data[0]))))
		text = span_from(text, 1);
	return text;
}

/* Takes the words of `literal` from the start of the text, in any letter case and with any blanks between them. */
static bool take_literal(struct span *text, const char *literal)
{
	struct span rest = *text;

	for (; *literal; literal++) {
		if (*literal == ' ')
			rest = trim_punctuation(rest, "");
		else if (rest.len && tolower((unsigned char)*rest.data) == *literal)
			rest = span_from(rest, 1);
		else
			return false;
	}
	*text = rest;
	return true;
}

/* Splits the line into what precedes a header's label and what follows it. */
static bool find_label(struct span line, struct span *before, struct span *after)
{
	for (size_t i = 0; i < line.len; i++) {
		unsigned c = (uint8_t)line.data[i] | 0x20U;

		if (c != 't' && c != 'h')
			continue;
		*before = (struct span){ line.data, i };
		*after = span_from(line, i);
		if (take_literal(after, "tlp header log") || take_literal(after, "tlp header") ||
		    take_literal(after, "header log"))
			return true;
	}
	return false;
}

/* Eight digits, or fewer after 0x if `may_be_short`. A short word in a log is more likely one that was cut. */
static bool take_word(struct span *text, bool may_be_short, uint32_t *word)
{
	struct span rest = trim_punctuation(*text, ",");
	bool has_0x = take_literal(&rest, "0x");
	size_t digits = 0;

	for (*word = 0; digits < rest.len && hex_digit(rest.data[digits]) < 16; digits++)
		*word = *word << 4 | hex_digit(rest.data[digits]);
	if (digits != 8 && !(has_0x && may_be_short && digits && digits < 8))
		return false;
	if (digits < rest.len && isalnum((unsigned char)rest.data[digits]))
		return false;
	*text = span_from(rest, digits);
	return true;
}

static struct tlp_header take_header(struct span *text, bool may_be_short)
{
	struct tlp_header header = { 0 };

	for (uint32_t word; header.word_count < HEADER_WORDS && take_word(text, may_be_short, &word);)
		header.words[header.word_count++] = word;
	return header;
}

bool parse_device(struct span text, uint64_t *id)
{
	struct span rest = text, domain = span_split(&rest, ':');
	uint64_t number;

	if (!memchr(rest.data, ':', rest.len))
		return parse_pci_id(text, id);
	return domain.len >= 4 && domain.len <= 8 && parse_hex(domain, &number) && parse_pci_id(rest, id);
}

/* Copies a token that is a device's address, as the kernel spells it. */
static bool copy_device(struct span token, char device[DEVICE_MAX])
{
	uint64_t id;

	token.len -= token.len && token.data[token.len - 1] == ':';
	if (token.len < strlen("00:00.0") || token.len >= DEVICE_MAX || token.data[token.len - 2] != '.' ||
	    !parse_device(token, &id))
		return false;
	for (size_t i = 0; i < token.len; i++)
		device[i] = (char)tolower((unsigned char)token.data[i]);
	device[token.len] = '\0';
	return true;
}

static bool is_hardware_error(struct span line)
{
	return memmem(line.data, line.len, "[Hardware Error]", strlen("[Hardware Error]"));
}

static void note_device(struct log *log, struct span line)
{
	static const char key[] = " device_id:";
	const char *found = memmem(line.data, line.len, key, sizeof key - 1);
	struct span rest = found ? span_from(line, (size_t)(found - line.data) + sizeof key - 1) : line;
	struct span token = span_word(&rest);

	/* In a kernel log a colon follows the device; in lspci's heading, a blank. */
	if (token.len && token.data[token.len - 1] != ':' && (!found || is_hardware_error(line)))
		copy_device(token, log->earlier_device);
}

/* Whether the text holds hh:mm:ss at this place. */
static bool is_clock(struct span text, size_t at)
{
	for (size_t i = 0; i < strlen("00:00:00"); i++)
		if (at + i >= text.len ||
		    (i % 3 == 2 ? text.data[at + i] != ':' : !isdigit((unsigned char)text.data[at + i])))
			return false;
	return !at || !isxdigit((unsigned char)text.data[at - 1]);
}

/* A wall-clock stamp has no time zone, and often no year, so it is kept as it was written. */
static void describe_date(struct span before, struct record *r)
{
	const char *bracket = span_starts(before, "[") ? memchr(before.data, ']', before.len) : NULL;
	struct span stamp = bracket ? (struct span){ before.data + 1, (size_t)(bracket - before.data) - 1 } : before;
	size_t at = 0;

	while (at < stamp.len && !is_clock(stamp, at))
		at++;
	if (at == stamp.len)
		return;
	while (at < stamp.len && (bracket || !is_blank(stamp.data[at])))
		at++;
	record_set_data(r, TLP_DATE, stamp.data, at);
}

/* The kernel's "[   15.280163]", or else a word such as the journal's "1700000000.123456" or ftrace's "15.28:". */
static void note_time(struct span token, struct record *r)
{
	const char *closer = memchr(token.data, ']', token.len);
	/* A bracket after the first pair is that of the caller's id. */
	const char *opener = memchr(token.data, '[', closer ? (size_t)(closer - token.data) : token.len);
	bool is_kernels = closer;
	struct span rest = opener ? span_from(token, (size_t)(opener - token.data) + 1) : token;
	struct span seconds = span_split(&rest, is_kernels ? ']' : ':');
	uint64_t time;

	if ((is_kernels || r->time == NO_TIME) && memchr(seconds.data, '.', seconds.len) && parse_time(seconds, &time))
		r->time = time;
}

static void describe_stamp_and_device(struct log *log, struct span before, struct record *r)
{
	bool follows_device = !span_trim(before).len || is_hardware_error(before);

	memcpy(log->device, log->earlier_device, DEVICE_MAX);
	if (!follows_device)
		*log->device = '\0';
	*log->earlier_device = '\0';
	describe_date(span_trim(before), r);
	for (struct span token; (token = span_word(&before)).len;)
		if (!copy_device(token, log->device))
			note_time(token, r);
	if (*log->device)
		record_set_span(r, TLP_DEVICE, span_of(log->device));
}

/* Newer kernels add the prefixes. The PASID, if there is one, is the one worth having. */
static void describe_prefixes(struct span rest, struct record *r)
{
	rest = span_trim(rest);
	if (take_literal(&rest, "e-e prefixes:"))
		for (uint32_t prefix; !record_has(r, TLP_PASID) && take_word(&rest, false, &prefix);)
			tlp_describe_prefix(prefix, r);
}

static bool check_header(struct log *log, const struct tlp_header *header, bool is_flit)
{
	unsigned needed = tlp_first_byte(header) >> 5 & FMT_LONG_HEADER ? 4 : 3;

	/* Zeros mean that nothing was logged. */
	if (!(header->words[0] | header->words[1] | header->words[2] | header->words[3]))
		return false;
	if (is_flit)
		diag_damage(log->in->diag, log->line_offset, "line %" PRIu64 ": flit-mode headers are unsupported",
			    log->in->line_number);
	else if (header->word_count < needed)
		diag_damage(log->in->diag, log->line_offset,
			    "line %" PRIu64 ": TLP header needs %u words of 8 hex digits, %u given",
			    log->in->line_number, needed, header->word_count);
	return !is_flit && header->word_count >= needed;
}

/* Returns whether the line gave a record. */
static bool read_line(struct log *log, struct span line, struct record *r)
{
	struct span before, rest;
	bool has_label = find_label(line, &before, &rest), is_flit = false;
	struct tlp_header header;

	if (has_label) {
		rest = trim_punctuation(rest, ":=");
		is_flit = take_literal(&rest, "(flit)");
		rest = trim_punctuation(rest, ":=");
		header = take_header(&rest, take_literal(&rest, "{"));
	} else {
		note_device(log, line);
		rest = line;
		header = take_header(&rest, true);
		if (header.word_count < 3 || trim_punctuation(rest, ",").len)
			return false;
	}
	if (!check_header(log, &header, is_flit))
		return false;
	record_start(r, &ptt_kinds[KIND_TLP]);
	record_set(r, TLP_INDEX, log->next_index++);
	tlp_describe(&header, &log->store, r);
	if (has_label) {
		describe_stamp_and_device(log, before, r);
		describe_prefixes(rest, r);
	}
	return true;
}

void ptt_log_read(struct input *in, void (*take)(void *context, struct record *record), void *context)
{
	struct log log = { .in = in, .store.wanted = UINT64_MAX };
	struct record record;

	/* Captures of a serial console may end their lines with a bare CR. */
	for (struct span line; log.line_offset = input_offset(in), input_line(in, &line);)
		while (line.len)
			if (read_line(&log, span_split(&line, '\r'), &record))
				take(context, &record);
}
