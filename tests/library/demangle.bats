#!/usr/bin/env bats
load ../common

# shows NAME SHORT FULL
shows() {
	same "$(demangle short <<<"$1")" "$2"
	same "$(demangle full <<<"$1")" "$3"
}

stays() {
	shows "$1" "$1" "$1"
}

# repeat COUNT TEXT
repeat() {
	awk -v count="$1" -v text="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'
}

# doubling FIRST COUNT: types b<X, X>, where X is the type before. FIRST is the number of the first X's substitution.
doubling() {
	local digits=0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ n id
	for ((n = $1; n < $1 + $2; n++)); do
		id=${digits:n/36:1}${digits:n%36:1}
		printf 'S0_IS%s_S%s_E' "${id#0}" "${id#0}"
	done
}

@test "the short form is that of c++filt -p -i, and the full form that of c++filt" {
	table=$(fixture demangle/names.tsv)
	cut -f 1 "$table" >names
	paste names <(demangle short <names) <(demangle full <names) | diff - "$table"
}

# The expected texts are the declarations that the names were compiled from, in c++filt's style.
@test "names from recent compilers that c++filt 2.46 gives up on" {
	shows _Z3addITk7AddableiET_S0_S0_ 'add<int>' 'int add<int>(int, int)'
	shows _Z2ntITnDaLi1EEvv 'nt<1>' 'void nt<1>()'
	shows _Z2enIiTnNSt9enable_ifIXsr3stdE13is_integral_vIT_EEiE4typeELi0EEvS1_ 'en<int, 0>' 'void en<int, 0>(int)'
	shows _Z1fIiEvT_PDTclfL0p_EE 'f<int>' 'void f<int>(int, decltype ({parm#1}())*)'
	shows _Z1fIiQ1CIT_EEvv 'f<int>' 'void f<int>() requires C<int>'
	shows _Z1fIiEvvQrQT__Xppfp_Xfp_NR1CTS0_Q1DE 'f<int>' \
		'void f<int>() requires requires (int) { {parm#1}++; {{parm#1}} noexcept -> C; typename int; requires D; }'
	shows _Z1fIiEDTcldtfp_dnT_EET_ 'f<int>' 'decltype (({parm#1}.(~int))()) f<int>(int)'
	shows _Z1fDB8_DU9_Ts1a f 'f(_BitInt(8), unsigned _BitInt(9), a)'
}

@test "a constraint on the parameters of an enclosing class is left out" {
	shows _ZN3BoxIiE3getEvQ7AddableIT_E 'Box<int>::get' 'Box<int>::get()'
	shows _ZN3BoxIiE3putIcQsr3stdE7same_asIT_TL0__EEEvS2_ 'Box<int>::put<char>' 'void Box<int>::put<char>(char)'
}

@test "a Rust constant of over 64 bits keeps all its digits" {
	shows _RINvC1a1bKnn80000000000000001_E 'a::b::<-0x80000000000000001>' 'a[0]::b::<-0x80000000000000001: i128>'
}

@test "a reference to what is not there, or to itself, leaves the name as it is" {
	stays _Z1fIS1_Evv
	stays _Z1fIT_Evv
	stays _ZN1acvT_IS0_EEv
	stays _RNvB_1a
	stays _RNvB9_1a
	stays _RINvC1a1bRL5_aE
	stays _RNvC1au3999
	stays _Z99999999999999999999999a
}

@test "rare productions" {
	cat >table <<-'E'
		_ZN1aC1B3tagIiEET_	a::a[abi:tag]<int>(int)
		_Z1fIiEvNDtfp_E1aE	void f<int>(decltype ({parm#1})::a)
		_Z1fI1aEvT_IiE	void f<a>(a<int>)
		_Z1fIiEvvQrqXLi1EE	void f<int>() requires requires { 1; }
		_Z1fDk1CDK1D	f(C auto, D decltype(auto))
		_ZZ1fvENKUlTyQ1CTL0__Q1DE_clEv	f()::{lambda<typename $T0>($T0)#1}::operator()() const
		_ZN1a17h0123456789abcdegE	a::h0123456789abcdeg
	E
	cut -f 1 table | demangle full | diff - <(cut -f 2 table)
	same "$(ccname --demangle=name --fold <<<'A<int>::operator+=<long> 1')" 'A::operator+= 1'
}

@test "a name that breaks the grammar stays as it is" {
	printf '%s\n' _GLOBAL__I_ .camlA__b _ZN1aC9Ev _ZC1v _ZIiEv _Z1fS\$_ _Z1fSz _ZN1aUlTpTzvE_Ev _Z1fDz \
		_RN0C1a1b _RINvC1a1bgE _RINvC1a1bKh_E _RINvC1a1bKf0_E \
		_RNvC1au1A _RNvC1au1z _RNvC1au4ib9b "_RNvC1au1027$(repeat 1025 x)_a" >names
	same "$(demangle full <names)" "$(cat names)"
}

@test "nesting is followed up to a limit" {
	shows "_ZTI$(repeat 500 P)i" "typeinfo for int$(repeat 500 '*')" "typeinfo for int$(repeat 500 '*')"
	for part in P 1aI Z DTng Th0_ N1aUl 1aIJ 1aIXadL_ZTI; do
		stays "_ZTI$(repeat 5000 $part)i"
	done
	stays "_Z$(repeat 5000 Th0_)1fv"
	stays "_ZN$(repeat 5000 1a)Ev"
	stays "_R$(repeat 5000 Nv)C1a$(repeat 5000 1b)"
	stays "_RINvC1a1b$(repeat 5000 S)hE"
}

@test "a long name is demangled up to a limit" {
	part=$(repeat 65000 x)
	shows "_Z65000${part}v" "$part" "$part()"
	stays "_Z66000$part$(repeat 1000 x)v"
}

@test "back-references cannot blow up the text or the work" {
	same "$(demangle short <<<"_Z1fI1bIiE$(doubling 1 2)Evv")" \
		'f<b<int>, b<b<int>, b<int> >, b<b<b<int>, b<int> >, b<b<int>, b<int> > > >'
	stays "_Z1fI1bIiE$(doubling 1 100)Evv"
	# The search for a pack in this pattern prints nothing.
	stays "_Z1fI1bIiEDpFv$(doubling 1 100)EEvv"
	stays _RINvC1a1bFGzzzzzzzzzz_EuE
	# Each conversion operator has its arguments read twice.
	stays "_ZN1a$(repeat 60 cvT_IN1a)1b$(repeat 60 EEIiE)Ev"
}
