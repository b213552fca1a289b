// What a fitted estimator holds.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "polya/encoder.hpp"
#include "polya/find_documents.hpp"
#include "polya/infer.hpp"
#include "polya/model.hpp"
#include "polya/run.hpp"
#include "polya/topics.hpp"

namespace polya::python {

/// A value made on first use. Making it may need the GIL, so callers of get() must not hold it.
template <typename T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make = {}) : make_(std::move(make)) {}

  const T& get() const { return get(make_); }

  const T& get(const std::function<T()>& make) const {
    const std::lock_guard lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  std::function<T()> make_;
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

struct TrainingData {
  Corpus corpus;
  std::vector<TopicId> assignments;
};

/// A model, perhaps with its training documents. It never changes, and threads may share it.
class Fitted {
 public:
  explicit Fitted(Model trained, RunRecord made = {},
                  std::shared_ptr<const Lazy<TrainingData>> data = nullptr);

  static std::unique_ptr<Fitted> with_data(Model trained, RunRecord made, TrainingData data);

  /// From a model file, or from a run folder, whose documents are read when first needed.
  static std::unique_ptr<Fitted> load(const std::filesystem::path& path);

  std::unique_ptr<Fitted> renamed(std::vector<std::string> names) const;

  bool has_documents() const { return data_ != nullptr; }

  /// Throws InputError if there are no documents.
  const TrainingData& data() const;
  const Corpus& corpus() const { return data().corpus; }

  const Inferencer& inferencer() const { return inferencer_.get(); }

  /// One pass over the corpus finds the best few of every topic, and they are kept.
  std::vector<FoundDocument> best_documents(std::size_t topic, const FindOptions& options) const;

  /// Lends an encoder. They are kept between calls, since making one takes milliseconds.
  void with_encoder(int threads, const std::function<void(Encoder&)>& use) const;

  const Model model;
  const RunRecord record;
  const TopicWords phi;

 private:
  struct IdleEncoder {
    int threads;
    Encoder encoder;
  };
  IdleEncoder take_encoder(int threads) const;

  std::shared_ptr<const Lazy<TrainingData>> data_;
  Lazy<Inferencer> inferencer_;
  Lazy<std::vector<std::vector<FoundDocument>>> best_documents_;
  mutable std::mutex encoders_mutex_;
  mutable std::vector<IdleEncoder> encoders_;
};

}  // namespace polya::python
