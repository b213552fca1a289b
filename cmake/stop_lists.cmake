# Embeds corpora/stopwords/<language>.txt in the library, English first.
file(GLOB stop_lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/corpora/stopwords/*.txt)
list(PREPEND stop_lists ${PROJECT_SOURCE_DIR}/corpora/stopwords/en.txt)
list(REMOVE_DUPLICATES stop_lists)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stop_lists})

set(entries "")
foreach(stop_list ${stop_lists})
  cmake_path(GET stop_list STEM language)
  file(READ ${stop_list} words)
  string(APPEND entries "StopList{\"${language}\", R\"(${words}\n)\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/stop_lists/stop_lists.inc CONTENT "@entries@" @ONLY)
set_source_files_properties(src/corpus/words/languages.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/stop_lists)
