throng_add_example(assembly NEEDS assimp::assimp)
