// polya name: stores names for topics.
#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "polya/run.hpp"
#include "polya/topic_names.hpp"
#include "report/topic_table.hpp"

namespace polya::cli {
namespace {

class NameCommand : public Command {
 public:
  Help help() const override {
    return {
        "RUN FILE | RUN TOPIC NAME", "Name topics, from a file or one at a time",
        "polya name run topic-names.csv\n"
        "polya name run 3 'Space flight'\n"
        "polya name run 3 ''",
        "FILE is a table with the columns topic and name, as the report saves it. The names are\n"
        "stored in the model. An empty name removes one; topics that are not listed keep theirs."};
  }

  void add_options(po::options_description& options) override {
    options.add_options()("encoding", po::value(&encoding_)->value_name("NAME"),
                          "of FILE; UTF-8 by default");
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& /*given*/) override {
    const bool from_file = arguments.size() <= 2;
    if (from_file) {
      expect_arguments(arguments, {"RUN", "FILE"});
    } else {
      expect_arguments(arguments, {"RUN", "TOPIC", "NAME"});
    }
    Model model = load_model(arguments[0]);
    std::vector<std::string>& names = model.topic_names;
    if (from_file) {
      names = read_topic_names(model, arguments[1], encoding_);
    } else {
      names.resize(model.topics());
      names[parse_topic(model, arguments[1])] = arguments[2];
    }
    if (std::ranges::all_of(names, &std::string::empty)) names.clear();
    set_topic_names(arguments[0], names);
    print_topics(std::cout, terminal_of(stdout), model);
  }

 private:
  std::string encoding_;
};

}  // namespace

std::unique_ptr<Command> make_name() { return std::make_unique<NameCommand>(); }

}  // namespace polya::cli
