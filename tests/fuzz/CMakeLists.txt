# The fuzz preset links libFuzzer. The lint preset only lists the sources, for clang-tidy.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(town_rules ${PROJECT_SOURCE_DIR}/examples/town/rules.cpp)
if(THRONG_FUZZ)
  add_executable(readers_fuzz ${sources} ${town_rules})
  target_link_options(readers_fuzz PRIVATE -fsanitize=fuzzer)
elseif(THRONG_HEADER_CHECK)
  add_library(readers_fuzz OBJECT ${sources})
else()
  return()
endif()
throng_need_json()
target_link_libraries(readers_fuzz PRIVATE throng_program nlohmann_json::nlohmann_json)
target_include_directories(readers_fuzz PRIVATE .. ${PROJECT_SOURCE_DIR}/examples)
target_compile_definitions(readers_fuzz
  PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}" _GLIBCXX_ASSERTIONS)

# Two halves, which compile side by side. The modules that compose uses are compiled once.
set_target_properties(readers_fuzz PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} ${town_rules} PROPERTIES UNITY_GROUP others)
set_source_files_properties(assembly_fuzz.cpp compose_fuzz.cpp diffusion_fuzz.cpp matching_fuzz.cpp
  targeting_fuzz.cpp PROPERTIES UNITY_GROUP composed)
