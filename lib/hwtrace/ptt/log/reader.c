#include "hwtrace/ptt/log/reader.h"

#include <ctype.h>

#include "hwtrace/ptt/log/context.h"
#include "hwtrace/ptt/log/text.h"
#include "hwtrace/ptt/log/words.h"

#define DATE_MAX 64
/* Lines of other drivers that may come between DPC's header and its prefixes. */
#define INTERLEAVED_MAX 8
#define WRAPPED_MAX KIB

/* Only a header that later lines may change is held back, so that a live log is not delayed. */
enum waiting { FOR_NOTHING, FOR_WRAPPED_WORDS, FOR_PREFIX_LINES, FOR_NO_MORE_WORDS };

struct logged_header {
	struct logged_words words;
	struct error_report report;
	uint64_t time, offset, line_number;
	char date[DATE_MAX];
	bool is_promised; /* by its label, so that too few words are damage */
};

struct log {
	struct log_lines lines;
	struct log_context context;
	struct log_options options;

	struct logged_header held;
	enum waiting waiting;
	unsigned lines_waited;
	struct buffer wrapped; /* what followed the held header's label */
	bool may_have_prefix_lines;
	struct buffer unfinished; /* the last line, if it ended near a label */

	bool is_log, follows_bare_words;
	uint64_t next_index, unlabelled_lines, stray_prefix_lines, partial_flit_headers, likely_flit_headers;
	struct tlp_store store;
};

static void describe_header(struct log *log, const struct tlp_header *header, bool is_flit, struct record *r)
{
	enum shape shape = tlp_forms[tlp_first_byte(header)].shape;

	if (is_flit) {
		flit_describe(header, &log->store, r);
		log->partial_flit_headers += header->word_count < flit_header_size(header->words[0]);
	} else {
		tlp_describe(header, &log->store, r);
		/* These requests have no hints, but in flit mode that bit announces the OHC-A that they must have. */
		log->likely_flit_headers += (shape == SHAPE_CONFIG || shape == SHAPE_IO) && r->values[TLP_TH].number;
	}
}

static void emit(struct log *log, const struct logged_header *h)
{
	const struct logged_words *words = &h->words;
	uint64_t errors = h->report.errors.first ? h->report.errors.first : h->report.errors.all;
	/* In flit mode, the tracepoint's later words are no prefixes. */
	size_t prefix_count = words->is_flit && words->header.word_count > HEADER_WORDS ? 0 : words->prefix_count;
	struct record r;

	context_note_header(&log->context, &h->report, str_of(h->date), h->time,
			    errors & (ERRORS_UNCORRECTABLE | ERROR_NAMELESS));
	errors &= ERRORS_UNCORRECTABLE;
	record_start(&r, &ptt_kinds[KIND_TLP]);
	r.time = h->time;
	record_set(&r, TLP_INDEX, log->next_index++);
	describe_header(log, &words->header, words->is_flit, &r);
	tlp_check_rules(&r);
	if (*h->report.device)
		record_set_str(&r, TLP_DEVICE, str_of(h->report.device));
	if (*h->date)
		record_set_str(&r, TLP_DATE, str_of(h->date));
	for (size_t i = 0; i < prefix_count && !record_has(&r, TLP_PASID); i++)
		tlp_describe_prefix((uint32_t)words->prefixes[i], &r);
	if (prefix_count)
		record_set_data(&r, TLP_PREFIXES, words->prefixes, prefix_count);
	if (errors)
		record_set(&r, TLP_ERROR, errors);
	log->options.take(log->options.context, &r);
}

static void release(struct log *log)
{
	const struct logged_header *h = &log->held;
	const struct tlp_header *header = &h->words.header;
	unsigned needed = tlp_first_byte(header) >> 5 & FMT_LONG_HEADER ? 4 : 3;
	struct diag *diag = log->lines.in->diag;

	log->waiting = FOR_NOTHING;
	/* Zeros mean that nothing was logged. */
	if (header->word_count >= needed &&
	    !(header->words[0] | header->words[1] | header->words[2] | header->words[3]))
		return;
	if (header->word_count >= needed)
		emit(log, h);
	else if (h->is_promised || header->word_count)
		diag_damage(diag, h->offset, "line %" PRIu64 ": TLP header needs %u words of 8 hex digits, %u given",
			    h->line_number, needed, header->word_count);
	if (h->words.lists_prefixes && h->words.is_open)
		diag_damage(diag, h->offset, "line %" PRIu64 ": the TLP prefixes are cut short", h->line_number);
}

