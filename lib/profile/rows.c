#include "profile/rows.h"

#include "profile/names.h"

#define FRAME_CACHE_BITS 14

/* The labels that differ only in where their functions are defined. */
struct name_use {
	const struct location *label; /* the last; NULL if there is none */
	bool is_shared;
};

/* The row that a location last had, and in which group. */
struct row_cache {
	uint32_t group, row;	      /* the row is 0 if it must be looked up */
	const struct location *label; /* what the keys take from the location; NULL until it is seen */
};

/* The same for a whole frame, where a key such as vaddr tells a location's frames apart. */
struct frame_cache {
	struct frame frame;
	uint32_t sample_group, row;
};

struct row_key {
	uint32_t group, label;
	uint64_t address;
};

void rows_init(struct rows *rows, struct locations *locations, const struct sort_keys *keys, bool has_base)
{
	*rows = (struct rows){ .locations = locations,
			       .keys = keys,
			       .tally.width = has_base ? ROW_COUNTERS : ROW_BASE_CHILDREN,
			       .group_set.width = 1,
			       .labels.joins_srclines = locations->joins_srclines };
	for (size_t i = 0; i < keys->value_count; i++) {
		unsigned source = key_source_in(&keys->values[i]->key, &stack_kinds[KIND_FRAME]);

		rows->sample_keys[i] = sample_keys_find(keys->of_sample, keys->values[i]->key.name);
		rows->is_of_frame[i] = source < SOURCE_COLUMN && keys->frame_fields >> source & 1;
		rows->has_sample_values |= !rows->is_of_frame[i];
		if (rows->sample_keys[i] == keys->of_sample->count && !rows->is_of_frame[i]) {
			rows->needs_record = true;
			rows->needs_self |= source < SOURCE_COLUMN && !(FRAME_SAMPLE_FIELDS >> source & 1);
		}
	}
	if (keys->frame_fields && !(keys->frame_fields & BIT(FRAME_DEPTH)))
		rows->frame_caches = mem_zeroed(1 << FRAME_CACHE_BITS, sizeof *rows->frame_caches);
}

static uint32_t find_group(struct rows *rows, const struct group_key *key)
{
	uint32_t entry = tally_find(&rows->group_set, (struct str){ (const char *)key, sizeof *key });
	uint64_t *number = tally_counters(&rows->group_set, entry);

	if (rows->group_set.count > rows->groups.count) {
		*number = rows->groups.count;
		*ARRAY_ADD(&rows->groups) = (struct group){ *key, NULL };
	}
	return (uint32_t)*number;
}

/* `frame` is NULL unless some key is a frame's. */
static struct interned *values_of(struct rows *rows, const struct frame *frame)
{
	const struct sort_keys *keys = rows->keys;
	struct record own;

	if (keys->of_sample->are_simple && rows->stack->sample->values.len)
		return intern_add(&rows->locations->tuples, rows->stack->sample->values);
	if (frame)
		frame_record_of_frame(&own, rows->stack, frame, keys->frame_fields & BIT(FRAME_DEPTH));
	rows->tuple.len = 0;
	for (size_t i = 0; i < keys->value_count; i++) {
		struct key *key = &keys->values[i]->key;
		struct cell cell = { 0 };

		if (rows->sample_keys[i] < keys->of_sample->count) {
			cell = tuple_cell(rows->stack->sample->values, rows->sample_keys[i]);
			if (key->bucket && cell.field)
				key_apply_bucket(key, &cell);
		} else if (frame || !rows->is_of_frame[i]) {
			key_read(key, rows->is_of_frame[i] ? &own : &rows->sample.record, &cell);
		}
		cell_simplify(&cell, &rows->store);
		tuple_add(&rows->tuple, &cell);
	}
	return intern_add(&rows->locations->tuples, buffer_str(&rows->tuple));
}

static bool is_group_at_hand(const struct rows *rows, size_t group)
{
	return group < rows->groups.count &&
	       !memcmp(&rows->group_key, &rows->groups.items[group].key, sizeof rows->group_key);
}

