/* The name and process of each thread, as far as a trace tells them. */
#ifndef FTRACE_INPUT_PERFETTO_TASKS_H
#define FTRACE_INPUT_PERFETTO_TASKS_H

#include "base/diag.h"
#include "records/threads.h"

#define TASKS_MAX 4194304 /* the kernel's highest pid_max */
#define TASK_NAME_LIMIT 31
/* A thread's `since` says how good its first name is; lower is better. Names from events rank by their time. */
#define RANK_NAMELESS UINT64_MAX
#define RANK_COMMAND_LINE (UINT64_MAX - 1)
#define RANK_THREAD_LIST (UINT64_MAX - 2)

/* What a thread's first marker says of its process. */
struct pid_claim {
	uint32_t machine;
	int32_t tid, pid;
};

/* Begin with `diag` and `processes`. */
struct tasks {
	struct diag *diag;
	const struct sink *processes; /* takes a PROCESS record for each that a process tree names */
	struct table by_id;	      /* the machine above the tid */
	struct intern names;
	struct arena arena;
	struct thread_state surplus; /* stands in for each thread past the limit */
	ARRAY(struct pid_claim) claims;
};

struct thread_state *tasks_add(struct tasks *tasks, uint64_t id);
void task_set_name(struct tasks *tasks, struct thread_state *task, struct str name);

/* Adds the thread if it is new. */
static inline struct thread_state *tasks_get(struct tasks *tasks, uint32_t machine, int32_t tid)
{
	uint64_t id = (uint64_t)machine << 32 | (uint32_t)tid;
	struct thread_state *task = table_get(&tasks->by_id, id);

	return UNLIKELY(!task) ? tasks_add(tasks, id) : task;
}

/* A name from an event, which holds from now on. */
static inline void task_rename(struct tasks *tasks, struct thread_state *task, struct str name)
{
	task->since = 0;
	if (!task->comm || !str_equal_short(task->comm->text, name))
		task_set_name(tasks, task, name);
}

/* A name to begin with, until an event gives one. */
static inline void task_suggest_name(struct tasks *tasks, struct thread_state *task, struct str name, uint64_t rank)
{
	if (rank >= task->since)
		return;
	task_rename(tasks, task, name);
	task->since = rank;
}

/* False if the message is damaged. */
bool tasks_read_tree(struct tasks *tasks, uint32_t machine, struct str process_tree);
/* Notes the tgid in a marker such as "B|1234|name". */
void tasks_read_marker(struct tasks *tasks, uint32_t machine, int32_t tid, struct str text);
/* After the last of them, gives threads those tgids that the trace confirms. */
void tasks_trust_markers(struct tasks *tasks);
void tasks_free(struct tasks *tasks);

#endif
