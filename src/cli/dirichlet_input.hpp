// The numbers that `polya dirichlet` is given.
#pragma once

#include <Eigen/Core>
#include <filesystem>
#include <string_view>

namespace polya::cli {

/// Numbers separated by commas, semicolons or spaces. `option` names them in an error.
Eigen::VectorXd parse_numbers(std::string_view list, std::string_view option);

/// A table of counts, one row a line. A title, a header and a first column of labels are skipped.
Eigen::MatrixXd read_count_rows(const std::filesystem::path& file);

}  // namespace polya::cli
