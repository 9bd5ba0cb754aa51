/* The forms of %p that show a symbol, or what the pointer points to. */
#include "tracefmt/printf.h"

#define HEX_BYTES_MAX 64
#define SOCKADDR_IN6_SIZE 28
#define FLOW_INFO_MASK 0x0fffffff
#define ISATAP_ID 0x02005efe /* with the bit for a global address */
#define ISATAP_GLOBAL 0x02000000

enum { FAMILY_INET = 2, FAMILY_INET6 = 10 };

char *put_symbol(char *to, const struct print_env *env, uint64_t address, unsigned parts)
{
	const struct traced_symbol *symbol = traced_kernel_find_symbol(env->kernel, address);

	if (!symbol)
		return NULL;
	to = put_clipped(to, env, symbol->name);
	if (parts & SYMBOL_OFFSET)
		to = put_hex(PUT_LITERAL(put_hex(PUT_LITERAL(to, "+"), symbol->offset), "/"), symbol->size);
	if (parts & SYMBOL_MODULE && symbol->module.len)
		to = PUT_LITERAL(put_clipped(PUT_LITERAL(to, " ["), env, symbol->module), "]");
	return to;
}

char *put_code_address(char *to, const struct print_env *env, uint64_t address, unsigned parts)
{
	char *end = put_symbol(to, env, address, parts);

	if (end || !address)
		return end ? end : PUT_LITERAL(to, "0");
	return put_hex_digits(PUT_LITERAL(to, "0x"), address, hex_width(address | BIT(31)));
}

char *put_hex_list(char *to, const struct print_env *env, struct str bytes, char separator)
{
	for (size_t i = 0; i < bytes.len && to <= env->end; i++) {
		*to = separator;
		to = put_hex_digits(to + (i && separator), (uint8_t)bytes.data[i], 2);
	}
	return to;
}

/* Bits 32 * index and up, of an array of longs. */
static uint32_t bitmap_word(const struct traced_kernel *kernel, struct str bytes, size_t index)
{
	size_t offset = (index ^ (kernel->big && kernel->long_size == 8)) * 4;

	return offset + 4 <= bytes.len ? load32(bytes.data + offset, kernel->big) : 0;
}

char *put_bitmap(char *to, const struct print_env *env, struct str bytes, size_t bits)
{
	for (bits = size_min(bits, bytes.len * 8); bits && to <= env->end;) {
		unsigned here = (unsigned)((bits - 1) % 32 + 1);

		bits -= here;
		to = put_hex_digits(to, bitmap_word(env->kernel, bytes, bits / 32) & (BIT(here) - 1), (here + 3) / 4);
		if (bits)
			*to++ = ',';
	}
	return to;
}

static char *put_bit_ranges(char *to, const struct print_env *env, struct str bytes, size_t bits)
{
	const char *start = to;
	size_t run = 0;

	bits = size_min(bits, bytes.len * 8);
	for (size_t i = 0; i <= bits && to <= env->end; i++) {
		if (i < bits && bitmap_word(env->kernel, bytes, i / 32) >> i % 32 & 1) {
			run++;
			continue;
		}
		if (run)
			to = put_unsigned(to > start ? PUT_LITERAL(to, ",") : to, i - run);
		if (run > 1)
			to = put_unsigned(PUT_LITERAL(to, "-"), i - 1);
		run = 0;
	}
	return to;
}

static char *put_ipv4(char *to, const uint8_t *bytes, bool with_zeros, bool reversed)
{
	for (unsigned i = 0; i < 4; i++) {
		uint8_t byte = bytes[reversed ? 3 - i : i];

		to = PUT_LITERAL(with_zeros ? put_digits(to, byte, 3) : put_small(to, byte), ".");
	}
	return to - 1;
}

/* RFC 5952, except that ISATAP addresses also end in IPv4's notation. */
static char *put_short_ipv6(char *to, const uint8_t *bytes)
{
	uint32_t third = load32(bytes + 8, true);
	bool ends_in_ipv4 = (!load64(bytes, true) && third == 0xffff) || (third | ISATAP_GLOBAL) == ISATAP_ID;
	size_t groups = ends_in_ipv4 ? 6 : 8, gap = groups, gap_len = 1;

	for (size_t i = 0, run = 0; i < groups; i++) {
		run = load16(bytes + 2 * i, true) ? 0 : run + 1;
		if (run > gap_len) {
			gap = i + 1 - run;
			gap_len = run;
		}
	}
	for (size_t i = 0; i < groups; i++) {
		if (i == gap) {
			to = PUT_LITERAL(to, "::");
			i += gap_len - 1;
			continue;
		}
		to = put_bare_hex(i && i != gap + gap_len ? PUT_LITERAL(to, ":") : to, load16(bytes + 2 * i, true));
	}
	return ends_in_ipv4 ? put_ipv4(PUT_LITERAL(to, ":"), bytes + 12, false, false) : to;
}

