/* Keeps what has one of some names. It warns at the end of each name that never matched. */
#ifndef LINE_NAME_FILTER_H
#define LINE_NAME_FILTER_H

#include "base/diag.h"
#include "base/intern.h"
#include "base/mem.h"

#define EVENT_MODIFIERS "ukhIGHpPSDWebRX" /* the letters that may follow a perf event, as in cycles:u */

struct name_pattern {
	const char *text;
	bool leaves_out; /* it began with ! */
	bool matched;
};

/* Names or shell patterns, separated by commas and spelt as on the command line or as in a record line. */
struct name_filter {
	const char *option, *text; /* text is NULL if the option was not given */
	bool names_events;	   /* which have shorter names too, and may be left out */
	bool keeps_others;	   /* every pattern leaves out */
	ARRAY(struct name_pattern) patterns;
	struct intern verdicts; /* so that each name is matched once */
	struct interned *last;
};

void name_filter_init(struct name_filter *filter, const char *option, const char *text);
/* For --event. */
void name_filter_init_events(struct name_filter *filter, const char *text);
/* For what goes by several names. */
bool name_filter_keeps_any(struct name_filter *filter, const struct str *names, size_t count);
/* Why name_filter_keeps_any() answers as it does. */
enum name_verdict { NAME_UNMATCHED, NAME_WANTED, NAME_LEFT_OUT };
enum name_verdict name_filter_match(struct name_filter *filter, const struct str *names, size_t count);
/* Whether every pattern has matched, so that no name still to come can change the warnings. */
bool name_filter_is_settled(const struct name_filter *filter);
void name_filter_finish(struct name_filter *filter, struct diag *diag);

static inline bool name_filter_keeps_verdict(const struct name_filter *filter, enum name_verdict verdict)
{
	return verdict == NAME_UNMATCHED ? !filter->text || filter->keeps_others : verdict == NAME_WANTED;
}

static inline bool name_filter_keeps(struct name_filter *filter, struct str name)
{
	return !filter->text || name_filter_keeps_any(filter, &name, 1);
}

#endif
