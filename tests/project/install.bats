#!/usr/bin/env bats
# Installing from the tarball, as a user would.
load ../common
load ../shell/docs

@test "installed from the tarball, with the source gone, the tools run the tutorial and need only libc" {
	needs_native
	# A variant's make, such as that of the coverage, exports these.
	unset MAKEFLAGS BUILD BIN CFLAGS
	make -s -C "$TOP" dist BUILD="$PWD/dist"
	tar -xzf dist/traceline-*.tar.gz
	mv traceline-*/ source
	# Objects that are built already save half a minute. make still misses any source or header that the tarball lacks.
	mkdir source/build
	[ ! -d "$TOP/build/lib" ] || cp -a "$TOP"/build/{flags,lib,bin,tests} source/build
	make -s -j4 -C source install demo DESTDIR="$PWD/a root" PREFIX=/opt >/dev/null
	mv source/build/demo .
	root="$PWD/a root/opt"
	cp -r "$root" kept
	make -s -C source uninstall DESTDIR="$PWD/a root" PREFIX=/opt
	same "$(find 'a root' -type f)" ''
	rm -rf source

	PATH=$PWD/kept/bin:$PATH
	(cd demo && share=$OLDPWD/kept/share/traceline follows_tutorial "$OLDPWD/kept/share/man/man7/traceline-tutorial.7")
	cp "$FIXTURES/perf/clock.data" .
	make -s -f kept/share/traceline/traceline.mk clock.svg
	contains "$(cat clock.svg)" '<title>demo ('
	cmp kept/share/doc/traceline/CHANGELOG.md "$TOP/man/CHANGELOG.md"
	for tool in perfsplit ccname spedec pttdec ftfmt; do
		same "$("$tool" --version)" "$tool (traceline) $(basename dist/*.tar.gz .tar.gz | cut -d- -f2)"
		same "$(readelf -d "kept/bin/$tool" | awk '/NEEDED/ && !/\[(libc\.|ld-)/')" ''
		[ -f "kept/share/man/man1/$tool.1" ]
		[ -f "kept/share/bash-completion/completions/$tool" ]
	done
}
