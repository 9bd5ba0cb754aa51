#include "line/reader.h"

#include "base/intern.h"
#include "base/parse.h"
#include "line/quick_parse.h"
#include "line/value_parse.h"

#define AHEAD_MAX (256 * KIB) /* of text that is parsed before its lines are known; the store needs room for it all */

struct line_reader {
	struct input *in;
	const struct sink *sink;
	struct intern histories;      /* by the name of the kind */
	struct kind_history *history; /* of the last line */
	struct kind foreign;
	struct kind_history foreign_history;
	struct last_line last;
	const uint8_t *buffered_end;  /* of the input, when the last line was read */
	uint64_t buffered_end_offset; /* with buffered_end, shows whether the last line has moved */
	struct buffer store;
	ARRAY(struct extra) extras;
	struct str line;
	uint64_t line_offset;
	int64_t unclosed; /* BEGIN lines less END lines */
	struct record record;
};

/* str_word() for lines in an input's buffer, whose slack lets it look 16 bytes ahead. */
static inline struct str next_token(struct str *rest)
{
	const char *from = rest->data, *end = from + rest->len, *to;

	while (from < end && is_blank(*from))
		from++;
	for (to = from; to < end;) {
		size_t plain = simd_find_low(to);

		to += plain;
		if (plain < 16 && (to >= end || is_blank(*to)))
			break;
		to += plain < 16;
	}
	to = to < end ? to : end;
	*rest = (struct str){ to, (size_t)(end - to) };
	return (struct str){ from, (size_t)(to - from) };
}

static bool is_kind_name(struct str name)
{
	for (size_t i = 0; i < name.len; i++) {
		char c = name.data[i];

		if ((c < 'A' || c > 'Z') && (!i || (c != '_' && (c < '0' || c > '9'))))
			return false;
	}
	return name.len && name.len < PUT_MAX;
}

static bool is_dash(struct str text)
{
	return text.len == 1 && text.data[0] == '-';
}

static bool parse_id(struct str text, int64_t *id)
{
	return is_dash(text) || parse_signed(text, id);
}

/* The four columns after the kind. */
static bool parse_columns(const struct str columns[COLUMN_COUNT], struct record *r)
{
	return (is_dash(columns[COLUMN_TIME]) || parse_time(columns[COLUMN_TIME], &r->time)) &&
	       parse_id(columns[COLUMN_CPU], &r->cpu) && parse_id(columns[COLUMN_PID], &r->pid) &&
	       parse_id(columns[COLUMN_TID], &r->tid);
}

bool is_record_line(struct str line)
{
	struct str columns[COLUMN_COUNT];
	struct record record;

	for (size_t i = 0; i < COLUMN_COUNT; i++)
		columns[i] = str_word(&line);
	return is_kind_name(columns[COLUMN_KIND]) && parse_columns(columns, &record);
}

bool is_idle_line(struct str line)
{
	line = str_trim(line);
	return !line.len || line.data[0] == '#';
}

static const struct kind *find_kind(struct line_reader *reader, struct str name)
{
	const struct interned *known = intern_find(&reader->histories, name);

	if (known) {
		reader->history = known->value;
	} else if (is_kind_name(name)) {
		memcpy(reader->foreign.name.text, name.data, name.len);
		reader->foreign.name.len = (uint8_t)name.len;
		reader->foreign.role = is_data_kind_name(name) ? ROLE_DATA : ROLE_SIDEBAND;
		reader->history = &reader->foreign_history;
	} else {
		return NULL;
	}
	return reader->history->kind;
}

static bool reject(struct line_reader *reader, const char *what, struct str text)
{
	if (memchr(reader->line.data, '\r', reader->line.len))
		what = "lines end in a bare carriage return; pipe them through tr '\\r' '\\n' first";
	else if (str_starts(reader->line, "{\""))
		what = "JSON is not read back; give the record lines instead";
	text.len = size_min(text.len, 60);
	diag_damage(reader->in->diag, reader->line_offset, "line %" PRIu64 ": %s: %.*s", reader->in->line_number, what,
		    STR_ARGS(text));
	return false;
}

