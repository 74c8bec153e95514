# Reads a table line by line.
cat >tally.sh <<'END'
total=0
while IFS=, read -r code name scope rest; do
    case $name in
    *' '*) echo "$code: ${name%% *}" ;;
    [A-M]*) total=$((total + ${#name})) ;;
    esac
    [ "$scope" = I ] || printf '%s is special\n' "$code"
done
echo $total
END
cat "$DATA"/languages.csv{,,,} | "$PROGRAM" tally.sh | cksum
