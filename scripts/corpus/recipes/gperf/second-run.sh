# Names of languages, without regard to case, as a switch in C++.
awk -F, 'NR % 5 == 0 && $2 ~ /^[A-Za-z]+$/ { print $2 }' "$DATA/languages.csv" | sort -uf |
    "$PROGRAM" -L C++ --ignore-case -k '*' -D -S 2 -m 3 | grep -v Command-line | cksum
