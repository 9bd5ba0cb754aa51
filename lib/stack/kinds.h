/* ccname's kinds. ccname(1) says what each key means. */
#ifndef STACK_KINDS_H
#define STACK_KINDS_H

#include "records/perf_kinds.h"

enum { KIND_FRAME, KIND_REPORT, STACK_KIND_COUNT };
extern const struct kind stack_kinds[STACK_KIND_COUNT];

/* The letter of each mode. An unknown mode has none. */
extern const struct word level_words[MODE_COUNT];

enum {
	FRAME_SAMPLE,
	FRAME_DEPTH,
	FRAME_IP,
	FRAME_CONTEXT,
	FRAME_MODE,
	FRAME_LEVEL,
	FRAME_SYM,
	FRAME_OFF,
	FRAME_DSO,
	FRAME_COMM,
	FRAME_EVENT,
	FRAME_PERIOD,
	FRAME_FILE_OFF,
	FRAME_ATTR,
	/* Only on the first frame of a chain that does not begin at its sample's own address. */
	FRAME_SELF_IP,
	FRAME_SELF_MODE,
	FRAME_SELF_SYM,
	FRAME_SELF_OFF,
	FRAME_SELF_DSO,
	FRAME_SELF_FILE_OFF,
};

enum {
	REPORT_CHILDREN,
	REPORT_SELF,
	REPORT_COMM,
	REPORT_DSO,
	REPORT_LEVEL,
	REPORT_SYM,
	REPORT_EVENT,
	REPORT_CHILDREN_PERIOD,
	REPORT_SELF_PERIOD,
	REPORT_ATTR,
};

#endif
