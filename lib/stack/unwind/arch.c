#include "stack/unwind/arch.h"

#include <fnmatch.h>

/* clang-format off */
#define BYTES(...) { (const char *)(const uint8_t[]){ __VA_ARGS__ }, sizeof (const uint8_t[]){ __VA_ARGS__ } }
#define NONE NO_REGISTER
#define R1_TO_R15 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define R16_TO_R31 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define NONE_4 NONE, NONE, NONE, NONE

static const struct call_pattern x86_calls[] = {
	{ 5, 0xff, 0xe8 },
	/* call through a register or memory, in each of its lengths */
	{ 2, 0x38ff, 0x10ff }, { 3, 0x38ff, 0x10ff }, { 4, 0x38ff, 0x10ff }, { 6, 0x38ff, 0x10ff }, { 7, 0x38ff, 0x10ff },
	{ 0 },
};

static const struct call_pattern aarch64_calls[] = {
	{ 4, 0xfc000000, 0x94000000 }, /* bl */
	{ 4, 0xfefff000, 0xd63f0000 }, /* blr, with or without authentication */
	{ 0 },
};

static const struct call_pattern arm_calls[] = {
	{ 4, 0x0f000000, 0x0b000000 }, { 4, 0xfe000000, 0xfa000000 }, { 4, 0x0ffffff0, 0x012fff30 }, /* bl, blx */
	{ 8, 0x0fffffff, 0x01a0e00f },                                                              /* mov lr, pc */
	{ 4, 0xc000f800, 0xc000f000 }, { 2, 0xff87, 0x4780 },                                       /* Thumb */
	{ 0 },
};

static const struct call_pattern riscv_calls[] = {
	{ 4, 0xfff, 0x0ef }, { 4, 0x7fff, 0x0e7 }, { 2, 0xf07f, 0x9002 }, /* jal, jalr, c.jalr */
	{ 0 },
};

/* Each loads the number of sigreturn or rt_sigreturn and makes the system call. */
#define X86_64_CONTEXT BYTES(8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16)
static const struct signal_stub x86_64_stubs[] = {
	{ BYTES(0x48, 0xc7, 0xc0, 15, 0, 0, 0, 0x0f, 0x05), 40, X86_64_CONTEXT },
	{ BYTES(0xb8, 15, 0, 0, 0, 0x0f, 0x05), 40, X86_64_CONTEXT },
	{ .code.len = 0 },
};

#define I386_CONTEXT BYTES(7, 6, 5, 4, 3, 2, 1, 0, NONE, NONE, 8)
static const struct signal_stub i386_stubs[] = {
	{ BYTES(0xb8, 173, 0, 0, 0, 0xcd, 0x80), 176, I386_CONTEXT },
	{ BYTES(0xb8, 119, 0, 0, 0, 0xcd, 0x80), 16, I386_CONTEXT },
	{ BYTES(0x58, 0xb8, 119, 0, 0, 0, 0xcd, 0x80), 20, I386_CONTEXT }, /* the same, before it pops the signal */
	{ .code.len = 0 },
};

static const struct signal_stub aarch64_stubs[] = {
	{ BYTES(0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4), 312, BYTES(0, R1_TO_R15, R16_TO_R31, 32) },
	{ .code.len = 0 },
};

static const struct signal_stub arm_stubs[] = {
	{ BYTES(119, 0x70, 0xa0, 0xe3, 0, 0, 0, 0xef), 32, BYTES(0, R1_TO_R15) },
	{ BYTES(173, 0x70, 0xa0, 0xe3, 0, 0, 0, 0xef), 160, BYTES(0, R1_TO_R15) },
	{ BYTES(0x4f, 0xf0, 119, 0x07, 0, 0xdf), 32, BYTES(0, R1_TO_R15) },
	{ BYTES(0x4f, 0xf0, 173, 0x07, 0, 0xdf), 160, BYTES(0, R1_TO_R15) },
	{ .code.len = 0 },
};

/* DWARF has no number for the pc, so it takes that of a floating-point register, which perf does not record. */
#define RISCV_REGISTERS BYTES(32, R1_TO_R15, R16_TO_R31)
static const struct signal_stub riscv_stubs[] = {
	{ BYTES(0x93, 0x08, 0xb0, 0x08, 0x73, 0, 0, 0), 304, RISCV_REGISTERS },
	{ .code.len = 0 },
};

