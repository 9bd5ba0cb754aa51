#!/usr/bin/env bats
# shellcheck disable=SC2034 # the writers read big
load ../common
load ../shell/runtimes

# has_functions PROGRAM: those that go_table() describes.
has_functions() {
	same "$(printf '%s\n' fff 1000 1007 1008 1018 101f 1020 1040 104f 1050 | look-up go "$1" | tr '\t' ' ')" "\
- - -
main.f 0 a.go:10
main.f 7 a.go:10
main.f 8 b.go:300
main.f 24 a.go:9
main.f 31 a.go:9
- - -
main.(*T).g 0 -
main.(*T).g 15 -
- - -"
}

has_no_table() {
	run -1 look-up go "$1" <<<1000
	contains "$output" "no table"
	contains "$output" $'-\t-\t-'
}

@test "every version of Go's table is read, in both word sizes and byte orders" {
	for version in 2 16 18 20; do
		for word in 4 8; do
			for order in 0 1; do
				bytes "$(big=$order && elf_of $word .gopclntab "$(go_table $version $word)")" >program
				has_functions program
			done
		done
	done
}

@test "from Go 1.26, the start of the code is in the module's data" {
	bytes "$(elf_of 8 .gopclntab "$(go_table 20 8 0)" .go.module "$(num 8 {1..22} 0x1000)")" >program
	has_functions program
	bytes "$(elf_of 8 .gopclntab "$(go_table 20 8 0)")" >program
	has_no_table program
}

@test "the start of the code may be only in a relocation" {
	bytes "$(elf_of 8 .data.rel.ro.gopclntab "$(go_table 18 8 0)" .go.buildinfo 00 \
		.rela.dyn "$(num 8 0x110 8 0x2000 0x118 8 0x1000)")" >program
	has_functions program
}

@test "a table among other data is found, but only in a Go program" {
	data=f1ffffff00000108$(num 8 1 1 0x2000 0 0 0 0 0)$(go_table 20 8)
	bytes "$(elf_of 8 .data.rel.ro "$data" .note.go.buildid 00)" >program
	has_functions program
	bytes "$(elf_of 8 .data.rel.ro "$data")" >program
	has_no_table program
}

@test "a table that is cut short, or of an unknown version, is refused" {
	table=$(go_table 20 8)
	bytes "$(elf_of 8 .gopclntab "${table:0:180}")" >program
	has_no_table program
	bytes "$(elf_of 8 .gopclntab "f2${table:2}")" >program
	has_no_table program
}
