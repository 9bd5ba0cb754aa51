/* Back-references to earlier parts of a name, and the abbreviations of the standard library. */
#include "demangle/itanium/itanium.h"

static const struct abbreviation {
	char code;
	const char *class_name, *short_text, *full_text;
} abbreviations[] = {
	{ 'a', "allocator", "std::allocator", "std::allocator" },
	{ 'b', "basic_string", "std::basic_string", "std::basic_string" },
	{ 's', "basic_string", "std::string",
	  "std::basic_string<char, std::char_traits<char>, std::allocator<char> >" },
	{ 'i', "basic_istream", "std::istream", "std::basic_istream<char, std::char_traits<char> >" },
	{ 'o', "basic_ostream", "std::ostream", "std::basic_ostream<char, std::char_traits<char> >" },
	{ 'd', "basic_iostream", "std::iostream", "std::basic_iostream<char, std::char_traits<char> >" },
};

const struct node *itanium_remember(struct parser *p, const struct node *node)
{
	*ARRAY_ADD(&p->referable) = node;
	return node;
}

uint64_t itanium_index(struct parser *p)
{
	uint64_t index = peek(p) == '_' ? 0 : parse_decimal(p) + 1;

	expect(p, '_');
	return index;
}

static const struct node *expand(struct parser *p, const struct abbreviation *abbreviation)
{
	const struct node *full = make_word(p, abbreviation->full_text);

	p->itanium.class_name = make_word(p, abbreviation->class_name);
	/* A constructor or destructor is named after the template, so its class is too. */
	if (is_one_of(peek(p), "CD") && is_between(peek_at(p, 1), '0', '5'))
		return full;
	return make_node(p, NODE_FORMS, full, make_word(p, abbreviation->short_text));
}

/* The number is in base 36. */
static const struct node *back_reference(struct parser *p)
{
	size_t index = 0;

	if (!take(p, '_')) {
		while (more_before(p, '_')) {
			char digit = next_char(p);

			if (index > p->referable.count || !(is_digit(digit) || is_between(digit, 'A', 'Z')))
				return parser_fail(p);
			index = index * 36 + (size_t)(digit <= '9' ? digit - '0' : digit - 'A' + 10);
		}
		index++;
	}
	return index < p->referable.count ? p->referable.items[index] : parser_fail(p);
}

const struct node *itanium_substitution(struct parser *p)
{
	expect(p, 'S');
	if (!is_between(peek(p), 'a', 'z'))
		return back_reference(p);
	if (take(p, 't'))
		return make_text(p, NODE_NAME, str_of("std"));
	for (size_t i = 0; i < COUNT_OF(abbreviations); i++)
		if (take(p, abbreviations[i].code))
			return expand(p, &abbreviations[i]);
	return parser_fail(p);
}
