cmake_minimum_required(VERSION 3.25)
project(polya VERSION 0.1.0 DESCRIPTION "Collapsed Gibbs LDA topic modelling" LANGUAGES CXX)

option(POLYA_TESTS "Build the tests" OFF)
option(POLYA_PYTHON "Build the Python package" OFF)
option(POLYA_CUDA "Build for training on an NVIDIA GPU" OFF)
option(POLYA_WERROR "Treat warnings as errors" OFF)
set(POLYA_SANITIZE "" CACHE STRING "Clang's sanitizers to build with: address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Without this, position-independent code may not inline calls within one file.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# What is installed finds libraries outside the system's folders where the build found them.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds differently, and one seed must give one model on every processor.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-Wall;-Wextra;-Wshadow>")
# Lets a core ask ahead for counts that it will write. Older processors take it for no instruction.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(src/sampler/counts.cpp src/sampler/word_table.cpp
                              PROPERTIES COMPILE_OPTIONS -mprfchw SKIP_PRECOMPILE_HEADERS ON)
endif()
# Options structs are filled by designated initialisers that name only what differs.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
if(POLYA_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
if(POLYA_SANITIZE)
  include(cmake/sanitizers.cmake)
endif()

include(cmake/dependencies.cmake)
polya_find_package(libboost-program-options-dev Boost 1.74 CONFIG COMPONENTS program_options)
polya_find_package(libspdlog-dev spdlog CONFIG)
if(POLYA_TESTS)
  polya_find_package(catch2 Catch2 CONFIG)
endif()
if(POLYA_PYTHON)
  polya_find_package(python3-dev Python 3.10 COMPONENTS Interpreter Development.Module)
endif()
if(POLYA_MISSING)
  list(JOIN POLYA_MISSING " " missing)
  message(FATAL_ERROR "Some libraries are missing. On Debian or Ubuntu, run\n"
                      "  sudo apt-get install ${missing}\n"
                      "Elsewhere, install your system's packages of the same libraries.")
endif()

add_library(polya STATIC)
add_library(polya::polya ALIAS polya)
target_compile_features(polya PUBLIC cxx_std_20)
target_include_directories(polya PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(polya PUBLIC Eigen3::Eigen PRIVATE ${POLYA_PRIVATE_LIBRARIES})

# Each folder includes only the folders before it.
foreach(folder support dirichlet corpus model sampler evaluate report)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  target_sources(polya PRIVATE ${sources})
endforeach()
if(POLYA_CUDA)
  include(cmake/cuda.cmake)
endif()
include(cmake/stop_lists.cmake)
include(cmake/report_page.cmake)

add_subdirectory(src/cli)
add_subdirectory(src/cluster)
if(POLYA_PYTHON)
  add_subdirectory(src/python)
endif()
include(cmake/install.cmake)

if(POLYA_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(scripts/bench)
endif()
