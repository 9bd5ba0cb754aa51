/* The name and process of each thread, as far as a trace tells them. */
#ifndef FTRACE_INPUT_PERFETTO_TASKS_H
#define FTRACE_INPUT_PERFETTO_TASKS_H

#include "base/arena.h"
#include "base/diag.h"
#include "base/put.h"
#include "base/table.h"

#define TASKS_MAX 4194304 /* the kernel's highest pid_max */
/* How good a thread's first name is; lower is better. Names from events rank by their time. */
#define RANK_NAMELESS UINT64_MAX
#define RANK_COMMAND_LINE (UINT64_MAX - 1)
#define RANK_THREAD_LIST (UINT64_MAX - 2)

struct known_task {
	struct word name;
	uint64_t name_rank;
	int32_t tgid;	     /* negative if unknown */
	bool is_tgid_listed; /* by the process tree, and not just claimed in a marker */
};

/* Begin with all zeros and `diag`. */
struct tasks {
	struct diag *diag;
	struct table by_id;
	struct arena arena;
	struct known_task surplus; /* stands in for each thread past the limit */
};

struct known_task *tasks_add(struct tasks *tasks, uint64_t id);
void tasks_free(struct tasks *tasks);

/* Adds the thread if it is new. */
static inline struct known_task *tasks_get(struct tasks *tasks, uint32_t machine, int32_t tid)
{
	uint64_t id = (uint64_t)machine << 32 | (uint32_t)tid;
	struct known_task *task = table_get(&tasks->by_id, id);

	return task ? task : tasks_add(tasks, id);
}

/* Its data is NULL if it is unknown. */
static inline struct span task_name(const struct known_task *task)
{
	return task->name_rank == RANK_NAMELESS ? (struct span){ NULL, 0 } : word_span(&task->name);
}

/* A name from an event, which holds from now on. */
static inline void task_rename(struct known_task *task, struct span name)
{
	task->name.len = (uint8_t)size_min(name.len, sizeof task->name.text);
	memcpy(task->name.text, name.data, task->name.len);
	task->name_rank = 0;
}

/* A name to begin with, until an event gives one. */
static inline void task_suggest_name(struct known_task *task, struct span name, uint64_t rank)
{
	if (rank >= task->name_rank)
		return;
	task_rename(task, name);
	task->name_rank = rank;
}

/* False if the message is damaged. */
bool tasks_read_tree(struct tasks *tasks, uint32_t machine, struct span process_tree);
/* Takes the thread's tgid from a marker such as "B|1234|name". */
void tasks_read_marker(struct tasks *tasks, uint32_t machine, int32_t tid, struct span text);

#endif
