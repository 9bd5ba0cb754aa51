#include "records/event_kinds.h"

static const struct word styles[] = { [STYLE_KERNEL] = WORD("kernel"), [STYLE_SYSTRACE] = WORD("systrace") };

static const struct field event_fields[] = {
	FIELD("event", TEXT), FIELD("system", TEXT),	   FIELD("comm", TEXT),
	FIELD("flags", TEXT), FIELD("format", UNSIGNED),   FIELD("instance", TEXT),
	FIELD("clock", TEXT), FIELD("duration", UNSIGNED), FIELD("text", TEXT),
};
static const struct field trace_fields[] = { FIELD_OF("style", NAME, styles), FIELD("cpus", UNSIGNED) };

const struct kind event_kind = { KIND("EVENT", event_fields), .role = ROLE_DATA, .extra_prefixes = ARGUMENT_PREFIX };
const struct kind trace_kind = { KIND("TRACE", trace_fields) };
