#include "line/event_spelling.h"

#define MODIFIER_LETTERS "ukhIGHpPSDWebRX"

static void add(struct buffer *list, struct str first, const char *separator, struct str second, const char *end)
{
	buffer_add(list, first.data, first.len);
	buffer_add(list, separator, strlen(separator));
	buffer_add(list, second.data, second.len);
	buffer_add(list, end, strlen(end) + 1);
}

static void add_word(struct buffer *list, struct str word)
{
	add(list, word, "", str_of(""), "");
}

/* Takes ":u" and the like from the end of the name, and returns the letters. */
static struct str take_modifiers(struct str *name)
{
	size_t len = name->len;
	struct str letters;

	while (len && memchr(MODIFIER_LETTERS, name->data[len - 1], sizeof MODIFIER_LETTERS - 1))
		len--;
	if (len < 2 || name->data[len - 1] != ':')
		return str_of("");
	letters = str_from(*name, len);
	name->len = len - 1;
	return letters;
}

/* NAME or SYSTEM:NAME, with its own modifiers or else those given. */
static void add_event(struct event_spellings *spellings, struct str event, struct str modifiers)
{
	struct str own = take_modifiers(&event), bare = event, system = str_split(&bare, ':');

	modifiers = own.len ? own : modifiers;
	add_word(&spellings->names, event);
	if (modifiers.len)
		add(&spellings->names, event, ":", modifiers, "");
	if (bare.len) {
		add_word(&spellings->groups, system);
		add_word(&spellings->names, bare);
	}
}

struct event_spellings event_spellings_of(struct str name)
{
	struct event_spellings spellings = { 0 };
	struct str modifiers = name, head = str_split(&modifiers, '/'), terms = str_split(&modifiers, '/');
	struct str first = str_split(&terms, ',');

	add_word(&spellings.names, name);
	if (head.len == name.len || (size_t)(first.data + first.len - name.data) == name.len) {
		add_event(&spellings, name, str_of(""));
	} else if (!first.len || memchr(first.data, '=', first.len)) {
		/* Only terms lie between the slashes: cycles/period=9/ or arm_spe/ts_enable=1/. */
		add_event(&spellings, head, modifiers);
	} else {
		add_word(&spellings.groups, head);
		add_event(&spellings, first, modifiers);
		take_modifiers(&first);
		add(&spellings.names, head, "/", first, "/");
	}
	add_word(&spellings.names, (struct str){ name.data, name.len - modifiers.len });
	return spellings;
}
