# Two editions of a table.
sed '0~90d; s/scope="I"/scope="Individual"/' "$DATA/languages.xml" > new
"$PROGRAM" "$DATA/languages.xml" new patch
cksum < patch
