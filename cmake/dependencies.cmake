# The libraries Polya is built on. All come from the system; none is vendored. The installed package
# includes this file too. POLYA_MISSING collects the Debian packages of those that are not found.
set(POLYA_MISSING "")

# polya_find_package(<Debian package> <arguments of find_package>...)
macro(polya_find_package package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND POLYA_MISSING ${package})
  endif()
endmacro()

# Makes the target system::<name> for a library that has no CMake package on some systems.
macro(polya_find_library package name header)
  cmake_parse_arguments(POLYA_FIND HEADER_ONLY "" "" ${ARGN})
  find_path(POLYA_${name}_INCLUDE_DIR ${header})
  if(NOT POLYA_FIND_HEADER_ONLY)
    find_library(POLYA_${name}_LIBRARY ${name})
  endif()
  if(NOT POLYA_${name}_INCLUDE_DIR OR NOT (POLYA_FIND_HEADER_ONLY OR POLYA_${name}_LIBRARY))
    list(APPEND POLYA_MISSING ${package})
  elseif(NOT TARGET system::${name})
    add_library(system::${name} INTERFACE IMPORTED)
    target_include_directories(system::${name} INTERFACE ${POLYA_${name}_INCLUDE_DIR})
    target_link_libraries(system::${name} INTERFACE ${POLYA_${name}_LIBRARY})
  endif()
endmacro()

polya_find_package(libboost-iostreams-dev Boost 1.74 CONFIG COMPONENTS iostreams)
polya_find_package(libeigen3-dev Eigen3 CONFIG)
polya_find_package(libfmt-dev fmt CONFIG)
polya_find_package(libhwy-dev hwy CONFIG)
polya_find_package(libicu-dev ICU COMPONENTS uc i18n)
polya_find_package(nlohmann-json3-dev nlohmann_json CONFIG)
polya_find_package(libtbb-dev TBB CONFIG)
polya_find_package(robin-map-dev tsl-robin-map CONFIG)
polya_find_library(libcsv-dev csv csv.h)
polya_find_library(rapidjson-dev rapidjson rapidjson/reader.h HEADER_ONLY)
polya_find_library(libstemmer-dev stemmer libstemmer.h)
polya_find_library(libxxhash-dev xxhash xxhash.h)
polya_find_library(libzstd-dev zstd zstd.h)

set(POLYA_PRIVATE_LIBRARIES
    Boost::iostreams
    fmt::fmt
    hwy::hwy
    ICU::i18n
    ICU::uc
    nlohmann_json::nlohmann_json
    system::csv
    system::rapidjson
    system::stemmer
    system::xxhash
    system::zstd
    TBB::tbb
    tsl::robin_map)
