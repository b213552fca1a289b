#include "cli/program.hpp"

int main(int argc, char** argv) { return polya::cli::run_main(argc, argv); }
