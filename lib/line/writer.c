#include "line/writer.h"

#include "line/preformatted.h"
#include "line/value_text.h"

/* A key, its punctuation and a scalar value. */
#define FIELD_MAX (PUT_MAX + 4 + SCALAR_MAX)

/* What is worked out once for each kind. */
struct plan {
	const struct kind *kind;
	bool selected;
	uint64_t compound;	       /* fields whose room depends on their value */
	size_t room;		       /* for the columns and all other fields */
	uint8_t room_each[FIELDS_MAX]; /* for each byte or item of a compound field */
	struct word *json_labels;      /* ,"key": for each field, if JSON is written */

	/* The last line's columns, as text. The next nearly always has the same second, and often the same task. */
	uint64_t second_start;
	int64_t cpu, pid, tid;
	size_t head_len, ids_len;
	char head[2 * PUT_MAX + 1]; /* the kind and the whole seconds */
	char ids[3 * PUT_MAX];
};

void writer_init(struct writer *writer, struct output *out, struct selection *selection, bool json)
{
	static struct plan none;

	*writer = (struct writer){
		.out = out, .selection = selection, .json = json, .last_plan = &none, .line_plan = &none
	};
}

static inline char *put_id_column(char *to, int64_t id)
{
	to[0] = ' ';
	to[1] = '-';
	return id < 0 ? to + 2 : put_unsigned(to + 1, (uint64_t)id);
}

static void remember_second(struct plan *plan, uint64_t time)
{
	char *to = PUT_LITERAL(put_word(plan->head, &plan->kind->name), " ");

	plan->second_start = time - time % NS_PER_SECOND;
	plan->head_len = (size_t)(put_unsigned(to, time / NS_PER_SECOND) - plan->head);
}

static inline void remember_ids(struct plan *plan, const struct record *r)
{
	plan->cpu = r->cpu;
	plan->pid = r->pid;
	plan->tid = r->tid;
	plan->ids_len =
		(size_t)(put_id_column(put_id_column(put_id_column(plan->ids, r->cpu), r->pid), r->tid) - plan->ids);
}

static void make_json_labels(struct plan *plan)
{
	plan->json_labels = (struct word *)(plan + 1);
	for (size_t i = 0; i < plan->kind->field_count; i++) {
		struct str key = field_key(&plan->kind->fields[i]);
		char *text = plan->json_labels[i].text;

		plan->json_labels[i].len =
			(uint8_t)(PUT_LITERAL(put_bytes(PUT_LITERAL(text, ",\""), key.data, key.len), "\":") - text);
	}
}

static struct plan *make_plan(const struct selection *selection, const struct kind *kind, bool json)
{
	struct plan *plan = mem_zeroed(1, sizeof *plan + (json ? kind->field_count * sizeof *plan->json_labels : 0));

	plan->kind = kind;
	plan->selected = selection_has(selection, kind);
	if (json)
		make_json_labels(plan);
	remember_second(plan, 0);
	remember_ids(plan, &(struct record){ 0 });
	plan->room =
		PREFORMATTED_MAX * sizeof(struct preformatted) + COLUMN_COUNT * FIELD_MAX + kind->field_count * PUT_MAX;
	for (size_t i = 0; i < kind->field_count; i++) {
		size_t empty = value_max(kind->fields[i].type, &(struct value){ 0, NULL });

		plan->room += empty;
		plan->room_each[i] = (uint8_t)(value_max(kind->fields[i].type, &(struct value){ 1, NULL }) - empty);
		plan->compound |= (uint64_t)(plan->room_each[i] != 0) << i;
	}
	return plan;
}

static struct plan *plan_for(struct writer *writer, const struct kind *kind)
{
	struct plan *plan = table_get(&writer->plans, (uintptr_t)kind);

	if (!plan) {
		plan = make_plan(writer->selection, kind, writer->json);
		table_put(&writer->plans, (uintptr_t)kind, plan);
	}
	return plan;
}

