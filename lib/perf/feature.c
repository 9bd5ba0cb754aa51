#include "perf/feature.h"

#include "perf/decode.h"
#include "tracefmt/metadata.h"

/* A larger body is only measured, so that its line stays under the limit. Those that unpack are not affected. */
#define SHOWN_LIMIT (2 * MIB)
#define FIRST_UNCONFIRMED 32 /* from here on, a body that does not fit the layout may be our mistake */

/* clang-format off */
/*
 * A layout is a list of steps, each TYPE or TYPE:KEY. The types are u32, i32, u64, str (a length and padded text),
 * cstr, blob (a length and bytes to skip), bits (a count of bits and their words) and event (an attribute with its
 * name and ids). "{" repeats what follows up to its "}" as often as the number before it says, "cpus{" once for
 * each CPU, "from_v17{" once if the version is 17 or later, and "rest{" to the end. The body may end at a "?".
 */
static const char *const layouts[] = {
	[1] = "", [2] = "", [3] = "str:value", [4] = "str:value", [5] = "str:value", [6] = "str:value",
	[7] = "u32:available u32:online",
	[8] = "str:value", [9] = "str:value", [10] = "u64:number",
	[11] = "u32 { str:values }",
	[12] = "u32 attr_size { event:names }",
	[13] = "u32 { str:packages } u32 { str:cores } ? cpus{ i32:core_ids i32:package_ids } "
	       "? u32 { str:dies } cpus{ i32:die_ids }",
	[14] = "u32 { u32:nodes u64:total_kb u64:free_kb str:cpus }",
	[15] = "",
	[16] = "u32 { u32:types str:names }",
	[17] = "u32 { str:names u32:leaders u32:counts }",
	[18] = "u64 { u64:offsets u64:sizes }",
	[19] = "",
	[20] = "u32:version u32 { u32:levels u32:line_sizes u32:sets u32:ways str:names str:capacities str:cpus }",
	[21] = "u64:first u64:last",
	[22] = "u64:version u64:block_size u64 { u64:nodes u64:sizes bits:masks }",
	[23] = "u64:number", [24] = "u64:version", [25] = "u32:number",
	[26] = "u32 { u32:ids blob:sizes }",
	[27] = "u32:version u32:type u32:level u32:ratio u32:buffer_size",
	[28] = "u32 { str:keys str:values }",
	[29] = "u32:version u32:clockid u64:wall_clock u64:clock",
	[30] = "u32 { str:names str:cpus }",
	[31] = "u32 { u32:counts { str:keys str:values } str:names }",
	[32] = "u32:version u32:number "
	       "rest{ u32:ids u32:counts { u32:levels from_v17{ str:names } str:values str:cpus } }",
	[33] = "u32:number u32:flags", [34] = "u32:number",
	[FEAT_SIMPLEPERF_FILE] = "", [FEAT_SIMPLEPERF_FILE2] = "",
	[FEAT_SIMPLEPERF_META_INFO] = "rest{ cstr:keys cstr:values }",
};

/* Tried when the first does not fit: how hiperf writes the command line, and simpleperf its list of buffers. */
static const char *const other_layouts[] = { [11] = "str:values", [18] = "rest{ u64:offsets u64:sizes }" };
/* clang-format on */

struct feature_reader {
	struct perf_recording *rec;
	struct record *r;
	struct cursor c;
	uint64_t number; /* the last one read */
	uint32_t attr_size;
};

static void keep_number(struct feature_reader *w, int field, uint64_t number)
{
	w->number = number;
	if (field >= 0 && w->r->kind->fields[field].type >= TYPE_UNSIGNED_LIST)
		list_add(w->rec, w->r, (unsigned)field, number);
	else if (field >= 0)
		record_set(w->r, (unsigned)field, number);
}

static void keep_text(struct feature_reader *w, int field, struct str text)
{
	if (w->r->kind->fields[field].type == TYPE_TEXT_LIST)
		list_add_text(w->rec, w->r, (unsigned)field, text);
	else
		record_set_str(w->r, (unsigned)field, text);
}

static void take_step(struct feature_reader *w, struct str step)
{
	struct str type = str_split(&step, ':');
	int field = kind_find_field(w->r->kind, step);
	struct cursor *c = &w->c;
	uint64_t count;

	if (str_is(type, "u32") || str_is(type, "u64")) {
		keep_number(w, field, cursor_uint(c, str_is(type, "u32") ? 4 : 8));
	} else if (str_is(type, "i32")) {
		keep_number(w, field, (uint64_t)cursor_id(c));
	} else if (str_is(type, "str")) {
		keep_text(w, field, cursor_text(c, cursor_u32(c)));
	} else if (str_is(type, "cstr")) {
		keep_text(w, field, cursor_string(c));
	} else if (str_is(type, "blob")) {
		keep_number(w, field, cursor_bytes(c, cursor_u32(c)).len);
	} else if (str_is(type, "bits")) {
		for (count = cursor_count(c, (cursor_u64(c) + 63) / 64, 8); count; count--)
			keep_number(w, field, cursor_u64(c));
	} else if (str_is(type, "attr_size")) {
		w->attr_size = cursor_u32(c);
	} else {
		cursor_skip(c, w->attr_size);
		count = cursor_u32(c);
		keep_text(w, field, cursor_text(c, cursor_u32(c)));
		cursor_skip(c, 8 * count);
	}
}