static bool add_extra(struct line_reader *reader, struct str token, struct str key, struct str value)
{
	if (column_named(key) != COLUMN_COUNT)
		return reject(reader, "a column cannot be a key", token);
	if (reader->extras.count == EXTRAS_MAX)
		return reject(reader, "more keys than the limit of " STRING_OF(EXTRAS_MAX), token);
	*ARRAY_ADD(&reader->extras) =
		(struct extra){ .key = key, .type = TYPE_FOREIGN, .value = { value.len, value.data } };
	return true;
}

static bool take_key(struct line_reader *reader, struct str token, char **store)
{
	struct record *r = &reader->record;
	struct str value = token, key = str_split(&value, '=');
	int field = kind_find_field(r->kind, key);

	if (!key.len || key.len == token.len)
		return reject(reader, "expected key=value", token);
	if (field < 0)
		return add_extra(reader, token, key, value);
	if (record_has(r, (unsigned)field))
		return reject(reader, "a key is given twice", token);
	r->present |= BIT(field);
	return parse_value(value, &r->kind->fields[field], &r->values[field], store) ||
	       reject(reader, "bad value", token);
}

/* Those after the kind, which is NULL if that was none. */
static bool take_columns(struct line_reader *reader, const struct kind *kind, struct str *rest)
{
	struct str columns[COLUMN_COUNT];

	for (size_t i = COLUMN_KIND + 1; i < COLUMN_COUNT; i++)
		columns[i] = next_token(rest);
	record_start(&reader->record, kind);
	return (kind && parse_columns(columns, &reader->record)) ||
	       reject(reader, "not a record line (KIND TIME CPU PID TID key=value ...)", reader->line);
}

NEVER_INLINE bool take_keys(struct line_reader *reader, struct str rest, char *store)
{
	reader->extras.count = 0;
	for (struct str token; (token = next_token(&rest)).len;)
		if (!take_key(reader, token, &store))
			return false;
	reader->record.extras = reader->extras.items;
	reader->record.extra_count = reader->extras.count;
	return true;
}

/* After the quick way, which stopped there. */
ALWAYS_INLINE bool take_rest(struct line_reader *reader, const char *rest, const char *end, char *store)
{
	return rest == end || take_keys(reader, str_between(rest, end), store);
}

/* For the first line of a kind, and for what is not spelt as the writer spells it. */
NEVER_INLINE bool parse_unusual_line(struct line_reader *reader, char *store)
{
	const struct kind_history *tried = reader->history;
	const struct kind *kind;
	struct str line = reader->line, words = line;
	const char *rest;

	if (is_idle_line(line))
		return false;
	kind = find_kind(reader, next_token(&words));
	if (reader->history != tried &&
	    (rest = quick_parse(reader->history, &reader->last, line, &reader->record, &store)))
		return take_rest(reader, rest, line.data + line.len, store);
	return take_columns(reader, kind, &words) && take_keys(reader, words, store);
}

/* Whether the buffer has been refilled since the last call. The last line is then gone. */
ALWAYS_INLINE bool notice_refill(struct line_reader *reader)
{
	const struct input *in = reader->in;

	if (in->end == reader->buffered_end && in->end_offset == reader->buffered_end_offset)
		return false;
	reader->buffered_end = in->end;
	reader->buffered_end_offset = in->end_offset;
	reader->last.text = NULL;
	return true;
}

ALWAYS_INLINE const char *parse_quickly(struct line_reader *reader, struct str text, char **store)
{
	*store = buffer_room(&reader->store, PARSED_MAX(text.len));
	return quick_parse(reader->history, &reader->last, text, &reader->record, store);
}

enum outcome { LINE_PARSED, LINE_IDLE_OR_DAMAGED, NO_MORE_LINES };

