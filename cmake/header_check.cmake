# One source for each header, holding nothing but its include.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_SOURCE_DIR}/include/*.hpp)
if(NOT TARGET assimp::assimp)
  list(FILTER headers EXCLUDE REGEX "adapters/assimp")
endif()

add_library(header_check OBJECT)
foreach(header IN LISTS headers)
  set(source ${PROJECT_BINARY_DIR}/header_check/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  target_sources(header_check PRIVATE ${source})
endforeach()
target_link_libraries(header_check PRIVATE throng_program $<TARGET_NAME_IF_EXISTS:assimp::assimp>)
target_compile_options(header_check PRIVATE -Werror)
set_target_properties(header_check PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
