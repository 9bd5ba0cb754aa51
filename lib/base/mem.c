#include "base/mem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/diag.h"

static void *checked(void *memory)
{
	if (!memory)
		diag_fatal("out of memory");
	return memory;
}

void mem_check_errno(void)
{
	if (errno == ENOMEM)
		checked(NULL);
}

void *mem_resize(void *old, size_t count, size_t size)
{
	size_t bytes;

	return checked(__builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(old, bytes ? bytes : 1));
}

void *mem_zeroed(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *mem_for_slots(size_t count, size_t size)
{
	void *slots = mem_resize(NULL, count, size);

	/* A compiler would make calloc() of memset(). */
	explicit_bzero(slots, count * size);
	return slots;
}

char *mem_printf(const char *format, ...)
{
	va_list args;
	char *text;
	int len;

	va_start(args, format);
	len = vasprintf(&text, format, args);
	va_end(args);
	return checked(len < 0 ? NULL : text);
}

void *mem_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
	size_t doubled = *capacity ? *capacity * 2 : 4;

	*capacity = needed > doubled ? needed : doubled;
	return mem_resize(items, *capacity, size);
}
