#include "ftrace/input/perfetto/replay.h"

#define CLONE_THREAD_FLAG 0x10000
#define IDLE_PRIO 120

/* Positions in the rows of schema/kernel.c. */
enum { PREV_COMM, PREV_PID, PREV_PRIO, PREV_STATE, NEXT_COMM, NEXT_PID, NEXT_PRIO };
enum { WAKING_COMM, WAKING_PID, WAKING_PRIO, WAKING_SUCCESS, WAKING_CPU };
enum { NEW_PID, NEW_COMM, NEW_CLONE_FLAGS };

static inline struct value value_of_int(int32_t number)
{
	return value_of_number((uint64_t)number);
}

/* The thread's priority is unknown until a switch gives it. */
static inline void set_running(struct replay *replay, struct cpu_stream *stream, int32_t tid)
{
	if (stream->task && stream->tid == tid)
		return;
	stream->task = tid < 0 ? NULL : tasks_get(replay->tasks, stream->machine, tid);
	stream->tid = tid;
	stream->prio = IDLE_PRIO;
	stream->knows_prio = !tid;
}

static inline void switch_to(struct replay *replay, struct cpu_stream *stream, int32_t tid, int32_t prio)
{
	set_running(replay, stream, tid);
	stream->prio = prio;
	stream->knows_prio = true;
}

/* All CPUs' idle threads have the number 0. */
static inline struct str running_name(struct replay *replay, const struct cpu_stream *stream, uint32_t cpu)
{
	char *name = replay->idle_name;

	if (stream->tid)
		return task_name(stream->task);
	return (struct str){ name, (size_t)(put_small(PUT_LITERAL(name, "swapper/"), cpu) - name) };
}

/* `task` is NULL if it is not known which thread it was. */
ALWAYS_INLINE void put_event(struct replay *replay, const struct queue_entry *entry, const struct thread_state *task,
			     int32_t tid)
{
	const struct queued *queued = (const struct queued *)entry->body;
	struct ftrace_event *event = &replay->event;

	if (UNLIKELY(queued->stream->is_ruled_out))
		return;
	event->type = classes_type(replay->classes, queued->class, replay->decoded.present);
	if (recording_demand(replay->classes->recording, event->type) == DEMAND_NOTHING)
		return;
	event->values = replay->decoded.values;
	event->time = entry->time;
	event->cpu = entry->cpu;
	event->machine = queued->stream->machine;
	event->tid = task ? tid : NO_ID;
	event->tgid = task && tid ? task->pid : NO_ID;
	event->comm = task_name(task);
	memset(event->flags, 0, sizeof event->flags);
	if (queued->flags >= 0)
		event_set_flags(event, (uint8_t)queued->flags, 0);
	recording_put_event(replay->classes->recording, event);
}

static void replay_switch(struct replay *replay, const struct queue_entry *entry, const struct queued *queued)
{
	struct value *values = replay->decoded.values;
	struct cpu_stream *stream = queued->stream;
	struct str next = { queued->bytes, queued->size }, prev = { NULL, 0 };

	if (stream->task)
		prev = running_name(replay, stream, entry->cpu);
	values[PREV_COMM] = prev.data ? value_of_bytes(prev) : value_absent();
	values[PREV_PID] = stream->task ? value_of_int(stream->tid) : value_absent();
	values[PREV_PRIO] = stream->task && stream->knows_prio ? value_of_int(stream->prio) : value_absent();
	values[PREV_STATE] = value_of_number(queued->detail);
	values[NEXT_COMM] = value_of_bytes(next);
	values[NEXT_PID] = value_of_int(queued->tid);
	values[NEXT_PRIO] = value_of_int(queued->prio);
	put_event(replay, entry, stream->task, stream->tid);
	switch_to(replay, stream, queued->tid, queued->prio);
	if (stream->task)
		task_rename(replay->tasks, stream->task, next);
}

static void replay_waking(struct replay *replay, const struct queue_entry *entry, const struct queued *queued)
{
	struct value *values = replay->decoded.values;
	struct str name = { queued->bytes, queued->size };

	values[WAKING_COMM] = value_of_bytes(name);
	values[WAKING_PID] = value_of_int(queued->tid);
	values[WAKING_PRIO] = value_of_int(queued->prio);
	values[WAKING_SUCCESS] = value_absent();
	values[WAKING_CPU] = value_of_int((int32_t)queued->detail);
	task_rename(replay->tasks, tasks_get(replay->tasks, queued->stream->machine, queued->tid), name);
	put_event(replay, entry, queued->stream->task, queued->stream->tid);
}

