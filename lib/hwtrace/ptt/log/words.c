#include "hwtrace/ptt/log/words.h"

#include "hwtrace/ptt/log/text.h"

#define WORD_DIGITS 8

struct hex_word {
	uint32_t value;
	size_t digits;
	bool has_0x, has_leading_zero;
};

static bool take_full_word(const char *digits, uint32_t *value)
{
	uint64_t once = load64(digits, HOST_IS_BIG), bytes;
	/* A vector stays in a register, where loading an array would wait for its two stores. */
	uint64_t __attribute__((vector_size(2 * WORD_DIGITS))) twice = { once, once };

	if (!simd_unhex((const char *)&twice, &bytes))
		return false;
	*value = __builtin_bswap32((uint32_t)bytes);
	return true;
}

static bool take_word(struct str *text, struct hex_word *word)
{
	struct str rest = skip_any(*text, ",");
	bool has_0x = take_literal(&rest, "0x");
	uint32_t value = 0;
	size_t digits = 0;

	if (rest.len >= WORD_DIGITS && take_full_word(rest.data, &value))
		digits = WORD_DIGITS;
	for (unsigned digit; digits < rest.len && (digit = hex_digit(rest.data[digits])) < 16; digits++)
		value = value << 4 | digit;
	*word = (struct hex_word){ .value = value, .digits = digits, .has_0x = has_0x };
	word->has_leading_zero = word->digits > 1 && *rest.data == '0';
	rest = str_from(rest, word->digits);
	if (!word->digits || word->digits > WORD_DIGITS ||
	    (rest.len && (is_alphanumeric(*rest.data) || *rest.data == '-')))
		return false;
	*text = rest;
	return true;
}

static size_t take_words(struct str *text, struct hex_word *words, size_t most)
{
	size_t count = 0;

	while (count < most && take_word(text, &words[count]))
		count++;
	return count;
}

static size_t count_full_words(const struct hex_word *words, size_t count)
{
	size_t full = 0;

	while (full < count && words[full].digits == WORD_DIGITS)
		full++;
	return full;
}

/* A short word was cut, unless the words were written without leading zeros: none has one, and an earlier is short. */
static size_t count_trusted_words(const struct hex_word *words, size_t count)
{
	size_t full = count_full_words(words, count);

	for (size_t i = 0; i < count; i++)
		if (words[i].has_leading_zero)
			return full;
	return full + 1 < count && (count == HEADER_WORDS || words[0].digits >= WORD_DIGITS - 1) ? count : full;
}

static bool is_flit_only_type(uint32_t dw0)
{
	return flit_forms[dw0 >> 24].shape != SHAPE_UNKNOWN;
}

static void set_header(struct logged_words *logged, const struct hex_word *words, size_t count)
{
	logged->header.word_count = (unsigned)count;
	for (size_t i = 0; i < count; i++)
		logged->header.words[i] = words[i].value;
	logged->is_flit |= is_flit_only_type(logged->header.words[0]);
	logged->has_0x = count && words[0].has_0x;
}

void add_prefix(struct logged_words *words, uint32_t prefix)
{
	if (prefix && words->prefix_count < PREFIXES_MAX)
		words->prefixes[words->prefix_count++] = prefix;
}

/* The tracepoint's "{0x60000001,0x100000f,...}". Only words that are no prefixes show that it is of flit mode. */
static void take_array(struct logged_words *logged)
{
	struct hex_word words[FLIT_WORDS_MAX];
	size_t count = logged->seen = take_words(&logged->rest, words, FLIT_WORDS_MAX);

	if (count && !str_trim(logged->rest).len && words[count - 1].digits < WORD_DIGITS)
		count--;
	logged->is_open = !take_literal(&logged->rest, " }");
	set_header(logged, words, count);
	for (size_t i = HEADER_WORDS; i < count; i++) {
		logged->is_flit |=
			words[i].value && (i >= HEADER_WORDS + PREFIXES_MAX || words[i].value >> 29 != FMT_PREFIX);
		add_prefix(logged, words[i].value);
	}
}

