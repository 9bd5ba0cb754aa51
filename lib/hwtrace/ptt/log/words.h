/* The hex words of a logged header, and the TLP prefixes after them. */
#ifndef HWTRACE_PTT_LOG_WORDS_H
#define HWTRACE_PTT_LOG_WORDS_H

#include "hwtrace/ptt/tlp.h"

#define PREFIXES_MAX 4

struct logged_words {
	struct tlp_header header; /* of the words that can be trusted */
	uint64_t prefixes[PREFIXES_MAX];
	size_t prefix_count;
	size_t seen;  /* words of any length */
	bool has_0x;  /* the first word has */
	bool is_flit; /* which is another encoding */
	bool is_open; /* more must follow, if the line was not cut */
	bool lists_prefixes;
	struct str rest; /* of the text */
};

/* Splits the text at the next label, such as "TLP Header:" or "HeaderLog:", that has a colon or words after it. */
bool find_label(struct str text, struct str *before, struct str *label, struct str *after);
/* Whether a label may begin or go on in the next line, if this one was wrapped. */
bool ends_near_label(struct str line);
/* Reads what follows a label. Even without `is_flit`, the text or the words may show that mode. */
struct logged_words parse_labelled_words(struct str text, bool is_flit);
/* Whether the line is three or four words, or in flit mode up to FLIT_WORDS_MAX, and nothing else. */
bool parse_bare_words(struct str line, bool is_flit, struct logged_words *words);
/* A zero is no prefix. */
void add_prefix(struct logged_words *words, uint32_t prefix);

#endif