/* Holds the header back, or lets it go, now that its words are those of the latest line. */
static void settle(struct log *log)
{
	const struct logged_words *words = &log->held.words;

	log->lines_waited = 0;
	if (words->is_open && skip_any(words->rest, ",=0xX").len == 0)
		log->waiting = FOR_WRAPPED_WORDS;
	else if (log->may_have_prefix_lines && words->has_0x && !words->lists_prefixes)
		log->waiting = FOR_PREFIX_LINES;
	else
		release(log);
}

static void start_header(struct log *log, struct logged_words words)
{
	if (log->waiting)
		release(log);
	log->held = (struct logged_header){
		.words = words, .time = NO_TIME, .offset = log->lines.offset, .line_number = log->lines.in->line_number
	};
}

/* Returns the text that follows the words. */
static struct str take_labelled(struct log *log, struct str before, struct str label, struct str after)
{
	struct logged_words words = parse_labelled_words(after, log->options.is_flit);
	struct str date = find_date(before), rest = words.rest, next = str_word(&rest);
	struct logged_header *h = &log->held;

	start_header(log, words);
	h->report = context_take(&log->context, before, label);
	h->words.is_flit |= h->report.is_flit;
	h->time = find_seconds(before);
	memcpy(h->date, date.data, size_min(date.len, DATE_MAX - 1));
	/* Not by "TLP Header=Not available", or by a sentence that ends so. */
	h->is_promised = words.seen > 1 ||
			 ((*h->report.device || h->time != NO_TIME || date.len) && !take_literal(&next, "not"));
	log->is_log |= words.seen > 0;
	log->may_have_prefix_lines = *h->report.device && !mentions(before, "aer:") && !mentions(before, "aer_event");
	log->wrapped.len = 0;
	buffer_add(&log->wrapped, after.data, size_min(after.len, WRAPPED_MAX));
	settle(log);
	return words.rest;
}

static size_t count_alphanumeric(const char *from, size_t most, ptrdiff_t step)
{
	size_t count = 0;

	while (count < most && is_alphanumeric(from[step * (ptrdiff_t)count]))
		count++;
	return count;
}

/* Mail wraps a line between words, and a terminal anywhere. Returns whether the line held more of the header. */
static bool join_wrapped(struct log *log, struct str line)
{
	struct buffer *text = &log->wrapped;
	struct logged_words words;
	size_t tail, head;

	while (text->len > 1 && (is_blank(text->data[text->len - 1]) || text->data[text->len - 1] == '='))
		text->len--;
	tail = count_alphanumeric(text->data + text->len - 1, text->len, -1);
	head = count_alphanumeric(line.data, line.len, 1);
	if (text->len + line.len >= WRAPPED_MAX)
		return false;
	if (tail + head != strlen("00000000") && tail + head != strlen("0x00000000") &&
	    !memchr(text->data, '{', text->len))
		buffer_add(text, " ", 1);
	buffer_add(text, line.data, line.len);
	words = parse_labelled_words(buffer_str(text), log->options.is_flit || log->held.report.is_flit);
	if (skip_any(words.rest, ",=`").len || !(words.header.word_count || words.is_open))
		return false;
	log->held.words = words;
	settle(log);
	return true;
}

/* Before Linux 6.14, DPC gave each prefix a line: "TLP Prefix Header: dw0, 0x91000123". */
static bool take_prefix_line(struct log *log, struct str line)
{
	struct str rest = line;
	struct logged_words words;

	if (!take_through(&rest, "tlp prefix header:") || !take_through(&rest, ","))
		return false;
	words = parse_labelled_words(rest, false);
	if (log->waiting == FOR_PREFIX_LINES && words.header.word_count &&
	    is_about_device(line, log->held.report.device))
		add_prefix(&log->held.words, words.header.words[0]);
	else
		log->stray_prefix_lines += words.header.words[0] || !words.header.word_count;
	return true;
}

/* Returns whether that is all there is to do with the line. */
static bool continue_held(struct log *log, struct str line, bool is_bare)
{
	struct str text = skip_any(line, ">|`");

	if (log->waiting == FOR_WRAPPED_WORDS && (!text.len || join_wrapped(log, text)))
		return true;
	if (log->waiting == FOR_PREFIX_LINES &&
	    (is_about_device(line, log->held.report.device) ? mentions(line, "impspec log")
							    : log->lines_waited++ < INTERLEAVED_MAX))
		return false;
	if (log->waiting == FOR_NO_MORE_WORDS && is_bare) {
		log->unlabelled_lines++;
		log->waiting = FOR_NOTHING;
	}
	if (log->waiting)
		release(log);
	return false;
}

