#include <array>
#include <cmath>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include "catch.hpp"
#include "polya/error.hpp"
#include "polya/export.hpp"
#include "polya/random.hpp"
#include "report/columns.hpp"
#include "report/facts.hpp"
#include "report/table_writer.hpp"
#include "report/terminal.hpp"

namespace polya {
namespace {

std::string one_cell(std::string_view text, TableOptions options = {}) {
  std::ostringstream out;
  TableWriter(out, {"a"}, options).text(text).finish();
  return out.str().substr(2, out.str().size() - 3);
}

TEST_CASE("printable text cannot move the cursor") {
  CHECK(printable("a\x1b[2Jb\tc\r\n") == "a\uFFFD[2Jb c  ");
  CHECK(printable("\xc2\x9b|\x7f|\xff") == "\uFFFD|\uFFFD|\uFFFD");
  CHECK(printable(std::string("a\xe2\x80") + "\xaez") == "az");  // A right-to-left override.
  CHECK(printable("naïve 经济 سلام") == "naïve 经济 سلام");
}

TEST_CASE("width counts columns") {
  CHECK(display_width("abc") == 3);
  CHECK(display_width("经济") == 4);
  CHECK(display_width("e\u0301") == 1);
  CHECK(shortened("ripe pear and plum", 18) == "ripe pear and plum");
  CHECK(shortened("ripe pear and plum", 16) == "ripe pear and…");
  CHECK(shortened("经济发展", 6) == "经济…");
  CHECK(with_commas(999) == "999");
  CHECK(with_commas(1234567) == "1,234,567");
}

TEST_CASE("a text table is aligned and fits the terminal") {
  const auto printed = [](Terminal terminal) {
    TextTable table({{"name"}, {"n", TextTable::Align::kRight}, {"words"}});
    table.add_row({"经济发展", "7", "ripe pear and plum"});
    table.add_row({"x", "120", "bolt"});
    std::ostringstream out;
    table.print(out, terminal);
    return out.str();
  };
  CHECK(printed({}) ==
        "name        n  words\n"
        "经济发展    7  ripe pear and plum\n"
        "x         120  bolt\n");
  CHECK(printed({.width = 26}).find("经济发展    7  ripe pear…\n") != std::string::npos);
  CHECK(printed({.colour = true}).starts_with("\x1b["));
}

TEST_CASE("cells are quoted, and formulas are not left to run") {
  CHECK(one_cell("a,\"b\"\n") == "\"a,\"\"b\"\"\n\"");
  CHECK(one_cell("a,b", {.format = TableFormat::kTsv}) == "a,b");
  for (const std::string text : {"=1+1", "+a", "-", "-inf", "-1+2", "@x"}) {
    CHECK(one_cell(text) == "'" + text);
    CHECK(one_cell(text, {.raw = true}) == text);
  }
  CHECK(one_cell("\rx") == "\"'\rx\"");
  for (const std::string number : {"-1", "+2.5", "-.5e-3"}) CHECK(one_cell(number) == number);
}

TEST_CASE("numbers read back exactly") {
  Rng rng(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double value = std::ldexp(rng.uniform(), -static_cast<int>(rng.below(900)));
    std::ostringstream out;
    TableWriter(out, {"a"}, {}).number(value).finish();
    REQUIRE(std::stod(out.str().substr(2)) == value);
  }
}

TEST_CASE("rows of numbers are those of single cells, on any number of threads") {
  const TableOptions options{.format = GENERATE(TableFormat::kCsv, TableFormat::kJson)};
  const std::size_t width = GENERATE(1, 3, 40);
  std::vector<std::string> header{"id"};
  add_topic_columns(header, width);
  std::ostringstream by_rows;
  std::ostringstream by_cells;
  TableWriter rows(by_rows, header, options, GENERATE(1, 3));
  TableWriter cells(by_cells, header, options);
  Rng rng(1);
  std::vector<double> values(width);
  for (int row = 0; row < 3000; ++row) {
    cells.integer(row);
    for (double& value : values) cells.number(value = rng.below(50) > 0 ? rng.uniform() : HUGE_VAL);
    rows.integer(row).numbers(values);
  }
  rows.finish();
  cells.finish();
  CHECK((by_rows.str() == by_cells.str()));
}

TEST_CASE("JSON tables are arrays of objects") {
  std::ostringstream out;
  TableWriter table(out, {"a", "b"}, {.format = TableFormat::kJson});
  table.text("=\"").number(0.5).text("").number(std::numeric_limits<double>::quiet_NaN()).finish();
  CHECK(out.str() == "[\n{\"a\":\"=\\\"\",\"b\":0.5},\n{\"a\":\"\",\"b\":null}\n]\n");
}

TEST_CASE("a failed stream is an error") {
  std::ostream nowhere(nullptr);
  CHECK_THROWS_AS(TableWriter(nowhere, {"a"}, {}).finish(), FileError);
}

TEST_CASE("doc-topics rows are dense, long or summed by source") {
  DocumentTable table(/*passages=*/true);
  table.add("a", std::array{Field{"tokens", "x"}, Field{"meta_tokens", "y"}});
  table.add_passage();
  table.add("a");
  const auto written = [&](const ExportOptions& options) {
    std::ostringstream out;
    DocTopicsWriter writer(out, 2, table, options);
    writer.write(table, 0, 3, std::array{1.0, 0.0});
    writer.write(table, 1, 1, std::array{0.5, 0.5});
    writer.write(table, 2, 0, std::array{0.25, 0.75});
    writer.finish();
    return out.str();
  };
  CHECK(written({}) ==
        "id,tokens,topic_0,topic_1,passage,meta_meta_tokens,meta_tokens\n"
        "a,3,1,0,1,x,y\na,1,0.5,0.5,2,x,y\na,0,0.25,0.75,1,,\n");
  CHECK(written({.top = 1, .by_source = true}) ==
        "id,tokens,rank,topic,share,meta_meta_tokens,meta_tokens\n"
        "a,4,1,0,0.875,x,y\na,0,1,1,0.75,,\n");
}

TEST_CASE("a command is quoted for the shell") {
  const std::vector<std::string> words{"polya", "-k", "it's $5", ""};
  CHECK(shell_command(words) == R"(polya -k 'it'\''s $5' '')");
}

}  // namespace
}  // namespace polya
