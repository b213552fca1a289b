// The files of src/report/page as one HTML text, which the build embeds.
#pragma once

#include <string_view>

namespace polya::page {

/// The page is these two, with its data as JSON between them.
std::string_view before_data();
std::string_view after_data();

}  // namespace polya::page
