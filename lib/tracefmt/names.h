/* Names that formats use without defining them: types, constants and small functions of the kernel. */
#ifndef TRACEFMT_NAMES_H
#define TRACEFMT_NAMES_H

#include "tracefmt/ctype.h"

/* The words of a type so far. All zeros is none. */
struct type_words {
	struct ctype named;
	unsigned longs;
	bool is_unsigned, is_signed, is_char, is_named, expects_tag;
};

/* False if the word is not known as part of a type; it then counts as a type of unknown size. */
bool type_words_add(struct type_words *words, struct span word, unsigned long_size);
struct ctype type_words_result(const struct type_words *words, unsigned long_size);

bool known_constant(struct span name, uint64_t *value);
/* The function as an expression in its first argument, `x`; NULL if it is not known. */
const char *known_function(struct span name);

#endif
