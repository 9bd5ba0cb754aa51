/* What the header of a trace.dat says, and the ways to its parts. All of these report damage themselves. */
#ifndef FTRACE_INPUT_DAT_FILE_H
#define FTRACE_INPUT_DAT_FILE_H

#include "base/cursor.h"
#include "ftrace/input/merge.h"
#include "tracefmt/metadata.h"

#define DAT_SECTION_HEADER_SIZE 16
#define DAT_WINDOW_SIZE (64 * KIB)
#define DAT_TAG_LEN 10 /* "options  ", "flyrecord" or "latency  ", and a NUL */

/* In version 7, a section has the id of the option that points to it. */
enum dat_option {
	DAT_OPTION_DONE = 0,
	DAT_OPTION_DATE = 1,
	DAT_OPTION_CPU_STATS = 2,
	DAT_OPTION_BUFFER = 3,
	DAT_OPTION_CLOCK = 4,
	DAT_OPTION_UNAME = 5,
	DAT_OPTION_OFFSET = 7,
	DAT_OPTION_CPU_COUNT = 8,
	DAT_OPTION_TIME_SHIFT = 12,
	DAT_OPTION_TSC_SCALE = 14,
	DAT_OPTION_FIRST_PART = 16,
	DAT_OPTION_TEXT_BUFFER = 22,
	DAT_OPTION_BTF = 23,
	DAT_OPTION_LAST_BOOT = 24,
	DAT_OPTION_MODULES = 25,
};

struct dat_instance {
	struct ring_buffer buffer;
	uint64_t offset; /* of its section or, in version 6, its table */
	bool is_text;
};

struct dat_cpu {
	struct dat_instance *instance;
	uint32_t cpu;
	uint64_t offset, size;
	struct input window;
};

struct dat_losses {
	uint64_t dropped, overwritten;
};

struct dat_file {
	struct input *in;
	struct ftrace_recording *recording;
	struct tracing tracing;
	struct chunk_coding coding;
	bool has_sections, has_clocks;
	uint32_t cpu_count;
	struct str clock;
	uint64_t parts[PART_COUNT]; /* their offsets; 0 if absent */
	uint64_t btf_offset, modules_offset;
	ARRAY(struct str) last_boots;
	struct table losses;	 /* by the hash of an instance's name plus the CPU, for those that have any */
	uint64_t stats_instance; /* the hash of the name of the one that the next counters are of */
	struct merge_options timing;
	ARRAY(struct dat_instance *) instances;
	ARRAY(struct dat_cpu) cpus;
	uint64_t data_size; /* of the CPUs that have been opened */
	uint64_t end;	    /* of the last part that is known */
	struct arena arena;
	struct ring_merge merge; /* all zeros if the header could not be read */
	uint64_t fault_count;	 /* its own, as other files may be read beside it */
};

/* The content of a section of version 7. */
struct dat_section {
	struct input in;
	struct buffer plain;
};

/* The next n bytes; a failed cursor if the input ends first. */
struct cursor dat_take(const struct dat_file *file, struct input *in, size_t n, const char *what);
/* Up to n of the next bytes of file->in, without consuming them. */
struct cursor dat_peek(const struct dat_file *file, size_t n);
/* Leaves file->in at the section's content. */
bool dat_section_header(struct dat_file *file, uint64_t offset, unsigned id, bool *is_compressed, uint64_t *size);
/* Close it whatever this returns. */
bool dat_section_open(struct dat_file *file, uint64_t offset, unsigned id, struct dat_section *section);
void dat_section_close(struct dat_section *section);
/* Notes that a part of the file lies there. */
void dat_note_part(struct dat_file *file, uint64_t offset, uint64_t size);
/* Reports what follows the last part. */
void dat_expect_end(struct dat_file *file);
/* Reads all but the events, and hands the metadata to the recording. False if this is no trace.dat. */
bool dat_read_header(struct dat_file *file);
/* After that, tells the recording where the kernel and its modules lay in an earlier boot. */
void dat_relocate(struct dat_file *file);

#endif
