/* The blk tracer. Its events are struct blk_io_trace or blk_io_trace2 of <linux/blktrace_api.h>, with the common fields
 * in place of the magic number and the sequence. */
#include "base/cursor.h"
#include "ftrace/layouts/layouts.h"

#define MINOR_BITS 20
#define SECTOR_SIZE 512
#define ALIGNMENT_MAX 8

/* An action has its code in the low half-word, and its categories above. */
#define ACTION_CODE_MASK 0xfeff
#define ACTION_HAS_CGROUP BIT(8)
#define CATEGORY(bit) BIT(16 + (bit))
#define IS_WRITE CATEGORY(1)
#define IS_FLUSH CATEGORY(2)
#define IS_SYNC CATEGORY(3)
#define IS_PASSTHROUGH CATEGORY(9)
#define IS_NOTE CATEGORY(10)
#define IS_READAHEAD CATEGORY(11)
#define IS_METADATA CATEGORY(12)
#define IS_DISCARD CATEGORY(13)
#define IS_FUA CATEGORY(15)
#define IS_WRITE_ZEROES CATEGORY(22)
#define ACTION_MESSAGE (IS_NOTE | 2)

enum blk_form { BLK_UNKNOWN, BLK_REQUEST, BLK_RESULT, BLK_PLUG, BLK_UNPLUG, BLK_SPLIT, BLK_REMAP, BLK_MESSAGE };

/* By code. */
static const struct blk_action {
	const char *letters;
	enum blk_form form;
} actions[] = {
	[1] = { "Q", BLK_REQUEST }, { "M", BLK_REQUEST }, { "F", BLK_REQUEST }, { "G", BLK_REQUEST }, { "S", BLK_REQUEST },
	{ "R", BLK_RESULT }, { "D", BLK_REQUEST }, { "C", BLK_RESULT }, { "P", BLK_PLUG }, { "U", BLK_UNPLUG },
	{ "UT", BLK_UNPLUG }, { "I", BLK_REQUEST }, { "X", BLK_SPLIT }, { "B", BLK_REQUEST }, { "A", BLK_REMAP },
}, message_action = { "m", BLK_MESSAGE };

/* The offsets that differ between the two structs. */
static const struct blk_struct {
	unsigned action, action_size, device, error, pdu_len, pdu;
} first_struct = { 28, 4, 36, 44, 46, 48 }, second_struct = { 32, 8, 40, 48, 50, 64 };

struct blk_event {
	uint64_t action, sector, bytes, error;
	struct str task;
	struct cursor pdu; /* its numbers are big-endian */
};

static bool has_struct(struct str payload, const struct blk_struct *s, bool big)
{
	return payload.len >= s->pdu && payload.len - s->pdu - load16(payload.data + s->pdu_len, big) < ALIGNMENT_MAX;
}

void blk_describe(const struct traced_kernel *kernel, struct str payload, struct buffer *text)
{
	bool is_second = has_struct(payload, &second_struct, kernel->big);
	const struct blk_struct *s;

	if (is_second == has_struct(payload, &first_struct, kernel->big))
		is_second = version_has(&kernel->version, BEHAVIOUR_BLK_IO_TRACE2);
	s = is_second ? &second_struct : &first_struct;
	text_append(text,
		    "format:\n"
		    "\tfield:u64 sector;\toffset:16;\tsize:8;\tsigned:0;\n"
		    "\tfield:u32 bytes;\toffset:24;\tsize:4;\tsigned:0;\n"
		    "\tfield:u%u action;\toffset:%u;\tsize:%u;\tsigned:0;\n"
		    "\tfield:u32 device;\toffset:%u;\tsize:4;\tsigned:0;\n"
		    "\tfield:u16 error;\toffset:%u;\tsize:2;\tsigned:0;\n"
		    "\tfield:u16 pdu_len;\toffset:%u;\tsize:2;\tsigned:0;\n"
		    "\tfield:u8 pdu[];\toffset:%u;\tsize:0;\tsigned:0;\n"
		    "\nprint fmt: \"action=%%llx\", REC->action\n",
		    8 * s->action_size, s->action, s->action_size, s->device, s->error, s->pdu_len, s->pdu);
}

static char *put_right(char *to, struct str text, size_t width)
{
	return put_bytes(put_shortfall(to, text.len, width), text.data, text.len);
}

static char *put_rwbs(char *to, const struct blk_event *e)
{
	static const struct {
		uint64_t bit;
		char letter;
	} suffixes[] = { { IS_FUA, 'F' }, { IS_READAHEAD, 'A' }, { IS_SYNC, 'S' }, { IS_METADATA, 'M' } };
	char letters[PUT_MAX], *end = stpcpy(letters, e->action & IS_FLUSH ? "F" : "");

	end = stpcpy(end, e->action & IS_DISCARD	? "D"
			  : e->action & IS_WRITE_ZEROES ? "WZ"
			  : e->action & IS_WRITE	? "W"
			  : e->bytes			? "R"
							: "N");
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (e->action & suffixes[i].bit)
			*end++ = suffixes[i].letter;
	return put_right(to, str_between(letters, end), 3);
}

