#include "ftrace/input/perfetto/tasks.h"

#include "ftrace/input/perfetto/bundle.h"

#define COMM_MAX 15

enum { TREE_PROCESS = 1, TREE_THREAD = 2 };
enum { PROCESS_PID = 1, PROCESS_COMMAND_LINE = 3 };
enum { THREAD_TID = 1, THREAD_NAME = 2, THREAD_TGID = 3, THREAD_FIELDS };

struct known_task *tasks_add(struct tasks *tasks, uint64_t id)
{
	struct known_task *task = &tasks->surplus;

	if (tasks->by_id.count < TASKS_MAX) {
		task = arena_alloc(&tasks->arena, sizeof *task);
		table_put(&tasks->by_id, id, task);
	} else {
		diag_damage(tasks->diag, NO_OFFSET, "threads past the limit of %d are left nameless", TASKS_MAX);
	}
	*task = (struct known_task){ .name_rank = RANK_NAMELESS, .tgid = -1 };
	return task;
}

void tasks_free(struct tasks *tasks)
{
	table_free(&tasks->by_id);
	arena_free(&tasks->arena);
}

/* The first entry counts: a later one is about a new thread with the same number, which task_newtask announces. */
static void list_tgid(struct known_task *task, uint64_t tgid)
{
	if (!task->is_tgid_listed)
		task->tgid = (int32_t)tgid;
	task->is_tgid_listed = true;
}

/* The kernel names a new program after the last part of its path. Kernel threads have slashes in their names. */
static struct span name_of_program(struct span command)
{
	const char *slash =
		span_starts(command, "/") || span_starts(command, ".") ? memrchr(command.data, '/', command.len) : NULL;

	command = span_from(command, slash ? (size_t)(slash + 1 - command.data) : 0);
	command.len = size_min(command.len, COMM_MAX);
	return command;
}

static bool read_process(struct tasks *tasks, uint32_t machine, struct span message)
{
	struct proto_field fields[PROCESS_PID + 1];
	struct cursor words = proto_message(message);
	struct span command;
	struct known_task *task;

	if (!message_split(message, fields, COUNT_OF(fields)))
		return false;
	task = tasks_get(tasks, machine, (int32_t)fields[PROCESS_PID].value);
	list_tgid(task, fields[PROCESS_PID].value);
	if (next_part(&words, PROCESS_COMMAND_LINE, &command) && command.len)
		task_suggest_name(task, name_of_program(command), RANK_COMMAND_LINE);
	return true;
}

static bool read_thread(struct tasks *tasks, uint32_t machine, struct span message)
{
	struct proto_field fields[THREAD_FIELDS];
	struct known_task *task;

	if (!message_split(message, fields, COUNT_OF(fields)))
		return false;
	task = tasks_get(tasks, machine, (int32_t)fields[THREAD_TID].value);
	if (fields[THREAD_TGID].number)
		list_tgid(task, fields[THREAD_TGID].value);
	if (fields[THREAD_NAME].bytes.len)
		task_suggest_name(task, fields[THREAD_NAME].bytes, RANK_THREAD_LIST);
	return true;
}

bool tasks_read_tree(struct tasks *tasks, uint32_t machine, struct span process_tree)
{
	struct cursor c = proto_message(process_tree);
	bool is_sound = true;

	for (struct proto_field field; proto_next(&c, &field);)
		if (field.number == TREE_PROCESS)
			is_sound &= read_process(tasks, machine, field.bytes);
		else if (field.number == TREE_THREAD)
			is_sound &= read_thread(tasks, machine, field.bytes);
	return is_sound && !c.failed;
}

/* Only B and E are trusted: counters and asynchronous slices may be filed under another process. */
void tasks_read_marker(struct tasks *tasks, uint32_t machine, int32_t tid, struct span text)
{
	struct known_task *task;
	int32_t tgid = 0;
	size_t i = 2;

	if (tid <= 0 || !(span_starts(text, "B|") || span_starts(text, "E|")) ||
	    (task = tasks_get(tasks, machine, tid))->tgid >= 0)
		return;
	for (; i < text.len && hex_digit(text.data[i]) < 10 && tgid < TASKS_MAX; i++)
		tgid = tgid * 10 + (text.data[i] - '0');
	if (tgid && (i == text.len || text.data[i] == '|' || text.data[i] == '\n'))
		task->tgid = tgid;
}
