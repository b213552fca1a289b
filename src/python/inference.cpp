// Applying a model to documents: new ones, or with no input those that it was trained on.
#include <cstdint>

#include "polya/evaluate.hpp"
#include "polya/find_documents.hpp"
#include "polya/perplexity.hpp"
#include "python/bindings.hpp"
#include "python/fitted.hpp"
#include "report/mixture.hpp"

namespace polya::python {
namespace {

/// Calls `visit` with the documents, a few megabytes at a time. Returns the unknown tokens.
std::uint64_t for_each_batch(const Fitted& fitted, Input* input, int threads,
                             const std::function<void(const Corpus&)>& visit) {
  if (input == nullptr) {
    visit(fitted.corpus());
    return 0;
  }
  std::uint64_t unknown = 0;
  fitted.with_encoder(threads, [&](Encoder& encoder) {
    encoder.stream(*input, [&](Batch& batch) {
      for (const std::uint64_t tokens : batch.unknown) unknown += tokens;
      visit({.documents = std::move(batch.documents), .table = std::move(batch.table)});
    });
  });
  return unknown;
}

/// The shares of each document or passage, its known tokens, and all the unknown ones.
auto infer(const Fitted& fitted, Input* input, bool passages, int threads) {
  const Inferencer& inferencer = fitted.inferencer();
  std::vector<double> rows;
  std::vector<std::size_t> lengths;
  const auto add = [&](std::size_t tokens, std::span<const double> shares) {
    lengths.push_back(tokens);
    rows.insert(rows.end(), shares.begin(), shares.end());
  };
  const std::uint64_t unknown = for_each_batch(fitted, input, threads, [&](const Corpus& batch) {
    if (passages || !batch.table.has_passages()) {
      inferencer.for_each(
          batch.documents, [&](auto row, auto shares) { add(batch.documents[row].size(), shares); },
          threads);
    } else {
      for_each_source(inferencer, batch, threads,
                      [&](auto, const Mixture& source) { add(source.tokens, source.shares); });
    }
  });
  return std::tuple(to_matrix(std::move(rows), inferencer.topics()), std::move(lengths), unknown);
}

auto token_topics(const Fitted& fitted, Input* input, int threads) {
  std::vector<std::vector<std::pair<std::string_view, TopicId>>> documents;
  for_each_batch(fitted, input, threads, [&](const Corpus& batch) {
    const auto add = [&](std::size_t row, std::span<const double> shares) {
      const std::span<const WordId> words = batch.documents[row];
      const std::vector<TopicId> topics = fitted.inferencer().token_topics(words, shares);
      auto& tokens = documents.emplace_back();
      for (std::size_t i = 0; i < words.size(); ++i) {
        tokens.emplace_back(fitted.model.vocabulary[words[i]], topics[i]);
      }
    };
    fitted.inferencer().for_each(batch.documents, add, threads);
  });
  return documents;
}

HeldOutScore score(const Fitted& fitted, Input& input, const PerplexityOptions& options) {
  HeldOutScorer scorer(fitted.model, options);
  const std::uint64_t unknown = for_each_batch(
      fitted, &input, options.threads, [&](const Corpus& batch) { scorer.add(batch.documents); });
  HeldOutScore total = scorer.total();
  total.unknown_tokens = unknown;
  return total;
}

std::vector<TopicDiagnostics> diagnostics(const Fitted& fitted, Input* input, int words,
                                          int threads) {
  const EvaluateOptions options{
      .perplexity = {.threads = threads}, .words = words, .with_perplexity = false};
  if (input != nullptr) return evaluate(fitted.model, *input, options).diagnostics.topics;
  if (!fitted.has_documents()) return diagnose(fitted.model, {}, words).topics;
  return evaluate(fitted.model, fitted.corpus(), options).diagnostics.topics;
}

/// The row, id, score, excerpt and metadata of each document.
auto describe_found(const Fitted& fitted, const std::vector<FoundDocument>& found) {
  using Fields = std::vector<std::pair<std::string, std::string>>;
  const DocumentTable& table = fitted.corpus().table;
  std::vector<std::tuple<std::size_t, std::string, double, std::string, Fields>> rows;
  for (const FoundDocument& entry : found) {
    const std::size_t row = entry.document;
    Fields fields;
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      fields.emplace_back(table.columns()[column], table.value(row, column));
    }
    rows.emplace_back(table.source(row), table.id(row), entry.score, table.excerpt(row), fields);
  }
  return rows;
}

auto best(const Fitted& fitted, std::size_t topic, std::size_t count, int threads) {
  return describe_found(fitted, fitted.best_documents(topic, {count, threads}));
}

auto similar(const Fitted& fitted, std::string_view id, std::size_t count, int threads) {
  return describe_found(fitted,
                        similar_documents(fitted.model, fitted.corpus(), id, {count, threads}));
}

}  // namespace

void bind_inference(nb::module_& module) {
  nb::class_<PerplexityOptions>(module, "PerplexityOptions")
      .def(nb::init())
      .def_rw("particles", &PerplexityOptions::particles)
      .def_rw("seed", &PerplexityOptions::seed)
      .def_rw("threads", &PerplexityOptions::threads)
      .def("use_method", [](PerplexityOptions& self, std::string_view name) {
        self.method = parse_perplexity_method(name);
      });
  const nb::arg fitted("fitted");
  const nb::arg threads("threads");
  const auto input = nb::arg("input").none();
  module.def("infer", infer, fitted, input, nb::arg("passages"), threads, Unlocked());
  module.def("token_topics", token_topics, fitted, input, threads, Unlocked());
  module.def("diagnose", diagnostics, fitted, input, nb::arg("words"), threads, Unlocked());
  module.def("score", score, Unlocked());
  module.def("best_documents", best, Unlocked());
  module.def("similar_documents", similar, Unlocked());
}

}  // namespace polya::python
