# A navigator's stars, each hour of a day, from the southern hemisphere.
sed '1s/^-71.13/151.2/; 2s/^42.27/-33.87/' "$SOURCE/aa.ini" >aa.ini
cp "$SOURCE/star.cat" .
{
    for star in {1..50}; do printf '%s\n' 1999 6 21 0 0 0 0.04167 24 88 star.cat "$star"; done
    printf '%s\n' 2020 1 1 0 0 0 1 1 -1
} | "$PROGRAM" | cksum
