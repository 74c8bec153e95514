#!/bin/sh
# Counts words and directives in a source tree, mostly with the shell's built-in commands.
set -eu
start=$PWD
trap 'echo "done: $lines lines"' EXIT

count() {
    eval "n=\${seen_$1:-0}; seen_$1=\$((n + 1))"
    [ "${n:?}" -gt 0 ] || keys="${keys:+$keys }$1"
}

options() {
    OPTIND=1
    while getopts vo:n: option; do
        case $option in
        v) total=$((total ^ 1)) ;;
        o | n) total=$(((total << 1) % 9973 + ${#OPTARG})) ;;
        *) return 1 ;;
        esac
    done
    shift $((OPTIND - 1))
    total=$((total > 5000 && $# ? total / 3 : total + $#))
}

keys='' lines=0 total=0
cd "$1/src"
for file in *.c ./*/*.[ch]; do
    if [ ! -f "$file" ] || [ ! -s "$file" ]; then continue; fi
    longest=0 comments=0
    while IFS= read -r line; do
        lines=$((lines + 1))
        if [ ${#line} -gt "$longest" ]; then longest=${#line}; fi
        case $line in
        '') continue ;;
        '#include'*[\"\<]*)
            header=${line#*[\"<]}
            options -v -o "${header%%.*}" -n3 rest
            ;;
        ' *'* | */\**) comments=$((comments + 1)) ;;
        *)
            set -f
            for word in $line; do
                word=${word%[;,:]}
                case $word in
                '' | *[![:alpha:]_]*) ;;
                *) count "$word" ;;
                esac
            done
            set +f
            ;;
        esac
    done <"$file"
    printf '%-16s %4d %#x\n' "${file##*/}" "$longest" "$comments" >>"$start/report"
done
cd "$start"
for key in $keys; do
    eval "n=\$seen_$key"
    test "$n" -lt 60 || echo "$key $n"
    unset "seen_$key"
done
sort report | { read -r first _ && echo "$first"; cksum; }
(umask 027 && export total && umask && command -v printf && type count)
cat <<END
total $total, $(wc -l <report) files, ${missing-none}
END
