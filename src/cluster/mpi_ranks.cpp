#include "cluster/mpi_ranks.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "polya/error.hpp"

namespace polya::cluster {
namespace {

using sampler::Message;

// MPI counts in int, so a message travels in pieces. The tag says whether more of it follow.
constexpr std::size_t kPieceBytes = 1 << 20;
constexpr int kLastPiece = 0;
constexpr int kEarlierPiece = 1;

constexpr std::chrono::milliseconds kAwake{5};
constexpr std::chrono::microseconds kLongestNap{2000};

void check(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  if (MPI_Error_string(code, text.data(), &length) != MPI_SUCCESS) length = 0;
  throw Error(fmt::format("MPI failed ({}); --resume goes on from the last checkpoint",
                          std::string_view(text.data(), length)));
}

bool is_complete(MPI_Request& request) {
  int complete = 0;
  check(MPI_Test(&request, &complete, MPI_STATUS_IGNORE));
  return complete != 0;
}

std::size_t size_of(MPI_Comm ranks) {
  int size = 0;
  check(MPI_Comm_size(ranks, &size));
  return size;
}

/// MPI's own waits keep a core busy, which rank 0 may need while it reads the input.
template <typename Ready>
void wait_until(Ready ready) {
  using Clock = std::chrono::steady_clock;
  for (const auto begun = Clock::now(); !ready();) {
    if (const auto waited = Clock::now() - begun; waited < kAwake) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>(waited / 100, kLongestNap));
    }
  }
}

// The analyser looks for each request's wait in the function that starts it.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
class MpiRanks final : public sampler::Ranks {
 public:
  MpiRanks(int& argc, char**& argv) {
    int threads = 0;
    if (MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threads) != MPI_SUCCESS)
      throw Error("MPI could not start");
    check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    if (threads < MPI_THREAD_SERIALIZED)
      throw Error("this MPI library cannot be used with threads; build with one that can");
    check(MPI_Comm_rank(MPI_COMM_WORLD, &rank_));
    arriving_.resize(size_of(MPI_COMM_WORLD));
    MPI_Comm machine = MPI_COMM_NULL;
    check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
    on_this_machine_ = size_of(machine);
    check(MPI_Comm_free(&machine));
  }

  ~MpiRanks() override { MPI_Finalize(); }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return arriving_.size(); }
  std::size_t on_this_machine() const override { return on_this_machine_; }
  std::uint64_t bytes_received() const override { return bytes_received_; }

  void send(std::size_t to, std::shared_ptr<const Message> message) override {
    const std::scoped_lock lock(mutex_);
    std::span<const std::byte> left = message->bytes();
    do {
      const auto piece = left.first(std::min(left.size(), kPieceBytes));
      left = left.subspan(piece.size());
      leaving_.push_back({message});
      check(MPI_Isend(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, static_cast<int>(to),
                      left.empty() ? kLastPiece : kEarlierPiece, MPI_COMM_WORLD,
                      &leaving_.back().request));
    } while (!left.empty());
  }

  void poll() override {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) move_along();
  }

  void flush() override {
    wait_until([&] {
      const std::scoped_lock lock(mutex_);
      if (!leaving_.empty()) move_along();
      return leaving_.empty();
    });
  }

  Message receive(std::size_t from) override {
    Piece piece = next_piece(from);
    std::vector<std::byte> bytes = std::move(piece.bytes);
    while (!piece.last) {
      piece = next_piece(from);
      bytes.insert(bytes.end(), piece.bytes.begin(), piece.bytes.end());
    }
    if (from != rank()) bytes_received_ += bytes.size();
    return Message(std::move(bytes));
  }

 private:
  struct Sending {
    std::shared_ptr<const Message> message;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  struct Piece {
    std::vector<std::byte> bytes;
    bool last = false;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// Starts to receive whatever has been announced, and lets go of what has left.
  void move_along() {
    while (true) {
      int found = 0;
      MPI_Message handle = MPI_MESSAGE_NULL;
      MPI_Status status;
      check(MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &handle, &status));
      if (found == 0) break;
      int size = 0;
      check(MPI_Get_count(&status, MPI_BYTE, &size));
      std::deque<Piece>& pieces = arriving_[status.MPI_SOURCE];
      pieces.push_back({std::vector<std::byte>(size), status.MPI_TAG == kLastPiece});
      check(
          MPI_Imrecv(pieces.back().bytes.data(), size, MPI_BYTE, &handle, &pieces.back().request));
    }
    while (!leaving_.empty() && is_complete(leaving_.front().request)) leaving_.pop_front();
  }

  Piece next_piece(std::size_t from) {
    Piece piece;
    wait_until([&] {
      const std::scoped_lock lock(mutex_);
      std::deque<Piece>& pieces = arriving_[from];
      if (pieces.empty()) move_along();
      if (pieces.empty() || !is_complete(pieces.front().request)) return false;
      piece = std::move(pieces.front());
      pieces.pop_front();
      return true;
    });
    return piece;
  }

  int rank_ = 0;
  std::size_t on_this_machine_ = 1;
  std::atomic<std::uint64_t> bytes_received_ = 0;
  std::mutex mutex_;  // MPI is called by one thread at a time.
  std::deque<Sending> leaving_;
  std::vector<std::deque<Piece>> arriving_;  // From each rank.
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

std::unique_ptr<sampler::Ranks> join_job(int& argc, char**& argv) {
  return std::make_unique<MpiRanks>(argc, argv);
}

void abort_job(int status) {
  if (int started = 0; MPI_Initialized(&started) == MPI_SUCCESS && started != 0)
    MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace polya::cluster
