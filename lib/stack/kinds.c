#include "stack/kinds.h"

#include "line/value_text.h"
#include "stack/marker.h"

const struct word level_words[MODE_COUNT] = {
	[MODE_KERNEL] = WORD("k"),	 [MODE_USER] = WORD("."),	[MODE_HV] = WORD("H"),
	[MODE_GUEST_KERNEL] = WORD("g"), [MODE_GUEST_USER] = WORD("u"),
};

/* clang-format off */
static const struct field frame[] = {
	FIELD("sample", UNSIGNED), FIELD("depth", UNSIGNED), FIELD("ip", ADDRESS),
	FIELD_OF("context", NAME, context_words), FIELD_OF("mode", NAME, mode_words),
	FIELD_OF("level", NAME, level_words), FIELD("sym", TEXT), FIELD("off", HEX), FIELD("dso", TEXT),
	FIELD("comm", TEXT), FIELD("event", TEXT), FIELD("period", UNSIGNED), FIELD("file_off", HEX),
	FIELD("attr", UNSIGNED), FIELD("self_ip", ADDRESS), FIELD_OF("self_mode", NAME, mode_words),
	FIELD("self_sym", TEXT), FIELD("self_off", HEX), FIELD("self_dso", TEXT), FIELD("self_file_off", HEX),
};
static const struct field report[] = {
	FIELD("children", HUNDREDTHS), FIELD("self", HUNDREDTHS), FIELD("comm", TEXT), FIELD("dso", TEXT),
	FIELD_OF("level", NAME, level_words), FIELD("sym", TEXT), FIELD("event", TEXT),
	FIELD("children_period", UNSIGNED), FIELD("self_period", UNSIGNED), FIELD("attr", UNSIGNED),
};
/* clang-format on */

static char *put_frame(char *to, const struct record *r)
{
	return put_fields(to, frame, COUNT_OF(frame), r);
}

const struct kind stack_kinds[STACK_KIND_COUNT] = {
	[KIND_FRAME] = { KIND("FRAME", frame), .role = ROLE_DATA, .put_fields = put_frame },
	[KIND_REPORT] = { KIND("REPORT", report) },
};

_Static_assert(COUNT_OF(frame) == FRAME_SELF_FILE_OFF + 1, "FRAME's table matches its enum");
_Static_assert(COUNT_OF(report) == REPORT_ATTR + 1, "REPORT's table matches its enum");
