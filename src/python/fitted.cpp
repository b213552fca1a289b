#include "python/fitted.hpp"

#include <algorithm>
#include <utility>

#include "polya/error.hpp"
#include "polya/topic_names.hpp"

namespace polya::python {

Fitted::Fitted(Model trained, RunRecord made, std::shared_ptr<const Lazy<TrainingData>> data)
    : model(std::move(trained)),
      record(std::move(made)),
      phi(model),
      data_(std::move(data)),
      inferencer_([this] { return Inferencer(model); }) {}

std::unique_ptr<Fitted> Fitted::with_data(Model trained, RunRecord made, TrainingData data) {
  auto ready = std::make_shared<Lazy<TrainingData>>(
      [held = std::move(data)]() mutable { return std::move(held); });
  return std::make_unique<Fitted>(std::move(trained), std::move(made), std::move(ready));
}

std::unique_ptr<Fitted> Fitted::load(const std::filesystem::path& path) {
  if (!is_run(path)) return std::make_unique<Fitted>(load_model(path));
  const auto run = std::make_shared<const Run>(std::filesystem::absolute(path));
  return std::make_unique<Fitted>(run->model(), run->record(),
                                  std::make_shared<Lazy<TrainingData>>([run] {
                                    TrainingData data{.corpus = run->read_corpus()};
                                    data.assignments = run->read_assignments(data.corpus);
                                    return data;
                                  }));
}

std::unique_ptr<Fitted> Fitted::renamed(std::vector<std::string> names) const {
  Model named = model;
  named.topic_names = std::move(names);
  return std::make_unique<Fitted>(std::move(named), record, data_);
}

const TrainingData& Fitted::data() const {
  if (!has_documents()) {
    throw InputError(
        "this needs the training documents, which a model file or a pickle does not hold; load the "
        "run folder");
  }
  return data_->get();
}

std::vector<FoundDocument> Fitted::best_documents(std::size_t topic,
                                                  const FindOptions& options) const {
  constexpr std::size_t kKept = 100;
  if (options.count > kKept) return polya::best_documents(model, corpus(), topic, options);
  check_topic(model, topic);
  std::vector<FoundDocument> found = best_documents_.get([&] {
    return best_documents_by_topic(model, corpus(), {kKept, options.threads});
  })[topic];
  found.resize(std::min(found.size(), options.count));
  return found;
}

void Fitted::with_encoder(int threads, const std::function<void(Encoder&)>& use) const {
  IdleEncoder lent = take_encoder(threads);
  use(lent.encoder);
  const std::lock_guard lock(encoders_mutex_);
  encoders_.push_back(std::move(lent));
}

Fitted::IdleEncoder Fitted::take_encoder(int threads) const {
  const std::lock_guard lock(encoders_mutex_);
  std::erase_if(encoders_, [&](const IdleEncoder& idle) { return idle.threads != threads; });
  if (encoders_.empty()) return {threads, Encoder(model.text, model.vocabulary, threads)};
  IdleEncoder last = std::move(encoders_.back());
  encoders_.pop_back();
  return last;
}

}  // namespace polya::python
