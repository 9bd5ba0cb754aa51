/* Works on text, since names also come demangled: from debug information, and from lines that are read back. */
#include "demangle/printer.h"

static bool is_in_identifier(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c == '$';
}

/* The length of the operator's name that begins here; 0 if there is none. */
static size_t operator_length(struct str rest)
{
	static const char *const symbols[] = { "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=",
					       ">=",  "->",  "<",   ">",   "()", "[]" };
	size_t len = strlen("operator");

	if (!str_starts(rest, "operator"))
		return 0;
	for (size_t i = 0; i < COUNT_OF(symbols); i++)
		if (str_starts(str_from(rest, len), symbols[i]))
			return len + strlen(symbols[i]);
	while (len < rest.len && rest.data[len] && strchr("+-*/%^&|~!=,", rest.data[len]))
		len++;
	return len > strlen("operator") ? len : 0;
}

/* The length of the list that `rest` begins with; 0 if it does not end. Comparisons in it are in parentheses. */
static size_t list_length(struct str rest)
{
	size_t angles = 0, parentheses = 0;

	for (size_t i = 0; i < rest.len; i++) {
		char c = rest.data[i];

		i += c == 'o' && operator_length(str_from(rest, i)) ? operator_length(str_from(rest, i)) - 1 : 0;
		parentheses += c == '(';
		parentheses -= c == ')' && parentheses;
		angles += c == '<' && !parentheses;
		if (c == '>' && !parentheses && rest.data[i - 1] != '-' && !--angles)
			return i + 1;
	}
	return 0;
}

/* Rust writes f::<T>, but also slice::<impl [T]>::sort; and Python has py::<module>:FILE. */
static size_t turbofish_length(struct str rest)
{
	size_t len = str_starts(rest, "::<") && !str_starts(rest, "::<impl ") ? list_length(str_from(rest, 2)) : 0;

	return len && (len + 2 == rest.len || str_starts(str_from(rest, len + 2), "::")) ? len + 2 : 0;
}

struct str without_template_arguments(struct str name, struct buffer *to)
{
	bool follows_name = false;

	to->len = 0;
	for (struct str rest = name; rest.len;) {
		/* A blank keeps operator< apart from its arguments. */
		size_t len = follows_name && *rest.data == ' ' && rest.data[-1] == '<';

		if (follows_name && len < rest.len && rest.data[len] == '<') {
			size_t list = list_length(str_from(rest, len));

			if (!list)
				return name;
			len += list;
		} else if (!(len = follows_name ? turbofish_length(rest) : 0)) {
			size_t of_operator = follows_name ? 0 : operator_length(rest);

			len = of_operator ? of_operator : 1;
			buffer_add(to, rest.data, len);
			follows_name =
				of_operator || is_in_identifier(*rest.data) || *rest.data == ']' || *rest.data == '}';
		}
		rest = str_from(rest, len);
	}
	return buffer_str(to);
}
