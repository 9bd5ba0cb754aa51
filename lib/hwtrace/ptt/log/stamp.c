/* The timestamps and PCI addresses that begin the lines of a log. */
#include "base/parse.h"
#include "hwtrace/ptt/log/text.h"
#include "line/value_parse.h"

#define DATE_WORDS_MAX 4

/* Whether the text has this shape at `at`. In a shape, 9 is any digit, f any hex digit, and the rest themselves. */
static inline bool has_shape(struct str text, size_t at, const char *shape)
{
	size_t len = strlen(shape);

	if (at > text.len || len > text.len - at)
		return false;
	for (size_t i = 0; i < len; i++) {
		char c = text.data[at + i];

		if (shape[i] == '9' ? !is_digit(c) : shape[i] == 'f' ? hex_digit(c) > 15 : c != shape[i])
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

static struct str next_word_with_dot(struct str *text)
{
	const char *start = memchr(text->data, '.', text->len);

	if (!start)
		return str_of("");
	while (start > text->data && !is_blank(start[-1]))
		start--;
	*text = str_from(*text, (size_t)(start - text->data));
	return str_word(text);
}

uint64_t find_seconds(struct str text)
{
	uint64_t found = NO_TIME, time;

	for (struct str word; (word = next_word_with_dot(&text)).len;) {
		const char *closer = memchr(word.data, ']', word.len);
		/* A bracket after the first pair is that of the caller's id. */
		const char *opener = memchr(word.data, '[', closer ? (size_t)(closer - word.data) : word.len);
		struct str rest = opener ? str_from(word, (size_t)(opener - word.data) + 1) : word;
		struct str seconds = str_split(&rest, closer ? ']' : ':');

		if ((closer || found == NO_TIME) && memchr(seconds.data, '.', seconds.len) &&
		    parse_time(seconds, &time))
			found = time;
		if (found != NO_TIME && !memchr(text.data, ']', text.len))
			break;
	}
	return found;
}

/* Where hh:mm:ss is, and not as part of a MAC address; text.len if nowhere. */
static size_t find_clock(struct str text)
{
	struct str colons = str_from(text, size_min(strlen("00"), text.len));

	for (size_t at = 0; (at = find_pair(colons, at, ':', strlen(":00"), ':')) < colons.len; at++)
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

		if (c < 0x80 && !is_alphanumeric((char)c) && !(c && strchr("-/.", c)))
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

static bool is_alphanumeric_at(struct str text, size_t at)
{
	return at < text.len && is_alphanumeric(text.data[at]);
}

struct str find_device(struct str text)
{
	struct str last = str_of("");

	for (size_t colon = 0; (colon = find_pair(text, colon, ':', strlen(":00"), '.')) < text.len; colon++) {
		size_t start = colon - strlen("00"), end = colon + strlen(":00.0");
		size_t domain_len = 0;

		if (!has_shape(text, start, "ff:ff.9") || is_alphanumeric_at(text, end) || text.data[colon + 1] > '1' ||
		    text.data[end - 1] > '7')
			continue;
		/* A domain, or the hour of a clock, which is too short for one. */
		while (has_shape(text, start - 1, ":") && has_shape(text, start - 2 - domain_len, "f"))
			domain_len++;
		start -= domain_len + (domain_len > 0);
		if (!is_alphanumeric_at(text, start - 1) && (!domain_len || is_pci_domain_length(domain_len)))
			last = str_between(text.data + start, text.data + end);
	}
	return last;
}
