void take(const char *, int);

int first(const char *text)
{
    take("*/", 1'000);
    take("\"/*", '"');
    take(R"x(*/ )"
        if )x", 1); // "if"
    return *text;
}

/* An excerpt
   begins
   some
   lines
   before
   its function,
   and so
   within
   a comment
   if it's "long", see a://b */
int second()
{
    return 1'0 + 2'0;
}
