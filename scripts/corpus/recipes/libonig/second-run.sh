# The rules of a syntax highlighter, and Unicode properties.
cat "$DATA"/{regions,languages}.json | "$PROGRAM" '"(?:[^"\\]|\\.)*"(?=\s*:)' '[{}\[\],]' \
    '(?<object>\{(?:[^{}]++|\g<object>)*\})' '\p{Lu}\p{Ll}*[^\p{ASCII}]\p{L}*' '^\s+' '\X'
