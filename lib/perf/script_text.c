#include "perf/script_text.h"

#include "base/parse.h"
#include "line/name_filter.h"

#define COMM_MAX 15
#define ADDRESS_WIDTH 16
#define COLUMNS_MAX 512 /* bytes before the event; simpleperf's names of threads are long */

static bool consists_of(struct str text, const char *bytes)
{
	while (text.len && *text.data && strchr(bytes, *text.data))
		text = str_from(text, 1);
	return !text.len;
}

static bool parse_id(struct str word, int64_t *id)
{
	int64_t value = 0;
	size_t len = 0;

	while (len < word.len && is_digit(word.data[len]) && value <= INT32_MAX)
		value = 10 * value + (word.data[len++] - '0');
	if (len ? len < word.len || value > INT32_MAX : !str_is(word, "-1") && !str_is(word, "-01"))
		return false;
	*id = len ? value : NO_ID;
	return true;
}

static bool parse_thread(struct str word, struct script_heading *h)
{
	const char *slash = word.len ? memchr(word.data, '/', word.len) : NULL;
	int64_t pid = NO_ID, tid;

	if ((slash && !parse_id(str_split(&word, '/'), &pid)) || !parse_id(word, &tid))
		return false;
	h->pid = pid;
	h->tid = tid;
	return true;
}

/* A thread's name may hold anything, so the columns are taken from the right. */
static void parse_columns(struct str line, struct script_heading *h)
{
	struct str left = h->comm = str_trim(line), word = str_last_word(&left), more = left;

	h->pid = h->tid = h->cpu = NO_ID;
	h->time = NO_TIME;
	h->period = 1;
	h->event = h->rest = str_of("");
	/* The time of day comes after a date, and both after the letters of the mode. */
	if (word.len > 8 && word.data[2] == ':' && consists_of(word, "0123456789:.") && str_last_word(&more).len == 10)
		word = (left = more, str_last_word(&left));
	if (word.len && is_letter(*word.data) && consists_of(word, "KUHGgMESp") && left.len &&
	    (is_digit(left.data[left.len - 1]) || str_ends(left, "]")))
		word = str_last_word(&left);
	if (word.len > 2 && *word.data == '[' && str_ends(word, "]") &&
	    parse_id((struct str){ word.data + 1, word.len - 2 }, &h->cpu)) {
		h->comm = left;
		word = str_last_word(&left);
	}
	if (parse_thread(word, h))
		h->comm = left;
	/* It stands for a name that perf does not know. */
	if (str_starts(h->comm, ":") && parse_id(str_from(h->comm, 1), &(int64_t){ 0 }))
		h->comm.len = 0;
}

/* Without a time, only its wider column tells a period from a tid. */
bool script_heading_parse_bare(struct str line, struct script_heading *h)
{
	enum { PERIOD_WIDTH = 10 };
	struct str left = str_trim(line), number = str_last_word(&left);
	const char *column = left.len ? left.data + left.len + 1 : line.data;
	uint64_t period;
	bool has_period = number.data + number.len - column >= PERIOD_WIDTH && parse_unsigned(number, &period);

	parse_columns(has_period ? left : line, h);
	h->period = has_period ? period : 1;
	return has_period || h->tid != NO_ID || h->cpu != NO_ID;
}

static bool is_event(struct str word)
{
	return word.len > 1 && word.data[word.len - 1] == ':' &&
	       (is_letter(*word.data) || !consists_of(word, "0123456789.:"));
}

static void set_event(struct script_heading *h, struct str word, struct str rest)
{
	h->event = (struct str){ word.data, word.len - 1 };
	h->rest = str_from(rest, str_starts(rest, " "));
}

static bool parse_timed(struct str before, struct str time, struct str rest, struct script_heading *h)
{
	struct str word, after;
	const char *point = memchr(time.data, '.', time.len);
	uint64_t ns, period, fraction;
	size_t decimals;
	bool is_usual = true;

	if (!point || !parse_time((struct str){ time.data, time.len - 1 }, &ns))
		return false;
	decimals = (size_t)(time.data + time.len - point) - strlen(".:");
	/* An old simpleperf, which puts tabs next, drops the zeros that lead the microseconds. */
	if (decimals < 6 && str_starts(rest, "\t") && parse_fixed((struct str){ point + 1, decimals }, 3, &fraction))
		ns += fraction - ns % NS_PER_SECOND;
	else
		is_usual = decimals == 6 || decimals == 9;
	parse_columns(before, h);
	h->time = ns;
	after = h->rest = rest;
	word = str_word(&after);
	/* An address is wider than a period's column. */
	if (word.len && word.data + word.len - rest.data < ADDRESS_WIDTH && parse_unsigned(word, &period)) {
		h->period = period;
		h->rest = after;
		word = str_word(&after);
	}
	if (is_event(word))
		set_event(h, word, str_between(word.data + word.len, rest.data + rest.len));
	return is_usual || (h->tid != NO_ID && h->event.len);
}

static bool parse_untimed(struct str before, struct str event, struct str rest, struct script_heading *h)
{
	if (!is_event(event) || !script_heading_parse_bare(before, h))
		return false;
	set_event(h, event, rest);
	return true;
}

