rostrum_add_test(metrics_test
    chords_test.cpp corpora_test.cpp musegan_test.cpp muspy_test.cpp pairs_test.cpp
    properties_test.cpp structure_test.cpp yang_lerch_test.cpp)
target_link_libraries(metrics_test PRIVATE rostrum_formats)
set_target_properties(metrics_test PROPERTIES UNITY_BUILD ON)
add_dependencies(metrics_test piece_metrics pair_metrics)
