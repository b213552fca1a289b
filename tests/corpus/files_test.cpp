#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "catch.hpp"
#include "helpers.hpp"
#include "polya/encoder.hpp"
#include "polya/error.hpp"
#include "scratch_folder.hpp"

namespace polya::testing {
namespace fs = std::filesystem;

namespace {

class Folder : public ScratchFolder {
 public:
  fs::path write(const std::string& name, const std::string& bytes) const {
    fs::create_directories((*this / name).parent_path());
    put_bytes(*this / name, bytes);
    return *this / name;
  }
};

/// Each record as "id|text|name=value|...".
Strings records_of(const std::vector<fs::path>& paths, const FileOptions& options = {}) {
  const auto input = open_files(paths, options);
  Strings records;
  for (Record record; input->next(record); record = {}) {
    records.push_back(record.id + "|" + record.text);
    for (const auto& [name, value] : record.fields) records.back() += "|" + name + "=" + value;
  }
  return records;
}

Strings read(const std::string& name, const std::string& bytes, const FileOptions& options = {}) {
  return records_of({Folder().write(name, bytes)}, options);
}

}  // namespace

TEST_CASE("a table gives the same records however it was saved") {
  const std::string name = GENERATE("text", "Body");
  std::string saved = GENERATE(
      "id,@,year\na,\"ripe, red pear\",1990\nb,,1991\nc,sour green plum,\n",
      "\xEF\xBB\xBFID;@;year\r\na;ripe, red pear;1990\r\nb;;1991\r\nc;sour green plum;",
      "id\t@\tyear\ra\tripe, red pear\t1990\rb\t\t1991\rc\tsour green plum\t\r",
      "sep=^\nid^@^year\na^ripe, red pear^1990\nb^^1991\nc^sour green plum^\n",
      "Fruit, as of May\n\nid,@,year\na,\"ripe, red pear\",1990\nb,,1991\nc,sour green plum,\n",
      "Fruit;;\n;;\nid;@;year\na;ripe, red pear;1990\n;;\nb;;1991\n\nc;sour green plum;\n;;\n",
      ",id,@,year\n0,a,\"ripe, red pear\",1990\n1,b,,1991\n2,,,\n3,c,sour green plum,\n",
      "id, @, year,,\na, \"ripe, red pear\", 1990,,\nb, , 1991,,\nc, sour green plum, ,,\n");
  saved.replace(saved.find('@'), 1, name);
  CAPTURE(saved);
  CHECK(read("T.CSV", saved) ==
        Strings{"a|ripe, red pear|year=1990", "b||year=1991", "c|sour green plum|year="});
}

TEST_CASE("quotes in tables") {
  CHECK(read("a.csv", "text,n\n\"two\nlines \"\"here\"\"\",1\n5\" disk,2\n") ==
        Strings{"|two\nlines \"here\"|n=1", "|5\" disk|n=2"});
  CHECK(read("a.tsv", "n\ttext\n1\t\"Open quote\n2\t\"Yes\", she said\n3\t\"a\tb\"\n") ==
        Strings{"|\"Open quote|n=1", "|\"Yes\", she said|n=2", "|a\tb|n=3"});
  CHECK(read("a.csv", "n;text\r1;\"two\nlines\"\r2;fig\r") ==
        Strings{"|two\nlines|n=1", "|fig|n=2"});
  CHECK(read("a.csv", "Notes\ntext\npear\n\n\"\"\nplum, ripe\n") ==
        Strings{"|pear", "|", "|plum, ripe"});
  const std::string long_text(3 << 20, 'x');
  CHECK((read("a.csv", "text\n\"" + long_text + "\n\"") == Strings{"|" + long_text + "\n"}));
}

TEST_CASE("text columns are named, evident, or asked for") {
  const std::string table = "key,Title,Summary\nk,red pear,sour green plum\n";
  CHECK_THROWS_WITH(read("a.csv", table), ContainsSubstring("'key', 'Title', 'Summary'"));
  CHECK(read("a.csv", table, {.text_columns = {"summary,TITLE"}, .id_column = "KEY"}) ==
        Strings{"k|sour green plum\n\nred pear"});
  CHECK(read("a.csv", "类别,内容\n体育,湖人昨天赢得了一场重要的比赛\n") ==
        Strings{"|湖人昨天赢得了一场重要的比赛|类别=体育"});

  const Folder folder;
  const fs::path file = folder.write("a.csv", table);
  const Corpus corpus = load_corpus(*open_files({file}, {.text_columns = {"title"}})).corpus;
  CHECK(Encoder(corpus.text, corpus.vocabulary).read_all(*open_files({file})).unknown.at(0) == 0);
}

TEST_CASE("csv-spectrum") {
  const char* corpora = std::getenv("POLYA_CORPORA");
  if (corpora == nullptr) {
    WARN("skipped: POLYA_CORPORA is not set");
    return;
  }
  const fs::path cases = fs::path(corpora) / "csv-spectrum";
  for (const auto& entry : fs::directory_iterator(cases / "csvs")) {
    const fs::path& file = entry.path();
    const auto rows = nlohmann::ordered_json::parse(
        std::ifstream(cases / "json" / file.filename().replace_extension("json")));
    const std::string first = rows[0].begin().key();
    Strings expected;
    for (const auto& row : rows) {
      expected.push_back("|" + row[first].get<std::string>());
      for (const auto& cell : row.items()) {
        if (cell.key() != first)
          expected.back() += "|" + cell.key() + "=" + std::string(cell.value());
      }
    }
    CHECK(records_of({file}, {.text_columns = {first}}) == expected);
  }
}

TEST_CASE("JSON by the line, as an array, or spread over lines") {
  const std::string a =
      R"({"id": 12345678901234567890, "Text": "caf\u00e9", "tags": ["x", {"y": 1.50}]})";
  const std::string b = R"("id": "b", "text": NaN, "score": null, "ok": true})";
  const Strings expected{R"(12345678901234567890|café|tags=["x",{"y":1.50}])", "b||score=|ok=true"};
  CHECK(read("a.jsonl", a + "\r\n\n{" + b) == expected);
  CHECK(read("a.json", "[" + a + ",{" + b + "]") == expected);
  CHECK(read("a.json", "\n[\n" + a + ",\n{\n" + b + "\n]\n") == expected);
  CHECK(read("unnamed", a + "\n{" + b) == expected);
  CHECK(read("a.json", "{\n" + b) == Strings{expected[1]});
  CHECK(read("a.json", "{\"text\": \"pear\",\n\"n\": -Infinity}") == Strings{"|pear|n=-Infinity"});
  CHECK(read("a.json", "[ ]").empty());
  CHECK(read("a.json", R"(["pear", null])") == Strings{"|pear", "|"});
  CHECK(read("a.jsonl", "[\"red\", \"pear\"]\n[\"plum\"]") == Strings{"|red pear ", "|plum "});
}

TEST_CASE("lines, files and MALLET's lines") {
  CHECK(read("a.txt", "\npear\n \nplum\n\n\n") == Strings{"|", "|pear", "|", "|plum"});
  CHECK(read("a.txt", "pear\nplum", {.per = "file"}) == Strings{"a.txt|pear\nplum"});
  CHECK(read("a.txt", "caf\xE9", {.encoding = "windows-1252"}) == Strings{"|café"});
  CHECK(read("a", "d1 x ripe pear\nd 2\t\tplum\n", {.format = "mallet"}) ==
        Strings{"d1| ripe pear|label=x", "d 2|plum|label="});
}

TEST_CASE("a folder is read in order, without its hidden files") {
  const Folder folder;
  for (const char* name :
       {"z.txt", "b/c/two.TXT", "b/one", ".hidden", ".git/config", "Thumbs.db"}) {
    folder.write(name, "pear");
  }
  fs::create_directory_symlink(folder.path(), folder / "b/loop");
  CHECK(records_of({folder.path()}) ==
        Strings{"b/c/two.TXT|pear|folder=b/c", "b/one|pear|folder=b", "z.txt|pear|folder="});
  CHECK(records_of({folder / "b/c/"}) == Strings{"two.TXT|pear"});
  CHECK(records_of({folder / "z.txt", folder.write("y.txt", "")}) ==
        Strings{"z.txt|pear", "y.txt|"});
  folder.write("list.csv", "text\nplum");
  CHECK_THROWS_WITH(records_of({folder.path()}), ContainsSubstring("--format"));
  CHECK(records_of({folder.path()}, {.format = "csv"}) == Strings{"|plum"});
}

TEST_CASE("bad input is refused with its line and a remedy") {
  const auto [name, bytes, line, remedy] =
      GENERATE(table<std::string, std::string, int, std::string>({
          {"a.txt", "pear\nplum\ncaf\xE9 noir\n", 3, "--encoding"},
          {"a.txt", std::string(70'000, '\n') + "\xE4\xB8", 70'001, "--encoding"},
          {"a.txt", std::string("\xFF\xFEp\0e\0", 6), 1, "--encoding utf-16"},
          {"a.pdf", "%PDF-1.7 text", 1, "pdftotext"},
          {"a.csv", "PK\x03\x04 workbook", 1, "save a workbook as CSV"},
          {"a.doc", "\xD0\xCF\x11\xE0 word", 1, "plain text"},
          {"a.csv", "text,n\n\"two\nlines\",1\npear,ripe,2\nplum,3\n", 4, "put quotes"},
          {"a.csv", "text,n\npear,1\nplum\n", 3, "missing"},
          {"a.csv", "n,text\n1,pear\n2,\"plum\n3,fig\n", 3, "not closed"},
          {"a.csv", "n,text\n1,\"plum\n2,\"fig\"\n", 2, "not closed"},
          {"a.jsonl", "{\"text\": \"pear\"}\n{\"text\": \"pl", 2, "one object a line"},
          {"a.jsonl", "{\"text\": \"\\udc00\"}", 1, "surrogate"},
          {"a.jsonl", "{\"text\": " + std::string(100'000, '['), 1, "nested"},
          {"a.json", "[\n{\"text\": \"a\\nb\"},\n{\"text\": \"c\"}", 3, "cut off"},
          {"a.json", "[" + std::string(70'000, '\n') + "1,\n{]\n\n", 70'002, "bad JSON"},
          {"ap.dat", "2 0:2 1:1\n1 5:1\n", 1, "--format"},
      }));
  CHECK_THROWS_WITH(read(name, bytes),
                    ContainsSubstring(name + ", line " + std::to_string(line) + ":") &&
                        ContainsSubstring(remedy));
}

TEST_CASE("a table that is not what it seems is refused") {
  CHECK_THROWS_WITH(read("a.csv", "1,red pear\n2,sour plum\n"), ContainsSubstring("header"));
  CHECK_THROWS_WITH(read("a.json", R"({"text": {"0": "pear"}})"), ContainsSubstring("records"));
  CHECK_THROWS_WITH(read("a.txt", "pear", {.text_columns = {"x"}}), ContainsSubstring("--format"));
}

TEST_CASE("a saved corpus comes back whole, and is an input") {
  const Folder folder;
  const fs::path table =
      folder.write("a.csv", "text,year\npear plum fig,1990\n,1991\npear kiwi,\n");
  const LoadOptions options{.text = {.stem = true, .chunk = 2}, .holdout = 0.3};
  const Corpus saved = load_corpus(*open_files({table}), options).corpus;
  const fs::path file = folder / "saved";
  save_corpus(saved, file);
  const Corpus back = read_corpus(file);
  CHECK(back.text == saved.text);
  CHECK(spell(back) == spell(saved));
  CHECK(back.held_out == saved.held_out);
  CHECK(back.held_out_unknown == saved.held_out_unknown);
  CHECK(records_of({file}) ==
        Strings{"1|pear|year=1990", "|plum fig", "2||year=1991", "3|pear kiwi|year="});

  import_corpus(*open_files({table}), file, {.text = options.text});
  CHECK(spell(load_corpus(*open_files({file}), {.holdout = 0.3}).corpus) == spell(saved));
  const Corpus twice = load_corpus(*open_files({file, file}), {.pruning = {.min_count = 3}}).corpus;
  CHECK(spell(twice) == Strings{"pear", "", "", "pear", "pear", "", "", "pear"});
  CHECK(twice.table.passage(5) == 2);
  CHECK_THROWS_AS(load_corpus(*open_files({file}), options), InputError);
  CHECK_THROWS_AS(open_files({file, table}), InputError);
}

TEST_CASE("a corpus file is checked even under a valid checksum") {
  const Folder folder;
  Corpus corpus = load({"pear", "plum"});
  SECTION("a word") { corpus.documents.tokens[0] = 2; }
  SECTION("an offset") { corpus.documents.offsets[1] = 3; }
  SECTION("a held-out row") { corpus.held_out = {2}; }
  SECTION("a setting") { corpus.text.min_length = -1; }
  SECTION("an encoding") { corpus.vocabulary = Vocabulary({"pear", "\xFF"}); }
  save_corpus(corpus, folder / "bad");
  CHECK_THROWS_AS(read_corpus(folder / "bad"), InputError);
}

}  // namespace polya::testing
