# Everything but main(), which polya-mpi has its own of.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /main.cpp$)
add_library(polya_commands OBJECT ${sources})
target_include_directories(polya_commands PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(polya_commands PRIVATE POLYA_VERSION="${PROJECT_VERSION}")
target_link_libraries(polya_commands PUBLIC polya Boost::program_options spdlog::spdlog ${POLYA_PRIVATE_LIBRARIES})

add_executable(polya_cli main.cpp)
set_target_properties(polya_cli PROPERTIES OUTPUT_NAME polya RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(polya_cli PRIVATE polya_commands)