/* The quick way stopped at `rest`, if it was tried. */
static enum outcome finish_line(struct line_reader *reader, bool was_tried, const char *rest, char *store)
{
	struct input *in = reader->in;
	struct str line;
	bool is_parsed;

	/* Where the stream was cut inside a line, what is left of its last value would be a wrong one. */
	if (!input_line(in, &line) || (in->line_was_cut && reader->unclosed > 0 && !str_starts(str_trim(line), "END")))
		return NO_MORE_LINES;
	reader->line = line;
	if (notice_refill(reader) || !was_tried)
		rest = parse_quickly(reader, line, &store);
	is_parsed = rest ? take_rest(reader, rest, line.data + line.len, store)
			 : parse_unusual_line(reader, reader->store.data);
	return is_parsed ? LINE_PARSED : LINE_IDLE_OR_DAMAGED;
}

/* A line is parsed before its end is known, which spares most lines the search for it. */
ALWAYS_INLINE enum outcome parse_line(struct line_reader *reader)
{
	struct input *in = reader->in;
	struct str buffered = { (const char *)in->pos, input_buffered(in) };
	const char *rest;
	char *store;

	reader->line_offset = input_offset(in);
	if (UNLIKELY(!buffered.len || buffered.len > AHEAD_MAX))
		return finish_line(reader, false, NULL, NULL);
	rest = parse_quickly(reader, buffered, &store);
	if (UNLIKELY(!rest || !line_break_at(rest)))
		return finish_line(reader, true, rest, store);
	input_pass_line(in, rest + line_break_at(rest));
	return LINE_PARSED;
}

static void deliver(struct line_reader *reader)
{
	const struct record *r = &reader->record;
	struct diag *diag = reader->in->diag;

	if (r->kind == &common_kinds[KIND_BEGIN]) {
		reader->unclosed++;
		if (record_number(r, BEGIN_VERSION, 0) > LINE_FORMAT_VERSION)
			diag_warn(diag, "these lines are of format version %" PRIu64 ", newer than this tool's %d",
				  r->values[BEGIN_VERSION].number, LINE_FORMAT_VERSION);
	} else if (r->kind == &common_kinds[KIND_END]) {
		reader->unclosed--;
	} else if (r->kind == &common_kinds[KIND_DAMAGE]) {
		diag_relay(diag, record_number(r, DAMAGE_OFFSET, NO_OFFSET), record_str(r, DAMAGE_MESSAGE));
	} else {
		sink_put(reader->sink, r);
	}
}

struct line_reader *lines_open(struct input *in, const struct kind_set *kinds, const struct sink *sink)
{
	struct line_reader *reader = mem_resize(NULL, 1, sizeof *reader);
	const struct kind *kind;

	*reader = (struct line_reader){
		.in = in, .sink = sink, .foreign_history.kind = &reader->foreign, .foreign.is_foreign = true
	};
	for (size_t i = 0; (kind = kind_set_at(kinds, i)); i++) {
		reader->history = arena_alloc(&reader->histories.arena, sizeof *reader->history);
		reader->history->kind = kind;
		intern_add(&reader->histories, word_str(&kind->name))->value = reader->history;
	}
	notice_refill(reader);
	return reader;
}

bool lines_step(struct line_reader *reader)
{
	for (size_t i = 0; i < LINES_PER_STEP; i++) {
		enum outcome outcome = parse_line(reader);

		if (outcome == NO_MORE_LINES)
			return false;
		if (outcome == LINE_PARSED)
			deliver(reader);
	}
	return true;
}

void lines_close(struct line_reader *reader)
{
	if (reader->unclosed > 0)
		diag_damage(reader->in->diag, reader->line_offset,
			    "the input was cut short: it has a BEGIN line, but no END by line %" PRIu64,
			    reader->in->line_number);
	intern_free(&reader->histories);
	free(reader->store.data);
	free(reader->extras.items);
	free(reader);
}
