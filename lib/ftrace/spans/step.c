#include "ftrace/spans/step.h"

#include "base/parse.h"
#include "ftrace/text/types.h"

const struct word span_field_names[SPAN_FIELD_COUNT] = {
	[FIELD_PREV_COMM] = WORD("prev_comm"),
	[FIELD_PREV_PID] = WORD("prev_pid"),
	[FIELD_PREV_STATE] = WORD("prev_state"),
	[FIELD_NEXT_COMM] = WORD("next_comm"),
	[FIELD_NEXT_PID] = WORD("next_pid"),
	[FIELD_PID] = WORD("pid"),
	[FIELD_COMM] = WORD("comm"),
	[FIELD_CHILD_PID] = WORD("child_pid"),
	[FIELD_ID] = WORD("id"),
	[FIELD_IRQ] = WORD("irq"),
	[FIELD_NAME] = WORD("name"),
	[FIELD_VEC] = WORD("vec"),
	[FIELD_DEV] = WORD("dev"),
	[FIELD_RWBS] = WORD("rwbs"),
	[FIELD_SECTOR] = WORD("sector"),
	[FIELD_NR_SECTOR] = WORD("nr_sector"),
	[FIELD_FUNC] = WORD("func"),
	[FIELD_DEPTH] = WORD("depth"),
	[FIELD_CALLTIME] = WORD("calltime"),
	[FIELD_RETTIME] = WORD("rettime"),
	[FIELD_BUF] = WORD("buf"),
	[FIELD_VALUE] = WORD("value"),
	[FIELD_TARGET_CPU] = WORD("target_cpu"),
	[FIELD_RET] = WORD("ret"),
	[FIELD_FLAGS] = WORD("flags"),
	[FIELD_LOCK_ADDR] = WORD("lock_addr"),
};

bool step_parse_number(const struct span_step *step, struct str name, uint64_t *number)
{
	struct str text = pairs_find(&step->pairs, name);

	return text.data && (parse_unsigned(text, number) || parse_signed(text, (int64_t *)number));
}

struct str step_parse_text(struct span_step *step, struct str name)
{
	struct str text = pairs_find(&step->pairs, name), body;
	char *room;

	if (step->event->type->is_text || !text.len || !memchr(text.data, '\\', text.len))
		return text;
	body = formatless_body(step->event);
	room = buffer_room(&step->unescaped, body.len) + (text.data - body.data);
	return str_between(room, unescape(room, text));
}

bool step_identify(struct span_step *step, int index, struct str name, uint64_t *id)
{
	struct value value = index < 0 ? value_absent() : step->event->values[index];
	struct str text;

	*id = value.number;
	if (index < 0 ? step_parse_number(step, name, id) : !value.data)
		return true;
	text = index < 0 ? step_parse_text(step, name) : text_of_value(value);
	*id = hash_bytes(text);
	return text.data;
}

struct str step_shown(struct span_step *step)
{
	const struct span_role *role = step->role;
	struct shown_memo *memo;
	struct value value;
	struct str text;

	if (step->event->type->is_formatless)
		return pairs_find(&step->pairs, role->shown.name);
	if (role->shown_index < 0 || (value = step->event->values[role->shown_index]).data)
		return shown_field_text(&role->shown, step->text, step->event);
	memo = &step->memos[value.number * GOLDEN_RATIO >> (64 - SHOWN_MEMO_BITS)];
	if (memo->role == role && memo->number == value.number)
		return word_str(&memo->text);
	text = shown_field_text(&role->shown, step->text, step->event);
	if (text.data && text.len <= sizeof memo->text.text) {
		*memo = (struct shown_memo){ role, value.number, { .len = (uint8_t)text.len } };
		put_bytes(memo->text.text, text.data, text.len);
	}
	return text;
}
