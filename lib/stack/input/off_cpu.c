#include "stack/input/off_cpu.h"

#include "stack/kinds.h"

/* A thread that has left the CPU. It is back if it holds no sample. */
struct sleeper {
	struct held_list sample; /* of several records only if they are FRAME lines */
	uint64_t loss_count;	 /* when it left */
};

/* A CPU that has run two threads has switched between them. */
struct cpu_evidence {
	int64_t tid;
	bool has_run_several, has_switches;
};

/* A dead thread's last switch has no end, and comes after its EXIT. */
static struct sleeper exited;

/* `time` is NO_TIME if the switch-in was missed. Lost records may hide any number of switches. */
static void wake(struct off_cpu *o, struct sleeper *sleeper, uint64_t time)
{
	uint64_t since;
	bool is_timed;

	if (!sleeper || !sleeper->sample.count)
		return;
	since = held_at(&sleeper->sample, 0)->time;
	is_timed = time != NO_TIME && since <= time && sleeper->loss_count == o->loss_count;
	o->timed_count += is_timed;
	o->untimed_count += !is_timed;
	o->samples->time_off_cpu = time - since;
	for (size_t i = 0; i < sleeper->sample.count && is_timed; i++)
		sink_put(&o->sink, held_at(&sleeper->sample, i));
	sleeper->sample.count = 0;
}

static void forget(struct off_cpu *o, struct sleeper *sleeper)
{
	if (!sleeper || sleeper == &exited)
		return;
	wake(o, sleeper, NO_TIME);
	held_free(&sleeper->sample);
	free(sleeper);
}

static void switch_in(struct off_cpu *o, uint64_t tid, uint64_t time)
{
	wake(o, table_get(&o->threads, tid), time);
}

static void switch_out(struct off_cpu *o, const struct record *r)
{
	struct sleeper *sleeper = table_get(&o->threads, (uint64_t)r->tid);

	/* Thread 0 is the idle task of every CPU at once. */
	if (sleeper == &exited || r->tid <= 0)
		return;
	if (!sleeper)
		table_put(&o->threads, (uint64_t)r->tid, sleeper = mem_zeroed(1, sizeof *sleeper));
	if (!sleeper->sample.count || r->kind != &stack_kinds[KIND_FRAME] ||
	    r->time != held_at(&sleeper->sample, 0)->time || sleeper->sample.count == HELD_LINES_MAX) {
		wake(o, sleeper, NO_TIME);
		sleeper->loss_count = o->loss_count;
	}
	held_add(&sleeper->sample, r);
}

struct switch_keys switch_keys(void)
{
	return (struct switch_keys){ .prev_pid = key_of(str_of("arg_prev_pid")),
				     .next_pid = key_of(str_of("arg_next_pid")) };
}

static bool read_tid(struct key *key, struct tracepoints *tracepoints, const struct record *sample, uint64_t *tid)
{
	struct extra argument;
	struct cell cell;

	if (tracepoints_read(tracepoints, sample, key, &argument))
		return cell_as_count((struct cell){ extra_field(&argument), argument.value }, tid);
	return key_read(key, sample, &cell) && cell_as_count(cell, tid);
}

bool switch_next_thread(struct switch_keys *keys, struct tracepoints *tracepoints, const struct record *sample,
			uint64_t *tid)
{
	uint64_t prev;

	/* In a pid namespace, the tracepoint's numbers are not those of the samples. */
	return read_tid(&keys->prev_pid, tracepoints, sample, &prev) &&
	       (sample->tid < 0 || prev == (uint64_t)sample->tid) &&
	       read_tid(&keys->next_pid, tracepoints, sample, tid);
}

static void note_cpu(struct off_cpu *o, const struct record *r, bool is_switch)
{
	int64_t running = perf_kind_of(r) == KIND_FORK ? (int64_t)record_number(r, FORK_PTID, 0) : r->tid;
	struct cpu_evidence *cpu = table_get(&o->cpus, (uint64_t)r->cpu);

	if (r->cpu < 0 || r->time == NO_TIME)
		return;
	if (!cpu) {
		table_put(&o->cpus, (uint64_t)r->cpu, cpu = arena_alloc(&o->arena, sizeof *cpu));
		cpu->tid = running;
	}
	cpu->has_run_several |= cpu->tid != running;
	cpu->has_switches |= is_switch;
}

