// polya infer: the topic shares of new documents.
#include "polya/infer.hpp"

#include <numeric>
#include <optional>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "cli/input_options.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/table_options.hpp"
#include "polya/encoder.hpp"
#include "report/table_writer.hpp"
#include "report/terminal.hpp"

namespace polya::cli {
namespace {

/// The table of --token-topics: one row for each known token.
class TokenTopicsFile {
 public:
  TokenTopicsFile(const std::string& path, const std::vector<std::string>& inputs,
                  const Model& model, bool raw)
      : model_(model),
        output_(path, inputs),
        table_(output_.stream(), {"id", "passage", "position", "word", "topic"},
               {table_format_of(path), raw}) {}

  void write(const Batch& batch, std::size_t document, std::span<const TopicId> topics) {
    const std::string id = batch.table.id(document);
    for (std::size_t i = 0; i < topics.size(); ++i) {
      table_.text(id).integer(batch.table.passage(document)).integer(i);
      table_.text(model_.vocabulary[batch.documents[document][i]]).integer(topics[i]);
    }
  }

  void finish() {
    table_.finish();
    output_.finish();
  }

 private:
  const Model& model_;
  Output output_;
  TableWriter table_;
};

/// What the model could not use of the input.
class Coverage {
 public:
  void add(const Batch& batch) {
    documents_ += batch.documents.size();
    known_ += batch.documents.tokens.size();
    unknown_ = std::accumulate(batch.unknown.begin(), batch.unknown.end(), unknown_);
    for (std::size_t d = 0; d < batch.documents.size(); ++d) {
      if (batch.documents[d].empty()) ++empty_;
    }
  }

  void log() const {
    log::info("{} documents; {} tokens used, and {} left out as unknown to the model",
              with_commas(documents_), with_commas(known_), with_commas(unknown_));
    if (empty_ > 0) {
      log::warn("no known word in {} of the documents; their shares are the prior's mean",
                with_commas(empty_));
    }
  }

 private:
  std::uint64_t documents_ = 0;
  std::uint64_t empty_ = 0;
  std::uint64_t known_ = 0;
  std::uint64_t unknown_ = 0;
};

class Infer : public Command {
 public:
  Help help() const override {
    return {.usage = "RUN INPUT...",
            .summary = "Give the topic shares of new documents",
            .examples =
                "polya infer run new.jsonl > shares.csv\n"
                "polya infer run letters/ --top 3 -o shares.tsv\n"
                "echo 'The rover landed on Mars' | polya infer run/model.polya -",
            .details =
                "Text is treated as the training text was. A document's shares depend only on\n"
                "it and the model. The table is that of `polya export RUN doc-topics`."};
  }

  void add_options(po::options_description& options) override {
    table_.add_to(options);
    options.add_options()("token-topics", po::value(&token_topics_)->value_name("FILE"),
                          "also write the likeliest topic of each token");
    add_threads_option(options, threads_);
    input_.add_to(options);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& /*given*/) override {
    expect_arguments(arguments, {"RUN", "INPUT..."});
    if (!token_topics_.empty() && same_destination(token_topics_, table_.path())) {
      throw UsageError("--token-topics needs a file of its own");
    }
    ExportOptions options = table_.options();
    options.threads = threads_;
    const auto input = input_.open(std::span(arguments).subspan(1));
    const std::vector<std::string> read = input_.files_read(arguments);
    Output output(table_.path(), read);
    const Model model = load_model(arguments[0]);
    std::optional<TokenTopicsFile> tokens;
    if (!token_topics_.empty()) tokens.emplace(token_topics_, read, model, options.table.raw);

    const Inferencer inferencer(model);
    std::optional<DocTopicsWriter> rows;
    Coverage coverage;
    Encoder encoder(model.text, model.vocabulary, threads_);
    encoder.stream_as_table(*input, [&](const Batch& batch) {
      if (!rows) rows.emplace(output.stream(), model.topics(), batch.table, options);
      const auto write = [&](std::size_t d, std::span<const double> shares) {
        rows->write(batch.table, d, batch.documents[d].size(), shares);
        if (tokens) tokens->write(batch, d, inferencer.token_topics(batch.documents[d], shares));
      };
      inferencer.for_each(batch.documents, write, threads_);
      coverage.add(batch);
    });
    if (!rows) rows.emplace(output.stream(), model.topics(), DocumentTable(), options);
    rows->finish();
    if (tokens) tokens->finish();
    output.finish();
    log_notes(*input);
    coverage.log();
  }

 private:
  TableFlags table_;
  InputOptions input_;
  std::string token_topics_;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_infer() { return std::make_unique<Infer>(); }

}  // namespace polya::cli
