#include "support/archive.hpp"

#include <numeric>

#include "catch.hpp"
#include "polya/error.hpp"
#include "scratch_folder.hpp"

namespace polya {

namespace fs = std::filesystem;

namespace {

constexpr ArchiveFormat kFormat{"example", 2};

void write_number(const fs::path& file, std::uint64_t number, ArchiveFormat format = kFormat) {
  ArchiveWriter out(file, format);
  out.number<std::uint64_t>(number);
  out.commit();
}

}  // namespace

TEST_CASE("an archive gives back its fields, small and large") {
  const ScratchFolder folder;
  std::vector<std::uint32_t> large(200'000);
  std::iota(large.begin(), large.end(), 0);
  const std::vector<std::string> texts(20'000, "żółw");
  ArchiveWriter out(folder / "a", kFormat);
  out.flag(true);
  out.array<std::uint32_t>(large);
  out.strings(texts);
  out.number<double>(-0.5);
  out.commit();

  ArchiveReader in(folder / "a", kFormat);
  CHECK(in.flag());
  CHECK(in.array<std::uint32_t>() == large);
  CHECK(in.strings() == texts);
  CHECK_THROWS_AS(in.finish(), InputError);
  CHECK(in.number<double>() == -0.5);
  CHECK_NOTHROW(in.finish());
  CHECK_THROWS_AS(in.flag(), InputError);
  CHECK(archive_kind(folder / "a") == "example");
}

TEST_CASE("an archive of another kind or a later version is refused by name") {
  const ScratchFolder folder;
  write_number(folder / "a", 1);
  CHECK(ArchiveReader(folder / "a", {"example", 3}).version() == 2);
  CHECK_THROWS_WITH(ArchiveReader(folder / "a", {"example", 1}), ContainsSubstring("upgrade"));
  CHECK_THROWS_WITH(ArchiveReader(folder / "a", {"model", 2}), ContainsSubstring("example file"));
  CHECK_THROWS_AS(ArchiveReader(folder / "missing", kFormat), FileError);
  CHECK_FALSE(archive_kind(folder.path()));
}

TEST_CASE("a count is checked before allocating, under a valid checksum") {
  const ScratchFolder folder;
  write_number(folder / "a", GENERATE(1ULL, 1ULL << 40, 1ULL << 61, ~0ULL));
  CHECK_THROWS_AS(ArchiveReader(folder / "a", kFormat).array<double>(), InputError);
  CHECK_THROWS_AS(ArchiveReader(folder / "a", kFormat).strings(), InputError);
  CHECK_THROWS_AS(ArchiveReader(folder / "a", kFormat).string(), InputError);
}

TEST_CASE("a file is replaced only by a commit, through a link and as private as it was") {
  const ScratchFolder folder;
  put_bytes(folder / "a", "old");
  fs::permissions(folder / "a", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a", folder / "link");
  AtomicFile(folder / "link").write("abandoned");
  CHECK(bytes_of(folder / "a") == "old");

  AtomicFile file(folder / "link");
  file.write("new");
  CHECK(bytes_of(folder / "a") == "old");
  file.commit();
  CHECK(bytes_of(folder / "a") == "new");
  CHECK(fs::status(folder / "a").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(names_in(folder.path()) == std::set<std::string>{"a", "link"});
}

TEST_CASE("a path that cannot be written is refused at once") {
  const ScratchFolder folder;
  CHECK_THROWS_AS(AtomicFile(folder / "no/such/folder"), FileError);
  CHECK_THROWS_AS(AtomicFile(folder.path()), FileError);
}

}  // namespace polya
