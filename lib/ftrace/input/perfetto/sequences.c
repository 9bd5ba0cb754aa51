#include "ftrace/input/perfetto/sequences.h"

#include "ftrace/input/perfetto/bundle.h"

enum { KERNEL_SYMBOL = 26, SYMBOL_INDEX = 1, SYMBOL_NAME = 2 };

static bool has_room(const struct sequences *all)
{
	return all->item_count + all->symbol_names.table.count < SEQUENCE_ITEMS_MAX;
}

static bool put_item(struct sequences *all, struct table *table, uint64_t key, void *item)
{
	if (!has_room(all))
		return false;
	all->item_count -= table->count;
	table_put(table, key, item);
	all->item_count += table->count;
	return true;
}

static void forget_items(struct sequences *all, struct table *table)
{
	all->item_count -= table->count;
	table_free(table);
}

static void *get_or_add(struct sequences *all, struct table *table, uint64_t key, size_t size)
{
	void *item = table_get(table, key);

	if (!item && has_room(all))
		put_item(all, table, key, item = arena_alloc(&all->arena, size));
	return item;
}

struct sequence *sequences_get(struct sequences *all, struct table *by_id, uint32_t id)
{
	return get_or_add(all, by_id, id, sizeof(struct sequence));
}

struct cpu_stream *sequences_stream(struct sequences *all, struct sequence *sequence, uint32_t machine, uint32_t cpu)
{
	return get_or_add(all, &sequence->streams, (uint64_t)machine << 32 | cpu, sizeof(struct cpu_stream));
}

bool sequences_describe(struct sequences *all, struct sequence *sequence, uint64_t number, struct event_class *class)
{
	return put_item(all, &sequence->described, number, class);
}

static bool add_symbol(struct sequences *all, struct sequence *sequence, struct str message)
{
	struct proto_field fields[SYMBOL_NAME + 1];
	struct str *name = &fields[SYMBOL_NAME].bytes;

	message_split(message, fields, COUNT_OF(fields));
	name->len = size_min(name->len, SYMBOL_MAX_BYTES);
	return !name->len ||
	       (sequence && has_room(all) &&
		put_item(all, &sequence->symbols, fields[SYMBOL_INDEX].value, intern_add(&all->symbol_names, *name)));
}

/* After a drop, the packet that began a new numbering of the symbols may be among those missing. */
bool sequences_follow(struct sequences *all, struct table *by_id, const struct perfetto_packet *packet)
{
	struct sequence *sequence = table_get(by_id, packet->sequence);
	struct cursor c = proto_message(packet->interned_data);
	bool is_drop = packet->follows_drop && !packet->is_first;

	if (sequence && (packet->clears_state || is_drop))
		forget_items(all, &sequence->symbols);
	if (sequence)
		sequence->drops += is_drop;
	for (struct str symbol; next_part(&c, KERNEL_SYMBOL, &symbol);)
		if (!add_symbol(all, sequences_get(all, by_id, packet->sequence), symbol))
			return false;
	return true;
}

void sequences_forget(struct sequences *all, struct table *by_id)
{
	for (size_t i = 0; i < by_id->size; i++) {
		struct sequence *sequence = by_id->slots[i].value;

		if (!sequence)
			continue;
		forget_items(all, &sequence->symbols);
		forget_items(all, &sequence->described);
		table_free(&sequence->streams);
	}
	table_free(by_id);
}

void sequences_free(struct sequences *all)
{
	intern_free(&all->symbol_names);
	arena_free(&all->arena);
}
