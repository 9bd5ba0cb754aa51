#include "base/mapping.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/mem.h"

#define FAULT_AROUND (64 * KIB) /* Linux maps at least this much of a cached file at each fault */

static struct mapping *mappings; /* all that are open, for the signal handler */
static size_t page_size;

static char *page_of(const char *byte)
{
	return (char *)byte - (uintptr_t)byte % page_size;
}

/* A page past the end of a file that has shrunk raises SIGBUS. With zeros in its place the read is tried again. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
	(void)context;
	for (struct mapping *mapping = mappings; mapping; mapping = mapping->next) {
		char *page = page_of(info->si_addr);
		size_t offset = (uintptr_t)page - (uintptr_t)mapping->bytes.data;

		if (offset < mapping->bytes.len && mmap(page, mapping->bytes.len - offset, PROT_READ,
							MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page) {
			mapping->has_shrunk = true;
			return;
		}
	}
	signal(number, SIG_DFL);
	raise(number);
}

struct mapping *mapping_open(int fd, uint64_t size)
{
	void *bytes = size <= PTRDIFF_MAX ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
	struct mapping *mapping;

	if (size > PTRDIFF_MAX)
		errno = EFBIG;
	if (bytes == MAP_FAILED)
		return NULL;
	if (!page_size) {
		page_size = (size_t)sysconf(_SC_PAGESIZE);
		sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO }, NULL);
	}
	mapping = mem_zeroed(1, sizeof *mapping);
	*mapping = (struct mapping){ { bytes, (size_t)size }, false, mappings };
	return mappings = mapping;
}

/* MADV_POPULATE_READ does the same, but costs more, as it then looks up each page. */
void mapping_populate(struct str part)
{
	for (size_t at = 0; at < part.len; at += FAULT_AROUND)
		(void)*(const volatile char *)(part.data + at);
}

void mapping_release(const struct mapping *mapping, struct str part)
{
	if (mapping && (uintptr_t)part.data - (uintptr_t)mapping->bytes.data < mapping->bytes.len)
		madvise(page_of(part.data), (size_t)(part.data - page_of(part.data)) + part.len, MADV_DONTNEED);
}

void mapping_close(struct mapping *mapping)
{
	struct mapping **link = &mappings;

	if (!mapping)
		return;
	while (*link != mapping)
		link = &(*link)->next;
	*link = mapping->next;
	munmap((void *)mapping->bytes.data, mapping->bytes.len);
	free(mapping);
}
