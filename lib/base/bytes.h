/* Runs of bytes, and integers in either byte order at any alignment. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* A loop with `item` pointing to each in turn. With none, `items` may be NULL, to which C lets not even 0 be added. */
#define FOR_EACH(item, items, count)                                                                                   \
	for (__typeof__(*(items)) *(item) = (items), *item##_end = (count) ? (item) + (count) : (item);                \
	     (item) != item##_end; (item)++)
#define BIT(n) ((uint64_t)1 << (n))
#define STRING_OF(macro) QUOTED(macro)
#define QUOTED(text) #text
#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define CACHE_LINE 64

#define HOST_IS_BIG (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A hint that `len` bytes will soon be read at that distance. They need not exist. */
static inline void prefetch_bytes(const void *from, size_t distance, size_t len)
{
	for (size_t i = 0; i < len; i += CACHE_LINE)
		__builtin_prefetch(
			(const void *)((uintptr_t)from + distance + i)); /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t u64_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t u64_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* Like strcmp(). */
static inline int u64_compare(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static inline size_t size_min(uint64_t a, size_t b)
{
	return a < b ? (size_t)a : b;
}

/* Bytes that belong to someone else. They need not end in a NUL. */
struct str {
	const char *data;
	size_t len;
};

/* The two arguments of "%.*s", cut to what a message can use. */
#define STR_ARGS(s) (int)((s).len < 200 ? (s).len : 200), (s).data

static inline struct str str_of(const char *string)
{
	return (struct str){ string, strlen(string) };
}

static inline struct str str_between(const char *start, const char *end)
{
	return (struct str){ start, (size_t)(end - start) };
}

/* A C string in a field of fixed size, which it may fill. */
static inline struct str str_to_nul(const void *data, size_t size)
{
	return (struct str){ data, size ? strnlen(data, size) : 0 };
}

static inline bool str_equal(struct str a, struct str b)
{
	return a.len == b.len && (!a.len || !memcmp(a.data, b.data, a.len));
}

/* By their bytes, like strcmp(). */
static inline int str_compare(struct str a, struct str b)
{
	int order = a.len && b.len ? memcmp(a.data, b.data, a.len < b.len ? a.len : b.len) : 0;

	return order ? order : u64_compare(a.len, b.len);
}

/* As str_equal(), but without a call for up to 16 bytes, for names that are compared once a record. */
static inline bool str_equal_short(struct str a, struct str b)
{
	size_t len = a.len;

	if (len != b.len || len < 4 || len > 16)
		return str_equal(a, b);
	if (!a.data || !b.data)
		__builtin_unreachable(); /* for clang-tidy: a string with a length has data */
	if (len >= 8)
		return !memcmp(a.data, b.data, 8) && !memcmp(a.data + len - 8, b.data + len - 8, 8);
	return !memcmp(a.data, b.data, 4) && !memcmp(a.data + len - 4, b.data + len - 4, 4);
}

static inline bool str_is(struct str s, const char *string)
{
	return str_equal(s, str_of(string));
}

static inline bool str_starts(struct str s, const char *prefix)
{
	size_t len = strlen(prefix);

	return s.len >= len && (!len || !memcmp(s.data, prefix, len));
}

static inline bool str_ends(struct str s, const char *suffix)
{
	size_t len = strlen(suffix);

	return s.len >= len && (!len || !memcmp(s.data + s.len - len, suffix, len));
}

static inline struct str str_from(struct str s, size_t start)
{
	return start ? (struct str){ s.data + start, s.len - start } : s;
}

/* Takes from `rest` what precedes the next separator, or all of it, and drops the separator. */
static inline struct str str_split(struct str *rest, char separator)
{
	const char *found = rest->len ? memchr(rest->data, separator, rest->len) : NULL;
	struct str head = { rest->data, found ? (size_t)(found - rest->data) : rest->len };

	*rest = str_from(*rest, size_min(head.len + 1, rest->len));
	return head;
}

/* What follows the last slash. */
static inline struct str base_name(struct str path)
{
	size_t start = path.len;

	while (start && path.data[start - 1] != '/')
		start--;
	return start < path.len ? str_from(path, start) : path;
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_letter(char c)
{
	return ((uint8_t)c | 0x20U) - 'a' < 26;
}

static inline bool is_digit(char c)
{
	return (uint8_t)c - (unsigned)'0' < 10;
}

/* Logs hold a few control characters, and any byte of UTF-8. */
static inline bool is_text_byte(uint8_t c)
{
	return (c >= ' ' && c != 0x7f) || c == '\t' || c == '\n' || c == '\r' || c == '\f' || c == '\a' || c == '\033';
}

/* The value of a hex digit in either case; above 15 for any other byte. */
static inline unsigned hex_digit(char c)
{
	unsigned digit = (uint8_t)c - (unsigned)'0', letter = ((uint8_t)c | 0x20U) - 'a';

	return digit < 10 ? digit : letter < 6 ? letter + 10 : 16;
}

static inline struct str str_trim(struct str s)
{
	while (s.len && is_blank(s.data[0]))
		s = str_from(s, 1);
	while (s.len && is_blank(s.data[s.len - 1]))
		s.len--;
	return s;
}

/* Takes the next run of non-blanks from `rest`; it is empty when none is left. */
static inline struct str str_word(struct str *rest)
{
	struct str word = str_trim(*rest);
	size_t len = 0;

	while (len < word.len && !is_blank(word.data[len]))
		len++;
	*rest = str_from(word, len);
	word.len = len;
	return word;
}

/* The same from the end. */
static inline struct str str_last_word(struct str *rest)
{
	struct str word = str_trim(*rest);
	size_t start = word.len;

	while (start && !is_blank(word.data[start - 1]))
		start--;
	*rest = str_trim((struct str){ word.data, start });
	return str_from(word, start);
}

static inline uint16_t load16(const void *from, bool big)
{
	uint16_t v;

	memcpy(&v, from, sizeof v);
	return big == HOST_IS_BIG ? v : __builtin_bswap16(v);
}

static inline uint32_t load32(const void *from, bool big)
{
	uint32_t v;

	memcpy(&v, from, sizeof v);
	return big == HOST_IS_BIG ? v : __builtin_bswap32(v);
}

static inline uint64_t load64(const void *from, bool big)
{
	uint64_t v;

	memcpy(&v, from, sizeof v);
	return big == HOST_IS_BIG ? v : __builtin_bswap64(v);
}

/* `size` is 1, 2, 4 or 8. */
static inline uint64_t load_uint(const void *from, size_t size, bool big)
{
	return size == 8   ? load64(from, big)
	       : size == 4 ? load32(from, big)
	       : size == 2 ? load16(from, big)
			   : *(const uint8_t *)from;
}

static inline void store64(void *to, uint64_t v, bool big)
{
	v = big == HOST_IS_BIG ? v : __builtin_bswap64(v);
	memcpy(to, &v, sizeof v);
}

/* Bits hi down to lo, numbered as specifications do. */
static inline uint64_t bits_of(uint64_t v, unsigned hi, unsigned lo)
{
	return v >> lo & UINT64_MAX >> (63 - (hi - lo));
}

/* The low `bits` bits, 1 to 64 of them, as a two's complement number. */
static inline int64_t sign_extend(uint64_t v, size_t bits)
{
	return (int64_t)(v << (64 - bits)) >> (64 - bits);
}

/* Removes the lowest set bit from a nonzero mask and returns its number. */
static inline unsigned take_lowest_bit(uint64_t *mask)
{
	unsigned bit = (unsigned)__builtin_ctzll(*mask);

	*mask &= *mask - 1;
	return bit;
}

#endif
