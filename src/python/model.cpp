// Reading a model: its facts, its topics and their quality.
#include <fmt/core.h>

#include "polya/diagnostics.hpp"
#include "polya/error.hpp"
#include "polya/generate.hpp"
#include "polya/summary.hpp"
#include "polya/topic_names.hpp"
#include "python/bindings.hpp"
#include "python/fitted.hpp"
#include "report/facts.hpp"

namespace polya::python {
namespace {

// K x V, of phi or of the pseudo-counts that it is normalised from.
Matrix topic_words(const Fitted& fitted, bool normalised) {
  const TopicWords& phi = fitted.phi;
  std::vector<double> values;
  values.reserve(phi.topics() * phi.words());
  for (const double floor : phi.floors()) {
    check_interrupt();
    values.insert(values.end(), phi.words(), normalised ? floor : fitted.model.priors.beta);
  }
  std::vector<TopicWords::Entry> entries;
  for (WordId word = 0; word < phi.words(); ++word) {
    phi.above_floor(word, entries);
    for (const auto& [k, probability] : entries) {
      values[k * phi.words() + word] = normalised ? probability : phi.pseudo_count(word, k);
    }
  }
  return to_matrix(std::move(values), phi.words());
}

auto ranked_words(const Fitted& fitted, const RankOptions& options) {
  std::vector<std::vector<std::pair<std::string_view, double>>> topics;
  for (const auto& best : top_words(fitted.model, options)) {
    auto& words = topics.emplace_back();
    for (const RankedWord& entry : best) {
      words.emplace_back(fitted.model.vocabulary[entry.word], entry.probability);
    }
  }
  return topics;
}

std::pair<double, double> credible_interval(const Fitted& fitted, std::size_t topic,
                                            std::string_view typed, double level, int threads) {
  check_topic(fitted.model, topic);
  std::optional<WordId> word;
  fitted.with_encoder(threads, [&](Encoder& encoder) { word = encoder.find(typed); });
  if (!word) throw InputError(fmt::format("the model does not have the word '{}'", typed));
  const auto [low, high] = fitted.phi.credible_interval(*word, topic, level);
  return {low, high};
}

std::vector<double> frequencies(const Fitted& fitted) {
  std::vector<double> counts(fitted.phi.words());
  for (WordId word = 0; word < counts.size(); ++word) counts[word] = fitted.phi.frequency(word);
  return counts;
}

auto curve(const Fitted& fitted) {
  std::vector<std::pair<int, double>> points;
  for (const auto& [sweep, value] : fitted.model.training.curve) points.emplace_back(sweep, value);
  return points;
}

auto generate(const Fitted& fitted, std::uint32_t count, int length, std::uint64_t seed) {
  const Generator generator(fitted.model, seed);
  std::vector<std::vector<WordId>> documents;
  std::vector<double> shares;
  for (std::uint64_t number = 0; number < count; ++number) {
    check_interrupt();
    GeneratedDocument document = generator.draw(number, length);
    documents.push_back(std::move(document.tokens));
    shares.insert(shares.end(), document.shares.begin(), document.shares.end());
  }
  return std::pair(std::move(documents), to_matrix(std::move(shares), fitted.model.topics()));
}

void bind_results(nb::module_& module) {
  nb::class_<HeldOutScore>(module, "HeldOutScore")
      .def_prop_ro("perplexity", &HeldOutScore::perplexity)
      .def_ro("log_likelihood", &HeldOutScore::log_likelihood)
      .def_ro("documents", &HeldOutScore::documents)
      .def_ro("skipped_documents", &HeldOutScore::skipped_documents)
      .def_ro("scored_tokens", &HeldOutScore::scored_tokens)
      .def_ro("observed_tokens", &HeldOutScore::observed_tokens)
      .def_ro("unknown_tokens", &HeldOutScore::unknown_tokens);
  nb::class_<Coherence>(module, "Coherence")
      .def_ro("umass", &Coherence::umass)
      .def_ro("npmi", &Coherence::npmi)
      .def_ro("c_v", &Coherence::cv);
  nb::class_<TopicDiagnostics>(module, "TopicDiagnostics")
      .def_ro("tokens", &TopicDiagnostics::tokens)
      .def_ro("share", &TopicDiagnostics::share)
      .def_ro("exclusivity", &TopicDiagnostics::exclusivity)
      .def_ro("coherence", &TopicDiagnostics::coherence)
      .def_prop_ro("flags", &TopicDiagnostics::flags);
}

void bind_options(nb::module_& module) {
  nb::class_<RankOptions>(module, "RankOptions")
      .def(nb::init())
      .def_rw("words", &RankOptions::words)
      .def_rw("relevance", &RankOptions::lambda)
      .def_rw("frex_weight", &RankOptions::frex_weight)
      .def("rank_by", [](RankOptions& self, std::string_view by) { self.by = parse_ranking(by); });
  nb::class_<PlantOptions>(module, "PlantOptions")
      .def(nb::init())
      .def_rw("n_components", &PlantOptions::topics)
      .def_rw("n_words", &PlantOptions::vocabulary)
      .def_rw("doc_topic_prior", &PlantOptions::alpha)
      .def_rw("topic_word_prior", &PlantOptions::beta)
      .def_rw("seed", &PlantOptions::seed);
  module.attr("GENERATED_DOCUMENTS") = Generator::kDocuments;
  module.attr("GENERATED_LENGTH") = Generator::kLength;
}

}  // namespace

void bind_model(nb::module_& module) {
  bind_results(module);
  bind_options(module);
  using Self = const Fitted&;
  nb::class_<Fitted>(module, "Fitted")
      .def_prop_ro("topics", [](Self self) { return self.model.topics(); })
      .def_prop_ro("words", [](Self self) { return self.model.vocabulary.words(); })
      .def_prop_ro("alpha", [](Self self) { return self.model.priors.alpha; })
      .def_prop_ro("beta", [](Self self) { return self.model.priors.beta; })
      .def_prop_ro("names", [](Self self) { return self.model.topic_names; })
      .def_prop_ro("iterations", [](Self self) { return self.model.training.iterations; })
      .def_prop_ro("curve", curve)
      .def_prop_ro("stability", [](Self self) { return self.record.stability; })
      .def_prop_ro("sizes", [](Self self) { return self.phi.sizes(); })
      .def_prop_ro("has_documents", &Fitted::has_documents)
      .def("info", [](Self self) { return info_json(self.model, self.record); })
      .def(
          "diversity", [](Self self) { return diagnose(self.model).diversity; }, Unlocked())
      .def("facts", [](Self self) { return describe_model(self.model, self.record); })
      .def("topic", [](Self self, std::string_view name) { return parse_topic(self.model, name); })
      .def("read_names",
           [](Self self, const std::filesystem::path& file) {
             return read_topic_names(self.model, file);
           })
      .def("renamed", &Fitted::renamed, Unlocked())
      .def("topic_words", topic_words, Unlocked())
      .def("top_words", ranked_words, Unlocked())
      .def("credible_interval", credible_interval, Unlocked())
      .def("frequencies", frequencies, Unlocked())
      .def("generate", generate, Unlocked());
  module.def("load", &Fitted::load, Unlocked());
  module.def(
      "plant",
      [](const PlantOptions& options) { return std::make_unique<Fitted>(plant_model(options)); },
      Unlocked());
}

}  // namespace polya::python
