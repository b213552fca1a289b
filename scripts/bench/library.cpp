// Times one entry point of the library, through the public headers alone, and prints the seconds.
// everything.py runs it, and jobs.py has the same names.
#include <chrono>
#include <exception>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "polya/dirichlet.hpp"
#include "polya/encoder.hpp"
#include "polya/evaluate.hpp"
#include "polya/export.hpp"
#include "polya/find_documents.hpp"
#include "polya/generate.hpp"
#include "polya/infer.hpp"
#include "polya/load.hpp"
#include "polya/mallet.hpp"
#include "polya/report.hpp"
#include "polya/select.hpp"
#include "polya/summary.hpp"
#include "polya/topics.hpp"

namespace polya {
namespace {

struct Given {
  std::string texts;
  std::string some_texts;
  std::string run;
  std::string out;
  std::string file;
  int topics;
  int sweeps;
  int threads;

  TrainOptions training() const {
    return {.topics = topics, .iterations = sweeps, .threads = threads};
  }
  Corpus load(double holdout = 0) const {
    return load_corpus(*open_files({texts}), {.holdout = holdout, .threads = threads}).corpus;
  }
};

using Jobs = std::map<std::string, std::function<void()>>;

void print_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << '\n';
}

bool time_if_among(const Jobs& jobs, const std::string& name) {
  if (jobs.contains(name)) print_seconds(jobs.at(name));
  return jobs.contains(name);
}

Eigen::MatrixXd read_counts(const std::string& file) {
  constexpr Eigen::Index kColumns = 50;
  std::ifstream in(file);
  std::vector<double> cells;
  for (double cell = 0; in >> cell;) cells.push_back(cell);
  return Eigen::MatrixXd::Map(cells.data(), kColumns, std::ssize(cells) / kColumns).transpose();
}

Jobs on_files(const Given& given) {
  const LoadOptions loading{.threads = given.threads};
  const auto select = [&] {
    SelectOptions options{.topics = {5, 10}, .train = given.training()};
    options.train.chains = 2;
    select_topics(given.load(SelectOptions::kHoldout), options);
  };
  return {
      {"import JSON Lines", [&] { given.load(); }},
      {"tokenize", [&, loading] { tokenize(*open_files({given.texts}), loading, [](auto) {}); }},
      {"train", [&] { train(given.load(), given.training()); }},
      {"select", select},
      {"load, info", [&] { info_json(load_model(given.run)); }},
      {"import-mallet", [&] { read_mallet_state(given.file); }},
      {"dirichlet, fit 10,000 rows", [&] { fit_polya(read_counts(given.file)); }},
  };
}

void infer_all(const Given& given, const Model& model, bool token_topics) {
  const Inferencer inferencer(model);
  Encoder(model.text, model.vocabulary, given.threads)
      .stream(*open_files({given.texts}), [&](Batch& batch) {
        const auto visit = [&](std::size_t d, std::span<const double> shares) {
          if (token_topics) inferencer.token_topics(batch.documents[d], shares);
        };
        inferencer.for_each(batch.documents, visit, given.threads);
      });
}

void infer_singly(const Given& given, const Model& model) {
  const Inferencer inferencer(model);
  Encoder encoder(model.text, model.vocabulary);
  const auto input = open_files({given.some_texts});
  for (Record record; input->next(record); record = {})
    inferencer.shares(encoder.encode(record.text));
}

Jobs on_model(const Given& given, const Model& model, std::ostream& out) {
  const auto score = [&](const std::string& file, PerplexityMethod method) {
    evaluate(model, *open_files({file}), {{.method = method, .threads = given.threads}});
  };
  const auto generate = [&] {
    const Generator generator(model);
    for (std::uint64_t number = 0; number < 10'000; ++number) generator.draw(number);
  };
  return {
      {"topics", [&] { top_words(model); }},
      {"topics by FREX", [&] { top_words(model, {.by = Ranking::kFrex}); }},
      {"name", [&] { set_topic_names(given.run, std::vector<std::string>(model.topics())); }},
      {"infer", [&] { infer_all(given, model, false); }},
      {"infer token topics", [&] { infer_all(given, model, true); }},
      {"infer one at a time, every 20th", [&] { infer_singly(given, model); }},
      {"evaluate", [&, score] { score(given.texts, PerplexityMethod::kCompletion); }},
      {"evaluate left to right, every 20th",
       [&, score] { score(given.some_texts, PerplexityMethod::kLeftToRight); }},
      {"export topic-words", [&] { write_topic_words(out, model); }},
      {"export mallet-topic-keys", [&] { write_mallet_topic_keys(out, model); }},
      {"generate 10,000", generate},
  };
}

void time_on_corpus(const std::string& name, const Given& given, const Run& run,
                    std::ostream& out) {
  const Model& model = run.model();
  const Corpus corpus = run.read_corpus();
  const int threads = given.threads;
  const auto state = [&] { return run.read_assignments(corpus); };
  const Jobs jobs{
      {"save a run",
       [&] { RunWriter(given.out + "-run", {.force = true}).save(model, corpus, state()); }},
      {"coherence, all three", [&] { evaluate(model, corpus, {{.threads = threads}}); }},
      {"docs of a topic", [&] { best_documents(model, corpus, 0, {.threads = threads}); }},
      {"docs like one",
       [&] { similar_documents(model, corpus, corpus.table.id(0), {.threads = threads}); }},
      {"export doc-topics", [&] { write_doc_topics(out, model, corpus, {.threads = threads}); }},
      {"export shares",
       [&] {
         write_shares(out, model, shares_by(model, corpus, {.by = "year", .threads = threads}));
       }},
      {"export mallet-state", [&] { write_mallet_state(out, model, corpus, state()); }},
      {"export mallet-corpus", [&] { write_mallet_corpus(out, corpus); }},
      {"export mallet-word-counts", [&] { write_mallet_word_counts(out, corpus, state()); }},
      {"export mallet-doc-topics", [&] { write_mallet_doc_topics(out, model, corpus, threads); }},
      {"report", [&] { write_report(out, model, &corpus, run.record(), {.threads = threads}); }},
  };
  print_seconds(jobs.at(name));
}

/// Loads no more than the job needs, so that the process's peak memory is the job's.
void time_job(const std::string& name, const Given& given) {
  if (time_if_among(on_files(given), name)) return;
  const Run run(given.run);
  std::ofstream out(given.out);
  if (!time_if_among(on_model(given, run.model(), out), name))
    time_on_corpus(name, given, run, out);
}

}  // namespace
}  // namespace polya

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  polya::time_job(words.at(0),
                  {words.at(1), words.at(2), words.at(3), words.at(4), words.at(5),
                   std::stoi(words.at(6)), std::stoi(words.at(7)), std::stoi(words.at(8))});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
