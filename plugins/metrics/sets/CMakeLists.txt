find_package(Eigen3 REQUIRED)

rostrum_add_builtin(copying
    copying/audit.cpp copying/copying.cpp copying/lines.cpp copying/passage_index.cpp)
target_link_libraries(copying PRIVATE fmt::fmt)

add_library(feature_space STATIC features/feature_space.cpp)
target_link_libraries(feature_space PUBLIC Rostrum::sdk)
foreach(name frechet_distance kernel_distance precision_recall)
    rostrum_add_builtin(${name} features/${name}.cpp)
    target_link_libraries(${name} PRIVATE feature_space)
endforeach()
target_link_libraries(frechet_distance PRIVATE Eigen3::Eigen)
