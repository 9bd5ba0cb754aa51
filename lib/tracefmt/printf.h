/*
 * The kernel's printf, which is not libc's. A function that takes no end writes at most TEXT_SLACK bytes; one that
 * does stops about there. So text needs one test for room between any two calls.
 */
#ifndef TRACEFMT_PRINTF_H
#define TRACEFMT_PRINTF_H

#include "tracefmt/kernel.h"
#include "tracefmt/value.h"

#define WIDTH_MAX 1024
#define TEXT_SLACK (4 * KIB)
#define ERRNO_MAX 4095
#define UNKNOWN_TEXT "?"

enum { NOT_GIVEN = -1, FROM_ARGUMENT = -2 };
enum { FLAG_LEFT = 1, FLAG_ZEROS = 2, FLAG_PLUS = 4, FLAG_SPACE = 8, FLAG_PREFIX = 16 };

struct conversion {
	char letter; /* 0 at the end of the format, or at a conversion where the kernel gives up */
	uint8_t flags;
	uint8_t size; /* of the argument */
	int32_t width, precision;
	char form[8]; /* what follows %p */
};

/* Where text goes, and what it may refer to. */
struct print_env {
	char *end; /* TEXT_SLACK bytes follow */
	struct traced_kernel *kernel;
	bool shows_offsets; /* the sym-offset option */
	bool marks_breaks;  /* the lines of a stack are separated by NULs, which no text from the input can hold */
};

/* Takes the text before the next conversion, and that conversion. "%%" is one, with the letter '%'. */
struct str next_conversion(struct str *format, unsigned long_size, struct conversion *c);
/* For a '*'. */
void conversion_set_width(struct conversion *c, uint64_t argument);
void conversion_set_precision(struct conversion *c, uint64_t argument);

static inline bool conversion_is_signed(const struct conversion *c)
{
	return c->letter == 'd' || c->letter == 'i';
}

static inline bool conversion_is_numeric(const struct conversion *c)
{
	return conversion_is_signed(c) || c->letter == 'u' || c->letter == 'x';
}

/* Whether it reads what its argument points to, rather than the pointer. */
bool conversion_reads_memory(const struct conversion *c);

static inline char *put_clipped(char *to, const struct print_env *env, struct str text)
{
	return to > env->end ? to : put_bytes(to, text.data, size_min(text.len, (size_t)(env->end - to) + 1));
}

/* Applies a string's precision and width to what lies from `start` to `to`. */
char *justify(char *start, char *to, const struct conversion *c);
/* As "%s": bytes up to a NUL, or the string at a kernel address. */
char *put_string(char *to, const struct print_env *env, struct value value);
char *put_conversion(char *to, const struct print_env *env, const struct conversion *c, struct value value);

/* These are in pointer.c. */
enum { SYMBOL_OFFSET = 1, SYMBOL_MODULE = 2 };
/* NULL if the address has no symbol. */
__attribute__((nonnull)) char *put_symbol(char *to, const struct print_env *env, uint64_t address, unsigned parts);
/* The same as the tracers show it: in hex if it has no symbol. */
__attribute__((nonnull)) char *put_code_address(char *to, const struct print_env *env, uint64_t address,
						unsigned parts);
char *put_pointed_to(char *to, const struct print_env *env, const struct conversion *c, struct str bytes);
char *put_hex_list(char *to, const struct print_env *env, struct str bytes, char separator);
/* Words of 32 bits, highest first. */
char *put_bitmap(char *to, const struct print_env *env, struct str bytes, size_t bits);

#endif
