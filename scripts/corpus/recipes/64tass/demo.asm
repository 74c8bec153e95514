; A scrolling demo for the Commodore 64, with computed tables and unrolled code.
screen  = $0400
colours = [0, 6, 14, 3, 1]
names   = {"title": "hello, world", "credit": "made with tables"}

sprite  .struct px=0, py=0
xpos    .word \px
ypos    .byte \py
        .ends

copy    .macro from, to, size
        ldx #\size - 1
-       lda \from,x
        sta \to,x
        dex
        bpl -
        .endm

clamp   .function v, low, high
        .endf v < low ? low : v > high ? high : v

*       = $02
pointer .addr ?
frame   .byte ?

*       = $0801
        .word (+), 2020
        .null $9e, format("%d", start)
+       .word 0

start   sei
        lda #<sine
        sta pointer
        lda #>sine
        sta pointer+1
        #copy title, screen + 40 * 2, len(names["title"])
loop    bit $d011
        bpl loop
        jsr scroll
        inc frame
        ldy frame
        lda (pointer),y
        sta player.ypos
        cmp #%11000000
        bcc loop
        rts

scroll  .proc
        .for row = 0, row < 25, row += 1
        .for column = 0, column < 39, column += 1
        .if (row ^ column) & 3 != 0
        lda screen + row * 40 + column + 1
        sta screen + row * 40 + column
        .elsif row % 2 == 0
        ldx #colours[(row + column) % len(colours)]
        stx $d800 + row * 40 + column
        .fi
        .next
        .next
        bne scroll
        rts
        .pend

player  .dstruct sprite, 160, 100
        .enc "screen"
title   .text names["title"], " " x 4, names["credit"][::-1]
        .enc "none"
        .align 256
sine    .byte round(127.5 + 127 * sin(range(256) * pi / 128))
squares .word range(256) ** 2
rings   .for i = 0, i < 4000, i += 1
        .switch i % 3
        .case 0
        .byte clamp(int(hypot(i % 40 - 20, i / 40 - 50) * 6), 8, 200)
        .case 1
        .byte (3 ** (i % 90) >> 5) & $ff
        .default
        .text format("%02x", i)[-1]
        .endswitch
        .next
        .byte sort((range(200) * 73) % 251)
        .fill 64, [$aa, $55]
