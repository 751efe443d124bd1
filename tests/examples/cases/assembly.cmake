test_example(assembly shapes ARGS --agents 3000 EXPECT "docked EQUAL ports" "ports GREATER 2800")
test_example(assembly surface ARGS --mode surface --agents 1000
  EXPECT "docked EQUAL 1000" "ports EQUAL 1000")
test_example(assembly growth ARGS --mode growth --agents 1000 EXPECT "docked EQUAL 1000")
test_example(assembly cut_short ARGS --agents 500 --steps 5 EXPECT "steps EQUAL 5")

set(sword ${THRONG_DATA_DIR}/meshes/sword_1handed.gltf)
if(TARGET assimp::assimp)
  test_example(assembly mesh NEEDS ${sword} ARGS --mesh ${sword} --agents 3000 --matcher nearest
    EXPECT "docked EQUAL ports" "ports GREATER 2700")
  test_example(assembly not_a_mesh ARGS --mesh ${CMAKE_CURRENT_LIST_FILE} REFUSES "assembly.cmake: ")
else()
  test_example(assembly no_assimp ARGS --mesh ${CMAKE_CURRENT_LIST_FILE} REFUSES "needs Assimp")
endif()
