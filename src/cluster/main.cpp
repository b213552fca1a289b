// polya-mpi: rank 0 is the ordinary program, and the other ranks help it to train.
#include <csignal>
#include <cstdlib>
#include <exception>
#include <memory>
#include <new>

#include "cli/log.hpp"
#include "cli/program.hpp"
#include "cli/train.hpp"
#include "cluster/mpi_ranks.hpp"
#include "sampler/chain.hpp"

namespace polya::cluster {
namespace {

int lead(sampler::Ranks& ranks, int argc, char** argv) {
  // mpirun gives standard output a terminal, even where the job writes to a file.
  ::setenv("TERM", "dumb", 1);
  cli::train_with(ranks);
  const int status = cli::run_main(argc, argv);
  if (status == EXIT_SUCCESS) sampler::dismiss(ranks);
  return status;
}

int follow(sampler::Ranks& ranks) {
  // A scheduler signals every rank. Rank 0 then needs the others for its checkpoint.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_IGN);
  sampler::assist(ranks);
  return EXIT_SUCCESS;
}

int run_rank(int argc, char** argv) {
  std::unique_ptr<sampler::Ranks> ranks;
  int status = EXIT_FAILURE;
  try {
    ranks = join_job(argc, argv);
    status = ranks->leads() ? lead(*ranks, argc, argv) : follow(*ranks);
  } catch (const std::bad_alloc&) {
    cli::log::error("out of memory on rank {}; use more machines, or fewer topics or words",
                    ranks ? ranks->rank() : 0);
  } catch (const std::exception& error) {
    cli::log::error("rank {}: {}", ranks ? ranks->rank() : 0, error.what());
  }
  // The others may be waiting for this one.
  if (status != EXIT_SUCCESS && (!ranks || ranks->size() > 1)) abort_job(status);
  return status;
}

}  // namespace
}  // namespace polya::cluster

int main(int argc, char** argv) { return polya::cluster::run_rank(argc, argv); }