/* "  8,0    Q  WS " */
static char *put_head(char *to, struct blk_event *e, uint64_t device, const char *action, bool big)
{
	char *minor = PUT_LITERAL(put_right_aligned(to, device >> MINOR_BITS, 3, ' '), ",");

	to = put_unsigned(minor, device & (BIT(MINOR_BITS) - 1));
	to = PUT_LITERAL(put_shortfall(to, (size_t)(to - minor), 3), " ");
	if (e->action & ACTION_HAS_CGROUP) {
		struct str id = cursor_bytes(&e->pdu, sizeof(uint64_t));
		uint64_t cgroup = id.len ? load64(id.data, big) : 0;

		to = PUT_LITERAL(put_bare_hex(PUT_LITERAL(put_bare_hex(to, (uint32_t)cgroup), ","), cgroup >> 32), " ");
	}
	return PUT_LITERAL(put_rwbs(PUT_LITERAL(put_right(to, str_of(action), 2), " "), e), " ");
}

/* A device's own command. Of the zeros at its end one is shown, and dots for any more. */
static char *put_command(char *to, const struct print_env *env, struct cursor pdu)
{
	struct str shown = bytes_of(pdu);

	if (!pdu.left)
		return to;
	while (shown.len > 1 && !shown.data[shown.len - 1] && !shown.data[shown.len - 2])
		shown.len--;
	to = put_hex_list(PUT_LITERAL(to, "("), env, shown, ' ');
	return stpcpy(to, shown.len < pdu.left ? " ..) " : ") ");
}

static char *put_sectors(char *to, const struct blk_event *e)
{
	return PUT_LITERAL(put_unsigned(PUT_LITERAL(put_unsigned(to, e->sector), " + "), e->bytes / SECTOR_SIZE), " ");
}

static char *put_task(char *to, const struct print_env *env, const struct blk_event *e)
{
	return PUT_LITERAL(put_clipped(PUT_LITERAL(to, "["), env, e->task), "]");
}

static char *put_request(char *to, const struct print_env *env, const struct blk_event *e)
{
	if (e->action & IS_PASSTHROUGH)
		to = put_command(PUT_LITERAL(put_unsigned(to, e->bytes), " "), env, e->pdu);
	else if (e->bytes >= SECTOR_SIZE)
		to = put_sectors(to, e);
	return put_task(to, env, e);
}

static char *put_result(char *to, const struct print_env *env, const struct blk_event *e)
{
	if (e->action & IS_PASSTHROUGH)
		to = put_command(to, env, e->pdu);
	else
		to = e->bytes >= SECTOR_SIZE ? put_sectors(to, e) : PUT_LITERAL(put_unsigned(to, e->sector), " ");
	return PUT_LITERAL(put_unsigned(PUT_LITERAL(to, "["), e->error), "]");
}

static char *put_remap(char *to, struct blk_event *e)
{
	uint32_t from = cursor_u32(&e->pdu);

	cursor_u32(&e->pdu); /* the device that it goes to */
	to = PUT_LITERAL(put_unsigned(PUT_LITERAL(put_sectors(to, e), "<- ("), from >> MINOR_BITS), ",");
	return put_unsigned(PUT_LITERAL(put_unsigned(to, from & (BIT(MINOR_BITS) - 1)), ") "), cursor_u64(&e->pdu));
}

char *blk_put_body(char *to, const struct print_env *env, const struct ftrace_event *event)
{
	struct str pdu = event_bytes(event, "pdu");
	struct blk_event e = { event_number(event, "action", 0),
			       event_number(event, "sector", 0),
			       event_number(event, "bytes", 0),
			       event_number(event, "error", 0),
			       event_task_name(event),
			       cursor_over(pdu.data, size_min(event_number(event, "pdu_len", 0), pdu.len), true) };
	uint64_t code = e.action & ACTION_CODE_MASK;
	const struct blk_action *action = (e.action & ~ACTION_HAS_CGROUP) == ACTION_MESSAGE
						  ? &message_action
						  : &actions[code < COUNT_OF(actions) ? code : 0];

	if (action->form == BLK_UNKNOWN)
		return put_bare_hex(PUT_LITERAL(to, "Unknown action "), code);
	to = put_head(to, &e, event_number(event, "device", 0), action->letters, env->kernel->big);
	switch (action->form) {
	case BLK_REQUEST:
		return put_request(to, env, &e);
	case BLK_RESULT:
		return put_result(to, env, &e);
	case BLK_PLUG:
		return put_task(to, env, &e);
	case BLK_UNPLUG:
		return put_unsigned(PUT_LITERAL(put_task(to, env, &e), " "), cursor_u64(&e.pdu));
	case BLK_SPLIT:
		to = put_unsigned(PUT_LITERAL(put_unsigned(to, e.sector), " / "), cursor_u64(&e.pdu));
		return put_task(PUT_LITERAL(to, " "), env, &e);
	case BLK_REMAP:
		return put_remap(to, &e);
	default:
		return put_clipped(to, env, bytes_of(e.pdu));
	}
}
