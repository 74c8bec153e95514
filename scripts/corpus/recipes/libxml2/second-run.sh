# Extracts fields with XPath.
for query in 'count(//*[@scope="I"])' '//*[starts-with(@name, "Z")]/@id' \
    '//*[@part1_code and string-length(@reference_name) > 8]/@name' '(//@status)[last()]'; do
    "$PROGRAM" --xpath "$query" "$DATA/languages.xml" | cksum
done
