rostrum_add_builtin(copying
    copying/alignment.cpp copying/copying.cpp copying/disguise.cpp copying/finding.cpp
    copying/index.cpp copying/outline.cpp copying/passages.cpp copying/variety.cpp)
target_link_libraries(copying PRIVATE fmt::fmt)

add_library(feature_space STATIC features/feature_space.cpp)
target_link_libraries(feature_space PUBLIC rostrum_vectors)
foreach(name frechet_distance kernel_distance precision_recall)
    rostrum_add_builtin(${name} features/${name}.cpp)
    target_link_libraries(${name} PRIVATE feature_space)
endforeach()