/* It is at most `size` long, and nearly always fits two moves. */
ALWAYS_INLINE void put_short(char *to, const char *text, size_t len, size_t size)
{
	memcpy(to, text, 32);
	if (UNLIKELY(len > 32))
		memcpy(to, text, size);
}

ALWAYS_INLINE char *put_columns(char *to, struct plan *plan, const struct record *r)
{
	if (r->time == NO_TIME) {
		to = PUT_LITERAL(put_word(to, &r->kind->name), " -");
	} else {
		if (UNLIKELY(r->time < plan->second_start || r->time - plan->second_start >= NS_PER_SECOND ||
			     r->kind->is_foreign))
			remember_second(plan, r->time);
		put_short(to, plan->head, plan->head_len, 48);
		to = put_fraction(to + plan->head_len, (uint32_t)(r->time - plan->second_start));
	}
	if (r->cpu != plan->cpu || r->pid != plan->pid || r->tid != plan->tid)
		remember_ids(plan, r);
	put_short(to, plan->ids, plan->ids_len, 64);
	return to + plan->ids_len;
}

NEVER_INLINE size_t room_for_extras(const struct record *r)
{
	size_t room = 0;

	FOR_EACH (extra, r->extras, r->extra_count)
		room += ESCAPED_MAX(extra->key.len) + 4 + value_max(extra->type, &extra->value);
	return room;
}

NEVER_INLINE char *put_extras(char *to, const struct record *r)
{
	FOR_EACH (extra, r->extras, r->extra_count) {
		to = PUT_LITERAL(escape(PUT_LITERAL(to, " "), extra->key, ESCAPE_VALUE), "=");
		to = put_value(to, extra_field(extra), &extra->value);
	}
	return to;
}

NEVER_INLINE char *put_any_fields(char *to, const struct record *r)
{
	const struct field *fields = r->kind->fields;

	for (uint64_t left = r->present; left;) {
		unsigned i = take_lowest_bit(&left);

		to = put_value(put_word(to, &fields[i].label), &fields[i], &r->values[i]);
	}
	return to;
}

ALWAYS_INLINE size_t room_for(const struct plan *plan, const struct record *r, bool is_preformatted)
{
	size_t most = plan->room + (UNLIKELY(r->extra_count) ? room_for_extras(r) : 0);

	for (uint64_t left = is_preformatted ? 0 : r->present & plan->compound; left;) {
		unsigned i = take_lowest_bit(&left);

		most += plan->room_each[i] * (size_t)r->values[i].number;
	}
	return most;
}

/* The hot path of every tool: one check for room, then straight stores. */
ALWAYS_INLINE void write_line(struct output *out, struct plan *plan, const struct record *r)
{
	char *to = put_columns(output_room(out, room_for(plan, r, r->preformatted)), plan, r);

	to = r->kind->put_fields ? r->kind->put_fields(to, r) : put_any_fields(to, r);
	if (UNLIKELY(r->extra_count))
		to = put_extras(to, r);
	output_commit(out, PUT_LITERAL(to, "\n"));
}

static inline char *put_json_id(char *to, const char *label, int64_t id)
{
	return id < 0 ? to : put_unsigned(put_bytes(to, label, strlen(label)), (uint64_t)id);
}

/* A key that is not known beforehand, and its value. */
ALWAYS_INLINE char *put_json_member(char *to, char separator, struct str key, const struct cell *cell)
{
	*to = separator;
	to = PUT_LITERAL(escape(PUT_LITERAL(to + 1, "\""), key, ESCAPE_QUOTED), "\":");
	return put_json_value(to, cell->field, &cell->value);
}

NEVER_INLINE void write_whole_json(struct output *out, const struct plan *plan, const struct record *r)
{
	char *to = output_room(out, room_for(plan, r, false));

	to = PUT_LITERAL(put_word(PUT_LITERAL(to, "{\"kind\":\""), &r->kind->name), "\"");
	if (r->time != NO_TIME)
		to = put_time(PUT_LITERAL(to, ",\"time\":"), r->time);
	to = put_json_id(put_json_id(put_json_id(to, ",\"cpu\":", r->cpu), ",\"pid\":", r->pid), ",\"tid\":", r->tid);
	for (uint64_t left = r->present; left;) {
		unsigned i = take_lowest_bit(&left);

		to = put_json_value(put_word(to, &plan->json_labels[i]), &r->kind->fields[i], &r->values[i]);
	}
	FOR_EACH (extra, r->extras, r->extra_count)
		to = put_json_member(to, ',', extra->key, &(struct cell){ extra_field(extra), extra->value });
	output_commit(out, PUT_LITERAL(to, "}\n"));
}

