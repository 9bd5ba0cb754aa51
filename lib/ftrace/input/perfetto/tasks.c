#include "ftrace/input/perfetto/tasks.h"

#include "ftrace/input/perfetto/bundle.h"
#include "records/event_kinds.h"

#define COMM_MAX 15

enum { TREE_PROCESS = 1, TREE_THREAD = 2 };
enum { PROCESS_PID = 1, PROCESS_COMMAND_LINE = 3 };
enum { THREAD_TID = 1, THREAD_NAME = 2, THREAD_TGID = 3, THREAD_FIELDS };

struct thread_state *tasks_add(struct tasks *tasks, uint64_t id)
{
	struct thread_state *task = &tasks->surplus;

	if (tasks->by_id.count < TASKS_MAX)
		table_put(&tasks->by_id, id, task = arena_alloc(&tasks->arena, sizeof *task));
	else
		diag_damage(tasks->diag, NO_OFFSET, "threads past the limit of %d are left nameless", TASKS_MAX);
	*task = (struct thread_state){ .since = RANK_NAMELESS, .pid = NO_ID, .is_pid_guessed = true };
	return task;
}

void task_set_name(struct tasks *tasks, struct thread_state *task, struct str name)
{
	name.len = size_min(name.len, TASK_NAME_LIMIT);
	if (tasks->names.table.count < TASKS_MAX)
		task->comm = intern_add(&tasks->names, name);
	else if (!(task->comm = intern_find(&tasks->names, name)))
		diag_damage(tasks->diag, NO_OFFSET, "names of threads past the limit of %d are left out", TASKS_MAX);
}

/* The first entry counts: a later one is about a new thread with the same number, which task_newtask announces. */
static void list_tgid(struct thread_state *task, uint64_t tgid)
{
	if (task->is_pid_guessed)
		task->pid = (int32_t)tgid;
	task->is_pid_guessed = false;
}

/* The kernel names a new program after the last part of its path. Kernel threads have slashes in their names. */
static struct str name_of_program(struct str command)
{
	if (str_starts(command, "/") || str_starts(command, "."))
		command = base_name(command);
	command.len = size_min(command.len, COMM_MAX);
	return command;
}

static bool read_process(struct tasks *tasks, uint32_t machine, struct str message)
{
	struct proto_field fields[PROCESS_PID + 1];
	struct cursor words = proto_message(message);
	struct str command;
	struct thread_state *task;
	struct record r;

	if (!message_split(message, fields, COUNT_OF(fields)))
		return false;
	task = tasks_get(tasks, machine, (int32_t)fields[PROCESS_PID].value);
	list_tgid(task, fields[PROCESS_PID].value);
	if (next_part(&words, PROCESS_COMMAND_LINE, &command) && command.len) {
		task_suggest_name(tasks, task, name_of_program(command), RANK_COMMAND_LINE);
		record_start(&r, &ftrace_sideband_kinds[KIND_PROCESS]);
		r.pid = (int32_t)fields[PROCESS_PID].value;
		record_set_str(&r, PROCESS_NAME, command);
		sink_put(tasks->processes, &r);
	}
	return true;
}

static bool read_thread(struct tasks *tasks, uint32_t machine, struct str message)
{
	struct proto_field fields[THREAD_FIELDS];
	struct thread_state *task;

	if (!message_split(message, fields, COUNT_OF(fields)))
		return false;
	task = tasks_get(tasks, machine, (int32_t)fields[THREAD_TID].value);
	if (fields[THREAD_TGID].number)
		list_tgid(task, fields[THREAD_TGID].value);
	if (fields[THREAD_NAME].bytes.len)
		task_suggest_name(tasks, task, fields[THREAD_NAME].bytes, RANK_THREAD_LIST);
	return true;
}

bool tasks_read_tree(struct tasks *tasks, uint32_t machine, struct str process_tree)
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
void tasks_read_marker(struct tasks *tasks, uint32_t machine, int32_t tid, struct str text)
{
	struct thread_state *task;
	int32_t tgid = 0;
	size_t i = 2;

	if (!str_starts(text, "B|") && !str_starts(text, "E|"))
		return;
	for (; i < text.len && is_digit(text.data[i]) && tgid < TASKS_MAX; i++)
		tgid = tgid * 10 + (text.data[i] - '0');
	task = tasks_get(tasks, machine, tid);
	if (tgid && (i == text.len || text.data[i] == '|' || text.data[i] == '\n') && task != &tasks->surplus) {
		task->has_told_pid = true;
		*ARRAY_ADD(&tasks->claims) = (struct pid_claim){ machine, tid, tgid };
	}
}

/* A marker has the pid of its writer's namespace. That is the kernel's if it is true of some thread that wrote it. */
void tasks_trust_markers(struct tasks *tasks)
{
	struct table confirmed = { 0 };

	FOR_EACH (claim, tasks->claims.items, tasks->claims.count)
		if (claim->tid == claim->pid || tasks_get(tasks, claim->machine, claim->tid)->pid == claim->pid)
			table_put(&confirmed, (uint64_t)claim->machine << 32 | (uint32_t)claim->pid, claim);
	FOR_EACH (claim, tasks->claims.items, tasks->claims.count) {
		struct thread_state *task = tasks_get(tasks, claim->machine, claim->tid);

		if (task->pid < 0 && table_get(&confirmed, (uint64_t)claim->machine << 32 | (uint32_t)claim->pid))
			task->pid = claim->pid;
	}
	table_free(&confirmed);
}

void tasks_free(struct tasks *tasks)
{
	table_free(&tasks->by_id);
	intern_free(&tasks->names);
	arena_free(&tasks->arena);
	free(tasks->claims.items);
}
