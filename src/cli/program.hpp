// The whole program, for a main() to call.
#pragma once

namespace polya::cli {

/// Runs the command that the arguments name, and returns the exit status.
int run_main(int argc, char** argv);

}  // namespace polya::cli
