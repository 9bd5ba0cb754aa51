/* The types that have codes of their own. */
#include "demangle/itanium/itanium.h"

/* A floating-point value is mangled as its bytes, in hex. */
#define AS_BYTES "(%1)[%2]"

static const struct builtin_type by_letter['z' + 1] = {
	['a'] = { "signed char", NULL },
	['b'] = { "bool", NULL },
	['c'] = { "char", NULL },
	['d'] = { "double", AS_BYTES },
	['e'] = { "long double", AS_BYTES },
	['f'] = { "float", AS_BYTES },
	['g'] = { "__float128", AS_BYTES },
	['h'] = { "unsigned char", NULL },
	['i'] = { "int", "%2" },
	['j'] = { "unsigned int", "%2u" },
	['l'] = { "long", "%2l" },
	['m'] = { "unsigned long", "%2ul" },
	['n'] = { "__int128", NULL },
	['o'] = { "unsigned __int128", NULL },
	['s'] = { "short", NULL },
	['t'] = { "unsigned short", NULL },
	['v'] = { "void", NULL },
	['w'] = { "wchar_t", NULL },
	['x'] = { "long long", "%2ll" },
	['y'] = { "unsigned long long", "%2ull" },
	['z'] = { "...", NULL },
};

static const struct builtin_type after_d['z' + 1] = {
	['a'] = { "auto", NULL },	['c'] = { "decltype(auto)", NULL },    ['d'] = { "decimal64", NULL },
	['e'] = { "decimal128", NULL }, ['f'] = { "decimal32", NULL },	       ['h'] = { "half", AS_BYTES },
	['i'] = { "char32_t", NULL },	['n'] = { "decltype(nullptr)", NULL }, ['s'] = { "char16_t", NULL },
	['u'] = { "char8_t", NULL },
};

static const struct {
	const char *code;
	struct builtin_type type;
} sized_floats[] = {
	{ "DF16_", { "_Float16", AS_BYTES } },	  { "DF32_", { "_Float32", AS_BYTES } },
	{ "DF64_", { "_Float64", AS_BYTES } },	  { "DF128_", { "_Float128", AS_BYTES } },
	{ "DF32x", { "_Float32x", AS_BYTES } },	  { "DF64x", { "_Float64x", AS_BYTES } },
	{ "DF128x", { "_Float128x", AS_BYTES } }, { "DF16b", { "std::bfloat16_t", AS_BYTES } },
};

const struct builtin_type *itanium_builtin_type(struct parser *p)
{
	bool has_d = peek(p) == 'D';
	const struct builtin_type *table = has_d ? after_d : by_letter;
	char letter = peek_at(p, has_d);

	if (is_between(letter, 'a', 'z') && table[(size_t)letter].name) {
		p->pos += 1 + has_d;
		return &table[(size_t)letter];
	}
	for (size_t i = 0; has_d && i < COUNT_OF(sized_floats); i++)
		if (take_code(p, sized_floats[i].code))
			return &sized_floats[i].type;
	return NULL;
}