/* A name may imitate the columns, but it is short. So the last reading counts that leaves it no longer than that. */
bool script_heading_parse(struct str line, struct script_heading *heading)
{
	const char *end = line.data + line.len, *last = line.data + size_min(line.len, COLUMNS_MAX);
	bool is_found = false;

	for (const char *at = line.data; at < last && (at = memchr(at, ':', (size_t)(last - at)));) {
		struct str before = str_between(line.data, ++at), rest = str_between(at, end), word;
		struct script_heading h;

		if (at < end && !is_blank(*at))
			continue;
		word = str_last_word(&before);
		if (!parse_timed(before, word, rest, &h) && !parse_untimed(before, word, rest, &h))
			continue;
		if (is_found && h.comm.len > COMM_MAX)
			break;
		if (!is_found || h.time != NO_TIME || heading->time == NO_TIME)
			*heading = h;
		is_found = true;
		if (str_trim(str_between(line.data, at)).len > COMM_MAX)
			break;
	}
	return is_found;
}

/* Takes "(...)" from the end, if a blank precedes it. Both a symbol and a path may hold more parentheses. */
static bool take_object(struct str *text, struct str *object)
{
	size_t at = text->len, depth = 0;

	if (!str_ends(*text, ")"))
		return false;
	do {
		at--;
		depth += (size_t)((text->data[at] == ')') - (text->data[at] == '('));
	} while (at && depth);
	if (depth || (at && !is_blank(text->data[at - 1]))) {
		const char *path = memmem(text->data, text->len, " (/", strlen(" (/"));

		/* A path's parentheses need not pair up. */
		if (!path)
			return false;
		at = (size_t)(path - text->data) + 1;
	}
	*object = (struct str){ text->data + at + 1, text->len - at - 2 };
	*text = str_trim((struct str){ text->data, at });
	return true;
}

static void take_offset(struct str *name, uint64_t *offset)
{
	size_t at = name->len;

	while (at && hex_digit(name->data[at - 1]) < 16)
		at--;
	if (str_ends((struct str){ name->data, at }, "+0x") && parse_hex(str_from(*name, at), offset))
		name->len = at - strlen("+0x");
}

bool script_frame_parse(struct str line, struct script_frame *f)
{
	struct str address = str_word(&line);

	*f = (struct script_frame){ .sym = str_trim(line), .dso = str_of("") };
	if (!parse_hex(address, &f->address))
		return false;
	f->has_object = take_object(&f->sym, &f->dso);
	f->is_inlined = str_is(f->dso, "inlined");
	take_offset(&f->sym, &f->off);
	take_offset(&f->dso, &(uint64_t){ 0 });
	/* simpleperf has "libfoo.so[+29c3f0]" for code without a symbol. */
	if (str_is(f->sym, "[unknown]") || (str_ends(f->sym, "]") && memmem(f->sym.data, f->sym.len, "[+", 2)))
		f->sym.len = 0;
	if (f->is_inlined || str_is(f->dso, "[unknown]") || str_is(f->dso, "unknown"))
		f->dso.len = 0;
	return true;
}

static struct str cut_at(struct str text, const char *mark, size_t kept)
{
	const char *found = text.len ? memmem(text.data, text.len, mark, strlen(mark)) : NULL;

	return found ? str_between(text.data, found + kept) : text;
}

/* Registers, an instruction or a branch stack. */
static struct str without_trailer(struct str text)
{
	static const char *const marks[] = { " ABI:", " ilen: ", " insn: ", " 0x", "\t IPC: " };

	FOR_EACH (mark, marks, COUNT_OF(marks))
		text = cut_at(text, *mark, 0);
	return text;
}

bool script_line_is_trailer(struct str line)
{
	return str_starts(line, " ") && !str_starts(line, "  ") && !without_trailer(line).len;
}

/* The length up to the end of the last "(/path)" or "([name])", or 0. */
static size_t last_object_end(struct str text)
{
	size_t end = 0, depth = 0;

	for (size_t at = 1; at + 1 < text.len; at++) {
		const char *c = text.data + at;

		depth += *c == '(' && (depth || (c[-1] == ' ' && (c[1] == '/' || c[1] == '[')));
		if (c[1] == ')' && depth && !--depth)
			end = at + 2;
	}
	return end;
}

/* Other columns, and a tracepoint's body, may come before the address, which has 16 columns. More may follow. */
bool script_own_frame_parse(struct str rest, struct script_frame *frame)
{
	const char *start = rest.data, *found = NULL;
	size_t end;

	rest = cut_at(rest, ") => ", 1); /* a branch's target */
	end = last_object_end(rest);
	rest.len = end ? end : rest.len;
	for (struct str left = rest, word; (word = str_word(&left)).len; start = word.data + word.len)
		if (word.data + word.len - start > ADDRESS_WIDTH - (start == rest.data) && !str_starts(word, "0x") &&
		    parse_hex(word, &(uint64_t){ 0 }))
			found = word.data;
	if (found)
		rest = str_between(found, rest.data + rest.len);
	return (found || end) && script_frame_parse(end ? rest : without_trailer(rest), frame);
}

bool script_line_is_frame(struct str line)
{
	return line.len > ADDRESS_WIDTH && *line.data == '\t' &&
	       (line.len == ADDRESS_WIDTH + 1 || line.data[ADDRESS_WIDTH + 1] == ' ') &&
	       parse_hex(str_trim((struct str){ line.data, ADDRESS_WIDTH + 1 }), &(uint64_t){ 0 });
}

struct str script_tracepoint(struct str event)
{
	struct str system = str_split(&event, ':'), name = str_split(&event, ':');

	name = str_split(&name, '/');
	return consists_of(name, EVENT_MODIFIERS) || str_is(system, "mem") ? str_of("") : name;
}
