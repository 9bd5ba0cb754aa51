/* The names of system calls and of their errors. The numbers are those of Linux's headers, up to 7.0. */
#ifndef FTRACE_SPANS_SYSCALL_NAMES_H
#define FTRACE_SPANS_SYSCALL_NAMES_H

#include "base/bytes.h"

#define SYSCALL_MACHINES "x86_64, i386, arm64, riscv64, loongarch64, arm or s390x"

struct syscall_table {
	const char *machines; /* how their names begin, as uname gives them; separated by blanks */
	const char *names;
	bool is_32_bit;
};

/* NULL if the machine is unknown. */
const struct syscall_table *syscall_table_of(struct str machine);
/* Empty if the table is NULL or lacks that number. */
struct str syscall_table_name(const struct syscall_table *table, uint64_t number);
/* Or its number, in `room`, which has PUT_MAX bytes. */
struct str errno_name(unsigned number, char *room);

#endif
