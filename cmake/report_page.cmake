# Joins the report's HTML, CSS and scripts into one text, and compiles it into the library.
block()
  set(folder ${PROJECT_SOURCE_DIR}/src/report/page)
  set(scripts dom model names figure charts map widgets overview topic documents trends search
              training app)
  list(TRANSFORM scripts APPEND .js)

  foreach(name page.html page.css ${scripts})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} content)
    cmake_path(GET name EXTENSION kind)
    string(APPEND text${kind} "${content}")
  endforeach()
  string(REPLACE "/* STYLE */" "${text.css}" page "${text.html}")
  string(REPLACE "/* SCRIPTS */" "${text.js}" page "${page}")
  string(FIND "${page}" "{}</script>" data_begin)
  math(EXPR data_end "${data_begin} + 2")
  string(SUBSTRING "${page}" 0 ${data_begin} before)
  string(SUBSTRING "${page}" ${data_end} -1 after)

  file(CONFIGURE OUTPUT generated/page_template.cpp @ONLY CONTENT [[
#include "report/html/page_template.hpp"
std::string_view polya::page::before_data() { return R"polya_page(@before@)polya_page"; }
std::string_view polya::page::after_data() { return R"polya_page(@after@)polya_page"; }
]])
  target_sources(polya PRIVATE ${PROJECT_BINARY_DIR}/generated/page_template.cpp)
endblock()
