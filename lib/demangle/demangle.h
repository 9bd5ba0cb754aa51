/* Symbol names of C++ (the Itanium ABI), Rust (legacy and v0) and OCaml, as the source spells them. */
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
	DEMANGLE_NAME,	/* the short form without template arguments, also of a name that is demangled already */
};

/* Holds the memory that one name after another reuses. */
struct demangler *demangler_new(void);
void demangler_free(struct demangler *demangler);

/* The text, valid until the next call, or `name` itself if it does not parse. @plt and @@VERSION are kept. */
struct str demangle(struct demangler *demangler, struct str name, enum demangle_form form);

/* Judges by the first bytes alone. */
bool looks_mangled(struct str name);

/* If false, demangle() would leave the name as it is. */
static inline bool demangle_may_change(struct str name, enum demangle_form form)
{
	return looks_mangled(name) || (form == DEMANGLE_NAME && name.len && memchr(name.data, '<', name.len));
}

#endif
