# Moving averages of prices.
"$PROGRAM" -F, '
    function mean(column, last, days,    day, sum) {
        for (day = last - days + 1; day <= last; day++) sum += price[column, day]
        return sum / days
    }
    /^[0-9]/ { rows++; for (i = 2; i <= NF; i++) price[i, rows] = $i + 0; columns = NF }
    END {
        for (row = 60; row <= rows; row++)
            for (i = 2; i <= columns; i++) printf "%.3f\n", mean(i, row, 20) - mean(i, row, 60)
    }' "$DATA/stocks.csv" | cksum
