// polya docs: the documents of a topic, or those like another.
#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "polya/find_documents.hpp"
#include "polya/run.hpp"
#include "polya/topic_names.hpp"
#include "report/table_writer.hpp"

namespace polya::cli {
namespace {

constexpr int kExcerptWidth = 160;

class DocsCommand : public Command {
 public:
  Help help() const override {
    return {"RUN --topic K | --like ID", "List a topic's best documents, or similar documents",
            "polya docs run --topic 3\npolya docs run --like speech-1961 -n 5 --json"};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("topic", po::value(&topic_)->value_name("K"),
        "those with the largest share of this topic, given by number or name");
    add("like", po::value(&like_)->value_name("ID"), "those whose shares are most like this one's");
    add("count,n",
        po::value(&count_)->value_name("N")->default_value(count_)->notifier(at_least(1, "-n")),
        "how many");
    add("json", po::bool_switch(&json_), "print JSON, with metadata and whole excerpts");
    add_threads_option(options, threads_);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& given) override {
    expect_arguments(arguments, {"RUN"});
    by_topic_ = given.contains("topic");
    if (by_topic_ == given.contains("like")) throw UsageError("give either --topic or --like");
    const Run run(arguments[0]);
    const Model& model = run.model();
    const std::size_t topic = by_topic_ ? parse_topic(model, topic_) : 0;
    const Corpus corpus = run.read_corpus();
    const FindOptions options{.count = static_cast<std::size_t>(count_), .threads = threads_};
    const auto found = by_topic_ ? best_documents(model, corpus, topic, options)
                                 : similar_documents(model, corpus, like_, options);
    if (json_) {
      std::cout << json_text(to_json(corpus.table, found)) << '\n';
    } else {
      print_table(corpus.table, found);
    }
  }

 private:
  std::string score_name() const { return by_topic_ ? "share" : "similarity"; }

  nlohmann::ordered_json to_json(const DocumentTable& table,
                                 const std::vector<FoundDocument>& found) const {
    auto documents = nlohmann::ordered_json::array();
    for (const auto& [row, score, tokens] : found) {
      nlohmann::ordered_json document{{"id", table.id(row)}};
      if (by_topic_ && table.has_passages()) document["passage"] = table.passage(row);
      document.update({{score_name(), score}, {"tokens", tokens}, {"excerpt", table.excerpt(row)}});
      auto& metadata = document["metadata"] = nlohmann::ordered_json::object();
      for (const auto& [name, value] : table.fields(row)) metadata[name] = value;
      documents.push_back(std::move(document));
    }
    return documents;
  }

  void print_table(const DocumentTable& table, const std::vector<FoundDocument>& found) const {
    constexpr auto kRight = TextTable::Align::kRight;
    TextTable text({{"id"}, {score_name(), kRight}, {"tokens", kRight}, {"text"}});
    for (const auto& [row, score, tokens] : found) {
      std::string id = table.id(row);
      if (by_topic_ && table.has_passages()) id += fmt::format(" #{}", table.passage(row));
      text.add_row({id, fmt::format("{:.3f}", score), with_commas(tokens),
                    shortened(printable(table.excerpt(row)), kExcerptWidth)});
    }
    text.print(std::cout, terminal_of(stdout));
  }

  std::string topic_;
  std::string like_;
  bool by_topic_ = false;
  int count_ = static_cast<int>(FindOptions{}.count);
  bool json_ = false;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_docs() { return std::make_unique<DocsCommand>(); }

}  // namespace polya::cli
