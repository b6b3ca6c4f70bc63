% SHA-256, as FIPS 180-4 defines it.

sha256(Bytes, Hash) :-
    length(Bytes, Length), Count is (55 - Length) mod 64, length(Zeros, Count), maplist(=(0), Zeros),
    append(Bytes, [0x80|Zeros], Padded), High is Length >> 29, Low is (Length << 3) /\ 0xffffffff,
    words(Padded, Words, [High, Low]),
    blocks(Words, [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19], State),
    with_output_to(atom(Hash), forall(member(Word, State), format("~|~`0t~16r~8+", [Word]))).

words([], Words, Words).
words([A, B, C, D|Bytes], [Word|Words], Tail) :- Word is A << 24 \/ B << 16 \/ C << 8 \/ D, words(Bytes, Words, Tail).

blocks([], State, State).
blocks([Word|Words], Before, State) :-
    length(Block, 16), append(Block, Rest, [Word|Words]),
    append(Block, Later, Schedule), length(Later, 48), schedule(Later, Schedule),
    round_constants(Constants), foldl(round, Constants, Schedule, Before, Mixed), maplist(add_words, Before, Mixed, After),
    blocks(Rest, After, State).

add_words(A, B, Sum) :- Sum is (A + B) /\ 0xffffffff.

schedule([], _).
schedule([Word|Later], [A|Words]) :-
    Words = [B, _, _, _, _, _, _, _, C, _, _, _, _, D|_],
    rotate(B, 7, B7), rotate(B, 18, B18), rotate(D, 17, D17), rotate(D, 19, D19),
    Word is (A + (B7 xor B18 xor (B >> 3)) + C + (D17 xor D19 xor (D >> 10))) /\ 0xffffffff,
    schedule(Later, Words).

round(Constant, Word, [A, B, C, D, E, F, G, H], [NewA, A, B, C, NewE, E, F, G]) :-
    rotate(E, 6, E6), rotate(E, 11, E11), rotate(E, 25, E25), rotate(A, 2, A2), rotate(A, 13, A13), rotate(A, 22, A22),
    Sum is H + (E6 xor E11 xor E25) + ((E /\ F) xor (\E /\ G)) + Constant + Word,
    NewE is (D + Sum) /\ 0xffffffff,
    NewA is (Sum + (A2 xor A13 xor A22) + ((A /\ B) xor (A /\ C) xor (B /\ C))) /\ 0xffffffff.

rotate(Word, Count, Rotated) :- Rotated is (Word >> Count) \/ ((Word /\ ((1 << Count) - 1)) << (32 - Count)).

round_constants([
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01,
    0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc,
    0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147,
    0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08,
    0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
    0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2
]).
