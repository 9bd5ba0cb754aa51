#include "split/switches.h"

void switches_init(struct switches *switches, struct diag *diag)
{
	*switches = (struct switches){ .keys = switch_keys() };
	tracepoints_init(&switches->tracepoints, diag);
}

void switches_note(struct switches *switches, const struct record *r)
{
	if (perf_kind_of(r) == KIND_ATTR)
		events_declare(&switches->events, r);
	tracepoints_note(&switches->tracepoints, r);
}

struct shard *switches_take(struct switches *switches, const struct record *sample, struct shard *own,
			    struct record *switch_in)
{
	const struct sampled_event *event = events_find(&switches->events, record_str(sample, SAMPLE_EVENT),
							record_number(sample, SAMPLE_ATTR, NO_ATTR));
	struct shard *other;
	uint64_t next;

	if (!event->is_switch)
		return NULL;
	table_put(&switches->shards, own->number, own);
	if (sample->tid > 0)
		table_put(&switches->waiting, (uint64_t)sample->tid, own);
	if (!switch_next_thread(&switches->keys, &switches->tracepoints, sample, &next) ||
	    !(other = table_get(&switches->waiting, next)))
		return NULL;
	table_remove(&switches->waiting, next);
	record_start(switch_in, &perf_kinds[KIND_SWITCH]);
	switch_in->time = sample->time;
	switch_in->cpu = sample->cpu;
	switch_in->pid = other->id;
	switch_in->tid = (int64_t)next;
	record_set(switch_in, SWITCH_DIRECTION, DIRECTION_IN);
	return other == own ? NULL : other;
}

bool switches_describe(const struct switches *switches, const struct shard *shard, struct record *r)
{
	record_start(r, &perf_kinds[KIND_SHARD]);
	r->cpu = shard->id;
	record_set(r, SHARD_SWITCH_SHARDS, switches->shards.count);
	return switches->shards.count > 1 && table_get(&switches->shards, shard->number);
}

void switches_free(struct switches *switches)
{
	events_free(&switches->events);
	tracepoints_free(&switches->tracepoints);
	table_free(&switches->waiting);
	table_free(&switches->shards);
}