static const struct str x86_64_exits[] = {
	BYTES(0x89, 0xc7, 0x31, 0xc0, 0xb0, 60, 0x0f, 0x05),                                   /* musl's clone() */
	BYTES(0x48, 0x89, 0xdc, 0x48, 0x8b, 0x3c, 0x24, 0x48, 0x85, 0xff),                     /* glibc's makecontext() */
	BYTES(0xf3, 0x0f, 0x1e, 0xfa, 0x48, 0x89, 0xdc, 0x48, 0x8b, 0x3c, 0x24, 0x48, 0x85, 0xff),
	BYTES(0x48, 0x31, 0xff, 0xe8),                                                         /* Boost.Context */
	{ 0 },
};
static const struct str i386_exits[] = { BYTES(0x8d, 0x24, 0x9c, 0x83, 0x3c, 0x24, 0), { 0 } }; /* makecontext() */
static const struct str arm_exits[] = { BYTES(0x4f, 0xf0, 1, 0x07, 0, 0xdf), { 0 } };           /* clone() */

const struct arch powerpc_arch = {
	.elf_machine = ELF_PPC64, .word = 8, .sp = 1, .link = POWERPC_LINK, .fp = NONE, .decoder = decode_powerpc,
};

static const struct arch arches[] = {
	{
		"[xi]*86*", ELF_X86_64, .word = 8, .usual_masks = { 0xff0fff },
		.registers = BYTES(0, 3, 2, 1, 4, 5, 6, 7, 16, NONE, NONE, NONE, NONE_4, 8, 9, 10, 11, 12, 13, 14, 15),
		.pc = 16, .sp = 7, .link = NONE, .fp = 6,
		.calls = x86_calls, .stubs = x86_64_stubs, .decoder = decode_x86,
		.exits = x86_64_exits,
	}, {
		"[xi]*86*", ELF_386, .word = 4, .usual_masks = { 0xffff, 0xff0fff },
		.registers = BYTES(0, 3, 1, 2, 6, 7, 5, 4, 8),
		.pc = 8, .sp = 4, .link = NONE, .fp = 5,
		.calls = x86_calls, .stubs = i386_stubs, .decoder = decode_x86,
		.exits = i386_exits,
	}, {
		/* 46 is the length of SVE vectors, on which the size of a frame can depend. */
		"a[ar][rm]*", ELF_AARCH64, .word = 8, .usual_masks = { 0x1ffffffff, 0x4001ffffffff },
		.registers = BYTES(0, R1_TO_R15, R16_TO_R31, 32, NONE, NONE_4, NONE_4, NONE_4, 46),
		.pc = 32, .sp = 31, .link = 30, .fp = 29, .frame_record_floats = true,
		.signs_addresses = true, .has_loose_tables = true,
		.calls = aarch64_calls, .stubs = aarch64_stubs, .decoder = decode_aarch64,
	}, {
		/* A 64-bit kernel has the pc in its own place. Compilers do not agree on a frame record. */
		"a[ar][rm]*", ELF_ARM, .word = 4, .usual_masks = { 0xffff, 0x1ffffffff },
		.registers = BYTES(0, R1_TO_R15, NONE_4, NONE_4, NONE_4, NONE_4, 15),
		.pc = 15, .sp = 13, .link = 14, .fp = NONE,
		.has_thumb_bit = true, .has_loose_tables = true,
		.calls = arm_calls, .stubs = arm_stubs, .decoder = decode_arm,
		.exits = arm_exits,
	}, {
		"riscv64", ELF_RISCV, .word = 8, .usual_masks = { 0xffffffff },
		.registers = RISCV_REGISTERS,
		.pc = 32, .sp = 2, .link = 1, .fp = 8, .frame_record = -16,
		.calls = riscv_calls, .stubs = riscv_stubs,
	},
};
/* clang-format on */

const struct arch *const aarch64_arch = &arches[2];

const struct arch *arch_next(const struct arch *previous, const char *kernel, size_t word)
{
	for (const struct arch *arch = previous ? previous + 1 : arches; arch < arches + COUNT_OF(arches); arch++)
		if (arch->word == word && (!*kernel || !fnmatch(arch->kernels, kernel, 0)))
			return arch;
	return NULL;
}

const struct arch *arch_of_elf(unsigned machine)
{
	for (const struct arch *arch = arches; arch < arches + COUNT_OF(arches); arch++)
		if (arch->elf_machine == machine)
			return arch;
	return NULL;
}

struct cfi_row arch_frameless_row(const struct arch *arch)
{
	int32_t pushed = arch->link == NO_REGISTER ? (int32_t)arch->word : 0;
	struct cfi_row row = { .cfa = rule_is_register(arch->sp, pushed),
			       .return_column = pushed ? arch->pc : arch->link };

	if (pushed)
		row.rules[arch->pc] = rule_at_cfa(-pushed);
	return row;
}
