# A document in UTF-16 that is mostly text.
awk 'BEGIN { RS = "\n%\n"; print "<Profile><Tools>" } END { print "</Tools></Profile>" } {
    gsub(/[^\n -~]/, " "); gsub(/&/, "\\&amp;"); gsub(/</, "\\&lt;")
    printf "<Tool Filename=\"t%d\" AllowRemote=\"true\"><!-- %d --><Description>%s</Description></Tool>\n", NR, NR, $0
}' "$DATA/english.txt" | iconv -f ASCII -t UTF-16 > xgconsole.xml
for copy in {1..15}; do "$PROGRAM" | cksum; done