static void enter_group(struct rows *rows, const struct frame *frame)
{
	const struct sample *sample = rows->stack->sample;
	bool is_by_process = !rows->keys->uses[BY_TID] && sample->tid != sample->pid;
	const struct interned *comm = is_by_process ? sample->process : sample->comm;
	struct interned *values = frame || rows->has_sample_values ? values_of(rows, frame) : NULL;
	/* Values change from one sample to the next, so each tuple remembers its last group. */
	uint32_t *last = !values	 ? &rows->group
			 : values->value ? values->value
					 : (values->value = arena_alloc(&rows->locations->tuples.arena, sizeof *last));

	rows->group_key.values = values;
	if (!is_group_at_hand(rows, *last))
		*last = find_group(rows, &rows->group_key);
	rows->group = *last;
	if (comm || !rows->groups.items[rows->group].last_comm)
		rows->groups.items[rows->group].last_comm = comm ? comm : sample->comm;
}

void rows_begin_stack(struct rows *rows, const struct stack *stack, size_t event, uint64_t weight)
{
	const struct sample *sample = stack->sample;
	const bool *uses = rows->keys->uses;
	char unnamed[2 * PUT_MAX];

	rows->stack = stack;
	rows->group_key = (struct group_key){ .cpu = uses[BY_CPU] ? sample->cpu : 0,
					      .pid = uses[BY_PID] ? sample->pid : 0,
					      .tid = uses[BY_TID] ? sample->tid : 0,
					      .event = event };
	if (uses[BY_COMM])
		rows->group_key.comm =
			sample->comm ? sample->comm : locations_name(rows->locations, sample_comm(sample, unnamed));
	if (rows->needs_self)
		frame_record_of_sample(&rows->sample, stack, rows->keys->of_sample);
	else if (rows->needs_record)
		frame_record_start(&rows->sample, sample, rows->keys->of_sample);
	enter_group(rows, NULL);
	rows->sample_group = rows->group;
	while (rows->caches.count < rows->locations->list.count)
		*ARRAY_ADD(&rows->caches) = (struct row_cache){ 0 };
	rows->stack_number++;
	rows->weight = weight;
}

/* Between two builds, addresses and lines change, and so may the directories. */
static const struct interned *telling_definition(struct rows *rows, const struct interned *defined_at)
{
	struct str text = defined_at->text;

	if (rows->keys->namesakes != NAMESAKES_APART_BY_FILE)
		return rows->keys->namesakes == NAMESAKES_APART ? defined_at : NULL;
	return str_starts(text, "0x") || memchr(text.data, ':', text.len)
		       ? NULL
		       : locations_name(rows->locations, base_name(text));
}

static struct name_use *use_of_name(struct rows *rows, struct location label)
{
	size_t number;

	label.defined_at = NULL;
	number = locations_intern(&rows->names, &label)->number;
	if (number == rows->name_uses.count)
		*ARRAY_ADD(&rows->name_uses) = (struct name_use){ 0 };
	return &rows->name_uses.items[number];
}

static const struct location *add_label(struct rows *rows, struct location label)
{
	struct name_use *use = use_of_name(rows, label);
	const struct location *earlier = use->label;

	use->label = locations_intern(&rows->labels, &label);
	use->is_shared |= earlier && earlier != use->label;
	rows->has_namesakes |= use->is_shared;
	return use->label;
}

/* Locations that the keys cannot tell apart share a label. Bare offsets mean something only in their object. */
static const struct location *label_of(struct rows *rows, const struct location *location)
{
	const bool *uses = rows->keys->uses;
	bool has_only_names = rows->keys->has_only_names;
	struct location label = { 0 };

	if (uses[BY_SYM])
		label.sym = has_only_names ? function_name(rows->locations, location) : location->sym;
	if (label.sym && location->defined_at)
		label.defined_at = telling_definition(rows, location->defined_at);
	if (uses[BY_LEVEL] || (uses[BY_SYM] && !has_only_names))
		label.mode = location->mode;
	if (location->dso && (uses[BY_DSO] || (uses[BY_SYM] && !label.sym)))
		label.dso = locations_name(rows->locations, object_name(location));
	if (uses[BY_SRCLINE]) {
		label.file = location->file;
		label.line = location->line;
	}
	return add_label(rows, label);
}

static uint32_t find_row(struct rows *rows, struct row_key key)
{
	return tally_find(&rows->tally, (struct str){ (const char *)&key, sizeof key });
}

static bool is_same_frame(const struct frame *a, const struct frame *b)
{
	return a->location == b->location && a->ip == b->ip && a->context == b->context && a->off == b->off &&
	       a->file_off == b->file_off && a->vaddr == b->vaddr;
}

