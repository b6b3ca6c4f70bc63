% Digests of terms and of text. library(md5), library(sha) and library(crypto) are this library too.

:- module('$digests', [
    variant_sha1/2, md5_hash/3, sha_hash/3, hash_atom/2, crypto_data_hash/3, hex_bytes/2
]).

%! variant_sha1(@Term, -Hash)
%  An atom of 40 hexadecimal digits that is the same for all variants of a finite term.
variant_sha1(Term, Hash) :-
    ( acyclic_term(Term) -> true ; type_error(acyclic_term, Term) ),
    ( term_attvars(Term, []) -> true ; type_error(free_of_attvar, Term) ),
    format(string(Text), "~k", [Term]), '$digest'(sha1, Text, true, Hash).

%! md5_hash(+Text, -Hash, +Options)
%! sha_hash(+Text, -Bytes, +Options)
%  The MD5 of a text as an atom of hexadecimal digits, or its SHA-1 as a list. The option `encoding` is `utf8` or `octet`,
%  and sha_hash/3 takes `algorithm(sha256)`.
md5_hash(Text, Hash, Options) :- digest([md5], Text, Options, Hash).
sha_hash(Text, Bytes, Options) :- digest([sha1, sha256], Text, Options, Hash), atom_codes(Hash, Digits), bytes(Digits, Bytes).

%! crypto_data_hash(+Text, -Hash, +Options)
%  As md5_hash/3, with the `algorithm` `sha256`, which is the default, `sha1` or `md5`.
crypto_data_hash(Text, Hash, Options) :-
    ( select(algorithm(Name), Options, Others), var(Name) -> Name = sha256 ; Others = Options ),
    digest([sha256, sha1, md5], Text, Others, Hash).

digest([Default|Others], Text, Options, Hash) :-
    (   Options == [] -> IsUtf8 = true, Algorithm = Default
    ;   '$check_options'(Options, hash_option, [encoding-oneof([utf8, octet]), algorithm-only([Default|Others]), hmac-only([])]),
        option(algorithm(Algorithm), Options, Default),
        ( option(encoding(octet), Options) -> IsUtf8 = false ; IsUtf8 = true )
    ),
    '$digest'(Algorithm, Text, IsUtf8, Hash).

bytes([], []).
bytes([High, Low|Digits], [Byte|Bytes]) :- number_codes(Byte, [0'0, 0'x, High, Low]), bytes(Digits, Bytes).

%! hash_atom(+Bytes, -Hash)
%  Bytes as an atom of hexadecimal digits.
hash_atom(Bytes, Hash) :-
    must_be(list(between(0, 255)), Bytes),
    with_output_to(atom(Hash), forall(member(Byte, Bytes), format("~16r~16r", [Byte >> 4, Byte /\ 15]))).

%! hex_bytes(?Digits, ?Bytes)
%  A text of hexadecimal digits, two for each byte.
hex_bytes(Digits, Bytes) :-
    (   var(Digits) -> hash_atom(Bytes, Digits)
    ;   string_codes(Digits, Codes), catch(bytes(Codes, Found), error(syntax_error(_), _), fail) -> Bytes = Found
    ;   domain_error(hex_encoding, Digits)
    ).
