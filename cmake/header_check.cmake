# One source for each header, holding nothing but its include.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
  ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_library(header_check OBJECT)

set(adapters assimp mpi tbb openmp)
set(libraries assimp::assimp MPI::MPI_CXX TBB::tbb OpenMP::OpenMP_CXX)
foreach(adapter library IN ZIP_LISTS adapters libraries)
  if(TARGET ${library})
    target_link_libraries(header_check PRIVATE ${library})
  else()
    list(REMOVE_ITEM headers throng/adapters/${adapter}.hpp)
  endif()
endforeach()

foreach(header IN LISTS headers)
  set(source ${PROJECT_BINARY_DIR}/header_check/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
  target_sources(header_check PRIVATE ${source})
endforeach()
target_link_libraries(header_check PRIVATE throng_program)
target_compile_options(header_check PRIVATE -Werror)
set_target_properties(header_check PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
