# Tunes with drums, chords and other temperaments, played with a stress model.
for copy in {1..40}; do
    for name in araber baym_rebin boys coleraine daramud dergasn drums temperament; do
        cat "$SOURCE/samples/$name.abc"
        echo
    done
done > book.abc
"$PROGRAM" book.abc -BF 2 -Q 140 -silent > /dev/null
cat ./*.mid | cksum
