# Other processors, and macros, with no listing.
cp "$SOURCE"/test/* .
for copy in {1..15}; do
    for file in uchess2.65C02 opcode.z80 math16.6502 forth.6801; do "$PROGRAM" -l -x -o out.hex $file | cksum; done
done
