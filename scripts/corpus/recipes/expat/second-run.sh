# Checks that documents of running text are well formed.
{
    echo '<book><p>'
    tr -cd '\n -~' <"$DATA/english.txt" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s|^%$|</p><p>|'
    echo '</p></book>'
} >book.xml
"$PROGRAM" $(yes book.xml | head -n 40)
