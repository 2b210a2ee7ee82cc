foreach(feature
        pitch_count pitch_class_histogram pitch_class_transition_matrix pitch_range pitch_interval
        note_count inter_onset_interval note_length_histogram note_length_transition_matrix)
    rostrum_add_builtin(${feature} yang_lerch/${feature}.cpp)
    list(APPEND libraries ${feature})
endforeach()

add_custom_target(yang_lerch DEPENDS ${libraries})

rostrum_add_builtin(per_bar per_bar.cpp)
rostrum_add_builtin(diversity diversity.cpp)
foreach(group muspy structure musegan)
    rostrum_add_builtin(${group}_metrics ${group}/${group}.cpp)
    list(APPEND libraries ${group}_metrics)
endforeach()

find_package(Eigen3 REQUIRED)
target_link_libraries(musegan_metrics PRIVATE Eigen3::Eigen)

add_custom_target(piece_metrics DEPENDS ${libraries} per_bar diversity)

rostrum_add_subdirectories()