static char *put_ipv6(char *to, const uint8_t *bytes, const char *form)
{
	if (form[0] == 'I' && strchr(form, 'c'))
		return put_short_ipv6(to, bytes);
	for (size_t i = 0; i < 16; i += 2)
		to = put_hex_digits(i && form[0] == 'I' ? PUT_LITERAL(to, ":") : to, load16(bytes + i, true), 4);
	return to;
}

static char *put_socket_address(char *to, const char *form, struct str bytes, bool big)
{
	const uint8_t *at = (const uint8_t *)bytes.data;
	unsigned family = bytes.len >= 8 ? load16(at, big) : 0;
	bool is_ipv6 = family == FAMILY_INET6 && bytes.len >= SOCKADDR_IN6_SIZE, has_brackets = strpbrk(form, "pfs");

	if (family != FAMILY_INET && !is_ipv6)
		return PUT_LITERAL(to, "(einval)");
	if (!is_ipv6)
		to = put_ipv4(to, at + 4, form[0] == 'i', false);
	else if (has_brackets)
		to = PUT_LITERAL(put_ipv6(PUT_LITERAL(to, "["), at + 8, form), "]");
	else
		to = put_ipv6(to, at + 8, form);
	if (strchr(form, 'p'))
		to = put_unsigned(PUT_LITERAL(to, ":"), load16(at + 2, true));
	if (is_ipv6 && strchr(form, 'f'))
		to = put_unsigned(PUT_LITERAL(to, "/"), load32(at + 4, true) & FLOW_INFO_MASK);
	if (is_ipv6 && strchr(form, 's'))
		to = put_unsigned(PUT_LITERAL(to, "%"), load32(at + 24, big));
	return to;
}

static char *put_ip_address(char *to, const char *form, struct str bytes, bool big)
{
	const uint8_t *at = (const uint8_t *)bytes.data;

	if (form[1] == 'S')
		return put_socket_address(to, form, bytes, big);
	if (form[1] == '4' && bytes.len >= 4)
		return put_ipv4(to, at, form[0] == 'i', form[2] == 'l' || (form[2] == 'h' && !big));
	return form[1] == '6' && bytes.len >= 16 ? put_ipv6(to, at, form) : NULL;
}

static char *put_mac(char *to, const struct print_env *env, const char *form, const char *bytes)
{
	char ordered[6];

	for (size_t i = 0; i < 6; i++)
		ordered[i] = bytes[form[1] == 'R' ? 5 - i : i];
	return put_hex_list(to, env, (struct str){ ordered, 6 },
			    (char)(form[0] == 'm'   ? 0
				   : form[1] == 'F' ? '-'
						    : ':'));
}

static char *put_uuid(char *to, char variant, const char *bytes)
{
	static const uint8_t mixed_order[] = { 3, 2, 1, 0, 5, 4, 7, 6 };
	const char *digits = variant == 'B' || variant == 'L' ? "0123456789ABCDEF" : "0123456789abcdef";

	for (size_t i = 0; i < 16; i++) {
		uint8_t byte = (uint8_t)bytes[(variant | 0x20) == 'l' && i < 8 ? mixed_order[i] : i];

		if (i >= 4 && i <= 10 && i % 2 == 0)
			*to++ = '-';
		*to++ = digits[byte >> 4];
		*to++ = digits[byte & 15];
	}
	return to;
}

char *put_pointed_to(char *to, const struct print_env *env, const struct conversion *c, struct str bytes)
{
	const char *form = c->form;
	size_t count = c->width < 0 ? 1 : (size_t)c->width;
	char *end = NULL;

	/* For these two the width counts bits or bytes. */
	if (form[0] == 'b')
		return (form[1] == 'l' ? put_bit_ranges : put_bitmap)(to, env, bytes, count);
	if (form[0] == 'h') {
		bytes.len = size_min(size_min(count, HEX_BYTES_MAX), bytes.len);
		return put_hex_list(to, env, bytes,
				    (char)(form[1] == 'C'   ? ':'
					   : form[1] == 'D' ? '-'
					   : form[1] == 'N' ? 0
							    : ' '));
	}
	if (form[0] == 'I' || form[0] == 'i')
		end = put_ip_address(to, form, bytes, env->kernel->big);
	else if ((form[0] == 'M' || form[0] == 'm') && bytes.len >= 6)
		end = put_mac(to, env, form, bytes.data);
	else if (form[0] == 'U' && bytes.len >= 16)
		end = put_uuid(to, form[1], bytes.data);
	else if ((form[0] == 'a' || form[0] == 'N') && (bytes.len == 4 || bytes.len == 8))
		end = put_hex_digits(PUT_LITERAL(to, "0x"), load_uint(bytes.data, bytes.len, env->kernel->big),
				     2 * (unsigned)bytes.len);
	return end ? justify(to, end, c) : PUT_LITERAL(to, UNKNOWN_TEXT);
}
