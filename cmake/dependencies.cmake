# The libraries Polya is built on. All come from the system; none is vendored.
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS iostreams program_options)
find_package(Eigen3 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(tsl-robin-map CONFIG REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

set(POLYA_PRIVATE_LIBRARIES
    Boost::iostreams
    fmt::fmt
    hwy::hwy
    ICU::i18n
    ICU::uc
    nlohmann_json::nlohmann_json
    TBB::tbb
    tsl::robin_map
    ${XXHASH_LIBRARY})