static void take_prefix_list(struct logged_words *logged)
{
	struct hex_word words[PREFIXES_MAX];
	size_t count;

	logged->lists_prefixes = true;
	take_literal(&logged->rest, " prefixes :");
	count = take_words(&logged->rest, words, PREFIXES_MAX);
	for (size_t i = 0; i < count_full_words(words, count); i++)
		add_prefix(logged, words[i].value);
	logged->seen += count;
	logged->is_open = !count || count_full_words(words, count) < count;
}

struct logged_words parse_labelled_words(struct str text, bool is_flit)
{
	struct logged_words logged = { .rest = skip_any(text, ":=*`") };
	struct hex_word words[FLIT_WORDS_MAX];
	bool is_labelled_flit = take_literal(&logged.rest, "(flit)");

	logged.is_flit = is_flit || is_labelled_flit;
	logged.rest = skip_any(logged.rest, ":=*`");
	if (take_literal(&logged.rest, "{")) {
		take_array(&logged);
		return logged;
	}
	logged.seen = take_words(&logged.rest, words, HEADER_WORDS);
	if (logged.seen == HEADER_WORDS && (logged.is_flit || is_flit_only_type(words[0].value)))
		logged.seen += take_words(&logged.rest, words + HEADER_WORDS, FLIT_WORDS_MAX - HEADER_WORDS);
	set_header(&logged, words, count_trusted_words(words, logged.seen));
	/* Only under that label does the kernel print more than four words. */
	logged.is_open = logged.header.word_count < HEADER_WORDS ||
			 (is_labelled_flit && logged.header.word_count < flit_header_size(logged.header.words[0]));
	if (take_literal(&logged.rest, " e-e"))
		take_prefix_list(&logged);
	return logged;
}

bool parse_bare_words(struct str line, bool is_flit, struct logged_words *logged)
{
	struct hex_word words[FLIT_WORDS_MAX];
	size_t count = take_words(&line, words, is_flit ? FLIT_WORDS_MAX : HEADER_WORDS);

	if (count < HEADER_WORDS - 1 || skip_any(line, ",").len)
		return false;
	for (size_t i = 0; i < count; i++)
		if (words[i].digits < WORD_DIGITS && !words[i].has_0x)
			return false;
	*logged = (struct logged_words){ .seen = count, .is_flit = is_flit };
	set_header(logged, words, count);
	return true;
}

/* So that "Header Log Overflow" and talk of a TLP header are none. */
static bool is_end_of_label(struct str after)
{
	struct hex_word word;

	after = skip_any(after, "*");
	return take_literal(&after, ":") || take_literal(&after, "=") || take_literal(&after, "(flit)") ||
	       take_literal(&after, "{") || (take_word(&after, &word) && word.digits == WORD_DIGITS);
}

/* Where "TLP" begins, if the text ends with that and any blanks; else its end. */
static size_t before_tlp(struct str text)
{
	size_t end = text.len;

	while (end && (is_blank(text.data[end - 1]) || text.data[end - 1] == '_'))
		end--;
	return end >= strlen("tlp") &&
			       take_literal(&(struct str){ text.data + end - strlen("tlp"), strlen("tlp") }, "tlp")
		       ? end - strlen("tlp")
		       : text.len;
}

bool find_label(struct str text, struct str *before, struct str *label, struct str *after)
{
	for (struct str rest = text; take_through(&rest, "header");) {
		size_t header = text.len - rest.len - strlen("header"),
		       start = before_tlp((struct str){ text.data, header });

		if ((take_literal(&rest, " log") || start < header) && is_end_of_label(rest)) {
			*before = (struct str){ text.data, start };
			*label = str_between(text.data + start, rest.data);
			*after = rest;
			return true;
		}
	}
	return false;
}

bool ends_near_label(struct str line)
{
	static const char label[] = " tlp header";

	line = str_trim(line);
	for (size_t len = strlen(" t"); len < sizeof label && len <= line.len && is_letter(line.data[line.len - 1]);
	     len++)
		if (is_blank(line.data[line.len - len]) && (line.data[line.len - len + 1] | 0x20) == 't' &&
		    !strncasecmp(line.data + line.len - len + 1, label + 1, len - 1))
			return true;
	return line.len && line.data[line.len - 1] == ':' && find_device(line).len;
}
