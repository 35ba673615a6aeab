// Knows nothing of cuguard. With an argument it overruns an allocation, and without one it races.
void race();
void overrun();

int main(int argc, char**) { argc > 1 ? overrun() : race(); }