/* Logs have hex dumps. A line of words there is a header only if it stands alone, has 0x and keeps PCIe's rules. */
static void take_bare(struct log *log, struct logged_words words)
{
	if (log->is_log && (log->follows_bare_words || !words.has_0x || !tlp_is_plausible(&words.header))) {
		log->unlabelled_lines++;
		return;
	}
	start_header(log, words);
	if (log->is_log)
		log->waiting = FOR_NO_MORE_WORDS;
	else
		release(log);
}

static bool begins_with_stamp(struct str line)
{
	line = skip_any(line, ">|");
	return is_kernel_stamp(line) || find_date(line).data == skip_any(line, "[").data;
}

/* Most lines of a log are of other things. These are what reports cannot lack. */
static bool may_be_of_report(struct str line)
{
	return mentions(line, "erro") || mentions(line, "tus:") || mentions(line, "aer_") ||
	       find_bit_number(line, 0) < line.len;
}

static void take_line(struct log *log, struct str line)
{
	struct str before, label, after, rest = line;
	struct logged_words words;
	bool is_bare =
		line.len && *line.data != '[' && parse_bare_words(skip_any(line, ">"), log->options.is_flit, &words);
	bool may_have_label = mentions(line, "head");

	if ((may_have_label && take_prefix_line(log, line)) || (log->waiting && continue_held(log, line, is_bare)))
		return;
	if (is_bare)
		take_bare(log, words);
	log->follows_bare_words = is_bare;
	log->is_log = log->is_log || begins_with_stamp(line);
	while (may_have_label && find_label(rest, &before, &label, &after))
		rest = take_labelled(log, before, label, after);
	if (rest.data != line.data)
		return;
	context_note_lspci(&log->context, line);
	if (may_be_of_report(line))
		context_note_report(&log->context, line);
}

/* The line, after the one before it if that was wrapped just before its label or inside it. */
static struct str rejoin(struct log *log, struct str line)
{
	size_t first_len = log->unfinished.len;
	struct str joined, before, label, after, rest = skip_any(line, ">|");

	log->context.is_rejoined = false;
	if (first_len) {
		buffer_add(&log->unfinished, rest.data, rest.len);
		memset(buffer_room(&log->unfinished, INPUT_SLACK), 0, INPUT_SLACK);
		joined = buffer_str(&log->unfinished);
		log->unfinished.len = 0;
		if (find_label(joined, &before, &label, &after) && before.len <= first_len) {
			log->context.is_rejoined = true;
			return joined;
		}
	}
	if (ends_near_label(line) && !find_label(line, &before, &label, &after))
		buffer_add(&log->unfinished, line.data, line.len);
	return line;
}

void ptt_log_read(struct input *in, struct log_options options)
{
	struct log log = {
		.lines.in = in, .options = options, .context.sink = options.errors, .store.wanted = UINT64_MAX
	};

	for (struct str line; log_next_line(&log.lines, &line);)
		take_line(&log, rejoin(&log, line));
	if (log.waiting)
		release(&log);
	if (log.unlabelled_lines)
		diag_warn(in->diag,
			  "in a log, hex words without 'TLP Header:' are not decoded; lines skipped: %" PRIu64,
			  log.unlabelled_lines);
	if (log.stray_prefix_lines)
		diag_warn(in->diag, "TLP prefixes that follow no header of their device are left out; lines: %" PRIu64,
			  log.stray_prefix_lines);
	if (log.partial_flit_headers)
		diag_warn(
			in->diag,
			"the log lacks the last words of flit-mode headers, and so the keys in them; headers: %" PRIu64,
			log.partial_flit_headers);
	if (log.likely_flit_headers)
		diag_warn(
			in->diag,
			"configuration or I/O requests with th=1 suggest flit mode, for which there is --flit; headers: %" PRIu64,
			log.likely_flit_headers);
	context_finish(&log.context, in->diag);
	free(log.wrapped.data);
	free(log.unfinished.data);
}

bool is_log_after_hole(struct input *in, size_t keep)
{
	/* Entries have a control byte or 0xff in nearly every word. */
	enum { TEXT_MIN = 24, TEXT_ENOUGH = 64 };
	size_t zeros = 0;
	struct str text;

	while (input_need(in, zeros + 1) && !in->pos[zeros])
		if (zeros < keep)
			zeros++;
		else
			input_consume(in, 1);
	text = str_from(input_peek(in, zeros + TEXT_ENOUGH), zeros);
	for (size_t i = 0; i < text.len; i++)
		if (text.data[i] == '\xff' || (iscntrl((unsigned char)text.data[i]) &&
					       !isspace((unsigned char)text.data[i]) && text.data[i] != '\033'))
			return false;
	return zeros && text.len >= TEXT_MIN;
}
