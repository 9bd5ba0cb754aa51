/* Symbol names of C++ (the Itanium ABI) and Rust (legacy and v0), as the source spells them. */
#ifndef DEMANGLE_DEMANGLE_H
#define DEMANGLE_DEMANGLE_H

#include "base/bytes.h"

/* Names are untrusted, and back-references let a short one stand for a huge text. Past a limit it stays mangled. */
#define DEMANGLE_NAME_LIMIT (64 * KIB)
#define DEMANGLE_TEXT_LIMIT (256 * KIB)
#define DEMANGLE_DEPTH_LIMIT 512
#define DEMANGLE_STEP_LIMIT 1000000

enum demangle_form {
	DEMANGLE_SHORT, /* as c++filt -p -i: no return type, parameters, clone suffixes or hashes */
	DEMANGLE_FULL,	/* as c++filt */
};

/* Holds the memory that one name after another reuses. */
struct demangler *demangler_new(void);
void demangler_free(struct demangler *demangler);

/* The text, valid until the next call, or `name` itself if it does not parse. @plt and @@VERSION are kept. */
struct span demangle(struct demangler *demangler, struct span name, enum demangle_form form);

/* Judges by the first bytes alone. If false, demangle() would leave the name as it is. */
bool looks_mangled(struct span name);

#endif