/* Since 6.13, task_rename does not say which thread; it is nearly always the one that runs. */
static void update_names(struct replay *replay, const struct queued *queued)
{
	const struct event_class *class = queued->class;

	for (size_t i = 0; i < class->naming_count; i++) {
		struct value tid = replay->decoded.values[class->namings[i].tid];
		struct value name = replay->decoded.values[class->namings[i].name];

		if (!value_is_absent(name))
			task_rename(replay->tasks,
				    tasks_get(replay->tasks, queued->stream->machine,
					      value_is_absent(tid) ? queued->tid : (int32_t)tid.number),
				    value_str(&name));
	}
}

static void update_tgid(struct replay *replay, uint32_t machine, const struct thread_state *creator)
{
	const struct value *values = replay->decoded.values;
	int32_t tid = (int32_t)values[NEW_PID].number;
	struct thread_state *task = tasks_get(replay->tasks, machine, tid);

	if (value_is_absent(values[NEW_CLONE_FLAGS]))
		return;
	if (!(values[NEW_CLONE_FLAGS].number & CLONE_THREAD_FLAG))
		task->pid = tid;
	else if (creator && creator->pid >= 0)
		task->pid = creator->pid;
}

/* How much of the event is needed. Its fields are, if they name a thread or choose the layout. */
static inline enum demand demand_for(const struct queued *queued)
{
	const struct event_class *class = queued->class;

	if (class->naming_count)
		return DEMAND_FIELDS;
	if (queued->stream->is_ruled_out)
		return DEMAND_NOTHING;
	return class->layout_count <= 1 && class->types[0] ? class->types[0]->demand : DEMAND_FIELDS;
}

static void replay_message(struct replay *replay, const struct queue_entry *entry, const struct queued *queued)
{
	const struct event_class *class = queued->class;
	const struct value *values = replay->decoded.values;
	struct cpu_stream *stream = queued->stream;
	const struct thread_state *task = NULL;
	enum demand demand = demand_for(queued);

	if (queued->tid >= 0) {
		set_running(replay, stream, queued->tid);
		task = stream->task;
	}
	if (demand == DEMAND_HEADER)
		put_event(replay, entry, task, queued->tid);
	if (demand == DEMAND_HEADER || demand == DEMAND_NOTHING)
		return;
	if (!message_decode(&replay->decoded, &class->schema, (struct str){ queued->bytes, queued->size }))
		diag_damage(replay->tasks->diag, queued->offset, "damaged fields in a %.*s event",
			    STR_ARGS(class->schema.name));
	update_names(replay, queued);
	if (class->is_new_task)
		update_tgid(replay, stream->machine, task);
	put_event(replay, entry, task, queued->tid);
	if (class->is_switch)
		switch_to(replay, stream, value_is_absent(values[NEXT_PID]) ? -1 : (int32_t)values[NEXT_PID].number,
			  (int32_t)values[NEXT_PRIO].number);
}

static void replay_entry(struct replay *replay, const struct queue_entry *entry)
{
	const struct queued *queued = (const struct queued *)entry->body;

	if (queued->form == QUEUED_MESSAGE) {
		replay_message(replay, entry, queued);
	} else if (queued->form == QUEUED_SWITCH) {
		replay_switch(replay, entry, queued);
	} else if (queued->form == QUEUED_WAKING) {
		replay_waking(replay, entry, queued);
	} else {
		struct event_loss loss = { .time = entry->time, .cpu = entry->cpu, .count = UNKNOWN_COUNT };

		queued->stream->task = NULL;
		if (queued->form == QUEUED_LOSS)
			recording_put_loss(replay->classes->recording, loss);
		replay->has_marked_loss |= queued->form == QUEUED_LOSS;
	}
}

bool replay_until(struct replay *replay, struct time_queue *queue, uint64_t settled, uint64_t last)
{
	for (const struct queue_entry *entry = replay->next; entry || (entry = time_queue_take(queue, settled));
	     entry = NULL) {
		if (entry->time > last) {
			replay->next = entry;
			return false;
		}
		replay_entry(replay, entry);
	}
	replay->next = NULL;
	return true;
}
