#include "ftrace/text/pairs.h"

#include "records/event_kinds.h"
#include "tracefmt/lexer.h"
#include "tracefmt/value.h"

#define COMM_MAX 15
#define TRIES_MAX 4096 /* of one pattern on one body */

struct str pairs_find(const struct pairs *pairs, struct str key)
{
	FOR_EACH (pair, pairs->items, pairs->count)
		if (pair->key.len == key.len && pair->key.data[key.len - 1] == key.data[key.len - 1] &&
		    str_equal_short(pair->key, key))
			return pair->value;
	return (struct str){ 0 };
}

static void add_pair(struct pairs *pairs, struct str key, struct str value)
{
	if (key.len)
		pairs->items[pairs->count++] = (struct pair){ key, value };
}

static bool may_precede_key(char c)
{
	return c == ' ' || c == '[' || c == '(' || c == ',' || c == '{' || c == '\t' || c == '\n';
}

/* The next name from `from` on that begins a word and has one '=' after it. At the end it is empty. */
static struct str next_key(struct str body, const char *from)
{
	const char *end = body.data + body.len;

	for (const char *equals; (equals = memchr(from, '=', (size_t)(end - from))); from = equals + 1) {
		const char *start = equals;

		while (start > from && is_name_byte(start[-1]))
			start--;
		if (start < equals && !is_digit(*start) && (equals + 1 == end || equals[1] != '=') &&
		    (start == body.data || may_precede_key(start[-1])))
			return str_between(start, equals);
	}
	return (struct str){ end, 0 };
}

/* A task's name may hold anything, even a pair, but is short and mostly comes before a pid. */
static struct str key_after_comm(struct str body, const char *comm)
{
	struct str first = next_key(body, comm), found = first;

	for (struct str key = first; key.len && key.data <= comm + COMM_MAX + 1;) {
		found = str_ends(key, "pid") ? key : found;
		if (key.data + key.len + strlen("= pid") > comm + COMM_MAX + 1 + strlen("pid"))
			break;
		key = next_key(body, key.data + key.len + 1);
	}
	return found;
}

/* `value` runs up to the next key. Drops what parts the two, and a unit or a remark after a number. */
static struct str trim_value(struct str key, struct str value, char opener, bool is_last)
{
	const char *closers;
	size_t len = 0;

	value.len -= !is_last && value.len;
	if (str_ends(key, "comm") && !is_last)
		return value;
	while (len < value.len && (hex_digit(value.data[len]) < 16 || value.data[len] == 'x' || value.data[len] == '-'))
		len++;
	if (len == value.len)
		return value;
	closers = opener == '[' ? "]" : opener == '(' ? ")" : opener == '{' ? "}" : "";
	if (len && is_digit(value.data[value.data[0] == '-']) && !str_ends(key, "comm") && !str_ends(key, "name")) {
		value = str_split(&value, ' ');
		closers = "])};";
	}
	value = str_split(&value, '\n');
	value.len -= str_ends(value, " ==>") ? strlen(" ==>") : 0;
	while (value.len && (value.data[value.len - 1] == ' ' || value.data[value.len - 1] == ','))
		value.len--;
	value.len -= value.len && value.data[value.len - 1] && strchr(closers, value.data[value.len - 1]);
	return value;
}

void pairs_split(struct pairs *pairs, struct str body)
{
	const char *end = body.data + body.len;
	uint64_t seen = 0; /* a bit for each key, by its ends, which spares most the search for a twin */

	pairs->count = 0;
	for (struct str key = next_key(body, body.data), next; key.len && pairs->count < PAIRS_MAX; key = next) {
		const char *value = key.data + key.len + 1;
		const char *closer =
			value < end && *value == '"' ? memchr(value + 1, '"', (size_t)(end - value - 1)) : NULL;
		uint64_t bit = BIT((key.len * 8 + (uint8_t)key.data[0] + (uint8_t)key.data[key.len - 1]) % 64);

		next = !closer && str_ends(key, "comm") ? key_after_comm(body, value)
							: next_key(body, closer ? closer : value);
		if (seen & bit && pairs_find(pairs, key).data)
			continue;
		seen |= bit;
		add_pair(pairs, key,
			 closer ? str_between(value + 1, closer)
				: trim_value(key, str_between(value, next.data),
					     (char)(key.data > body.data ? key.data[-1] : 0), !next.len));
	}
}

static size_t number_length(struct str text)
{
	bool is_hex = str_starts(text, "0x");
	size_t lead = is_hex ? strlen("0x") : str_starts(text, "-"), len = lead;

	while (len < text.len && hex_digit(text.data[len]) < (is_hex ? 16 : 10))
		len++;
	return len > lead ? len : 0;
}

/* Text is taken as short as lets the rest match. A number, and the last text, leave no choice. */
static bool match(struct pairs *pairs, const char *pattern, struct str text, size_t *tries_left)
{
	struct str key;

	for (;;) {
		bool is_number;
		size_t len;

		for (; *pattern && *pattern != '{'; pattern++, text = str_from(text, 1))
			if (!text.len || *text.data != *pattern)
				return false;
		if (!*pattern)
			return !text.len;
		is_number = pattern[1] == '#';
		key = (struct str){ pattern + 1 + is_number, 0 };
		while (key.data[key.len] != '}')
			key.len++;
		pattern = key.data + key.len + 1;
		if (!is_number && *pattern)
			break;
		len = is_number ? number_length(text) : text.len;
		if (is_number && !len)
			return false;
		add_pair(pairs, key, (struct str){ text.data, len });
		text = str_from(text, len);
	}
	for (size_t len = 0, count = pairs->count; len <= text.len && *tries_left; len++) {
		--*tries_left;
		if (*pattern != '{' && (len == text.len || text.data[len] != *pattern))
			continue;
		pairs->count = count;
		add_pair(pairs, key, (struct str){ text.data, len });
		if (match(pairs, pattern, str_from(text, len), tries_left))
			return true;
	}
	return false;
}

bool pairs_match(struct pairs *pairs, const char *pattern, struct str body)
{
	pairs->count = 0;
	return match(pairs, pattern, body, &(size_t){ TRIES_MAX });
}

/* Those that may be numbers have no type, as if they had been read from a line. */
struct extra *pairs_as_arguments(const struct pairs *pairs, struct buffer *keys, struct extra *extra)
{
	size_t room = 0;
	char *key;

	FOR_EACH (pair, pairs->items, pairs->count)
		room += pair->key.len + PUT_MAX;
	key = buffer_room(keys, room);
	for (const struct pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++, extra++) {
		struct str value = pair->value;
		bool is_bare = value.len && (is_digit(*value.data) || *value.data == '-');

		for (size_t i = 1; is_bare && i < value.len; i++)
			is_bare = hex_digit(value.data[i]) < 16 || value.data[i] == 'x' || value.data[i] == '.';
		extra->key.data = key;
		key = put_bytes(PUT_LITERAL(key, ARGUMENT_PREFIX), pair->key.data, pair->key.len);
		extra->key.len = (size_t)(key - extra->key.data);
		extra->words = NULL;
		extra->type = is_bare ? TYPE_FOREIGN : TYPE_TEXT;
		extra->value = value_of_bytes(value);
	}
	return extra;
}
