#include "report/dates.hpp"

#include <array>
#include <string>
#include <vector>

#include "catch.hpp"
#include "polya/error.hpp"
#include "report/metadata_column.hpp"

namespace polya {
namespace {

using Labels = std::vector<std::string>;

MetadataColumn column_of(const Labels& values, DateOrder order = DateOrder::kUnknown) {
  DocumentTable table;
  for (const std::string& value : values) table.add("id", std::array{Field{"when", value}});
  return {table, 0, order};
}

Labels labels_of(const MetadataColumn& column, Period period) {
  const Grouping grouping = column.group(period);
  Labels labels;
  for (const GroupShares& group : grouping.shares.groups) labels.push_back(group.label);
  return labels;
}

TEST_CASE("the usual spellings of a date are read") {
  for (const char* text :
       {"2021-03-04", "2021/3/4", "2021.03.04", "20210304", "2021-03-04T23:30:05.250Z",
        "2021-03-04 10:30:00-05:00", "4 March 2021", "MARCH 4TH, 2021", "04-Mar-21", "Mar. 4, 2021",
        "Thursday, the 4th of March 2021", "Thu, 04 Mar 2021 10:00:00 +0100 (CET)",
        "Thu Mar 04 10:00:00 +0000 2021", "March 4, 2021 at 3:05 PM", "2021年3月4日"}) {
    INFO(text);
    CHECK(parse_date(text, DateOrder::kUnknown) == Date{2021, 3, 4});
  }
  for (const char* text : {"2021-03", "03/2021", "Mar 2021", "Mar. 2021"}) {
    INFO(text);
    CHECK(parse_date(text, DateOrder::kUnknown) == Date{2021, 3});
  }
  CHECK(parse_date("1790", DateOrder::kUnknown) == Date{1790});
  CHECK(parse_date("1790.0", DateOrder::kUnknown) == Date{1790});
}

TEST_CASE("months are read in every language that has a stop list") {
  for (const char* text : {"mar, 1 de junio de 2021", "mardi 1er juin 2021", "1. Juni 2021",
                           "1 giu 2021", "terça, 1º de junho de 2021", "1 июня 2021 г.",
                           "1 Haziran 2021", "1 يونيو 2021", "1 जून 2021"}) {
    INFO(text);
    CHECK(parse_date(text, DateOrder::kUnknown) == Date{2021, 6, 1});
  }
  CHECK(parse_date("FÉVR. 2021", DateOrder::kUnknown) == Date{2021, 2});
  CHECK(parse_date("04-mrt-21", DateOrder::kUnknown) == Date{2021, 3, 4});
  CHECK_FALSE(parse_date("jui 2021", DateOrder::kUnknown).has_value());
}

TEST_CASE("other text is not a date") {
  for (const char* text : {"", "42", "9999", "-2021", "2021.5", "2021-02-29", "2021-13-01", "May",
                           "doc2021", "03/04/2021", "99999999999999999999", "10:30"}) {
    INFO(text);
    CHECK_FALSE(parse_date(text, DateOrder::kUnknown).has_value());
  }
}

TEST_CASE("one date can settle the order of its column") {
  CHECK(labels_of(column_of({"03/04/2021", "13/04/2021"}), Period::kMonth) == Labels{"2021-04"});
  CHECK(labels_of(column_of({"3/4/2021 1:00 PM", "3/14/2021"}), Period::kMonth) ==
        Labels{"2021-03"});
}

TEST_CASE("an ambiguous day and month is never guessed") {
  for (const Labels& values :
       {Labels{"03/04/2021", "05/06/2022"}, Labels{"13/04/2021", "04/13/2021", "05/06/2022"}}) {
    const MetadataColumn column = column_of(values);
    CHECK(column.doubt().find("--date-order") != std::string::npos);
    CHECK_THROWS_AS(column.group(Period::kMonth), InputError);
    CHECK(labels_of(column, Period::kYear) == Labels{"2021", "2022"});
  }
  CHECK(labels_of(column_of({"03/04/2021"}, DateOrder::kMonthDayYear), Period::kQuarter) ==
        Labels{"2021-Q1"});
}

TEST_CASE("an order that does not fit the dates is refused") {
  const MetadataColumn column = column_of({"13/04/2021", "03/04/2021"}, DateOrder::kMonthDayYear);
  CHECK_THROWS_AS(column.group(Period::kYear), InputError);
  CHECK(column.doubt().find("--date-order") != std::string::npos);
}

TEST_CASE("a two-digit year may leave even the year in doubt") {
  const MetadataColumn column = column_of({"20-03-04", "21-05-06"});
  CHECK_FALSE(column.has_dates());
  CHECK_THROWS_AS(column.group(Period::kYear), InputError);
  CHECK(labels_of(column_of({"20-03-04"}, DateOrder::kYearMonthDay), Period::kDay) ==
        Labels{"2020-03-04"});
}

TEST_CASE("the usual period suits the span of the dates") {
  CHECK(column_of({"2021-03-04", "2021-04-20"}).usual_period() == Period::kDay);
  CHECK(column_of({"2021-03-04", "2024-04-20"}).usual_period() == Period::kMonth);
  CHECK(column_of({"1990-03-04", "2024-04-20"}).usual_period() == Period::kYear);
  CHECK(column_of({"2021", "2021-04-20"}).usual_period() == Period::kYear);
  CHECK(column_of({"north", "south"}).usual_period() == Period::kValue);
}

TEST_CASE("groups are ordered, and no value is lost") {
  CHECK(labels_of(column_of({"b", "", "10", " b ", "9"}), Period::kValue) ==
        Labels{"9", "10", "b", ""});
  const MetadataColumn years = column_of({"2001", "1999", "n.d.", "", "2005", "1990"});
  CHECK(labels_of(years, Period::kDecade) == Labels{"1990s", "2000s", "n.d.", ""});
  CHECK(years.group(Period::kDecade).shares.notes.size() == 1);
}

}  // namespace
}  // namespace polya
