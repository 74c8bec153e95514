volatile int sink;

void step_all()
{
    for (int i = 0; i < 30; i++)
        sink = i;
}

namespace outer {
void walk(int n)
{
    struct Local {
        void step() const
        {
            for (int i = 0; i < 20; i++)
                sink = i;
        }
    };
    auto add = [n](char) {
        for (int i = 0; i < 20; i++)
            sink = n;
    };
    Local().step();
    add('a');
}
}

int main()
{
    outer::walk(1);
    step_all();
}