NEVER_INLINE uint32_t look_up_anew(struct rows *rows, const struct frame *frame)
{
	struct row_cache *cache = &rows->caches.items[frame->location->number];
	const struct location *label = cache->label ? cache->label : label_of(rows, frame->location);
	bool is_by_address = !label->sym && rows->keys->uses[BY_SYM];
	uint32_t row;

	if (rows->keys->frame_fields)
		enter_group(rows, frame);
	row = find_row(rows, (struct row_key){ rows->group, label->number, is_by_address ? frame_address(frame) : 0 });
	tally_counters(&rows->tally, row)[ROW_IS_REAL] |= !frame->location->inline_depth;
	*cache = (struct row_cache){ rows->group, is_by_address || rows->keys->frame_fields ? 0 : row, label };
	return row;
}

ALWAYS_INLINE uint32_t row_by_location(struct rows *rows, const struct frame *frame)
{
	const struct row_cache *cache = &rows->caches.items[frame->location->number];

	return UNLIKELY(!cache->row || cache->group != rows->group) ? look_up_anew(rows, frame) : cache->row;
}

ALWAYS_INLINE uint32_t row_by_frame(struct rows *rows, const struct frame *frame)
{
	uint64_t hash = (frame->ip + frame->location->number + ((uint64_t)rows->sample_group << 20)) * GOLDEN_RATIO;
	struct frame_cache *cache = &rows->frame_caches[hash >> (64 - FRAME_CACHE_BITS)];

	if (UNLIKELY(cache->sample_group != rows->sample_group || !is_same_frame(&cache->frame, frame)))
		*cache = (struct frame_cache){ *frame, rows->sample_group, look_up_anew(rows, frame) };
	return cache->row;
}

ALWAYS_INLINE uint64_t *credit(struct rows *rows, uint32_t entry, uint64_t stack_number, uint64_t weight)
{
	uint64_t *row = tally_counters(&rows->tally, entry);

	row[ROW_CHILDREN] += weight & -(uint64_t)(row[ROW_LAST_STACK] != stack_number);
	row[ROW_LAST_STACK] = stack_number;
	return row;
}

uint64_t *rows_credit(struct rows *rows, const struct frame *frame)
{
	return credit(rows, rows->frame_caches ? row_by_frame(rows, frame) : row_by_location(rows, frame),
		      rows->stack_number, rows->weight);
}

/* What the loops need is in locals, as their stores might alias the members. */
void rows_credit_frames(struct rows *rows)
{
	const uint64_t number = rows->stack_number, weight = rows->weight;

	if (rows->frame_caches)
		FOR_EACH (frame, rows->stack->frames, rows->stack->count)
			credit(rows, row_by_frame(rows, frame), number, weight);
	else
		FOR_EACH (frame, rows->stack->frames, rows->stack->count)
			credit(rows, row_by_location(rows, frame), number, weight);
}

uint64_t *rows_find_like(struct rows *rows, const struct row *other, size_t event, const struct location *label)
{
	struct group_key key = other->group->key;
	uint32_t group, number = add_label(rows, *label)->number;

	key.event = event;
	group = find_group(rows, &key);
	if (!rows->groups.items[group].last_comm)
		rows->groups.items[group].last_comm = other->group->last_comm;
	return tally_counters(&rows->tally, find_row(rows, (struct row_key){ group, number, other->address }));
}

struct row row_at(const struct rows *rows, uint32_t entry)
{
	struct row_key key;

	memcpy(&key, tally_key(&rows->tally, entry).data, sizeof key);
	return (struct row){ &rows->groups.items[key.group], rows->labels.list.items[key.label], key.address,
			     tally_counters(&rows->tally, entry) };
}

void rows_free(struct rows *rows)
{
	free(rows->tuple.data);
	free(rows->store.data);
	tally_free(&rows->tally);
	tally_free(&rows->group_set);
	locations_free(&rows->labels);
	locations_free(&rows->names);
	free(rows->name_uses.items);
	free(rows->groups.items);
	free(rows->caches.items);
	free(rows->frame_caches);
}

const struct location *rows_sole_label(struct rows *rows, const struct location *label)
{
	const struct name_use *use = use_of_name(rows, *label);

	return use->is_shared ? NULL : use->label;
}

const struct interned *rows_defined_at(struct rows *rows, const struct location *label)
{
	return label->defined_at && !rows_sole_label(rows, label) ? label->defined_at : NULL;
}
