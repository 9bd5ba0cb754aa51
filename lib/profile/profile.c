#include "profile/profile.h"

#define VARINT_MAX_LEN 10

static uint32_t group_of(struct profile *profile, const struct sample *sample)
{
	const bool *uses = profile->uses;
	char unnamed[2 * PUT_MAX];
	const struct interned *entry;
	struct sample_group group = { uses[BY_CPU] ? sample->cpu : 0, uses[BY_PID] ? sample->pid : 0,
				      uses[BY_TID] ? sample->tid : 0, sample->event, NULL };

	if (uses[BY_COMM])
		group.comm =
			sample->comm ? sample->comm : locations_name(profile->locations, sample_comm(sample, unnamed));
	if (profile->groups.count && !memcmp(&group, profile->groups.items[profile->last_group], sizeof group))
		return profile->last_group;
	entry = intern_add(&profile->group_set, (struct span){ (const char *)&group, sizeof group });
	if (entry->number == profile->groups.count)
		*ARRAY_ADD(&profile->groups) = (const void *)entry->text.data;
	return profile->last_group = (uint32_t)entry->number;
}

static inline char *put_varint(char *to, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*to++ = (char)(number | 0x80);
	*to++ = (char)number;
	return to;
}

static inline char *put_site(char *to, const struct frame *frame, bool keeps_address)
{
	keeps_address &= !frame->location->sym;
	to = put_varint(to, frame->location->number);
	return keeps_address ? put_varint(to, frame_address(frame)) : to;
}

void profile_add(struct profile *profile, const struct stack *stack, const struct frame *extra)
{
	bool keeps_address = profile->uses[BY_SYM];
	size_t count = stack->count, step = profile->is_root_first ? SIZE_MAX : 1;
	const struct frame *frames = stack->frames;
	char *to = buffer_room(&profile->keys, 2 * (count + 2) * VARINT_MAX_LEN);

	to = put_varint(to, group_of(profile, stack->sample));
	if (extra)
		to = put_site(to, extra, keeps_address);
	for (size_t i = profile->is_root_first ? count - 1 : 0; i < count; i += step)
		to = put_site(to, &frames[i], keeps_address);
	buffer_commit(&profile->keys, to);
	profile->key_ends[profile->waiting] = profile->keys.len;
	profile->weights[profile->waiting] = profile->counts_samples ? 1 : stack->sample->period;
	if (++profile->waiting == TALLY_BATCH)
		profile_flush(profile);
}

void profile_flush(struct profile *profile)
{
	struct span keys[TALLY_BATCH] = { 0 };
	uint32_t entries[TALLY_BATCH];

	for (size_t i = 0, start = 0; i < profile->waiting; start = profile->key_ends[i++])
		keys[i] = (struct span){ profile->keys.data + start, profile->key_ends[i] - start };
	profile->stacks.width = 1;
	tally_find_batch(&profile->stacks, keys, profile->waiting, entries);
	for (size_t i = 0; i < profile->waiting; i++)
		*tally_counters(&profile->stacks, entries[i]) += profile->weights[i];
	profile->waiting = profile->keys.len = 0;
}

struct profile_stack profile_stack_at(const struct profile *profile, uint32_t entry)
{
	struct span key = tally_key(&profile->stacks, entry);
	const char *next = key.data;
	uint32_t group = (uint32_t)take_varint(&next);

	return (struct profile_stack){ group, *tally_counters(&profile->stacks, entry), next, key.data + key.len };
}

void profile_free(struct profile *profile)
{
	tally_free(&profile->stacks);
	intern_free(&profile->group_set);
	free(profile->groups.items);
	free(profile->keys.data);
}
