/* Names that formats use without defining them: types, constants and small functions of the kernel. */
#ifndef TRACEFMT_NAMES_H
#define TRACEFMT_NAMES_H

#include "tracefmt/ctype.h"
#include "tracefmt/version.h"

/* The words of a type so far. All zeros is none. */
struct type_words {
	struct ctype named;
	unsigned longs;
	bool is_unsigned, is_signed, is_char, is_named, expects_tag;
};

/* False if the word is not known as part of a type; it then counts as a type of unknown size. */
bool type_words_add(struct type_words *words, struct str word, unsigned long_size);
struct ctype type_words_result(const struct type_words *words, unsigned long_size);

/* False for the kernel's variables and macros that formats are known to name. */
bool may_be_enumerator(struct str name);
/* Only if its value is known to hold for that kernel, and for the print format that names it. */
bool known_constant(struct str name, const struct kernel_version *version, struct str print, uint64_t *value);
/* The function as an expression in its first argument, `x`; NULL if it is not known. */
const char *known_function(struct str name);

#endif
