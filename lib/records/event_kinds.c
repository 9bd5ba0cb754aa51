#include "records/event_kinds.h"

static const struct word styles[] = { [STYLE_KERNEL] = WORD("kernel"), [STYLE_SYSTRACE] = WORD("systrace") };

static const struct field event_fields[] = {
	[EVENT_EVENT] = FIELD("event", TEXT),	    [EVENT_SYSTEM] = FIELD("system", TEXT),
	[EVENT_COMM] = FIELD("comm", TEXT),	    [EVENT_FLAGS] = FIELD("flags", TEXT),
	[EVENT_FORMAT] = FIELD("format", UNSIGNED), [EVENT_INSTANCE] = FIELD("instance", TEXT),
	[EVENT_CLOCK] = FIELD("clock", TEXT),	    [EVENT_DURATION] = FIELD("duration", UNSIGNED),
	[EVENT_TEXT] = FIELD("text", TEXT),	    [EVENT_RETVAL] = FIELD("retval", HEX),
};
static const struct field trace_fields[] = {
	[TRACE_STYLE] = FIELD_OF("style", NAME, styles),
	[TRACE_CPUS] = FIELD("cpus", UNSIGNED),
	[TRACE_RELEASE] = FIELD("release", TEXT),
	[TRACE_TRACER] = FIELD("tracer", TEXT),
};
static const struct field process_fields[] = { [PROCESS_NAME] = FIELD("name", TEXT) };
static const struct field constant_fields[] = {
	[CONSTANT_NAME] = FIELD("name", TEXT),
	[CONSTANT_VALUE] = FIELD("value", SIGNED),
};
static const struct field relocation_fields[] = {
	[RELOCATION_INSTANCE] = FIELD("instance", TEXT),
	[RELOCATION_FROM] = FIELD("from", ADDRESS),
	[RELOCATION_TO] = FIELD("to", ADDRESS),
};

const struct kind event_kind = { KIND("EVENT", event_fields), .role = ROLE_DATA,
				 .on_request = BIT(EVENT_TEXT) | BIT(EVENT_RETVAL), .extra_prefixes = ARGUMENT_PREFIX };
const struct kind ftrace_sideband_kinds[] = {
	[KIND_TRACE] = { KIND("TRACE", trace_fields) },
	[KIND_PROCESS] = { KIND("PROCESS", process_fields) },
	[KIND_CONSTANT] = { KIND("CONSTANT", constant_fields) },
	[KIND_RELOCATION] = { KIND("RELOCATION", relocation_fields) },
};