/* Keeps a bare value apart from the marks for absent and empty, and from a CSV reader's opening quote. */
static char *disambiguate(char *start, char *end)
{
	if (start == end)
		return PUT_LITERAL(start, "\"\"");
	if (*start != '"' && (*start != '-' || end != start + 1))
		return end;
	memmove(start + 3, start, (size_t)(end - start));
	put_hex_bytes(PUT_LITERAL(start, "\\x"), start + 3, 1);
	return end + 3;
}

NEVER_INLINE void write_fields(struct writer *writer, const struct record *r)
{
	size_t count = writer->selection->chosen.count;
	struct cell cell = { 0 };

	for (size_t i = 0; i < count; i++) {
		char *start, *to;

		if (key_read(writer->selection->chosen.items[i], r, &cell)) {
			start = output_room(writer->out, value_max(cell.field->type, &cell.value) + 4);
			to = disambiguate(start, put_value(start, cell.field, &cell.value));
		} else {
			to = PUT_LITERAL(output_room(writer->out, 2), "-");
		}
		*to = i + 1 < count ? '\t' : '\n';
		output_commit(writer->out, to + 1);
	}
}

NEVER_INLINE void write_chosen_json(struct writer *writer, const struct record *r)
{
	struct cell cell = { 0 };
	bool is_empty = true;

	FOR_EACH (key, writer->selection->chosen.items, writer->selection->chosen.count) {
		char *to;

		if (!key_read(*key, r, &cell))
			continue;
		to = output_room(writer->out,
				 ESCAPED_MAX((*key)->name.len) + 4 + value_max(cell.field->type, &cell.value));
		output_commit(writer->out, put_json_member(to, is_empty ? '{' : ',', (*key)->name, &cell));
		is_empty = false;
	}
	if (is_empty)
		output_bytes(writer->out, "{", 1);
	output_commit(writer->out, PUT_LITERAL(output_room(writer->out, 2), "}\n"));
}

NEVER_INLINE void put_any(struct writer *writer, const struct record *record)
{
	struct plan *plan = writer->last_plan;

	if (UNLIKELY(plan->kind != record->kind))
		plan = writer->last_plan = plan_for(writer, record->kind);
	/* Foreign kinds share one struct, and so one plan. */
	if (UNLIKELY(record->kind->is_foreign) ? !selection_has(writer->selection, record->kind) : !plan->selected)
		return;
	writer->selection->named_seen = true;
	if (writer->json && !writer->selection->chosen.count)
		write_whole_json(writer->out, plan, record);
	else if (writer->json)
		write_chosen_json(writer, record);
	else if (writer->selection->chosen.count)
		write_fields(writer, record);
	else
		write_line(writer->out, plan, record);
	if (writer_writes_lines(writer) && !record->kind->is_foreign)
		writer->line_plan = plan;
}

void writer_put(void *context, const struct record *record)
{
	struct writer *writer = context;

	if (writer->line_plan->kind == record->kind)
		write_line(writer->out, writer->line_plan, record);
	else
		put_any(writer, record);
}

void writer_heading(struct writer *writer)
{
	size_t count = writer->selection->chosen.count;

	for (size_t i = 0; i < count; i++) {
		output_escaped(writer->out, writer->selection->chosen.items[i]->name, ESCAPE_VALUE);
		output_bytes(writer->out, i + 1 < count ? "\t" : "\n", 1);
	}
}

void writer_free(struct writer *writer)
{
	for (size_t i = 0; i < writer->plans.size; i++)
		free(writer->plans.slots[i].value);
	table_free(&writer->plans);
}
