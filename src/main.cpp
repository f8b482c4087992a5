#include "commands/program.hpp"

int main(int count, char** arguments) { return relctl::run_program(count, arguments); }
