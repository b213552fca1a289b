// The files of a run folder, and how they are all replaced in one step.
//
// New files are written into a staging folder. Renaming that to the pending folder is the commit;
// the files then move into place one by one. Readers prefer a pending file, and the next writer
// finishes the moves, so a kill at any moment leaves the old run or the new one.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

#include "support/file_handle.hpp"

namespace polya {

inline constexpr std::string_view kModelFile = "model.polya";
inline constexpr std::string_view kCorpusFile = "corpus.polya";
inline constexpr std::string_view kAssignmentsFile = "assignments.polya";
inline constexpr std::string_view kRecordFile = "record.polya";
inline constexpr std::string_view kCheckpointFile = "checkpoint.polya";

inline constexpr std::array kRunFiles{kModelFile, kCorpusFile, kAssignmentsFile, kRecordFile,
                                      kCheckpointFile};

/// Where a reader finds the committed version of one of a run's files.
std::filesystem::path committed_file(const std::filesystem::path& folder, std::string_view name);

/// A run folder that no other writer can enter while this lives.
class LockedFolder {
 public:
  /// Makes the folder if need be, locks it, and tidies up after a writer that was killed.
  explicit LockedFolder(std::filesystem::path folder);

  /// Removes what was not committed, and the folders that it made if they are empty.
  ~LockedFolder();
  LockedFolder(const LockedFolder&) = delete;
  LockedFolder& operator=(const LockedFolder&) = delete;

  const std::filesystem::path& path() const { return folder_; }
  bool has(std::string_view name) const;
  bool empty() const;

  /// Makes an empty folder in which to write the new files.
  std::filesystem::path stage();

  /// Puts the staged files in place, and removes the checkpoint, which they supersede.
  void commit();

 private:
  void make_folders();
  void lock();
  void finish_commit();
  void remove_uncommitted();
  void release() noexcept;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> made_;  ///< Innermost first.
  FileHandle lock_;
};

}  // namespace polya
