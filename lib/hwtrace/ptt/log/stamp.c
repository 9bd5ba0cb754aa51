#include "hwtrace/ptt/log/stamp.h"

#include <ctype.h>

#include "base/parse.h"
#include "line/value_parse.h"

#define DATE_WORDS_MAX 4

/* Whether the text has this shape at `at`. In a shape, 9 is any digit, f any hex digit, and the rest themselves. */
static bool has_shape(struct str text, size_t at, const char *shape)
{
	for (; *shape; shape++, at++) {
		unsigned char c = at < text.len ? (unsigned char)text.data[at] : 0;

		if (*shape == '9' ? !isdigit(c) : *shape == 'f' ? !isxdigit(c) : (char)c != *shape)
			return false;
	}
	return true;
}

static size_t past_digits(struct str text, size_t at)
{
	while (has_shape(text, at, "9"))
		at++;
	return at;
}

bool is_kernel_stamp(struct str text)
{
	size_t at = 1;

	while (has_shape(text, at, " ") || has_shape(text, at, "\t"))
		at++;
	return has_shape(text, 0, "[") && has_shape(text, at, "9") && has_shape(text, past_digits(text, at), ".9");
}

uint64_t find_seconds(struct str text)
{
	uint64_t found = NO_TIME, time;

	for (struct str word; (word = str_word(&text)).len;) {
		const char *closer = memchr(word.data, ']', word.len);
		/* A bracket after the first pair is that of the caller's id. */
		const char *opener = memchr(word.data, '[', closer ? (size_t)(closer - word.data) : word.len);
		struct str rest = opener ? str_from(word, (size_t)(opener - word.data) + 1) : word;
		struct str seconds = str_split(&rest, closer ? ']' : ':');

		if ((closer || found == NO_TIME) && memchr(seconds.data, '.', seconds.len) &&
		    parse_time(seconds, &time))
			found = time;
	}
	return found;
}

/* Where hh:mm:ss is, and not as part of a MAC address; text.len if nowhere. */
static size_t find_clock(struct str text)
{
	for (size_t at = 0; at < text.len; at++)
		if (has_shape(text, at, "99:99:99") && !has_shape(text, at, "99:99:99:ff") &&
		    !(at && has_shape(text, at - 1, "f")) &&
		    !(at > 2 && has_shape(text, at - 3, "ff:") && !has_shape(text, at - 5, "/9999")))
			return at;
	return text.len;
}

/* With the fraction and the zone that are joined to it. */
static size_t clock_end(struct str text, size_t at)
{
	at += strlen("00:00:00");
	if (has_shape(text, at, ".9") || has_shape(text, at, ",9"))
		at = past_digits(text, at + 1);
	if (has_shape(text, at, "+99") || has_shape(text, at, "-99"))
		return past_digits(text, at + (has_shape(text, at + 3, ":99") ? 4 : 3));
	return at + has_shape(text, at, "Z");
}

/* The word that ends at `end` or before the blanks there. It is empty if other punctuation comes first. */
static struct str word_before(struct str text, size_t end)
{
	size_t start;

	while (end && is_blank(text.data[end - 1]))
		end--;
	for (start = end; start; start--) {
		unsigned char c = (unsigned char)text.data[start - 1];

		if (c < 0x80 && !isalnum(c) && !(c && strchr("-/.", c)))
			break;
	}
	return str_between(text.data + start, text.data + end);
}

/* Goes back from the clock for as long as the words complete a date. What is before may be a row number or a host. */
static size_t date_start(struct str text, size_t start)
{
	bool has_year = false, has_month = false, has_day = false;

	for (unsigned i = 0; i < DATE_WORDS_MAX; i++) {
		struct str word = word_before(text, start);
		size_t digits = past_digits(word, 0);
		char name[8] = "";

		if (word.len == 3)
			memcpy(name, word.data, word.len);
		if (!word.len)
			break;
		if (digits == word.len && digits <= 2 && !has_day)
			has_day = true;
		else if (digits == word.len && digits == 4 && has_shape(word, 0, "20") && !has_year)
			has_year = true;
		else if (digits && word.len >= strlen("1/1/24") && digits < word.len && !has_month)
			has_year = has_month = has_day = true;
		else if (digits < word.len && (has_day || has_year) && !has_month)
			has_month = true;
		else if (!*name || !strcasestr("Mon Tue Wed Thu Fri Sat Sun", name))
			break;
		start = (size_t)(word.data - text.data);
	}
	return start;
}

struct str find_date(struct str text)
{
	size_t at = find_clock(text);
	const char *opener = at < text.len ? memrchr(text.data, '[', at) : NULL;
	const char *closer = opener ? memchr(opener, ']', text.len - (size_t)(opener - text.data)) : NULL;

	if (at == text.len)
		return str_of("");
	if (closer && closer > text.data + at)
		return str_between(opener + 1, closer);
	return str_between(text.data + date_start(text, at), text.data + clock_end(text, at));
}

bool parse_device(struct str text, uint64_t *id)
{
	struct str rest = text, domain = str_split(&rest, ':');
	uint64_t number;

	if (!memchr(rest.data, ':', rest.len))
		return parse_pci_id(text, id);
	return domain.len >= 4 && domain.len <= 8 && parse_hex(domain, &number) && parse_pci_id(rest, id);
}

static bool is_alphanumeric_at(struct str text, size_t at)
{
	return at < text.len && isalnum((unsigned char)text.data[at]);
}

struct str find_device(struct str text)
{
	static const char shape[] = "ff:ff.9";

	for (size_t end = text.len; end >= strlen(shape); end--) {
		size_t start = end - strlen(shape);
		uint64_t id;

		if (text.data[end - 2] != '.' || !has_shape(text, start, shape) || is_alphanumeric_at(text, end))
			continue;
		/* A domain, or the hour of a clock, which then does not parse. */
		if (has_shape(text, start - 2, "f:"))
			for (start--; has_shape(text, start - 1, "f");)
				start--;
		if (!is_alphanumeric_at(text, start - 1) &&
		    parse_device(str_between(text.data + start, text.data + end), &id))
			return str_between(text.data + start, text.data + end);
	}
	return str_of("");
}
