#include "ftrace/spans/pairs.h"

#include <fnmatch.h>

#include "ftrace/catalog.h"

#define PAIR_KEYS_MAX 8

struct pair_rule {
	const char *text; /* BEGIN,END[,KEY[=KEY]]... */
	const char *events[SIDE_COUNT];
	struct str keys[SIDE_COUNT][PAIR_KEYS_MAX];
	size_t key_count;
	bool has_event[SIDE_COUNT], has_keys[SIDE_COUNT];
	struct str missing_key[SIDE_COUNT];
};

struct bound_key {
	struct str name;    /* of the event's field; empty if it stands for no field */
	int index;	    /* in its format, or -1 */
	enum column column; /* that stands in for it; COLUMN_KIND for comm, and COLUMN_COUNT for none */
};

/* One side of one rule, for one type of event. */
struct pair_role {
	struct pair_rule *rule;
	enum span_side side;
	bool is_both;	 /* the type is the other side's too */
	bool is_of_task; /* it is the scheduler's, and the first key is a thread */
	struct bound_key keys[PAIR_KEYS_MAX];
	struct pair_role *next;
};

static _Noreturn void refuse(const char *text)
{
	diag_usage("--pair takes BEGIN,END and up to %d keys, as in 'sched_waking,sched_switch,pid=next_pid'; not '%s'",
		   PAIR_KEYS_MAX, text);
}

void pairs_add(struct pair_rules *rules, const char *text)
{
	struct pair_rule *rule = *ARRAY_ADD(&rules->rules) = arena_alloc(&rules->arena, sizeof *rule);
	struct str rest = str_of(text);

	rule->text = text;
	for (size_t side = 0; side < SIDE_COUNT; side++)
		if (!*(rule->events[side] = arena_copy(&rules->arena, str_trim(str_split(&rest, ','))).data))
			refuse(text);
	for (rest = rest.len ? rest : str_of("tid"); rest.len; rule->key_count++) {
		struct str second = str_split(&rest, ','), both = second, first = str_split(&second, '=');

		second = first.len < both.len ? second : first;
		if (rule->key_count == PAIR_KEYS_MAX || !str_trim(first).len || !str_trim(second).len)
			refuse(text);
		rule->keys[SIDE_BEGIN][rule->key_count] = str_trim(first);
		rule->keys[SIDE_END][rule->key_count] = str_trim(second);
	}
}

static bool names_type(const char *pattern, const struct event_type *type)
{
	const char *separator = strpbrk(pattern, ":/");
	char *name = separator ? mem_printf("%s%c%s", type->system.data, *separator, type->name.data) : NULL;
	bool matches = !fnmatch(pattern, name ? name : type->name.data, 0);

	free(name);
	return matches;
}

/* A bare name is the event's field if it has one, as it is fields that events share. */
static struct bound_key bind_key(const struct event_type *type, struct str spelling)
{
	struct key key = key_of(spelling);
	struct str own = key_own_name(&key), field = own.len == spelling.len ? key_argument_name(&key) : str_of("");
	enum column column = column_named(own);

	return (struct bound_key){ .name = field,
				   .index = type->is_formatless ? -1 : format_find_field(&type->format, field),
				   .column = str_is(own, "comm")    ? COLUMN_KIND
					     : column >= COLUMN_CPU ? column
								    : COLUMN_COUNT };
}

/* An event ends spans before it begins any. */
struct pair_role *pairs_bind(struct pair_rules *rules, struct event_type *type)
{
	struct pair_role *list = NULL;

	for (size_t i = rules->rules.count; i--;) {
		struct pair_rule *rule = rules->rules.items[i];
		bool is_side[] = { names_type(rule->events[SIDE_BEGIN], type),
				   names_type(rule->events[SIDE_END], type) };

		for (enum span_side side = SIDE_BEGIN; side < SIDE_COUNT; side++) {
			struct pair_role *role;

			if (!is_side[side])
				continue;
			catalog_prepare(type->catalog, type);
			role = arena_alloc(&rules->arena, sizeof *role);
			*role = (struct pair_role){
				.rule = rule, .side = side, .is_both = is_side[!side], .next = list
			};
			for (size_t key = 0; key < rule->key_count; key++)
				role->keys[key] = bind_key(type, rule->keys[side][key]);
			role->is_of_task = str_starts(type->name, "sched_") && str_ends(role->keys->name, "pid");
			rule->has_event[side] = true;
			list = role;
		}
	}
	return list;
}

static bool read_key(struct span_step *step, const struct bound_key *key, uint64_t *value)
{
	const struct ftrace_event *event = step->event;

	if (key->name.len && step_identify(step, key->index, key->name, value))
		return true;
	*value = key->column == COLUMN_TID   ? task_key(event)
		 : key->column == COLUMN_CPU ? (uint64_t)event->cpu
		 : key->column == COLUMN_PID ? (uint64_t)event->tgid
					     : hash_bytes(event_task_name(event));
	return key->column != COLUMN_COUNT && (key->column != COLUMN_PID || event->tgid >= 0);
}

static bool find_track(struct span_step *step, const struct pair_role *role, uint64_t *track)
{
	struct pair_rule *rule = role->rule;

	*track = (uintptr_t)rule;
	for (size_t i = 0; i < rule->key_count; i++) {
		uint64_t value;

		if (!read_key(step, &role->keys[i], &value)) {
			rule->missing_key[role->side] = rule->keys[role->side][i];
			return false;
		}
		*track = hash_u64(*track) + value;
	}
	return rule->has_keys[role->side] = true;
}

static void begin_pair(struct span_step *step, const struct pair_role *role, uint64_t key)
{
	struct span *span;

	span_leave_out(step->tracks, span_find(step->tracks, SPAN_PAIR, key));
	span = span_begin(step->tracks, SPAN_PAIR, key, step->event->type->name, 0);
	if (role->is_of_task && read_key(step, role->keys, &span->id))
		span->flags |= SPAN_IS_OF_TASK;
}

static void end_pair(struct span_step *step, const struct pair_role *role, uint64_t key)
{
	struct span *span = span_find(step->tracks, SPAN_PAIR, key);

	if (!span && !role->is_both)
		span = span_begin_before_trace(step->tracks, SPAN_PAIR, key, str_of(role->rule->events[SIDE_BEGIN]));
	span_end(step->tracks, span);
}

void pairs_take(struct span_step *step)
{
	for (const struct pair_role *role = step->role->pairs; role; role = role->next) {
		uint64_t key;

		if (!find_track(step, role, &key))
			continue;
		if (role->side == SIDE_BEGIN)
			begin_pair(step, role, key);
		else
			end_pair(step, role, key);
	}
}

void pairs_finish(struct pair_rules *rules, struct diag *diag)
{
	for (size_t i = 0; i < rules->rules.count; i++) {
		const struct pair_rule *rule = rules->rules.items[i];

		for (size_t side = 0; side < SIDE_COUNT; side++) {
			if (!rule->has_event[side])
				diag_warn(diag, "--pair %s: the input has no event %s", rule->text, rule->events[side]);
			else if (!rule->has_keys[side] && rule->missing_key[side].len)
				diag_warn(diag, "--pair %s: %s has no key %.*s; --list shows the fields", rule->text,
					  rule->events[side], STR_ARGS(rule->missing_key[side]));
		}
	}
	free(rules->rules.items);
	arena_free(&rules->arena);
}