static bool take_sample(struct off_cpu *o, const struct record *r)
{
	struct sample sample = sample_read(o->samples, r);
	uint64_t next;

	if (str_is(sample.event->name, OFF_CPU_EVENT)) {
		o->timed_count++;
		return false;
	}
	if (!sample.event->is_switch)
		return true;
	note_cpu(o, r, true);
	o->goes_back_in_time |= r->time < o->last_switch_time;
	o->has_several_processes |= o->last_switch_time && r->pid >= 0 && r->pid != o->last_pid;
	o->last_switch_time = r->time;
	o->last_pid = r->pid >= 0 ? r->pid : o->last_pid;
	if (switch_next_thread(&o->switch_keys, &o->samples->keys.tracepoints, r, &next))
		switch_in(o, next, r->time);
	if (!o->event && name_filter_keeps(o->event_filter, sample.event->name))
		o->event = sample.event;
	if (sample.event == o->event) {
		o->skips_switches |= sample.period > 1 && r->kind == &perf_kinds[KIND_SAMPLE];
		switch_out(o, r);
	}
	return true;
}

bool off_cpu_take(struct off_cpu *o, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (is_sample_kind(r->kind))
		return take_sample(o, r);
	if (kind == KIND_MMAP || kind == KIND_MMAP2 || kind == KIND_FORK || kind == KIND_EXIT)
		note_cpu(o, r, false);
	if (kind == KIND_SHARD) {
		o->shards_seen++;
		o->shards_needed = record_number(r, SHARD_SWITCH_SHARDS, 0);
	} else if (kind == KIND_SWITCH || kind == KIND_SWITCH_CPU_WIDE) {
		note_cpu(o, r, true);
		if (record_number(r, SWITCH_DIRECTION, DIRECTION_OUT) == DIRECTION_IN)
			switch_in(o, (uint64_t)r->tid, r->time);
	} else if (kind == KIND_FORK || kind == KIND_EXIT) {
		forget(o, table_get(&o->threads, (uint64_t)r->tid));
		table_remove(&o->threads, (uint64_t)r->tid);
		if (kind == KIND_EXIT)
			table_put(&o->threads, (uint64_t)r->tid, &exited);
	}
	o->loss_count += kind == KIND_LOST;
	return false;
}

bool off_cpu_lacks_cpus(const struct off_cpu *o)
{
	bool lacks_one = o->shards_seen < o->shards_needed || (o->shards_needed > 1 && o->goes_back_in_time);

	/* A filter by CPU leaves no SHARD line, but the other CPUs' sideband. A pid shard has its ancestors'. */
	for (size_t i = 0; i < o->cpus.size && o->has_several_processes && !o->loss_count && !o->skips_switches; i++) {
		const struct cpu_evidence *cpu = o->cpus.slots[i].value;

		lacks_one |= cpu && cpu->has_run_several && !cpu->has_switches;
	}
	return lacks_one && o->event;
}

void off_cpu_finish(struct off_cpu *o, struct diag *diag)
{
	for (size_t i = 0; i < o->threads.size; i++)
		forget(o, o->threads.slots[i].value);
	table_free(&o->threads);
	table_free(&o->cpus);
	arena_free(&o->arena);
	if (o->untimed_count)
		diag_warn(diag,
			  "%" PRIu64 " of %" PRIu64 " switch-outs are left out, as the input lacks the thread's next "
			  "switch-in: it slept to the end, records were lost, or perf record had neither -a nor "
			  "--switch-events",
			  o->untimed_count, o->untimed_count + o->timed_count);
	else if (!o->timed_count)
		diag_warn(diag,
			  "--weight off-cpu found no switch; record with 'perf record -g -e context-switches -c 1 "
			  "--switch-events' or 'perf record -g -e sched:sched_switch -a'");
	if (o->skips_switches)
		diag_warn(diag,
			  "only some switches were sampled, so the time off the CPU is too low; record with -c 1");
}
