# An application's many small statements, each parsed anew.
awk 'BEGIN {
    print "CREATE TABLE account(id INTEGER PRIMARY KEY, owner TEXT UNIQUE, balance INT); BEGIN;"
    for (i = 1; i <= 8000; i++) {
        printf "INSERT INTO account VALUES(%d, \047user%d\047, 100);\n", i, i * 7919 % 100003
        printf "UPDATE account SET balance = balance + 5 WHERE id = %d;\n", i * 31 % 997
        printf "SELECT owner, balance FROM account WHERE id = %d;\n", i / 2
    }
    print "COMMIT;"
}' | "$PROGRAM" -bail bank.db | cksum
