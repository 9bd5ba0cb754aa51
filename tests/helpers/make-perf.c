/*
 * make-perf [NAME=N]...: writes a pipe-mode recording of a given shape, for tests of order and scale.
 * Sample i has time i + 1 microseconds and period i + 1. Each CPU's samples are written `batch` at a time, as perf
 * drains its buffers; rounds=0 leaves out FINISHED_ROUND, and backwards=1 reverses each batch.
 * There are `processes` forked from the first, each with `threads`; the first has `maps`.
 */
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/output.h"
#include "perf/wire.h"

enum { SAMPLES, CPUS, PROCESSES, THREADS, MAPS, EVENTS, DEPTH, BATCH, ROUNDS, BACKWARDS, SETTING_COUNT };
enum { MMAP = 1, COMM = 3, FORK = 7, USER = 2, FIRST_PID = 1000, MAP_SIZE = 0x10000 };

static const char *const names[SETTING_COUNT] = { "samples", "cpus",  "processes", "threads", "maps",
						  "events",  "depth", "batch",	   "rounds",  "backwards" };
static uint64_t shape[SETTING_COUNT] = { 1000, 2, 1, 1, 4, 1, 4, 500, 1, 0 };
static struct output out;

static void add(const uint64_t *words, size_t count)
{
	char *to = output_room(&out, 8 * count);

	for (size_t i = 0; i < count; i++)
		store64(to + 8 * i, words[i], false);
	output_commit(&out, to + 8 * count);
}

#define ADD(...) add((const uint64_t[]){ __VA_ARGS__ }, COUNT_OF(((const uint64_t[]){ __VA_ARGS__ })))
#define HEADER(type, words) ((type) | (uint64_t)USER << 32 | (uint64_t)(8 + 8 * (words)) << 48)
#define PAIR(low, high) ((low) | (uint64_t)(high) << 32)
#define TRAILER 0, 0, 0, 0

static void add_name(const char *prefix, uint64_t number)
{
	char name[16] = "";

	snprintf(name, sizeof name, "%s%u", prefix, (unsigned)number);
	output_bytes(&out, name, sizeof name);
}

static uint64_t pid_of(uint64_t thread)
{
	return FIRST_PID + thread - thread % shape[THREADS];
}

static void add_start(void)
{
	uint64_t type = HAS_IDENTIFIER | HAS_IP | HAS_TID | HAS_TIME | HAS_CPU | HAS_PERIOD | HAS_CALLCHAIN;

	ADD(load64("PERFILE2", false), 16);
	for (uint64_t i = 0; i < shape[EVENTS]; i++)
		ADD(HEADER(RECORD_ATTR, 9), PAIR(EVENT_RAW, 64), i, 1, type, 0, FLAG_SAMPLE_ID_ALL, 0, 0, i + 1);
	for (uint64_t i = 0; i < shape[MAPS]; i++) {
		ADD(HEADER(MMAP, 10), PAIR(FIRST_PID, FIRST_PID), (i * 7919 % shape[MAPS] + 1) * MAP_SIZE, MAP_SIZE, 0);
		add_name("/no/lib", i % 100);
		ADD(TRAILER);
	}
	for (uint64_t i = 0; i < shape[PROCESSES] * shape[THREADS]; i++) {
		uint64_t parent = i % shape[THREADS] ? pid_of(i) : FIRST_PID;

		if (i)
			ADD(HEADER(FORK, 7), PAIR(pid_of(i), parent), PAIR(FIRST_PID + i, parent), 0, TRAILER);
		ADD(HEADER(COMM, 7), PAIR(pid_of(i), FIRST_PID + i));
		add_name("task", i % 100);
		ADD(TRAILER);
	}
}

static uint64_t address(uint64_t seed)
{
	return (seed * 7919 % shape[MAPS] + 1) * MAP_SIZE + seed % 16;
}

static void add_sample(uint64_t i)
{
	uint64_t thread = i % (shape[PROCESSES] * shape[THREADS]);

	ADD(HEADER(RECORD_SAMPLE, 8 + shape[DEPTH]), i % shape[EVENTS] + 1, address(i),
	    PAIR(pid_of(thread), FIRST_PID + thread), 1000 * (i + 1), i % shape[CPUS], i + 1, shape[DEPTH] + 1,
	    (uint64_t)-512);
	for (uint64_t depth = 0; depth < shape[DEPTH]; depth++)
		ADD(address(i + depth));
}

int main(int argc, char **argv)
{
	struct diag diag;

	diag_init(&diag, "make-perf");
	for (int i = 1; i < argc; i++) {
		struct str value = str_of(argv[i]), name = str_split(&value, '=');
		size_t setting = 0;

		while (!str_is(name, names[setting]))
			if (++setting == SETTING_COUNT)
				diag_fatal("no setting %s", argv[i]);
		shape[setting] = strtoull(value.data, NULL, 10);
	}
	output_init(&out, STDOUT_FILENO, "the output");
	add_start();
	for (uint64_t first = 0; first < shape[SAMPLES]; first += shape[CPUS] * shape[BATCH]) {
		for (uint64_t n = 0; n < shape[CPUS] * shape[BATCH]; n++) {
			uint64_t turn = shape[BACKWARDS] ? shape[BATCH] - 1 - n % shape[BATCH] : n % shape[BATCH];
			uint64_t i = first + turn * shape[CPUS] + n / shape[BATCH];

			if (i < shape[SAMPLES])
				add_sample(i);
		}
		if (shape[ROUNDS])
			ADD(HEADER(RECORD_FINISHED_ROUND, 0));
	}
	output_finish(&out);
	return diag_finish(&diag);
}