static struct str after_group(struct str steps)
{
	for (int depth = 1; depth;) {
		struct str step = str_word(&steps);

		depth += (step.data[step.len - 1] == '{') - str_is(step, "}");
	}
	return steps;
}

static uint64_t repeats_of(const struct feature_reader *w, struct str opener)
{
	if (str_is(opener, "from_v17{"))
		return record_number(w->r, FEATURE_VERSION, 0) >= 17;
	return str_is(opener, "cpus{") ? w->rec->cpu_count : w->number;
}

/* Up to the "}" that closes this group, or the end. */
static void take_steps(struct feature_reader *w, struct str steps)
{
	for (struct str step; (step = str_word(&steps)).len && !str_is(step, "}") && !w->c.failed;) {
		if (str_is(step, "?")) {
			if (w->c.left < 8)
				return;
		} else if (str_is(step, "rest{")) {
			while (w->c.left)
				take_steps(w, steps);
			return;
		} else if (step.data[step.len - 1] == '{') {
			for (uint64_t n = repeats_of(w, step); n && !w->c.failed; n--)
				take_steps(w, steps);
			steps = after_group(steps);
		} else {
			take_step(w, step);
		}
	}
}

static bool try_layout(struct perf_recording *rec, const char *layout, struct cursor body, struct record *r)
{
	struct feature_reader walk = { .rec = rec, .r = r, .c = body };

	if (layout)
		take_steps(&walk, str_of(layout));
	if (walk.c.failed)
		r->present = BIT(FEATURE_NAME) | BIT(FEATURE_SIZE);
	return layout && !walk.c.failed;
}

/* False if the body does not have the feature's layout. It is then given as hex, like that of an unknown one. */
static bool decode(struct perf_recording *rec, uint64_t number, struct cursor body, struct record *r)
{
	const char *layout = number < COUNT_OF(layouts) ? layouts[number] : NULL;

	record_start(r, &perf_kinds[KIND_FEATURE]);
	record_set(r, FEATURE_NAME, number);
	record_set(r, FEATURE_SIZE, body.left);
	if (!body.left || body.left > SHOWN_LIMIT || try_layout(rec, layout, body, r) ||
	    (number < COUNT_OF(other_layouts) && try_layout(rec, other_layouts[number], body, r)))
		return true;
	record_set_data(r, FEATURE_HEX, body.pos, body.left);
	return !layout;
}

/* The entries are shaped like BUILD_ID records, but their type is not filled in. */
static bool emit_build_ids(struct perf_recording *rec, struct cursor c)
{
	struct raw_record raw = { .type = RECORD_BUILD_ID, .time = NO_TIME };
	struct record r;

	while (c.left) {
		cursor_skip(&c, 4);
		raw.misc = cursor_u16(&c);
		raw.body = cursor_part(&c, (uint64_t)cursor_u16(&c) - RECORD_HEADER_SIZE);
		if (sideband_decode(rec, &raw, &r))
			return false;
		sink_put(rec->sink, &r);
	}
	return true;
}

void feature_emit(struct perf_recording *rec, uint64_t number, struct cursor body, uint64_t offset)
{
	struct record r;
	struct input in;
	bool whole = decode(rec, number, body, &r) || number >= FIRST_UNCONFIRMED;

	sink_put(rec->sink, &r);
	if (number == FEAT_BUILD_ID) {
		whole = emit_build_ids(rec, body);
	} else if (number == FEAT_SIMPLEPERF_FILE || number == FEAT_SIMPLEPERF_FILE2) {
		whole = simpleperf_emit_files(number, body, rec->sink);
	} else if (number == FEAT_HIPERF_SYMBOLS || number == FEAT_HIPERF_STACKS) {
		if (body.left && !(number == FEAT_HIPERF_SYMBOLS ? hiperf_emit_symbols : hiperf_read_stacks)(rec, body))
			diag_damage(rec->diag, offset, "hiperf's header feature %" PRIu64 " is damaged", number);
	} else if (number == FEAT_TRACING_DATA && body.left) {
		input_from_memory(&in, cursor_bytes(&body, body.left), offset, rec->diag);
		tracing_read_block(&in, rec->sink);
	}
	if (!whole)
		diag_damage(rec->diag, offset, "the header feature %s is damaged", feature_words[number].text);
}
