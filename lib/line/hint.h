/* "Did you mean": finds our name for one that is mistyped, or is perf's or trace-cmd's word. */
#ifndef LINE_HINT_H
#define LINE_HINT_H

#include "base/buffer.h"
#include "base/intern.h"

/* Begin with `wrong` and zeros, and offer every name that would have been right. */
struct hint {
	struct str wrong; /* an option without its dashes, a key or a kind */
	struct str best;  /* empty while there is none */
	bool is_synonym;
};

/* The name must last as long as the hint. */
void hint_offer(struct hint *hint, struct str name);
/* For a usage error, so it is never freed: " (did you mean NAME?)" with `prefix` before the name, or "". */
const char *hint_text(const struct hint *hint, const char *prefix);

/* The right names, each once and after a blank, for a usage error. Begin with `hint.wrong` and zeros. */
struct name_list {
	struct intern seen;
	struct buffer text;
	struct hint hint;
};

/* Also offers the name to the hint. */
void name_list_add(struct name_list *list, struct str name, const char *suffix);
void name_list_free(struct name_list *list);

#endif
